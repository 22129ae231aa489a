"""Any drawing as a LaTeX document, with its lines and words in TikZ."""

from collections.abc import Sequence

from musicgram.errors import LimitError
from musicgram.exporters.latex import latex_document, latex_text
from musicgram.pictures.drawing import DASHES, Drawing, Label, Line, Point, stacked

_MARKS, _SIDE = 6000, 14_000  # TeX has little memory, and no length over 16,383 points
_ANCHORS = {"left": "base west", "center": "base", "right": "base east"}


def tikz_bytes(drawings: Sequence[Drawing], title: str) -> bytes:
    """Return drawings, one under another, as a document that pdflatex compiles."""
    marks, width, height = stacked(drawings)
    if len(marks.lines) + len(marks.labels) > _MARKS or max(width, height) > _SIDE:
        raise LimitError("the picture is too large for LaTeX. Write a PDF, and include that.")
    colours = sorted({line.colour for line in marks.lines} | {one.colour for one in marks.labels})
    picture = [
        r"\begin{tikzpicture}[x=1pt, y=-1pt, inner sep=0]",
        *(rf"\definecolor{{{colour[1:]}}}{{HTML}}{{{colour[1:].upper()}}}" for colour in colours),
        *map(_line, marks.lines),
        *map(_label, marks.labels),
    ]
    return latex_document("tikz", "tikzpicture", "\n".join(picture), title, " ")


def _line(line: Line) -> str:
    colour = line.colour[1:]
    if not line.width:
        return rf"\fill[color={colour}] {_path(line.points)} -- cycle;"
    style = f"color={colour}, line width={line.width:g}pt, rounded corners={line.radius:g}pt"
    style += ", dash pattern=on {}pt off {}pt".format(*DASHES) * line.dashed
    tip = "\n" + _line(Line(line.tip(), line.colour, 0)) if line.arrow else ""
    return rf"\draw[{style}] {_path(line.points)};{tip}"


def _label(label: Label) -> str:
    font = rf"\fontsize{{{label.size:g}}}{{{label.size:g}}}\selectfont" + r"\bfseries" * label.bold
    style = f"anchor={_ANCHORS[label.align]}, color={label.colour[1:]}, font={font}"
    return rf"\node[{style}] at {_path([(label.x, label.y)])} {{{latex_text(label.text)}}};"


def _path(points: Sequence[Point]) -> str:
    return " -- ".join(f"({x:.1f},{y:.1f})" for x, y in points)
