"""The grammar whose rules are weighted by where they apply, and the tables of those weights.

Any two neighbours may join, with the head on the right. The head is on the left only where one
chord follows a constituent's head and depends on it. So a constituent's head is its last chord or
its last but one: its *lag* is 0 or 1.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np

from musicgram.grammar.base import START, Grammar, Rule
from musicgram.music.sheet import LeadSheet
from musicgram.music.tree import Tree
from musicgram.parsing.semirings import Array


class Scores(NamedTuple):
    """A number for each part of a tree. A tree's score is the sum over its parts.

    Attributes
    ----------
    spans
        ``[start, end]``, for a constituent of two or more chords.
    arcs
        ``[dependent, head]``. The root counts as depending on itself.
    left_heads
        ``[start, end]``, for a constituent whose head is in its left child.
    """

    spans: Array
    arcs: Array
    left_heads: Array

    @classmethod
    def zeros(cls, size: int) -> Self:
        """Return scores of 0 for `size` chords."""
        return cls(*(np.zeros((n, n)) for n in (size + 1, size, size + 1)))

    @classmethod
    def of(cls, tree: Tree) -> Self:
        """Mark the parts of `tree` with 1. A left head that the grammar lacks turns right."""
        used = cls.zeros(tree.span[1])
        heads: list[int] = []
        for node in tree.bottom_up():
            start, end = node.span
            head = start
            if node.children:
                dependent, head = heads.pop(), heads.pop()
                if node.side == "left" and dependent == end - 2:
                    used.left_heads[start, end] = 1
                    dependent, head = head, dependent
                used.spans[start, end] = used.arcs[dependent, head] = 1
            heads.append(head)
        used.arcs[heads[0], heads[0]] = 1
        return used

    def weigh(self, table: Any, place: Any) -> float:
        """Return the weight of a choice of `ScoredGrammar`."""
        return float(getattr(self, table)[place])


class ScoredGrammar(Grammar):
    """A category is a start, an end and a head. Each choice names a place in `Scores`."""

    def terminals(self, sheet: LeadSheet) -> range:
        return range(len(sheet.chords))

    def leaf(self, terminal: int) -> Iterator[Rule]:
        yield Rule((terminal, terminal + 1, terminal))

    def combine(self, left: Any, right: Any) -> Iterator[Rule]:
        (start, _, first), (_, end, second) = left, right
        span = "spans", (start, end)
        yield Rule((start, end, second), span, ("arcs", (first, second)), head="right")
        if first == end - 2:
            choices = ("left_heads", (start, end)), ("arcs", (second, first))
            yield Rule((start, end, first), span, *choices, head="left")

    def start(self, category: Any) -> Iterator[Rule]:
        yield Rule(START, ("arcs", (category[2], category[2])))
