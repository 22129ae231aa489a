"""Carrying typed chord symbols through music21, which reads ``Bb7`` as another chord."""

import re
from copy import deepcopy
from typing import Any

from music21 import harmony


def typed_text(chord: harmony.ChordSymbol) -> str | None:
    """Return a symbol as it was typed, if it has a ``b`` that music21 took for an alteration."""
    if not re.search(r"(^|/)[A-G]b", chord.figure or ""):
        return None
    return re.sub(r"(^|/)([A-G])-", r"\1\2b", chord.figure)


def with_typed_flats(stream: Any) -> Any:
    """Return a stream or, if a flat was typed as ``b`` in its symbols, a copy that keeps it.

    Each such symbol becomes the text of one with no root, for our own reader of MusicXML to read.
    """
    if not any(map(typed_text, stream[harmony.ChordSymbol])):
        return stream
    stream = deepcopy(stream)
    for holder in list(stream.recurse(streamsOnly=True, includeSelf=True)):
        for chord in list(holder.getElementsByClass(harmony.ChordSymbol)):
            if text := typed_text(chord):
                holder.replace(chord, harmony.NoChord(text), allDerived=False)
    return stream
