"""The outer structure. A slice is a dot or, if it is spread, a beam over its copies.

Two lines hang it from the slices between which a split put it, so higher is more structural.
"""

from collections.abc import Sequence

from musicgram.kit import FAINT, INK, Drawing, Label, Line, Part, tint
from musicgram_protovoices.replay import Slice
from musicgram_protovoices.tones import spelled
from musicgram_protovoices.views.levels import Levels, Standing
from musicgram_protovoices.views.staff import System, holding

_ROW, _TALLEST = 13.0, 130.0


def outer_structure(levels: Levels, systems: Sequence[System]) -> list[Drawing]:
    """Return what stands above each system, from y = 0 upwards."""
    shown: list[list[Slice]] = [[] for _ in systems]
    for own, standing in levels.slices.items():
        if own not in levels.owner:
            for i in {holding(systems, position) for position in standing.positions}:
                shown[i].append(own)
    return [_above(levels, system, own) for system, own in zip(systems, shown, strict=True)]


def _above(levels: Levels, system: System, shown: Sequence[Slice]) -> Drawing:
    def height(own: Slice) -> int:
        return levels.slices[levels.owner.get(own, own)].gone

    parents = [parent for own in shown for parent in levels.parents.get(own, ()) if parent.tones]
    heights = sorted({height(own) for own in (*shown, *parents)})
    row = min(_ROW, _TALLEST / len(heights))
    y = {one: -4 - row * rank for rank, one in enumerate(heights)}
    drawing = Drawing()
    for own in shown:
        standing = levels.slices[own]
        first, last, level = standing.positions[0], standing.positions[-1], y[height(own)]
        part = Part("chord", (first, first + 1))
        for side, parent in enumerate(levels.parents.get(own, ())):
            near = (first, last)[side]
            if parent.tones and system.start <= near < system.end:
                far = levels.slices[parent].positions[side - 1]
                line = system.clipped(sorted([(near, level), (far, y[height(parent)])]))
                drawing.lines.append(Line(line, FAINT, 0.6, part=part))
        drawing.add(_slice(standing, system, level, part, named=row >= 9))
    return drawing


def _slice(standing: Standing, system: System, y: float, part: Part, *, named: bool) -> Drawing:
    drawing, positions = Drawing(), standing.positions
    xs = [system.x(position) for position in positions if system.start <= position < system.end]
    for x in xs:
        drawing.lines.append(Line([(x, y), (x, 2)], tint(INK, 0.15), 0.5, part=part))
        corners = [(x - 2.4, y), (x, y - 2.4), (x + 2.4, y), (x, y + 2.4)]
        drawing.lines.append(Line(corners, INK, 0, part=part))
    if len(positions) > 1:
        beam = system.clipped([(positions[0], y), (positions[-1], y)])
        drawing.lines.append(Line(beam, INK, 1.5, part=part))
        pitches = sorted((tone.height for tone in standing.tones), key=lambda pitch: pitch.midi)
        names = " ".join(dict.fromkeys(spelled(pitch).rstrip("-0123456789") for pitch in pitches))
        label = Label(xs[0] + 3, y - 3.5, names, 7, INK, "left", part=part)
        drawing.labels += [label.within(max(14, beam[-1][0] - xs[0] + system.room / 2))] * named
    return drawing
