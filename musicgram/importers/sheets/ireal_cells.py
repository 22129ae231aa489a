"""The chart of an iReal Pro song: rows of cells, with bar lines and signs between them.

A chord, a slash or a space takes a cell. Most bars have four cells whatever their meter, so the
cells give the beats only in proportion.
"""

import re
from fractions import Fraction

from musicgram.errors import InputError, located
from musicgram.importers.charts.kinds import typed_symbol
from musicgram.importers.charts.written import ALTERNATIVE, Chart, Mark, WrittenBar, meter_in
from musicgram.music.pitch import Pitch
from musicgram.music.sheet import MAX_BARS, check_bars
from musicgram.music.symbols import ChordSymbol

_TOKEN = re.compile(
    r"(?P<line>[|\[\]{}Z])|(?P<space> )|(?P<sign>[QS])|(?P<layout>[,YUslf])|(?P<simile>[xr])"
    r"|T(?P<meter>\d\d)|N(?P<ending>\d)|\*(?P<section>\w)|<(?:\*\d\d)?(?P<words>[^>]{0,400})>"
    r"|(?P<alternative>\([^()]{0,60}\))|(?P<slash>[np])"
    r"|(?P<root>[A-G][b#]?|W)(?:\*(?P<own>[^*|]{0,30})\*"
    r"|(?P<quality>(?:sus|alt|add|min|maj|\(add\d+\)|[-+^\dhob#]){0,20}))"
    r"(?:/(?P<bass>[A-G][b#]?))?|(?P<unknown>.)",
    re.DOTALL,
)
_SECTIONS = {"i": "Intro", "v": "Verse", "V": "Verse"}


def add_cells(chart: Chart, cells: str) -> None:
    """Append the bars that `cells` hold to `chart`."""
    reader = _Reader(chart)
    for count, token in enumerate(_TOKEN.finditer(cells + "Z")):
        if count > 20 * MAX_BARS:
            check_bars(count)
        try:
            reader.take(token)
        except InputError:
            with located(f"bar {reader.bar.label}"):
                raise
    chart.warn(ALTERNATIVE, *reader.alternatives)
    chart.warn("an empty bar is read as holding the chord before it", *reader.empty)


class _Reader:
    """The bar whose cells are being read."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.bar = WrittenBar("1")
        self.opener = "Z"
        self.cells = 0
        self.filled: list[tuple[int, ChordSymbol | str]] = []  # a chord, or n or p, by its cell
        self.last: ChordSymbol | None = None
        self.jumps: list[str] = []  # the player takes these at the next double bar line
        self.owed = False  # the second bar of a two-bar repeat
        self.alternatives: list[WrittenBar] = []
        self.empty: list[WrittenBar] = []

    def take(self, token: re.Match[str]) -> None:
        bar = self.bar
        if token["line"]:
            self._bar_line(token["line"])
        elif token["space"] or token["simile"]:
            bar.copies = {"x": 1, "r": 2}.get(token[0], bar.copies)
            self.cells += 1
        elif token["root"] or token["slash"]:
            self.filled.append((self.cells, token["slash"] or self._symbol(token)))
            self.cells += 1
        elif token["meter"]:
            bar.meter = meter_in("12/8" if token["meter"] == "12" else "/".join(token["meter"]))
        elif token["ending"]:
            bar.ending = frozenset({int(token["ending"])}) - {0}
        elif token["section"]:
            bar.section = _SECTIONS.get(token["section"], token["section"])
        elif token["sign"]:
            bar.signs.add("segno" if token["sign"] == "S" else "coda")
        elif token["alternative"]:
            self.alternatives.append(bar)
        elif words := token["words"]:
            probe = WrittenBar("")
            probe.add_signs(words)
            if probe.jumps:
                self.jumps.append(words)
            else:
                bar.add_signs(words)
        elif token["unknown"]:
            near = token.string[max(token.start() - 4, 0) : token.end() + 4]
            raise InputError(f"cannot read {token[0]!r} in {near!r}. Share the song again.")

    def _symbol(self, token: re.Match[str]) -> ChordSymbol | str:
        bass = Pitch.parse(token["bass"]) if token["bass"] else None
        if token["root"] != "W":
            quality = token["own"] or token["quality"] or ""
            self.last = typed_symbol(
                Pitch.parse(token["root"]), quality, bass, lambda w: self.chart.warn(w, self.bar)
            )
        elif self.last and bass:  # an invisible root: the chord goes on over another bass
            self.last = ChordSymbol.of(self.last.root, self.last.quality, self.last.form, bass)
        else:
            return "p"
        return self.last

    def _bar_line(self, line: str) -> None:
        bar, bars = self.bar, self.chart.bars
        blank = not self.filled and not bar.copies
        if blank and self.owed and self.cells:
            bar.copies = 2
        elif self.owed and not blank:
            self.chart.add_bar(bar.meter).copies = 2
        # Blank cells after a closing line or before an opening one only fill up a row.
        if not blank or bar.copies or (self.cells and self.opener in "|[{" and line in "|]}"):
            self.empty += [bar] * (blank and not bar.copies)
            self.owed = bar.copies == 2 and not blank
            self._place(bar)
            bars.append(bar)
            check_bars(len(bars))
            self.bar = self.chart.next_bar(bar.meter)
        if bars and line != "|":
            bars[-1].closes_ending = True
            bars[-1].passes = 2 if line == "}" else bars[-1].passes
            while self.jumps:
                bars[-1].add_signs(self.jumps.pop())
        self.bar.opens_repeat |= line == "{"
        self.opener, self.cells, self.filled = line, 0, []

    def _place(self, bar: WrittenBar) -> None:
        """Give each filled cell its nearest beat, or half a beat if there are too few."""
        beats, count = bar.meter[0], len(self.filled)
        while beats < count:
            beats *= 2
        beat = -1
        for number, (cell, content) in enumerate(self.filled):
            nearest = (2 * cell * beats + self.cells) // (2 * self.cells) if number else 0
            beat = min(max(nearest, beat + 1), beats - count + number)
            if content != "p":
                symbol = content if isinstance(content, ChordSymbol) else None
                bar.marks.append(Mark(bar.duration * Fraction(beat, beats), symbol))
