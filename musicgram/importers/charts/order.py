"""The order in which a chart's bars are played.

After a D.C. or D.S., repeats that have been played are not taken again, and their last ending is.
Each jump is taken once, so no marking can make a loop.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

from musicgram.importers.charts.jumps import Jumps, find_jumps
from musicgram.importers.charts.repeats import Repeat, find_repeats, is_late_ending
from musicgram.importers.charts.written import Chart
from musicgram.music.sheet import MAX_BARS, check_bars


def playing_order(chart: Chart) -> list[int]:
    """Return the positions of the chart's bars in the order in which they are played."""
    order = list(islice(_by_form(chart) if _has_form(chart) else _Player(chart), MAX_BARS + 1))
    check_bars(len(order))
    unplayed = sorted(set(range(len(chart.bars))) - set(order))
    chart.warn("never reached in playing, so left out", *(chart.bars[i] for i in unplayed))
    return order


def _has_form(chart: Chart) -> bool:
    names = {bar.section for bar in chart.bars}
    if missing := ", ".join(sorted(set(chart.form) - names)[:8]):
        chart.warnings.append(f"The list of sections names {missing}, which no bar is marked as.")
    return not names.isdisjoint(chart.form)


def _by_form(chart: Chart) -> Iterator[int]:
    """Play the listed sections, each with its repeats. The list spells out any jumps."""
    starts = [i for i, bar in enumerate(chart.bars) if bar.section or i == 0]
    sections = []
    named = defaultdict(list)
    for number, (start, end) in enumerate(pairwise([*starts, len(chart.bars)])):
        player = _Player(replace(chart, bars=chart.bars[start:end]), with_jumps=False)
        sections.append((start, player))
        named[chart.bars[start].section].append(number)
    played: dict[int, list[int]] = {}
    last = -1
    for name in ["", *filter(None, chart.form)]:
        if numbers := named[name]:  # of several with one name, the nearest ahead is meant
            ahead = bisect_left(numbers, last + (last + 1 in numbers))
            last = numbers[ahead % len(numbers)]
            start, player = sections[last]
            if last not in played:
                played[last] = [start + position for position in islice(player, MAX_BARS + 1)]
            yield from played[last]


class _Player:
    """Follows the repeat signs and the jumps, once."""

    def __init__(self, chart: Chart, *, with_jumps: bool = True) -> None:
        self.chart = chart
        self.repeats = find_repeats(chart)
        self.jumps = find_jumps(chart, self.repeats) if with_jumps else Jumps()
        self.returns = {bar: repeat for repeat in self.repeats for bar in repeat.returns}
        self.endings = {e.first: (repeat, e) for repeat in self.repeats for e in repeat.endings}
        self.jumped = False
        self.detours: dict[int, int] = {}  # from a first ending to a late one
        self.fine = {i for i, bar in enumerate(chart.bars) if "fine" in bar.signs}

    def __iter__(self) -> Iterator[int]:
        position = 0
        while position < len(self.chart.bars):
            if position in self.detours:
                position, self.jumped = self.detours.pop(position), False
            repeat, ending = self.endings.get(position, (None, None))
            if repeat and ending and repeat.taken not in ending.numbers:
                position = ending.last + 1
            else:
                yield position
                position = self._after(position)

    def _after(self, position: int) -> int:
        to_coda, repeat = self.jumps.to_coda, self.returns.get(position)
        if self.jumped and position in to_coda and not self._comes_again(position):
            self.jumped = False
            return to_coda.pop(position)
        if repeat and repeat.current < repeat.passes:
            repeat.current += 1
            for inner in self.repeats:
                if repeat.start <= inner.start and inner.end < min(repeat.returns):
                    inner.current = 1
            return repeat.start
        if self.jumped and position in self.fine and not to_coda:
            return len(self.chart.bars)
        return self._jump(position) if position in self.jumps.back else position + 1

    def _comes_again(self, position: int) -> bool:
        return self.jumps.new_chorus and any(
            repeat.current < repeat.passes and repeat.start <= position < _first_ending(repeat)
            for repeat in self.repeats
        )

    def _jump(self, position: int) -> int:
        bars, target = self.chart.bars, self.jumps.back.pop(position)
        self.jumped = True
        for repeat in self.repeats:
            if self.jumps.new_chorus:
                repeat.current = 1
            elif any(e.first <= position <= e.last for e in repeat.endings[:-1]):
                repeat.current += 1  # a jump out of one ending leads to the next
        wanted = bars[position].al_ending
        passed = [r for r in self.repeats if r.endings and target <= _first_ending(r) <= position]
        endings = [(r, ending) for r in passed for ending in r.endings if wanted in ending.numbers]
        if endings:
            repeat, ending = endings[0]
            repeat.current = repeat.passes = wanted
            if not self.fine and not self.jumps.to_coda and ending.last < position:
                self.fine = {ending.last}
                self.chart.warn("there is no Fine, so the tune stops here", bars[ending.last])
        elif passed and position + 1 < len(bars) and is_late_ending(bars, position + 1):
            self.detours[_first_ending(passed[0])] = position + 1
        elif wanted:
            self.chart.warn(f"there is no ending {wanted} to go to; played on", bars[position])
        return target


def _first_ending(repeat: Repeat) -> int:
    """Return the first bar after those that every pass plays."""
    return repeat.endings[0].first if repeat.endings else repeat.end + 1
