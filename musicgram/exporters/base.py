"""What an exporter is, and how one is found for a file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from musicgram.errors import UnknownNameError, suggest
from musicgram.files import PathLike
from musicgram.registry import Registry
lazy from musicgram.analysis import Analysis, View

Exporter = Callable[["Analysis", "View"], bytes]


@dataclass(frozen=True)
class Joinable:
    """An exporter whose format can hold many tunes in one file.

    Attributes
    ----------
    export
        From an `Analysis` and a view to the bytes of a file.
    join
        From the files of several tunes, one by one, to the pieces of one that holds them all. By
        default, they follow each other.
    """

    export: Exporter
    join: Callable[[Iterator[bytes]], Iterator[bytes]] = iter

    def __call__(self, analysis: Analysis, view: View) -> bytes:
        return self.export(analysis, view)


def find_exporter(path: PathLike, registry: Registry) -> Exporter:
    """Return the exporter for an extension. That of ``x.a.b`` is ``a-b``, or else ``b``."""
    name, known = Path(path).name.lower().split("."), registry.names("exporter")
    extension = name[-1] if len(name) > 1 else ""
    for wanted in ("-".join(name[1:][-2:]), extension):
        if wanted in known:
            exporter: Exporter = registry.get("exporter", wanted)
            return exporter
    advice = suggest(extension, [one.replace("-", ".") for one in known])
    raise UnknownNameError(f"no format has the extension {extension!r}. {advice}", str(path))
