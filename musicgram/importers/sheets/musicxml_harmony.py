"""MusicXML's ``<harmony>`` element."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from musicgram.errors import InputError
from musicgram.importers.charts.kinds import Degree, symbol_of
from musicgram.importers.scores.xml_files import number_at, to_fraction
from musicgram.music.pitch import ACCIDENTALS, Pitch
from musicgram.music.spelling import is_misspelt, is_no_chord, is_symbol, parse_symbol
from musicgram.music.symbols import ChordSymbol

_ROW = 15  # in tenths of a staff space: less than a line of chord symbols is high
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII")
# The degrees of each scale, in fifths from the major tonic of its key signature.
_SCALES = {
    "major": (0, 2, 4, -1, 1, 3, 5),
    "minor": (3, 5, 0, 2, 4, -1, 1),
    "harmonic minor": (3, 5, 0, 2, 4, -1, 8),
    "melodic minor": (3, 5, 0, 2, 4, 6, 8),
}


def without_alternatives(stack: list[Element]) -> list[Element]:
    """Of the symbols at one moment, drop those marked as alternatives or set a row above."""
    kept = [symbol for symbol in stack if symbol.get("type") != "alternate"]
    kept = [symbol for symbol in kept if symbol.get("print-object") != "no"] or kept
    placed = all(symbol.get("default-y") for symbol in kept)
    names = ("default-y", "relative-y") if placed else ("relative-y",)
    heights = [sum(to_fraction(symbol.get(name) or "0") for name in names) for symbol in kept]
    top = min(heights, default=0) + _ROW
    return [symbol for symbol, y in zip(kept, heights, strict=True) if y < top]


def holds(harmony: Element) -> bool:
    """Tell whether this only says that the chord goes on: a slash, ``%``, or a lone bass note."""
    text = "".join(kind.get("text", "") for kind in harmony.iterfind("kind")).strip()
    bass_only = not text and harmony.find("bass") is not None
    return harmony.findtext("kind", "").strip() == "none" and (bass_only or text in ("/", "%"))


def read_harmony(
    harmony: Element, signature: int, mode: str, warn: Callable[[str], None]
) -> ChordSymbol | None:
    """Return the symbol at written pitch, or None for N.C. The key is needed for numerals."""
    kind = harmony.find("kind")
    name, text = ("", None) if kind is None else ((kind.text or "").strip(), kind.get("text"))
    rootless = name == "none" or (name == "other" and harmony.find("root/*[@text='']") is not None)
    if rootless and text and (is_symbol(typed := text.strip("() ")) or is_misspelt(typed)):
        return parse_symbol(text if is_symbol(text) else typed)  # the editor could not read it
    if name == "none" or is_no_chord(text or ""):
        return None
    if kind is not None and kind.get("use-symbols") == "yes" and name not in ("", "other"):
        text = None  # it is only what follows a sign such as △
    degrees = [
        Degree(
            degree.findtext("degree-type", "add").strip(),
            int(number_at(degree, "degree-value")),
            max(-2, min(2, int(number_at(degree, "degree-alter")))),
            degree.get("print-object") != "no",
        )
        for degree in harmony.iterfind("degree")
    ]
    root = _pitch(harmony, "root") or _numeral(harmony, signature, mode)
    if name == "other" and not text and not degrees:
        warn(f"the chord on {root} has no quality, and is read as major")
    return symbol_of(root, name, text, degrees, _pitch(harmony, "bass"))


def _numeral(harmony: Element, signature: int, mode: str) -> Pitch:
    """Return the root of a numeral. Several in a row are applied: 5 then 2 is V of II."""
    numerals = [
        (int(number_at(numeral, "numeral-root")), int(number_at(numeral, "numeral-alter")))
        for numeral in harmony.iterfind("numeral")
    ]
    for function in harmony.iterfind("function"):
        for sign, roman in re.findall(r"([b♭#♯]?)([IV]+|[iv]+|[1-7])", function.text or ""):
            known = _ROMAN.index(roman.upper()) + 1 if roman.upper() in _ROMAN else 0
            numerals.append((int(roman) if roman.isdigit() else known, ACCIDENTALS.get(sign, 0)))
    if not numerals or not all(1 <= step <= 7 and abs(alter) < 3 for step, alter in numerals):
        raise InputError("a chord symbol has no root that can be read. Retype it.")
    fifths = int(number_at(harmony, "numeral/numeral-key/numeral-fifths", signature))
    mode = harmony.findtext("numeral/numeral-key/numeral-mode", mode)
    scale = _SCALES.get(mode.removeprefix("natural "), _SCALES["major"])
    for step, alter in reversed(numerals):
        fifths += scale[step - 1] + 7 * alter
        scale = _SCALES["major"]
    return Pitch(fifths)


def _pitch(harmony: Element, role: str) -> Pitch | None:
    step = harmony.findtext(f"{role}/{role}-step")
    if step is None:
        return None
    return Pitch.of(step.strip(), round(number_at(harmony, f"{role}/{role}-alter")))
