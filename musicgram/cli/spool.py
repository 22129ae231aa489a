"""One file for many tunes, which wait on the disk and not in memory."""

import marshal
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from shutil import copymode
from tempfile import TemporaryFile

from musicgram.errors import OutputError
from musicgram.exporters.base import Joinable


class Spool(AbstractContextManager["Spool"]):
    """Gathers the files of tunes, and writes them joined to `path`, whole or not at all."""

    def __init__(self, path: str, exporter: Joinable) -> None:
        self._path, self._join, self._count = path, exporter.join, 0
        self._target = Path(os.path.realpath(path))
        self._scratch = self._target.with_name(f".musicgram-{os.urandom(6).hex()}.part")
        with self._writing():
            self._target.parent.mkdir(parents=True, exist_ok=True)
            self._parts = TemporaryFile(dir=self._target.parent)  # noqa: SIM115

    def add(self, data: bytes) -> None:
        """Keep the file of one tune."""
        with self._writing():
            marshal.dump(data, self._parts)
            self._count += 1

    def finish(self) -> int:
        """Write the file if there is any tune, and return their number."""
        with self._writing():
            if self._count:
                self._parts.seek(0)
                parts = (marshal.load(self._parts) for _ in range(self._count))
                with self._scratch.open("wb") as file:
                    file.writelines(self._join(parts))
                if self._target.exists():
                    copymode(self._target, self._scratch)
                self._scratch.replace(self._target)
        return self._count

    def __exit__(self, *_: object) -> None:
        self._scratch.unlink(missing_ok=True)
        with suppress(OSError):
            self._parts.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OutputError(f"cannot write the file: {error.strerror}.", self._path) from None
