"""CSV or TSV with a row for each chord: its bar, its beat and its symbol.

Beats count from 1, in the meter's own unit. A header may put the columns in any order, and add
columns for the meter, the key, the section and the tune.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from math import floor

from musicgram.errors import InputError, located
from musicgram.importers.base import Importer, Reading, each_tune, lines_of, start_of
from musicgram.importers.charts.playing import play
from musicgram.importers.charts.written import Chart, Mark, WrittenBar, meter_in
from musicgram.importers.sheets.grid import add_bars, check_case
from musicgram.importers.sheets.typed import facts_in
from musicgram.music.pitch import Key
from musicgram.music.sheet import MAX_CHORDS, LeadSheet, check_bars, check_length
from musicgram.music.spelling import is_no_chord, is_symbol, parse_symbol

_COLUMNS = {
    "bar": r"(bar|measure|m|mn|takt|mesure)s?(no|nr|num|number)?",
    "beat": r"(beat|count|schlag|temps|onset|position|pos)s?(no|nr|num|number|inbar)?",
    "chord": r"(chord|akkord|accord)s?(symbol|name|label)?|symbols?|harmony",
    "meter": r"meter|metre|time|timesig(nature)?",
    "key": r"key",
    "section": r"section|part",
    "title": r"(tune|song|piece)(title|name)?|title",
}
_DECIMAL = r"\d{1,6}(?:[.,]\d{1,20})?(?:[Ee][+-]?0?\d)?"
_NUMBER = re.compile(rf"({_DECIMAL})|(?:(\d{{1,3}}) )?(\d{{1,3}})/([1-9]\d?)")
_TOP = 50  # the header or the first chord is within this many lines
_WIDEST = 200  # columns

_Row = dict[str, str]


def read(data: bytes) -> Iterator[Reading]:
    """Yield the tune of a table, or each tune if a column names them."""
    lines = [line for line in lines_of(data) if line.strip()]
    if not (layout := _layout(lines)):
        raise InputError("no rows of bar, beat and chord found. Name the columns so in a header.")
    delimiter, start, names = layout
    rows = _rows(lines, delimiter)
    facts = _facts(list(islice(rows, start)))
    tunes: dict[str, list[_Row]] = defaultdict(list)
    title = facts.get("title", "")
    for cells in rows:
        row = _named(cells, names)
        if row and not _names(cells) and not cells[0].startswith("#"):
            title = row.get("title", title)
            tunes[title].append(row if tunes[title] else facts | row)
            if len(tunes[title]) > 10 * MAX_CHORDS:
                check_length(len(tunes[title]))
    return each_tune(((tune[0], tune) for tune in tunes.items()), lambda tune: _sheet(*tune))


def _named(cells: list[str], names: list[str]) -> _Row:
    """Return a row's cells by column. A chord may be cut in two by the comma of ``7(b9,#11)``."""
    at = names.index("chord")
    while at + 1 < len(cells) and cells[at].count("(") > cells[at].count(")"):
        cells[at : at + 2] = [",".join(cells[at : at + 2])]
    row = {name: cell for name, cell in zip(names, cells, strict=False) if name and cell}
    if re.fullmatch(r"[\d:]+[.,:]\d+", row.get("meter", "")[:20]):
        del row["meter"]  # a column of times in seconds
    if beyond := next((cell for cell in cells[len(names) :] if is_symbol(cell)), None):
        row["beyond"] = beyond
    return row


def _rows(lines: list[str], delimiter: str) -> Iterator[list[str]]:
    try:
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
            yield [cell.strip() for cell in row[:_WIDEST]]
    except csv.Error as error:
        raise InputError(f"the table is damaged ({error}). Check its quotation marks.") from None


def _layout(lines: list[str]) -> tuple[str, int, list[str]] | None:
    """Return the delimiter, how many rows come before the table, and the names of its columns."""
    top = [line[:2000] for line in lines[:_TOP]]
    rows = [(d, i, row) for d in "\t;,| " for i, row in enumerate(_rows(top, d))]
    for delimiter, position, row in rows:
        if (names := _names(row)) and (delimiter != " " or all(names)):
            return delimiter, position, names
    for delimiter, position, row in rows:
        kinds = "".join("n" if _NUMBER.fullmatch(c) else "w" if c else " " for c in row).rstrip()
        if delimiter not in "| " and (kinds == "nnw" or (kinds[:3] == "nnw" and is_symbol(row[2]))):
            return delimiter, position, ["bar", "beat", "chord"]
    return None


def _names(row: list[str]) -> list[str] | None:
    """Return the column that each cell names, if the row is a header."""
    if any(cell.isdigit() for cell in row):
        return None
    names: list[str] = []
    for cell in row:
        names.append(name if (name := _column(cell)) not in names else "")
    return names if {"bar", "chord"} <= set(names) else None


def _column(cell: str) -> str:
    word = re.sub(r"\(.*|[\W_]", "", cell[:40].lower())
    return next((name for name, pattern in _COLUMNS.items() if re.fullmatch(pattern, word)), "")


def _facts(rows: list[list[str]]) -> _Row:
    """Read the rows above the table: a title, and any such as ``Key, Eb`` or ``Time: 3/4``."""
    facts: _Row = {}
    for cells in filter(None, ([cell for cell in row if cell] for row in rows)):
        label, *values = cells if len(cells) > 1 else cells[0].split(":", 1)
        if values and (name := _column(label)) in ("title", "key", "meter"):
            facts[name] = values[0].strip()
        elif not label.lower().startswith("sep="):
            facts |= facts_in(" ".join(cells))
            facts.setdefault("title", ", ".join(cells).lstrip("# "))
    return facts


def _number(text: str, what: str) -> Fraction:
    if match := _NUMBER.fullmatch(text):
        decimal, whole, top, bottom = match.groups()
        number = Fraction(decimal.replace(",", ".") if decimal else f"{top}/{bottom}")
        if what == "beat" or number.denominator == 1:
            return number.limit_denominator(16) + int(whole or 0)  # 1.33 is a third of the way
    raise InputError(f"{text[:20]!r} is not the number of a {what}. Correct that row.")


def _sheet(title: str, rows: list[_Row]) -> LeadSheet:
    keys = [row["key"] for row in rows if "key" in row]
    chart = Chart(title=title, key=Key.parse(keys[0]) if keys else None)
    check_case(chart, " ".join(row.get("chord", "") for row in rows))
    by_bar: dict[int, list[_Row]] = defaultdict(list)
    number, run = 1, 0  # a run is the adjacent rows of one bar
    first_rows: dict[tuple[int, str | None], int] = {}
    beats = []
    for row in rows:
        if row.keys() <= {"bar", "title"} and not _NUMBER.fullmatch(row.get("bar", "0")):
            chart.warnings.append(f"The row {row['bar'][:40]!r} is not read as music.")
            continue
        if "bar" in row:  # else it is the bar of the row above
            last, number = number, int(_number(row["bar"], "bar"))
            run += number != last
        with located(f"bar {number}"):
            if "beyond" in row:
                raise InputError(f"{row['beyond']!r} is in no column. Give each chord a row.")
            if first_rows.setdefault((number, row.get("beat")), run) != run:
                raise InputError("its rows come twice. Number the bars as played, tune by tune.")
            beats += [_number(row["beat"], "beat")] if "beat" in row else []
        by_bar[number].append(row)
    check_bars(max(by_bar, default=0))
    first_beat = int(min(beats, default=1) >= 1)
    if not first_beat:
        chart.warnings.append("There is a beat 0, so beats are counted from 0.")
    meters = [row["meter"] for row in rows if "meter" in row]
    most = floor(max(beats, default=1)) + 1 - first_beat
    meter = meter_in(meters[0]) if meters else (min(max(most, 4), 16), 4)
    if not meters and most > 4:
        chart.warnings.append("No meter is given; the beats point to {}/{}.".format(*meter))

    section = ""
    for number in range(min([1, *by_bar]), max(by_bar, default=0) + 1):
        with located(f"bar {number}"):
            own = by_bar[number]
            meter = next((meter_in(row["meter"]) for row in own if "meter" in row), meter)
            bar = _bar(chart, own, meter, first_beat)
        bar.label = str(number)
        named = next((row["section"] for row in own if "section" in row), section)
        bar.section, section = named * (named != section), named
        if number == 0 and bar.marks and (rest := min(mark.offset for mark in bar.marks)):
            bar.marks = [mark._replace(offset=mark.offset - rest) for mark in bar.marks]
            bar.length = bar.full_length - rest  # a pickup
    return play(chart)


def _bar(chart: Chart, rows: list[_Row], meter: tuple[int, int], first_beat: int) -> WrittenBar:
    """Append a bar. If no beats are given, its chords share it evenly."""
    bar = chart.add_bar(meter)
    rows = [row for row in rows if "chord" in row]
    if not any("beat" in row for row in rows):
        typed = Chart()
        add_bars(typed, f"| {' '.join(row['chord'] for row in rows) or '/'} |", meter)
        if len(typed.bars) != 1:
            raise InputError("its cells hold more or less than a bar. Give each chord a row.")
        bar.marks, bar.copies = typed.bars[0].marks, typed.bars[0].copies
        chart.warnings += [what.replace("bar 1", f"bar {bar.label}") for what in typed.warnings]
        return bar
    for row in rows:
        if "beat" not in row and row is not rows[0]:
            raise InputError(f"{row['chord'][:20]!r} has no beat. Give it one.")
        beat = _number(row["beat"], "beat") - first_beat if "beat" in row else 0
        if beat >= meter[0]:
            cause = f"a bar of {meter[0]}/{meter[1]} has no beat {row['beat']}."
            raise InputError(f"{cause} Correct it or the meter.")
        if row["chord"] == "%":
            bar.copies = 1
        elif row["chord"] not in ("/", ".", "-"):
            symbol = None if is_no_chord(row["chord"]) else parse_symbol(row["chord"])
            bar.marks.append(Mark(Fraction(beat * 4, meter[1]), symbol))
    return bar


def _recognises(data: bytes) -> bool:
    try:
        return _layout([line for line in start_of(data).splitlines() if line.strip()]) is not None
    except InputError:
        return False


IMPORTER = Importer((".csv", ".tsv"), read, _recognises, (".csv", ".tsv"))
