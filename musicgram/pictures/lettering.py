"""The labels and the styles of line that all views share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from musicgram.pictures.drawing import (
    A4,
    BLUE,
    FAINT,
    INK,
    MARGIN,
    ORANGE,
    Drawing,
    Label,
    Line,
    Part,
    Point,
    tint,
)
from musicgram.rendering.engraving import SHORT_NAMES, engraved, with_signs
from musicgram.rendering.terminal import DOUBTFUL
from musicgram.rendering.text import printable

Facts = Mapping[str, Any]

CHORD_SIZE, SMALL_SIZE = 12.0, 6.5
TEXT_WIDTH = A4[0] - 2 * MARGIN


def chord_labels(node: Facts, x: float = 0, y: float = 0, size: float = CHORD_SIZE) -> list[Label]:
    """Return the pieces of a chord's symbol, centred on `x`. An added tonic is in brackets."""
    main, raised, bass = engraved(node["symbol"], node["form"])
    if node["added"]:
        main, bass = (f"({main}", f"{bass})") if raised or bass else (f"({main})", "")
    first = Label(0, y, main, size, INK, "right", node["is_root"], Part("chord", node["span"]))
    labels, end = [first], 0.0
    for text, share, rise, gap in ((raised, 0.72, 0.3, 0.04), (bass, 0.88, 0, 0.13)):
        if text:
            piece = first._replace(text=text, align="left", size=share * size)
            labels.append(piece._replace(x=end + gap * size, y=y - rise * size))
            end = labels[-1].x + 1.04 * labels[-1].width  # on a screen, hinting may widen it
    return [label._replace(x=label.x + x + (first.width - end) / 2) for label in labels]


def width_of(labels: Sequence[Label]) -> float:
    """Return the width of some labels in a row."""
    return labels[-1].left + labels[-1].width - labels[0].left


def colour_of(edge: Facts, own: str, probability: float | None) -> str:
    """Return an arc's `own` colour, lighter as it is less probable, unless it is marked."""
    return edge.get("colour") or tint(own, 1 if probability is None else 0.25 + 0.75 * probability)


def arc_line(points: Sequence[Point], edge: Facts, radius: float = 7) -> Line:
    """Return the line of an arc: heavy for a prolongation, and else with an arrow to the head."""
    held = edge["relation"] == "prolongation"
    colour = colour_of(edge, ORANGE if held else BLUE, edge.get("probability"))
    width = (1.5 if held else 0.8) * edge.get("weight", 1)
    return Line(points, colour, width, radius, not held, part=Part("group", edge["span"]))


def arc_labels(edge: Facts, x: float, y: float) -> list[Label]:
    """Return the short name of an arc, with a question mark if it is doubtful."""
    text = SHORT_NAMES.get(edge["relation"], "") + "?" * (edge.get("probability", 1) < DOUBTFUL)
    colour = FAINT if edge.get("weight", 1) < 1 else edge.get("colour", BLUE)
    return [Label(x, y, text, SMALL_SIZE, colour, part=Part("group", edge["span"]))] * bool(text)


def heading(title: str, key: str, about: str) -> Drawing:
    """Return the title, with a line under it."""
    labels = [
        Label(MARGIN, -16, printable(title), 17, align="left", bold=True),
        Label(MARGIN, 0, printable(f"{with_signs(key)}  ·  {about}"), 9, FAINT, "left"),
    ]
    return Drawing([label.within(TEXT_WIDTH) for label in labels if label.text.strip()])


def legend(entries: Iterable[tuple[Line | str, str]], width: float) -> Drawing:
    """Return samples of lines, or short names, each with its meaning, in rows of some `width`."""
    drawing, x, y = Drawing(), MARGIN, 0.0
    for sample, meaning in entries:
        name = Label(0, 0, sample, 7, BLUE, "left") if isinstance(sample, str) else None
        words, gap = Label(0, 0, meaning, 7, FAINT, "left"), name.width + 3 if name else 19
        if x > MARGIN and x + gap + words.width > width:
            x, y = MARGIN, y + 11
        if name:
            drawing.labels.append(name._replace(x=x, y=y))
        elif isinstance(sample, Line):
            drawing.lines.append(sample._replace(points=[(x, y - 2), (x + 15, y - 2)], part=None))
        drawing.labels.append(words._replace(x=x + gap, y=y))
        x += gap + words.width + 11
    return drawing
