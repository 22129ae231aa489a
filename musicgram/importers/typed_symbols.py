"""Carrying typed chord symbols through music21, which reads ``Bb7`` and ``C-7`` as other chords.

Each goes into the MusicXML as the text of a symbol with no root, for our own reader to read.
"""

import re
from collections.abc import Callable
from copy import deepcopy
from fractions import Fraction
from typing import Any

from music21 import converter, harmony

from musicgram.errors import ChordSymbolError
from musicgram.importers.abc_music import add_chord
from musicgram.importers.written import Mark, WrittenBar

_MUSIC = re.compile(r'(^[A-Za-z+]:(?![|:]).*|%.*|\[[A-Za-z]:[^\]\n]*\])|(?:"[^"\n]*"[ \t]*)+', re.M)
_FLAT = re.compile(r"(^|/)[A-G]b")


def parsed_abc(text: str) -> Any:
    """Return music21's stream of an ABC tune. Meanwhile, a number stands for each symbol."""
    symbols: dict[str, str] = {}

    def numbered(match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        found = filter(None, map(_symbol_in, re.findall(r'"([^"]*)"', match[0])))
        if not (symbol := next(found, None)):
            return ""
        symbols[figure := f"Cadd{len(symbols) + 8}"] = symbol
        return f'"{figure}"'

    stream = converter.parseData(_MUSIC.sub(numbered, text), format="abc")
    for part in stream.getElementsByClass("Part"):
        bars = list(part.getElementsByClass("Measure"))
        if bars and not bars[0].number and not bars[0].paddingLeft:  # 0 is for an upbeat
            for bar in bars:
                bar.number += 1
    return _as_text(stream, symbols.get)


def with_typed_flats(stream: Any) -> Any:
    """Return a stream or, if a flat was typed as ``b`` in its symbols, a copy that keeps it."""

    def typed(figure: str) -> str | None:
        return re.sub(r"(^|/)([A-G])-", r"\1\2b", figure) if _FLAT.search(figure) else None

    if any(typed(chord.figure or "") for chord in stream[harmony.ChordSymbol]):
        return _as_text(deepcopy(stream), typed)
    return stream


def _symbol_in(text: str) -> str | None:
    if not (text := text.strip()) or text[0] in "^_<>@":
        return None
    bar = WrittenBar("")
    try:
        add_chord(bar, Mark(Fraction(0), None), text, 0, capitals=True)
    except ChordSymbolError:
        return text  # it is an error only for those who ask for the chords
    return next((mark.symbol.text if mark.symbol else "N.C." for mark in bar.marks), None)


def _as_text(stream: Any, text_of: Callable[[str], str | None]) -> Any:
    for holder in list(stream.recurse(streamsOnly=True, includeSelf=True)):
        for chord in list(holder.getElementsByClass(harmony.ChordSymbol)):
            if text := text_of(chord.figure or ""):
                holder.replace(chord, harmony.NoChord(text), allDerived=False)
    return stream
