"""The picture of an analysis: the note graph on a staff, and the outer structure above it."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil

from musicgram.kit import BLUE, FAINT, INK, MARGIN, ORANGE, RULE, Drawing, Label, Line, printable
from musicgram_protovoices.views.outer import outer_structure
from musicgram_protovoices.views.staff import LEFT, WIDTH, Staff, System, head
lazy from musicgram_protovoices.analysis import Analysis

_MOST = 24  # slices in a system


def lay_out(analysis: Analysis) -> list[Drawing]:
    """Return the heading, each system, and the key."""
    staff = Staff(analysis.graph, analysis.piece)
    systems = list(_systems(analysis))
    above = outer_structure(analysis.levels, systems)
    drawings = staff.drawings(systems)
    for drawing, outer in zip(drawings, above, strict=True):
        drawing.add(outer, drawing.extent()[0] - 6)
    title = Label(MARGIN, 0, printable(analysis.title), 14, INK, "left", True)
    return [Drawing([title.within(LEFT + WIDTH - MARGIN)]), *drawings, _key()]


def _systems(analysis: Analysis) -> Iterator[System]:
    """Break the piece evenly, at bar lines where there are any near."""
    bars = [timing.bar for timing in analysis.piece.timing]
    starts, size = [0], len(bars)
    while (left := size - starts[-1]) > _MOST:
        even = starts[-1] + ceil(left / ceil(left / _MOST))
        near = range(starts[-1] + _MOST // 2, starts[-1] + _MOST + 1)
        starts.append(min(near, key=lambda i: (bars[i] == bars[i - 1], abs(i - even))))
    for start, end in pairwise([*starts, size]):
        yield System(start, end, min(44, WIDTH / (end - start)))


def _key() -> Drawing:
    key, x = Drawing(), MARGIN
    for words, colour, dashed in (
        ("neighbour", BLUE, False),
        ("passing note", ORANGE, True),
        ("repeat", FAINT, False),
    ):
        key.lines.append(Line([(x, -2.5), (x + 20, -2.5)], colour, 0.7, arrow=True, dashed=dashed))
        key.labels.append(label := Label(x + 24, 0, words, 7.5, FAINT, "left"))
        x += 36 + label.width
    key.lines += head(x + 4, -2.5, hollow=True)
    key.labels.append(label := Label(x + 12, 0, "note of the top slice", 7.5, FAINT, "left"))
    x += 24 + label.width
    key.lines.append(Line([(x, -2.5), (x + 14, -2.5)], RULE, 2.5))
    key.labels.append(Label(x + 18, 0, "held", 7.5, FAINT, "left"))
    about = "Arrows lead to parents. Above the staff, each slice hangs from the two that it adorns."
    key.labels.append(Label(MARGIN, 11, about, 7.5, FAINT, "left"))
    return key
