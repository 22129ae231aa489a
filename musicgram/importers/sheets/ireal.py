"""iReal Pro's links, bare or in the HTML that it exports. A link holds a song or a playlist.

A link is a run of fields joined by ``=``. With ``irealbook://`` a song is title, composer, style,
key, ``n`` and chart. With ``irealb://`` it has more fields, and its chart is scrambled.
"""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from musicgram.errors import InputError
from musicgram.importers.base import Importer, Reading, each_tune, start_of, text_of
from musicgram.importers.charts.playing import play
from musicgram.importers.charts.written import Chart
from musicgram.importers.sheets.ireal_cells import add_cells
from musicgram.music.pitch import Key
from musicgram.music.sheet import LeadSheet

_SCHEME = re.compile("(irealb(?:ook)?://)", re.IGNORECASE)
_SCRAMBLED = "1r34LbKcu7"
_BLOCK = 50
_UNSCRAMBLED = [49 - i if min(i, 49 - i) in (*range(5), *range(10, 24)) else i for i in range(50)]


class _Song(NamedTuple):
    title: str
    key: str
    cells: str | None  # None if the link stops inside it


def read(data: bytes) -> Iterator[Reading]:
    """Yield each song of each link."""
    links = list(_links(text_of(data)))
    if not links:
        raise InputError("no iReal Pro link found. Share the song from iReal Pro as HTML.")
    songs = (song for link in dict.fromkeys(links) for song in _songs(link))
    return each_tune(((song.title, song) for song in songs), _sheet)


def _links(text: str) -> Iterator[str]:
    """A quoted link ends at its quote. A bare irealb link may be wrapped, as mail does it."""
    pieces = _SCHEME.split(text)
    for before, scheme, rest in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        if before.endswith(('"', "'")):
            yield scheme + html.unescape(re.split(rf"{before[-1]}(?![^\s>/,\]}}])", rest)[0])
        else:
            end = r"[\r\n]" if "ook" in scheme.lower() else r"\n[ \t\r]*+\n"
            yield scheme + re.split(end, rest, maxsplit=1)[0]


def _songs(link: str) -> list[_Song]:
    scheme, _, rest = re.sub(r"[\r\n]", "", link).partition("://")
    fields = unquote(rest).split("=")
    songs = []
    for at, field in enumerate(fields):
        if scheme.lower() == "irealbook":
            placed = at == 5 or (at > 5 and "n" in fields[at - 2 : at])
            if placed and re.search(r"[|\[\]{}]", field):
                key = fields[at - 1] if fields[at - 2] == "n" else fields[at - 2]
                songs.append(_Song(fields[at - 5], key, field))
        elif at >= 2 and field.startswith(_SCRAMBLED):
            cells = _unscrambled(field[len(_SCRAMBLED) :]) if at + 1 < len(fields) else None
            songs.append(_Song(fields[max(at - 6, 0)], fields[at - 2], cells))
    return songs or [_Song(fields[0], "", None)]


def _unscrambled(text: str) -> str:
    """Undo the swaps within each block, but for a last one, and then three abbreviations."""
    whole = max(len(text) - 2, 0) // _BLOCK * _BLOCK
    blocks = (text[start + i] for start in range(0, whole, _BLOCK) for i in _UNSCRAMBLED)
    plain = "".join(blocks) + text[whole:]
    return plain.replace("Kcl", "| x").replace("LZ", " |").replace("XyQ", "   ")


def _sheet(song: _Song) -> LeadSheet:
    if song.cells is None:
        raise InputError("the link is cut short or damaged. Copy the whole of it again.")
    chart = Chart(title=song.title.strip(), key=Key.parse(song.key) if song.key.strip() else None)
    add_cells(chart, song.cells)
    return play(chart)


def _recognises(data: bytes) -> bool:
    return bool(_SCHEME.search(start_of(data)))


IMPORTER = Importer(
    (".html", ".htm", ".irealb", ".irealbook"), read, _recognises, (".html", ".htm")
)
