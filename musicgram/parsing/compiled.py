"""The array chart under numba, for floats with (maximum, add) or (add, multiply).

`ops` is True for the first pair and False for the second. numba renews its cache only when this
file changes, so touch it after you edit `recurrence`.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import overload, register_jitable

from musicgram.parsing import recurrence
from musicgram.parsing.recurrence import Array, Problem, Workspace

F = TypeVar("F", bound=Callable[..., Any])


def _compile(function: F) -> F:
    try:
        return cast(F, numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:  # there is nowhere to write the cache
        return cast(F, numba.njit(nogil=True)(function))


def _instead_of(original: Callable[..., None]) -> Callable[[F], F]:
    """Have compiled code call the decorated loops wherever it calls `original`."""

    def register(loops: F) -> F:
        overload(original, strict=False)(lambda *_: loops)
        return loops

    return register


@_instead_of(recurrence.weigh_splits)
def _weigh_splits(ops: bool, problem: Problem, work: Workspace, start: int, end: int) -> None:
    spans, tables, splits = problem.of_span, problem.of_split, work.splits
    for split in range(start + 1, end):
        total = 0.0 if ops else 1.0
        for factor in range(len(spans)):
            weight = tables[factor, spans[factor, start, split], spans[factor, split, end]]
            total = total + weight if ops else total * weight
        splits[split] = total


@_instead_of(recurrence.join)
def _join(ops: bool, problem: Problem, work: Workspace, start: int, end: int) -> None:
    slots, lefts, rights, cells = work.slots, work.lefts, work.rights, work.cells
    row = work.rows[start]
    zero = -math.inf if ops else 0.0
    for slot in range(len(slots)):
        slots[slot] = zero
    for split in range(start + 1, end):
        weight = work.splits[split]
        if ops:
            for slot in range(len(slots)):
                term = lefts[row + split, slot] + rights[split, slot] + weight
                slots[slot] = term if term > slots[slot] else slots[slot]
        else:
            for slot in range(len(slots)):
                slots[slot] += lefts[row + split, slot] * rights[split, slot] * weight
    for category in range(cells.shape[1]):
        cells[row + end, category] = zero
    for slot in range(len(slots)):
        parent = problem.slot_parent[slot]
        before = cells[row + end, parent]
        cells[row + end, parent] = max(before, slots[slot]) if ops else before + slots[slot]


@_instead_of(recurrence.project)
def _project(ops: bool, cell: Array, matrix: Array, out: Array) -> None:
    zero = -math.inf if ops else 0.0
    for slot in range(len(out)):
        out[slot] = zero
    for category in range(len(cell)):
        value = cell[category]
        if value == zero:
            continue
        if ops:
            for slot in range(len(out)):
                term = value + matrix[category, slot]
                out[slot] = term if term > out[slot] else out[slot]
        else:
            for slot in range(len(out)):
                out[slot] += value * matrix[category, slot]


for _function in (recurrence.fill, recurrence.trace, recurrence.align_splits, recurrence.normalise):
    register_jitable(_function)


@_compile
def fill(ops: bool, problem: Problem, work: Workspace, scaled: bool) -> bool:
    """Run `recurrence.fill`."""
    return recurrence.fill(ops, problem, work, scaled)


@_compile
def trace(
    ops: bool, problem: Problem, work: Workspace, rules: Array, weights: Array, steps: Array
) -> None:
    """Run `recurrence.trace`."""
    recurrence.trace(ops, problem, work, rules, weights, steps)
