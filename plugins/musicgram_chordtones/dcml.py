"""The chords of a corpus in DCML's tables of notes and of harmonies.

A time is a bar's count and an offset in that bar. No notehead outlasts its bar, so the table of
measures is not needed.
"""

import re
import warnings
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from musicgram import InputError, Key
from musicgram.kit import located, suggest
from musicgram_chordtones.chords import DCML_TYPES, ChordNotes, ChordType
from musicgram_chordtones.tables import Table, number, whole

SUFFIXES = ".tsv", ".csv", ".tab", ".txt"

_KIND = re.compile(r"(?i)(?:^|[._ -])(notes|harmonies|expanded)$")
_OTHER = re.compile(
    r"(?i)(^|[._])(measures|chords|rests|labels|cadences|events|reviewed|metadata|notes_and_rests)$"
)
_NUMERALS = {"I": 0, "II": 2, "III": 4, "IV": -1, "V": 1, "VI": 3, "VII": 5}
_NUMERAL = re.compile(r"([b#]{0,3})([IV]+|[iv]+)")
_EMPTY = "", "NA", "<NA>", "nan", "NaN", "N/A", "#N/A", "NULL"

type _Time = tuple[int, float]


class _Harmony(NamedTuple):
    onset: _Time
    root: int
    type: ChordType | None


class _Note(NamedTuple):
    onset: _Time
    end: _Time
    pitch: int


def read_tables(folder: Path, paths: Sequence[Path]) -> Iterator[ChordNotes]:
    """Yield the chords of each piece that has both of its tables among `paths`."""
    groups: dict[str, list[Path]] = defaultdict(list)
    for path in paths:
        parts = path.relative_to(folder).with_suffix("").parts
        if not any(map(_OTHER.search, parts[-2:])):
            groups["/".join(filter(None, (_KIND.sub("", part) for part in parts)))].append(path)
    lone: list[str] = []
    for name, own in groups.items():
        tables = _tables(own)
        if len(tables) < 2:
            lone += [str(path) for path, _ in tables.values()]
            continue
        with located(str(tables["notes"][0])):
            notes = _notes(tables["notes"][1])
        with located(str(tables["harmonies"][0])):
            harmonies = _harmonies(tables["harmonies"][1])
        lone += [] if harmonies else [str(tables["notes"][0])]
        for piece, chords in harmonies.items():
            if piece not in notes:
                raise InputError(
                    f"no notes of {piece or name!r}. Extract them again.", str(tables["notes"][0])
                )
            yield from _chords(piece or name or folder.resolve().name, chords, notes[piece])
    if lone:
        more = f" and {len(lone) - 1} more" * (len(lone) > 1)
        warnings.warn(
            f"{lone[0]}{more}: left out, as a piece needs both its notes and its harmonies.",
            stacklevel=2,
        )


def _tables(paths: list[Path]) -> dict[str, tuple[Path, Table]]:
    """Tell a piece's tables apart by their columns, or else by their names."""
    tables: dict[str, tuple[Path, Table]] = {}
    for path in paths:
        with located(str(path)):
            named = _KIND.search(path.stem) or _KIND.search(path.parent.name)
            if not named and path.suffix.lower() == ".txt":
                continue
            table = Table(path)
            if "tpc" in table.columns or (named and named[1].lower() == "notes"):
                kind = "notes"
            elif "root" in table.columns or named:
                kind = "harmonies"
            else:
                continue
            if kind in tables:
                raise InputError(f"{tables[kind][0]} has this piece's {kind} too. Keep one.")
            tables[kind] = path, table
    return tables


def _chords(piece: str, harmonies: list[_Harmony], notes: list[_Note]) -> Iterator[ChordNotes]:
    """Give each note to every chord that starts before it ends, and ends after it starts."""
    harmonies.sort(key=lambda harmony: harmony.onset)
    onsets = [harmony.onset for harmony in harmonies]
    bags: list[list[int]] = [[] for _ in harmonies]
    for onset, end, pitch in notes:
        for place in range(max(0, bisect_right(onsets, onset) - 1), bisect_left(onsets, end)):
            bags[place].append(pitch - harmonies[place].root)
    for harmony, bag in zip(harmonies, bags, strict=True):
        if harmony.type:
            yield ChordNotes.of(piece, harmony.type, bag)


def _notes(table: Table) -> dict[str, list[_Note]]:
    """Return each piece's notes, with ties merged."""
    heads = defaultdict(list)
    for line, cells in table.rows(
        "mc mc_onset duration tpc", "tied midi mc_playthrough corpus piece"
    ):
        bar, onset, duration, tpc, tied, midi, played, corpus, piece = cells
        try:
            count, (start, end) = whole(played or bar, "mc"), _span(onset, duration)
            note = _Note((count, start), (count, end), whole(tpc, "tpc"))
            tie = None if tied in _EMPTY else whole(tied, "tied")
        except InputError as error:
            raise InputError(error.cause, f"line {line}") from None
        heads[f"{corpus}/{piece}".strip("/")].append((note, tie, midi or tpc))
    return {piece: _merged(own) for piece, own in heads.items()}


def _merged(heads: list[tuple[_Note, int | None, str]]) -> list[_Note]:
    """Follow each tie from its first notehead (1) through any others (0) to its last (-1)."""
    bar_ends = dict(sorted({head.end for head, _, _ in heads}))
    later = {(head.onset, key): (head, tie) for head, tie, key in heads[::-1] if tie in (0, -1)}
    notes = []
    for note, tie, key in heads:
        if tie in (0, -1):
            continue
        end = note.end
        while tie in (0, 1):
            time = (end[0] + 1, 0.0) if end[1] == bar_ends[end[0]] else end
            head, tie = later.get((time, key), (note, None))
            end, tie = max(end, head.end), tie if head.end > end else None
        notes.append(_Note(note.onset, end, note.pitch))
    return notes


@lru_cache(maxsize=4096)
def _span(onset: str, duration: str) -> tuple[float, float]:
    start = number(onset, "mc_onset")
    return float(start), float(start + number(duration, "duration"))


def _harmonies(table: Table) -> dict[str, list[_Harmony]]:
    pieces = defaultdict(list)
    for line, cells in table.rows(
        "mc mc_onset globalkey localkey chord_type root", "chord label mc_playthrough corpus piece"
    ):
        bar, onset, key, local, name, root, chord, label, played, corpus, piece = cells
        if name in _EMPTY and chord in _EMPTY and "@none" not in label:
            continue  # a phrase mark or a cadence alone
        with located(f"line {line}"):
            time = whole(played or bar, "mc"), float(number(onset, "mc_onset"))
            harmony = _Harmony(time, 0, None)
            if name not in _EMPTY:
                harmony = _Harmony(time, tonic_of(key, local) + whole(root, "root"), _type(name))
        pieces[f"{corpus}/{piece}".strip("/")].append(harmony)
    return pieces


def _type(name: str) -> ChordType:
    name = "+7" if name == "7" else name.lstrip("'")  # a spreadsheet takes +7 for a number
    if name not in DCML_TYPES:
        raise InputError(f"{name[:20]!r} is no chord type of DCML's. {suggest(name, DCML_TYPES)}")
    return ChordType(name, DCML_TYPES[name])


@lru_cache(maxsize=1024)
def tonic_of(global_key: str, local_key: str) -> int:
    """Return the local tonic in fifths from C. A minor key counts by its natural scale.

    Examples
    --------
    >>> tonic_of("a", "III"), tonic_of("F", "bVI"), tonic_of("C", "V/V")
    (0, -5, 2)
    """
    with located("globalkey"):
        key = Key.parse(global_key.capitalize() if global_key.isupper() else global_key)
    tonic, minor = key.tonic.fifths, key.mode == "minor"
    for numeral in reversed(local_key.split("/")):
        if not (match := _NUMERAL.fullmatch(numeral)) or match[2].upper() not in _NUMERALS:
            raise InputError(f"localkey is {local_key[:20]!r}. Write it like V, iii or bVI.")
        degree = _NUMERALS[match[2].upper()]
        tonic += degree + 7 * (match[1].count("#") - match[1].count("b") - (minor and degree > 2))
        minor = match[2].islower()
    return tonic
