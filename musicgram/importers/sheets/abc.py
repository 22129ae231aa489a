"""ABC (standard 2.1): the tunes of a file, with their fields, parts and voices."""

import re
from collections.abc import Iterator

from musicgram.errors import InputError
from musicgram.importers.base import Importer, Reading, check_text, each_tune, lines_of, start_of
from musicgram.importers.charts.playing import play
from musicgram.importers.charts.written import Chart
from musicgram.importers.sheets.abc_music import Voice
from musicgram.music.pitch import Key, Pitch
from musicgram.music.sheet import check_bars

_FIELD = re.compile(r"([A-Za-z+]):(?![|:])(.*)")
_UNCOMMENTED = re.compile(r'^(?:[^%"\\]++|"[^"]*+"|\\.|["\\])*+')
_INLINE = re.compile(r"\[([A-Za-z]:[^\]\[]*)\]")
_KEY = re.compile(r"([A-Ga-g][b#]?) ?(maj|ion|mix|lyd|min|aeo|dor|phr|loc|m\b)?[a-z]*\b(?!=)", re.I)
# How many sharps a mode has beyond the major scale on its tonic.
_MODES = {"lyd": 1, "mix": -1, "dor": -2, "m": -3, "min": -3, "aeo": -3, "phr": -4, "loc": -5}


def read(data: bytes) -> Iterator[Reading]:
    """Yield each tune of a file."""
    titled = ((_title(tune), tune) for tune in tunes_in(data))
    return each_tune(titled, lambda lines: play(Tune(lines, Voice).chart))


def tunes_in(data: bytes) -> list[list[str]]:
    """Return the lines of each tune, without free text. Fields above the first hold for all."""
    tunes: list[list[str]] = [[]]
    ended = typeset = False
    for line in lines_of(data):
        line = line.replace("%%propagate-accidentals", "I:propagate-accidentals")
        text = _UNCOMMENTED.findall(line)[0].strip() if "%" in line else line.strip()
        if typeset or line.startswith("%%begin"):
            typeset = not line.startswith("%%end")
        elif re.match(r"[Xx] ?:", text):
            tunes.append([])
            ended = False
        elif not line.strip():
            ended = True  # free text may follow, but some files just have blank lines
        elif text and (not ended or "|" in text or _FIELD.match(text)):
            tunes[-1].append(text)
            ended = False
    header = [line for line in tunes[0] if line.startswith(("M:", "L:", "I:"))]
    return [header + tune for tune in tunes[1:]] or tunes


def key_in(value: str) -> tuple[Pitch, int, bool] | None:
    """Return a ``K:`` field's tonic, its sharps beyond major, and whether it names the mode."""
    if not (key := _KEY.match(value)) or re.match("bass|alto|clef", value, re.IGNORECASE):
        return None
    return Pitch.parse(key[1]), _MODES.get((key[2] or "").lower(), 0), bool(key[2])


def _title(lines: list[str]) -> str:
    return next((line[2:].strip() for line in lines if line.startswith(("T:", "t:"))), "")


class Tune[V: Voice]:
    """Reads the lines of a tune into a `chart`, with voices of some `kind`."""

    def __init__(self, lines: list[str], kind: type[V]) -> None:
        check_text(lines)
        self.chart, self.kind = Chart(title=_title(lines)), kind
        self.in_body = False
        self.voice = kind(self.chart, 0)
        self.every_voice = [self.voice]
        self.voices: dict[str, V] = {}
        self.defaults: list[tuple[str, str]] = []
        self.semitones = 0
        has_key = any(line.startswith("K:") for line in lines)
        for line in lines:
            if field := _FIELD.fullmatch(line):
                self._field(field[1], field[2].strip())
            elif self.in_body or not has_key or "|" in line:
                self._music(line)
        for voice in self.every_voice:
            voice.finish()
        while self.chart.bars and not self.chart.bars[-1].length:
            self.chart.bars.pop()

    def _music(self, line: str) -> None:
        self.in_body = True
        self.voice.start_line()
        for number, piece in enumerate(_INLINE.split(line)):
            if number % 2:
                self._field(piece[0], piece[2:].strip())
            else:
                self.voice.read(piece)

    def _field(self, name: str, value: str) -> None:
        if name in "MLKI":
            for voice in [self.voice] if self.in_body else self.every_voice:
                voice.set(name, value)
            if not self.in_body:
                self.defaults.append((name, value))
        if name == "K":
            self._key(value)
            if not self.in_body:
                self.voice = next(iter(self.voices.values()), self.voice)
            self.in_body = True
        elif name == "V":
            self._switch(value)
        elif name == "s":
            self.voice.align(value)
        elif name == "P" and not self.in_body:
            self.chart.form = _form(value)
            if not self.chart.form:
                self.chart.warnings.append(f"The parts {value[:40]!r} cannot be followed.")
        elif name == "P":
            self.voice.start_part(value)

    def _switch(self, value: str) -> None:
        name = "".join(value.split()[:1])
        if name not in self.voices:
            if len(self.voices) == 100:
                raise InputError("there are over 100 voices. Keep the one with the chords.")
            if self.voices or self.voice.position:
                self.voice = self.kind(self.chart, len(self.voices) + 1)
                self.every_voice.append(self.voice)
                for default in self.defaults:
                    self.voice.set(*default)
            self.voice.semitones = self.semitones
            self.voices[name] = self.voice
        self.voice = self.voices[name]
        self.voice.set("V", value)
        self.voice.semitones = _transposition(value, self.voice.semitones)

    def _key(self, value: str) -> None:
        self.voice.semitones = _transposition(value, self.voice.semitones)
        if not self.in_body:
            self.semitones = _transposition(value, 0)
        if key := key_in(value):
            written, sharps, names_mode = key
            tonic = written.transposed(self.voice.to_concert)
            # A plain K:G is often just the signature of a tune in E minor.
            self.chart.key = Key(tonic, "minor" if sharps < -1 else "major") if names_mode else None
            self.chart.signature = tonic.fifths + sharps


def _transposition(value: str, default: int) -> int:
    stated = re.search(r"\bt(?:ranspose)?=([+-]?\d\d?)", value)
    return int(stated[1]) if stated else default


def _form(text: str) -> list[str]:
    """Write out an order of parts such as ``A2(BC)3``. Anything else gives none."""
    text = re.sub(r"[.\s]", "", text)[:400]
    while short := re.search(r"([A-Z])(\d\d?)|\(([A-Z]*)\)(\d{0,2})", text):
        parts, times = short[1] or short[3], int(short[2] or short[4] or 1)
        text = text[: short.start()] + parts * times + text[short.end() :]
        check_bars(len(text))
    return list(text) if re.fullmatch("[A-Z]+", text) else []


def _recognises(data: bytes) -> bool:
    start = start_of(data)
    return start.startswith("%abc") or all(re.search(f"(?m)^{f}", start) for f in (r"X: *\d", "K:"))


IMPORTER = Importer((".abc",), read, _recognises)
