"""The Jazz Harmony Treebank's JSON, gzipped or not: a list of tunes, some with trees.

A chord lasts until the next beat listed or the end of its bar. In a key, lower case is minor and
``-`` is a flat.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any

import msgspec

from musicgram.errors import InputError, located
from musicgram.importers.archives import GZIP, gunzip
from musicgram.importers.base import Importer, Reading, each_tune, tune_place
from musicgram.importers.trees.labelled import Node, tree_of
from musicgram.music.keys import find_key
from musicgram.music.pitch import Key
from musicgram.music.sequence import add_tonic, drop_turnaround
from musicgram.music.sheet import MAX_BARS, Bar, Chord, LeadSheet, check_length
from musicgram.music.spelling import parse_symbol
from musicgram.music.tree import Tree
from musicgram.music.tune import Tune

_FLAT = re.compile("-(?![fs])")
_Count = Annotated[int, msgspec.Meta(ge=1, le=64)]


class _Meter(msgspec.Struct):
    numerator: _Count = 4
    denominator: _Count = 4


class _Entry(msgspec.Struct):
    chords: list[str]
    measures: list[Annotated[int, msgspec.Meta(ge=0, le=MAX_BARS)]]
    beats: list[Annotated[float, msgspec.Meta(ge=1, le=256)]]
    title: str | None = None
    meter: _Meter | None = None
    key: str | None = None
    turnaround: int | None = None


class _Trees(msgspec.Struct):
    open_constituent_tree: Node | None = None
    complete_constituent_tree: Node | None = None


def read(data: bytes) -> Iterator[Reading]:
    """Yield each tune as its chart has it. Trees are not looked at."""
    return each_tune(_entries(data), lambda raw: _sheet(_checked(raw, _Entry)))


def read_tunes(data: bytes, treeless: bool) -> Iterator[Tune | LeadSheet]:
    """Yield each tune that has trees, with the first, over the chords that are its leaves.

    If `treeless`, yield the other tunes' charts too.
    """
    for number, (title, raw) in enumerate(_entries(data), 1):
        has_trees = isinstance(raw, dict) and raw.get("trees")
        if has_trees or treeless:
            with located(tune_place(number, title)):
                sheet = _sheet(_checked(raw, _Entry))
                trees = _checked(raw["trees"], list[_Trees]) if has_trees else None
                tune = _with_tree(sheet, trees) if trees else sheet
            yield tune


def _with_tree(sheet: LeadSheet, trees: list[_Trees]) -> Tune:
    root = trees[0].open_constituent_tree or trees[0].complete_constituent_tree
    if root is None:
        raise InputError("its tree has no 'open_constituent_tree'. Add one.")
    tree = tree_of(root)
    return Tune(_sequence(sheet, tree), tree)


def _entries(data: bytes) -> Iterator[tuple[str, Any]]:
    if re.search(rb'"heads"\s*:', data) and not re.search(rb'"measures"\s*:', data):
        raise InputError("this is what --json prints. Save an analysis with '-o FILE.json'.")
    try:
        content = json.loads(gunzip(data) if data.startswith(GZIP) else data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a treebank's JSON, or damaged ({error}). Check the file.") from None
    for raw in content if isinstance(content, list) else [content]:
        yield str(raw.get("title") or "") if isinstance(raw, dict) else "", raw


def _checked(raw: Any, kind: Any) -> Any:
    try:
        return msgspec.convert(raw, kind, strict=False)
    except (msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"not in the treebank's format: {error}.") from None


def _sheet(entry: _Entry) -> LeadSheet:
    check_length(len(entry.chords))
    if not len(entry.chords) == len(entry.measures) == len(entry.beats):
        raise InputError("'chords', 'measures' and 'beats' differ in length. Give one of each.")
    meter = entry.meter or _Meter()
    count, unit = meter.numerator, meter.denominator
    places = list(zip(entry.measures, entry.beats, strict=True))

    # Beats past the meter's last are in a bar that is as long as several.
    last_beats = dict(places)
    starts, bars, time = {}, [], 0
    for number in range(min(1, *last_beats), max(last_beats) + 1):
        length = count * (int(last_beats.get(number, 1) - 1) // count + 1)
        starts[number] = time, time + length
        bars.append(Bar(number, _quarters(time, unit), _quarters(length, unit), (count, unit)))
        time += length

    chords = []
    following = [*places[1:], (MAX_BARS + 1, 1.0)]
    for text, (number, beat), (next_number, next_beat) in zip(
        entry.chords, places, following, strict=True
    ):
        try:
            if (next_number, next_beat) <= (number, beat):
                raise InputError("the next chord does not come later. Check the beats.")
            symbol = parse_symbol(text)
        except InputError:
            with located(f"bar {number}"):
                raise
        start, end = starts[number]
        onset = _quarters(start + beat - 1, unit)
        beats = next_beat - beat if next_number == number else end - start - beat + 1
        duration = _quarters(beats, unit)
        chords.append(Chord(text, symbol.root, symbol.form, symbol.bass, number, onset, duration))

    key = Key.parse(_FLAT.sub("b", entry.key)) if entry.key else find_key(chords)
    return LeadSheet(tuple(chords), tuple(bars), key, entry.title or "", "", entry.turnaround)


@lru_cache(maxsize=4096)
def _quarters(beats: float, unit: int) -> Fraction:
    return Fraction(beats).limit_denominator(960) * 4 / unit


def _sequence(sheet: LeadSheet, tree: Tree) -> LeadSheet:
    """Give the leaves of `tree` the times of the chart, whose turnaround they may lack."""
    labels = [node.label for node in tree.walk() if not node.children]
    chords, extra = sheet.chords, len(labels) - len(sheet.chords)
    if extra > 1:
        raise InputError(f"its tree has {len(labels)} leaves for {len(chords)} chords. Check both.")
    dropped = chords[len(labels) :]
    if extra:
        chords = add_tonic(chords, chords[0]) if extra > 0 else drop_turnaround(chords, -extra)
    relabelled = (
        chord._replace(symbol=symbol.text, root=symbol.root, form=symbol.form, bass=symbol.bass)
        for chord, symbol in zip(chords, map(parse_symbol, labels), strict=True)
    )
    return replace(sheet, chords=tuple(relabelled), prepared=True, dropped=dropped)


def recognises(data: bytes) -> bool:
    """Tell whether a file starts as a treebank does."""
    return data.startswith(GZIP) or bool(re.match(rb'(\xef\xbb\xbf)?\s*\[?\s*\{\s*"', data[:200]))


def _resembles(data: bytes) -> bool:
    return re.search(rb'"(chords|measures|beats)"', data.replace(b"\0", b"")) is not None


IMPORTER = Importer((".json", ".json.gz"), read, recognises, (".json",), _resembles)
