"""Chords as people type them: ``|: Dm7 G7 | Cmaj7 | % :|``.

A bar is split evenly among its slots, and is in 4/4 unless a meter such as ``3/4`` says otherwise.
A slot is a chord, ``N.C.``, or ``/`` or ``.`` to hold a chord. ``%`` repeats a bar. Text with no
bar lines at all has one chord to a bar, or one slot to a beat if it holds chords with ``/``.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from musicgram.errors import ChordSymbolError, InputError, located
from musicgram.importers.base import Importer
from musicgram.importers.playing import play
from musicgram.importers.repeats import MAX_BARS, check_bars
from musicgram.importers.written import Chart, Mark, WrittenBar, ending_numbers
from musicgram.music.pitch import Key
from musicgram.music.sheet import LeadSheet, check_length
from musicgram.music.spelling import is_no_chord, parse_symbol

_METER = r"[1-9]\d?/(?:16|[248])"
_TOKEN = re.compile(
    r"(?P<close>: ?\|+\]?(?: ?\(?(?:[x×] ?\d\d?|\d\d? ?[x×])\b\)?)?)(?P<reopen>:)?"
    r"|(?P<open>\[?\|+ ?:(?! ?\|))|(?P<line>\[?\|+\]?|\n)"
    rf"|(?P<meter>{_METER})(?![^\s|])"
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
    return replace(_play(Chart(), text), turnaround=0)


def read(data: bytes) -> Iterator[LeadSheet]:
    """Yield the one tune of a text file, which may have a title and section names."""
    try:
        lines = [" ".join(line.split()) for line in data.decode("utf-8-sig").splitlines()]
    except UnicodeDecodeError:
        raise InputError("not text in UTF-8. If it is a chart, save it as UTF-8.") from None
    chart = Chart()
    barred = any("|" in line for line in lines)
    in_rows = barred or any(_chords_in(line) > 1 for line in lines[:50])
    music: list[str] = []
    begun = False
    for line in filter(None, lines):
        if field := _FIELD.fullmatch(line):
            name, value = field[1].lower(), field[2]
            chart.title = value if name == "title" else chart.title
            chart.key = Key.parse(value) if name == "key" else chart.key
            music += [value] if name in ("time", "meter") else []
        elif in_rows and re.fullmatch("[A-G]", line):
            chart.warnings.append(f"The line {line!r} is taken for a section's name, not a chord.")
        elif not (body := _SECTION.sub("", line)) or re.fullmatch(_METER, body):
            music.append(body)
        elif begun or "|" in line or _chords_in(body):
            music.append(body)
            begun = True
        elif chart.title:
            chart.warnings.append(f"The line {line[:40]!r} is not read as music.")
        else:
            chart.title = line
    yield _play(chart, "\n".join(music))


def _chords_in(line: str) -> int:
    """Count a line's chords, misspelt ones too. A line that is mostly other words has none."""
    words = [token["slot"] for token in _TOKEN.finditer(line[:400]) if token["slot"]]
    words = [word for word in words if word.strip("/.%")]
    chords = 0
    for word in words:
        with suppress(ChordSymbolError):
            chords += bool(re.match(r"[A-G]\D{0,4}\d", word) or parse_symbol(word))
    return chords if 2 * chords > len(words) else 0


def _resembles(data: bytes) -> bool:
    return any(map(_chords_in, data.replace(b"\0", b"").decode(errors="ignore").splitlines()))


def _play(chart: Chart, text: str) -> LeadSheet:
    _check_case(text)
    text, empty = re.subn(r"(?<![:|])\|[ \t]+(?=\|(?![:|]))", "| / ", text)
    if empty:
        chart.warnings.append("An empty bar is read as holding the chord before it.")
    chart.bars = _bars(re.sub(r"(?<![^\s|])/{2,}(?![^\s|])", lambda run: " ".join(run[0]), text))
    return play(chart)


def _bars(text: str) -> list[WrittenBar]:
    bars: list[WrittenBar] = []
    bar = WrittenBar("1")
    slots: list[str] = []
    barred, repeated = "|" in text, ":" in text
    in_beats = not barred and re.search(r"\s/\s", f"{text} ")
    for total, token in enumerate(_TOKEN.finditer(text + "\n")):
        if total > 5 * MAX_BARS:
            check_length(total)
        if token["slot"]:
            slots.append(token["slot"])
        elif token["meter"]:
            beats, unit = token["meter"].split("/")
            bar.meter = int(beats), int(unit)
        elif token["ending"]:
            if slots or not repeated:
                slots.append(token[0])  # a stray number, which is refused below
            bar.ending = ending_numbers(token["ending"])
        full = not barred and len(slots) == (bar.meter[0] if in_beats else 1)
        if slots and (token["close"] or token["open"] or token["line"] or full):
            with located(f"bar {bar.label}"):
                _fill(bar, slots + ["/"] * (bar.meter[0] - len(slots) if in_beats else 0))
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
        if slot not in ("/", ".", "%"):
            symbol = None if is_no_chord(slot) else parse_symbol(slot)
            bar.marks.append(Mark(bar.duration * position / len(slots), symbol))


IMPORTER = Importer((".txt",), read, resembles=_resembles)
