"""The JSON shapes of results."""

from collections.abc import Sequence
from typing import Any

import msgspec

from musicgram.errors import MusicgramError, NoParseError
from musicgram.evaluation.metrics import dependency_accuracy, tree_accuracy
from musicgram.music.sheet import Chord, LeadSheet
from musicgram.music.tree import Difference, Tree, fold
lazy from musicgram.analysis import Analysis
lazy from musicgram.comparison import Comparison

Record = dict[str, Any]


def sheet_record(sheet: LeadSheet) -> Record:
    """Return what ``read --json`` prints."""
    return {
        **_names(sheet),
        "key": str(sheet.key),
        "warnings": list(sheet.warnings),
        "chords": [_chord_record(chord) for chord in sheet.chords],
    }


def analysis_record(analysis: Analysis, *, encoded: bool = False) -> Record:
    """Return what ``analyze --json`` prints. The tree may be `encoded` already, for `json_line`."""
    record = sheet_record(analysis.sequence)
    for chord, numeral, key in zip(
        record["chords"], analysis.numerals, analysis.local_keys, strict=True
    ):
        chord |= {"numeral": numeral, "local_key": str(key)}
    record |= {
        "warnings": list(analysis.warnings),
        "model": analysis.model,
        "tree": _tree_record(analysis.tree, encoded),
        "heads": analysis.heads,
        "relations": analysis.relations,
    }
    if analysis.tree.probability is not None:
        record["head_probabilities"] = analysis.head_probabilities
    if analysis.alternatives:
        record["alternatives"] = [
            {
                "tree": _tree_record(tree, encoded),
                "heads": tree.heads,
                "probability": probability,
                "difference": _difference_record(tree.difference(analysis.tree)),
            }
            for tree, probability in analysis.alternatives
        ]
    return record


def reductions_record(analysis: Analysis) -> Record:
    """Return what ``--reductions`` adds to that."""
    return {"reductions": [list(map(_chord_record, one.chords)) for one in analysis.reductions]}


def comparison_record(comparison: Comparison) -> Record:
    """Return what ``compare --json`` prints."""
    both = comparison.first, comparison.second
    record: Record = {
        letter: {**_names(one.sequence), "model": one.model, "warnings": list(one.warnings)}
        for letter, one in zip("ab", both, strict=True)
    }
    record["same_tune"] = comparison.difference is not None
    if comparison.difference is not None:
        trees = [one.tree for one in both]
        return record | {
            "span_agreement": tree_accuracy(*trees),
            "arc_agreement": dependency_accuracy(*trees),
            "difference": _difference_record(comparison.difference),
        }
    record["shared"] = [
        {
            letter: [list(node.span) for node in nodes]
            for letter, nodes in zip("ab", shared, strict=True)
        }
        for shared in comparison.shared
    ]
    return record


def value_line(sheet: LeadSheet, model: str, semiring: str, value: Any) -> str:
    """Return the line that ``parse --json`` prints. What JSON cannot hold is given as text."""
    asked = {"model": model, "semiring": semiring}
    return json_line({**_names(sheet), **asked, "warnings": sheet.warnings, "value": value})


def error_record(error: MusicgramError) -> Record:
    """Return what stands in the place of a tune that failed."""
    record: Record = {"source": _encodable(error.places[0]), "error": _encodable(str(error))}
    if isinstance(error, NoParseError) and error.partial:
        record["partial"] = [_tree_record(tree, encoded=True) for tree in error.partial]
    return record


def json_line(record: Record) -> str:
    """Return a record as one line of JSON."""
    return msgspec.json.encode(record, enc_hook=_simplified).decode()


def _names(sheet: LeadSheet) -> Record:
    return {"source": _encodable(sheet.source), "title": _encodable(sheet.title)}


def _difference_record(difference: Difference) -> Record:
    return {name: list(map(list, items)) for name, items in difference._asdict().items()}


def _simplified(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _chord_record(chord: Chord) -> Record:
    return {
        "symbol": chord.symbol,
        "root": str(chord.root),
        "form": chord.form,
        "bass": str(chord.bass) if chord.bass else None,
        "bar": chord.bar,
        "onset": str(chord.onset),
        "duration": str(chord.duration),
        **({"added": True} if chord.added else {}),
    }


def _tree_record(tree: Tree, encoded: bool) -> Any:
    """Nest the tree. Encoding it level by level works at any depth; encoders recurse."""

    def nested(node: Tree, children: Sequence[Any]) -> Any:
        record: Record = {"label": node.label, "span": list(node.span)}
        if node.probability is not None:
            record["probability"] = node.probability
        record |= {"open": node.open, "children": children}
        return msgspec.Raw(msgspec.json.encode(record)) if encoded else record

    return fold(tree, nested)


def _encodable(text: str) -> str:
    """Replace what stands for the undecodable bytes of a file's name."""
    return text.encode(errors="replace").decode()
