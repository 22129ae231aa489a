"""The parser's front door: it picks the quickest chart that a grammar and a semiring allow."""

import math
import threading
from collections.abc import Hashable, Sequence
from operator import itemgetter
from typing import Any, Self, TypeVar, cast

from musicgram.errors import ModelError
from musicgram.grammar.base import Grammar, Weights
from musicgram.grammar.product import Product
from musicgram.parsing.arrays import ArrayChart, Part
from musicgram.parsing.general import general_parse
from musicgram.parsing.semirings import BEST, VITERBI, Semiring
from musicgram.parsing.shapes import as_finite, as_spanwise
from musicgram.parsing.tables import RuleTable, RuleValues, take

V = TypeVar("V")
Factors = tuple[int, ...]

# Log-probabilities are rounded to multiples of 1 / _GRID, about 1e-11. Their sums are then exact,
# so equally good derivations tie exactly, in whatever order a chart adds them up.
_GRID = 2.0**36
_RULES_KEPT = 1_000_000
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
        self._tables: dict[Factors, RuleTable] = {}
        self._values: dict[tuple[Factors, Semiring[Any]], RuleValues] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Parser, (self.grammar, self._weights)  # what it remembers is left behind

    def with_weights(self, weights: Weights) -> Self:
        """Return a parser with other weights, which shares what this one knows of the grammar."""
        other = type(self)(self.grammar, weights)
        other._tables = self._tables
        return other

    def parse(
        self, terminals: Sequence[Hashable], semiring: Semiring[V], *, fast: bool = True
    ) -> V:
        """Return the sum, in `semiring`, over all derivations of `terminals`.

        With ``fast=False`` the general chart is always used.
        """
        if fast and len(terminals) and (semiring.vectorised or semiring is BEST):
            with _TABULATING:
                chart = self._tabulate(terminals, VITERBI if semiring is BEST else semiring)
            if chart and semiring is BEST:
                return cast(V, chart.best(isinstance(self.grammar, Product)))
            if chart:
                return cast(V, chart.total())
        return general_parse(self.grammar, terminals, semiring, self._weigh)

    def _weigh(self, context: Hashable, outcome: Hashable) -> float:
        weight = self._weights(context, outcome) if self._weights else 0.0
        if not weight < math.inf:
            raise ModelError(f"{weight} is no log-probability for {outcome!r} in {context!r}.")
        return round(weight * _GRID) / _GRID if weight > -math.inf else weight

    def _tabulate(self, terminals: Sequence[Any], semiring: Semiring[Any]) -> ArrayChart | None:
        product = isinstance(self.grammar, Product)

        def part(factors: Factors, tabulate: Any) -> Part:
            values = self._values_of(factors, semiring)
            own = list(map(itemgetter(*factors), terminals)) if product else terminals
            return Part(factors, tabulate(values.table, own), values)

        count = len(self.grammar.factors) if isinstance(self.grammar, Product) else 1
        parts = [part((factor,), as_spanwise) for factor in range(count)]
        # Factors that name heads have to agree on them, so they cannot be weighed apart.
        tied = [p for p in parts if not p.shape or take(p.values.table.heads, p.shape.rules).any()]
        if not tied or (len(tied) == 1 and tied[0].shape):
            return ArrayChart(len(terminals), None, parts, semiring)
        finite = part(tuple(p.factors[0] for p in tied), as_finite)
        if not finite.shape or not finite.shape.categories:
            return None
        free = [p for p in parts if p.factors[0] not in finite.factors]
        return ArrayChart(len(terminals), finite, free, semiring)

    def _values_of(self, factors: Factors, semiring: Semiring[Any]) -> RuleValues:
        """Return the rule values of the product of some of the grammar's factors."""
        table = self._tables.get(factors)
        if table is None or len(table.parents) > _RULES_KEPT:
            grammar = self.grammar
            if isinstance(grammar, Product):
                chosen = [grammar.factors[factor] for factor in factors]
                grammar = Product(*chosen) if len(chosen) > 1 else chosen[0]
            table = self._tables[factors] = RuleTable(grammar)
        values = self._values.get((factors, semiring))
        if values is None or values.table is not table:
            weights = self._weights_of(factors)
            values = self._values[factors, semiring] = RuleValues(table, weights, semiring)
        return values

    def _weights_of(self, factors: Factors) -> Weights:
        """Return the weights as some factors see them, with contexts that lack the others."""
        if not isinstance(self.grammar, Product):
            return self._weigh
        if len(factors) == 1:
            return lambda context, outcome: self._weigh((factors[0], context), outcome)
        return lambda context, outcome: self._weigh((factors[context[0]], context[1]), outcome)


def parse(
    grammar: Grammar,
    terminals: Sequence[Hashable],
    *,
    semiring: Semiring[V],
    weights: Weights | None = None,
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
    return Parser(grammar, weights).parse(terminals, semiring)
