"""Any pool of workers as a backend of joblib."""

from collections.abc import Callable
from operator import methodcaller
from typing import Any

from joblib import ParallelBackendBase


class Backend(ParallelBackendBase):  # type: ignore[misc]
    """`start` hands a call to one of `count` workers, and `result` opens its future."""

    supports_retrieve_callback = True

    def __init__(
        self,
        count: int,
        start: Callable[[Callable[[], Any]], Any],
        result: Callable[[Any], Any] = methodcaller("result"),
    ) -> None:
        super().__init__(nesting_level=0)
        self.count = max(2, count)  # with 1, joblib would do the work here
        self._start, self.retrieve_result_callback = start, result

    def effective_n_jobs(self, n_jobs: int) -> int:
        return self.count

    def submit(self, func: Callable[[], Any], callback: Callable[[Any], None]) -> Any:
        future = self._start(func)
        future.add_done_callback(callback)
        return future
