"""A chart as it is written, before it is played. Importers fill this in; the rest is shared."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from musicgram.errors import InputError
from musicgram.music.pitch import Key
from musicgram.music.sheet import check_bars, quarters_in
from musicgram.music.spelling import is_misspelt, is_no_chord, is_symbol, parse_symbol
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
TIMES = r"\(?(?:(?:play|repeat) )?(?:\d\d? ?(?:[x×]'?s?|times)|[x×] ?\d\d?)\)?"
"""How often a passage is played: ``3x``, ``(x3)``, ``Play 3 times``. Ignore case with it."""
SECTION = (
    r"(?:intro|verse|pre-?chorus|chorus|refrain|bridge|interlude|solos?|head|tag|outro|ending|coda)"
    r"(?: ?\d)?|(?:section|part) \w\d?|\w\d? (?:section|part)"
)
"""The usual names of sections. Ignore case with it."""
ALTERNATIVE = "an alternative symbol is left out"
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
    origin
        What it was read from, if the importer wants to find that again.
    """

    offset: Fraction
    symbol: ChordSymbol | None
    staff: tuple[int, int] = (0, 1)
    as_words: bool = False
    origin: Any = None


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
    al_ending
        The ending that a D.C. or D.S. here asks for.
    section
        The name of the section that starts here.
    copies
        For a bar-repeat sign, how many bars back the bar that it repeats is.
    misspelt
        Staff text that is meant for a chord symbol, but is none.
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
    al_ending: int = 0
    section: str = ""
    copies: int = 0
    misspelt: str = ""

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

    @property
    def jumps(self) -> bool:
        """Whether it has a D.C. or D.S."""
        return not self.signs.isdisjoint(("da capo", "dal segno"))

    def add_signs(self, words: str) -> bool:
        """Take in what `words` say of the playing order, and tell whether they say anything."""
        text = " ".join(words.translate(_GLYPHS).lower().split())
        signs = {sign for sign, pattern in _SIGN_WORDS.items() if re.search(pattern, text)}
        self.signs |= signs
        if signs and (ending := re.search(r"\bal (\d)(st|nd|rd|th|\.)? ?end", text)):
            self.al_ending = int(ending[1])
        if times := re.fullmatch(TIMES, text):
            self.stated_passes = int(re.sub(r"\D", "", text))
        return bool(signs or times)

    def add_words(
        self, words: str, offset: Fraction, staff: tuple[int, int], fifths: int, origin: Any = None
    ) -> None:
        """Take in staff text, in case it is a sign or a chord. `fifths` leads to concert pitch."""
        self.add_signs(words)
        text = " ".join(words.translate(_GLYPHS).split())
        if is_no_chord(text):
            self.marks.append(Mark(offset, None, staff, True))
        elif all(map(is_symbol, parts := [text] if is_symbol(text) else text[:200].split())):
            if text[:1].isupper() or re.search("[679]", text):
                symbols = (parse_symbol(word).transposed(fifths) for word in parts)
                self.marks += [Mark(offset, symbol, staff, True, origin) for symbol in symbols]
        elif is_misspelt(text):
            self.misspelt = text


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
    form
        The names of its sections in playing order, if it lists them.
    order
        Once it has been played, the positions of its bars in playing order.
    origins
        Once it has been played, the origin of each chord's `Mark`.
    """

    bars: list[WrittenBar] = field(default_factory=list)
    title: str = ""
    key: Key | None = None
    signature: int | None = None
    minor: bool = False
    form: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    order: list[int] = field(default_factory=list)
    origins: list[Any] = field(default_factory=list)

    def next_bar(self, meter: tuple[int, int]) -> WrittenBar:
        """Return an empty bar with the next number, counted from 1, without appending it."""
        return WrittenBar(str(len(self.bars) + 1), meter=meter)

    def add_bar(self, meter: tuple[int, int]) -> WrittenBar:
        """Append the next bar, and return it."""
        check_bars(len(self.bars) + 1)
        self.bars.append(self.next_bar(meter))
        return self.bars[-1]

    def transpose(self, semitones: int, start: int = 0) -> None:
        """Move the key, and the bars from `start` on, to the spelling with fewest accidentals."""
        bars = self.bars[start:]
        roots = [mark.symbol.root.fifths for bar in bars for mark in bar.marks if mark.symbol]
        if not roots or not semitones % 12:
            return
        fifths = 7 * semitones - 12 * round((sum(roots) / len(roots) + 7 * semitones - 1) / 12)
        for bar in bars:
            bar.marks = [
                mark._replace(symbol=mark.symbol and mark.symbol.transposed(fifths))
                for mark in bar.marks
            ]
        if self.key and not start:
            self.key = Key(self.key.tonic.transposed(fifths), self.key.mode)
        if self.signature is not None and not start:
            self.signature += fifths

    def apply_capo(self, fret: int) -> None:
        """Move the chords from how they are fingered to how they sound."""
        if fret % 12:
            self.transpose(fret)
            self.warnings.append(
                f"With the capo at fret {fret}, the chords are given as they sound."
            )

    def meet_transposition(self, fifths: int, has_symbols: bool) -> None:
        """Take in how far a part is written from concert pitch."""
        if fifths and has_symbols:
            self.warnings.append("The chords of a transposing part are given at concert pitch.")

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


def meter_in(text: str) -> tuple[int, int]:
    """Read a time signature such as ``3/4``, ``2+3/8``, ``C`` or ``C|``."""
    plain = re.sub(r"[\s()]", "", text.upper())
    plain = {"C": "4/4", "C|": "2/2", "¢": "2/2"}.get(plain, plain)
    if not (match := re.fullmatch(r"([1-9]\d?(?:\+[1-9]){0,9})/(1|2|4|8|16|32)", plain)):
        raise InputError(f"{text[:20]!r} is not a time signature. Write it like 3/4.")
    return sum(map(int, match[1].split("+"))), int(match[2])
