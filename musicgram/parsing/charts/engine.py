"""Choosing between running the array chart as NumPy and running it compiled.

Loading numba costs more than the chart of a usual tune. So a process starts on NumPy, and changes
over once it has about as much work behind or before it as the loading costs. The answers are the
same but for the last bits of a sum.
"""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from musicgram.music.sheet import LeadSheet
from musicgram.parsing.charts import recurrence
from musicgram.parsing.semirings import Semiring
lazy from musicgram.parsing.charts import compiled

ITEMS_BEFORE_COMPILING = 6000

_NUMBERS_IN_ITEM = 20_000  # NumPy works through so many in the time that it spends on any item
_COMPILED = {
    (np.maximum, np.add, -np.inf, 0): "Best",
    (np.add, np.multiply, 0, 1): "Sums",
    (np.logaddexp, np.add, -np.inf, 0): "Logs",
}


@dataclass
class _Work:
    items: float = 0


_process = _Work()
_PIECE: ContextVar[_Work | None] = ContextVar("work", default=None)


def expect(items: int, numbers: int = 0) -> None:
    """Count work that is about to be done: so many items, and numbers in all their sums."""
    (_PIECE.get() or _process).items += items + numbers // _NUMBERS_IN_ITEM


def is_compiling(ahead: int = 0) -> bool:
    """Tell whether there is enough work to pay for numba, with so many more items `ahead`."""
    return (_PIECE.get() or _process).items + ahead >= ITEMS_BEFORE_COMPILING


def engine(semiring: Semiring[Any]) -> tuple[ModuleType, Any]:
    """Return the module to run, and the `ops` to pass to it."""
    if is_compiling() and np.dtype(semiring.dtype) == float:
        operations: Any = semiring.plus, semiring.times, semiring.zero, semiring.one
        if operations in _COMPILED:
            return compiled, getattr(compiled, _COMPILED[operations])()
    return recurrence, semiring


def pinned[T, R](work: Callable[[T], R], items: float) -> Callable[[T], R]:
    """Have each call of `work` count for itself, starting from the `items` of the whole job.

    If each process counted, the last bits of a result would depend on how the job was shared out.
    """
    outer = _PIECE.get()
    return partial(_on, work, max(items, outer.items if outer else 0))


def items_in(sheets: Iterable[LeadSheet]) -> int:
    """Return about how many items the charts of some tunes have."""
    return sum(len(sheet.chords) ** 2 // 2 for sheet in sheets)


def _on[T, R](work: Callable[[T], R], items: float, item: T) -> R:
    with _PIECE.set(_Work(items)):
        return work(item)
