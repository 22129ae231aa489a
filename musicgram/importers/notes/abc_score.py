"""An ABC tune as MusicXML, with a part for each voice."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import lcm
from statistics import fmean
from xml.etree.ElementTree import Element, tostring

from musicgram.errors import ChordSymbolError, InputError
from musicgram.importers.charts.written import Mark, WrittenBar
from musicgram.importers.notes.abc_notes import Event, Head, NoteVoice
from musicgram.importers.notes.musicxml_notes import check_notes
from musicgram.importers.scores.xml_files import add
from musicgram.importers.sheets.abc import Tune
from musicgram.importers.sheets.abc_music import add_chord
from musicgram.music.pitch import alter_in, steps_in

_TYPES = ["breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th"]
_SIGNS = {-2: "flat-flat", -1: "flat", 0: "natural", 1: "sharp", 2: "double-sharp"}
_CLEFS = {"treble": ("G", 2), "bass": ("F", 4), "alto": ("C", 3), "tenor": ("C", 4)}


def musicxml_of_abc(lines: list[str]) -> bytes:
    """Return one of `abc.tunes_in` as MusicXML. Decorations, slurs and words are left out."""
    if not any(line.startswith("K:") for line in lines):
        raise InputError("not ABC, or cut short: no line gives the key. Add one, such as K:G.")
    tune = Tune(lines, NoteVoice)
    voices = [voice for voice in tune.every_voice if voice.events or voice.texts]
    events = (event for voice in voices for own in voice.events.values() for event in own)
    check_notes(sum(len(event.heads) or 1 for event in events))
    root = Element("score-partwise", version="4.0")
    add(root, "movement-title", _legal(tune.chart.title))
    listed = add(root, "part-list")
    for number, voice in enumerate(voices, 1):
        add(add(listed, "score-part", id=f"P{number}"), "part-name")
        _Part(add(root, "part", id=f"P{number}"), voice).write(tune.chart.bars)
    return bytes(tostring(root, "utf-8", xml_declaration=True))


class _Part:
    def __init__(self, part: Element, voice: NoteVoice) -> None:
        self._part, self._voice = part, voice
        self._stated: dict[str, object] = {"transpose": 0}
        self._divisions = 1
        self._shown: dict[tuple[str, int], int] = {}  # the accidentals that hold in this bar
        self._ending = ""

    def write(self, bars: Sequence[WrittenBar]) -> None:
        symbols: dict[int, dict[Fraction, str]] = defaultdict(dict)
        for bar, time, text, _ in self._voice.texts:
            if symbol := _symbol_in(text):
                symbols[id(bar)].setdefault(time, symbol)
        first = int(len(bars) < 2 or not bars[0].is_short)
        for position, bar in enumerate(bars):
            measure = add(self._part, "measure", number=str(first + position))
            events = self._voice.events.get(position, [])
            events = events or [Event([], Fraction(0), bar.duration, Fraction(1), False, 0, 0)]
            self._attributes(measure, position, bar, events)
            self._opening(measure, bar)
            self._music(measure, events, sorted(symbols[id(bar)].items(), reverse=True))
            self._closing(measure, bar, bars[position + 1 : position + 2])

    def _attributes(self, measure: Element, at: int, bar: WrittenBar, events: list[Event]) -> None:
        def is_new(name: str, value: object) -> bool:
            before, self._stated[name] = self._stated.get(name), value
            return before != value

        attributes, voice = Element("attributes"), self._voice
        self._divisions = lcm(self._divisions, *(event.duration.denominator for event in events))
        if is_new("divisions", self._divisions):
            add(attributes, "divisions", self._divisions)
        sounding = voice.events.get(at) or (not at and next(iter(voice.events.values()), []))
        if sounding and is_new("key", sounding[0].signature):
            add(attributes, "key/fifths", sounding[0].signature)
        if is_new("time", bar.meter):
            add(time := add(attributes, "time"), "beats", bar.meter[0])
            add(time, "beat-type", bar.meter[1])
        if not at:
            octaves = [h.octave for own in voice.events.values() for e in own for h in e.heads]
            sign, line = _CLEFS[voice.clef or ("bass" if fmean(octaves or [4]) < 3.5 else "treble")]
            add(clef := add(attributes, "clef"), "sign", sign)
            add(clef, "line", line)
        if at in voice.transpositions and is_new("transpose", shift := voice.transpositions[at]):
            add(transpose := add(attributes, "transpose"), "diatonic", steps_in(shift))
            add(transpose, "chromatic", shift)
        if len(attributes):
            measure.append(attributes)

    def _music(
        self, measure: Element, events: list[Event], symbols: list[tuple[Fraction, str]]
    ) -> None:
        time, self._shown = Fraction(0), {}
        beams = [b.joined and _has_flag(a) and _has_flag(b) for a, b in pairwise(events)]
        for event, *beamed in zip(events, [False, *beams], [*beams, False], strict=True):
            if event.time < time:
                add(measure, "backup/duration", (time - event.time) * self._divisions)
            while symbols and symbols[-1][0] <= event.time:
                _harmony(measure, symbols.pop()[1])
            beam = ["", "begin", "end", "continue"][2 * beamed[0] + beamed[1]]
            for number, head in enumerate(event.heads or [None]):
                self._note(add(measure, "note"), event, head, bool(number), beam * (not number))
            time = event.time + event.duration
        while symbols:
            _harmony(measure, symbols.pop()[1])

    def _note(self, note: Element, event: Event, head: Head | None, chord: bool, beam: str) -> None:
        if not event.duration:
            add(note, "grace")
        if chord:
            add(note, "chord")
        pitch = add(note, "pitch" if head else "rest")
        if head:
            add(pitch, "step", head.letter)
            add(pitch, "alter", head.alter)
            add(pitch, "octave", head.octave)
        if event.duration:
            add(note, "duration", event.duration * self._divisions)
        ties = ["stop"] * head.stops_tie + ["start"] * head.starts_tie if head else []
        note.extend([Element("tie", type=kind) for kind in ties])
        add(note, "voice", event.layer + 1)
        written = event.duration / event.ratio or Fraction(1, 2)
        halvings = next((n for n in range(len(_TYPES)) if written * 2**n >= 8), len(_TYPES) - 1)
        add(note, "type", _TYPES[halvings])
        note.extend([Element("dot") for least in (12, 14) if written * 2**halvings >= least])
        if head and not head.stops_tie:
            in_key = alter_in(event.signature, head.letter)
            place = head.letter, head.octave
            if head.signed or self._shown.get(place, in_key) != head.alter:
                add(note, "accidental", _SIGNS.get(head.alter, "other"))
            self._shown[place] = head.alter
        if event.ratio != 1:
            tuplet = add(note, "time-modification")
            add(tuplet, "actual-notes", event.ratio.denominator)
            add(tuplet, "normal-notes", event.ratio.numerator)
        if beam:
            add(note, "beam", beam, number="1")
        marks = [Element("tied", type=kind) for kind in ties]
        if event.bracket and not chord:
            marks.append(Element("tuplet", type=event.bracket))
        if marks:
            add(note, "notations").extend(marks)

    def _opening(self, measure: Element, bar: WrittenBar) -> None:
        line = Element("barline", location="left")
        if bar.ending:
            self._ending = ", ".join(map(str, sorted(bar.ending)))
            add(line, "ending", number=self._ending, type="start")
        if bar.opens_repeat:
            add(line, "repeat", direction="forward")
        if len(line):
            measure.append(line)

    def _closing(self, measure: Element, bar: WrittenBar, after: Sequence[WrittenBar]) -> None:
        line = Element("barline", location="right")
        if bar.passes or not after:
            add(line, "bar-style", "light-heavy")
        if self._ending and (bar.closes_ending or not after or after[0].ending):
            add(line, "ending", number=self._ending, type="stop" if bar.passes else "discontinue")
            self._ending = ""
        if bar.passes:
            add(line, "repeat", direction="backward", times=str(bar.passes))
        if len(line):
            measure.append(line)


def _legal(text: str) -> str:
    """Drop what XML forbids."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _has_flag(event: Event) -> bool:
    return bool(event.heads) and 0 < event.duration / event.ratio < 1


def _harmony(measure: Element, symbol: str) -> None:
    """Write a symbol as text with no root, so that it is read as it was typed."""
    harmony = add(measure, "harmony")
    add(harmony, "root/root-step", "C", text="")
    add(harmony, "kind", "none", text=_legal(symbol))


def _symbol_in(text: str) -> str | None:
    bar = WrittenBar("")
    try:
        add_chord(bar, Mark(Fraction(0), None), text, 0, capitals=True)
    except ChordSymbolError:
        return text  # it is an error only for those who ask for the chords
    return next((mark.symbol.text if mark.symbol else "N.C." for mark in bar.marks), None)
