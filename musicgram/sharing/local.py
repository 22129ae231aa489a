"""Worker processes on this machine."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor, process_executor

from musicgram.errors import MusicgramError
from musicgram.sharing.backend import Backend
from musicgram.sharing.interrupts import on_interrupt, uninterrupted

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@contextmanager
def local_pool(count: int, prepare: Callable[[], None]) -> Iterator[Backend]:
    """Start and `prepare` so many workers. They leave Ctrl-C to us, and end with the block."""
    # A new interpreter takes a second to be ready. A fork takes no time, but is safe only here.
    forking = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if forking else "loky")
    start = partial(_start_worker, os.getpid(), prepare)
    pool = ProcessPoolExecutor(count, context=context, initializer=start, env=_ONE_THREAD)
    with _quiet_stop():
        try:
            # Workers inherit this while they start. A new interpreter can inherit no handler.
            with uninterrupted() if forking else on_interrupt(signal.SIG_IGN):
                pool.submit(int)
            yield Backend(count, partial(_submit, pool))
        except BrokenProcessPool as error:
            cause = "a worker died, perhaps for lack of memory. Use fewer jobs."
            raise MusicgramError(cause) from error
        finally:
            pool.shutdown(kill_workers=True)


def _submit(pool: Any, call: Callable[[], Any]) -> Any:
    """joblib submits from a callback, where an error would only be printed, as at exit."""
    try:
        return pool.submit(call)
    except RuntimeError as error:
        failed: Future[Any] = Future()
        failed.set_exception(error)
        return failed


def _start_worker(parent: int, prepare: Callable[[], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # loky would replace a worker that grows by 300 MB, with a warning and a fork among threads.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    prepare()


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers, which would hold its output open."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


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
