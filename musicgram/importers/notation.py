"""The front door for scores. MusicXML is read as it is, and music21 turns the rest into it."""

import os
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

lazy from music21 import converter
lazy from music21.stream import Opus, Stream

from musicgram.errors import InputError, MusicgramError, located
from musicgram.files import PathLike
from musicgram.importers.archives import ZIP
from musicgram.importers.base import check_text, start_of, text_of
from musicgram.importers.musicxml_notes import score_of
from musicgram.importers.sources import content_of
from musicgram.music.notes import Score
from musicgram.registry import describe
lazy from musicgram.importers.scores import exported
lazy from musicgram.importers.typed_symbols import parsed_abc, with_typed_flats
lazy from musicgram.importers.written_chords import with_chords

type ScoreSource = Score | PathLike | Stream[Any]

_FORMATS = {".krn": "humdrum", ".kern": "humdrum", ".abc": "abc"}


def read_score(source: ScoreSource, *, chords: bool = False) -> Score:
    """Read the notes of a piece.

    Parameters
    ----------
    source
        A music21 stream, ``"example:NAME"``, or a file: MusicXML, Humdrum ``**kern`` or ABC.
    chords
        Whether to read its chord symbols too.
    """
    if chords:
        return with_chords(read_score(source))
    if isinstance(source, Score):
        return source
    if not isinstance(source, str | os.PathLike):
        with located("music21 stream"):
            return score_of(_converted(source))
    name = os.fspath(source)
    with located(name):
        if os.path.isdir(name):
            raise InputError("this is a folder. Name a score in it.")
        score = score_of(_musicxml(content_of(name), Path(name).suffix.lower()))
    untitled = score.title in (
        "",
        "Title",
        "Untitled score",
        Path(name).name,
    )  # as editors leave it
    return replace(score, source=name, title=Path(name).stem if untitled else score.title)


def read_scores(source: ScoreSource, *, chords: bool = False) -> Iterator[Score | MusicgramError]:
    """Yield each piece of a file such as an ABC tune book, or an error in place of a bad one."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    try:
        text = text_of(content_of(name)) if name.lower().endswith(".abc") else ""
    except MusicgramError:
        text = ""  # reading it as one piece will say what is wrong
    header, *tunes = re.split(r"(?m)^(?=X:)", "\n".join(text.splitlines()))
    for number, tune in enumerate(tunes if len(tunes) > 1 else [""], 1):
        try:
            if tune:
                with located(place := f"{name}, tune {number}"):
                    source = replace(
                        score_of(_musicxml((header + tune).encode(), ".abc")), source=place
                    )
            reading: Score | MusicgramError = read_score(source, chords=chords)
        except MusicgramError as error:
            reading = error
        yield reading


def _musicxml(data: bytes, suffix: str) -> bytes:
    if not data.strip():
        raise InputError("the file is empty. Save or export it again.")
    if data.startswith(ZIP) or start_of(data).lstrip().startswith("<"):
        return data
    if suffix not in _FORMATS:
        cause = "MIDI has no spelling of notes" if data.startswith(b"MThd") else "not a score"
        raise InputError(f"{cause}. Export it as MusicXML, Humdrum (.krn) or ABC (.abc).")
    lines = text_of(data).splitlines()
    check_text(lines)
    try:
        with warnings.catch_warnings(action="ignore"):
            text, kind = "\n".join([*lines, ""]), _FORMATS[suffix]
            stream = parsed_abc(text) if kind == "abc" else converter.parseData(text, format=kind)
    except Exception as error:
        raise InputError(f"music21 cannot read it ({describe(error)}). Use MusicXML.") from error
    return _converted(stream)


def _converted(stream: Any) -> bytes:
    if not isinstance(stream, Stream):
        raise InputError(f"cannot read a {type(stream).__name__}. Pass a path or a stream.")
    if isinstance(stream, Opus):
        raise InputError("this holds several pieces. Give them one at a time.")
    try:
        return exported(with_typed_flats(stream)).replace(b">Music21 Fragment<", b"><")
    except Exception as error:
        raise InputError(f"music21 cannot notate it ({describe(error)}). Use MusicXML.") from error
