"""Chord symbols that come in parts: a root with a kind and degrees, or with a typed quality."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from musicgram.music.pitch import Pitch
from musicgram.music.spelling import parse_symbol, quality_tones
from musicgram.music.symbols import ChordSymbol, add_tone, form_of

# Each kind of MusicXML 4.0, then those that music21 or older editors write besides.
QUALITIES = {
    "major": "", "minor": "m", "augmented": "+", "diminished": "dim",
    "dominant": "7", "major-seventh": "maj7", "minor-seventh": "m7", "diminished-seventh": "dim7",
    "augmented-seventh": "+7", "half-diminished": "m7b5", "major-minor": "m(maj7)",
    "major-sixth": "6", "minor-sixth": "m6",
    "dominant-ninth": "9", "major-ninth": "maj9", "minor-ninth": "m9",
    "dominant-11th": "11", "major-11th": "maj11", "minor-11th": "m11",
    "dominant-13th": "13", "major-13th": "maj13", "minor-13th": "m13",
    "suspended-second": "sus2", "suspended-fourth": "sus4", "power": "5", "pedal": "5",
    "neapolitan": "", "italian": "7no5", "french": "7b5", "german": "7", "tristan": "m7b5",
    "dominant-seventh": "7", "half-diminished-seventh": "m7b5", "minor-major": "m(maj7)",
    "minor-major-seventh": "m(maj7)", "augmented-major-seventh": "maj7#5",
    "seventh-flat-five": "7b5", "suspended-fourth-seventh": "7sus4",
    "augmented-ninth": "+9", "augmented-dominant-ninth": "+9", "augmented-major-ninth": "maj9#5",
    "minor-major-ninth": "m(maj9)", "half-diminished-ninth": "m9b5", "diminished-ninth": "dim9",
    "half-diminished-minor-ninth": "m7b5b9", "diminished-minor-ninth": "dim7b9",
    "augmented-11th": "+11", "augmented-major-11th": "maj11#5", "minor-major-11th": "m(maj11)",
    "half-diminished-11th": "m11b5", "diminished-11th": "dim11",
    "augmented-dominant-13th": "+13", "augmented-major-13th": "maj13#5",
    "minor-major-13th": "m(maj13)", "half-diminished-13th": "m13b5",
}  # fmt: skip
# iReal Pro writes "s" before a small chord, and some of its charts lost that letter from "sus".
_SLIPS = {"7u": "7sus", "7us": "7sus"}


class Degree(NamedTuple):
    """A change to a kind of chord: `action` is ``add``, ``alter`` or ``subtract``."""

    action: str
    value: int
    alter: int
    printed: bool = True

    def __str__(self) -> str:
        sign = "#" * self.alter + "b" * -self.alter
        if self.action == "subtract":
            return f"no{self.value}"
        if self.value == 7 and self.alter == 1:
            return "maj7"
        return f"{sign or 'add'}{self.value}"


def symbol_of(
    root: Pitch, kind: str, text: str | None, degrees: Iterable[Degree], bass: Pitch | None
) -> ChordSymbol:
    """Return the symbol of a `kind` of chord, which the chart prints as `text` if that is given."""
    degrees = list(degrees)
    quality = QUALITIES.get(kind.lower())
    if quality is None:  # "other", no kind, or a quality that is typed where the kind belongs
        quality = text or ("" if kind == "other" else kind)
        _form(root, quality)  # raises if it cannot be read
    tones = quality_tones(quality) or {}
    plain_form = form_of(tones)
    if kind == "other" and not text and any(d.value in (2, 3, 4) for d in degrees):
        del tones[3]  # it is spelled out in degrees
    for action, value, alter, _ in degrees:
        if action == "subtract":
            tones.pop(value, None)
        elif action == "alter":
            # The change is relative to the kind, yet editors restate the flat fifth of m7b5.
            tones[value] = tones.get(value, 0) + alter * (tones.get(value) != alter)
        elif (value, alter) == (7, 0):  # editors restate the seventh that the kind or text has
            tones.setdefault(7, (quality_tones(text or "") or {}).get(7, 0))
        else:
            add_tone(tones, value, alter)
    form = form_of(tones)

    # Editors differ on whether the text holds the degrees, so only those it lacks are added.
    shown = text or quality
    said = quality_tones(shown)
    if said is not None and form_of(said) not in (form, plain_form):  # as "7" is, after a ø sign
        shown, said = quality, quality_tones(quality)
    complete = said is not None and form_of(said) == form
    if complete and "sus" in shown:
        degrees = [degree for degree in degrees if degree.alter or degree.value > 9]
    extra = [str(d) for d in degrees if (d.printed or not complete) and not _mentions(shown, d)]
    shown += f"({','.join(extra)})" if extra else ""
    return ChordSymbol.of(root, shown, form, None if bass == root else bass)


def _mentions(text: str, degree: Degree) -> bool:
    return "alt" in text or (str(degree.value) in text and degree.action != "subtract")


def typed_symbol(
    root: Pitch, quality: str, bass: Pitch | None, warn: Callable[[str], None]
) -> ChordSymbol:
    """Return the symbol of a quality as iReal Pro spells it, or the iRb corpus that it led to."""
    if quality in _SLIPS:
        warn(f"{root}{quality} is read as {root}{_SLIPS[quality]}")
        quality = _SLIPS[quality]
    return ChordSymbol.of(root, quality, _form(root, quality), bass)


@lru_cache(maxsize=4096)
def _form(root: Pitch, quality: str) -> str:
    """Return the form of a typed quality, or raise the error that says what is wrong with it."""
    return parse_symbol(ChordSymbol.of(root, quality, "").text).form
