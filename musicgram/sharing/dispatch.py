"""Feeding joblib with batches of items, no faster than the results are taken."""

import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any

import numpy as np
from joblib import Parallel, delayed, parallel_config
from joblib.externals.loky import BrokenProcessPool

from musicgram.errors import MusicgramError
from musicgram.sharing.interrupts import on_interrupt
from musicgram.sharing.parcels import carry_out, pack
lazy from musicgram.sharing.cluster import cluster

_SECONDS, _LARGEST = 0.1, 100  # how long a batch should take, and the most items in one
_AHEAD = 8  # batches for each worker


class _Batches:
    """The calls that wait for joblib.

    joblib would take items on its own threads, and go on while results pile up. So they are taken
    here, one batch for each that is done. If the calls run out for a while, joblib starts anew.
    """

    def __init__(self, work: Callable[[Any], Any], items: Iterator[Any], room: int) -> None:
        parcel = pack(work)
        # joblib hands a large array to all local workers in one mapped file.
        self._work = os.urandom(16), parcel._replace(data=np.frombuffer(parcel.data, np.uint8))
        self._items, self._room, self._size = items, room, 1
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
            self.waiting.append(delayed(carry_out)(*self._work, pack(batch)))
            self._room -= 1


def dispatched[T, R](work: Callable[[T], R], items: Iterator[T], jobs: int | str) -> Generator[R]:
    """Yield the results from so many processes, or from the dask cluster at an address."""
    with ExitStack() as stack:
        if isinstance(jobs, str):
            backend = stack.enter_context(cluster(jobs))
            count = backend.effective_n_jobs(-1)
            pool = stack.enter_context(Parallel(count, backend, "generator", batch_size=1))
            batches = _Batches(work, items, _AHEAD * count)
        else:
            stack.enter_context(_quiet_stop())
            pool = stack.enter_context(_local(jobs))
            with on_interrupt(signal.SIG_IGN):  # workers inherit this, while they start
                starting = pool([delayed(int)()])
            with _running(starting):
                batches = _Batches(work, items, _AHEAD * jobs)
                list(starting)
        warned: dict[Any, Any] = {}
        while batches.waiting:
            with _running(pool(iter(batches))) as results:
                for outcomes, seconds in results:
                    batches.done(seconds)
                    for value, error, caught in outcomes.open():
                        for text, kind, file, line in caught:
                            warnings.warn_explicit(text, kind, file, line, registry=warned)
                        if error:
                            raise error
                        yield value
        if batches.failure:
            raise batches.failure


def _local(count: int) -> Any:
    """Return a pool of processes that have one thread each, and leave Ctrl-C to this one."""
    deaf = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    with parallel_config("loky", inner_max_num_threads=1):
        return Parallel(count, return_as="generator", batch_size=1, **deaf)


@contextmanager
def _quiet_stop() -> Iterator[None]:
    """If the pool is stopped just after a call is added, its thread misses that call and raises."""
    usual = threading.excepthook

    def hook(fault: threading.ExceptHookArgs) -> None:
        thread = type(fault.thread).__name__
        if (thread, fault.exc_type) != ("_ExecutorManagerThread", KeyError):
            usual(fault)

    threading.excepthook = hook
    try:
        yield
    finally:
        threading.excepthook = usual


@contextmanager
def _running(results: Generator[Any]) -> Iterator[Iterator[Any]]:
    try:
        yield results
    except BrokenProcessPool as error:
        raise MusicgramError(
            "a worker died, perhaps for lack of memory. Use fewer jobs."
        ) from error
    finally:
        with warnings.catch_warnings(action="ignore"):  # that unused results are thrown away
            results.close()
