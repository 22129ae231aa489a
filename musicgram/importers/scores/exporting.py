"""The user's own score, which a lead sheet keeps so that an analysis can be written into it."""

import re
import warnings
from copy import deepcopy
from itertools import pairwise
from typing import Any

lazy from music21.musicxml.m21ToXml import GeneralObjectExporter

from musicgram.music.sheet import LeadSheet


def musicxml_of(sheet: LeadSheet) -> bytes | None:
    """Return the MusicXML file, plain or packed, of the score that `sheet` was read from."""
    if sheet.score is None or isinstance(sheet.score, bytes):
        return sheet.score
    return exported(sheet.score)


def exported(stream: Any) -> bytes:
    """Return a music21 stream as MusicXML, the same each time, and leave it unchanged."""
    with warnings.catch_warnings(action="ignore"):
        stream = deepcopy(stream)
        for holder in stream.recurse(streamsOnly=True, includeSelf=True):
            _keep_short_bars(list(holder.getElementsByClass("Measure")))
        data = GeneralObjectExporter().parse(stream)
    numbers: dict[bytes, int] = {}
    return re.sub(
        rb'(?<= id="[PI])[0-9a-f]{32}(?=")',  # music21 draws these at random
        lambda found: b"x%d" % numbers.setdefault(found[0], len(numbers) + 1),
        re.sub(rb"\s*<encoding-date>[^<]*</encoding-date>", b"", data),
    )


def _keep_short_bars(bars: list[Any]) -> None:
    """Stop music21 from filling up the two halves of a bar that a repeat sign cuts in two."""
    meter = None
    for before, bar in pairwise(bars):
        meter = before.timeSignature or meter
        if not meter or bar.timeSignature or before.paddingLeft:
            continue
        if 0 < before.highestTime == meter.barDuration.quarterLength - bar.highestTime:
            before.paddingRight, bar.paddingLeft = bar.highestTime, before.highestTime
            bar.number = bar.number or before.number
