"""Schemata, and the text in which they are written: ``fonte: #1 2 7 1 / 5 4 4 3``."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from musicgram import InputError, LimitError, UnknownNameError
from musicgram.kit import PathLike, located, read_file, suggest, text_of

MAX_VOICES, MAX_STAGES, MAX_SCHEMATA = 4, 8, 200

_DEGREES = "4152637"  # along the line of fifths
_SIGNS = str.maketrans({"♭": "b", "♯": "#", "B": "b", "^": None, "\u0302": None, "♮": None})
_COMMENT = re.compile(r"^\s*#.*|\s#(?!#?\^?[1-7]).*")
_EXAMPLE = "Write it like 'prinner: 4 3 2 1 / 6 5 4 3'."


@dataclass(frozen=True, slots=True)
class Schema:
    """Voices that move together through some stages.

    Attributes
    ----------
    stages
        For each stage, its notes from the bass up, in fifths above the tonic.

    Examples
    --------
    >>> Schema.parse("Fonte.flipped: 5 4 4 3 / ♯1 2 7 1")
    <Schema fonte.flipped: 5 4 4 3 / #1 2 7 1>
    """

    name: str
    stages: tuple[tuple[int, ...], ...]

    @classmethod
    def parse(cls, line: str) -> Self:
        """Read a name, a colon, and the degrees of each voice from the bass up."""
        name, colon, rest = line.partition(":")
        if not colon or not _plain(name):
            raise InputError(f"a schema starts with its name and a colon. {_EXAMPLE}")
        voices = [
            [_fifths(word) for word in re.findall(r"[^\s,;–-]+", voice.translate(_SIGNS))]
            for voice in re.split("[/|]", rest)
        ]
        lengths = [len(voice) for voice in voices]
        if len(voices) < 2 or min(lengths) < 2:
            raise InputError(f"a schema needs two voices and two stages. {_EXAMPLE}")
        if len(set(lengths)) > 1:
            counts = " and ".join(map(str, lengths))
            raise InputError(f"the voices have {counts} degrees. Give each one for every stage.")
        if len(voices) > MAX_VOICES or lengths[0] > MAX_STAGES:
            raise LimitError(
                f"over the limit of {MAX_VOICES} voices and {MAX_STAGES} stages. Leave some out."
            )
        return cls(_plain(name), tuple(zip(*voices, strict=True)))

    @property
    def family(self) -> str:
        """Its name up to the first dot, which its variants share."""
        return self.name.partition(".")[0]

    @property
    def voices(self) -> list[list[str]]:
        """The degrees of each voice, from the bass up."""
        return [[_degree(fifths) for fifths in voice] for voice in zip(*self.stages, strict=True)]

    @property
    def minor(self) -> bool:
        """Whether it has the minor third."""
        return any(-3 in stage for stage in self.stages)

    def __str__(self) -> str:
        return f"{self.name}: {' / '.join(' '.join(voice) for voice in self.voices)}"

    def __repr__(self) -> str:
        return f"<Schema {self}>"


def lexicon(*added: PathLike | Schema) -> list[Schema]:
    """Return the built-in schemata with those `added`, which replace any of the same name."""
    schemata = _read(Path(__file__).with_name("lexicon.txt"))
    for source in added:
        schemata += [source] if isinstance(source, Schema) else _read(source)
    return list({schema.name: schema for schema in schemata}.values())


def chosen(names: Iterable[Schema | str], known: Sequence[Schema]) -> list[Schema]:
    """Return the schemata that are named, or else all. A family's name stands for its variants."""
    found = []
    for name in names:
        if isinstance(name, Schema):
            found.append(name)
        elif named := [one for one in known if _plain(name) in (one.name, one.family)]:
            found += named
        else:
            advice = suggest(name, {one.family for one in known})
            raise UnknownNameError(f"no schema is called {name[:40]!r}. {advice}")
    return list(dict.fromkeys(found or known))


def _plain(name: str) -> str:
    return " ".join(name.lower().split())


def _read(path: PathLike) -> list[Schema]:
    with located(str(path)):
        schemata = _parsed(text_of(read_file(path)).splitlines())
        if not schemata:
            raise InputError(f"no schema found. {_EXAMPLE}")
    return schemata


def _parsed(lines: Iterable[str]) -> list[Schema]:
    found: dict[str, Schema] = {}
    for number, line in enumerate(lines, 1):
        line = _COMMENT.sub("", line).strip()
        if not line or not (found or re.search(r"\d.*[/|]|:.*\d", line)):  # or a title on top
            continue
        with located(f"line {number}"):
            schema = Schema.parse(line)
            if found.setdefault(schema.name, schema) != schema:
                raise InputError(f"{schema.name[:40]!r} is defined twice. Rename one.")
            if len(found) > MAX_SCHEMATA:
                raise LimitError(f"over the limit of {MAX_SCHEMATA} schemata. Split the file.")
    return list(found.values())


def _fifths(word: str) -> int:
    if not re.fullmatch("(#{0,2}|b{0,2})[1-7]", word):
        raise InputError(f"{word[:20]!r} is not a degree. Use 1 to 7, with # or b in front.")
    return _DEGREES.index(word[-1]) - 1 + 7 * (word.count("#") - word.count("b"))


def _degree(fifths: int) -> str:
    sharps, place = divmod(fifths + 1, 7)
    return "#" * sharps + "b" * -sharps + _DEGREES[place]
