"""What travels to a worker, how it is run there, and what comes back."""

import io
import pickle
import threading
import time
import traceback
import types
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import Context
from functools import lru_cache
from sys import modules
from typing import Any, NamedTuple

from threadpoolctl import ThreadpoolController
lazy import cloudpickle

from musicgram.errors import MusicgramError, PluginError
from musicgram.faults import describe, frames_of
from musicgram.registry import PluginFile

_BUSY = threading.Lock()  # a dask worker has threads, which would mix their warnings and pictures
_work: dict[bytes, Any] = {}  # the last that was received, by its token; opened when first used


class Parcel(NamedTuple):
    """A pickle, with the ``--plugin`` files that it needs and that a worker may not have."""

    data: bytes
    plugins: list[PluginFile]

    def open(self) -> Any:
        """Return what it holds."""
        for plugin in self.plugins:
            if plugin.module not in modules:
                plugin.run()
        return pickle.loads(self.data)


class Outcome(NamedTuple):
    """What came of one item. A warning is its text, category, file and line."""

    value: Any
    error: Exception | None
    warnings: list[tuple[str, type[Warning], str, int]]

    def delivered(self, warned: dict[Any, Any]) -> Any:
        """Give its warnings, but for those that were `warned`. Then return or raise."""
        for text, kind, file, line in self.warnings:
            warnings.warn_explicit(text, kind, file, line, registry=warned)
        if self.error:
            raise self.error
        return self.value


def pack(thing: Any) -> Parcel:
    """Pickle anything that cloudpickle can, and functions that use lazy imports too."""
    named = set()

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, one: Any) -> Any:
            if isinstance(one, types.LazyImportType):
                return next, (iter([one.resolve()]),)
            if isinstance(one, types.ModuleType):
                named.add(one.__name__)
            elif isinstance(one, type | types.FunctionType):
                named.add(one.__module__)
            return super().reducer_override(one)

    stream = io.BytesIO()
    try:
        Pickler(stream).dump(thing)
    except Exception as error:
        cause = f"cannot pass the work between processes: {' '.join(str(error).split())}."
        raise PluginError(f"{cause} Use one job.") from error
    plugins = (getattr(modules.get(name), "__plugin_file__", None) for name in named)
    return Parcel(stream.getvalue(), [one for one in plugins if isinstance(one, PluginFile)])


def receive(token: bytes, work: Parcel) -> None:
    """In a worker, keep the work that is to be done on all items with this token."""
    _work.clear()
    _work[token] = work


def carry_out(token: bytes, work: Parcel | None, items: Parcel) -> tuple[Parcel, float]:
    """In a worker, return the outcomes of some items up to an error, and the seconds an item."""
    outcomes = []
    with _BUSY:
        if work and token not in _work:
            receive(token, work)
        if isinstance(_work[token], Parcel):
            _work[token] = _work[token].open()
        start = time.perf_counter()
        for item in items.open():
            outcomes.append(_outcome(_work[token], item))
            if outcomes[-1].error:
                break
        return pack(outcomes), (time.perf_counter() - start) / len(outcomes)


def one_thread() -> AbstractContextManager[Any]:
    """Keep BLAS and OpenMP to one thread. More would split their sums in another way."""
    limit: AbstractContextManager[Any] = _pools(len(modules)).limit(limits=1)
    return limit


@lru_cache(maxsize=1)
def _pools(imported: int) -> Any:
    """Looking for the libraries is slow, so it is done again only once more is `imported`."""
    return ThreadpoolController()


def _outcome(work: Callable[[Any], Any], item: Any) -> Outcome:
    value, failure = None, None
    with one_thread(), warnings.catch_warnings(record=True, action="always") as caught:
        try:
            value = Context().run(work, item)  # without the settings that a fork inherits
        except Exception as error:
            failure = _portable(error)
    return Outcome(
        value, failure, [(str(w.message), w.category, w.filename, w.lineno) for w in caught]
    )


def _portable(error: Exception) -> Exception:
    """A pickle drops the traceback, and cannot rebuild every error."""
    if not isinstance(error, MusicgramError):
        vars(error)["worker_frames"] = frames_of(error)
        error.add_note("In a worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
    try:
        pack(error).open()
    except Exception:
        return MusicgramError(describe(error))
    return error
