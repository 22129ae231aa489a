"""Getting at the cells of DCML's tables, also after a spreadsheet has saved them."""

import csv
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from operator import itemgetter
from pathlib import Path

from musicgram import InputError
from musicgram.kit import read_file, text_of

_TOP = 50  # the header is within this many lines
_OLDER = {"onset": "mc_onset"}


class Table:
    """A table whose header is the first row with a column ``mc``."""

    def __init__(self, path: Path) -> None:
        self._lines = text_of(read_file(path)).splitlines()
        self._start, self._delimiter, self.columns = 0, "\t", list[str]()
        for start, line in enumerate(self._lines[:_TOP], 1):
            for delimiter in "\t;,|":
                cells = next(csv.reader([line[:10_000]], delimiter=delimiter), [])
                names = [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
                if "mc" in names and len(names) > 1:
                    self._start, self._delimiter = start, delimiter
                    self.columns = [
                        n if _OLDER.get(n) in names else _OLDER.get(n, n) for n in names
                    ]
                    return

    def rows(self, needed: str, optional: str) -> Iterator[tuple[int, list[str]]]:
        """Yield each row's line number, and its cells in the columns that these words name."""
        if missing := [name for name in needed.split() if name not in self.columns]:
            raise InputError(
                f"the table has no column {missing[0]!r}. Make it with 'ms3 extract -N -X'."
            )
        width = len(self.columns)
        names = f"{needed} {optional}".split()
        pick = itemgetter(*(self.columns.index(n) if n in self.columns else -1 for n in names))
        bar, last = self.columns.index("mc"), max(map(self.columns.index, needed.split()))
        reader = csv.reader(
            self._lines[self._start :], delimiter=self._delimiter, skipinitialspace=True
        )
        try:
            for row in reader:
                line = self._start + reader.line_num
                if len(row) > width and any(map(str.strip, row[width:])):
                    raise InputError(
                        "the row has more cells than the header. Save it with tabs between them.",
                        f"line {line}",
                    )
                is_remark = len(row) <= last and not "".join(row[:1]).strip().isdigit()
                row += [""] * (width + 1 - len(row))
                cells = [cell.strip() for cell in pick(row)]
                if not is_remark and any(cells[1:]) and row[bar].strip().lower() != "mc":
                    yield line, cells
        except csv.Error as error:
            raise InputError(f"the table is damaged ({error}). Check its quotes.") from None


@lru_cache(maxsize=4096)
def number(text: str, column: str) -> Fraction:
    """Read a fraction, or a decimal that stands for one."""
    plain = text.replace("−", "-").replace(",", ".").lstrip("'")
    if re.fullmatch(r"[+-]?(\d{1,9}/[1-9]\d{0,8}|\d{0,9}\.?\d{1,20}([eE][+-]?0?\d)?)", plain):
        return Fraction(plain) if "/" in plain else Fraction(plain).limit_denominator(2000)
    if re.fullmatch(
        r"\d+[-./]\d+[-./]\d+.*|\d+[-. ]+[^\W\d]{3,}.*|[^\W\d]{3,}[-. ]+\d+", text[:40]
    ):
        raise InputError(
            f"{column} is {text[:20]!r}: a spreadsheet has turned a fraction into a date. "
            "Import the original table with its columns as text."
        )
    raise InputError(f"{column} is {text[:20]!r}, which is not a number. Correct the cell.")


@lru_cache(maxsize=4096)
def whole(text: str, column: str) -> int:
    """Read a whole number."""
    if (value := number(text, column)).denominator > 1 or abs(value) > 100_000:
        raise InputError(f"{column} is {text[:20]!r}, not a small whole number. Correct the cell.")
    return int(value)
