"""The array chart: a plan, weighted in a semiring and run."""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from musicgram.errors import LimitError
from musicgram.parsing.charts.engine import engine, expect
from musicgram.parsing.charts.recurrence import TINY, Outside, Problem, Workspace
from musicgram.parsing.planning.finite import zeros
from musicgram.parsing.planning.layouts import ONLY_LEFT
from musicgram.parsing.planning.plans import Plan
from musicgram.parsing.planning.tables import HEADS
from musicgram.parsing.semirings import INSIDE, PROBABILITY, VITERBI, Array, Derivation, Semiring

MAX_CHART_BYTES = 4_000_000_000

WRONG_HEAD = -40.0
"""The log-weight of a head on the side where a given tree does not have it."""


class Expectations(NamedTuple):
    """How often a derivation is expected to use each link, and each item."""

    links: Array
    items: Array


class ArrayChart:
    """The filled chart of a plan whose links have these `weights`, as values of `semiring`.

    Attributes
    ----------
    total
        The sum over all derivations.
    ops
        The semiring of the arrays. For `INSIDE` it is that of scaled probabilities, unless those
        would lose precision.
    scales
        [item]: the natural log of what its cell was divided by.
    roots
        [root, category]: the terms of `total`.
    """

    def __init__(
        self, plan: Plan, semiring: Semiring[Any], weights: Array, *, outside: bool = False
    ) -> None:
        self.plan, self.weights, graph = plan, weights, plan.skeleton.graph
        if len(graph.sides):
            wanted = graph.sides.repeat(np.diff(graph.bounds))
            self.weights = weights.copy()
            self.weights[: len(wanted)] += disagreement(plan.heads[: len(wanted)], wanted)
        self.work = self._workspace(semiring, outside)
        self.scaled = semiring is INSIDE and self._fill_scaled()
        if not self.scaled:
            self._fill(semiring, self.weights)
        ops: Any = semiring
        self.scales = self.work.scales * math.log(2)
        items, *links = plan.skeleton.roots
        cells, self._above = self.work.cells[items], self.starts[None]
        for own in links:
            self._above = self.ops.times(self._above, self.problem.weights[own, None])
        self.roots = self.ops.times(cells, self._above)
        if self.scaled:
            self.roots = self.logs(self.roots) + self.scales[items, None]
        self.total = ops.plus.reduce(self.roots.ravel(), initial=ops.zero, keepdims=True).item()

    def logs(self, values: Array) -> Array:
        """Return the logs of some values of `ops`, without their scales."""
        if not self.scaled:
            return values
        with np.errstate(divide="ignore"):
            return np.log(values)

    def best(self) -> Derivation:
        """Return the best derivation of a chart of `VITERBI` that has no unary rules."""
        if self.total == -math.inf:
            return Derivation(self.total)
        plan, graph, binary = self.plan, self.plan.skeleton.graph, self.plan.finite.binary
        root, category = divmod(int(self.roots.argmax()), self.roots.shape[1])
        item = plan.skeleton.roots[0, root]
        start, end = graph.spans[item].tolist()
        steps = np.full((2 * (end - start) - 1, 3 + len(self.work.links)), -1)
        steps[0, :2] = item, category
        rules = np.concatenate([binary, [plan.offset + np.arange(binary.shape[1])]])
        module, ops = engine(VITERBI)
        module.trace(ops, graph, self.problem, self.work, rules, steps)
        heads = plan.heads[steps[:, 2:]].max(axis=1) * (steps[:, 2] >= 0)
        return Derivation(self.total, *plan.steps(steps[:, 0], steps[:, 1], heads))

    @cached_property
    def expectations(self) -> Expectations:
        """Those of a chart of `INSIDE` that has a derivation, and was made with `outside`."""
        plan, work, ops, weights = self.plan, self.work, self.ops, self.problem.weights
        outside = Outside(
            zeros(ops, *work.cells.shape),
            zeros(ops, 2, *work.lefts.shape),
            zeros(ops, len(weights)),
        )
        items, *links = plan.skeleton.roots
        shares = self._from_logs(self.scales[items, None] - self.total)
        ops.plus.at(outside.cells, items, ops.times(shares, self._above))
        module, compiled = engine(ops)
        module.fill_outside(compiled, plan.skeleton.graph, self.problem, work, outside, self.scaled)

        for own in links:  # the start rules of the skeleton
            shares = ops.times(shares, weights[own, None])
        by_start = ops.plus.reduce(ops.times(work.cells[items], shares))
        if not plan.rooted:
            by_start.fill(ops.zero)
        by_rule = plan.finite.gradient(
            ops, plan.slots, self.matrices, work.cells, outside.sides, by_start
        )
        own = slice(plan.offset, plan.offset + len(by_rule))
        outside.links[own] = ops.times(by_rule, weights[own])

        plain = (lambda values: values) if self.scaled else np.exp
        uses = plain(outside.links)
        for own in links:
            np.add.at(uses, own, np.exp(self.roots - self.total).sum(axis=1))
        item, category = plan.leaves[:2]
        given = ops.times(outside.cells[item, category], self._leaves)
        given = plain(given) * np.exp(-self.scales[item].clip(-700))
        for own in plan.leaves[3:]:
            np.add.at(uses, own, given)
        return Expectations(uses, plain(ops.times(outside.cells, work.cells)).sum(axis=1))

    def _from_logs(self, logs: Array) -> Array:
        return np.exp(logs) if self.scaled else logs

    def _fill_scaled(self) -> bool:
        """Sum over derivations without adding logs, unless that would lose precision."""
        widest = -math.log(TINY) / len(self.plan.parts)
        if np.abs(self.weights).max(where=self.weights > -math.inf, initial=0) > widest:
            return False
        return self._fill(PROBABILITY, np.exp(self.weights), scaled=True)

    def _fill(self, ops: Any, weights: Array, scaled: bool = False) -> bool:
        plan, finite, skeleton = self.plan, self.plan.finite, self.plan.skeleton
        self.ops, count, slots = ops, len(finite.categories), len(plan.slots.parents)
        own = weights[plan.offset : plan.offset + len(finite.rules)]
        self.matrices = finite.weigh(ops, plan.slots, own)
        closure = self.matrices.closure
        if scaled and closure is not None and closure.min(where=closure > 0, initial=1) < TINY**0.5:
            return False
        self.starts = self.matrices.starts if plan.rooted else np.full(count, ops.one, ops.dtype)
        self._leaves = ops.times.reduce(weights[plan.leaves[3:]])
        leaves = zeros(ops, skeleton.leaf_items, count)
        ops.plus.at(leaves, (plan.leaves[0], plan.leaves[1]), self._leaves)
        agreement = np.full((1, slots), ops.one, ops.dtype)
        if len(skeleton.graph.sides):
            agreement = disagreement(plan.slots.heads, np.arange(ONLY_LEFT + 1)[:, None])
            agreement = np.exp(agreement) if scaled else agreement
        self.problem = Problem(leaves, self.matrices.sides, plan.slots.parents, agreement, weights)
        items = len(self.work.cells)
        expect(items, slots * (2 * count * items + skeleton.edges))
        module, compiled = engine(ops)
        return bool(module.fill(compiled, skeleton.graph, self.problem, self.work, scaled))

    def _workspace(self, semiring: Semiring[Any], outside: bool) -> Workspace:
        skeleton, dtype = self.plan.skeleton, semiring.dtype
        spans, count = skeleton.graph.spans, len(self.plan.finite.categories)
        items, slots, most = len(spans), len(self.plan.slots.parents), skeleton.most_edges
        places = skeleton.places
        if outside or places is None:
            places = np.arange(items)[None].repeat(2, axis=0)
        kept = int(places[1].max(initial=0)) + 1
        numbers = (items * (count + slots) + kept * slots) * (2 if outside else 1)
        if numbers * np.dtype(dtype).itemsize > MAX_CHART_BYTES:
            raise LimitError(
                f"the chart of this tune would pass the limit of {MAX_CHART_BYTES // 10**9} GB. "
                "Take a shorter part of it."
            )
        return Workspace(
            cells=np.empty((items, count), dtype),
            scales=np.empty(items),
            lefts=np.empty((items, slots), dtype),
            rights=np.empty((kept, slots), dtype),
            places=places,
            children=np.empty((2, most), np.intp),
            links=np.empty((len(skeleton.rules), most), np.intp),
            edges=np.empty(most, dtype),
            slots=np.empty(slots, dtype),
        )


def disagreement(heads: Array, wanted: Array) -> Array:
    """Return the log-weight of rules with these `heads`, where a tree has the `wanted` ones."""
    strictly = (heads != HEADS.index("left")) & heads.any()  # unless other factors name the heads
    wrong = np.where(wanted == ONLY_LEFT, strictly, (heads != 0) & (heads != wanted))
    return np.where(wrong, WRONG_HEAD, 0.0)
