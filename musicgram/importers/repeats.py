"""The order in which a chart's bars are played: repeats, endings, D.C., D.S., coda and fine.

After a D.C. or D.S., repeats that have been played are not taken again, and their last ending is.
Each jump is taken once, so no marking can make a loop.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from musicgram.errors import LimitError
from musicgram.importers.written import Chart, Sign, WrittenBar

MAX_BARS = 10_000


class _Ending(NamedTuple):
    first: int
    last: int
    numbers: frozenset[int]


@dataclass
class _Repeat:
    start: int
    passes: int
    returns: set[int]  # the bars after which it goes back to the start
    endings: list[_Ending] = field(default_factory=list)
    current: int = 1

    @property
    def end(self) -> int:
        return self.endings[-1].last if self.endings else max(self.returns)

    @property
    def taken(self) -> int:
        """The number of this pass's ending. Editors save "1, 2" as "1", so gaps are filled."""
        numbers = [n for ending in self.endings for n in ending.numbers if n <= self.current]
        last_time = self.current == self.passes and self.endings[-1].last in self.returns
        return self.current if last_time else max(numbers, default=min(self.endings[0].numbers))


def check_bars(count: int) -> None:
    """Refuse a tune with too many bars."""
    if count > MAX_BARS:
        raise LimitError(f"over the limit of {MAX_BARS:,} bars as played. Split the tune.")


def playing_order(chart: Chart) -> list[int]:
    """Return the positions of the chart's bars in the order in which they are played."""
    bars = chart.bars
    repeats = _find_repeats(chart)
    returns = {bar: repeat for repeat in repeats for bar in repeat.returns}
    endings = {ending.first: (repeat, ending) for repeat in repeats for ending in repeat.endings}
    jumps, to_coda = _find_jumps(chart)
    order: list[int] = []
    jumped = False
    position = 0
    while position < len(bars):
        if position in endings:
            repeat, ending = endings[position]
            if repeat.taken not in ending.numbers:
                position = ending.last + 1
                continue
        order.append(position)
        check_bars(len(order))
        back = returns.get(position)
        if jumped and position in to_coda:
            position, jumped = to_coda.pop(position), False
        elif back and back.current < back.passes:
            back.current += 1
            for inner in repeats:
                if back.start <= inner.start and inner.end < min(back.returns):
                    inner.current = 1
            position = back.start
        elif jumped and "fine" in bars[position].signs and not to_coda:
            break
        elif position in jumps:
            for repeat in repeats:  # a jump out of one ending leads to the next
                if any(e.first <= position <= e.last for e in repeat.endings[:-1]):
                    repeat.current += 1
            position, jumped = jumps.pop(position), True
        else:
            position += 1
    unplayed = sorted(set(range(len(bars))) - set(order))
    chart.warn("never reached by the repeat signs, so left out", *(bars[i] for i in unplayed))
    return order


def _find_repeats(chart: Chart) -> list[_Repeat]:
    bars = chart.bars
    repeats: list[_Repeat] = []
    opened: list[int] = []
    claimed: set[int] = set()
    after_last = 0  # where a repeat with no opening sign starts
    for position, bar in enumerate(bars):
        if bar.opens_repeat:
            opened.append(position)
        if bar.ending and position >= after_last:
            repeat = _repeat_with_endings(chart, position)
        elif bar.passes and position not in claimed:
            repeat = _Repeat(0, bar.passes, {position})
        else:
            continue
        last = min(repeat.returns, default=position)
        repeat.start = opened.pop() if opened else min(after_last, position) or _top(bars, last)
        if not repeat.endings and repeat.passes == 2:
            stated = [bar.stated_passes for bar in bars[max(repeat.start, after_last) : last + 1]]
            repeat.passes = max(stated, default=0) or 2
        repeats.append(repeat)
        claimed |= repeat.returns
        after_last = max(after_last, repeat.end + 1)
    chart.warn("a repeat opens and never closes; played once", *(bars[i] for i in opened))
    return repeats


def _repeat_with_endings(chart: Chart, position: int) -> _Repeat:
    """Gather the endings that follow one another from `position` on."""
    bars = chart.bars
    repeat = _Repeat(0, 2, set())
    while position < len(bars) and (numbers := bars[position].ending):
        if any(min(numbers) in earlier.numbers for earlier in repeat.endings):
            break
        limit = next(
            (i for i in range(position + 1, len(bars)) if bars[i].ending or bars[i].opens_repeat),
            len(bars),
        )
        inside = range(position, limit)
        closed = next((i for i in inside if bars[i].closes_ending), position)
        sign = next((i for i in inside if bars[i].passes), None)
        followed = limit < len(bars) and min(bars[limit].ending, default=0) > min(numbers)
        own_repeat = bars[position].opens_repeat and bool(repeat.endings)
        # A bracket often closes before its repeat sign, but the ending still runs up to that.
        if sign is not None and not own_repeat and (followed or 1 in numbers or sign == closed):
            last = limit - 1 if followed else sign
            repeat.returns.add(sign)
            repeat.passes = max(repeat.passes, max(numbers) + (1 in numbers and not followed))
        elif followed:
            last = limit - 1
            if not any(bars[i].signs & {"da capo", "dal segno"} for i in inside):
                chart.warn("an ending has no repeat sign; one is assumed", bars[last])
                repeat.returns.add(last)
        else:
            last = closed
        repeat.endings.append(_Ending(position, last, numbers))
        repeat.passes = max(repeat.passes, *numbers)
        position = last + 1
    return repeat


def _find_jumps(chart: Chart) -> tuple[dict[int, int], dict[int, int]]:
    """Return where each D.C. and D.S. leads, and where each "to coda" does."""
    bars = chart.bars

    def having(*signs: Sign) -> list[int]:
        return [position for position, bar in enumerate(bars) if bar.signs.intersection(signs)]

    jumps = {position: _top(bars, position) for position in having("da capo")}
    for position in having("dal segno"):
        if segnos := [segno for segno in having("segno") if segno <= position]:
            jumps[position] = segnos[-1]
        else:
            chart.warn("a D.S. has no segno before it, and is ignored", bars[position])

    # The same sign often marks both the way out and the coda: the coda is the one after the jump.
    codas = having("coda")
    first_jump = min(jumps, default=len(bars))
    exits = having("to coda") or [position for position in codas if position <= first_jump]
    to_coda = {}
    for position in exits if jumps else ():
        jump = min((j for j in jumps if j >= position), default=position)
        if targets := [coda for coda in codas if coda > jump]:
            to_coda[position] = targets[0]
        elif "to coda" in bars[position].signs and position <= jump < len(bars) - 1:
            to_coda[position] = jump + 1
            chart.warn("the coda is not marked, and is taken to start here", bars[jump + 1])
    if not jumps:
        stray = [bars[i] for i in having("to coda", "fine") if i < len(bars) - 1]
        chart.warn("a Fine or To Coda has no D.C. or D.S., and is ignored", *stray)
    if not to_coda:
        chart.warn(
            "no coda to go to; played on", *(bars[i] for i in having("al coda") if i in jumps)
        )
    if not having("fine"):
        chart.warn("no Fine to stop at; played on", *(bars[i] for i in having("al fine")))
    return jumps, to_coda


def _top(bars: list[WrittenBar], leaving: int) -> int:
    """Return the bar to go back to. A pickup is skipped unless the bar left has room for it."""
    return int(leaving > 0 and bars[0].is_short and not bars[leaving].is_short)
