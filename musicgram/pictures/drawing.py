"""A picture as plain data: labels and lines, in points, with y running down the page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import dist
from typing import Literal, NamedTuple

from musicgram.pictures.fonts import ems

Point = tuple[float, float]

# Blue and orange stay apart for colour-blind readers. In grey, the shape of a line tells them.
INK, FAINT, RULE, BLUE, ORANGE = "#1b1b1b", "#666666", "#b4b4b4", "#0b5394", "#b85c00"
A4 = 595.0, 842.0
MARGIN = 28.0
CAPITAL = 0.66
"""The height of a capital at size 1."""
DASHES = 2.4, 1.6

_ARROW, _BETWEEN = 4.5, 13.0


class Part(NamedTuple):
    """The chord or the constituent that a mark stands for."""

    kind: Literal["chord", "group"]
    span: tuple[int, int]


class Label(NamedTuple):
    """Some text, with `y` at its baseline."""

    x: float
    y: float
    text: str
    size: float
    colour: str = INK
    align: Literal["left", "center", "right"] = "center"
    bold: bool = False
    part: Part | None = None

    @property
    def width(self) -> float:
        """How wide it will be."""
        return self.size * ems(self.text, self.bold)

    @property
    def left(self) -> float:
        """The x at which it starts."""
        return self.x - {"left": 0.0, "center": 0.5, "right": 1.0}[self.align] * self.width

    def within(self, width: float) -> Label:
        """Return it cut short, if it is wider than `width`."""
        label, text = self, self.text[: int(8 * width / self.size)]
        while text and label.width > width:
            text = text[:-1]
            label = self._replace(text=f"{text}…")
        return label


class Line(NamedTuple):
    """A line through `points`, with corners rounded to `radius`. With no width, it is filled."""

    points: Sequence[Point]
    colour: str = INK
    width: float = 0.8
    radius: float = 0.0
    arrow: bool = False
    dashed: bool = False
    part: Part | None = None

    def course(self) -> Iterator[list[Point]]:
        """Yield its start, then each step: a point, or a curve's control point and end."""
        points = self.points
        yield [points[0]]
        for before, corner, after in zip(points, points[1:], points[2:], strict=False):
            yield [_towards(corner, before, self.radius)]
            if self.radius:
                yield [corner, _towards(corner, after, self.radius)]
        yield [_towards(points[-1], points[-2], _ARROW - 1) if self.arrow else points[-1]]

    def tip(self) -> list[Point]:
        """Return the corners of its arrowhead."""
        (x, y), (from_x, from_y) = self.points[-1], self.points[-2]
        share = _ARROW / (dist((x, y), (from_x, from_y)) or 1)
        dx, dy = (from_x - x) * share, (from_y - y) * share
        return [(x, y), *((x + dx + side * dy, y + dy - side * dx) for side in (0.38, -0.38))]


@dataclass
class Drawing:
    """Marks that belong together, such as one system. No page ends inside it.

    `areas` are never painted. They are the left, top, right and bottom of what stands for a chord.
    """

    labels: list[Label] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    areas: list[tuple[float, float, float, float, Part]] = field(default_factory=list)

    def add(self, other: Drawing, down: float = 0, *, upside_down: bool = False) -> None:
        """Put in the marks of `other`, moved `down`. If `upside_down`, its text stays upright."""
        sign = -1 if upside_down else 1
        self.labels += [
            label._replace(y=down + sign * label.y + upside_down * CAPITAL * label.size)
            for label in other.labels
        ]
        self.lines += [
            line._replace(points=[(x, down + sign * y) for x, y in line.points])
            for line in other.lines
        ]
        self.areas += [(a, b + down, c, d + down, part) for a, b, c, d, part in other.areas]

    def extent(self) -> tuple[float, float, float]:
        """Return how far the marks reach: up, down and to the right."""
        points = [point for line in self.lines for point in line.points]
        for label in self.labels:
            points.append((label.x, label.y - 0.9 * label.size))
            points.append((label.left + label.width, label.y + 0.3 * label.size))
        xs, ys = zip(*points, strict=True)
        return min(ys), max(ys), max(xs)


class Page(NamedTuple):
    """Drawings one under another, with their margins."""

    marks: Drawing
    width: float
    height: float


def stacked(drawings: Iterable[Drawing], margin: float = MARGIN) -> Page:
    """Return one page that is as large as it needs to be."""
    marks, y, width = Drawing(), margin, 0.0
    for drawing in drawings:
        top, bottom, right = drawing.extent()
        marks.add(drawing, y - top)
        y, width = y + bottom - top + _BETWEEN, max(width, right)
    return Page(marks, width + MARGIN, y - _BETWEEN + margin)


def paged(drawings: Sequence[Drawing]) -> list[Page]:
    """Return numbered pages in the shape of A4, or one smaller page if that holds everything."""
    whole = stacked(drawings)
    if whole.width <= A4[0] and whole.height <= A4[1]:
        return [whole]
    heights = [bottom - top + _BETWEEN for top, bottom, _ in map(Drawing.extent, drawings)]
    # The last drawing is a key to the others. It is on every page.
    spare = 2 * MARGIN + heights.pop()
    scale = max(1, whole.width / A4[0], (max(heights) + heights[0] + spare) / A4[1])
    width, height = scale * A4[0], scale * A4[1]
    groups: list[list[Drawing]] = []
    room = 0.0
    for drawing, needed in zip(drawings, heights, strict=False):
        if needed > room:
            groups.append([])
            room = height - spare + 1e-6
        groups[-1].append(drawing)
        room -= needed
    pages = [Page(stacked([*group, drawings[-1]]).marks, width, height) for group in groups]
    for number, page in enumerate(pages if len(pages) > 1 else [], 1):
        page.marks.labels.append(
            Label(width / 2, height - 20, f"{number} / {len(pages)}", 8, FAINT)
        )
    return pages


def box(left: float, top: float, width: float, height: float, colour: str) -> Line:
    """Return a filled rectangle."""
    right, bottom = left + width, top + height
    return Line([(left, top), (right, top), (right, bottom), (left, bottom)], colour, 0)


def tint(colour: str, strength: float) -> str:
    """Return `colour` mixed with white: all of it at strength 1, and none at 0."""
    channels = (round(255 - (255 - own) * strength) for own in bytes.fromhex(colour[1:]))
    return f"#{bytes(channels).hex()}"


def _towards(start: Point, end: Point, distance: float) -> Point:
    """Return the point at `distance` from `start`, but at most half way to `end`."""
    share = min(0.5, distance / (dist(start, end) or 1))
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
