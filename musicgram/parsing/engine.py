"""Choosing between running the array chart as NumPy and running it compiled.

Loading numba costs more than the chart of a usual tune. So a process starts on NumPy, and changes
over once it has about as much work behind or before it as the loading costs. The answers are the
same either way.
"""

from types import ModuleType
from typing import Any

import numpy as np

from musicgram.parsing import recurrence
from musicgram.parsing.semirings import Semiring
lazy from musicgram.parsing import compiled

ITEMS_BEFORE_COMPILING = 6000

_NUMBERS_IN_ITEM = 20_000  # NumPy works through so many in the time that it spends on any item
_COMPILED = {
    (np.maximum, np.add, -np.inf, 0): "Best",
    (np.add, np.multiply, 0, 1): "Sums",
    (np.logaddexp, np.add, -np.inf, 0): "Logs",
}
_items = 0


def expect(items: int, numbers: int = 0) -> None:
    """Count work that is about to be done: so many items, and numbers in all their sums."""
    global _items
    _items += items + numbers // _NUMBERS_IN_ITEM


def is_compiling(ahead: int = 0) -> bool:
    """Tell whether there is enough work to pay for numba, with so many more items `ahead`."""
    return _items + ahead >= ITEMS_BEFORE_COMPILING


def engine(semiring: Semiring[Any]) -> tuple[ModuleType, Any]:
    """Return the module to run, and the `ops` to pass to it."""
    if is_compiling() and np.dtype(semiring.dtype) == float:
        operations: Any = semiring.plus, semiring.times, semiring.zero, semiring.one
        if operations in _COMPILED:
            return compiled, getattr(compiled, _COMPILED[operations])()
    return recurrence, semiring
