"""A dask cluster as a backend of joblib.

joblib's own backend for dask waits for ever once dask gives a task up, as when it has killed
several workers, and it scatters data, which is lost with the worker that holds it.
"""

import logging
import os
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

lazy import dask
lazy import distributed

from musicgram.errors import MusicgramError
from musicgram.faults import describe
from musicgram.sharing.backend import Backend

_PATIENCE = 10  # seconds
_SETTINGS = {"distributed.admin.large-graph-warning-threshold": "1TB"}


def _result(address: str, future: Any) -> Any:
    try:
        return future.result()
    except MusicgramError:
        raise
    except distributed.KilledWorker as error:
        cause = "one worker after another died, perhaps for lack of memory. Give them more."
        raise MusicgramError(cause, address) from error
    except CancelledError as error:
        cause = "the cluster has dropped the work. Check that it runs, and try again."
        raise MusicgramError(cause, address) from error
    except Exception as error:
        cause = f"a worker cannot start the work: {describe(error)}."
        advice = "Give it the same Python, musicgram and plugins."
        raise MusicgramError(f"{cause} {advice}", address) from error


@contextmanager
def cluster(address: str) -> Iterator[Backend]:
    """Connect to the scheduler at `address`. Tasks that are left at the end are dropped."""
    try:
        connect = distributed.Client
    except ImportError:
        raise MusicgramError("a cluster needs dask. Run: pip install 'musicgram[dask]'") from None
    try:
        client = connect(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = "no dask scheduler answers. Start one, or check the address."
        raise MusicgramError(cause, address) from error

    def start(call: Callable[[], Any]) -> Any:
        return client.submit(call, key=f"musicgram-{os.urandom(16).hex()}")

    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL)  # what goes wrong is said once, by an error
    try:
        if not (count := len(client.nthreads())):
            warnings.warn(f"{address} has no worker yet, so the work waits.", stacklevel=1)
        with dask.config.set(_SETTINGS):
            yield Backend(count, start, partial(_result, address))
    finally:
        client.close()
        log.setLevel(level)
