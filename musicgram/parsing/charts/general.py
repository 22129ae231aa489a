"""The general chart: CYK over Python objects, for any grammar and any semiring.

It defines the right answer, and the array chart is tested against it.
"""

from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any

from musicgram.errors import LimitError
from musicgram.grammar.base import Grammar, Rule, Weights, ask
from musicgram.grammar.product import Product
from musicgram.parsing.semirings import Semiring, Step

MAX_COMBINATIONS = 100_000_000
MAX_UNARY_CATEGORIES = 1000

_BELOW: Hashable = object()  # in a sum over unary rules, the term that uses none


def general_parse[V](
    grammar: Grammar,
    terminals: Sequence[Hashable],
    semiring: Semiring[V],
    weights: Weights,
    cyclic: bool = False,
) -> V:
    """Return the sum, in `semiring`, over all derivations of `terminals` or, if `cyclic`, of all
    their rotations."""
    plus, times = semiring.on_values()
    size = len(terminals)
    chart: dict[tuple[int, int], dict[Hashable, V]] = {}  # by start and width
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

    @cache
    def unary(child: Hashable) -> list[tuple[Rule, V]]:
        return [(rule, weigh(rule)) for rule in ask(grammar.unary, child)]

    def stepped(start: int, width: int, rule: Rule, value: V) -> V:
        if not semiring.step:
            return value
        return times(semiring.step(Step(start, start + width, rule.parent, rule.head)), value)

    def add(sums: dict[Hashable, V], key: Hashable, value: V) -> None:
        sums[key] = plus(sums[key], value) if key in sums else value

    def close(cell: dict[Hashable, V], start: int, width: int) -> dict[Hashable, V]:
        """Apply unary rules any number of times, by solving their equations (Gauss-Jordan)."""
        sums = {category: {_BELOW: value} for category, value in cell.items()}
        for child in (met := list(cell)):
            for rule, weight in unary(child):
                if rule.parent not in sums:
                    met.append(rule.parent)
                    _check_unary(len(met))
                add(sums.setdefault(rule.parent, {}), child, stepped(start, width, rule, weight))
        for pivot in sorted(met, key=lambda category: len(unary(category))):
            if pivot in sums[pivot]:
                loops = semiring.closure(sums[pivot].pop(pivot))
                sums[pivot] = {key: times(loops, value) for key, value in sums[pivot].items()}
            for terms in sums.values():
                if pivot in terms:
                    factor = terms.pop(pivot)
                    for key, value in sums[pivot].items():
                        add(terms, key, times(factor, value))
        return {category: terms[_BELOW] for category, terms in sums.items()}

    starts = range(0)
    for width in range(1, size + 1):
        for start in (starts := range(size if cyclic else size - width + 1)):
            cell: dict[Hashable, V] = {}
            if width == 1:
                for rule in ask(grammar.leaf, terminals[start]):
                    add(cell, rule.parent, stepped(start, width, rule, weigh(rule)))
            for before in range(width - 1, 0, -1):
                rights = chart[(start + before) % size, width - before]
                for left, left_value in chart[start, before].items():
                    for right, right_value in rights.items():
                        for rule, weight in combine(left, right):
                            value = times(times(weight, left_value), right_value)
                            add(cell, rule.parent, stepped(start, width, rule, value))
            if grammar.has_unary_rules:
                cell = close(cell, start, width)
            chart[start, width] = {c: cell[c] for c in sorted(cell, key=rank)}
        _check_work(size, width, [len(chart[start, width]) for start in starts], cyclic)

    total = semiring.zero
    for start in (-turn % size for turn in starts):
        for category, value in chart[start, size].items():
            for rule in ask(grammar.start, category):
                total = plus(total, times(weigh(rule), value))
    return total


def _check_unary(categories: int) -> None:
    if categories > MAX_UNARY_CATEGORIES:
        raise LimitError(
            f"unary rules give one span over the limit of {MAX_UNARY_CATEGORIES:,} categories. "
            "Have them come back to categories that they have given before."
        )


def _check_work(size: int, width: int, cell_sizes: list[int], cyclic: bool) -> None:
    """Refuse early if the wider spans, with cells as full as these, would take too long."""
    widths = range(width + 1, size + 1)
    splits = sum((size if cyclic else size - wider + 1) * (wider - 1) for wider in widths)
    if splits * (sum(cell_sizes) / len(cell_sizes)) ** 2 > MAX_COMBINATIONS:
        raise LimitError(
            f"{size} chords would take the general chart past its limit. Parse a shorter part, or "
            "get the array chart: a semiring of ufuncs, and fewer categories in the whole product."
        )
