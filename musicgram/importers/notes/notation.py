"""The front door for scores. Every format is read by way of MusicXML."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

lazy from music21.stream import Stream

from musicgram.errors import InputError, MusicgramError, located
from musicgram.files import PathLike, files_in
from musicgram.importers.archives import ZIP
from musicgram.importers.base import lines_of, start_of
from musicgram.importers.contents import check_not_empty, content_of
from musicgram.importers.notes.musicxml_notes import score_of
from musicgram.music.notes import Score
lazy from musicgram.importers.notes.abc_score import musicxml_of_abc
lazy from musicgram.importers.notes.converting import musicxml_of_kern, musicxml_of_stream
lazy from musicgram.importers.notes.written_chords import with_chords
lazy from musicgram.importers.sheets.abc import tunes_in

type ScoreSource = Score | PathLike | Stream[Any]

_SUFFIXES = ".musicxml", ".mxl", ".xml", ".abc", ".krn", ".kern"
_IN_BOOK = re.compile(r"(?is)(.*\.abc)#([0-9]{1,9})")
_UNTITLED = "", "Title", "Untitled score"  # as editors leave it


def read_score(source: ScoreSource, *, chords: bool = False) -> Score:
    """Read the notes of a piece.

    Parameters
    ----------
    source
        A music21 stream, ``"example:NAME"``, or a file: MusicXML, Humdrum ``**kern`` or ABC.
        ``"book.abc#3"`` is the third tune of a book.
    chords
        Whether to read its chord symbols too.
    """
    if chords:
        return with_chords(read_score(source))
    if isinstance(source, Score):
        return source
    if not isinstance(source, str | os.PathLike):
        with located("music21 stream"):
            return score_of(musicxml_of_stream(source))
    name = os.fspath(source)
    file, number = file_and_tune(name)
    with located(name):
        if os.path.isdir(name):
            raise InputError("this is a folder. Name a score in it.")
        score = score_of(_musicxml(content_of(file), Path(file), number))
    untitled = score.title in (*_UNTITLED, Path(name).name)
    return replace(score, source=name, title=stem_of(name) if untitled else score.title)


def read_scores(source: ScoreSource, *, chords: bool = False) -> Iterator[Score | MusicgramError]:
    """Yield each piece of a folder or an ABC tune book, or an error in place of a bad one."""
    sources: Sequence[ScoreSource] = [source]
    if isinstance(source, str | os.PathLike):
        sources = score_names([source])
    for one in sources:
        try:
            reading: Score | MusicgramError = read_score(one, chords=chords)
        except MusicgramError as error:
            reading = error
        yield reading


def score_names(sources: Iterable[PathLike]) -> list[str]:
    """Name each score of some folders and tune books. Anything else stands for itself."""
    names = []
    for source in (os.fspath(one) for one in sources):
        inside = files_in(source) if os.path.isdir(source) else []
        for name in [str(one) for one in inside if one.suffix.lower() in _SUFFIXES] or [source]:
            tunes = 0
            with suppress(MusicgramError):  # reading it will say what is wrong
                tunes = len(_book(content_of(name))) if name.lower().endswith(".abc") else 0
            names += [f"{name}#{n + 1}" for n in range(tunes)] if tunes > 1 else [name]
    return names


def file_and_tune(name: str) -> tuple[str, int | None]:
    """Split a name such as ``book.abc#3``."""
    match = _IN_BOOK.fullmatch(name)
    return (match[1], int(match[2])) if match and not os.path.exists(name) else (name, None)


def stem_of(name: str) -> str:
    """Return what to call the files that are made from a score: ``book-3`` for ``book.abc#3``."""
    file, number = file_and_tune(name)
    stem = Path(file.removeprefix("example:")).stem
    if file.lower().endswith(".json"):  # a word before that says which kind of JSON it is
        stem = re.sub(r"(?<=.)\.[a-z]+$", "", stem)
    return stem if number is None else f"{stem}-{number}"


@lru_cache(maxsize=1)
def _book(data: bytes) -> list[list[str]]:
    return tunes_in(data)


def _musicxml(data: bytes, path: Path, number: int | None) -> bytes:
    check_not_empty(data)
    start = start_of(data)
    if data.startswith(ZIP) or start.lstrip().startswith("<"):
        return data
    if path.suffix.lower() in (".krn", ".kern") or re.search(r"(?m)^\*\*.*\bkern\b", start):
        return musicxml_of_kern(lines_of(data))
    if path.suffix.lower() == ".abc" or re.search(r"(?ms)^X: *\d.*^K:", start):
        tunes = _book(data)
        if number is None and len(tunes) == 1:
            number = 1
        if number is None or not 1 <= number <= len(tunes):
            count = f"{len(tunes)} tune{'s' * (len(tunes) > 1)}"
            raise InputError(f"the file holds {count}. Name one, as in '{path.name}#1'.")
        return musicxml_of_abc(tunes[number - 1])
    cause = "MIDI has no spelling of notes" if data.startswith(b"MThd") else "not a score"
    raise InputError(f"{cause}. Export it as MusicXML, Humdrum (.krn) or ABC (.abc).")
