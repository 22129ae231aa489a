"""A melody with its derivation, as data, text and pictures."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

lazy import networkx as nx
lazy from matplotlib.axes import Axes

from musicgram.kit import PathLike, check_output, extension, write_file
from musicgram_raga.melodies import Melody
from musicgram_raga.operations import Node, Operation, cost, reach_cost
from musicgram_raga.steps import Elaboration
lazy from musicgram.kit import draw_on, inline_svg, picture_bytes
lazy from musicgram_raga.picture import lay_out
lazy from musicgram_raga.text import table

FORMATS = "svg", "png", "pdf", "json", "txt"


@dataclass(frozen=True)
class Analysis:
    """A melody and the `steps` that derive it, each before those within its new edges."""

    melody: Melody
    steps: tuple[Elaboration, ...]

    @cached_property
    def _origins(self) -> list[Elaboration]:
        made = {node: step for step in self.steps for node in step.new}
        return [made[at] for at in range(len(self.melody.pitches))]

    @property
    def operations(self) -> list[Operation]:
        """For each note, the operation that puts it in."""
        return [step.operation for step in self._origins]

    @property
    def parents(self) -> list[tuple[int, ...]]:
        """For each note, the positions of those from which it is derived: none, one or two."""
        return [step.parents for step in self._origins]

    @cached_property
    def depths(self) -> list[int]:
        """For each note, how far it hangs below the root. It is below both ends of its edge.

        A duplicate stays level with its parent, unless that would put it on or over another edge.
        """
        depths: dict[float, int] = {-1: -1, len(self.melody.pitches): -1}
        gaps: dict[float, Elaboration] = {}
        for step in self.steps:
            if step.operation == "split":
                gaps[step.new[0]] = step
                continue
            # An ε stands in for the far end of the edge that it split.
            left = depths[gaps[step.left].left if step.left in gaps else step.left]
            right = depths[gaps[step.right].right if step.right in gaps else step.right]
            level = (
                step.operation.startswith("duplicate")
                and not (self.is_note(step.left) and self.is_note(step.right))
                and depths[step.parents[0]] > min(left, right)
            )
            depths |= dict.fromkeys(step.new, max(left, right) + (not level))
        return [depths[at] for at in range(len(self.melody.pitches))]

    def is_note(self, position: float) -> bool:
        """Tell whether a node is a note, and not the start, the end or an ε."""
        return position % 1 == 0 and 0 <= position < len(self.melody.pitches)

    @property
    def cost(self) -> float:
        """Minus the log of its weight. Lower is better."""
        mode, pitches = self.melody.mode, self.melody.pitches

        def node(position: float) -> Node:
            return pitches[int(position)] if self.is_note(position) else None

        total = 0.0
        for operation, left, new, right in self.steps:
            notes = tuple(pitches[int(at)] for at in new if self.is_note(at))
            total += cost(mode, node(left), node(right), operation, notes)
            if self.is_note(left) and self.is_note(right):
                first, *inner, last = pitches[int(left) : int(right) + 1]
                total += reach_cost(mode, first, last, max(map(mode.level, inner)))
        return total

    @property
    def dependencies(self) -> nx.DiGraph[int]:
        """A graph whose nodes are positions, and whose arcs go from each note to its parents."""
        graph: nx.DiGraph[int] = nx.DiGraph()
        for at, (name, step) in enumerate(zip(self.melody.names, self._origins, strict=True)):
            graph.add_node(at, pitch=name, operation=step.operation)
        graph.add_edges_from((at, one) for at, own in enumerate(self.parents) for one in own)
        return graph

    @property
    def heading(self) -> str:
        """Its title, mode, tonic and length."""
        melody, size = self.melody, len(self.melody.pitches)
        mode = melody.mode.name + (f" on {melody.tonic}" if melody.tonic else "")
        return f"{melody.title}{': ' * bool(melody.title)}{mode}, {size} note{'s' * (size > 1)}"

    def to_dict(self) -> dict[str, Any]:
        """Return what ``--json`` prints."""
        melody = self.melody
        notes = [
            {
                "pitch": melody.mode.spell(pitch).replace("♭", "b").replace("♯", "#"),
                "sargam": melody.mode.spell(pitch, sargam=True),
                "bar": melody.bars[at] if melody.bars else None,
                "operation": step.operation,
                "parents": list(step.parents),
                "depth": self.depths[at],
            }
            for at, (pitch, step) in enumerate(zip(melody.pitches, self._origins, strict=True))
        ]
        return {
            "version": 1,
            "source": melody.source,
            "title": melody.title,
            "mode": melody.mode.name,
            "tonic": melody.tonic,
            "warnings": list(melody.warnings),
            "phrase": " ".join(str(note["pitch"]) for note in notes),
            "cost": self.cost,
            "notes": notes,
            "steps": [step._asdict() | {"new": list(step.new)} for step in self.steps],
        }

    def draw(self, ax: Axes | None = None) -> Axes:
        """Draw it as an outerplanar graph, on `ax` or on a new figure."""
        return draw_on(lay_out(self), ax)

    def write(self, path: PathLike) -> Path:
        """Write it as SVG, PNG, PDF, JSON or text, by the extension of `path`."""
        kind = extension(path, FORMATS)
        check_output(path, self.melody.source)
        if kind not in ("json", "txt"):
            return write_file(path, picture_bytes(lay_out(self), kind, self.heading))
        text = json.dumps(self.to_dict(), ensure_ascii=False) if kind == "json" else str(self)
        return write_file(path, f"{text}\n".encode())

    def __str__(self) -> str:
        return table(self)

    def __repr__(self) -> str:
        names = self.melody.names
        shown = " ".join(names if len(names) <= 16 else [*names[:15], "…"])
        return f"<Analysis in {self.melody.mode.name}: {shown}>"

    def _repr_svg_(self) -> str:
        return inline_svg(lay_out(self), self.heading)
