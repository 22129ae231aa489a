"""The front door for reading: from whatever a user names, to lead sheets."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from operator import length_hint
from pathlib import Path
from typing import Any

lazy from music21.stream import Stream

from musicgram.errors import InputError, MusicgramError, located
from musicgram.files import PathLike
from musicgram.importers.base import Importer, Reading
from musicgram.importers.contents import check_not_empty, content_of
from musicgram.importers.folders import files_of, is_collection, members_of
from musicgram.music.sheet import LeadSheet
from musicgram.registry import Registry, installed
lazy from musicgram.importers.sheets import streams

type Source = LeadSheet | PathLike | Stream[Any]

_NOT_MUSIC = {
    b"%PDF": "a PDF",
    b"MThd": "a MIDI file",
    b"\x89PNG": "a picture",
    b"\xff\xd8": "a picture",
}


def read(source: Source, *, registry: Registry | None = None) -> LeadSheet:
    """Read one tune.

    Parameters
    ----------
    source
        A file, ``"example:NAME"``, or a music21 stream.

    Examples
    --------
    >>> read("example:blues")
    <LeadSheet 'Kettle Blues': F major, ...>
    """
    tunes = read_all(source, registry=registry)
    first = next(tunes)
    if next(tunes, None):
        raise InputError("this holds several tunes. Use read_all().", str(source))
    return first


def read_all(source: Source, *, registry: Registry | None = None) -> Iterator[LeadSheet]:
    """Yield every tune of a file, a zip, or a folder and those below it. A bad one raises."""
    for reading in readings(source, registry=registry):
        if isinstance(reading, MusicgramError):
            raise reading
        yield reading


def readings(source: Source, *, registry: Registry | None = None) -> Iterator[Reading]:
    """Like `read_all`, but yield the error of a bad tune and go on. Its first place is the file."""
    if isinstance(source, LeadSheet):
        yield source
    elif isinstance(source, str | os.PathLike):
        registry = registry or installed()
        importers = registry.working("importer")
        for name in files_of(source, importers):
            for member, content in unpacked_files(name, importers):
                try:
                    with located(member):
                        data = content()
                except MusicgramError as error:
                    yield error
                else:
                    yield from (reading for _, reading in tunes_in(member, data, importers))
    else:
        if not isinstance(source, Stream):
            raise InputError(f"cannot read a {type(source).__name__}. Pass a path or a stream.")
        with located("music21 stream"):
            sheet = streams.read_stream(source)
        yield sheet


def unpacked_files(
    name: str, importers: dict[str, Importer]
) -> list[tuple[str, Callable[[], bytes]]]:
    """List a file, or each file in a zip, with a function that gives its bytes or raises."""

    def unpacked(member: str, unpack: Callable[[], bytes]) -> bytes:
        if is_collection(member, data := unpack()):
            raise InputError("this is a zip inside a zip. Unpack the outer one.")
        return data

    def fail(error: MusicgramError) -> bytes:
        raise error

    try:
        data = content_of(name)
        if not is_collection(name, data):
            return [(name, lambda: data)]
        members = members_of(data, importers)
    except MusicgramError as error:
        return [(name, partial(fail, error))]
    return [(f"{name}/{one}", partial(unpacked, one, unpack)) for one, unpack in members]


def tunes_in(
    name: str, data: bytes, importers: dict[str, Importer]
) -> Iterator[tuple[float, Reading]]:
    """Yield the tunes of one file, each with the share of them that is read, if that is known."""
    try:
        count, found = 0, iter(_importer(name, data, importers).read(data))
        for count, reading in enumerate(found, 1):
            share = count / (count + length_hint(found))
            if isinstance(reading, MusicgramError):
                reading.places.insert(0, name)
                yield share, reading
            else:
                stem = Path(name).stem if name != "-" else ""
                yield share, replace(reading, source=name, title=reading.title or stem)
        if not count:
            raise InputError("no tunes found. Check that this is the right file.")
    except MusicgramError as error:
        error.places.insert(0, name)
        yield 1, error


def _importer(name: str, data: bytes, importers: dict[str, Importer]) -> Importer:
    """Pick by content, else by extension. A plugin's importer is asked before the built-in ones."""
    check_not_empty(data)
    what = next((what for magic, what in _NOT_MUSIC.items() if data.startswith(magic)), None)
    newest_first = list(importers.values())[::-1]
    for importer in newest_first:
        if importer.recognises and importer.recognises(data):
            return importer
    name = "standard input.txt" if name == "-" else name.lower()
    for importer in newest_first:
        if name.endswith(importer.suffixes) and not what:
            return importer
    formats = " ".join(suffix for importer in importers.values() for suffix in importer.suffixes)
    raise InputError(
        f"this is {what or 'not a format that musicgram reads'}. Export the lead sheet as "
        f"MusicXML, or use one of: {formats}."
    )
