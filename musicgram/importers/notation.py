"""The front door for scores. MusicXML is read as it is, and music21 turns the rest into it."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

lazy from music21 import converter
lazy from music21.stream import Opus, Stream

from musicgram.errors import InputError, located
from musicgram.files import PathLike
from musicgram.importers.archives import ZIP
from musicgram.importers.base import check_text, start_of, text_of
from musicgram.importers.musicxml_notes import score_of
from musicgram.importers.sources import content_of
from musicgram.music.notes import Score
from musicgram.registry import describe
lazy from musicgram.importers.scores import exported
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
    return replace(score, source=name, title=score.title or Path(name).stem)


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
            stream = converter.parseData("\n".join([*lines, ""]), format=_FORMATS[suffix])
    except Exception as error:
        raise InputError(f"music21 cannot read it ({describe(error)}). Use MusicXML.") from error
    return _converted(stream)


def _converted(stream: Any) -> bytes:
    if not isinstance(stream, Stream):
        raise InputError(f"cannot read a {type(stream).__name__}. Pass a path or a stream.")
    if isinstance(stream, Opus):
        raise InputError("this holds several pieces. Give them one at a time.")
    try:
        return exported(stream).replace(b">Music21 Fragment<", b"><")
    except Exception as error:
        raise InputError(f"music21 cannot notate it ({describe(error)}). Use MusicXML.") from error
