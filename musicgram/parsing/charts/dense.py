"""The chart of a grammar in which most pairs of categories have most parents."""

import math
from functools import cached_property
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from musicgram.parsing.charts.arrays import ArrayChart, Expectations
from musicgram.parsing.charts.engine import is_compiling
from musicgram.parsing.charts.recurrence import TINY
from musicgram.parsing.planning.finite import Finite
from musicgram.parsing.planning.plans import Plan
from musicgram.parsing.semirings import INSIDE, Array
lazy from musicgram.parsing.charts import dense_loops

_FEWEST, _LONGEST = 8, 1000  # categories, and terminals


class _Rules:
    """The rules of a finite grammar with these `logs`, as probabilities in padded arrays."""

    def __init__(self, finite: Finite, logs: Array) -> None:
        self.logs, self.values = logs, np.exp(logs.clip(max=700))
        self.count = count = (len(finite.categories) + 7) // 8 * 8
        (parents, lefts, rights), (binary, _, starts) = finite.binary, finite.ranges
        self.places = (parents * count + lefts) * count + rights
        self.matrix = dense_loops.zeros(1, count, count**2)[0]
        np.add.at(self.matrix.reshape(-1), self.places, self.values[binary])
        self.starts = np.bincount(finite.starts, self.values[starts], count)
        self.usable = _is_usable(logs)

    @classmethod
    def of(cls, finite: Finite, logs: Array) -> _Rules:
        """Return them, as they were for the last sequence if the weights are the same."""
        rules = _LAST_RULES.get(finite)
        if not rules or not np.array_equal(rules.logs, logs):
            rules = _LAST_RULES[finite] = cls(finite, logs)
        return rules


_LAST_RULES: WeakKeyDictionary[Finite, _Rules] = WeakKeyDictionary()


class DenseChart:
    """The filled chart of `INSIDE` for a dense plan, with the attributes of an `ArrayChart`."""

    def __init__(self, plan: Plan, rules: _Rules, leaves: Array) -> None:
        self._plan, self._rules, self._leaves = plan, rules, leaves
        size, (position, category) = plan.skeleton.leaf_items, plan.leaves[:2]
        self._cells = dense_loops.zeros(size + 1, size + 3, rules.count)
        self._scales = np.zeros(size + 1)
        np.add.at(self._cells[1].reshape(-1), position * rules.count + category, leaves)
        filled = dense_loops.fill(rules.matrix, self._cells, self._scales)
        self._root = float(self._cells[-1, 0] @ rules.starts) if filled else 0.0

    @classmethod
    def of(cls, plan: Plan, logs: Array) -> Self | None:
        """Return the chart, unless the plan is not dense or has sums that it cannot hold."""
        if not (_is_dense(plan) and is_compiling()):
            return None
        rules, leaves = _Rules.of(plan.finite, logs[: len(plan.finite.rules)]), logs[plan.leaves[3]]
        if not (rules.usable and _is_usable(leaves)):
            return None
        chart = cls(plan, rules, np.exp(leaves))
        return chart if chart._root else None

    @property
    def total(self) -> float:
        """The log of the sum over all derivations."""
        return math.log(self._root) + float(self._scales[-1])

    @cached_property
    def expectations(self) -> Expectations:
        """How often each link and each item is expected to be used."""
        plan, rules, cells = self._plan, self._rules, self._cells
        outside = dense_loops.zeros(*cells.shape)
        outside[-1, 0] = rules.starts / self._root
        by_matrix = dense_loops.fill_outside(rules.matrix, cells, self._scales, outside)
        by_start = cells[-1, 0, plan.finite.starts] / self._root
        by_rule = np.concatenate([by_matrix.take(rules.places), by_start])
        leaves = outside[1, plan.leaves[0], plan.leaves[1]] * self._leaves
        start, end = plan.skeleton.graph.spans.T
        items = np.vecdot(cells, outside)[end - start, start]
        return Expectations(np.concatenate([by_rule * rules.values, leaves]), items)


def inside_chart(plan: Plan, logs: Array, *, outside: bool = False) -> DenseChart | ArrayChart:
    """Return the quicker chart for the total of a plan and, with `outside`, its expectations."""
    return DenseChart.of(plan, logs) or ArrayChart(plan, INSIDE, logs, outside=outside)


def _is_dense(plan: Plan) -> bool:
    """It must have all spans, one table, no unary rules, and a tenth of all possible rules."""
    finite, count = plan.finite, len(plan.finite.categories)
    plain = len(plan.parts) == 1 and not finite.unary.size and plan.skeleton.leaf_items <= _LONGEST
    return plain and count >= _FEWEST and finite.binary.shape[1] >= max(count**3 / 10, 4 * count**2)


def _is_usable(logs: Array) -> bool:
    return bool(np.abs(logs).max(where=logs > -np.inf, initial=0) < -math.log(TINY) / 2)
