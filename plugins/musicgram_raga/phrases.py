"""Reading typed phrases: numbered degrees, sargam letters or sargam syllables."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from musicgram import InputError, LimitError
from musicgram.kit import located
from musicgram_raga.degrees import LETTERS, SIGNS, Degree
from musicgram_raga.modes import Mode

MAX_NOTES = 200
_MAX_CHARACTERS, _MAX_OCTAVES = 20_000, 4

_SYLLABLES = "sa सा स", "re ri रे", "ga ग", "ma म", "pa प", "dha da ध", "ni नि नी"
_NUMBERS = {name: number for number, names in enumerate(_SYLLABLES, 1) for name in names.split()}

# Apostrophes as word processors curl them, and the dots and lines of Bhatkhande's notation.
_BELOW, _ABOVE, _KOMAL, _TIVRA = "\u0323", "\u0307", "_", "\u0951"
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("’‘′´`ʼ", "'"),
        **dict.fromkeys('"”“″', "''"),
        **dict.fromkeys("‚，͵", ","),
        **dict.fromkeys("\u0331\u0332\u0952", _KOMAL),
        **dict.fromkeys("\u0304\u200b\u200c\u200d\ufe0e\ufe0f\ufeff"),
        "\u093c": _BELOW,
        "\u0902": _ABOVE,
        "\u030d": _TIVRA,
    }
)
_MARKS = f"[,'.{_BELOW}{_ABOVE}{_KOMAL}{_TIVRA}#♯♭♮]"
_SEPARATORS = re.compile(r"[\s|‖।॥ऽ/;:~()\[\]{}\-–—→>]+|\.{2,}|…")
_QUOTED = re.compile(r'(?<!\S)["“]([^"“”]*)["”]')
_WORDS = re.compile(r"(?i)\b(?:(komal)|t(?:i|ee)vra)\s+([^\s|]+)")
_NUMBERED = re.compile(
    rf"(?P<before>[,.]*)(?P<name>[bB♭#♯♮]?[1-7]|[1-7][b♭#♯♮])(?P<after>[,'{_BELOW}{_ABOVE}]*)"
)
_SARGAM = re.compile(
    rf"(?P<before>[,'._#♯♭b]*)(?:(?P<syllable>(?i:{'|'.join(sorted(_NUMBERS, reverse=True))}))"
    rf"|(?P<name>[{LETTERS}sp]))(?P<after>{_MARKS}*)"
)
_EARLY_MARKS = re.compile(rf"({_MARKS}+)([aeiाेिी]|h(?=a)a)")  # as in Ṇi, where they follow the N


class _Written(NamedTuple):
    """A note as it was typed. A `syllable` that has no sign stands for the form in the mode."""

    text: str
    degree: Degree
    octave: int
    sargam: bool = False
    syllable: bool = False
    signed: bool = False


def check_length(notes: int) -> None:
    """Refuse a melody that would take too long."""
    if notes > MAX_NOTES:
        raise LimitError(f"{notes:,} notes are over the limit of {MAX_NOTES}. Take a shorter part.")


def read_phrase(text: str, mode: Mode) -> tuple[list[int], bool]:
    """Return the pitches of a typed phrase, and whether it is in sargam.

    Examples
    --------
    >>> from musicgram_raga import load_mode
    >>> read_phrase("Ṇi Sa | Ga Re Sa", load_mode("multani"))
    ([-1, 0, 2, 1, 0], True)
    """
    if len(text) > _MAX_CHARACTERS:
        raise LimitError(f"the text is over the limit of {MAX_NOTES} notes. Take a shorter part.")
    words, notes = _words(text), list[_Written]()
    dotted = any(word.startswith(".") for word in words)
    for word in words:
        with located(f"note {len(notes) + 1}"):
            notes += _notes(word, dotted)
    if not notes:
        raise InputError('there are no notes. Type them like "1 7, b3 b2 1".')
    check_length(len(notes))
    _check_marks(notes)
    signed, pitches = any(note.sargam and note.signed for note in notes), []
    for number, note in enumerate(notes, 1):
        with located(f"note {number}"):
            pitches.append(_pitch(note, mode, signed))
    return pitches, all(note.sargam for note in notes)


def is_title(line: str) -> bool:
    """Tell whether a line begins with, and is mostly, words that are no notes."""
    words = _words(line[:1000])
    others = [w for w in words if len(w) > 2 and w[:3].isalpha() and _SARGAM.sub("", w)]
    return 2 * len(others) >= len(words) > 0 and others[0] == words[0]


def _words(text: str) -> list[str]:
    text = _QUOTED.sub(r"\1", text)
    text = unicodedata.normalize("NFD", text).translate(_PLAIN)
    text = _WORDS.sub(lambda match: match[2] + (_KOMAL if match[1] else "#"), text)
    text = re.sub(r"(?i)\((?:(k)|t)\)", lambda match: _KOMAL if match[1] else "#", text)
    return [word for word in _SEPARATORS.split(_EARLY_MARKS.sub(r"\2\1", text)) if word]


def _notes(word: str, dotted: bool) -> Iterator[_Written]:
    """Yield the notes of a word. Only sargam may have several with no space between them."""
    matches = [*_SARGAM.finditer(word)]
    if numbered := _NUMBERED.fullmatch(word):
        matches = [numbered]
    elif "".join(match[0] for match in matches) != word:
        advice = "Write notes like 1, b3, #4 or S, g, M, with spaces between them."
        if "," in word:
            advice = "A comma lowers the note that it touches. Part the notes with spaces alone."
        raise InputError(f"cannot read {word[:20]!r}. {advice}")
    for match in matches:
        text, before, after = match[0], match["before"], match["after"]
        if "." in after and (len(matches) > 1 or not dotted):
            raise InputError(
                f"the dot in {word[:20]!r} may raise or lower. Write N, for the lower octave and "
                "S' for the upper."
            )
        octave = sum(map(after.count, f"'.{_ABOVE}")) - sum(map(after.count, f",{_BELOW}"))
        octave -= sum(map(before.count, ",.'"))
        if abs(octave) > _MAX_OCTAVES:
            raise LimitError(f"{text[:20]} is over the limit of {_MAX_OCTAVES} octaves. Move it.")
        if numbered:
            yield _Written(text, Degree.parse(match["name"]), octave)
            continue
        syllable = match["syllable"]
        degree = Degree(_NUMBERS[syllable.lower()]) if syllable else Degree.parse(match["name"])
        alters = SIGNS | {_KOMAL: -1, _TIVRA: 1}
        signs = [alters[mark] for mark in before + after if mark in alters]
        degree = Degree(degree.number, signs[0]) if signs else degree
        yield _Written(text, degree, octave, True, bool(syllable), bool(signs))


def _check_marks(notes: list[_Written]) -> None:
    """Refuse commas and apostrophes that look as if they were not meant as octaves."""
    if len(notes) > 2 and all(note.text.endswith(",") for note in notes[:-1]):
        before, last = (note.degree.semitones + 12 * note.octave for note in notes[-2:])
        if last - before > 6 and not notes[-1].text.endswith(","):
            raise InputError(
                "a comma lowers a note by an octave, but these seem to part the notes. Use spaces "
                f"alone or, for the lower octave, put the comma first: ,{notes[0].text[:-1]}"
            )
    for at, note in enumerate(notes):
        high = sum(near.octave > 0 for near in notes[max(at - 1, 0) : at + 2])
        if note.text.lower() in ("m'", "ma'") and high == 1:
            raise InputError(
                f"{note.text} may be tīvra Ma, or Ma an octave up. Write M for the first, and "
                "4' or #4' for the second.",
                f"note {at + 1}",
            )


def _pitch(note: _Written, mode: Mode, signed: bool) -> int:
    degree = note.degree
    forms = [own for own in mode.degrees if own.number == degree.number]
    if note.syllable and not note.signed:
        if len(forms) == 1:
            degree = forms[0]
        elif len(forms) > 1 and degree.number not in (1, 5) and not signed:
            letters = " or ".join(LETTERS[form.semitones] for form in forms)
            raise InputError(f"{mode.name} has two forms of {note.text}. Write {letters}.")
    pitch = mode.find(degree.semitones + 12 * note.octave)
    if pitch is not None:
        return pitch
    if not note.sargam:
        raise mode.lacks(note.text)
    letters = " ".join(LETTERS[own.semitones] for own in mode.degrees)
    raise mode.lacks(f"{note.text} ({degree})", f"In sargam, write those as {letters}.")
