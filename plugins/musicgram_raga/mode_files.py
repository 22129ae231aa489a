"""The built-in modes, and those in users' files: tables of degree, level and direction."""

import csv
import os
import re
import unicodedata
from itertools import zip_longest
from pathlib import Path

from musicgram import InputError, LimitError, UnknownNameError
from musicgram.kit import PathLike, located, read_file, suggest
from musicgram_raga.degrees import Degree
from musicgram_raga.modes import Mode
lazy from musicgram.kit import text_of

type ModeSource = Mode | PathLike
type _Rows = list[tuple[int, list[str]]]  # cells, with the number of their line

MODES = {
    # Table 5.1 of the thesis.
    "multani": Mode(
        "Multānī", {"1": 4, "b2": 0, "b3": 2, "#4": 1, "5": 3, "b6": 0, "7": 2}, down=["b2", "b6"]
    ),
    # The thesis gives no levels for these two. They are model-labelled.
    "dorian": Mode("Dorian", {"1": 4, "2": 1, "b3": 2, "4": 1, "5": 3, "6": 0, "b7": 2}),
    "blues": Mode("Blues", {"1": 4, "b3": 2, "4": 1, "b5": 0, "5": 3, "b7": 2}),
}

_MAX_BYTES = 100_000
_COLUMNS = "degree", "level", "direction"
_WAYS = {
    **dict.fromkeys(["up", "↑", "ascending"], "up"),
    **dict.fromkeys(["down", "↓", "descending"], "down"),
    **dict.fromkeys(["", "both", "either", "↕", "-", "–"], "both"),
}
_COMMENT = re.compile(r"(^|\s)#(?![1-7]).*")  # but #4 is a degree


def load_mode(source: ModeSource) -> Mode:
    """Return the mode ``"multani"``, ``"dorian"`` or ``"blues"``, or read one from a file.

    Examples
    --------
    >>> load_mode("Multānī").fill("1'", "5")
    ['7', '♭6']
    """
    if isinstance(source, Mode):
        return source
    name = os.fspath(source)
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name)).strip().lower()
    if isinstance(source, str) and plain in MODES:
        return MODES[plain]
    if not (os.path.exists(name) or Path(name).suffix or os.sep in name):
        advice = suggest(plain, MODES)
        raise UnknownNameError(f"there is no mode {name!r}. {advice} Or name a mode's file.")
    with located(name):
        if len(data := read_file(name)) > _MAX_BYTES:
            raise LimitError(f"over the limit of {_MAX_BYTES // 1000} kB. Is this a mode's file?")
        return _mode(text_of(data), Path(name).stem)


def _mode(text: str, name: str) -> Mode:
    titles, rows = _table([_COMMENT.sub("", line) for line in text.splitlines()])
    levels: dict[str, int] = {}
    ways: dict[str, list[str]] = {way: [] for way in _WAYS.values()}
    for number, cells in rows:
        with located(f"line {number}"):
            written, level, way, *more = [*cells, *[""] * (3 - len(cells))]
            degree = str(Degree.parse(written))
            if degree in levels:
                raise InputError(f"{degree} is there twice. Give each degree once.")
            if not (whole := re.fullmatch(r"\+?([0-9]{1,6})([.,]0*)?", level)):
                found = f"the level {level[:20]!r}" if level else "no level"
                raise InputError(f"{degree} has {found}. Give a whole number from 0 up.")
            if more or way.lower() not in _WAYS:
                rest = " ".join([way, *more])[:20]
                raise InputError(f"{rest!r} is not a direction. Write up, down or both.")
        levels[degree] = int(whole[1])
        ways[_WAYS[way.lower()]].append(degree)
    if not levels:
        raise InputError("there is no degree. Give each a line, such as 'b2 0 down'.")
    title = re.sub(r"(?i)^(name|mode|title)\s*[:=]\s*", "", titles[0]) if titles else name
    return Mode(title[:60], levels, up=ways["up"], down=ways["down"])


def _table(lines: list[str]) -> tuple[list[str], _Rows]:
    """Return the lines above the table, and its rows of degree, level and direction."""
    rows = [(n, cells) for n, line in enumerate(lines, 1) if (cells := _words(line))]
    for at, (number, cells) in enumerate(rows):
        titles = [lines[above - 1].strip(' \t,;"') for above, _ in rows[:at]]
        if {"degree", "level"} <= {*map(_column, cells)}:
            return titles, _under_header(lines, number)
        if _column(cells[0]) in _COLUMNS and any(map(_is_degree, cells[1:])):
            return titles, _sideways(rows[at:])
        if _is_degree(cells[0]) or (len(cells) > 1 and cells[1].isdigit() and len(cells[0]) < 4):
            return titles, rows[at:]
    return [], []


def _under_header(lines: list[str], number: int) -> _Rows:
    separator = next((sign for sign in "\t;,|" if sign in lines[number - 1]), None)

    def cells(line: str) -> list[str]:
        if separator is None:
            return _words(line)
        parts = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        return [part.strip() for part in parts]

    header, rows = [*map(_column, cells(lines[number - 1]))], []
    for at, line in enumerate(lines[number:], number + 1):
        if any(map(str.isalnum, line)) and [*map(_column, own := cells(line))] != header:
            named = dict(zip(header, own, strict=False))
            extra = [*filter(None, own[len(header) :])]
            rows.append((at, [*(named.get(column, "") for column in _COLUMNS), *extra]))
            if "direction" not in header and (unnamed := {*map(str.lower, own)} & {"up", "down"}):
                raise InputError(f"{min(unnamed)!r} is in no column 'direction'. Name its column.")
    return rows


def _sideways(rows: _Rows) -> _Rows:
    """Turn a table that has a row for each of degree, level and direction, as the thesis's has."""
    named: dict[str, list[str]] = {}
    for number, (name, *cells) in rows:
        if _column(name) not in _COLUMNS or _column(name) in named:
            raise InputError("give one row each of degrees, levels, directions.", f"line {number}")
        named[_column(name)] = cells
    if len({*map(len, named.values())}) > 1:
        raise InputError("the rows differ in length. Give each degree a level and a direction.")
    columns = zip_longest(*(named.get(column, []) for column in _COLUMNS), fillvalue="")
    return [(rows[0][0], list(cells)) for cells in columns]


def _words(line: str) -> list[str]:
    return re.findall(r'[^\s,;:=|"]+', line)


def _column(cell: str) -> str:
    return cell.lower().removeprefix("scale ").removesuffix("s")


def _is_degree(cell: str) -> bool:
    try:
        Degree.parse(cell)
    except InputError:
        return False
    return True
