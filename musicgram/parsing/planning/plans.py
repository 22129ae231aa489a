"""A grammar on one sequence, as arrays that lack only the weights.

The factors of a product are shared out: the finite ones make the chart's cells, and the others its
skeleton. Factors that name heads must agree on them, so those stay together.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, partial
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from musicgram.grammar.base import Grammar
from musicgram.grammar.product import Product
from musicgram.parsing.planning.finite import Finite
from musicgram.parsing.planning.layouts import Layout, of_sequence
from musicgram.parsing.planning.shapes import as_finite, as_spanwise
from musicgram.parsing.planning.skeletons import Skeleton, listed_skeleton, spanwise_skeleton
from musicgram.parsing.planning.tables import HEADS, Numbers, RuleTable, runs, take
from musicgram.parsing.semirings import Step, steps_of

Factors = tuple[int, ...]

_RULES_KEPT = 1_000_000


class Part(NamedTuple):
    """Some factors of a product, by position, and the rules of theirs that a plan uses."""

    factors: Factors
    table: RuleTable
    rules: Numbers


class Plan:
    """The chart of one sequence. The rules of its `parts`, in a row, are its links.

    Attributes
    ----------
    parts
        Those of the skeleton, and last the finite one, whose links start at `offset`.
    leaves
        Rows of item, category, terminal, and a link for each part.
    rooted
        Whether a start rule is applied.
    """

    def __init__(
        self, parts: list[Part], skeleton: Skeleton, finite: Finite, leaves: Numbers, whole: bool
    ) -> None:
        self.parts, self.skeleton, self.finite, self._product = parts, skeleton, finite, whole
        self.rooted = True
        self.offset = sum(len(part.rules) for part in parts[:-1])
        self.slots = finite.slots(by_head=bool(len(skeleton.graph.sides)))
        _, categories, terminals = leaves
        wanted = skeleton.leaves[1]
        first = terminals.searchsorted(wanted)
        own, other = runs(first, terminals.searchsorted(wanted, "right") - first)
        items, terminals, *links = skeleton.leaves[:, other]
        links.append(self.offset + len(finite.rules) + own)
        self.leaves = np.array([items, categories[own], terminals, *links])

    @cached_property
    def heads(self) -> Numbers:
        """For each link, its rule's head in `HEADS`."""
        return np.concatenate([take(part.table.heads, part.rules) for part in self.parts])

    def steps(self, items: Numbers, categories: Numbers, heads: Numbers) -> list[Step]:
        """Return the steps that give these items these categories of the finite part."""
        numbers = [own[items] for own in self.skeleton.categories]
        numbers.append(np.array(self.finite.categories)[categories])
        columns: dict[int, Sequence[Hashable]] = {}
        for (factors, table, _), own in zip(self.parts, numbers, strict=True):
            if factors:
                found: list[Any] = [*map(table.categories.listed.__getitem__, own.tolist())]
                by_factor = zip(*found, strict=True) if len(factors) > 1 else [found]
                columns.update(zip(factors, by_factor, strict=True))
        rows = zip(*(columns[factor] for factor in sorted(columns)), strict=True)
        starts, ends = self.skeleton.graph.spans[items].T.tolist()
        sides = map(HEADS.__getitem__, heads.tolist())
        return [*steps_of(starts, ends, rows if self._product else columns[0], sides)]


class Planner:
    """Makes plans for one grammar, and keeps its answers from one sequence to the next."""

    def __init__(self, grammar: Grammar) -> None:
        self._product = isinstance(grammar, Product)
        self._factors = grammar.factors if isinstance(grammar, Product) else (grammar,)
        self._tables: dict[Factors, RuleTable] = {}

    def plan(self, terminals: Sequence[Any], layout: Layout | None = None) -> Plan | None:
        """Return the plan over `layout` or all spans, or None if unary rules defy tabulating."""

        def seen_by(factors: Factors) -> tuple[RuleTable, Sequence[Hashable]]:
            if not factors:
                return self._table(factors), [()] * len(terminals)
            own = [*map(itemgetter(*factors), terminals)] if self._product else terminals
            return self._table(factors), own

        every = range(len(self._factors))
        alone = {factor: seen_by((factor,)) for factor in every}
        in_order = layout is None or layout.in_order
        spanwise = {f: shape for f in every if in_order and (shape := as_spanwise(*alone[f]))}
        headed = [f for f in spanwise if take(alone[f][0].heads, spanwise[f].rules).any()]
        tied = [f for f in every if f in headed or f not in spanwise]
        if layout is None and len(spanwise) == len(every) and len(headed) < 2:
            tied = []
        tied = [f for f in tied if self._factors[f].has_unary_rules or not self._factors[f].sparse]
        if len(tied) > 1:
            tied = [factor for factor in tied if as_finite(*alone[factor])]

        for factors in _subsets(tied):
            rest = tuple(factor for factor in every if factor not in factors)
            if any(self._factors[factor].has_unary_rules for factor in rest):
                continue
            table, own = seen_by(factors)
            if not (tabulated := as_finite(table, own)):
                continue
            finite, leaves = tabulated
            may_head = 0 if finite.heads.any() else 1
            skeleton: Skeleton | None
            others: list[tuple[Factors, RuleTable]]
            if (
                layout is None
                and spanwise.keys() >= {*rest}
                and len({*rest} & {*headed}) <= may_head
            ):
                others = [((factor,), alone[factor][0]) for factor in rest]
                skeleton = spanwise_skeleton(len(terminals), [spanwise[factor] for factor in rest])
            else:
                other, seen = seen_by(rest)
                others, nodes = [(rest, other)], layout or of_sequence(len(terminals))
                skeleton = listed_skeleton(other, seen, nodes, bool(may_head))
            if skeleton:
                parts = [Part(*p, rules) for p, rules in zip(others, skeleton.rules, strict=True)]
                parts.append(Part(factors, table, np.concatenate([finite.rules, leaves[0]])))
                plan = Plan(parts, skeleton, finite, leaves, self._product)
                plan.rooted = layout is None or layout.rooted
                return plan
        return None

    @property
    def only_table(self) -> RuleTable | None:
        """The table of a grammar that is no product, and has not asked for the listed chart."""
        return None if self._product or self._factors[0].sparse else self._table((0,))

    def _table(self, factors: Factors) -> RuleTable:
        """Return the table of some factors. Its contexts are as the whole product has them."""
        table = self._tables.get(factors)
        if table is None or len(table.parents) > _RULES_KEPT:
            chosen = [self._factors[factor] for factor in factors]
            grammar = chosen[0] if len(chosen) == 1 else Product(*chosen)
            rename = partial(_renamed, factors) if self._product else None
            table = self._tables[factors] = RuleTable(grammar, rename)
        return table


def _renamed(factors: Factors, context: Any) -> Hashable:
    return (factors[0], context) if len(factors) == 1 else (factors[context[0]], context[1])


def _subsets(factors: list[int]) -> Iterator[Factors]:
    """Yield all the `factors`, then each alone, then none."""
    yield from dict.fromkeys([tuple(factors), *zip(factors, strict=True), ()])
