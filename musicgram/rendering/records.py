"""The JSON shapes of results."""

from typing import TYPE_CHECKING, Any

import msgspec

from musicgram.music.sheet import Chord, LeadSheet
from musicgram.music.tree import Tree

if TYPE_CHECKING:
    from musicgram.analysis import Analysis

Record = dict[str, Any]


def sheet_record(sheet: LeadSheet) -> Record:
    """Return what ``read --json`` prints."""
    return {
        "source": _encodable(sheet.source),
        "title": _encodable(sheet.title),
        "key": str(sheet.key),
        "warnings": list(sheet.warnings),
        "chords": [_chord_record(chord) for chord in sheet.chords],
    }


def analysis_record(analysis: "Analysis", *, encoded: bool = False) -> Record:
    """Return what ``analyze --json`` prints. The tree may be `encoded` already, for `json_line`."""
    return {
        **sheet_record(analysis.sequence),
        "model": analysis.model,
        "tree": _tree_record(analysis.tree, encoded),
        "heads": analysis.heads,
    }


def value_line(sheet: LeadSheet, model: str, semiring: str, value: Any) -> str:
    """Return the line that ``parse --json`` prints. What JSON cannot hold is given as text."""
    names = {"source": _encodable(sheet.source), "title": _encodable(sheet.title)}
    asked = {"model": model, "semiring": semiring}
    return json_line({**names, **asked, "warnings": sheet.warnings, "value": value})


def error_record(source: str, message: str) -> Record:
    """Return what stands in the place of a tune that failed."""
    return {"source": _encodable(source), "error": _encodable(message)}


def json_line(record: Record) -> str:
    """Return a record as one line of JSON."""
    return msgspec.json.encode(record, enc_hook=_simplified).decode()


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
    built: list[Any] = []
    for node in tree.bottom_up():
        children = [built.pop() for _ in node.children]
        record = {"label": node.label, "span": list(node.span), "children": children}
        built.append(msgspec.Raw(msgspec.json.encode(record)) if encoded else record)
    return built[0]


def _encodable(text: str) -> str:
    """Replace what stands for the undecodable bytes of a file's name."""
    return text.encode(errors="replace").decode()
