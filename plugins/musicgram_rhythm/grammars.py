"""The grammar whose categories are durations (Harasim 2020, sections 5.1 and 8.2)."""

from collections.abc import Iterator
from math import gcd, lcm
from pathlib import Path
from typing import Any

from musicgram import Grammar, LeadSheet, Rule


class RhythmGrammar(Grammar):
    """A duration stops, or splits in some ratio. How likely that is does not depend on its size.

    Durations are whole numbers of the largest unit that measures them all, so a tune has the same
    terminals in 2/2 as in 4/4.
    """

    trained = Path(__file__).parent / "models" / "rhythm.json"

    def terminals(self, sheet: LeadSheet) -> list[int]:
        durations = [chord.duration.as_integer_ratio() for chord in sheet.chords]
        ticks_per_quarter = lcm(*(below for _, below in durations))
        ticks = [above * ticks_per_quarter // below for above, below in durations]
        unit = gcd(*ticks)
        return [tick // unit for tick in ticks]

    def leaf(self, terminal: int) -> Iterator[Rule]:
        yield Rule(terminal, (None, "stop"))

    def combine(self, left: int, right: int) -> Iterator[Rule]:
        whole = left + right
        unit = gcd(left, whole)
        yield Rule(whole, (None, f"{left // unit}/{whole // unit}"))

    def outcomes(self, context: Any) -> int:
        # Stopping, and the ratios with denominators up to 100. A finer ratio is scored like an
        # unseen one of these, so that every rhythm has a tree.
        return 1 + 3043


RHYTHM = RhythmGrammar()
