"""Pictures as SVG, PNG and PDF files. Only the last two wait for matplotlib's figures."""

from musicgram.pictures.drawing import Drawing, paged, stacked
from musicgram.pictures.svg import document
lazy from musicgram.analysis import Analysis, View
lazy from musicgram.pictures import painting
lazy from musicgram.pictures.layout import lay_out


def picture_bytes(drawings: list[Drawing], kind: str, title: str) -> bytes:
    """Return drawings as SVG, PNG or PDF. PDF has pages, and the others one long picture."""
    if kind == "svg":
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{inline_svg(drawings, title)}'.encode()
    return painting.pdf(paged(drawings)) if kind == "pdf" else painting.png(stacked(drawings))


def inline_svg(drawings: list[Drawing], title: str) -> str:
    """Return drawings as an SVG element, for a page or a notebook."""
    return document(stacked(drawings), title)


def to_svg(analysis: Analysis, view: View) -> bytes:
    """Export a picture as SVG."""
    return picture_bytes(lay_out(analysis, view), "svg", analysis.sequence.title)


def to_png(analysis: Analysis, view: View) -> bytes:
    """Export a picture as PNG."""
    return picture_bytes(lay_out(analysis, view), "png", analysis.sequence.title)


def to_pdf(analysis: Analysis, view: View) -> bytes:
    """Export a picture as PDF."""
    return picture_bytes(lay_out(analysis, view), "pdf", analysis.sequence.title)
