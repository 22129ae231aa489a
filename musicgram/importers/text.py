"""Chords as people type them: ``|: Dm7 G7 | Cmaj7 | % :|``.

A bar is split evenly among its slots, and is in 4/4 unless a meter such as ``3/4`` says otherwise.
A slot is a chord, ``N.C.``, or ``/`` or ``.`` to hold a chord. ``%`` repeats a bar. Text with no
bar lines at all has one chord to a bar.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from musicgram.errors import ChordSymbolError, InputError, located
from musicgram.importers.base import Importer
from musicgram.importers.playing import play
from musicgram.importers.repeats import check_bars
from musicgram.importers.written import Chart, Mark, WrittenBar, ending_numbers
from musicgram.music.pitch import Key
from musicgram.music.sheet import MAX_CHORDS, LeadSheet, check_length
from musicgram.music.spelling import is_no_chord, parse_symbol

_TOKEN = re.compile(
    r"(?P<close>: ?\|+\]?(?: ?\(?(?:[x×] ?\d\d?|\d\d? ?[x×])\b\)?)?)(?P<reopen>:)?"
    r"|(?P<open>\[?\|+ ?:(?! ?\|))|(?P<line>\[?\|+\]?|\n)"
    r"|(?P<meter>[1-9]\d?/(?:16|[248]))(?![^\s|])"
    r"|\[?(?P<ending>\d(?:\.?[,-]\d)*)[.)]?(?![^\s|])"
    r"|(?P<gap>[,;]|(?:->|[-–—→])(?![^\s|]))"
    r"|(?P<slot>(?:\([^()|\n]{0,30}\)|[^\s|,;:]|:(?! ?\|))+)",
    re.IGNORECASE,
)
_FIELD = re.compile(r"(title|key|time|meter) ?[:=] ?(.+)", re.IGNORECASE)
_SECTION = re.compile(r"^(\[[^|\]]*\]|[\w ']+:(?= |$))")


def read_chords(text: str) -> LeadSheet:
    """Read a fragment of typed chords. It is analysed as typed, with no ending inferred.

    Examples
    --------
    >>> read_chords("Dm7 G7 | Cmaj7").chords
    (<Chord Dm7 in bar 1, 2 quarters>, <Chord G7 in bar 1, 2 quarters>, <Chord Cmaj7 ...>)
    """
    return replace(play(Chart(_bars(text))), turnaround=0)


def read(data: bytes) -> Iterator[LeadSheet]:
    """Yield the one tune of a text file, which may have a title and section names."""
    try:
        lines = [" ".join(line.split()) for line in data.decode("utf-8-sig").splitlines()]
    except UnicodeDecodeError:
        raise InputError("not text in UTF-8. If it is a chart, save it as UTF-8.") from None
    chart = Chart()
    barred = any("|" in line for line in lines)
    music: list[str] = []
    begun = False
    for line in filter(None, lines):
        if field := _FIELD.fullmatch(line):
            name, value = field[1].lower(), field[2]
            chart.title = value if name == "title" else chart.title
            chart.key = Key.parse(value) if name == "key" else chart.key
            music += [value] if name in ("time", "meter") else []
        elif not (body := _SECTION.sub("", line)) or (barred and re.fullmatch("[A-G]", line)):
            continue  # the name of a section
        elif begun or ("|" in line if barred else _mostly_chords(body)):
            music.append(body)
            begun = True
        elif chart.title:
            chart.warnings.append(f"The line {line[:40]!r} is not read as music.")
        else:
            chart.title = line
    chart.bars = _bars("\n".join(music))
    yield play(chart)


def _mostly_chords(line: str) -> bool:
    words = [token["slot"] for token in _TOKEN.finditer(line[:400]) if token["slot"]]
    chords = 0
    for word in words:
        with suppress(ChordSymbolError):
            chords += bool(parse_symbol(word))
    return 2 * chords > len(words)


def _bars(text: str) -> list[WrittenBar]:
    _check_case(text)
    bars: list[WrittenBar] = []
    bar = WrittenBar("1")
    slots: list[str] = []
    barred, repeated = "|" in text, ":" in text
    total = 0
    for token in _TOKEN.finditer(text + "\n"):
        if token["slot"]:
            slots.append(token["slot"])
            total += 1
            if total > 8 * MAX_CHORDS:
                check_length(total)
        elif token["meter"]:
            beats, unit = token["meter"].split("/")
            bar.meter = int(beats), int(unit)
        elif token["ending"]:
            if slots or not repeated:
                slots.append(token[0])  # a stray number, which is refused below
            bar.ending = ending_numbers(token["ending"])
        if slots and (token["close"] or token["open"] or token["line"] or not barred):
            with located(f"bar {bar.label}"):
                _fill(bar, slots)
            bars.append(bar)
            check_bars(len(bars))
            bar, slots = WrittenBar(str(len(bars) + 1), meter=bar.meter), []
        if token["close"] and bars:
            bars[-1].passes = int(re.sub(r"\D", "", token["close"]) or 2)
        if token["open"] or token["reopen"]:
            bar.opens_repeat = True
    return bars


def _check_case(text: str) -> None:
    """Refuse a chart that is all in capitals, where DM7 may well mean Dm7."""
    doubtful = re.search(r"\b[A-G][#♯♭]?M(?![AI])\w*", text)
    if doubtful and text.isupper() and re.search("MAJ|MIN|DIM|AUG|SUS|ADD|ALT", text):
        raise InputError(
            f"in a chart of capitals, {doubtful[0]!r} may be major or minor. Write 'maj' or 'm'."
        )


def _fill(bar: WrittenBar, slots: list[str]) -> None:
    if slots == ["%"]:
        bar.copies = 1
        return
    for position, slot in enumerate(slots):
        if slot.strip("/.%"):
            symbol = None if is_no_chord(slot) else parse_symbol(slot)
            bar.marks.append(Mark(bar.duration * position / len(slots), symbol))


IMPORTER = Importer((".txt",), read)
