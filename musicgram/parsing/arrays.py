"""The array chart: a tabulated grammar's shapes, weighted in a semiring and run."""

import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from musicgram.errors import LimitError
from musicgram.parsing.engine import engine
from musicgram.parsing.recurrence import TINY, Array, Problem, Workspace
from musicgram.parsing.semirings import INSIDE, VITERBI, Derivation, Semiring, Step
from musicgram.parsing.shapes import Finite, Spanwise
from musicgram.parsing.tables import HEADS, RuleValues, take

MAX_CHART_BYTES = 4_000_000_000

_PROBABILITY = Semiring(np.add, np.multiply, zero=0.0, one=1.0, lift=math.exp)


class Part(NamedTuple):
    """Some factors of a product on one sequence: their positions in it, shape and values."""

    factors: tuple[int, ...]
    shape: Any
    values: RuleValues


class ArrayChart:
    """The chart of a product of one finite grammar, or none, and any spanwise ones."""

    def __init__(
        self, size: int, finite: Part | None, spanwise: Sequence[Part], semiring: Semiring[Any]
    ) -> None:
        self._size, self._finite, self._spanwise = size, finite, spanwise
        self._semiring = semiring
        self._plus, self._times = cast(np.ufunc, semiring.plus), cast(np.ufunc, semiring.times)
        if finite:
            shape: Finite = finite.shape
            count = len(shape.categories)
            self._rules = np.array([shape.parent, shape.left, shape.right])
            self._weights = finite.values[shape.rules]
            leaves = self._full((size, count), semiring.zero)
            rule, category, position = shape.leaves
            self._plus.at(leaves, (position, category), finite.values[rule])
            self._starts = self._full(count, semiring.zero)
            self._plus.at(self._starts, shape.starts[1], finite.values[shape.starts[0]])
        else:  # one category, which combines with itself for nothing
            self._rules = np.zeros((3, 1), np.intp)
            self._weights, self._starts = self._full(1, semiring.one), self._full(1, semiring.one)
            leaves = self._full((size, 1), semiring.one)
        for part in spanwise:  # every derivation uses the same leaf rules of such a factor
            shared = self._times.reduce(part.values[part.shape.leaf_rules], keepdims=True)
            starts = part.values[part.shape.start_rules]
            start = self._plus.reduce(starts, initial=semiring.zero, keepdims=True)
            self._starts = self._times(self._starts, self._times(shared, start))
        self._problem = Problem(leaves, *self._slots(), *self._splits())
        self._work = self._workspace()
        self._top = self._work.rows[0] + size  # the row of the whole sequence

    def total(self) -> Any:
        """Return the sum over all derivations."""
        if not self._weights.size and self._size > 1:
            return self._semiring.zero
        root = self._scaled_root() if self._semiring is INSIDE else None
        if root is None:
            module, ops = engine(self._semiring, self._problem)
            module.fill(ops, self._problem, self._work, False)
            root = self._work.cells[self._top]
        return self._plus.reduce(self._times(root, self._starts), keepdims=True).item()

    def best(self, product: bool) -> Derivation:
        """Return the best derivation. Its categories are tuples if the grammar is a `product`."""
        score = self.total()
        if score == -math.inf:
            return Derivation(score)
        rows = np.zeros((2 * self._size - 1, 4), np.intp)
        rows[0, 1:3] = self._size, np.argmax(self._work.cells[self._top] + self._starts)
        module, ops = engine(VITERBI)
        module.trace(ops, self._problem, self._work, self._rules, self._weights, rows)

        starts, ends, categories, rules = rows.T
        (inner,) = np.nonzero(ends - starts > 1)
        heads = np.zeros(len(rows), np.intp)
        columns: dict[int, Sequence[Hashable]] = {}
        for factors, shape, values in filter(None, [self._finite, *self._spanwise]):
            if isinstance(shape, Spanwise):
                spans, middles, count = shape.of_span, ends[inner + 1], len(shape.categories)
                local = spans[starts, ends]
                met = spans[starts[inner], middles] * count + spans[middles, ends[inner]]
                used = shape.rules[np.searchsorted(shape.pairs, met)]
            else:
                local, used = categories, shape.rules[rules[inner]]
            table = values.table
            heads[inner] |= take(table.heads, used)
            listed = [table.categories.listed[number] for number in shape.categories]
            found: list[Any] = [listed[number] for number in local.tolist()]
            by_factor = zip(*found, strict=True) if len(factors) > 1 else [found]
            columns.update(zip(factors, by_factor, strict=True))
        whole = zip(*(columns[f] for f in sorted(columns)), strict=True) if product else columns[0]
        sides = map(HEADS.__getitem__, heads.tolist())
        return Derivation(score, *map(Step, starts.tolist(), ends.tolist(), whole, sides))

    def _scaled_root(self) -> Array | None:
        """Sum over derivations without adding logs. Return None if that would lose precision."""
        logs = self._problem
        widest = -math.log(TINY) / max(1, len(logs.of_split))
        scaled = {}
        for name in ("leaves", "as_left", "as_right", "of_split"):
            table = getattr(logs, name)
            if np.abs(table).max(where=table > -math.inf, initial=0) > widest:
                return None
            scaled[name] = np.exp(table)
        module, ops = engine(_PROBABILITY, logs)
        if not module.fill(ops, logs._replace(**scaled), self._work, True):
            return None
        with np.errstate(divide="ignore"):
            root: Array = np.log(self._work.cells[self._top]) + self._work.scales[self._top]
        return root

    def _slots(self) -> tuple[Array, Array, Array]:
        """Group the rules by parent and kept child: a left head, or else the right child."""
        count = len(self._starts)
        parent, left, right = self._rules
        keeps_left = (parent == left) & (parent != right)
        key = parent * (count + 1) + np.where(keeps_left, count, right)
        used = np.zeros(count * (count + 1), bool)
        used[key] = True
        (keys,) = np.nonzero(used)
        slot = np.searchsorted(keys, key)
        sides = self._full((2, count, len(keys)), self._semiring.zero)
        summed = keeps_left.view(np.int8)  # the side whose child is summed out bears the weight
        self._plus.at(sides, (summed, np.where(keeps_left, right, left), slot), self._weights)
        sides[1 - summed, np.where(keeps_left, left, right), slot] = self._semiring.one
        return sides[0], sides[1], keys // (count + 1)

    def _splits(self) -> tuple[Array, Array]:
        shapes: list[Spanwise] = [part.shape for part in self._spanwise]
        count = max((len(shape.categories) for shape in shapes), default=0)
        of_span = np.empty((len(shapes), self._size + 1, self._size + 1), np.intp)
        of_split = self._full((len(shapes), count, count), self._semiring.zero)
        for factor, (_, shape, values) in enumerate(self._spanwise):
            of_span[factor] = shape.of_span
            of_split[factor][divmod(shape.pairs, len(shape.categories))] = values[shape.rules]
        return of_span, of_split

    def _workspace(self) -> Workspace:
        size, dtype = self._size, self._semiring.dtype
        count, slots = self._problem.as_left.shape
        spans = size * (size + 1) // 2
        if spans * (count + slots) * np.dtype(dtype).itemsize > MAX_CHART_BYTES:
            raise LimitError(
                f"the chart of these {size} chords would pass the limit of "
                f"{MAX_CHART_BYTES // 10**9} GB. Analyse a shorter part of the tune."
            )
        return Workspace(
            rows=np.arange(size, 0, -1).cumsum() - size - 1,
            cells=np.empty((spans, count), dtype),
            scales=np.empty(spans),
            lefts=np.empty((spans, slots), dtype),
            rights=np.empty((size, slots), dtype),
            splits=np.empty(size, dtype),
            slots=np.empty(slots, dtype),
        )

    def _full(self, shape: int | tuple[int, ...], value: Any) -> Array:
        return np.full(shape, value, self._semiring.dtype)
