"""What an importer is, and what importers share in getting at their files."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

lazy from charset_normalizer import from_bytes

from musicgram.errors import InputError, LimitError, MusicgramError, located
from musicgram.music.sheet import LeadSheet

Reading = LeadSheet | MusicgramError
"""A tune, or the error that stands in its place."""

START = 20_000
"""How many bytes of a file are looked at to tell its format."""

_MAX_LINES = 500_000
_MAX_TUNE = 500_000  # characters
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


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
    shared_suffixes
        Those of `suffixes` that other kinds of file have too, as ``.txt`` does. In a folder or a
        zip, such a file is passed over unless an importer recognises its start or it `resembles`
        this format.
    resembles
        Whether the start of a file looks like this format.
    """

    suffixes: tuple[str, ...]
    read: Callable[[bytes], Iterable[Reading]]
    recognises: Callable[[bytes], bool] | None = None
    shared_suffixes: tuple[str, ...] = ()
    resembles: Callable[[bytes], bool] | None = None


class _Tunes[Raw](Iterator[Reading]):
    """Unlike a generator, it can say how many are left, for a bar of progress."""

    def __init__(self, tunes: list[tuple[str, Raw]], read: Callable[[Raw], LeadSheet]) -> None:
        self._tunes, self._read, self._number = tunes, read, 0

    def __length_hint__(self) -> int:
        return len(self._tunes) - self._number

    def __next__(self) -> Reading:
        if self._number == len(self._tunes):
            raise StopIteration
        title, raw = self._tunes[self._number]
        self._number += 1
        try:
            with located(tune_place(self._number, title) * (len(self._tunes) > 1)):
                return self._read(raw)
        except MusicgramError as error:
            return error


def each_tune[Raw](
    tunes: Iterable[tuple[str, Raw]], read: Callable[[Raw], LeadSheet]
) -> Iterator[Reading]:
    """Read a file's tunes, given with their titles, so that a bad one does not stop the rest."""
    return _Tunes(list(tunes), read)


def tune_place(number: int, title: str) -> str:
    """Return how an error names one tune of a file."""
    return f"tune {number}" + (f" ({title[:60]})" if title else "")


def text_of(data: bytes) -> str:
    """Return the text of a file in UTF-8, UTF-16 or Windows-1252."""
    # A chart is mostly punctuation, so how much a reading looks like language says nothing.
    possible = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100)
    text = min(possible, key=lambda match: _ENCODINGS.index(match.encoding), default="\0")
    if "\0" in str(text):
        raise InputError("this is not text in a known encoding. Save the chart as UTF-8.")
    return str(text)


def lines_of(data: bytes) -> list[str]:
    """Return the lines of a text file."""
    lines = text_of(data).splitlines()
    if len(lines) > _MAX_LINES:
        raise LimitError(f"over the limit of {_MAX_LINES:,} lines. Split the file.")
    return lines


def check_text(lines: Iterable[str]) -> None:
    """Refuse the text of one tune if it is too long to be one, before any work is spent on it."""
    if sum(map(len, lines)) > _MAX_TUNE:
        raise LimitError(f"over the limit of {_MAX_TUNE:,} characters a tune. Split the tune.")


def start_of(data: bytes) -> str:
    """Return the ASCII at the start of a file, which is enough to tell its format."""
    return data[:START].replace(b"\0", b"").replace(b"\r", b"\n").decode("ascii", "ignore")
