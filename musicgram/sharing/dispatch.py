"""Feeding joblib with batches of items, no faster than the results are taken."""

import os
import warnings
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

from joblib import Parallel, delayed

from musicgram.sharing.parcels import Parcel, carry_out, pack, receive
lazy from musicgram.sharing.cluster import cluster
lazy from musicgram.sharing.local import local_pool

_SECONDS, _LARGEST = 0.1, 100  # how long a batch should take, and the most items in one
_AHEAD = 8  # batches for each worker


class _Batches:
    """The calls that wait for joblib.

    joblib would take items on its own threads, and go on while results pile up. So they are taken
    here, one batch for each that is done. If the calls run out for a while, joblib starts anew.
    """

    def __init__(self, task: Callable[[Parcel], Any], items: Iterator[Any], room: int) -> None:
        self._task, self._items, self._room, self._size = task, items, room, 1
        self.waiting: deque[Any] = deque()
        self.failure: Exception | None = None
        self._fill()

    def __iter__(self) -> Iterator[Any]:
        while self.waiting:
            yield self.waiting.popleft()

    def done(self, seconds: float) -> None:
        """Make room for a batch, whose size is to suit items of so many `seconds`."""
        self._room += 1
        self._size = max(1, min(int(_SECONDS / max(seconds, 1e-9)), self._size + 2, _LARGEST))
        self._fill()

    def _fill(self) -> None:
        while self._room and not self.failure:
            batch: list[Any] = []
            try:
                batch.extend(islice(self._items, self._size))
            except Exception as error:
                self.failure = error
            if not batch:
                return
            self.waiting.append(delayed(self._task)(pack(batch)))
            self._room -= 1


def dispatched[T, R](work: Callable[[T], R], items: Iterator[T], jobs: int | str) -> Generator[R]:
    """Yield the results from so many processes, or from the dask cluster at an address."""
    token, parcel = os.urandom(16), pack(work)
    if isinstance(jobs, str):  # a worker may join at any time, so each batch has the work
        pool, task = cluster(jobs), partial(carry_out, token, parcel)
    else:
        pool = local_pool(jobs, partial(receive, token, parcel))
        task = partial(carry_out, token, None)
    with pool as backend:
        parallel = Parallel(backend.count, backend, "generator", batch_size=1)
        batches = _Batches(task, items, _AHEAD * backend.count)
        warned: dict[Any, Any] = {}
        while batches.waiting:
            with _closing(parallel(iter(batches))) as results:
                for outcomes, seconds in results:
                    batches.done(seconds)
                    yield from (outcome.delivered(warned) for outcome in outcomes.open())
        if batches.failure:
            raise batches.failure


@contextmanager
def _closing(results: Generator[Any]) -> Iterator[Iterator[Any]]:
    close = weakref.finalize(results, _close, results)  # at exit too, while Python is still whole
    try:
        yield results
    finally:
        close()


def _close(results: Generator[Any]) -> None:
    with warnings.catch_warnings(action="ignore"):  # that unused results are thrown away
        results.close()
