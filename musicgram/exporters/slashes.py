"""A lead sheet as MusicXML of its own: chord symbols over slashes, in the bars as played."""

from bisect import bisect_right
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from math import lcm
from xml.etree.ElementTree import Element, indent

from musicgram.errors import ChordSymbolError
from musicgram.exporters.measures import Measure
from musicgram.importers.charts.kinds import QUALITIES
from musicgram.importers.scores.xml_files import add
from musicgram.music.pitch import Pitch, alter_in
from musicgram.music.sheet import Bar, Chord, LeadSheet, quarters_in
from musicgram.music.spelling import parse_symbol, quality_tones
from musicgram.music.symbols import SUFFIXES, Tones
from musicgram.rendering.text import printable

# Some of MusicXML's kinds of chord, each with its tones. The rest is said by degrees.
_KINDS = {
    kind: quality_tones(QUALITIES[kind]) or {}
    for kind in (
        "major", "minor", "augmented", "diminished", "power", "suspended-fourth",
        "suspended-second", "major-sixth", "minor-sixth", "dominant", "major-seventh",
        "minor-seventh", "half-diminished", "diminished-seventh", "major-minor",
        "augmented-seventh",
    )
}  # fmt: skip
_TYPES = {1: "whole", 2: "half", 4: "quarter", 8: "eighth", 16: "16th", 32: "32nd", 64: "64th"}
_BARS_IN_SYSTEM, _FINEST = 4, 10_080


def slash_score(sheet: LeadSheet) -> Element:
    """Return a score with one measure for each bar of `sheet`."""
    root = Element("score-partwise")
    add(root, "work/work-title", printable(sheet.title))
    add(add(root, "part-list/score-part", id="P1"), "part-name", "Chords", print_object="no")
    part = add(root, "part", id="P1")
    times = [time for chord in sheet.chords for time in (chord.onset, chord.end)]
    times += [time for bar in sheet.bars for time in (bar.duration, Fraction(4, bar.meter[1]))]
    divisions = min(lcm(*{time.denominator for time in times}), _FINEST)
    changes = defaultdict(list)
    for onset, chord in _changes(sheet):
        position = bisect_right(sheet.bars, onset, key=lambda bar: bar.onset) - 1
        changes[position].append((onset, chord))

    meter, in_system = None, 0
    for position, bar in enumerate(sheet.bars):
        measure = add(part, "measure", number=str(bar.number))
        if not bar.number and bar.duration < quarters_in(bar.meter):
            measure.set("implicit", "yes")
        if in_system == _BARS_IN_SYSTEM or (in_system and bar.section):
            add(measure, "print", new_system="yes")
            in_system = 0
        in_system += bar.number > 0
        if bar.meter != meter:
            _attributes(add(measure, "attributes"), sheet, bar, None if meter else divisions)
        meter = bar.meter
        if bar.section:
            section = add(measure, "direction", placement="above")
            add(section, "direction-type/rehearsal", printable(bar.section))
        _slashes(measure, bar, divisions, sheet.key.signature)
        for onset, chord in changes[position]:
            Measure(measure, Fraction(divisions)).insert(_harmony(chord), onset - bar.onset)
    add(add(measure, "barline", location="right"), "bar-style", "light-heavy")
    indent(root)
    return root


def _changes(sheet: LeadSheet) -> list[tuple[Fraction, Chord | None]]:
    """List each chord, and None where the chords stop."""
    changes: dict[Fraction, Chord | None] = {chord.end: None for chord in sheet.chords}
    changes |= {chord.onset: chord for chord in sheet.chords}
    end = sheet.bars[-1].onset + sheet.bars[-1].duration
    return [(time, changes[time]) for time in sorted(changes) if time < end]


def _attributes(attributes: Element, sheet: LeadSheet, bar: Bar, divisions: int | None) -> None:
    """`divisions` are given for the first bar alone."""
    if divisions:
        add(attributes, "divisions", divisions)
        add(key := add(attributes, "key"), "fifths", sheet.key.signature)
        add(key, "mode", sheet.key.mode)
    add(time := add(attributes, "time"), "beats", bar.meter[0])
    add(time, "beat-type", bar.meter[1])
    if divisions:
        add(clef := add(attributes, "clef"), "sign", "G")
        add(clef, "line", 2)


def _slashes(measure: Element, bar: Bar, divisions: int, signature: int) -> None:
    """Fill a bar with a silent slash for each beat."""
    beat = Fraction(4, bar.meter[1])
    beats, rest = divmod(bar.duration, beat)
    for length in [rest] * bool(rest) + [beat] * beats if beats <= 64 else [bar.duration]:
        note = add(measure, "note", dynamics="0")
        add(pitch := add(note, "pitch"), "step", "B")
        add(pitch, "alter", alter_in(signature, "B"))
        add(pitch, "octave", 4)
        add(note, "duration", max(1, round(length * divisions)))
        if 4 / length in _TYPES:
            add(note, "type", _TYPES[int(4 / length)])
        add(note, "stem", "none")
        add(note, "notehead", "slash")


def _harmony(chord: Chord | None) -> Element:
    harmony = Element("harmony")
    if chord is None:
        add(harmony, "root/root-step", "C", text="")
        add(harmony, "kind", "none", text="N.C.")
        return harmony
    quality, tones = quality_of(chord)
    # Programs disagree on what an added seventh is, so it is always part of the kind.
    kinds = [kind for kind, own in _KINDS.items() if own.get(7) == tones.get(7)] or _KINDS
    kind = min(kinds, key=lambda kind: _distance(_KINDS[kind], tones))
    _pitch(harmony, "root", chord.root)
    add(harmony, "kind", kind, text=quality)
    if chord.bass:
        _pitch(harmony, "bass", chord.bass)
    has = _KINDS[kind]
    for value in sorted({value for value, _ in has.items() ^ tones.items()}):
        degree = add(harmony, "degree", print_object="no")
        add(degree, "degree-value", value)
        add(degree, "degree-alter", tones[value] - has.get(value, 0) if value in tones else 0)
        action = "add" if value not in has else "alter" if value in tones else "subtract"
        add(degree, "degree-type", action)
    return harmony


def quality_of(chord: Chord) -> tuple[str, Tones]:
    """Return the text after a chord's root, and the tones that it stands for."""
    quality = SUFFIXES.get(chord.form, chord.form)
    with suppress(ChordSymbolError):  # a file may print any text for a chord
        if (symbol := parse_symbol(chord.symbol)).form == chord.form:
            quality = symbol.quality
    quality = SUFFIXES[quality] if quality in ("^", "^7", "%7", "m^7") else quality
    return quality, quality_tones(quality) or {}


def _pitch(harmony: Element, role: str, pitch: Pitch) -> None:
    add(element := add(harmony, role), f"{role}-step", pitch.letter)
    if pitch.alter:
        add(element, f"{role}-alter", pitch.alter)


def _distance(kind: Tones, tones: Tones) -> int:
    """Count what would have to be added to a kind, and threefold what would have to be changed."""
    return len(tones.keys() - kind.keys()) + 3 * len(kind.items() - tones.items())
