"""What an importer is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from musicgram.errors import MusicgramError
from musicgram.music.sheet import LeadSheet

Reading = LeadSheet | MusicgramError
"""A tune, or the error that stands in its place."""


@dataclass(frozen=True)
class Importer:
    """A reader of one file format.

    Attributes
    ----------
    suffixes
        The format's file extensions, in lower case with the dot.
    read
        From a file's bytes to its tunes. It raises `InputError` for a bad file, and may yield an
        error in place of one bad tune among good ones. musicgram fills in `source`.
    recognises
        Whether some bytes are surely in this format, whatever the file is called.
    resembles
        Whether the start of a file looks like this format. In a folder, a ``.txt``, ``.xml`` or
        ``.json`` file that does not is passed over.
    """

    suffixes: tuple[str, ...]
    read: Callable[[bytes], Iterable[Reading]]
    recognises: Callable[[bytes], bool] | None = None
    resembles: Callable[[bytes], bool] | None = None
