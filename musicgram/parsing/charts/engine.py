"""Choosing between running the array chart as NumPy and running it compiled.

Loading numba costs more than the chart of a usual tune. So a process starts on NumPy, and changes
over once it has about as much work behind or before it as the loading costs. The answers are the
same but for the last bits of a sum.
"""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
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
_PINNED: ContextVar[bool | None] = ContextVar("compiling", default=None)
_items = 0


def expect(items: int, numbers: int = 0) -> None:
    """Count work that is about to be done: so many items, and numbers in all their sums."""
    global _items
    _items += items + numbers // _NUMBERS_IN_ITEM


def is_compiling(ahead: int = 0) -> bool:
    """Tell whether there is enough work to pay for numba, with so many more items `ahead`."""
    choice = _PINNED.get()
    return _items + ahead >= ITEMS_BEFORE_COMPILING if choice is None else choice


def engine(semiring: Semiring[Any]) -> tuple[ModuleType, Any]:
    """Return the module to run, and the `ops` to pass to it."""
    if is_compiling() and np.dtype(semiring.dtype) == float:
        operations: Any = semiring.plus, semiring.times, semiring.zero, semiring.one
        if operations in _COMPILED:
            return compiled, getattr(compiled, _COMPILED[operations])()
    return recurrence, semiring


def pinned[T, R](work: Callable[[T], R], items: float) -> Callable[[T], R]:
    """Return `work` on the engine that suits a whole job of so many `items`.

    Left to each process, the last bits of a result would depend on how the job was shared out.
    """
    return partial(_on, work, items >= ITEMS_BEFORE_COMPILING)


def items_in(sheets: Iterable[LeadSheet]) -> int:
    """Return about how many items the charts of some tunes have."""
    return sum(len(sheet.chords) ** 2 // 2 for sheet in sheets)


def _on[T, R](work: Callable[[T], R], compiling: bool, item: T) -> R:
    outer = _PINNED.get()  # a job inside another keeps that one's engine
    with _PINNED.set(compiling if outer is None else outer):
        return work(item)
