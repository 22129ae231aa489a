"""A derivation as an outerplanar graph: time runs to the right, and each note hangs from its edge.

The start, the end and the εs are left out, so a neighbour that is independent has one line.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil, dist

from musicgram.kit import BLUE, FAINT, INK, MARGIN, ORANGE, RULE, Drawing, Label, Line, printable
lazy from musicgram_raga.analysis import Analysis

_PER_SYSTEM, _COLUMN, _ROW, _CLEAR, _SIZE = 22, 24.0, 26.0, 8.5, 11.0

_PENS = {
    "neighbour": Line((), INK, 0.8),
    "duplicate": Line((), INK, 1.9),
    "passing or fill": Line((), BLUE, 0.9, dashed=True),
    "other end of the edge": Line((), RULE, 0.5),
}
_KINDS = {
    "left neighbour": "neighbour",
    "right neighbour": "neighbour",
    "duplicate left": "duplicate",
    "duplicate right": "duplicate",
    "passing": "passing or fill",
    "fill": "passing or fill",
}


def edges(analysis: Analysis) -> Iterator[tuple[int, int, str]]:
    """Yield the edges between notes, each with the name of its pen."""
    for step in analysis.steps:
        for left, right in pairwise((step.left, *step.new, step.right)):
            if analysis.is_note(left) and analysis.is_note(right):
                derives = step.operation == "fill" or {left, right} & {*step.parents}
                pen = _KINDS[step.operation] if derives else "other end of the edge"
                yield int(left), int(right), pen


def lay_out(analysis: Analysis) -> list[Drawing]:
    """Return a heading, the graph in systems of equal length, and a key to its lines."""
    size, lines = len(analysis.melody.pitches), list(edges(analysis))
    length = ceil(size / ceil(size / _PER_SYSTEM))
    column = min(1.6 * _COLUMN, _COLUMN * _PER_SYSTEM / length)
    heading = Label(MARGIN, 0, printable(analysis.heading), 12, align="left", bold=True)
    systems = [
        _system(analysis, lines, range(first, min(first + length, size)), column)
        for first in range(0, size, length)
    ]
    key = _key({pen for _, _, pen in lines}, "unexplained" in analysis.operations)
    return [Drawing([heading.within(_COLUMN * _PER_SYSTEM)]), *systems, key]


def _system(
    analysis: Analysis, lines: list[tuple[int, int, str]], notes: range, column: float
) -> Drawing:
    melody, depths, drawing = analysis.melody, analysis.depths, Drawing()

    def place(at: int) -> tuple[float, float]:
        return MARGIN + (at - notes.start + 0.5) * column, depths[at] * _ROW

    for left, right, pen in lines:
        if left < notes.stop and right >= notes.start:
            (x, y), (end_x, end_y) = place(left), place(right)
            # A line stops short of its notes, or at the side of the system.
            clear = _CLEAR / dist((x, y), (end_x, end_y))
            first = max(clear, (notes.start - 0.5 - left) / (right - left))
            last = min(1 - clear, (notes.stop - 0.5 - left) / (right - left))
            points = [(x + share * (end_x - x), y + share * (end_y - y)) for share in (first, last)]
            drawing.lines.append(_PENS[pen]._replace(points=points))
    floor = max(depths[at] for at in notes) * _ROW + 22
    names, operations = melody.names, analysis.operations
    for at in notes:
        (x, y), lost = place(at), operations[at] == "unexplained"
        name, bold = names[at] + "?" * lost, operations[at] == "initialize"
        drawing.labels.append(Label(x, y + 3.6, name, _SIZE, ORANGE if lost else INK, bold=bold))
        drawing.labels.append(Label(x, floor, str(at + 1), 6.5, FAINT))
        if melody.bars and (at == notes.start or melody.bars[at] != melody.bars[at - 1]):
            bar = Label(x, floor + 9, f"bar {printable(melody.bars[at])}", 6.5, FAINT)
            drawing.labels.append(bar.within(column))
    return drawing


def _key(pens: set[str], unexplained: bool) -> Drawing:
    drawing, x = Drawing([Label(MARGIN, 0, "The root is bold.", 8, FAINT, "left")]), MARGIN
    for name in filter(pens.__contains__, _PENS):
        x = drawing.labels[-1].left + drawing.labels[-1].width + 12
        drawing.lines.append(_PENS[name]._replace(points=[(x, -2.5), (x + 16, -2.5)]))
        drawing.labels.append(Label(x + 20, 0, name, 8, FAINT, "left"))
    if unexplained:
        x = drawing.labels[-1].left + drawing.labels[-1].width + 12
        drawing.labels.append(Label(x, 0, "? unexplained", 8, ORANGE, "left"))
    return drawing
