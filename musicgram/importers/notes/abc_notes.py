"""The pitches of one voice of ABC, with their accidentals and ties."""

import re
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

from musicgram.errors import InputError
from musicgram.importers.charts.written import Chart
from musicgram.importers.notes.musicxml_notes import MICROTONE
from musicgram.importers.sheets.abc import key_in
from musicgram.importers.sheets.abc_music import ACCIDENTAL, Voice
from musicgram.music.pitch import alter_in

_HEAD = re.compile(rf"![^!]*!|({ACCIDENTAL})([A-Ga-g])([,']*)[\d/]*(-?)")
_CLEF = re.compile(r"(?:clef=|\s|^)(treble|bass|alto|tenor)\d?([+-]8)?(?!\S)")


@dataclass
class Head:
    """A notehead. `signed` tells whether its accidental is typed."""

    letter: str
    octave: int
    alter: int
    signed: bool
    wants_tie: bool
    starts_tie: bool = False
    stops_tie: bool = False


@dataclass
class Event:
    """A note, a chord or, with no heads, a rest. A grace note has no duration.

    Attributes
    ----------
    ratio
        What a tuplet does to its written length.
    joined
        Whether no space parts it from the one before, so that they share a beam.
    layer
        How many overlays (``&``) come before it in its bar.
    bracket
        ``"start"`` or ``"stop"``, at the ends of a tuplet.
    """

    heads: list[Head]
    time: Fraction
    duration: Fraction
    ratio: Fraction
    joined: bool
    layer: int
    signature: int
    bracket: str = ""


class NoteVoice(Voice):
    """A voice that keeps its notes, as `events` by the position of their bar."""

    def __init__(self, chart: Chart, number: int) -> None:
        super().__init__(chart, number)
        self.events: dict[int, list[Event]] = defaultdict(list)
        self.transpositions: dict[int, int] = {}  # in semitones, by bar
        self.clef = ""
        self._signature = self._octaves = self._clef_octaves = self._layer = 0
        self._in_key: dict[str, int] = {}
        self._in_bar: dict[tuple[str, int | None], int] = {}
        self._reach = "pitch"  # of an accidental, as the standard names it
        self._before: Event | None = None
        self._opens = False  # whether the next note starts a tuplet
        self._end = -1  # where the last note stops in its line

    def set(self, name: str, value: str) -> None:
        super().set(name, value)
        if name == "I" and (reach := re.match(r"propagate-accidentals +(\w+)", value)):
            self._reach = reach[1]
        if name in "KV":
            unnamed = re.sub(r'"[^"]*"|^\S+', "", value) if name == "V" else value
            if clef := _CLEF.search(unnamed):
                self.clef, self._clef_octaves = self.clef or clef[1], int(clef[2] or 0) // 8
            if octaves := re.search(r"\boctave=([+-]?\d)", value):
                self._octaves = int(octaves[1])
        if name == "K":
            self._key(value)

    def read(self, music: str) -> None:
        self._end = -1
        super().read(music)

    def take(self, token: re.Match[str]) -> None:
        time, ratio = self.time, (self.tuplet or [Fraction(1)])[-1]
        super().take(token)
        if token["grace"]:
            for head in self._heads(token["grace"]):
                self._add([head], time, Fraction(1), joined=False)
        elif (notes := token["note"] or token["together"]) and self.time > time:
            joined = self._end >= 0 and " " not in token.string[self._end : token.start()]
            heads = self._heads(notes)
            self._before, self._end = self._add(heads, time, ratio, joined), token.end()
            if ratio != 1:
                self._before.bracket = "start" * self._opens if self.tuplet else "stop"
                self._opens = False
        elif token["tuplet"]:
            self._opens = True
        elif token["tie"] and self._before:
            for head in self._before.heads:
                head.wants_tie = True
        elif token["broken"] and self._before:
            self._before.duration += self.time - time
        elif token["overlay"]:
            self._layer += 1
        elif token["line"] or token["ending"] or token["bars"] is not None:
            self._in_bar, self._layer = {}, 0

    def finish(self) -> None:
        self.read("|")

    def _key(self, value: str) -> None:
        key = key_in(value)
        if key or re.match(r"(?i)none|hp|$", value):
            if re.search(r"\bexp\b", value):  # only the accidentals that are listed
                self._signature = 0
            elif key:
                self._signature = key[0].fifths + key[1]
            else:  # none, or that of the highland pipes
                self._signature = 2 if value.lower().startswith("hp") else 0
            self._in_key = {letter: alter_in(self._signature, letter) for letter in "ABCDEFG"}
        for sign, letter in re.findall(r"([_^=]{1,2})([A-Ga-g])", re.sub(r"\w\w+=\S*", "", value)):
            self._in_key[letter.upper()] = sign.count("^") - sign.count("_")

    def _heads(self, text: str) -> list[Head]:
        heads = []
        before = self._before.heads if self._before else []
        tied = {(head.letter, head.octave): head for head in before if head.wants_tie}
        for sign, typed, marks, tie in _HEAD.findall(text):
            if not typed:
                continue
            if "/" in sign:
                raise InputError(MICROTONE, f"bar {self.bar.label}")
            letter = typed.upper()
            octave = 4 + typed.islower() + marks.count("'") - marks.count(",")
            octave += self._octaves + self._clef_octaves
            place = letter, None if self._reach == "pitch" else octave
            alter = self._in_bar.get(place, self._in_key.get(letter, 0))
            first = tied.get((letter, octave))
            if sign:
                alter = sign.count("^") - sign.count("_")
                if self._reach != "not":
                    self._in_bar[place] = alter
            elif first:
                alter = first.alter
            heads.append(head := Head(letter, octave, alter, bool(sign), bool(tie)))
            if first and first.alter == alter:
                first.starts_tie = head.stops_tie = True
        return heads

    def _add(self, heads: list[Head], time: Fraction, ratio: Fraction, joined: bool) -> Event:
        event = Event(heads, time, self.time - time, ratio, joined, self._layer, self._signature)
        self.events[self.position].append(event)
        self.transpositions.setdefault(self.position, self.semitones)
        return event
