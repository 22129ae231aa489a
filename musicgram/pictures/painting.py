"""Painting a page with matplotlib. No screen and no installed font is needed."""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
lazy from matplotlib import pyplot
lazy from matplotlib.backends.backend_pdf import PdfPages

from musicgram.pictures.drawing import A4, DASHES, Drawing, Line, Page, stacked
from musicgram.pictures.fonts import FAMILY, font_file, glyph

_DPI, _MOST_PIXELS, _LONGEST_SIDE = 160.0, 60e6, 60_000
# The same analysis gives the same bytes, whatever the user's matplotlibrc says.
_SETTINGS: Any = {
    "svg.hashsalt": "musicgram",
    "svg.fonttype": "path",
    "pdf.fonttype": 42,
    "pdf.use14corefonts": False,
    "savefig.bbox": None,
    "savefig.transparent": False,
    "text.hinting": "no_hinting",
}
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def draw_on(drawings: Sequence[Drawing], ax: Axes | None) -> Axes:
    """Paint drawings on `ax`, scaled to fit, or on a new pyplot figure."""
    page = stacked(drawings)
    if ax is None:
        ax = _fill(pyplot.figure(dpi=_dpi(page.width / 72, page.height / 72)), page)
    _paint(page, ax)
    return ax


def png(page: Page) -> bytes:
    """Return a page as PNG. Its words are painted as shapes, all at once, which is far quicker."""
    ax, words = _fill(figure := Figure(), page), []
    _paint_lines(page, ax)
    with _settings():
        for label in page.marks.labels:
            word, scale = _outline(label.text, label.bold), label.size / text_to_path.FONT_SCALE
            words.append(
                word.transformed(Affine2D().scale(scale, -scale).translate(label.left, label.y))
            )
    colours = [label.colour for label in page.marks.labels]
    ax.add_collection(PathCollection(words, fc=colours, lw=0, snap=False), autolim=False)
    return figure_bytes(figure, "png")


def pdf(pages: Sequence[Page]) -> bytes:
    """Return pages as PDF. One that is wider than A4 is scaled down to it."""
    buffer = io.BytesIO()
    with _settings(), PdfPages(buffer, metadata=_UNDATED["pdf"]) as document:
        for page in pages:
            figure = Figure()
            _paint(page, _fill(figure, page, min(1, A4[0] / page.width)))
            document.savefig(figure, facecolor="white")
    return buffer.getvalue()


def figure_bytes(figure: Figure, kind: str) -> bytes:
    """Return a figure as SVG, PNG or PDF."""
    buffer, dpi = io.BytesIO(), _dpi(*figure.get_size_inches())
    with _settings():
        figure.savefig(buffer, format=kind, dpi=dpi, facecolor="white", metadata=_UNDATED[kind])
    return buffer.getvalue()


@contextmanager
def _settings() -> Iterator[None]:
    with mpl.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a box stands in its place
        yield


def _dpi(width: float, height: float) -> float:
    return min(_DPI, math.sqrt(_MOST_PIXELS / width / height), _LONGEST_SIDE / max(width, height))


def _fill(figure: Figure, page: Page, scale: float = 1) -> Axes:
    """Give `figure` the size of the page, and axes that cover it."""
    figure.set_size_inches(scale * page.width / 72, scale * page.height / 72)
    figure.set_layout_engine("none")
    return figure.add_axes((0, 0, 1, 1))


def _paint(page: Page, ax: Axes) -> None:
    scale = _paint_lines(page, ax)
    for x, y, text, size, colour, align, bold, _ in page.marks.labels:
        font = _font(size * scale, bold, all(glyph(character, bold) for character in text))
        ax.text(x, y, text, font=font, color=colour, ha=align, parse_math=False, usetex=False)


def _paint_lines(page: Page, ax: Axes) -> float:
    """Paint all but the words, and return the scale at which the page fits."""
    (marks, width, height), box = page, ax.get_window_extent()
    scale = min(box.width / width, box.height / height) * 72 / ax.figure.dpi
    ax.set(xlim=(0, width), ylim=(height, 0), aspect="equal")
    ax.set_axis_off()
    lines = [line for line in marks.lines if line.width]
    shapes = [(line.points, line.colour) for line in marks.lines if not line.width]
    shapes += [(line.tip(), line.colour) for line in lines if line.arrow]
    strokes = PathCollection(
        [_path(line) for line in lines],
        facecolors="none",
        edgecolors=[line.colour for line in lines],
        linewidths=[line.width * scale for line in lines],
        # matplotlib measures dashes in line widths.
        linestyles=[(0, [d / one.width for d in DASHES] if one.dashed else None) for one in lines],
        snap=False,
    )
    fills = PolyCollection(
        [points for points, _ in shapes], facecolors=[colour for _, colour in shapes], linewidths=0
    )
    for collection in (fills, strokes):
        ax.add_collection(collection, autolim=False)
    return float(scale)


@lru_cache(maxsize=64)
def _font(size: float, bold: bool, complete: bool) -> FontProperties:
    """Where our typeface is `complete`, naming its file saves a search for each word."""
    if complete:
        return FontProperties(fname=font_file(bold), size=size)
    weight = "bold" if bold else "normal"
    return FontProperties(family=[FAMILY, "DejaVu Sans"], style="normal", size=size, weight=weight)


@lru_cache(maxsize=4096)
def _outline(text: str, bold: bool) -> Path:
    points, codes = text_to_path.get_text_path(_font(1, bold, False), text, ismath=False)
    return Path(np.reshape(points, (-1, 2)), codes)


def _path(line: Line) -> Path:
    steps = list(line.course())
    codes = [Path.LINETO if len(step) == 1 else Path.CURVE3 for step in steps for _ in step]
    return Path([point for step in steps for point in step], [Path.MOVETO, *codes[1:]])
