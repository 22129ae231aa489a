"""Making users' text safe to show, and setting it in columns or as CSV."""

import io
from collections.abc import Iterable, Sequence
from itertools import zip_longest
lazy import csv


def printable(text: str) -> str:
    """Return `text` on one line, with nothing that a terminal would obey or XML forbid."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def columns(rows: Sequence[Sequence[object]], sides: str = "", gap: str = "  ") -> str:
    """Return `rows` as a table. Columns are flush left, except where `sides` has a ``>``.

    Examples
    --------
    >>> print(columns([("note", "bar"), ("C", 1), ("Bb", 12)], "<>"))
    note  bar
    C       1
    Bb     12
    """
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip_longest(*cells, fillvalue="")]
    forms = [f"{side}{width}" for side, width in zip_longest(sides, widths, fillvalue="<")]
    return "\n".join(gap.join(map(format, row, forms, strict=False)).rstrip() for row in cells)


def to_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Return rows as CSV. Text that a spreadsheet would run as a formula gets an apostrophe."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [f"'{c}" if isinstance(c, str) and c[:1] in tuple("=+-@\t\r") else c for c in row]
        for row in rows
    )
    return text.getvalue().encode(errors="replace")
