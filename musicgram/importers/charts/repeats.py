"""Finding a chart's repeats and their endings."""

from dataclasses import dataclass, field
from typing import NamedTuple

from musicgram.importers.charts.written import Chart, WrittenBar


class Ending(NamedTuple):
    """The first and last bar of an ending, and the passes on which it is played."""

    first: int
    last: int
    numbers: frozenset[int]


@dataclass
class Repeat:
    """A repeated passage, and the pass that a player has come to."""

    start: int
    passes: int
    returns: set[int]  # the bars after which it goes back to the start
    endings: list[Ending] = field(default_factory=list)
    current: int = 1

    @property
    def end(self) -> int:
        """The position of its last bar."""
        return self.endings[-1].last if self.endings else max(self.returns)

    @property
    def taken(self) -> int:
        """The number of this pass's ending. Editors save "1, 2" as "1", so gaps are filled."""
        numbers = [n for ending in self.endings for n in ending.numbers if n <= self.current]
        last_time = self.current == self.passes and self.endings[-1].last in self.returns
        return self.current if last_time else max(numbers, default=min(self.endings[0].numbers))


def find_repeats(chart: Chart) -> list[Repeat]:
    """Return the chart's repeats, in the order in which they close."""
    bars = chart.bars
    repeats: list[Repeat] = []
    opened: list[int] = []
    claimed: set[int] = set()
    after_last = 0  # where a repeat with no opening sign starts
    for position, bar in enumerate(bars):
        if bar.opens_repeat:
            opened.append(position)
        if bar.ending and position >= after_last and not is_late_ending(bars, position):
            repeat = _repeat_with_endings(chart, position)
        elif bar.passes and position not in claimed:
            repeat = Repeat(0, bar.passes, {position})
        else:
            continue
        last = min(repeat.returns, default=position)
        repeat.start = opened.pop() if opened else min(after_last, position) or top(bars, last)
        if not repeat.endings and repeat.passes == 2:
            stated = [bar.stated_passes for bar in bars[max(repeat.start, after_last) : last + 1]]
            repeat.passes = max(stated, default=0) or 2
        repeats.append(repeat)
        claimed |= repeat.returns
        after_last = max(after_last, repeat.end + 1)
    chart.warn("a repeat opens and never closes; played once", *(bars[i] for i in opened))
    counts = [i for i, bar in enumerate(bars) if bar.stated_passes > 1]
    stray = (i for i in counts if not any(r.start <= i <= r.end for r in repeats))
    chart.warn("a count such as 2x has no repeat sign, and is ignored", *(bars[i] for i in stray))
    return repeats


def _repeat_with_endings(chart: Chart, position: int) -> Repeat:
    """Gather the endings that follow one another from `position` on."""
    bars = chart.bars
    repeat = Repeat(0, 2, set())
    while position < len(bars) and (numbers := bars[position].ending):
        known = any(min(numbers) in earlier.numbers for earlier in repeat.endings)
        if known or is_late_ending(bars, position):
            break
        limit = next(
            (i for i in range(position + 1, len(bars)) if bars[i].ending or bars[i].opens_repeat),
            len(bars),
        )
        inside = range(position, limit)
        closed = next((i for i in inside if bars[i].closes_ending), position)
        sign = next((i for i in inside if bars[i].passes), None)
        followed = limit < len(bars) and min(bars[limit].ending, default=0) > min(numbers)
        followed = followed and not is_late_ending(bars, limit)
        own_repeat = bars[position].opens_repeat and bool(repeat.endings)
        # A bracket often closes before its repeat sign, but the ending still runs up to that.
        if sign is not None and not own_repeat and (followed or 1 in numbers or sign == closed):
            last = limit - 1 if followed else sign
            repeat.returns.add(sign)
            repeat.passes = max(repeat.passes, max(numbers) + (1 in numbers and not followed))
        elif followed:
            last = limit - 1
            if not any(bars[i].jumps for i in inside):
                chart.warn("an ending has no repeat sign; one is assumed", bars[last])
                repeat.returns.add(last)
        else:
            last = closed
        repeat.endings.append(Ending(position, last, numbers))
        repeat.passes = max(repeat.passes, *numbers)
        position = last + 1
    return repeat


def is_late_ending(bars: list[WrittenBar], position: int) -> bool:
    """Tell whether a third or later ending starts here, to be reached by the jump before it."""
    return min(bars[position].ending, default=0) > 2 and bars[position - 1].jumps


def top(bars: list[WrittenBar], leaving: int) -> int:
    """Return the bar to go back to. A pickup is skipped unless the bar left has room for it."""
    return int(leaving > 0 and bars[0].is_short and not bars[leaving].is_short)
