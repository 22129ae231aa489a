"""MusicXML, partwise or timewise, plain or ``.mxl``.

Only the symbols, the time between them and the signs of the playing order are read.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from xml.etree.ElementTree import Element

from musicgram.errors import located
from musicgram.importers.archives import ZIP
from musicgram.importers.base import Importer
from musicgram.importers.charts.playing import play
from musicgram.importers.charts.written import (
    ALTERNATIVE,
    Chart,
    Mark,
    Sign,
    WrittenBar,
    ending_numbers,
)
from musicgram.importers.scores.musicxml_parts import Cursor, parts_of, title_of
from musicgram.importers.scores.xml_files import number_at, open_score, to_fraction
from musicgram.importers.sheets.musicxml_harmony import holds, read_harmony, without_alternatives
from musicgram.music.pitch import fifths_in
from musicgram.music.sheet import LeadSheet

OURS = "musicgram-"
"""How the ids of the directions that hold an analysis start. They are no part of the chart."""
OUR_WORDS = {"default-y": "-85.125"}
OUR_BRACKETS = {"end-length": "8.125"}
"""music21 drops those ids, but keeps these sizes, which no one else would choose."""

_SOUNDS: dict[str, Sign] = {
    "segno": "segno",
    "coda": "coda",
    "tocoda": "to coda",
    "fine": "fine",
    "dacapo": "da capo",
    "dalsegno": "dal segno",
}


def read(data: bytes) -> Iterator[LeadSheet]:
    """Yield the one tune of a MusicXML file."""
    yield replace(play(chart_of(open_score(data))), score=data)


def chart_of(root: Element) -> Chart:
    """Return what is written in a score."""
    chart = Chart(title=title_of(root))
    for number, measures in enumerate(parts_of(root)):
        part = _Part(chart, number, any(m.find("harmony") is not None for _, m in measures))
        for position, (label, measure) in enumerate(measures):
            if position == len(chart.bars):
                chart.bars.append(WrittenBar(label))
            with located(f"bar {chart.bars[position].label}"):
                part.read(measure, chart.bars[position])
        chart.warn(ALTERNATIVE, *part.alternatives)
    return chart


class _Part(Cursor):
    """A part that is being read into a chart."""

    def __init__(self, chart: Chart, number: int, has_symbols: bool) -> None:
        super().__init__()
        self.chart, self.number, self.has_symbols = chart, number, has_symbols
        self.to_concert = 0  # in fifths
        self.copies = 0
        self.previous: WrittenBar | None = None
        self.opening = False  # whether the last bar ended with the sign that opens a repeat
        self.alternatives: list[WrittenBar] = []

    def read(self, measure: Element, bar: WrittenBar) -> None:
        bar.opens_repeat, self.opening = bar.opens_repeat or self.opening, False
        moments: dict[tuple[Fraction, tuple[int, int]], list[Element]] = defaultdict(list)
        for element, time in self.walk(measure):
            staff = self.number, int(number_at(element, "staff", 1))
            if element.tag == "note":
                if element.find("grace") is None:
                    bar.attacks.setdefault(staff, set()).add(time)
            elif element.tag == "attributes":
                self._meet(element)
            elif element.tag == "barline":
                self._barline(element, bar, time)
            elif element.tag == "harmony" and not holds(element):
                moments[self._offset(element, time), staff].append(element)
            elif element.tag in ("direction", "sound") and not is_ours(element):
                if words := "".join(w.text or "" for w in element.iterfind("*/words")):
                    bar.add_words(
                        words, self._offset(element, time), staff, self.to_concert, element
                    )
                _signs(element, bar)
                bar.section = bar.section or element.findtext("*/rehearsal", "").strip()
        bar.length = max(bar.length, self.length)
        for (offset, staff), stack in moments.items():
            kept = without_alternatives(stack)
            self.alternatives += [bar] * (len(kept) < len(stack))
            for harmony in kept:
                symbol = read_harmony(
                    harmony, self.signature, self.mode, lambda what: self.chart.warn(what, bar)
                )
                symbol = symbol and symbol.transposed(self.to_concert)
                bar.marks.append(Mark(offset, symbol, staff, origin=harmony))
        if self.number == 0:
            bar.meter = self.meter
        if self.has_symbols:
            bar.copies = bar.copies or self.copies
        self.previous = bar

    def _offset(self, element: Element, time: Fraction) -> Fraction:
        """Return where an element stands. An offset may be a nudge by eye, so it is rounded."""
        offset = number_at(element, "offset") / self.divisions
        if 12 % offset.denominator or offset.denominator == 12:
            return Fraction(round((time + offset) * 2), 2)
        return time + offset

    def _meet(self, attributes: Element) -> None:
        if attributes.find("transpose") is not None:
            self.to_concert = fifths_in(*self.transposition)
            self.chart.meet_transposition(self.to_concert, self.has_symbols)
        if attributes.find("key/fifths") is not None:
            self.chart.meet_key(self.signature + self.to_concert, self.mode, self.has_symbols)
        for sign in attributes.iterfind("measure-style/measure-repeat"):
            self.copies = 0 if sign.get("type") == "stop" else max(1, int(number_at(sign, ".", 1)))

    def _barline(self, barline: Element, bar: WrittenBar, time: Fraction) -> None:
        """Take in a bar line. A repeat sign may be filed under the bar on either side of it."""
        side = barline.get("location")
        for repeat in barline.iterfind("repeat"):
            if repeat.get("direction") != "forward":
                closed = (side == "left" and not time and self.previous) or bar
                closed.passes = max(1, int(to_fraction(repeat.get("times") or "2")))
            elif side == "right" and time:
                self.opening = True
            else:
                bar.opens_repeat = True
        for ending in barline.iterfind("ending"):
            if ending.get("type") == "start":
                bar.ending = ending_numbers(ending.get("number", "").strip() or ending.text or "")
            else:
                bar.closes_ending = True
        _signs(barline, bar)


def is_ours(element: Element) -> bool:
    """Tell whether an export of an analysis added this to the score."""
    return element.tag == "direction" and (
        element.get("id", "").startswith(OURS)
        or any(
            own.items() <= inner.attrib.items()
            for inner in element.iterfind("direction-type/*")
            for own in (OUR_WORDS, OUR_BRACKETS)
        )
    )


def _signs(element: Element, bar: WrittenBar) -> None:
    for child in element.iter():
        if child.tag in ("segno", "coda"):
            bar.signs.add(_SOUNDS[child.tag])
        elif child.tag == "sound":
            bar.signs |= {s for name, s in _SOUNDS.items() if child.get(name, "no") != "no"}


def _recognises(data: bytes) -> bool:
    return data.startswith(ZIP) or b"<score-" in data[:2000].replace(b"\0", b"")


IMPORTER = Importer((".musicxml", ".xml", ".mxl"), read, _recognises, (".xml",))
