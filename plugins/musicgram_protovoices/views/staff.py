"""The note graph on a staff. Treble and bass form one ladder, so a line's slope is its interval."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from math import cos, dist, pi, sin
from typing import NamedTuple

import numpy as np
lazy from networkx import DiGraph

from musicgram import NotePitch
from musicgram.kit import BLUE, FAINT, INK, MARGIN, ORANGE, RULE, Drawing, Label, Line, Part
from musicgram_protovoices.piece import Piece
from musicgram_protovoices.views.clefs import MIDDLE_C, clefs_for

LEFT, WIDTH = MARGIN + 24, 512.0

type Point = tuple[float, float]

_STEP = 4.2
_TREBLE, _BASS = range(30, 39, 2), range(18, 27, 2)
# Our typeface has no clefs. These are curves in staff spaces, around the line that each marks.
_G_CLEF = [[
    (0, 0.5), (-0.6, 0), (0, -1), (1, -0.5), (0.9, 1), (-0.6, 1), (-1.2, -0.6), (0.5, -2.4),
    (0.6, -3.6), (0.1, -4.2), (-0.4, -3), (0.1, 0), (0.5, 2.3), (-0.3, 2.4), (-0.5, 1.8),
]]  # fmt: skip
_F_CLEF = [
    [(-0.5, 0.1), (-0.9, 0.3), (-0.9, -0.9), (0.7, -1), (0.8, 1), (-0.9, 2.2)],
    *([(1.05, y - 0.1), (1.05, y + 0.1)] for y in (-0.5, 0.5)),
]


class System(NamedTuple):
    """The slices from `start` to before `end`, and the room that each has."""

    start: int
    end: int
    room: float

    def x(self, position: float) -> float:
        """Return where a slice stands."""
        return LEFT + (position - self.start + 0.6) * self.room

    def clipped(self, points: Sequence[Point]) -> list[Point]:
        """Return what shows here of a line whose x are positions of slices, and only rise."""
        xs, ys = zip(*points, strict=True)
        low, high = max(xs[0], self.start - 0.6), min(xs[-1], self.end - 0.6)
        inside = [low, *(x for x in xs if low < x < high), high]
        return [(self.x(x), float(np.interp(x, xs, ys))) for x in inside]


def holding(systems: Sequence[System], position: int) -> int:
    """Return the number of the system in which a slice stands."""
    return bisect_right(systems, position, key=lambda system: system.start) - 1


def head(x: float, y: float, *, hollow: bool, part: Part | None = None) -> list[Line]:
    """Return a notehead."""
    turns = [pi * i / 8 for i in range(16)]
    oval = [(4.6 * cos(t) + 0.6 * sin(t), 3.1 * sin(t) - 1.2 * cos(t)) for t in turns]
    shapes = [(1.0, INK), (0.68, "#ffffff")][: 1 + hollow]
    return [Line([(x + k * u, y + k * v) for u, v in oval], c, 0, part=part) for k, c in shapes]


class Staff:
    """Draws the notes and links of one graph."""

    def __init__(self, graph: DiGraph[int], piece: Piece) -> None:
        self._graph, self._bars = graph, [timing.bar for timing in piece.timing]
        self._pitch = {note: NotePitch.parse(own["pitch"]) for note, own in graph.nodes.items()}
        steps = [pitch.step for pitch in self._pitch.values()]
        self._staves = [_TREBLE if clef == "G2" else _BASS for clef in clefs_for(steps)]

    def drawings(self, systems: Sequence[System]) -> list[Drawing]:
        """Return each system's staff."""
        drawings, nodes = [self._empty(system) for system in systems], self._graph.nodes
        for note, own in nodes.items():
            y, part = self._y(note), Part("chord", (own["first"], own["first"] + 1))
            for i in range(holding(systems, own["first"]), holding(systems, own["last"]) + 1):
                if own["last"] > own["first"]:
                    held = systems[i].clipped([(own["first"] + 0.2, y), (own["last"], y)])
                    drawings[i].lines.append(Line(held, RULE, 2.5, part=part))
        for (child, parent), own in self._graph.edges.items():
            for i, line in self._link(child, parent, own["ornament"], systems):
                drawings[i].lines.append(line)
        seconds = set[tuple[int, int]]()
        for note, own in nodes.items():
            i, step = holding(systems, own["first"]), self._pitch[note].step
            aside = (own["first"], step - 1) in seconds or (own["first"], step) in seconds
            seconds |= set() if aside else {(own["first"], step)}
            drawings[i].add(self._note(note, systems[i].x(own["first"]), 7.5 * aside))
        return drawings

    def _y(self, note: int) -> float:
        return -_STEP * self._pitch[note].step

    def _empty(self, system: System) -> Drawing:
        drawing, right = Drawing(), system.x(system.end - 0.6)
        top, bottom = -_STEP * self._staves[0][-1], -_STEP * self._staves[-1][0]
        for lines in self._staves:
            drawing.lines += [
                Line([(MARGIN, -_STEP * s), (right, -_STEP * s)], RULE, 0.5) for s in lines
            ]
            shape, step = (_G_CLEF, 32) if lines is _TREBLE else (_F_CLEF, 24)
            for stroke in shape:
                points = [(MARGIN + 12 + 2 * _STEP * x, _STEP * (2 * y - step)) for x, y in stroke]
                drawing.lines.append(Line(points, FAINT, 1.3, 99))
        for position in range(system.start, system.end + 1):
            edge = position in (system.start, system.end)
            if edge or self._bars[position] != self._bars[position - 1]:
                x = MARGIN if position == system.start else system.x(position - 0.6)
                drawing.lines.append(Line([(x, top), (x, bottom)], RULE, 0.7))
                if position < system.end:
                    number = str(self._bars[position])
                    drawing.labels.append(Label(x, bottom + 7, number, 6, FAINT))
        return drawing

    def _note(self, note: int, x: float, aside: float) -> Drawing:
        own, pitch, y = self._graph.nodes[note], self._pitch[note], self._y(note)
        part, drawing = Part("chord", (own["first"], own["first"] + 1)), Drawing()
        low, high = self._staves[-1][0], self._staves[0][-1]
        ledgers = [*range(low - 2, pitch.step - 1, -2), *range(high + 2, pitch.step + 1, 2)]
        for step in ledgers + [MIDDLE_C] * (pitch.step == MIDDLE_C and len(self._staves) > 1):
            drawing.lines.append(
                Line([(x - 7, -_STEP * step), (x + aside + 7, -_STEP * step)], RULE, 0.6)
            )
        drawing.lines += head(x + aside, y, hollow=own["top"], part=part)
        if alter := pitch.pitch_class.alter:
            sign = "♯" * alter + "♭" * -alter
            drawing.labels.append(Label(x - 5, y + 2.8, sign, 11, INK, "right", part=part))
        return drawing

    def _link(
        self, child: int, parent: int, kind: str, systems: Sequence[System]
    ) -> Iterator[tuple[int, Line]]:
        """Yield an arrow. One between systems shows only in those of its two ends."""
        nodes = self._graph.nodes
        earlier, later = sorted((child, parent))
        end = nodes[later]["first"]
        start = min(nodes[earlier]["last"], end - 1)
        way = 1 if self._pitch[child].step >= MIDDLE_C else -1
        bow = way * min(14, 3 * (end - start - 1) ** 0.5)
        first, last = self._y(earlier), self._y(later)
        shares = np.linspace(0, 1, 13 if bow else 2).tolist()
        curve = [
            (start + t * (end - start), first + t * (last - first) - 4 * bow * t * (1 - t))
            for t in shares
        ]
        moves = self._pitch[child].fifths != self._pitch[parent].fifths
        colour = ORANGE if "Passing" in kind else BLUE if moves else FAINT
        part = Part("chord", (nodes[child]["first"], nodes[child]["first"] + 1))
        ends = holding(systems, start), holding(systems, end)
        for i in set(ends):
            points = systems[i].clipped(curve)[:: 1 if parent == later else -1]
            arrow = i == ends[parent == later]
            points = _short_of_its_end(points) if arrow else points
            yield i, Line(points, colour, 0.6, 0, arrow, colour == ORANGE, part)


def _short_of_its_end(points: list[Point], gap: float = 5.0) -> list[Point]:
    """Stop a line outside the notehead at its end."""
    end = points[-1]
    kept = [point for point in points if dist(point, end) > gap + 2] or points[:1]
    share = gap / max(gap + 1, dist(kept[-1], end))
    return [
        *kept,
        (end[0] + (kept[-1][0] - end[0]) * share, end[1] + (kept[-1][1] - end[1]) * share),
    ]
