"""Saving an analysis, so that it opens again whole."""

import gzip
import json

import msgspec

from musicgram.importers.scores.exporting import musicxml_of
from musicgram.importers.trees.stored import (
    VERSION,
    StoredAlternative,
    StoredAnalysis,
    StoredBar,
    StoredChord,
    StoredNode,
)
from musicgram.music.constraints import Arc, Group
from musicgram.music.sheet import Chord
from musicgram.music.tree import Tree
lazy from musicgram.analysis import Analysis, View


def to_saved(analysis: Analysis, view: View) -> bytes:
    """Export all of an analysis, with a line for each chord, bar and constituent."""
    sheet, constraints = analysis.sequence, analysis.constraints
    score = musicxml_of(sheet)
    stored = StoredAnalysis(
        "musicgram-analysis",
        VERSION,
        title=sheet.title,
        key=str(sheet.key),
        model=analysis.model,
        chords=[_stored_chord(chord) for chord in sheet.chords],
        bars=[
            StoredBar(b.number, str(b.onset), str(b.duration), b.meter, b.section)
            for b in sheet.bars
        ],
        constituents=_stored_tree(analysis.tree),
        warnings=list(sheet.warnings),
        fixed_key=sheet.fixed_key,
        turnaround=sheet.turnaround,
        dropped=[_stored_chord(chord) for chord in sheet.dropped],
        groups=[one for one in constraints if isinstance(one, Group)],
        depends=[one for one in constraints if isinstance(one, Arc)],
        alternatives=[StoredAlternative(p, _stored_tree(one)) for one, p in analysis.alternatives],
        spans=[(*span, p) for span, p in analysis.span_probabilities.items()],
        score=gzip.compress(score, 6, mtime=0) if score else b"",
    )
    fields = []
    for name, value in msgspec.to_builtins(stored).items():
        text = json.dumps(value)
        if isinstance(value, list) and name != "spans":
            text = "[\n    {}\n  ]".format(",\n    ".join(map(json.dumps, value)))
        fields.append(f'  "{name}": {text}')
    return "{{\n{}\n}}\n".format(",\n".join(fields)).encode()


def _stored_chord(chord: Chord) -> StoredChord:
    times, bass = (str(chord.onset), str(chord.duration)), str(chord.bass) if chord.bass else None
    return StoredChord(
        chord.symbol, str(chord.root), chord.form, chord.bar, *times, bass, chord.added
    )


def _stored_tree(tree: Tree) -> list[StoredNode]:
    """A single chord is listed only if it has a category."""
    return [
        StoredNode(n.span, n.head, n.open, n.probability, n.arc_probability, category)
        for n in tree.walk()
        for category in [None if n.category is None else str(n.category)]
        if n.children or category is not None or n is tree
    ]
