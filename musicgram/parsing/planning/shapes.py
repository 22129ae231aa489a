"""The shapes of grammar that are quick to parse, found by asking the grammar.

*Spanwise*: each span of the sequence has one category, however it is split. The grammar then
only adds a weight to each split. The rhythm grammar is one, and so is any grammar that is always
right-headed.

*Finite*: the categories that can grow from the sequence's terminals are few, as with headed rules
over chords.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from musicgram.parsing.planning.finite import Finite
from musicgram.parsing.planning.tables import Numbering, Numbers, RuleTable, take

MAX_FINITE_CATEGORIES = 300
MAX_SPAN_CATEGORIES = 6000
MAX_SPAN_PAIRS = 5_000_000

_CLOSURES_KEPT = 100
_AT_ONCE = 48  # up to so many terminals, all splits are checked in one block


class Spanwise(NamedTuple):
    """A spanwise grammar on one sequence. Categories are numbered as in `categories`."""

    categories: Numbers  # their numbers in the table
    of_span: Numbers  # [start, end] -> category
    pairs: Numbers  # the categories that meet at some split, as left * len(categories) + right
    rules: Numbers  # the rule of each pair
    leaf_rules: Numbers
    start_rules: Numbers


def as_spanwise(table: RuleTable, terminals: Sequence[Hashable]) -> Spanwise | None:
    """Tabulate the grammar as a spanwise one, or return None if it is not or is too large."""
    if table.grammar.has_unary_rules:
        return None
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
        if len(numbers) > MAX_SPAN_CATEGORIES:
            return None

    # Then check the guess against every other split.
    count = len(numbers)
    expected = np.full(count * count, -1, np.int16)
    for done, (lefts, rights, wholes) in enumerate(_splits(of_span)):
        if done % 64 == 63 and np.count_nonzero(expected >= 0) > MAX_SPAN_PAIRS:
            return None
        places = lefts * count + rights
        earlier = expected[places]
        expected[places] = wholes
        if ((expected[places] != wholes) | (earlier != wholes) & (earlier >= 0)).any():
            return None
    (met,) = np.nonzero(expected >= 0)
    if len(met) > MAX_SPAN_PAIRS:
        return None
    known = np.array(numbers.listed)
    found, pair = table.combine_all(known[met // count], known[met % count])
    if len(pair) != len(met) or (pair != np.arange(len(met))).any():
        return None
    if (take(table.parents, found) != known[expected[met]]).any():
        return None
    starts = np.array(table.start(numbers.listed[column[0]]), np.intp)
    return Spanwise(known, of_span, met, found, np.array(leaf_rules), starts)


def _splits(of_span: Numbers) -> Iterator[Any]:
    """Yield the categories of the children and the whole at every split, a block at a time."""
    size = len(of_span) - 1
    if size <= _AT_ONCE:
        yield of_span.ravel()[_places(size)]
        return
    # The middle splits have the most pairs, so too many are noticed early.
    for split in sorted(range(1, size), key=lambda split: abs(2 * split - size)):
        yield (
            of_span[:split, split, None],
            of_span[split, split + 1 :],
            of_span[:split, split + 1 :],
        )


@cache
def _places(size: int) -> Numbers:
    start, split, end = np.ogrid[: size + 1, : size + 1, : size + 1]
    start, split, end = ((start < split) & (split < end)).nonzero()
    return np.array([start, split, start]) * (size + 1) + [split, end, end]


def as_finite(table: RuleTable, terminals: Sequence[Hashable]) -> tuple[Finite, Numbers] | None:
    """Tabulate the grammar as a finite one, or return None if it has too many categories.

    Its leaves are rows of rule, category and terminal. Categories are in the order in which they
    first appear; with unary rules in a fixed one, so that their closure serves many sequences.
    """
    answers = [table.leaf(terminal) for terminal in terminals]
    leaf_rules = np.fromiter(chain.from_iterable(answers), np.intp)
    positions = np.arange(len(answers)).repeat([*map(len, answers)])
    categories = take(table.parents, leaf_rules).tolist()
    known = list(dict.fromkeys(categories))
    while len(known) <= MAX_FINITE_CATEGORIES:
        if table.grammar.has_unary_rules:
            if new := _unary_parents(table, known):
                known += new
                continue
            known.sort(key=lambda category: repr(table.categories.listed[category]))
        if tuple(known) not in table.shapes:
            numbers = np.array(known, np.intp)
            rules, pair = table.combine_all(numbers[:, None], numbers)
            parents = take(table.parents, rules)
            local = np.full(len(table.categories), -1)
            local[numbers] = np.arange(len(known))
            if (parent := local[parents]).min(initial=0) < 0:
                known += dict.fromkeys(parents[parent < 0].tolist())
                continue
            binary = np.array([parent, *divmod(pair, len(known) or 1)])
            if len(table.shapes) >= (_CLOSURES_KEPT if table.grammar.has_unary_rules else 1):
                table.shapes.clear()
            table.shapes[*known] = Finite(table, known, rules, binary)
        finite: Finite = table.shapes[*known]
        own = np.fromiter(map(finite.local.__getitem__, categories), np.intp)
        return finite, np.array([leaf_rules, own, positions])
    return None


def _unary_parents(table: RuleTable, known: list[int]) -> list[int]:
    parents = {table.parents[rule] for child in known for rule in table.unary(child)}
    return list(parents.difference(known))
