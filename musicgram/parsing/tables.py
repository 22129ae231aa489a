"""A grammar's answers, numbered and remembered, so that arrays can stand in for them."""

from array import array
from collections.abc import Hashable
from itertools import repeat
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from musicgram.grammar.base import Choice, Grammar, Rule, Weights, ask
from musicgram.music.tree import Side
from musicgram.parsing.semirings import Semiring

T = TypeVar("T", bound=Hashable)
Numbers = NDArray[np.intp]

HEADS: tuple[Side | None, ...] = (None, "left", "right")


class Numbering(dict[T, int], Generic[T]):
    """Gives each value that is looked up the next free number. `listed` is the way back."""

    def __init__(self) -> None:
        self.listed: list[T] = []

    def __missing__(self, value: T) -> int:
        self[value] = number = len(self.listed)
        self.listed.append(value)
        return number


class RuleTable:
    """The rules that a grammar has yielded so far. It grows as sequences need more of them.

    Attributes
    ----------
    parents, heads, recipes
        For each rule: the number of its parent in `categories`, of its head in `HEADS`, and of
        its tuple of choices in `choices`.
    """

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.categories: Numbering[Hashable] = Numbering()
        self.choices: Numbering[tuple[Choice, ...]] = Numbering()
        self.parents, self.heads, self.recipes = array("q"), array("b"), array("q")
        self._bounds = array("q", [0])  # the rules of answer a are bounds[a] to bounds[a + 1]
        self._leaves: dict[Hashable, int] = {}
        self._starts: dict[int, int] = {}
        self._pairs: dict[int, int] = {}

    def leaf(self, terminal: Hashable) -> range:
        """Return the rules that yield `terminal`."""
        answer = self._leaves.get(terminal)
        if answer is None:
            answer = self._leaves[terminal] = self._record(ask(self.grammar.leaf, terminal))
        return self._rules(answer)

    def start(self, category: int) -> range:
        """Return the start rules of a category."""
        if category not in self._starts:
            rules = ask(self.grammar.start, self.categories.listed[category])
            self._starts[category] = self._record(rules)
        return self._rules(self._starts[category])

    def combine(self, left: int, right: int) -> range:
        """Return the rules that yield two categories."""
        return self._rules(self._answer(left << 32 | right))

    def combine_all(self, left: Numbers, right: Numbers) -> tuple[Numbers, Numbers]:
        """Return, for each pair of categories, its first rule and its number of rules."""
        pairs = (left << 32 | right).ravel().tolist()
        found = np.fromiter(map(self._pairs.get, pairs, repeat(-1)), np.intp, len(pairs))
        for new in np.flatnonzero(found < 0).tolist():
            found[new] = self._answer(pairs[new])
        first = take(self._bounds, found)
        return first, take(self._bounds, found + 1) - first

    def _rules(self, answer: int) -> range:
        return range(self._bounds[answer], self._bounds[answer + 1])

    def _answer(self, pair: int) -> int:
        answer = self._pairs.get(pair)
        if answer is None:
            listed = self.categories.listed
            rules = ask(self.grammar.combine, listed[pair >> 32], listed[pair & 0xFFFFFFFF])
            answer = self._pairs[pair] = self._record(rules)
        return answer

    def _record(self, rules: list[Rule]) -> int:
        for rule in rules:
            self.parents.append(self.categories[rule.parent])
            self.heads.append(HEADS.index(rule.head))
            self.recipes.append(self.choices[rule.choices])
        self._bounds.append(len(self.parents))
        return len(self._bounds) - 2


class RuleValues:
    """The values of a table's rules in one semiring, worked out when first needed."""

    def __init__(self, table: RuleTable, weights: Weights, semiring: Semiring[Any]) -> None:
        self.table, self._weights, self._semiring = table, weights, semiring
        self._values = np.empty(0, semiring.dtype)
        self._known = np.empty(0, bool)

    def __getitem__(self, rules: Numbers) -> NDArray[Any]:
        choices = self.table.choices.listed
        if len(self._known) < len(choices):
            room = 2 * len(choices) - len(self._known)
            ones = np.full(room, self._semiring.one, self._semiring.dtype)
            self._values = np.concatenate([self._values, ones])
            self._known = np.concatenate([self._known, np.zeros(room, bool)])
        recipes = take(self.table.recipes, rules)
        known = self._known[recipes]
        if not known.all():
            self._work_out(np.unique(recipes[~known]))
        return self._values[recipes]

    def _work_out(self, recipes: Numbers) -> None:
        made = list(map(self.table.choices.listed.__getitem__, recipes.tolist()))
        logs = [self._weights(*choice) for choices in made for choice in choices]
        lifted = np.array([*map(self._semiring.lift, logs)], self._semiring.dtype)
        times: Any = self._semiring.times
        times.at(self._values, np.repeat(recipes, list(map(len, made))), lifted)
        self._known[recipes] = True


def take(column: "array[int]", rows: Numbers) -> Numbers:
    """Return these `rows` of one of a table's columns."""
    return np.frombuffer(column, column.typecode)[rows]
