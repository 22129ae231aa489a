"""From the times of slices, written bar.beat.fraction, to their places in the meter."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

type Meters = tuple[tuple[int, int, int], ...]
"""Each time signature, after the number of the bar in which it starts."""

_TIME = re.compile(r"(-?\d{1,6})\.(\d{1,3})(?:\.(\d{1,9}(?:/[1-9]\d{0,8})?))?", re.ASCII)
_LONGEST = 4  # in bars


class Timing(NamedTuple):
    """A slice's bar, the beats before it in that bar, and the beats until the next slice."""

    bar: int
    offset: Fraction
    beats: Fraction
    meter: tuple[int, int]

    @property
    def pulse(self) -> Fraction:
        """The length, in beats, of the longest pulse of the meter that falls on it."""
        count = self.meter[0]
        pulses = [count, count // 2 if count % 4 == 0 else count, 3 if count % 3 == 0 else 1]
        for pulse in pulses:
            if self.offset % pulse == 0:
                return Fraction(pulse)
        return Fraction(1, self.offset.denominator)


def timing_of(times: Sequence[str], meters: Meters = ()) -> list[Timing]:
    """Place slices in the meter, which is guessed from the times if it is not given.

    If a time is in words or on a beat 0, or the times do not rise, each slice has one beat of 4/4.

    Examples
    --------
    >>> [str(one.beats) for one in timing_of(["0.3.0", "1.1.0", "1.2.1/2", "2.1.0/1"])]
    ['1', '3/2', '3/2', '3']
    """
    found = [match.groups() for time in times if (match := _TIME.fullmatch(time.strip()))]
    places = [(int(bar), int(beat) - 1 + Fraction(rest or 0)) for bar, beat, rest in found]
    in_order = all(a < b for a, b in pairwise(places)) and all(at >= 0 for _, at in places)
    if len(places) < len(times) or not in_order:
        places, meters = [(i // 4 + 1, Fraction(i % 4)) for i in range(len(times))], ((1, 4, 4),)
    meters = meters or ((0, *_guess(int(max(offset for _, offset in places)) + 1)),)
    places.append((places[-1][0] + 1, Fraction(0)))
    timings = []
    for (bar, offset), (next_bar, next_offset) in pairwise(places):
        meter = meters[max(0, bisect_right(meters, bar, key=lambda one: one[0]) - 1)][1:]
        full = max(meter[0], int(offset) + 1)
        beats = min((next_bar - bar) * full + next_offset - offset, Fraction(_LONGEST * full))
        timings.append(Timing(bar, offset, beats, meter))
    return timings


def _guess(last_beat: int) -> tuple[int, int]:
    if last_beat <= 4:
        return last_beat if last_beat > 1 else 4, 4
    return {5: 6, 7: 8, 10: 12, 11: 12}.get(last_beat, last_beat), 8
