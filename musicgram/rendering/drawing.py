"""A picture as plain data: labels and lines, in points, with y running down the page."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from musicgram.rendering.text import printable

Point = tuple[float, float]

# Blue and orange differ in lightness, so they stay apart in grey and for colour-blind readers.
INK, FAINT, RULE, BLUE, ORANGE = "#1b1b1b", "#6b6b6b", "#b8b8b8", "#0b5394", "#e08a1e"
MARGIN = 24.0
CHORD_SIZE, SMALL_SIZE = 11.0, 6.5


class Label(NamedTuple):
    """Some text, with `y` at its baseline."""

    x: float
    y: float
    text: str
    size: float = CHORD_SIZE
    colour: str = INK
    align: Literal["left", "center", "right"] = "center"
    bold: bool = False


class Line(NamedTuple):
    """A line through `points`, with corners rounded to `radius` and maybe an arrow at its end."""

    points: list[Point]
    colour: str = INK
    width: float = 0.9
    radius: float = 0.0
    arrow: bool = False


Measure = Callable[[str, float, bool], float]
"""The width of a text, given its size and whether it is bold."""


@dataclass
class Drawing:
    """A page that grows to hold what is put on it. It starts with the analysis's heading."""

    measure: Measure
    labels: list[Label] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    def heading(self, facts: Mapping[str, Any]) -> float:
        """Put the title, key and model at the top, and return the height that they take."""
        y = MARGIN
        if title := printable(facts["title"]):
            y += 16
            title = title if len(title) <= 80 else f"{title[:79]}…"
            self.labels.append(Label(MARGIN, y - 4, title, 15, align="left", bold=True))
        about = printable(f"{engraved(facts['key'])}  ·  model {facts['model']}")
        self.labels.append(Label(MARGIN, y + 12, about, 8.5, FAINT, "left"))
        return y + 26

    def chord(self, node: Mapping[str, Any], is_root: bool) -> Label:
        """Return the label of a chord, still to be moved to its place."""
        text = printable(engraved(node["symbol"]))
        return Label(0, 0, f"({text})" if node["added"] else text, bold=is_root)

    def width_of(self, label: Label) -> float:
        """Return how wide `label` will be."""
        return self.measure(label.text, label.size, label.bold)

    @property
    def size(self) -> Point:
        """The width and height of the page."""
        share = {"left": 1.0, "center": 0.5, "right": 0.0}
        ends = [(t.x + share[t.align] * self.width_of(t), t.y) for t in self.labels]
        ends += [point for line in self.lines for point in line.points]
        return max(x for x, _ in ends) + MARGIN, max(y for _, y in ends) + MARGIN


def engraved(symbol: str) -> str:
    """Return a chord symbol or a key with the signs that a keyboard lacks.

    Examples
    --------
    >>> engraved("Bb^7#11"), engraved("F#%7"), engraved("Eb7b9/Db")
    ('B♭△7♯11', 'F♯ø7', 'E♭7♭9/D♭')
    """
    symbol = re.sub(r"(^|/)[a-g]", lambda root: root[0].upper(), symbol)
    symbol = re.sub(r"(?<=[A-G])b+|b(?=\d)", lambda flats: "♭" * len(flats[0]), symbol)
    symbol = re.sub(r"\^$|\^(?=/)", "", symbol)
    return symbol.translate(str.maketrans({"#": "♯", "^": "△", "%": "ø", "𝄫": "♭♭", "𝄪": "♯♯"}))
