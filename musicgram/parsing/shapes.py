"""The two shapes of grammar that the array chart can use, found by asking the grammar.

*Spanwise*: each span of the sequence has one category, however it is split. The grammar then
only adds a weight to each split. The rhythm grammar is one, and so is any grammar that is always
right-headed.

*Finite*: the categories that can grow from the sequence's terminals are few, as with headed rules
over chords.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from musicgram.errors import LimitError
from musicgram.parsing.tables import Numbering, Numbers, RuleTable, take

MAX_FINITE_CATEGORIES = 300
MAX_SPAN_CATEGORIES = 6000
MAX_SPAN_PAIRS = 5_000_000


class Spanwise(NamedTuple):
    """A spanwise grammar on one sequence. Categories are numbered as in `categories`."""

    categories: list[int]  # their numbers in the table
    of_span: Numbers  # [start, end] -> category
    pairs: Numbers  # the categories that meet at some split, as left * len(categories) + right
    rules: Numbers  # the rule of each pair
    leaf_rules: Numbers
    start_rules: Numbers


class Finite(NamedTuple):
    """A finite grammar on one sequence. Categories are numbered as in `categories`."""

    categories: list[int]  # their numbers in the table
    rules: Numbers  # the binary rules, in the order of their left and then their right child
    parent: Numbers
    left: Numbers
    right: Numbers
    leaves: Numbers  # rows of rule, category and position
    starts: Numbers  # rows of rule and category


def as_spanwise(table: RuleTable, terminals: Sequence[Hashable]) -> Spanwise | None:
    """Tabulate the grammar as a spanwise one, or return None if it is not."""
    size = len(terminals)
    numbers: Numbering[int] = Numbering()
    leaf_rules: list[int] = []
    column: list[int] = []  # the categories of the spans that end here
    of_span = np.zeros((size + 1, size + 1), np.intp)
    extended: dict[int, dict[int, int]] = {}

    # Guess each span's category from one split, the one before its last terminal.
    for end, terminal in enumerate(terminals, 1):
        rules = table.leaf(terminal)
        if len(rules) != 1:
            return None
        leaf_rules.append(rules[0])
        last = table.parents[rules[0]]
        parents = extended.setdefault(last, {})
        for left in [left for left in column if left not in parents]:
            rules = table.combine(numbers.listed[left], last)
            if len(rules) != 1:
                return None
            parents[left] = numbers[table.parents[rules[0]]]
        column = [*map(parents.__getitem__, column), numbers[last]]
        of_span[:end, end] = column
        _check_size(len(numbers), MAX_SPAN_CATEGORIES, "different categories")

    # Then check the guess against every other split.
    count = len(numbers)
    expected = np.full(count * count, -1, np.int16)
    for done, split in enumerate(sorted(range(1, size), key=lambda split: abs(2 * split - size))):
        if done % 64 == 63:  # the middle splits have the most pairs, so a refusal comes early
            _check_size(int(np.count_nonzero(expected >= 0)), MAX_SPAN_PAIRS, "pairs of categories")
        places = of_span[:split, split, None] * count + of_span[split, split + 1 :]
        wholes, earlier = of_span[:split, split + 1 :], expected[places]
        expected[places] = wholes
        if ((expected[places] != wholes) | (earlier != wholes) & (earlier >= 0)).any():
            return None
    (met,) = np.nonzero(expected >= 0)
    _check_size(len(met), MAX_SPAN_PAIRS, "pairs of categories")
    known = np.array(numbers.listed)
    first, found = table.combine_all(known[met // count], known[met % count])
    if (found != 1).any() or (take(table.parents, first) != known[expected[met]]).any():
        return None
    starts = np.array(table.start(numbers.listed[column[0]]), np.intp)
    return Spanwise(numbers.listed, of_span, met, first, np.array(leaf_rules), starts)


def as_finite(table: RuleTable, terminals: Sequence[Hashable]) -> Finite | None:
    """Tabulate the grammar as a finite one, or return None if it has too many categories."""
    numbers: Numbering[int] = Numbering()
    leaves = [
        field
        for position, terminal in enumerate(terminals)
        for rule in table.leaf(terminal)
        for field in (rule, numbers[table.parents[rule]], position)
    ]
    while len(numbers) <= MAX_FINITE_CATEGORIES:
        known = np.array(numbers.listed, np.intp)
        first, found = table.combine_all(known[:, None], known)
        pair = np.repeat(np.arange(len(found)), found)
        rules = (first + found - np.cumsum(found))[pair] + np.arange(len(pair))
        local = np.full(len(table.categories), -1)
        local[known] = np.arange(len(known))
        parents = take(table.parents, rules)
        parent = local[parents]
        if parent.min(initial=0) < 0:
            for category in parents[parent < 0].tolist():
                numbers[category]
            continue
        starts = [x for c, n in numbers.items() for rule in table.start(c) for x in (rule, n)]
        return Finite(
            numbers.listed,
            rules,
            parent,
            *divmod(pair, len(known) or 1),
            np.array(leaves, np.intp).reshape(-1, 3).T,
            np.array(starts, np.intp).reshape(-1, 2).T,
        )
    return None


def _check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise LimitError(
            f"the spans of this tune have more than the limit of {limit:,} {what}. "
            "Analyse a shorter part of it."
        )
