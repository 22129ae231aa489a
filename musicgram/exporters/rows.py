"""Analyses with one row for each chord: CSV and CoNLL-U. Chords are numbered from 1 here."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from musicgram.exporters.base import Joinable
from musicgram.music.symbols import FAMILIES
from musicgram.rendering.text import printable, to_csv
lazy from musicgram.analysis import Analysis, View

_COLUMNS = (
    *("title", "number", "bar", "beat", "chord", "root", "form", "bass", "onset", "duration"),
    *("added", "local_key", "numeral", "head", "relation", "head_probability"),
    *("group_first", "group_last", "group_probability", "open"),
)


def _csv(analysis: Analysis, view: View) -> bytes:
    graph, rows = analysis.dependencies, list[Sequence[object]]([_COLUMNS])
    bars = {bar.number: bar for bar in graph.graph["bars"]}
    for position, chord in enumerate(analysis.chords):
        node, beat = graph.nodes[position], bars[chord.bar].beat(chord.onset)
        # A spreadsheet would take a fraction such as 3/2 for a date.
        beat, onset, duration = (round(float(t), 6) for t in (beat, chord.onset, chord.duration))
        row: list[object] = [printable(analysis.sequence.title), position + 1, chord.bar, beat]
        row += [printable(chord.symbol), chord.root, chord.form, chord.bass, onset, duration]
        row += [chord.added, node["local_key"], node["numeral"]]
        for head, edge in graph[position].items():
            start, end = edge["span"]
            row += [head + 1, edge["relation"], _rounded(edge.get("probability")), start + 1, end]
            row += [_rounded(edge.get("span_probability")), edge["open"]]
        rows.append(row + [None] * (len(_COLUMNS) - len(row)))
    return to_csv(rows)


def _rounded(probability: float | None) -> float | None:
    return None if probability is None else round(probability, 4)


def _joined(files: Iterator[bytes]) -> Iterator[bytes]:
    yield next(files)
    yield from (file.partition(b"\n")[2] for file in files)


def _conllu(analysis: Analysis, view: View) -> bytes:
    """A tune is a sentence. A chord's lemma is its root and form, and its XPOS its numeral."""
    graph, heads = analysis.dependencies, analysis.heads
    words = ["".join(printable(chord.symbol).split()) or "_" for chord in analysis.chords]
    facts = {name: graph.graph[name] for name in ("title", "key", "model")}
    facts |= {"text": " ".join(words)}
    lines = [f"# {name} = {printable(text)}" for name, text in facts.items() if text]
    for position, (chord, word) in enumerate(zip(analysis.chords, words, strict=True)):
        node, head = graph.nodes[position], heads[position]
        edge: dict[str, Any] = {"relation": "root"} if head is None else graph.edges[position, head]
        notes = {
            "Added": "Yes" if chord.added else None,
            "Bar": chord.bar,
            "Duration": chord.duration,
            "Key": node["local_key"].replace(" ", "_"),
            "Onset": chord.onset,
            "Probability": _rounded(edge.get("probability")),
        }
        family = FAMILIES[chord.form].title().replace("-", "")
        relation = re.sub(r"\W+", "_", edge["relation"]).lower()
        fields = [position + 1, word, chord.harmony, "X", node["numeral"], f"Family={family}"]
        fields += [0 if head is None else head + 1, relation, "_"]
        fields.append("|".join(f"{name}={v}" for name, v in notes.items() if v is not None))
        lines.append("\t".join(map(str, fields)))
    return "".join(f"{line}\n" for line in [*lines, ""]).encode()


CSV, CONLLU = Joinable(_csv, _joined), Joinable(_conllu)
