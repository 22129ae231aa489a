"""One voice of ABC's music code. Notes are read only for the time that they take."""

import html
import re
from fractions import Fraction

from musicgram.errors import InputError, located
from musicgram.importers.charts.written import (
    ALTERNATIVE,
    Chart,
    Mark,
    WrittenBar,
    ending_numbers,
    meter_in,
)
from musicgram.music.pitch import fifths_in, steps_in
from musicgram.music.sheet import MAX_CHORDS, check_length
from musicgram.music.spelling import is_misspelt, is_no_chord, is_symbol, parse_symbol

_LENGTH = r"\d{0,3}/{0,6}\d{0,3}"
ACCIDENTAL = r"(?:[_^]\d?/\d?|[_^=]{0,2})"
_NOTE = rf"{ACCIDENTAL}[A-Ga-gzx][,']*(?P<length>{_LENGTH})"
_TOKEN = re.compile(
    r'"(?P<text>[^"]*)"|(?P<mark>![^!|\s]{1,30}!|\+[^+|\s]{1,30}\+|[SO])|\{(?P<grace>[^{}|]*)\}'
    r"|(?P<line>:*(?:\[?\|[|\]]*:*|::+))(?: ?\[?(?P<volta>\d(?:[,-]\d)*))?"
    r'|\[(?P<ending>\d(?:[,-]\d)*|"\d[^"]{0,20}")|\[(?P<together>[^\[\]|"]*)\]'
    rf"(?P<outer>{_LENGTH})|(?P<note>{_NOTE})|[ZX](?P<bars>\d{{0,5}})"
    r"|\((?P<tuplet>[2-9](?::\d?){0,2})|(?P<broken>>{1,3}|<{1,3})|(?P<overlay>&)|(?P<open>\")"
    r"|(?P<tie>-)"
)
_MARKS = {
    "S": "segno",
    "O": "coda",
    "dacoda": "to coda",
    "dacapo": "da capo",
    **{f"D.{c}.al{to}": f"D.{c}. al {to}" for c in "CS" for to in ("coda", "fine")},
}
_SHORT = r"[A-H][b#]?(\S{0,4}\d|\S{0,2}$)"  # too short for a remark
_IN_TIME_OF = {2: 3, 3: 2, 4: 3, 6: 2, 8: 3}


class Voice:
    """Where one voice has come to, as its music is read into the chart's bars."""

    def __init__(self, chart: Chart, number: int) -> None:
        self.chart, self.staff = chart, (number, 1)
        self.meter = 4, 4
        self.unit: Fraction | None = None  # in quarter notes
        self.semitones = 0
        self.position = 0
        self.time = Fraction(0)
        self.last = Fraction(0)  # the length of the last note
        self.stretch = Fraction(1)  # what broken rhythm does to the next note
        self.tuplet: list[Fraction] = []  # what a tuplet does to each of the next notes
        self.notes: list[tuple[WrittenBar, Fraction]] = []  # those of this line
        self.texts: list[tuple[WrittenBar, Fraction, str, int]] = []
        self.restart: int | None = None  # the bar after a double bar line, outside a repeat
        self.in_repeat = False

    @property
    def to_concert(self) -> int:
        """The interval from written to sounding pitch, in fifths."""
        return fifths_in(self.semitones, steps_in(self.semitones))

    @property
    def bar(self) -> WrittenBar:
        """The bar that is being read."""
        while len(self.chart.bars) <= self.position:
            self.chart.add_bar(self.meter)
        return self.chart.bars[self.position]

    def set(self, name: str, value: str) -> None:
        """Take in a field. Time needs only the meter (``M``) and the unit length (``L``)."""
        if name == "L":
            unit = re.fullmatch(r"([1-9]\d?)(?:/([1-9]\d{0,2}))?", value.replace(" ", ""))
            if not unit:
                raise InputError(f"L:{value[:20]} is not a note length. Write it like L:1/8.")
            self.unit = Fraction(4 * int(unit[1]), int(unit[2] or 1))
        elif name == "M" and value.lower() not in ("none", ""):
            self.meter = meter_in(value)

    def start_line(self) -> None:
        """Begin a line of music."""
        self.notes = []

    def start_part(self, name: str) -> None:
        """Take in a ``P:`` field, which old files also use for signs and remarks."""
        if re.fullmatch(r"[A-Z]|[A-Z]\w+" if not self.chart.form else "[A-Z]", name):
            self._close_bar()
            self.bar.section = name
        self._sign(name)

    def read(self, music: str) -> None:
        """Read a stretch of music code that has no fields in it."""
        for token in _TOKEN.finditer(music):
            self.take(token)

    def take(self, token: re.Match[str]) -> None:
        """Read one note, bar line or other sign."""
        if token["note"]:
            self._note(_length(token["length"]))
        elif token["together"] and (first := re.search(_NOTE, token["together"])):
            self._note(_length(first["length"]) * _length(token["outer"]))
        elif token["text"]:
            self._text(self.bar, self.time, token["text"])
        elif token["line"] or token["ending"]:
            self._bar_line(token["line"] or "|", token["volta"] or token["ending"])
        elif token["mark"]:
            self._sign(_MARKS.get(name := token["mark"].strip("!+"), name))
        elif token["bars"] is not None:
            for _ in range(int(token["bars"] or 1)):
                self._close_bar()
                self.bar.meter = self.meter
                self.time = self.bar.length = self.bar.full_length
        elif token["tuplet"]:
            self._tuplet(*(int(n or 0) for n in token["tuplet"].split(":")))
        elif token["broken"] and self.time:
            short = Fraction(1, 2 ** len(token["broken"]))
            change = 1 - short if token["broken"][0] == ">" else short - 1
            self.time += self.last * change
            self.last, self.stretch = Fraction(0), 1 - change
        elif token["overlay"]:
            self.bar.length, self.time = max(self.bar.length, self.time), Fraction(0)
        elif token["open"]:
            raise InputError("a quotation mark is not closed.", f"bar {self.bar.label}")

    def align(self, symbols: str) -> None:
        """Read an ``s:`` line, whose items go with the notes of the line above."""
        at = 0
        for item in re.findall(r'"[^"]*"|\||[^\s|"]+', symbols):
            if item == "|":
                while 0 < at < len(self.notes) and self.notes[at][0] is self.notes[at - 1][0]:
                    at += 1
            elif at < len(self.notes):
                if item.startswith('"'):
                    self._text(*self.notes[at], item[1:-1])
                at += 1

    def finish(self) -> None:
        """Close the last bar, and read the quoted texts, now that all of them are known."""
        self._bar_line("|", None)
        capitals = any(re.match("[A-G]", text) for _, _, text, _ in self.texts)
        judged: dict[str, list[WrittenBar]] = {}
        for bar, time, text, fifths in self.texts:
            with located(f"bar {bar.label}"):
                if what := add_chord(bar, Mark(time, None, self.staff), text, fifths, capitals):
                    judged.setdefault(what, []).append(bar)
        for what, bars in judged.items():
            self.chart.warn(what, *bars)

    def _note(self, length: Fraction) -> None:
        bar = self.bar
        if not self.time and self.staff[0] <= 1:
            bar.meter = self.meter
        bar.attacks.setdefault(self.staff, set()).add(self.time)
        self.notes.append((bar, self.time))
        self.unit = self.unit or Fraction(1, 4 if 4 * self.meter[0] < 3 * self.meter[1] else 2)
        ratio = self.tuplet.pop() if self.tuplet else 1
        self.last = length * self.unit * self.stretch * ratio
        self.time += self.last
        self.stretch = Fraction(1)

    def _tuplet(self, notes: int, in_time_of: int = 0, count: int = 0) -> None:
        usual = _IN_TIME_OF.get(notes, 3 if self.meter[0] in (6, 9, 12) else 2)
        self.tuplet = [Fraction(in_time_of or usual, notes)] * (count or notes)

    def _text(self, bar: WrittenBar, time: Fraction, text: str) -> None:
        text = re.sub(r"\\u([0-9a-fA-F]{4})", r"&#x\1;", text[:200])
        text = html.unescape(text.replace("\\b", "b").replace("\\#", "#")).strip()
        remark = text.startswith(tuple("^_<>@"))
        if not self._sign(text[remark:]) and text and not remark:
            self.texts.append((bar, time, text, self.to_concert))
        if len(self.texts) > 5 * MAX_CHORDS:
            check_length(len(self.texts))

    def _sign(self, words: str) -> bool:
        """Take in a sign. One that ends a passage belongs to a short bar that has just closed."""
        opens = re.search(r"(?i)^(segno|coda)\W*$", words)
        if self.position and not self.time and not opens:
            before = self.chart.bars[self.position - 1]
            if before.is_short:
                return before.add_signs(words)
        return self.bar.add_signs(words)

    def _close_bar(self) -> None:
        if self.time:
            self.bar.length = max(self.bar.length, self.time)
            self.position, self.time = self.position + 1, Fraction(0)

    def _without_notes(self) -> None:
        """A chord alone fills a bar. Signs alone that end a passage belong to the bar before."""
        bar = self.bar
        if self.texts and self.texts[-1][0] is bar and is_symbol(self.texts[-1][2].split()[0]):
            if not bar.attacks.get(self.staff):
                bar.meter = self.meter
                self.time = bar.full_length
        elif self.position and not bar.length:
            before = self.chart.bars[self.position - 1]
            before.signs |= bar.signs - {"segno", "coda"}
            before.al_ending = before.al_ending or bar.al_ending
            bar.signs &= {"segno", "coda"}

    def _bar_line(self, line: str, ending: str | None) -> None:
        bars = self.chart.bars
        if not self.time and self.position < len(bars):
            self._without_notes()
        self._close_bar()
        closes, opens = len(line) - len(line.lstrip(":")), len(line) - len(line.rstrip(":"))
        if not line.strip(":"):
            closes = opens = len(line) // 2
        if self.position and (closes or len(line.strip(":")) > 1 or opens):
            bars[self.position - 1].closes_ending = True
        if closes and self.position:
            bars[self.position - 1].passes = closes + 1
            if self.restart is not None and self.restart < self.position:
                bars[self.restart].opens_repeat = True
            self.restart, self.in_repeat = None, False
        elif len(line.strip(":")) > 1 and not self.in_repeat:
            self.restart = self.position  # a repeat with no opening sign goes back to here
        if opens:
            self.bar.opens_repeat, self.restart, self.in_repeat = True, None, True
        if ending:
            self.bar.ending = ending_numbers(ending)


def _length(text: str) -> Fraction:
    """Read a multiple of the unit length, such as ``3``, ``3/2`` or ``//``."""
    top, _, bottom = text.partition("/")
    halved = 2 ** text.count("/")
    digits = int(bottom.strip("/") or 0)
    return Fraction(int(top[:3] or 1) or 1, digits * halved // 2 if digits else halved)


def add_chord(bar: WrittenBar, mark: Mark, text: str, fifths: int, capitals: bool) -> str | None:
    """Add a quoted text to `bar` if it is a chord symbol, and return any judgement made."""
    if is_no_chord(text):
        bar.marks.append(mark)
        return None
    if capitals and re.fullmatch(r"/?[a-g][b#+-]?|/[A-G][b#]?", text):
        return "a lone bass note is no chord, and is left out"
    main = re.split(r";|\\n|\s*\((?=[A-G])", text)[0].strip()
    if not main:
        return ALTERNATIVE
    # The Nottingham collection writes the sharp or flat of a bass note as + or -.
    spelled = re.sub(r"(/[a-g])([+-])$", lambda m: m[1] + "#b"[m[2] == "-"], main)
    words = spelled.split() if all(map(is_symbol, spelled.split())) else [spelled]
    if not is_symbol(words[0]) and not is_misspelt(main) and not re.match(_SHORT, main):
        return f"the text {text[:20]!r} is not read as a chord"
    bar.marks += [mark._replace(symbol=parse_symbol(word).transposed(fifths)) for word in words]
    return ALTERNATIVE if main != text else None
