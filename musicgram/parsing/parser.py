"""The parser's front door: it picks the quickest chart that a grammar and a semiring allow."""

import math
import threading
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Self, cast
from weakref import WeakKeyDictionary

import numpy as np

from musicgram.errors import LimitError, ModelError
from musicgram.grammar.base import Choice, Grammar, Weights
from musicgram.parsing.charts.arrays import ArrayChart
from musicgram.parsing.charts.dense import inside_chart
from musicgram.parsing.charts.engine import is_compiling
from musicgram.parsing.charts.general import general_parse
from musicgram.parsing.charts.headed import Headed
from musicgram.parsing.distribution import ChartDistribution, Question, best_first
from musicgram.parsing.planning.layouts import Layout, of_sequence
from musicgram.parsing.planning.plans import Plan, Planner
from musicgram.parsing.planning.shapes import MAX_FINITE_CATEGORIES
from musicgram.parsing.planning.tables import RuleTable, RuleValues, Tally
from musicgram.parsing.semirings import BEST, INSIDE, VITERBI, Array, Derivation, Endless, Semiring

# Log-probabilities are rounded to multiples of 1 / _GRID, about 1e-11. Their sums are then exact,
# so equally good derivations tie exactly, in whatever order a chart adds them up.
_GRID = 2.0**36
_TABULATING = threading.RLock()


class Parser:
    """A grammar with weights. It remembers the grammar's answers from one sequence to the next.

    Parameters
    ----------
    weights
        The log-probability of each ``(context, outcome)``. Without it, every choice is certain.
    """

    def __init__(self, grammar: Grammar, weights: Weights | None = None) -> None:
        self.grammar = grammar
        self._weights = weights
        self._planner = Planner(grammar)
        self._values: WeakKeyDictionary[RuleTable, dict[Any, RuleValues]] = WeakKeyDictionary()
        self._headed: Headed | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Parser, (self.grammar, self._weights)  # what it remembers is left behind

    def with_weights(self, weights: Weights) -> Self:
        """Return a parser with other weights, which shares what this one knows of the grammar."""
        other = type(self)(self.grammar, weights)
        other._planner = self._planner
        return other

    def parse[V](
        self,
        terminals: Sequence[Hashable],
        semiring: Semiring[V] | Question[V],
        *,
        cyclic: bool = False,
        groups: Iterable[tuple[int, int]] = (),
        fast: bool = True,
    ) -> V:
        """Return the sum, in `semiring`, over all derivations of `terminals`.

        Parameters
        ----------
        cyclic
            Whether a derivation may start at any terminal, and run on from the last to the first.
        groups
            Spans that must be constituents. They need a question, `BEST` or a semiring of ufuncs.
        fast
            If false, a semiring runs on the general chart.
        """
        groups = list(groups)
        layout = of_sequence(len(terminals), groups, cyclic) if cyclic or groups else None
        if isinstance(semiring, Question):
            return semiring.ask(self.distribution(self.plan(terminals, layout)))
        on_arrays = semiring.vectorised or semiring is BEST
        if groups and not on_arrays:
            raise ModelError("groups need a semiring of ufuncs.")
        plan = None
        if groups:
            plan = self.plan(terminals, layout)
        elif fast and on_arrays and len(terminals):
            with _TABULATING:
                if not cyclic and (answer := self._without_plan(terminals, semiring)) is not None:
                    return cast(V, answer)
                plan = self._planner.plan(terminals, layout)
        total: Any
        if plan is None:
            total = general_parse(self.grammar, terminals, semiring, self._weigh, cyclic)
        else:
            total = self.best(plan) if semiring is BEST else self.total(plan, semiring)
        return cast(V, math.inf if isinstance(total, Endless) else total)

    def expected_counts(self, sequences: Iterable[Sequence[Hashable]]) -> dict[Choice, float]:
        """Return how often each choice is expected to be made, over all of some sequences.

        This is much quicker than adding up `EXPECTED_COUNTS`. Raises `NoParseError` as that does.
        """
        tally = Tally()
        for terminals in sequences:
            self.distribution(self.plan(terminals)).add_to(tally)
        return tally.choices()

    def plan(self, terminals: Sequence[Hashable], layout: Layout | None = None) -> Plan:
        """Tabulate the grammar on `terminals`, for the host's own use."""
        if not len(terminals):
            raise ModelError("there are no terminals. Give at least one.")
        with _TABULATING:
            plan = self._planner.plan(terminals, layout)
        if plan is None:
            raise LimitError(
                f"with unary rules, the limit is {MAX_FINITE_CATEGORIES} categories, counting "
                "those of every factor that names heads. Use fewer."
            )
        return plan

    def weigh(self, plan: Plan, semiring: Semiring[Any] = INSIDE) -> Array:
        """Return the value of each link of a plan."""
        return np.concatenate([self.weigh_rules(*part[1:], semiring) for part in plan.parts])

    def weigh_rules(
        self, table: RuleTable, rules: Array, semiring: Semiring[Any] = INSIDE
    ) -> Array:
        """Return the value of some rules of a table."""
        semiring = INSIDE if semiring is VITERBI else semiring
        with _TABULATING:
            known = self._values.setdefault(table, {})
            if semiring not in known:
                known[semiring] = RuleValues(semiring)
            return known[semiring].of(table, rules, self._weigh)

    def total(self, plan: Plan, semiring: Semiring[Any] = INSIDE) -> Any:
        """Return the sum over the derivations of a plan."""
        if semiring is INSIDE:
            return inside_chart(plan, self.weigh(plan)).total
        return ArrayChart(plan, semiring, self.weigh(plan, semiring)).total

    def distribution(self, plan: Plan) -> ChartDistribution:
        """Return the distribution over the derivations of a plan."""
        return ChartDistribution(plan, self.weigh(plan), self._weigh)

    def best(self, plan: Plan) -> Derivation:
        """Return the best derivation of a plan."""
        if plan.finite.unary.size:
            return next(best_first(plan, self.weigh(plan)), Derivation(-math.inf))
        return ArrayChart(plan, VITERBI, self.weigh(plan)).best()

    def _without_plan(self, terminals: Sequence[Hashable], semiring: Semiring[Any]) -> Any:
        """Answer on the headed chart, if that fits and numba is worth loading, or give None."""
        table, best = self._planner.only_table, semiring is BEST
        if not (table and (best or semiring is INSIDE) and is_compiling(len(terminals) ** 2 // 2)):
            return None
        if not self._headed or self._headed.table is not table:
            self._headed = Headed(table, self.weigh_rules)
        return self._headed.best(terminals) if best else self._headed.inside(terminals)

    def _weigh(self, context: Hashable, outcome: Hashable) -> float:
        weight = self._weights(context, outcome) if self._weights else 0.0
        if not weight < math.inf:
            raise ModelError(f"{weight} is no log-probability for {outcome!r} in {context!r}.")
        return round(weight * _GRID) / _GRID if weight > -math.inf else weight


def parse[V](
    grammar: Grammar,
    terminals: Sequence[Hashable],
    *,
    semiring: Semiring[V] | Question[V],
    weights: Weights | None = None,
    cyclic: bool = False,
) -> V:
    """Answer one question about all the derivations of one sequence.

    For many sequences, make one `Parser` and keep it.

    Examples
    --------
    Four chords can be bracketed in five ways.

    >>> from musicgram import COUNT, Grammar, Rule
    >>> class Brackets(Grammar):
    ...     def leaf(self, terminal):
    ...         yield Rule("phrase")
    ...     def combine(self, left, right):
    ...         yield Rule("phrase")
    >>> parse(Brackets(), ["Am7", "Dm7", "G7", "C"], semiring=COUNT)
    5
    """
    return Parser(grammar, weights).parse(terminals, semiring, cyclic=cyclic)
