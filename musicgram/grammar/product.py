"""The product of grammars: the trees that all of them derive (Harasim 2020, section 5.5)."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

from musicgram.grammar.base import START, Grammar, Rule, Weights, ask, terminals_of
from musicgram.music.sheet import LeadSheet


class Product(Grammar):
    """Several grammars that derive one tree together. ``a * b`` is ``Product(a, b)``.

    Terminals and categories are tuples with one entry for each factor. A rule is one rule of each
    factor, unless two of those name different heads. It makes all their choices, and the context
    ``c`` of the factor at position ``i`` becomes ``(i, c)``. As in the thesis, the product of the
    probabilities is not normalised again.

    Attributes
    ----------
    factors
        The grammars multiplied. Nested products are flattened.
    """

    def __init__(self, *factors: Grammar) -> None:
        self.factors: tuple[Grammar, ...] = tuple(
            part
            for factor in factors
            for part in (factor.factors if isinstance(factor, Product) else (factor,))
        )

    def terminals(self, sheet: LeadSheet) -> Sequence[Hashable]:
        return list(zip(*(terminals_of(factor, sheet) for factor in self.factors), strict=True))

    def leaf(self, terminal: Any) -> Iterator[Rule]:
        return _pair(ask(f.leaf, t) for f, t in zip(self.factors, terminal, strict=True))

    def combine(self, left: Any, right: Any) -> Iterator[Rule]:
        children = zip(self.factors, left, right, strict=True)
        return _pair(ask(f.combine, a, b) for f, a, b in children)

    def start(self, category: Any) -> Iterator[Rule]:
        for rule in _pair(ask(f.start, c) for f, c in zip(self.factors, category, strict=True)):
            yield Rule(START, *rule.choices)

    def outcomes(self, context: tuple[int, Any]) -> int | None:
        position, inner = context
        return self.factors[position].outcomes(inner)


def product_weights(parts: Iterable[tuple[Grammar, Weights]]) -> Weights:
    """Return the weights of the product of some grammars, from the weights of each."""
    routes: list[tuple[Weights, int | None]] = []
    for grammar, weights in parts:
        inner = range(len(grammar.factors)) if isinstance(grammar, Product) else [None]
        routes += [(weights, position) for position in inner]
    return partial(_route, routes)


def _route(
    routes: list[tuple[Weights, int | None]], context: tuple[int, Any], outcome: Any
) -> float:
    weights, position = routes[context[0]]
    return weights(context[1] if position is None else (position, context[1]), outcome)


def _pair(answers: Iterable[Iterable[Rule]]) -> Iterator[Rule]:
    for rules in product(*answers):
        heads = {rule.head for rule in rules if rule.head}
        if len(heads) < 2:
            choices = (((i, c), o) for i, rule in enumerate(rules) for c, o in rule.choices)
            parent = tuple(rule.parent for rule in rules)
            yield Rule(parent, *choices, head=next(iter(heads), None))
