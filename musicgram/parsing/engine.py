"""Choosing between running the array chart as NumPy and running it compiled.

Loading numba costs more than the chart of a usual tune. So a process starts on NumPy, and changes
over once it has about as much work behind or before it as the loading costs. The answers are the
same either way.
"""

from types import ModuleType
from typing import Any

import numpy as np

from musicgram.parsing import recurrence
from musicgram.parsing.recurrence import Problem
from musicgram.parsing.semirings import Semiring

SPANS_BEFORE_COMPILING = 6000

_NUMBERS_IN_SPAN = 20_000  # NumPy works through so many in the time that it spends on any span
_COMPILED = {(np.maximum, np.add, -np.inf): True, (np.add, np.multiply, 0.0): False}
_spans = 0


def engine(semiring: Semiring[Any], problem: Problem | None = None) -> tuple[ModuleType, Any]:
    """Return the module to run, and the `ops` to pass to it. `problem` counts as work done."""
    global _spans
    operations: Any = semiring.plus, semiring.times, semiring.zero
    if np.dtype(semiring.dtype) == float and operations in _COMPILED:
        if problem:
            size, (count, slots) = len(problem.leaves), problem.as_left.shape
            _spans += size * size // 2 * (1 + slots * (2 * count + size // 3) // _NUMBERS_IN_SPAN)
        if _spans >= SPANS_BEFORE_COMPILING:
            from musicgram.parsing import compiled

            return compiled, _COMPILED[operations]
    return recurrence, semiring
