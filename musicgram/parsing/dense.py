"""The chart of a grammar in which most pairs of categories have most parents.

Nearly all its work is multiplying matrices, so it is done width by width, by NumPy's BLAS.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from musicgram.parsing.finite import Finite
from musicgram.parsing.recurrence import Array
from musicgram.parsing.tables import Numbers, RuleTable

type Weigh = Callable[[RuleTable, Numbers], Array]

_FEWEST, _MOST, _LONGEST = 8, 64, 120  # categories, and terminals
_RANGE = 1e100  # a term has three factors, so within this none can underflow


@dataclass(frozen=True, eq=False)
class _Leaf:
    cell: Array
    rules: Numbers
    parents: Numbers
    values: Array


class Dense:
    """The rules among the categories of `finite`, as probabilities."""

    def __init__(self, table: RuleTable, finite: Finite, weigh: Weigh) -> None:
        self.table, self.finite, self._weigh = table, finite, weigh
        count, (parents, lefts, rights) = len(finite.categories), finite.binary
        binary, _, starts = finite.ranges
        self._values = np.exp(weigh(table, finite.rules))
        self._places = (lefts * count + rights) * count + parents
        self._matrix = np.bincount(self._places, self._values[binary], count**3).reshape(-1, count)
        self._starts = np.bincount(finite.starts, self._values[starts], count)
        self._pairs = np.empty((0, count**2))
        self._leaves: dict[Hashable, _Leaf | None] = {}

    @classmethod
    def of(cls, table: RuleTable, weigh: Weigh) -> Self | None:
        """Return the shape that a table last had, if it is dense."""
        finite: Finite | None = table.last_shape
        if not finite or finite.unary.size or not _FEWEST <= len(finite.categories) <= _MOST:
            return None
        if finite.binary.shape[1] < len(finite.categories) ** 3 / 3:
            return None
        return cls(table, finite, weigh) if _is_usable(weigh(table, finite.rules)) else None

    def inside(
        self, batch: Sequence[Sequence[Hashable]], uses: Uses | None = None
    ) -> list[float] | None:
        """Return the log of the total of some sequences of one length, and add to `uses`.

        The answer is None if one has no derivation, or none that plain probabilities can hold.
        """
        found = [leaf for terminals in batch for one in terminals if (leaf := self._leaf(one))]
        size, count = len(batch[0]), len(self._starts)
        if len(found) < size * len(batch) or not 0 < size <= _LONGEST:
            return None
        leaves = np.array([leaf.cell for leaf in found]).reshape(-1, size, count)
        scales = leaves.sum(axis=2, keepdims=True)
        # By [start, width], and by [end, size - width]: the children of a width are two slices.
        lefts, rights = np.zeros((2, len(batch), size + 1, size + 1, count))
        lefts[:, :size, 1] = rights[:, 1:, size - 1] = leaves / scales
        room, first = self._room(len(batch) * (size * (size - 1) // 2 if uses else size)), 0
        with np.errstate(over="ignore", invalid="ignore"):
            for width in range(2, size + 1):
                spans = size + 1 - width
                own = room[first : first + len(batch) * spans]
                children = lefts[:, :spans, 1:width].mT, rights[:, width:, spans:size]
                np.matmul(*children, out=own.reshape(-1, spans, count, count))
                cells = (own @ self._matrix).reshape(-1, spans, count)
                lefts[:, :spans, width] = rights[:, width:, size - width] = cells
                first += len(own) if uses else 0
            totals = lefts[:, 0, size] @ self._starts
        faint = (lefts > 0) & (lefts < 1 / _RANGE)
        if not (totals.min() > 0 and lefts.max() < _RANGE) or faint.any():
            return None
        if uses:
            aboves, by_leaf = self._outside(lefts, rights, totals)
            uses.matrix += room.T @ aboves
            uses.starts += (lefts[:, 0, size] / totals[:, None]).sum(axis=0)
            for leaf, row in zip(found, (by_leaf / scales).reshape(-1, count), strict=True):
                uses.leaves[leaf] = uses.leaves.get(leaf, 0) + row
        return [*map(float, np.log(totals) + np.log(scales).sum(axis=(1, 2)))]

    def _room(self, spans: int) -> Array:
        """Return room for the pairs of some spans. New memory would cost as much as the sums."""
        if len(self._pairs) < spans:
            self._pairs = np.empty((spans, len(self._matrix)))
        return self._pairs[:spans]

    def _outside(self, lefts: Array, rights: Array, totals: Array) -> tuple[Array, Array]:
        """Return the derivatives by the cells, in the order of their pairs, and by the leaves."""
        size, count = lefts.shape[1] - 1, lefts.shape[3]
        to_lefts, to_rights = np.zeros((2, *lefts.shape))
        to_lefts[:, 0, size] = self._starts / totals[:, None]
        aboves = [np.empty((0, count))]
        for width in range(size, 1, -1):
            spans = size + 1 - width
            above = to_lefts[:, :spans, width] + to_rights[:, width:, size - width]
            aboves.append(above.reshape(-1, count))
            to_pairs = (aboves[-1] @ self._matrix.T).reshape(-1, spans, count, count)
            to_lefts[:, :spans, 1:width] += rights[:, width:, spans:size] @ to_pairs.mT
            to_rights[:, width:, spans:size] += lefts[:, :spans, 1:width] @ to_pairs
        return np.concatenate(aboves[::-1]), to_lefts[:, :size, 1] + to_rights[:, 1:, size - 1]

    def counts(self, uses: Uses) -> tuple[Numbers, Array]:
        """Return some rules of the table, and how often each is expected to be used."""
        derivatives = [uses.matrix.ravel()[self._places], uses.starts[self.finite.starts]]
        parts = [(self.finite.rules, np.concatenate(derivatives) * self._values)]
        parts += [
            (leaf.rules, row[leaf.parents] * leaf.values) for leaf, row in uses.leaves.items()
        ]
        return np.concatenate([own for own, _ in parts]), np.concatenate([n for _, n in parts])

    def _leaf(self, terminal: Hashable) -> _Leaf | None:
        if terminal not in self._leaves:
            rules, local = np.array(self.table.leaf(terminal), np.intp), self.finite.local
            own = np.array([local.get(self.table.parents[rule], -1) for rule in rules], np.intp)
            logs = self._weigh(self.table, rules)
            self._leaves[terminal] = None
            if (logs > -np.inf).any() and (own >= 0).all() and _is_usable(logs):
                cell = np.bincount(own, np.exp(logs), len(local))
                self._leaves[terminal] = _Leaf(cell, rules, own, np.exp(logs))
        return self._leaves[terminal]


class Uses:
    """The derivatives of the logs of some totals, summed."""

    def __init__(self, dense: Dense) -> None:
        count = len(dense.finite.categories)
        self.matrix, self.starts = np.zeros((count**2, count)), np.zeros(count)
        self.leaves: dict[_Leaf, Array] = {}


def _is_usable(logs: Array) -> bool:
    return bool(np.abs(logs).max(where=logs > -np.inf, initial=0) < math.log(_RANGE) / 2)
