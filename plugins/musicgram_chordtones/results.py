"""What the results of this plugin have in common: they print, draw and write themselves."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar
lazy import json

lazy from matplotlib.axes import Axes

lazy from musicgram.kit import (
    Drawing,
    PathLike,
    draw_on,
    extension,
    inline_svg,
    picture_bytes,
    write_file,
)


class Result(ABC):
    """A result, which `write` saves in any of its `formats`."""

    formats: ClassVar[tuple[str, ...]] = "json", "svg", "png", "pdf"

    @property
    @abstractmethod
    def title(self) -> str:
        """What it is, in a few words."""

    @abstractmethod
    def records(self) -> list[dict[str, Any]]:
        """Return what ``--json`` prints, a line for each."""

    @abstractmethod
    def drawings(self) -> list[Drawing]:
        """Return its picture. The last drawing is the key to the others."""

    def draw(self, ax: Axes | None = None) -> Axes:
        """Draw it on `ax`, or on a new figure."""
        return draw_on(self.drawings(), ax)

    def write(self, path: PathLike) -> Path:
        """Write it in the format that the extension of `path` names."""
        kind = extension(path, self.formats)
        if kind == "json":
            return write_file(path, "".join(f"{json.dumps(r)}\n" for r in self.records()).encode())
        return write_file(path, picture_bytes(self.drawings(), kind, self.title))

    def _repr_svg_(self) -> str:
        return inline_svg(self.drawings(), self.title)
