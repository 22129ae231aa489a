"""A grammar of few categories as matrices.

Binary rules are grouped into *slots*. The rules of one slot share their parent and one child, and
the other child is summed out once for each span instead of once for each split. With K categories a
headed grammar has 2K slots and a dense one about K², so n terminals take O(n³ slots) steps.

Unary rules never reach the chart. Their closure is multiplied into the matrices that take a cell
to the rules above it.
"""

from typing import Any, NamedTuple

import numpy as np

from musicgram.parsing.planning.tables import HEADS, Numbers, RuleTable, take
from musicgram.parsing.semirings import PROBABILITY, Array, Semiring


class Slots(NamedTuple):
    """The slots of some rules. Places are in an array of [side, category, slot], made flat."""

    parents: Numbers  # [slot]
    heads: Numbers  # [slot]
    weighted: Numbers  # [rule]: the place of the child that is summed out
    kept: Numbers  # [rule]: the place of the other


class Matrices(NamedTuple):
    """A finite grammar with weights."""

    sides: Array  # [side, category, slot]: what a left or a right child gives to the slot
    starts: Array  # [category]
    closure: Array | None = None  # [parent, child]: all chains of unary rules, the empty one too


class Finite:
    """The rules among some categories of a table, which are numbered here by their position.

    Attributes
    ----------
    rules
        The binary rules, in the order of their left and then their right child; then the unary
        rules; then the start rules. `ranges` has those three slices.
    binary, unary, starts
        Rows of parents and children, without the parents of start rules.
    """

    def __init__(
        self, table: RuleTable, categories: list[int], rules: Numbers, binary: Numbers
    ) -> None:
        self.categories, self.binary = categories, binary
        self.local = local = {category: number for number, category in enumerate(categories)}
        children = local.items() if table.grammar.has_unary_rules else ()
        unary = [(r, local[table.parents[r]], n) for c, n in children for r in table.unary(c)]
        starts = [(r, n) for c, n in local.items() for r in table.start(c)]
        listed = np.array([row[0] for row in [*unary, *starts]], np.intp)
        self.rules = np.concatenate([rules, listed])
        self.unary = np.array(unary, np.intp).reshape(-1, 3).T[1:]
        self.starts = np.array([number for _, number in starts], np.intp)
        middle = len(rules) + len(unary)
        self.ranges = slice(len(rules)), slice(len(rules), middle), slice(middle, len(self.rules))
        self.heads = take(table.heads, rules)
        self._slots: dict[bool, Slots] = {}
        self._closed: tuple[Any, Array, Matrices] | None = None

    def slots(self, by_head: bool) -> Slots:
        """Group the rules by parent, by kept child (a left head, or the right), perhaps by head."""
        if by_head not in self._slots:
            count, (parent, left, right) = len(self.categories), self.binary
            keeps_left = (parent == left) & (parent != right)
            key = parent * (count + 1) + np.where(keeps_left, count, right)
            if by_head:
                key = key * len(HEADS) + self.heads
            used = np.zeros(count * (count + 1) * (len(HEADS) if by_head else 1), bool)
            used[key] = True
            (keys,) = used.nonzero()
            slot = keys.searchsorted(key)
            as_left, as_right = left * len(keys) + slot, (count + right) * len(keys) + slot
            keys, heads = divmod(keys, len(HEADS) if by_head else 1)
            self._slots[by_head] = Slots(
                keys // (count + 1),
                heads,
                np.where(keeps_left, as_right, as_left),
                np.where(keeps_left, as_left, as_right),
            )
        return self._slots[by_head]

    def weigh(self, semiring: Any, slots: Slots, weights: Array) -> Matrices:
        """Return the matrices, given the value of each of `rules`."""
        known = self._closed
        if known and known[0] == (semiring, id(slots)) and np.array_equal(known[1], weights):
            return known[2]
        count, (binary, unary, starts) = len(self.categories), self.ranges
        bare = Matrices(zeros(semiring, 2, count, len(slots.parents)), zeros(semiring, count))
        flat = bare.sides.reshape(-1)
        semiring.plus.at(flat, slots.weighted, weights[binary])
        flat[slots.kept] = semiring.one
        semiring.plus.at(bare.starts, self.starts, weights[starts])
        if not self.unary.size:
            return bare
        chains = zeros(semiring, count, count)
        semiring.plus.at(chains, tuple(self.unary), weights[unary])
        _close(semiring, chains)
        sides = np.array([matmul(semiring, chains.T, side) for side in bare.sides])
        closed = Matrices(sides, matmul(semiring, bare.starts[None], chains)[0], chains)
        self._closed = (semiring, id(slots)), weights, closed
        return closed

    def gradient(
        self,
        semiring: Any,
        slots: Slots,
        matrices: Matrices,
        cells: Array,
        uses: Array,
        root: Array,
    ) -> Array:
        """Return the derivative by each of `rules`.

        `uses` has those by ``[side, item, slot]``, for items with these `cells`, and `root` those
        by the `starts` of the matrices.
        """
        cells, closure, by_unary = cells.T, matrices.closure, zeros(semiring, 0)
        if closure is not None:  # as the rules above see them
            cells = matmul(semiring, closure, cells)
            root = matmul(semiring, closure, root[:, None])[:, 0]
        sides = np.array([matmul(semiring, cells, side) for side in uses])
        if closure is not None:
            parents, children = self.unary
            terms = semiring.times(matrices.sides[:, parents], sides[:, children])
            by_unary = semiring.plus(
                semiring.plus.reduce(terms, axis=(0, 2), initial=semiring.zero),
                semiring.times(matrices.starts[parents], root[children]),
            )
        return np.concatenate([sides.reshape(-1)[slots.weighted], by_unary, root[self.starts]])


def zeros(semiring: Semiring[Any], *shape: int) -> Array:
    """Return an array that is full of the semiring's zero."""
    empty = np.empty(shape, semiring.dtype)
    empty.fill(semiring.zero)
    return empty


def matmul(semiring: Any, first: Array, second: Array) -> Array:
    """Multiply two matrices in a semiring."""
    if semiring is PROBABILITY:
        return first @ second
    result = zeros(semiring, len(first), second.shape[1])
    for row, values in zip(result, first, strict=True):
        (used,) = (values != semiring.zero).nonzero()
        terms = semiring.times(values[used, None], second[used])
        semiring.plus.reduce(terms, out=row, initial=semiring.zero)
    return result


def _close(semiring: Any, matrix: Array) -> None:
    """Turn a square matrix into the sum of all its powers (Floyd-Warshall-Kleene)."""
    plus, times, zero = semiring.plus, semiring.times, semiring.zero
    for via in np.count_nonzero(matrix != zero, axis=0).argsort(kind="stable").tolist():
        (rows,), (columns,) = (matrix[:, via] != zero).nonzero(), (matrix[via] != zero).nonzero()
        into = matrix[rows, via]
        if matrix[via, via] != zero:
            loops = zeros(semiring, 1)
            loops[0] = semiring.closure(matrix[via, via])
            into = times(into, loops)
        block = rows[:, None], columns
        matrix[block] = plus(matrix[block], times(into[:, None], matrix[via, columns]))
    np.fill_diagonal(matrix, plus(matrix.diagonal(), semiring.one))
