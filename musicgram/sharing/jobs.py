"""The one way in which work is shared out. With one job, nothing of joblib is imported."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice

lazy import joblib

from musicgram.errors import InputError
lazy from musicgram.sharing.dispatch import dispatched
lazy from musicgram.sharing.parcels import one_thread

type Jobs = int | str | None
"""So many processes, -1 for one on each core, or the address of a dask scheduler.

None stands for what the `workers` block around it says, or else for 1.
"""

_JOBS: ContextVar[int | str] = ContextVar("jobs", default=1)


def share_out[T, R](work: Callable[[T], R], items: Iterable[T], jobs: Jobs = None) -> Generator[R]:
    """Yield ``work(item)`` for each item, in order. Only a few items are taken ahead.

    Each call has one thread, so that its sums do not depend on `jobs`. Its warnings and its error
    arrive in their turn. A worker unpickles `work` once, so that is the place for a model. It may
    be given an item twice, so `work` should write no file.

    Examples
    --------
    >>> list(share_out(len, ["Dm7", "G7"]))
    [3, 2]
    """
    return _results(work, iter(items), _checked(jobs))


@contextmanager
def workers(jobs: Jobs) -> Iterator[None]:
    """Give `jobs` to each `share_out` in the block that names none, as in a model's ``fit``."""
    with _JOBS.set(_checked(jobs)):
        yield


def _results[T, R](work: Callable[[T], R], items: Iterator[T], jobs: int | str) -> Generator[R]:
    if jobs != 1:
        ahead: list[T] = []
        try:
            ahead.extend(islice(items, 2))
        except Exception:
            yield from _results(work, iter(ahead), 1)
            raise
        items = chain(ahead, items)
        if len(ahead) > 1 or isinstance(jobs, str):
            yield from dispatched(work, items, jobs)
            return
    for item in items:
        with one_thread(), workers(jobs):
            result = work(item)
        yield result


def _checked(jobs: Jobs) -> int | str:
    if jobs is None:
        return _JOBS.get()
    if not (isinstance(jobs, str) or (isinstance(jobs, int) and (jobs > 0 or jobs == -1))):
        raise InputError(f"jobs cannot be {jobs!r}. Give 1 or more, -1, or a dask address.")
    return joblib.cpu_count() if jobs == -1 else jobs
