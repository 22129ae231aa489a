"""The chart, filled from narrow stretches of the surface to wide ones.

A spread has two parents, which stand in different cells. Both have the same *joint* between them:
the parent slice, and the joint that it becomes on the left. The left parent keeps the value of the
left child, and the right parent keeps the rest, so any two that share a joint make a whole spread.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import cast

import numpy as np

from musicgram import COUNT, LimitError, Semiring, Step, UnknownNameError
from musicgram.kit import ScoreSource, located, suggest
from musicgram_protovoices.chart.grammar import Content, Protovoices, Rules, Split, Unspread
from musicgram_protovoices.chart.restrictions import RESTRICTIONS, Leftmost
from musicgram_protovoices.piece import Piece, read_piece

MAX_SLICES, MAX_WORK = 20, 1_500_000

type Restrictions = Iterable[str | Callable[[Rules], Rules]]
type Weight = Callable[[Split | Unspread], float]

_ADVICE = "Take a shorter passage, add restrictions, or use 'analyze'."


@dataclass(frozen=True, eq=False, slots=True)
class _Joint:
    content: Content
    first: int
    last: int


type _Item = tuple[_Joint, Hashable, _Joint]


def parse[V](
    source: Piece | ScoreSource,
    semiring: Semiring[V],
    restrict: Restrictions = (),
    weight: Weight = lambda operation: 0.0,
) -> V:
    """Sum over all derivations of a few slices.

    Parameters
    ----------
    semiring
        Any of musicgram's. A `Step` has a split or a spread as its category, and the positions of
        the slices around it, where the start is 0. Steps do not come in leftmost order.
    restrict
        Names of restrictions, or subclasses of `Restriction`.
    weight
        The log-probability of a split, which is a tuple of explanations, or of a spread.
    """
    piece, work = read_piece(source), 0

    def spend(amount: int) -> None:
        nonlocal work
        if (work := work + amount) > MAX_WORK:
            raise LimitError(f"there are too many reductions to try them all. {_ADVICE}")

    rules: Rules = Leftmost(Protovoices(spend))
    for one in [restrict] if isinstance(restrict, str) else restrict:
        if isinstance(one, str) and one not in RESTRICTIONS:
            raise UnknownNameError(f"there is no restriction {one!r}. {suggest(one, RESTRICTIONS)}")
        rules = RESTRICTIONS[one](rules) if isinstance(one, str) else one(rules)
    with located(piece.source):
        if len(piece.slices) > MAX_SLICES:
            raise LimitError(f"over the limit of {MAX_SLICES} slices for the chart. {_ADVICE}")
        return _Chart(rules, semiring, weight, spend).total(piece)


def count(source: Piece | ScoreSource, restrict: Restrictions = ()) -> int:
    """Return the exact number of derivations of a few slices.

    Examples
    --------
    >>> from music21 import converter
    >>> count(converter.parse("tinynotation: e- B c"))
    5
    """
    return parse(source, COUNT, restrict)


class _Chart[V]:
    def __init__(
        self, rules: Rules, semiring: Semiring[V], weight: Weight, spend: Callable[[int], None]
    ) -> None:
        self._rules, self._semiring, self._weight, self._spend = rules, semiring, weight, spend
        self._plus, self._times = semiring.on_values()
        self._cells: dict[tuple[int, int], dict[_Item, V]] = defaultdict(dict)
        # Transitions by their left joint and their end, and spreads by their left child or start.
        self._from: dict[tuple[_Joint, int], list[tuple[_Item, V]]] = defaultdict(list)
        self._over: dict[tuple[_Joint, int], dict[Content, _Joint]] = defaultdict(dict)
        self._middles: dict[int, list[tuple[_Joint, _Joint, V]]] = defaultdict(list)
        self._parents, self._outer = cache(self._unsplit), cache(rules.outer)

    def total(self, piece: Piece) -> V:
        """Fill the chart, and return the value of the empty piece."""
        contents = [tuple(sorted(tone.fifths for tone in moment.tones)) for moment in piece.slices]
        joints = [_Joint(content, i, i) for i, content in enumerate([(), *contents, ()])]
        for i, ties in enumerate([(), *(moment.ties for moment in piece.slices)]):
            held = [(tone.fifths,) * 2 for tie in ties if (tone := tie.tones()[0])]
            frozen = self._rules.unfreeze((a, b) for a, b in held)
            self._add((joints[i], frozen, joints[i + 1]), self._semiring.one)
        for width in range(1, len(joints)):
            for start in range(len(joints) - width):
                self._fill(start, start + width)
        total = self._semiring.zero
        for (left, _, right), value in self._cells[0, len(joints) - 1].items():
            if left is joints[0] and right is joints[-1]:
                total = self._plus(total, value)
        return cast(V, total.item()) if isinstance(total, np.generic) else total

    def _fill(self, start: int, end: int) -> None:
        times, add = self._times, self._add
        span = (start, end) if self._semiring.step else (0, 0)
        for stop in range(start + 1, end):
            for (left, before, middle), first in self._cells[start, stop].items():
                following = self._from.get((middle, end), ())
                self._spend(1 + 3 * len(following))
                for (_, after, right), second in following:
                    parents = self._parents(
                        left.content, before, middle.content, after, right.content, span
                    )
                    for parent, value in parents:
                        add((left, parent, right), times(value, times(first, second)))
                if (parent := self._outer(before, False)) is not None:
                    for joint in self._over.get((middle, end), {}).values():
                        add((left, parent, joint), first)
        for joint, child, first in self._middles[start]:
            following = self._from.get((child, end), ())
            self._spend(1 + 3 * len(following))
            for (_, after, right), second in following:
                if (parent := self._outer(after, True)) is not None:
                    add((joint, parent, right), times(first, second))
        for item, value in self._cells[start, end].items():
            left, between, right = item
            self._from[left, end].append((item, value))
            if spread := self._rules.unspread(left.content, between, right.content):
                whole = tuple(sorted((Counter(left.content) | Counter(right.content)).elements()))
                joint = self._over[left, end].setdefault(whole, _Joint(whole, start, end))
                self._middles[start].append((joint, right, times(self._lift(spread, span), value)))

    def _add(self, item: _Item, value: V) -> None:
        cell = self._cells[item[0].first, item[2].last]
        cell[item] = self._plus(cell[item], value) if item in cell else value

    def _unsplit(
        self, left: Content, before: Hashable, middle: Content, after: Hashable, right: Content,
        span: tuple[int, int],
    ) -> list[tuple[Hashable, V]]:  # fmt: skip
        """List the parents of two transitions, each with the sum of its splits."""
        self._spend(8 * len(middle))
        sums: dict[Hashable, V] = {}
        for parent, split in self._rules.unsplit(left, before, middle, after, right):
            value = self._lift(split, span)
            sums[parent] = self._plus(sums[parent], value) if parent in sums else value
        return list(sums.items())

    def _lift(self, operation: Split | Unspread, span: tuple[int, int]) -> V:
        value, step = self._semiring.lift(self._weight(operation)), self._semiring.step
        return self._times(step(Step(*span, operation, None)), value) if step else value
