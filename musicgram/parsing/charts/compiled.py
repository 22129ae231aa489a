"""The array chart under numba, for floats with (maximum, add), (add, multiply) or logs of those.

numba renews its cache only when this file changes: clear it after you edit `recurrence`.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any, NamedTuple, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import overload

from musicgram.parsing.charts import recurrence
from musicgram.parsing.charts.recurrence import Outside, Problem, Workspace
from musicgram.parsing.planning.skeletons import Graph
from musicgram.parsing.semirings import Array

# Nothing here allocates, so references need no counting. Sums may be reordered to run in parallel.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}


class Best(NamedTuple):
    """Each kind of arithmetic is a type, so that it is compiled on its own and when needed."""

    zero: float = -math.inf
    one: float = 0.0


class Sums(NamedTuple):
    zero: float = 0.0
    one: float = 1.0


class Logs(NamedTuple):
    zero: float = -math.inf
    one: float = 0.0


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's own cache ends the job if the disk is full."""

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)


def compile_loops[F: Callable[..., Any]](function: F, allocates: bool = True) -> F:
    """Compile a function when it is first called, and keep it on disk if that can be done."""
    loops = numba.njit(nogil=True, **_OPTIONS | {"_nrt": allocates})(function)
    with suppress(RuntimeError):  # there is nowhere to write
        loops._cache = _Cache(function)  # as ``cache=True`` does
    return cast(F, loops)


def compile_part[F: Callable[..., Any]](function: F) -> F:
    """Let compiled loops call a function that neither allocates nor returns an array."""
    _instead_of(function)(function)
    return function


def _by_type(original: Callable[..., Any], choose: Callable[..., Any]) -> None:
    """Have compiled code call what `choose` gives for the types, wherever it calls `original`."""
    options = _OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    overload(original, options, strict=False)(choose)


def _instead_of[F](original: Callable[..., Any]) -> Callable[[F], F]:
    def register(loops: F) -> F:
        _by_type(original, lambda *_: loops)
        return loops

    return register


def _plus(ops: Any, a: float, b: float) -> float:
    raise TypeError("only compiled code can call this")


def _times(ops: Any, a: float, b: float) -> float:
    raise TypeError("only compiled code can call this")


_PLUS = {
    Best: lambda ops, a, b: b if b > a else a,
    Sums: lambda ops, a, b: a + b,
    Logs: lambda ops, a, b: np.logaddexp(a, b),
}
_TIMES = {Sums: lambda ops, a, b: a * b} | dict.fromkeys((Best, Logs), lambda ops, a, b: a + b)
_by_type(_plus, lambda ops, a, b: _PLUS[ops.instance_class])
_by_type(_times, lambda ops, a, b: _TIMES[ops.instance_class])


@_instead_of(recurrence.gather)
def _gather(ops: Any, graph: Graph, problem: Problem, work: Workspace, item: int) -> int:
    children, links, edges, weights = work.children, work.links, work.edges, problem.weights
    if len(graph.bounds):
        first = graph.bounds[item]
        count = graph.bounds[item + 1] - first
        for edge in range(count):
            children[0, edge] = graph.children[0, first + edge]
            children[1, edge] = graph.children[1, first + edge]
            links[0, edge], edges[edge] = first + edge, weights[first + edge]
        return int(count)
    start, end, spans = graph.spans[item, 0], graph.spans[item, 1], graph.of_span
    count = end - start - 1
    for edge in range(count):
        split, weight = start + 1 + edge, ops.one
        children[0, edge] = graph.item_at[start, split]
        children[1, edge] = graph.item_at[end, split]
        for factor in range(len(spans)):
            link = graph.of_split[factor, spans[factor, start, split], spans[factor, split, end]]
            links[factor, edge], weight = link, _times(ops, weight, weights[link])
        edges[edge] = weight
    return int(count)


@_instead_of(recurrence.join)
def _join(ops: Any, problem: Problem, work: Workspace, item: int, count: int, side: int) -> None:
    slots, lefts, rights, cells = work.slots, work.lefts, work.rights, work.cells
    places, children = work.places, work.children
    for slot in range(len(slots)):
        slots[slot] = ops.zero
    for edge in range(count):
        left, right = places[0, children[0, edge]], places[1, children[1, edge]]
        weight = work.edges[edge]
        for slot in range(len(slots)):
            term = _times(ops, _times(ops, lefts[left, slot], rights[right, slot]), weight)
            slots[slot] = _plus(ops, slots[slot], term)
    for category in range(cells.shape[1]):
        cells[item, category] = ops.zero
    for slot in range(len(slots)):
        parent, term = problem.slot_parent[slot], problem.agreement[side, slot]
        cells[item, parent] = _plus(ops, cells[item, parent], _times(ops, slots[slot], term))


@_instead_of(recurrence.project)
def _project(ops: Any, cell: Array, matrix: Array, out: Array) -> None:
    for slot in range(len(out)):
        out[slot] = ops.zero
    for category in range(len(cell)):
        value = cell[category]
        if value != ops.zero:
            for slot in range(len(out)):
                out[slot] = _plus(ops, out[slot], _times(ops, value, matrix[category, slot]))


@_instead_of(recurrence.pull)
def _pull(ops: Any, problem: Problem, work: Workspace, outside: Outside, item: int) -> None:
    for category in range(work.cells.shape[1]):
        total = ops.zero
        if work.cells[item, category] != ops.zero:
            total = outside.cells[item, category]
            for side in range(2):
                given, passed = problem.sides[side, category], outside.sides[side, item]
                for slot in range(len(given)):
                    total = _plus(ops, total, _times(ops, given[slot], passed[slot]))
        outside.cells[item, category] = total


@_instead_of(recurrence.pass_down)
def _pass_down(
    ops: Any, problem: Problem, work: Workspace, outside: Outside, item: int, count: int, side: int
) -> None:
    slots = work.slots
    for slot in range(len(slots)):
        above = outside.cells[item, problem.slot_parent[slot]]
        slots[slot] = _times(ops, above, problem.agreement[side, slot])
    for edge in range(count):
        first, second, weight = work.children[0, edge], work.children[1, edge], work.edges[edge]
        left, right, uses = work.lefts[first], work.rights[second], ops.zero
        to_left, to_right = outside.sides[0, first], outside.sides[1, second]
        for slot in range(len(slots)):
            above = _times(ops, weight, slots[slot])
            passed = _times(ops, above, right[slot])
            to_left[slot] = _plus(ops, to_left[slot], passed)
            to_right[slot] = _plus(ops, to_right[slot], _times(ops, above, left[slot]))
            uses = _plus(ops, uses, _times(ops, passed, left[slot]))
        for factor in range(len(work.links)):
            link = work.links[factor, edge]
            outside.links[link] = _plus(ops, outside.links[link], uses)


compile_part(recurrence.align_edges)
compile_part(recurrence.normalise)


def _entry[F: Callable[..., Any]](function: F) -> F:
    """Compile a function of `recurrence`, with its cache tied to this file."""
    code = function.__code__.replace(co_filename=__file__)
    return compile_loops(cast(F, FunctionType(code, function.__globals__)), allocates=False)


fill = _entry(recurrence.fill)
fill_outside = _entry(recurrence.fill_outside)
trace = _entry(recurrence.trace)
