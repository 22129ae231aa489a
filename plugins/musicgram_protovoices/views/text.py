"""An analysis as plain records, and as a table for the terminal."""

from collections import defaultdict
from typing import Any

from musicgram.kit import columns
lazy from musicgram_protovoices.analysis import Analysis

_WORDS = {
    "FullNeighbor": "neighbour",
    "LeftNeighbor": "incomplete neighbour",
    "RightNeighbor": "incomplete neighbour",
    "RightRepeatOfLeft": "kept, then moves",
    "LeftRepeatOfRight": "arrives early",
}


def note_records(analysis: Analysis) -> list[dict[str, Any]]:
    """List the notes: pitch, time, first and last slice, and whether each is at the top."""
    piece, notes = analysis.piece, dict[int, dict[str, Any]]()
    for position, (moment, own) in enumerate(zip(piece.slices, piece.notes, strict=True)):
        for tone, note in own.items():
            new = {"pitch": tone.pitch, "time": moment.time, "first": position, "top": False}
            notes.setdefault(note, new)["last"] = position
    for standing in analysis.levels[0]:
        for position in standing.positions:
            for note in piece.notes[position].values():
                notes[note]["top"] = True
    return list(notes.values())


def record(analysis: Analysis) -> dict[str, Any]:
    """Return what ``--json`` prints."""
    links = dict(analysis.ornaments)
    return {
        "source": analysis.source,
        "title": analysis.title,
        "slices": len(analysis.piece.slices),
        "levels": len(analysis.levels),
        "notes": note_records(analysis),
        "links": [{"child": a, "parent": b, "ornament": links[a, b]} for a, b in sorted(links)],
    }


def summary(analysis: Analysis) -> str:
    """Return a heading, a row for each ornament, and the top of the reduction."""
    notes, parents = note_records(analysis), defaultdict[tuple[int, str], set[int]](set)
    for (child, parent), kind in analysis.ornaments:
        words = "passing note" if "Passing" in str(kind) else _WORDS.get(str(kind), "repeat")
        parents[child, words].add(parent)

    def time(note: int) -> str:
        return str(notes[note]["time"]).removesuffix(".0/1").removesuffix(".0")

    rows = [("time", "note", "as", "of")] * bool(parents)
    for (child, words), own in sorted(parents.items()):
        names = ", ".join(f"{notes[one]['pitch']} at {time(one)}" for one in sorted(own))
        rows.append((time(child), notes[child]["pitch"], words, names))
    tops = [sorted(one.tones, key=lambda tone: tone.height.midi) for one in analysis.levels[0]]
    size = f"{len(analysis.piece.slices)} slices, {len(analysis.links)} links"
    top = " | ".join(" ".join(map(str, own)) for own in tops)
    return "\n".join(
        [f"{analysis.title}: {size}", *columns(rows).splitlines(), f"At the top: {top}"]
    )
