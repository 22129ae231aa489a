"""Opening a saved analysis, with a check of all that an edit may have broken."""

import json
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

import msgspec

from musicgram.errors import InputError
from musicgram.importers.archives import gunzip
from musicgram.importers.base import Importer, text_of
from musicgram.importers.trees.stored import (
    VERSION,
    Header,
    StoredAnalysis,
    StoredChord,
    StoredNode,
)
from musicgram.music.constraints import as_constraints, check_constraints
from musicgram.music.findings import Alternative, Findings
from musicgram.music.pitch import Key, Pitch
from musicgram.music.sheet import Bar, Chord, LeadSheet, check_bars, check_length
from musicgram.music.spelling import contradicts
from musicgram.music.tree import Tree


def read(data: bytes) -> Iterator[LeadSheet]:
    """Yield the sequence that was analysed, with its `findings`."""
    try:
        content = json.loads(text_of(data))
        if (version := msgspec.convert(content, Header).version) > VERSION:
            raise InputError(
                f"this analysis has format version {version}, and this musicgram reads up to "
                f"{VERSION}. Upgrade musicgram."
            )
        stored = msgspec.convert(content, StoredAnalysis)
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


def _chord(chord: StoredChord) -> Chord:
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


def _tree(nodes: Sequence[StoredNode], chords: Sequence[Chord]) -> Tree:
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
