"""One file for many tunes, which wait on the disk and not in memory."""

import marshal
import os
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from musicgram.exporters.base import Joinable
from musicgram.files import replacing, writing


class Spool(AbstractContextManager["Spool"]):
    """Gathers the files of tunes, and writes them joined to `path`, whole or not at all."""

    def __init__(self, path: str, exporter: Joinable) -> None:
        self._path, self._join, self._count = path, exporter.join, 0
        folder = Path(os.path.realpath(path)).parent
        with writing(path):
            folder.mkdir(parents=True, exist_ok=True)
            self._parts = TemporaryFile(dir=folder)  # noqa: SIM115

    def add(self, data: bytes) -> None:
        """Keep the file of one tune."""
        with writing(self._path):
            marshal.dump(data, self._parts)
            self._count += 1

    def finish(self) -> int:
        """Write the file if there is any tune, and return their number."""
        if self._count:
            with replacing(self._path) as scratch, scratch.open("wb") as file:
                self._parts.seek(0)
                file.writelines(self._join(marshal.load(self._parts) for _ in range(self._count)))
        return self._count

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._parts.close()
