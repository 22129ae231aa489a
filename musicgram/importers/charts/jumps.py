"""Finding where a chart's D.C., D.S. and coda signs lead."""

from dataclasses import dataclass, field

from musicgram.importers.charts.repeats import Repeat, top
from musicgram.importers.charts.written import Chart, Sign


@dataclass
class Jumps:
    """The jumps that are still to be taken, each from the end of one bar to the start of another.

    Attributes
    ----------
    back
        Those of D.C. and D.S.
    to_coda
        Those that are taken after one of these.
    new_chorus
        Whether the jump back starts another chorus, with all its repeats.
    """

    back: dict[int, int] = field(default_factory=dict)
    to_coda: dict[int, int] = field(default_factory=dict)
    new_chorus: bool = False


def find_jumps(chart: Chart, repeats: list[Repeat]) -> Jumps:
    """Return the chart's jumps, and warn of the signs that cannot be followed."""
    bars = chart.bars
    jumps = Jumps({position: top(bars, position) for position in _having(chart, "da capo")})
    segno = None
    for position, bar in enumerate(bars):
        segno = position if "segno" in bar.signs else segno
        if "dal segno" in bar.signs and segno is not None:
            jumps.back[position] = segno
        elif "dal segno" in bar.signs and (bar.al_ending or bar.signs & {"al fine", "al coda"}):
            jumps.back[position] = top(bars, position)
            chart.warn("a D.S. has no segno before it, and is taken for a D.C", bar)
        elif "dal segno" in bar.signs:
            chart.warn("a D.S. has no segno before it, and is ignored", bar)

    if jumps.back:
        _find_codas(chart, jumps)
    elif not _find_outro(chart, jumps, repeats):
        stray = [bars[i] for i in _having(chart, "to coda", "fine") if i < len(bars) - 1]
        chart.warn("a Fine or To Coda has no D.C. or D.S., and is ignored", *stray)
    if not jumps.to_coda:
        asking = [bars[i] for i in _having(chart, "al coda") if i in jumps.back]
        chart.warn("no coda to go to; played on", *asking)
    if not _having(chart, "fine"):
        chart.warn("no Fine to stop at; played on", *(bars[i] for i in _having(chart, "al fine")))
    return jumps


def _having(chart: Chart, *signs: Sign) -> list[int]:
    return [i for i, bar in enumerate(chart.bars) if not bar.signs.isdisjoint(signs)]


def _find_codas(chart: Chart, jumps: Jumps) -> None:
    """The same sign often marks both the way out and the coda: the coda comes after the jump."""
    bars, codas, first_jump = chart.bars, _having(chart, "coda"), min(jumps.back)
    for position in _having(chart, "to coda") or [coda for coda in codas if coda <= first_jump]:
        jump = min((j for j in jumps.back if j >= position), default=position)
        if (target := next((coda for coda in codas if coda > jump), None)) is not None:
            jumps.to_coda[position] = target
        elif "to coda" in bars[position].signs and position <= jump < len(bars) - 1:
            jumps.to_coda[position] = jump + 1
            chart.warn("the coda is not marked, and is taken to start here", bars[jump + 1])


def _find_outro(chart: Chart, jumps: Jumps, repeats: list[Repeat]) -> bool:
    """With no D.C. or D.S., a coda ends the last chorus. Tell whether there is such a coda."""
    leaving = min(_having(chart, "to coda", "coda"), default=len(chart.bars))
    coda = next((i for i in _having(chart, "coda") if i > leaving), None)
    if coda is None or coda == leaving + 1:
        return coda is not None
    jumps.to_coda[leaving], last = coda, coda - 1
    for repeat in repeats:
        if repeat.returns == {last} and repeat.start <= leaving and not repeat.endings:
            repeat.passes -= 1
            jumps.back[last] = repeat.start
            chart.warn("a coda has no D.C. or D.S.; taken on the last repeat", chart.bars[coda])
            return True
    jumps.back[last], jumps.new_chorus = top(chart.bars, last), True
    chart.warn("a coda has no D.C. or D.S.; taken in a second chorus", chart.bars[coda])
    return True
