"""Carrying typed chord symbols through music21, which reads ``Bb7`` as another chord.

Each goes into the MusicXML as the text of a symbol with no root, for our own reader to read.
"""

import re
from copy import deepcopy
from typing import Any

from music21 import harmony

_FLAT = re.compile(r"(^|/)[A-G]b")


def with_typed_flats(stream: Any) -> Any:
    """Return a stream or, if a flat was typed as ``b`` in its symbols, a copy that keeps it."""
    if not any(_FLAT.search(chord.figure or "") for chord in stream[harmony.ChordSymbol]):
        return stream
    stream = deepcopy(stream)
    for holder in list(stream.recurse(streamsOnly=True, includeSelf=True)):
        for chord in list(holder.getElementsByClass(harmony.ChordSymbol)):
            if _FLAT.search(chord.figure or ""):
                text = re.sub(r"(^|/)([A-G])-", r"\1\2b", chord.figure)
                holder.replace(chord, harmony.NoChord(text), allDerived=False)
    return stream
