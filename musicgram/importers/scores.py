"""The user's own score, which a lead sheet keeps so that an analysis can be written into it."""

import warnings
from copy import deepcopy
from typing import Any

lazy from music21.musicxml.m21ToXml import GeneralObjectExporter

from musicgram.music.sheet import LeadSheet


def musicxml_of(sheet: LeadSheet) -> bytes | None:
    """Return the MusicXML file, plain or packed, of the score that `sheet` was read from."""
    if sheet.score is None or isinstance(sheet.score, bytes):
        return sheet.score
    return exported(sheet.score)


def exported(stream: Any) -> bytes:
    """Return a music21 stream as MusicXML, and leave it unchanged."""
    with warnings.catch_warnings(action="ignore"):
        return GeneralObjectExporter().parse(deepcopy(stream))
