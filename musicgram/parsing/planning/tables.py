"""A grammar's answers, numbered and remembered, so that arrays can stand in for them."""

from array import array
from collections.abc import Callable, Hashable
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from musicgram.grammar.base import Choice, Grammar, Rule, Weights, ask
from musicgram.music.tree import Side
from musicgram.parsing.semirings import Semiring

Numbers = NDArray[np.intp]

HEADS: tuple[Side | None, ...] = (None, "left", "right")

# A pair of categories goes by left * _APART + right. With a power of 2, their hashes would collide.
_APART = 2_654_435_761


class Numbering[T: Hashable](dict[T, int]):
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
        its tuple of choices in `choices`. Their contexts are passed through `rename`.
    shapes
        The finite shapes that were last made from it, by their categories, to be used again.
    """

    def __init__(self, grammar: Grammar, rename: Callable[[Any], Hashable] | None = None) -> None:
        self.grammar, self._rename = grammar, rename
        self.shapes: dict[tuple[int, ...], Any] = {}
        self.categories: Numbering[Hashable] = Numbering()
        self.choices: Numbering[tuple[Choice, ...]] = Numbering()
        self.parents, self.heads, self.recipes = array("q"), array("b"), array("q")
        self._bounds = array("q", [0])  # the rules of answer a are bounds[a] to bounds[a + 1]
        self._leaves: dict[Hashable, int] = {}
        self._starts: dict[int, int] = {}
        self._unary: dict[int, int] = {}
        self._pairs: dict[int, int] = {}

    def leaf(self, terminal: Hashable) -> range:
        """Return the rules that yield `terminal`."""
        answer = self._leaves.get(terminal)
        if answer is None:
            answer = self._leaves[terminal] = self._record(ask(self.grammar.leaf, terminal))
        return self._rules(answer)

    def start(self, category: int) -> range:
        """Return the start rules of a category."""
        return self._above(category, self._starts, self.grammar.start)

    def unary(self, child: int) -> range:
        """Return the unary rules that yield a category."""
        return self._above(child, self._unary, self.grammar.unary)

    def combine(self, left: int, right: int) -> range:
        """Return the rules that yield two categories."""
        return self._rules(self._answer(left * _APART + right))

    def combine_all(self, left: Numbers, right: Numbers) -> tuple[Numbers, Numbers]:
        """Return the rules that yield some pairs of categories, and the position of each's pair."""
        pairs = (left * _APART + right).ravel().tolist()
        found = np.fromiter(map(self._pairs.get, pairs, repeat(-1)), np.intp, len(pairs))
        for new in np.flatnonzero(found < 0).tolist():
            found[new] = self._answer(pairs[new])
        first = take(self._bounds, found)
        return runs(first, take(self._bounds, found + 1) - first)

    def _above(self, category: int, answers: dict[int, int], method: Any) -> range:
        if category not in answers:
            answers[category] = self._record(ask(method, self.categories.listed[category]))
        return self._rules(answers[category])

    def _rules(self, answer: int) -> range:
        return range(self._bounds[answer], self._bounds[answer + 1])

    def _answer(self, pair: int) -> int:
        answer = self._pairs.get(pair)
        if answer is None:
            listed = self.categories.listed
            rules = ask(self.grammar.combine, listed[pair // _APART], listed[pair % _APART])
            answer = self._pairs[pair] = self._record(rules)
        return answer

    def _record(self, rules: list[Rule]) -> int:
        for rule in rules:
            self.parents.append(self.categories[rule.parent])
            self.heads.append(HEADS.index(rule.head))
            choices = rule.choices
            if self._rename:
                choices = tuple([(self._rename(context), outcome) for context, outcome in choices])
            self.recipes.append(self.choices[choices])
        self._bounds.append(len(self.parents))
        return len(self._bounds) - 2


class RuleValues:
    """The values of a table's rules in one semiring, worked out when first needed."""

    def __init__(self, semiring: Semiring[Any]) -> None:
        self._semiring = semiring
        self._values = np.empty(0, semiring.dtype)
        self._known = np.empty(0, bool)

    def of(self, table: RuleTable, rules: Numbers, weights: Weights) -> NDArray[Any]:
        """Return the values of some rules. `table` and `weights` must be the same each time."""
        choices = table.choices.listed
        if len(self._known) < len(choices):
            room = 2 * len(choices) - len(self._known)
            ones = np.full(room, self._semiring.one, self._semiring.dtype)
            self._values = np.concatenate([self._values, ones])
            self._known = np.concatenate([self._known, np.zeros(room, bool)])
        recipes = take(table.recipes, rules)
        known = self._known[recipes]
        if not known.all():
            new = np.unique(recipes[~known])
            self._work_out(new, [*map(choices.__getitem__, new.tolist())], weights)
        return self._values[recipes]

    def _work_out(self, recipes: Numbers, made: list[tuple[Choice, ...]], weights: Weights) -> None:
        logs = [weights(*choice) for choices in made for choice in choices]
        lifted = np.array([*map(self._semiring.lift, logs)], self._semiring.dtype)
        times: Any = self._semiring.times
        times.at(self._values, np.repeat(recipes, list(map(len, made))), lifted)
        self._known[recipes] = True


class Tally:
    """Counts of the rules of some tables, to be turned into counts of their choices."""

    def __init__(self) -> None:
        self._counts: dict[RuleTable, NDArray[Any]] = {}  # by recipe

    def add(self, table: RuleTable, rules: Numbers, counts: NDArray[Any]) -> None:
        """Count some rules."""
        own = self._counts.get(table, np.zeros(0))
        if len(own) < len(table.choices):
            own = self._counts[table] = np.pad(own, (0, len(table.choices)))
        np.add.at(own, take(table.recipes, rules), counts)

    def choices(self) -> dict[Choice, float]:
        """Return the count of each choice that is made at all."""
        found: dict[Choice, float] = {}
        for table, counts in self._counts.items():
            (used,) = counts.nonzero()
            for recipe, count in zip(used.tolist(), counts[used].tolist(), strict=True):
                for choice in table.choices.listed[recipe]:
                    found[choice] = found.get(choice, 0.0) + count
        return found


def take(column: array[int], rows: Numbers) -> Numbers:
    """Return these `rows` of one of a table's columns."""
    return np.frombuffer(column, column.typecode)[rows]


def runs(first: Numbers, count: Numbers) -> tuple[Numbers, Numbers]:
    """Join the runs of `count` numbers from each `first`, and say which run each number is in."""
    run = np.arange(len(count)).repeat(count)
    return (first + count - count.cumsum())[run] + np.arange(len(run)), run
