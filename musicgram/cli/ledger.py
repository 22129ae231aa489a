"""The list, in an output folder, of the files that are done."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
lazy from hashlib import sha256
lazy from importlib.metadata import version

from musicgram.files import PathLike

NAME = ".musicgram-done"


class Place(NamedTuple):
    """The file to write for one tune, which has a `position` among those of its `source`."""

    target: str
    source: str
    position: int


class Ledger:
    """A line for each file: a digest of all that it depends on, and a note.

    The digest covers the release, the `settings`, and the sizes and times of the input and the
    output. If any of them changes, or a line is damaged, the file is made again.
    """

    def __init__(self, folder: str, settings: object, read: bool) -> None:
        self._path, self._start = Path(folder, NAME), time.time_ns()
        self._settings = repr((version("musicgram"), settings))
        self._notes: dict[str, str] = {}
        if read:
            with suppress(OSError), self._path.open(encoding="utf-8", errors="replace") as lines:
                whole = (line for line in lines if line.endswith(";\n"))
                self._notes = {line[:20]: line[20:-2] for line in whole}

    def note(self, place: Place) -> str | None:
        """Return the note of a file that an earlier run has done, or else None."""
        return self._notes.get(self._digest(place))

    def add(self, place: Place, note: str) -> None:
        """List a file that was just written. If that fails, it is merely made again."""
        with suppress(OSError):
            # Typed chords have no file, and one that has changed may have been read before that.
            if (source := _file_of(place.source)) and source.stat().st_ctime_ns < self._start:
                with self._path.open("ab") as file:
                    file.write(f"{self._digest(place)}{note};\n".encode())

    def _digest(self, place: Place) -> str:
        source, name = _file_of(place.source), os.path.relpath(place.target, self._path.parent)
        member = place.source.removeprefix(str(source))
        facts = stamp(place.target), name, stamp(source or ""), member, place.position
        return sha256(f"{self._settings}{facts!a}".encode()).hexdigest()[:20]


def stamp(path: PathLike) -> tuple[str, int, int] | None:
    """Return the whole path, the size and the time of a file, if there is one."""
    with suppress(OSError):
        status = os.stat(path)
        return os.path.abspath(path), status.st_size, status.st_mtime_ns
    return None


def _file_of(source: str) -> Path | None:
    """Return the file that a source is, or the zip that holds it."""
    if source == "-":
        return None
    path = Path(source)
    return path if path.is_file() else next(filter(Path.is_file, path.parents), None)
