"""The ways to build each item of a filled array chart, for ranking and sampling derivations."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from musicgram.parsing.charts.arrays import ArrayChart, disagreement
from musicgram.parsing.charts.recurrence import gather
from musicgram.parsing.planning.finite import matmul
from musicgram.parsing.ranking import Ways
from musicgram.parsing.semirings import INSIDE, Step

START, UNARY, BINARY = -3, -2, -1

_Goal = tuple[int, int, bool]  # an item, a category, and whether unary rules may still apply


class Use(NamedTuple):
    """One rule in a derivation. Its `kind` is `START`, `UNARY`, `BINARY`, or a leaf's terminal."""

    item: int
    category: int
    kind: int
    links: Sequence[int]


class ChartWays:
    """Call it with a goal, or with None for the whole. The chart is of `INSIDE` or `VITERBI`."""

    def __init__(self, chart: ArrayChart) -> None:
        self._chart, self._plan, work = chart, chart.plan, chart.work
        self._problem = chart.problem._replace(weights=chart.weights)
        self._closes = (closure := chart.matrices.closure) is not None
        self._below = self._above = chart.logs(work.cells) + chart.scales[:, None]
        if closure is not None:
            self._above = (
                chart.logs(matmul(chart.ops, work.cells, closure.T)) + chart.scales[:, None]
            )

    def __call__(self, goal: _Goal | None) -> Ways:
        if goal is None:
            return self._roots()
        item, category, closes = goal
        if closes:
            return self._unary(item, category)
        leaf = item < self._plan.skeleton.leaf_items
        return self._leaves(item, category) if leaf else self._binary(item, category)

    def steps(self, uses: Iterable[Use]) -> list[Step]:
        """Return the steps of a derivation."""
        heads = self._plan.heads
        rows = [
            (item, category, heads[links].max() if kind == BINARY else 0)
            for item, category, kind, links in uses
            if kind != START
        ]
        return self._plan.steps(*np.array(rows, np.intp).T)

    def _roots(self) -> Ways:
        plan, weights = self._plan, self._chart.weights
        roots, finite = plan.skeleton.roots[:, ::-1], plan.finite  # of equals, the last is taken
        categories, links = finite.starts[::-1], self._links(finite.ranges[2])[None, ::-1]
        if not plan.rooted:
            categories = np.arange(len(finite.categories))[::-1]
            links = np.empty((0, len(categories)), np.intp)
        scores = self._above if plan.rooted else self._below
        scores = scores[roots[0, :, None], categories] + weights[links].sum(axis=0)
        scores += weights[roots[1:]].sum(axis=0)[:, None]

        def expand(way: int) -> tuple[Use, list[_Goal]]:
            root, start = divmod(way, len(categories))
            item, category = int(roots[0, root]), int(categories[start])
            use = Use(item, category, START, [*roots[1:, root], *links[:, start]])
            return use, [(item, category, self._closes and plan.rooted)]

        return scores.ravel(), expand

    def _unary(self, item: int, category: int) -> Ways:
        finite = self._plan.finite
        (rules,) = (finite.unary[0] == category).nonzero()
        children, links = finite.unary[1, rules].tolist(), self._links(finite.ranges[1])[rules]
        scores = self._chart.weights[links] + self._above[item, children]

        def expand(way: int) -> tuple[Use | None, list[_Goal]]:
            if way == len(rules):
                return None, [(item, category, False)]
            return Use(item, category, UNARY, [links[way]]), [(item, children[way], True)]

        return np.append(scores, self._below[item, category]), expand

    def _leaves(self, item: int, category: int) -> Ways:
        leaves = self._plan.leaves
        own = leaves[2:, (leaves[0] == item) & (leaves[1] == category)]
        uses = [Use(item, category, terminal, links) for terminal, *links in own.T.tolist()]
        return self._chart.weights[own[1:]].sum(axis=0), lambda way: (uses[way], [])

    def _binary(self, item: int, category: int) -> Ways:
        plan, work, graph = self._plan, self._chart.work, self._plan.skeleton.graph
        count = gather(INSIDE, graph, self._problem, work, item)
        children, links = work.children[:, :count].copy(), work.links[:, :count].copy()
        rules = (plan.finite.binary[0] == category).nonzero()[0][::-1]
        categories = plan.finite.binary[1:, rules]
        scores = work.edges[:count, None] + self._chart.weights[plan.offset + rules]
        if len(graph.sides):
            scores += disagreement(plan.finite.heads, graph.sides[item])[rules]
        for items, own in zip(children, categories, strict=True):
            scores += self._above[items[:, None], own]

        def expand(way: int) -> tuple[Use, list[_Goal]]:
            edge, rule = divmod(way, len(rules))
            use = Use(item, category, BINARY, [*links[:, edge], plan.offset + rules[rule]])
            parts = zip(children[:, edge].tolist(), categories[:, rule].tolist(), strict=True)
            return use, [(*part, self._closes) for part in parts]

        return scores.ravel(), expand

    def _links(self, rules: slice) -> np.ndarray:
        return self._plan.offset + np.arange(rules.start, rules.stop)
