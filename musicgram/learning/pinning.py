"""Keeping all the pieces of one job on one engine.

NumPy and the compiled chart differ in the last bits of a sum, and a process changes over after so
much work of its own. Left to that, a result would depend on how the work was shared out.
"""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import partial

from musicgram.music.sheet import LeadSheet
from musicgram.parsing import engine

_PLENTY = 10**18
_PINNED = ContextVar("pinned", default=False)


def pinned[T, R](work: Callable[[T], R], items: float) -> Callable[[T], R]:
    """Return `work` on the engine that suits a whole job of so many chart `items`."""
    return partial(_on, work, _PLENTY if items >= engine.ITEMS_BEFORE_COMPILING else -_PLENTY)


def items_in(sheets: Iterable[LeadSheet]) -> int:
    """Return about how many items the charts of some tunes have."""
    return sum(len(sheet.chords) ** 2 // 2 for sheet in sheets)


def _on[T, R](work: Callable[[T], R], shift: int, item: T) -> R:
    shift *= not _PINNED.get()  # a job inside another keeps that one's engine
    engine.expect(shift)
    try:
        with _PINNED.set(True):
            return work(item)
    finally:
        engine.expect(-shift)
