"""Humdrum's ``**jazz``, as in the iRb corpus: ``2.B-:min7/F`` is Bbm7/F for a dotted half note.

After a root, ``-`` is a flat. Other spines are passed over.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from musicgram.errors import ChordSymbolError, InputError, located
from musicgram.importers.base import Importer, lines_of, start_of
from musicgram.importers.charts.kinds import typed_symbol
from musicgram.importers.charts.playing import play
from musicgram.importers.charts.written import ALTERNATIVE, Chart, Mark, WrittenBar, meter_in
from musicgram.music.pitch import Key, Pitch
from musicgram.music.sheet import MAX_BARS, LeadSheet, check_bars

_NOTE = r"[A-Ga-g](?:--?|##?)?"
_TOKEN = re.compile(
    r"(?:(?P<recip>\d{1,3})(?:%(?P<times>[1-9]\d?))?(?P<dots>\.{0,4}))?"
    rf"(?:r|(?P<root>{_NOTE})(?P<quality>.*?)(?:/(?P<bass>{_NOTE}))?(?P<other>\([A-G].*)?)"
)


def read(data: bytes) -> Iterator[LeadSheet]:
    """Yield the one tune of a file."""
    lines = [line.strip() for line in lines_of(data)]
    titles = (re.match(r"!!!OTL[^:]*:(.*)", line, re.IGNORECASE) for line in lines)
    chart = Chart(title=next((title[1].strip() for title in titles if title), ""))
    reader = _Reader(chart)
    barred = any(line.startswith("=") for line in lines)
    for count, token in enumerate(_spine(chart, lines)):
        if count > 10 * MAX_BARS:
            check_bars(count)
        with located(f"bar {reader.bar.label}"):
            reader.take(token)
        if not barred and reader.bar.length >= reader.bar.full_length:
            reader.close_bar()
    reader.close_bar()
    chart.warn(ALTERNATIVE, *reader.alternatives)
    chart.warn("a chord has no duration, and is given the rest of its bar", *reader.untimed)
    if reader.has_meter:
        _fit_to_meter(chart)
    empty = reader.labels - {bar.section for bar in chart.bars}
    chart.form = [name for name in chart.form if name not in empty]
    if not chart.form:
        _endings_from_names(chart)
    else:  # the list has the repeats written out
        for bar in chart.bars:
            bar.opens_repeat, bar.passes = False, 0
    yield play(chart)


def _spine(chart: Chart, lines: list[str]) -> Iterator[str]:
    """Yield the tokens of the ``**jazz`` spine, wherever other spines split or end."""
    rows = [line.split("\t") for line in lines if line and not line.startswith("!")]
    heads = next((row for row in rows if row[0].startswith("**")), None)
    if heads is None:
        chart.warnings.append("The line **jazz is missing, and is assumed.")
    elif "**jazz" not in (heads := [head.lower() for head in heads]):
        raise InputError("no **jazz spine found. musicgram reads chord symbols, not notes.")
    column = heads.index("**jazz") if heads else 0
    for row in rows:
        if column < len(row):
            yield row[column].strip()
        left = row[:column]
        joined = sum(a == b == "*v" for a, b in pairwise(left))
        column += left.count("*^") + left.count("*+") - left.count("*-") - joined


class _Reader:
    """The bar whose tokens are being read."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.bar = WrittenBar("1")
        self.alternatives: list[WrittenBar] = []
        self.untimed: list[WrittenBar] = []
        self.has_meter = False
        self.labels: set[str] = set()

    def take(self, token: str) -> None:
        if token.startswith("="):
            self.close_bar()
            if re.search(r":[|!]", token) and self.chart.bars:
                self.chart.bars[-1].passes = 2
            self.bar.opens_repeat |= bool(re.search(r"[|!]:", token))
        elif meter := re.match(r"\*>?M(\d+/\d+)", token):
            self.bar.meter, self.has_meter = meter_in(meter[1]), True
        elif form := re.fullmatch(r"\*>([^\[]*)\[(.*)\]", token):
            if not form[1] or not self.chart.form:  # a named list is another version
                self.chart.form = [name.strip() for name in form[2].split(",")]
        elif token.startswith("*>"):
            self.close_bar()
            self.bar.section = token[2:].strip()
            self.labels.add(self.bar.section)
        elif key := re.fullmatch(rf"\*({_NOTE}):\w*", token):
            named = Key(_pitch(key[1]), "minor" if key[1][0].islower() else "major")
            self.chart.key = self.chart.key or named
        elif token and token != "." and token[0] not in "*!":
            self._chord(token)

    def close_bar(self) -> None:
        if self.bar.length:
            self.chart.bars.append(self.bar)
            check_bars(len(self.chart.bars))
            self.bar = self.chart.next_bar(self.bar.meter)

    def _chord(self, token: str) -> None:
        bar = self.bar
        match = _TOKEN.fullmatch(token.replace(";", "")) if len(token) < 80 else None
        if not match:
            raise ChordSymbolError(f"cannot read {token[:40]!r}. Write it like 2B-:min7 or 4r.")
        symbol = None
        if match["root"]:
            if len(match["root"]) == 1 and match["quality"].startswith("b"):
                raise ChordSymbolError(f"cannot read {token!r}. In **jazz, a flat root is B-.")
            quality = match["quality"].replace(":", "").strip("*")
            bass = _pitch(match["bass"]) if match["bass"] else None
            root = _pitch(match["root"])
            symbol = typed_symbol(root, quality, bass, lambda what: self.chart.warn(what, bar))
        self.alternatives += [bar] * bool(match["other"])
        bar.marks.append(Mark(bar.length, symbol))
        if recip := match["recip"]:
            plain = Fraction(4, int(recip)) if int(recip) else Fraction(4 << len(recip))
            dotted = 2 - Fraction(1, 2 ** len(match["dots"]))
            bar.length += plain * int(match["times"] or 1) * dotted
        else:
            self.untimed.append(bar)
            bar.length += bar.full_length - bar.length % bar.full_length


def _pitch(name: str) -> Pitch:
    return Pitch.parse(name.replace("-", "b"))


def _fit_to_meter(chart: Chart) -> None:
    """Mend bars that overflow, or that are written as a whole note whatever the meter."""
    odd = [bar for bar in chart.bars if bar.length > bar.full_length or bar.length == 4]
    odd = [bar for bar in odd if bar.length != bar.full_length]
    chart.warn("the durations do not add up to the meter, and are scaled to it", *odd)
    for bar in odd:
        scale, bar.length = bar.full_length / bar.length, bar.full_length
        bar.marks = [mark._replace(offset=mark.offset * scale) for mark in bar.marks]


def _endings_from_names(chart: Chart) -> None:
    """With no list of sections, those named N1 and N2 are the endings of the one before."""
    start = 0
    for position, bar in enumerate(chart.bars):
        if ending := re.fullmatch(r"N([1-9])", bar.section):
            bar.ending = frozenset({int(ending[1])})
            chart.bars[start].opens_repeat = True
        elif bar.section:
            start = position


def _recognises(data: bytes) -> bool:
    return bool(re.search(r"(^|\t)\*\*jazz\b", start_of(data), re.IGNORECASE | re.MULTILINE))


IMPORTER = Importer((".jazz", ".krn", ".hum"), read, _recognises, (".krn", ".hum"))
