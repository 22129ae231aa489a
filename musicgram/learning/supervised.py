"""Counting the choices that a grammar makes in deriving a reference tree.

A reference tree has spans and heads, but not the grammar's categories. So the grammar's
derivations with those spans are found, those that get the most heads right are kept, and they
share the count evenly. Where a grammar cannot derive a constituent at all, the largest
constituents below it still count.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from musicgram.grammar.base import Choice, Grammar, Rule, ask
from musicgram.learning.counts import plain
from musicgram.music.tree import Tree


class _Way(NamedTuple):
    """A rule applied to one category of each child, and the derivations that end so."""

    rule: Rule
    children: tuple[Hashable, ...]
    wrong_heads: int
    derivations: int


_Cell = dict[Hashable, list[_Way]]


def count_choices(
    grammar: Grammar, terminals: Sequence[Hashable], tree: Tree
) -> tuple[dict[Choice, float], bool]:
    """Return the choices made in deriving `tree`, and whether all of it could be derived."""
    cells: dict[tuple[int, int], _Cell] = {}
    for node in tree.bottom_up():
        ways: Iterable[_Way]
        if node.children:
            ways = _join(grammar, node, *(cells[child.span] for child in node.children))
        else:
            ways = (_Way(rule, (), 0, 1) for rule in ask(grammar.leaf, terminals[node.span[0]]))
        cell: _Cell = defaultdict(list)
        for way in ways:
            cell[way.rule.parent].append(way)
        cells[node.span] = {category: _fewest_wrong(found) for category, found in cell.items()}

    counts: dict[Choice, float] = defaultdict(float)
    shares: dict[tuple[int, int], dict[Hashable, float]] = defaultdict(lambda: defaultdict(float))

    def share_out(amount: float, ways: list[_Way], children: Sequence[Tree]) -> None:
        total = sum(way.derivations for way in ways)
        for way in ways:
            share = amount * (way.derivations / total)
            for context, outcome in way.rule.choices:
                counts[plain(context), plain(outcome)] += share
            for child, category in zip(children, way.children, strict=True):
                shares[child.span][category] += share

    starts = [
        _Way(rule, (category,), wrong, derivations)
        for category, wrong, derivations in _totals(cells[tree.span])
        for rule in ask(grammar.start, category)
    ]
    share_out(1.0, _fewest_wrong(starts), [tree])
    for node in tree.walk():
        cell = cells[node.span]
        if node.span not in shares:  # nothing above it could be derived
            everything = [way for found in cell.values() for way in found]
            share_out(1.0, _fewest_wrong(everything), node.children)
        for category, share in shares.pop(node.span, {}).items():
            share_out(share, cell[category], node.children)
    return dict(counts), bool(starts)


def _join(grammar: Grammar, node: Tree, left: _Cell, right: _Cell) -> Iterable[_Way]:
    rights = _totals(right)
    for first, first_wrong, first_count in _totals(left):
        for second, second_wrong, second_count in rights:
            for rule in ask(grammar.combine, first, second):
                wrong = first_wrong + second_wrong + (rule.head not in (None, node.side))
                yield _Way(rule, (first, second), wrong, first_count * second_count)


def _totals(cell: _Cell) -> list[tuple[Hashable, int, int]]:
    """List each category with its number of wrong heads and of derivations."""
    return [
        (category, ways[0].wrong_heads, sum(way.derivations for way in ways))
        for category, ways in cell.items()
    ]


def _fewest_wrong(ways: list[_Way]) -> list[_Way]:
    fewest = min((way.wrong_heads for way in ways), default=0)
    return [way for way in ways if way.wrong_heads == fewest]
