"""Making users' text safe to show, and setting it in columns."""

from collections.abc import Sequence
from itertools import zip_longest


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
