"""Saved analyses: versioned JSON, which holds data and never code.

A tree is a list of its constituents, since a nested one can be deeper than JSON readers go.
"""

import gzip
import json
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from musicgram.errors import InputError
from musicgram.importers.archives import gunzip
from musicgram.importers.base import Importer, text_of
from musicgram.importers.scores.exporting import musicxml_of
from musicgram.music.constraints import Arc, Group, as_constraints, check_constraints
from musicgram.music.findings import Alternative, Findings
from musicgram.music.pitch import Key, Pitch
from musicgram.music.sheet import MAX_BARS, Bar, Chord, LeadSheet, check_bars, check_length
from musicgram.music.spelling import contradicts
from musicgram.music.symbols import FORMS
from musicgram.music.tree import Tree

VERSION = 1

_Time = Annotated[str, Meta(pattern=r"^\d{1,30}(/[1-9]\d{0,29})?$")]
_Note = Annotated[str, Meta(max_length=8)]
_Number = Annotated[int, Meta(ge=0, le=MAX_BARS + 1)]
_Count = Annotated[int, Meta(ge=1, le=MAX_BARS)]
_Share = Annotated[float, Meta(ge=0, le=1)]


class _Chord(Struct, omit_defaults=True):
    symbol: str
    root: _Note
    form: Literal[FORMS]  # type: ignore[valid-type]
    bar: _Number
    onset: _Time
    duration: _Time
    bass: _Note | None = None
    added: bool = False


class _Bar(Struct, omit_defaults=True):
    number: _Number
    onset: _Time
    duration: _Time
    meter: tuple[_Count, _Count]
    section: str = ""


class _Node(Struct, omit_defaults=True):
    span: tuple[int, int]
    head: int
    open: bool = False
    probability: _Share | None = None
    arc_probability: _Share | None = None
    category: str | None = None


class _Alternative(Struct):
    probability: _Share
    constituents: list[_Node]


class _Header(Struct):
    format: Literal["musicgram-analysis"]
    version: Annotated[int, Meta(ge=1)]


class _Stored(_Header, omit_defaults=True):
    title: str
    key: str
    model: str
    chords: list[_Chord]
    bars: list[_Bar]
    constituents: list[_Node]
    warnings: list[str] = []
    fixed_key: bool = False
    turnaround: int | None = None
    dropped: list[_Chord] = []
    groups: list[tuple[int, int]] = []
    depends: list[tuple[int, int]] = []
    alternatives: list[_Alternative] = []
    spans: list[tuple[int, int, _Share]] = []
    score: bytes = b""


def to_bytes(sheet: LeadSheet, findings: Findings) -> bytes:
    """Return the file of an analysis, with a line for each chord, bar and constituent."""
    tree, model, alternatives, constraints, spans = findings
    score = musicxml_of(sheet)
    stored = _Stored(
        "musicgram-analysis",
        VERSION,
        title=sheet.title,
        key=str(sheet.key),
        model=model,
        chords=[_stored_chord(chord) for chord in sheet.chords],
        bars=[
            _Bar(b.number, str(b.onset), str(b.duration), b.meter, b.section) for b in sheet.bars
        ],
        constituents=_stored_tree(tree),
        warnings=list(sheet.warnings),
        fixed_key=sheet.fixed_key,
        turnaround=sheet.turnaround,
        dropped=[_stored_chord(chord) for chord in sheet.dropped],
        groups=[one for one in constraints if isinstance(one, Group)],
        depends=[one for one in constraints if isinstance(one, Arc)],
        alternatives=[_Alternative(p, _stored_tree(one)) for one, p in alternatives],
        spans=[(*span, p) for span, p in (spans or {}).items()],
        score=gzip.compress(score, 6, mtime=0) if score else b"",
    )
    fields = []
    for name, value in msgspec.to_builtins(stored).items():
        text = json.dumps(value)
        if isinstance(value, list) and name != "spans":
            text = "[\n    {}\n  ]".format(",\n    ".join(map(json.dumps, value)))
        fields.append(f'  "{name}": {text}')
    return "{{\n{}\n}}\n".format(",\n".join(fields)).encode()


def _stored_chord(chord: Chord) -> _Chord:
    times, bass = (str(chord.onset), str(chord.duration)), str(chord.bass) if chord.bass else None
    return _Chord(chord.symbol, str(chord.root), chord.form, chord.bar, *times, bass, chord.added)


def _stored_tree(tree: Tree) -> list[_Node]:
    """A single chord is listed only if it has a category."""
    return [
        _Node(n.span, n.head, n.open, n.probability, n.arc_probability, category)
        for n in tree.walk()
        for category in [None if n.category is None else str(n.category)]
        if n.children or category is not None or n is tree
    ]


def read(data: bytes) -> Iterator[LeadSheet]:
    """Yield the sequence that was analysed, with its `findings`."""
    try:
        content = json.loads(text_of(data))
        if (version := msgspec.convert(content, _Header).version) > VERSION:
            raise InputError(
                f"this analysis has format version {version}, and this musicgram reads up to "
                f"{VERSION}. Upgrade musicgram."
            )
        stored = msgspec.convert(content, _Stored)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(
            f"a damaged saved analysis ({error}). Mend it, or save it again."
        ) from None
    check_length(len(stored.chords))
    check_bars(len(stored.bars))
    chords, dropped = (tuple(map(_chord, some)) for some in (stored.chords, stored.dropped))
    bars = tuple(
        Bar(b.number, Fraction(b.onset), Fraction(b.duration), b.meter, b.section)
        for b in stored.bars
    )
    _check_times(chords, dropped, bars)
    check_constraints(constraints := as_constraints(stored.groups, stored.depends), chords)
    if not all(0 <= start < end <= len(chords) for start, end, _ in stored.spans):
        raise InputError("one of the 'spans' lies outside the tune. Remove that field.")
    findings = Findings(
        _tree(stored.constituents, chords),
        stored.model,
        [Alternative(_tree(a.constituents, chords), a.probability) for a in stored.alternatives],
        tuple(constraints),
        {(start, end): p for start, end, p in stored.spans},
    )
    yield LeadSheet(
        chords,
        bars,
        Key.parse(stored.key),
        stored.title,
        turnaround=stored.turnaround,
        warnings=tuple(dict.fromkeys([*stored.warnings, *_at_odds(chords)])),
        prepared=True,
        fixed_key=stored.fixed_key,
        dropped=dropped,
        score=gunzip(stored.score) if stored.score else None,
        findings=findings,
    )


def _chord(chord: _Chord) -> Chord:
    root, bass = Pitch.parse(chord.root), Pitch.parse(chord.bass) if chord.bass else None
    times = Fraction(chord.onset), Fraction(chord.duration)
    return Chord(chord.symbol, root, chord.form, bass, chord.bar, *times, chord.added)


def _at_odds(chords: Sequence[Chord]) -> Iterator[str]:
    """Name each symbol that says something else than its root and form, as after an edit."""
    for chord in chords:
        if contradicts(chord.symbol, chord.harmony):
            yield f"Bar {chord.bar}: {chord.symbol} counts as {chord.harmony}, its root and form."


def _check_times(chords: Sequence[Chord], dropped: Sequence[Chord], bars: Sequence[Bar]) -> None:
    by_number = {bar.number: bar for bar in bars}
    in_order = all(a.number < b.number and a.onset < b.onset for a, b in pairwise(bars))
    if not (bars and in_order and all(bar.duration for bar in bars)):
        raise InputError("the bars are out of order, or take no time. Check 'bars'.")
    before = Fraction(-1)
    for position, chord in enumerate(every := [*chords, *dropped], 1):
        bar = by_number.get(chord.bar)
        in_place = bar is not None and bar.onset <= chord.onset < bar.onset + bar.duration
        if chord.added:
            in_place = 1 < position == len(every) and chord.bar > every[-2].bar
        if not (in_place and chord.duration and chord.onset > before):
            raise InputError(
                f"chord {position} is out of order or outside its bar. Check its times.",
                f"bar {chord.bar}",
            )
        before = chord.onset


def _tree(nodes: Sequence[_Node], chords: Sequence[Chord]) -> Tree:
    """Build a tree from its constituents, in whatever order they are listed."""
    largest = {i: Tree.leaf(chord.symbol, i) for i, chord in enumerate(chords)}  # by first chord
    if any(node.probability is not None for node in nodes):
        for leaf in largest.values():
            leaf.probability = 1.0
    for node in sorted(nodes, key=lambda node: node.span[1] - node.span[0]):
        start, end = node.span
        tree = largest.get(start)
        if tree and tree.span[1] < end and (right := largest.pop(tree.span[1], None)):
            tree = Tree.join(tree, right, "left" if node.head == tree.head else "right")
        if not tree or (tree.span, tree.head) != (node.span, node.head):
            raise InputError(
                f"the constituent {list(node.span)} is not made of two others, of which one has "
                f"the head {node.head}. Check 'constituents'."
            )
        tree.open, tree.category = node.open, node.category
        tree.probability, tree.arc_probability = node.probability, node.arc_probability
        largest[start] = tree
    if len(largest) > 1:
        raise InputError("no constituent holds all the chords. Check 'constituents'.")
    return largest[0]


def recognises(data: bytes) -> bool:
    """Tell whether a file is a saved analysis, even if an editor has sorted its fields."""
    text = data.replace(b"\0", b"")
    return b"{" in text[:200] and bool(re.search(rb'"format"\s*:\s*"musicgram-analysis"', text))


IMPORTER = Importer((), read, recognises)
