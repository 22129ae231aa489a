"""MusicXML, partwise or timewise, plain or ``.mxl``.

Only the symbols, the time between them and the signs of the playing order are read.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from xml.etree.ElementTree import Element

from musicgram.errors import InputError, located
from musicgram.importers.base import Importer
from musicgram.importers.kinds import Degree, symbol_of
from musicgram.importers.playing import play
from musicgram.importers.repeats import check_bars
from musicgram.importers.written import Chart, Mark, Sign, WrittenBar, ending_numbers
from musicgram.importers.xml_files import ZIP, open_score
from musicgram.music.pitch import ACCIDENTALS, Pitch, fifths_in
from musicgram.music.sheet import LeadSheet
from musicgram.music.spelling import is_no_chord
from musicgram.music.symbols import ChordSymbol

_ZERO = Fraction(0)
_ROW = 15  # in tenths of a staff space: less than a line of chord symbols is high
_SOUNDS: dict[str, Sign] = {
    "segno": "segno",
    "coda": "coda",
    "tocoda": "to coda",
    "fine": "fine",
    "dacapo": "da capo",
    "dalsegno": "dal segno",
}
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII")
# The degrees of each scale, in fifths from the major tonic of its key signature.
_SCALES = {
    "major": (0, 2, 4, -1, 1, 3, 5),
    "minor": (3, 5, 0, 2, 4, -1, 1),
    "harmonic minor": (3, 5, 0, 2, 4, -1, 8),
    "melodic minor": (3, 5, 0, 2, 4, 6, 8),
}


def read(data: bytes) -> Iterator[LeadSheet]:
    """Yield the one tune of a MusicXML file."""
    root = open_score(data)
    titles = [root.findtext("work/work-title"), root.findtext("movement-title")]
    titles += [c.findtext("credit-words") for c in root.iterfind("credit[credit-type='title']")]
    chart = Chart(title=next((" ".join(t.split()) for t in titles if t and t.strip()), ""))
    for number, measures in enumerate(_parts(root)):
        check_bars(len(measures))
        part = _Part(chart, number, any(m.find("harmony") is not None for _, m in measures))
        for position, (label, measure) in enumerate(measures):
            if position == len(chart.bars):
                chart.bars.append(WrittenBar(label or str(position + 1)))
            with located(f"bar {chart.bars[position].label}"):
                part.read(measure, chart.bars[position])
        chart.warn("a symbol marked as an alternative is left out", *part.alternatives)
    yield play(chart)


def _parts(root: Element) -> list[list[tuple[str, Element]]]:
    """Return each part's measures with their numbers, however the file nests the two."""
    if root.tag == "score-partwise":
        parts = root.iterfind("part")
        return [[(m.get("number", ""), m) for m in part.iterfind("measure")] for part in parts]
    by_part: dict[str | None, list[tuple[str, Element]]] = {}
    for measure in root.iterfind("measure"):
        for part in measure.iterfind("part"):
            by_part.setdefault(part.get("id"), []).append((measure.get("number", ""), part))
    return list(by_part.values())


class _Part:
    """What holds from one measure of a part to the next."""

    def __init__(self, chart: Chart, number: int, has_symbols: bool) -> None:
        self.chart, self.number, self.has_symbols = chart, number, has_symbols
        self.divisions = Fraction(1)
        self.meter = 4, 4
        self.signature, self.mode = 0, "major"
        self.to_concert = 0  # in fifths
        self.copies = 0
        self.alternatives: list[WrittenBar] = []

    def read(self, measure: Element, bar: WrittenBar) -> None:
        time = Fraction(0)  # in quarter notes
        moments: dict[tuple[Fraction, tuple[int, int]], list[Element]] = defaultdict(list)
        for element in measure:
            staff = self.number, int(_number(element, "staff", 1))
            if element.tag in ("note", "forward", "backup"):
                if element.find("chord") is None and element.find("grace") is None:
                    if element.tag == "note":
                        bar.attacks.setdefault(staff, set()).add(time)
                    duration = _number(element, "duration") / self.divisions
                    time = max(time + (-duration if element.tag == "backup" else duration), _ZERO)
                    bar.length = max(bar.length, time)
            elif element.tag == "attributes":
                self._attributes(element)
            elif element.tag == "barline":
                _barline(element, bar)
            elif element.tag == "harmony":
                moments[self._offset(element, time), staff].append(element)
            elif element.tag in ("direction", "sound"):
                if words := "".join(w.text or "" for w in element.iterfind("*/words")):
                    bar.add_words(words, self._offset(element, time), staff, self.to_concert)
                _signs(element, bar)
        for (offset, staff), stack in moments.items():
            kept = _without_alternatives(stack)
            self.alternatives += [bar] * (len(kept) < len(stack))
            bar.marks += [Mark(offset, self._harmony(symbol, bar), staff) for symbol in kept]
        if self.number == 0:
            bar.meter = self.meter
        if self.has_symbols:
            bar.copies = bar.copies or self.copies

    def _offset(self, element: Element, time: Fraction) -> Fraction:
        """Return where an element stands. An offset may be a nudge by eye, so it is rounded."""
        offset = _number(element, "offset") / self.divisions
        if 12 % offset.denominator or offset.denominator == 12:
            return Fraction(round((time + offset) * 2), 2)
        return time + offset

    def _attributes(self, attributes: Element) -> None:
        self.divisions = _number(attributes, "divisions", self.divisions)
        if (beats := attributes.findtext("time/beats")) is not None:
            count = sum(map(_fraction, beats.split("+")))
            self.meter = int(count), int(_number(attributes, "time/beat-type", 4))
        if self.divisions <= 0 or min(self.meter) <= 0:
            raise InputError("the time signature or <divisions> is not above 0. Export it again.")
        if (transpose := attributes.find("transpose")) is not None:
            semitones = int(_number(transpose, "chromatic"))
            steps = int(_number(transpose, "diatonic", round(semitones * 7 / 12)))
            self.to_concert = fifths_in(semitones, steps)
        if attributes.find("key/fifths") is not None:
            self.signature = int(_number(attributes, "key/fifths"))
            self.mode = attributes.findtext("key/mode", "").strip().lower()
            if abs(self.signature) > 14:
                raise InputError(f"no key has {self.signature} sharps. Correct the key signature.")
            self.chart.meet_key(self.signature + self.to_concert, self.mode, self.has_symbols)
        for sign in attributes.iterfind("measure-style/measure-repeat"):
            self.copies = 0 if sign.get("type") == "stop" else max(1, int(_number(sign, ".", 1)))

    def _harmony(self, harmony: Element, bar: WrittenBar) -> ChordSymbol | None:
        kind = harmony.find("kind")
        name, text = ("", None) if kind is None else ((kind.text or "").strip(), kind.get("text"))
        if name == "none" or is_no_chord(text or ""):
            return None
        if kind is not None and kind.get("use-symbols") == "yes" and name not in ("", "other"):
            text = None  # it is only what follows a sign such as △
        degrees = [
            Degree(
                degree.findtext("degree-type", "add").strip(),
                int(_number(degree, "degree-value")),
                max(-2, min(2, int(_number(degree, "degree-alter")))),
                degree.get("print-object") != "no",
            )
            for degree in harmony.iterfind("degree")
        ]
        root = _pitch(harmony, "root") or self._numeral(harmony)
        if name == "other" and not text and not degrees:
            self.chart.warn(f"the chord on {root} has no quality, and is read as major", bar)
        symbol = symbol_of(root, name, text, degrees, _pitch(harmony, "bass"))
        return symbol.transposed(self.to_concert)

    def _numeral(self, harmony: Element) -> Pitch:
        """Return the root of a numeral. Several in a row are applied: 5 then 2 is V of II."""
        numerals = [
            (int(_number(numeral, "numeral-root")), int(_number(numeral, "numeral-alter")))
            for numeral in harmony.iterfind("numeral")
        ]
        for function in harmony.iterfind("function"):
            for sign, roman in re.findall(r"([b♭#♯]?)([IV]+|[iv]+|[1-7])", function.text or ""):
                known = _ROMAN.index(roman.upper()) + 1 if roman.upper() in _ROMAN else 0
                numerals.append(
                    (int(roman) if roman.isdigit() else known, ACCIDENTALS.get(sign, 0))
                )
        if not numerals or not all(1 <= step <= 7 and abs(alter) < 3 for step, alter in numerals):
            raise InputError("a chord symbol has no root that can be read. Retype it.")
        fifths = int(_number(harmony, "numeral/numeral-key/numeral-fifths", self.signature))
        mode = harmony.findtext("numeral/numeral-key/numeral-mode", self.mode)
        scale = _SCALES.get(mode.removeprefix("natural "), _SCALES["major"])
        for step, alter in reversed(numerals):
            fifths += scale[step - 1] + 7 * alter
            scale = _SCALES["major"]
        return Pitch(fifths)


def _without_alternatives(stack: list[Element]) -> list[Element]:
    """Of the symbols at one moment, drop those marked as alternatives or set a row above."""
    kept = [symbol for symbol in stack if symbol.get("type") != "alternate"]
    heights = [_fraction(y) for symbol in kept if (y := symbol.get("default-y"))]
    if len(heights) < len(kept):
        return kept
    return [symbol for symbol, y in zip(kept, heights, strict=True) if y < min(heights) + _ROW]


def _barline(barline: Element, bar: WrittenBar) -> None:
    for repeat in barline.iterfind("repeat"):
        if repeat.get("direction") == "forward":
            bar.opens_repeat = True
        else:
            bar.passes = max(1, int(_fraction(repeat.get("times") or "2")))
    for ending in barline.iterfind("ending"):
        if ending.get("type") == "start":
            bar.ending = ending_numbers(ending.get("number", "")) or ending_numbers(
                ending.text or ""
            )
        else:
            bar.closes_ending = True
    _signs(barline, bar)


def _signs(element: Element, bar: WrittenBar) -> None:
    for child in element.iter():
        if child.tag in ("segno", "coda"):
            bar.signs.add(_SOUNDS[child.tag])
        elif child.tag == "sound":
            bar.signs |= {s for name, s in _SOUNDS.items() if child.get(name, "no") != "no"}


def _pitch(harmony: Element, role: str) -> Pitch | None:
    step = harmony.findtext(f"{role}/{role}-step")
    if step is None:
        return None
    return Pitch.of(step.strip(), round(_number(harmony, f"{role}/{role}-alter")))


def _number(element: Element, path: str, default: Fraction | int = 0) -> Fraction:
    text = (element.findtext(path) or "").strip()
    return _fraction(text) if text else Fraction(default)


@lru_cache(maxsize=1024)
def _fraction(text: str) -> Fraction:
    if not re.fullmatch(r"[+-]?(\d{1,12}\.?\d{0,20}|\.\d{1,20})", text.strip()):
        raise InputError(f"{text[:20]!r} stands where a number belongs. Export the file again.")
    return Fraction(text)


def _recognises(data: bytes) -> bool:
    return data.startswith(ZIP) or b"<score-" in data[:2000].replace(b"\0", b"")


IMPORTER = Importer((".musicxml", ".xml", ".mxl"), read, _recognises, _recognises)
