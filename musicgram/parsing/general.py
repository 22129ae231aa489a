"""The general chart: CYK over Python objects, for any grammar and any semiring.

It defines the right answer, and the array chart is tested against it.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial
from typing import Any, TypeVar

from musicgram.errors import LimitError
from musicgram.grammar.base import Grammar, Rule, Weights, ask
from musicgram.grammar.product import Product
from musicgram.parsing.semirings import Semiring, Step

V = TypeVar("V")

MAX_COMBINATIONS = 100_000_000


def general_parse(
    grammar: Grammar, terminals: Sequence[Hashable], semiring: Semiring[V], weights: Weights
) -> V:
    """Return the sum, in `semiring`, over all derivations of `terminals`."""
    plus, times = semiring.plus, semiring.times
    if semiring.vectorised and semiring.dtype is object:  # a bare ufunc would cut ints to 64 bits
        plus, times = _on_objects(plus), _on_objects(times)
    size = len(terminals)
    chart: dict[tuple[int, int], dict[Hashable, V]] = {}
    ranks: dict[Hashable, int] = {}

    @cache
    def rank(category: Any) -> tuple[int, ...]:
        """Order categories as they first appear, factor by factor. Ties go to the earlier."""
        parts = category if isinstance(grammar, Product) else [category]
        return tuple(ranks.setdefault(part, len(ranks)) for part in enumerate(parts))

    def weigh(rule: Rule) -> V:
        value = semiring.one
        for choice in rule.choices:
            value = times(value, semiring.lift(weights(*choice)))
        return value

    @cache
    def combine(left: Hashable, right: Hashable) -> list[tuple[Rule, V]]:
        return [(rule, weigh(rule)) for rule in ask(grammar.combine, left, right)]

    def add(cell: dict[Hashable, V], start: int, end: int, rule: Rule, value: V) -> None:
        if semiring.step:
            value = times(semiring.step(Step(start, end, rule.parent, rule.head)), value)
        cell[rule.parent] = plus(cell[rule.parent], value) if rule.parent in cell else value

    for width in range(1, size + 1):
        for start in range(size - width + 1):
            end = start + width
            cell: dict[Hashable, V] = {}
            if width == 1:
                for rule in ask(grammar.leaf, terminals[start]):
                    add(cell, start, end, rule, weigh(rule))
            for split in range(end - 1, start, -1):
                for left, left_value in chart[start, split].items():
                    for right, right_value in chart[split, end].items():
                        for rule, weight in combine(left, right):
                            value = times(times(weight, left_value), right_value)
                            add(cell, start, end, rule, value)
            chart[start, end] = {c: cell[c] for c in sorted(cell, key=rank)}
        _check_work(size, width, [len(chart[i, i + width]) for i in range(size - width + 1)])

    total = semiring.zero
    for category, value in chart.get((0, size), {}).items():
        for rule in ask(grammar.start, category):
            total = plus(total, times(weigh(rule), value))
    return total


def _on_objects(ufunc: Any) -> Callable[[V, V], V]:
    return partial(ufunc, dtype=object)


def _check_work(size: int, width: int, cell_sizes: list[int]) -> None:
    """Refuse early if the wider spans, with cells as full as these, would take too long."""
    splits = sum((size - wider + 1) * (wider - 1) for wider in range(width + 1, size + 1))
    if splits * (sum(cell_sizes) / len(cell_sizes)) ** 2 > MAX_COMBINATIONS:
        raise LimitError(
            f"{size} chords would take the general chart past its limit. Parse a shorter part, or "
            "get the array chart: a semiring of ufuncs, and fewer categories in the whole product."
        )
