"""A chart as it is written, before it is played. Importers fill this in; the rest is shared."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from musicgram.errors import ChordSymbolError
from musicgram.music.pitch import Key
from musicgram.music.sheet import quarters_in
from musicgram.music.spelling import is_no_chord, parse_symbol
from musicgram.music.symbols import ChordSymbol

Sign = Literal["segno", "coda", "to coda", "fine", "da capo", "dal segno", "al fine", "al coda"]

_SIGN_WORDS: dict[Sign, str] = {
    "da capo": r"(^\W*|, |then )(d\.? ?c\b|da capo)|\bd\.? ?c\.? al ",
    "dal segno": r"(^\W*|, |then )(d\.? ?s\b|dal segno)|\bd\.? ?s\.? al ",
    "al fine": r"\bal fine\b",
    "al coda": r"\bal (coda|𝄌)",
    "to coda": r"^(last time |2nd time )?(to|al|alla) (coda|𝄌)",
    "fine": r"^\(?fine\W*$",
    "coda": r"^(𝄌|𝄌? ?coda\W*)$",
    "segno": r"^(𝄋|segno)$",
}
_TIMES = re.compile(r"\(?(?:play )?(?:(\d\d?) ?(?:[x×]'?s?|times)|[x×] ?(\d\d?))\)?")
# The private code points at which notation programs keep these glyphs.
_GLYPHS = str.maketrans("\ue047\ue048\ue260\ue262\ue10d\ue10c", "𝄋𝄌b#b#")


class Mark(NamedTuple):
    """A chord symbol in a bar, at concert pitch.

    Attributes
    ----------
    offset
        Quarter notes from the bar line.
    symbol
        None for N.C.
    staff
        Which part and staff it is on. Lower ones win where they disagree.
    as_words
        Whether it is plain text that only looks like a chord symbol.
    """

    offset: Fraction
    symbol: ChordSymbol | None
    staff: tuple[int, int] = (0, 1)
    as_words: bool = False


@dataclass
class WrittenBar:
    """One bar on the page.

    Attributes
    ----------
    label
        Its number on the page.
    length
        In quarter notes. 0 means as long as the meter says.
    attacks
        The offsets at which its notes and rests start, by staff.
    passes
        If a repeat closes here, how often the passage is played in all.
    stated_passes
        The same, where words in the passage say it: "3x".
    ending
        The numbers of the ending that starts here.
    copies
        For a bar-repeat sign, how many bars back the bar that it repeats is.
    """

    label: str
    length: Fraction = Fraction(0)
    meter: tuple[int, int] = (4, 4)
    marks: list[Mark] = field(default_factory=list)
    attacks: dict[tuple[int, int], set[Fraction]] = field(default_factory=dict)
    opens_repeat: bool = False
    passes: int = 0
    stated_passes: int = 0
    ending: frozenset[int] = frozenset()
    closes_ending: bool = False
    signs: set[Sign] = field(default_factory=set)
    copies: int = 0

    @property
    def full_length(self) -> Fraction:
        """The quarter notes in a bar of its meter."""
        return quarters_in(self.meter)

    @property
    def duration(self) -> Fraction:
        """The quarter notes that it takes to play."""
        return self.length or self.full_length

    @property
    def is_short(self) -> bool:
        """Whether it is less than a full bar, as a pickup is."""
        return self.duration < self.full_length

    def add_words(self, words: str, offset: Fraction, staff: tuple[int, int], fifths: int) -> None:
        """Take in staff text, in case it is a sign or a chord. `fifths` leads to concert pitch."""
        text = " ".join(words.translate(_GLYPHS).split())
        self.signs |= {s for s, pattern in _SIGN_WORDS.items() if re.search(pattern, text.lower())}
        if times := _TIMES.fullmatch(text.lower()):
            self.stated_passes = int(times[1] or times[2])
        elif is_no_chord(text):
            self.marks.append(Mark(offset, None, staff, True))
        elif text[:1].isupper() and text not in ("Do", "Go", "Ah", "Eh"):
            with suppress(ChordSymbolError):
                self.marks.append(Mark(offset, parse_symbol(text).transposed(fifths), staff, True))


@dataclass
class Chart:
    """A whole chart as it is written.

    Attributes
    ----------
    key
        The key, if the chart names it outright.
    signature
        Else the sharps of its key signature at concert pitch, with flats below 0.
    minor
        Whether the file calls that signature minor.
    """

    bars: list[WrittenBar] = field(default_factory=list)
    title: str = ""
    key: Key | None = None
    signature: int | None = None
    minor: bool = False
    warnings: list[str] = field(default_factory=list)

    def meet_key(self, signature: int, mode: str, has_symbols: bool) -> None:
        """Take in a key signature. The last counts, as the tune's goal, in a part with symbols."""
        if has_symbols or self.signature is None:
            self.signature, self.minor = signature, mode in ("minor", "aeolian")

    def warn(self, what: str, *where: WrittenBar) -> None:
        """Note a judgement that was made, with the bars that it concerns."""
        labels = list(dict.fromkeys(bar.label for bar in where))
        if labels:
            listed = ", ".join(labels[:8]) + (f" and {len(labels) - 8} more" * (len(labels) > 8))
            self.warnings.append(f"Written bar{'s' * (len(labels) > 1)} {listed}: {what}.")


def ending_numbers(text: str) -> frozenset[int]:
    """Read the label of an ending, such as ``1.``, ``1, 2`` or ``1-3``."""
    ranges = re.findall(r"(\d{1,2})\.?(?: ?[-–] ?(\d{1,2}))?", text)
    return frozenset(n for low, high in ranges for n in range(int(low), int(high or low) + 1))
