"""Which file an extension stands for."""

from musicgram.kit import PathLike, extension
from musicgram_protovoices.documents import json_bytes
lazy from musicgram.kit import picture_bytes, tikz_bytes
lazy from musicgram_protovoices.analysis import Analysis
lazy from musicgram_protovoices.views.page import to_html
lazy from musicgram_protovoices.views.picture import lay_out
lazy from musicgram_protovoices.views.score import to_musicxml


def kind_of(path: PathLike) -> str:
    """Return the extension of an output, having checked it."""
    return extension(path, ("json", "svg", "png", "pdf", "tex", "html", "musicxml"))


def file_bytes(analysis: Analysis, path: PathLike, level: int) -> bytes:
    """Return the content of an output."""
    match kind_of(path):
        case "json":
            return json_bytes(analysis.document)
        case "html":
            return to_html(analysis)
        case "musicxml":
            return to_musicxml(analysis.piece, analysis.levels[level])
        case "tex":
            return tikz_bytes(lay_out(analysis)[1:], analysis.title)
        case kind:
            return picture_bytes(lay_out(analysis), kind, analysis.title)
