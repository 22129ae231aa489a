"""Engraved notation, by verovio."""

import re
from importlib.resources import files
from importlib.util import find_spec
from itertools import zip_longest
from typing import Any
from xml.etree.ElementTree import Element, tostring

from defusedxml.ElementTree import fromstring
lazy import verovio

from musicgram.exporters.musicxml import to_bytes
from musicgram.exporters.placing import placed
from musicgram.music.sheet import LeadSheet

_OPTIONS = {
    "pageWidth": 1500, "pageHeight": 60_000, "adjustPageHeight": True, "svgViewBox": True,
    "pageMarginRight": 20, "pageMarginTop": 20, "pageMarginBottom": 20,
    "header": "none", "footer": "none", "breaks": "auto", "spacingSystem": 6, "xmlIdSeed": 1,
    "svgRemoveXlink": True, "spacingLinear": 0.3,
}  # fmt: skip
_HARMS = ("harmony", "figured-bass")
_UNWANTED = ("a", "script", "foreignObject", "image")


def engrave(musicxml: bytes) -> str | None:
    """Return a score as SVG for a page, or None without verovio. Its notes keep their ids."""
    toolkit = _loaded(musicxml, margin=80) if find_spec("verovio") else None
    return _pages(toolkit, {}) if toolkit else None


def engraved_score(sequence: LeadSheet) -> str | None:
    """Return the score as SVG whose symbols have ``data-chords``.

    It is None without verovio, or if the symbols cannot be found in what it engraves.
    """
    if not find_spec("verovio"):
        return None
    score = placed(sequence)
    parts = [part.findall("measure") for part in score.root.iterfind("part")]
    for name in score.root.iterfind("part-list/score-part/part-name") if len(parts) == 1 else ():
        name.set("print-object", "no")
    for style in score.root.iterfind(".//measure-style[multiple-rest]"):
        style.clear()  # verovio would leave out the symbols over the rest
    # The names of parts may be set in a wider font than verovio has measured.
    if not (toolkit := _loaded(to_bytes(score.root), margin=20 if len(parts) == 1 else 80)):
        return None
    # verovio keeps no id of a harmony, but it keeps their order.
    ids = re.findall(r'<harm xml:id="([^"]+)"', toolkit.getMEI())
    measures = (measure for bar in zip_longest(*parts) for measure in bar if measure is not None)
    written = [one for measure in measures for one in measure if one.tag in _HARMS]
    positions = {element: " ".join(map(str, own)) for element, own in score.symbols.items()}
    if len(ids) != len(written) or not positions.keys() & written:
        return None
    chords = {
        id_: positions[one] for id_, one in zip(ids, written, strict=True) if one in positions
    }
    return _pages(toolkit, chords)


def _loaded(musicxml: bytes, margin: int) -> Any:
    """Return verovio's toolkit with a score in it, or None if it cannot read that."""
    verovio.enableLog(verovio.LOG_OFF)
    toolkit: Any = verovio.toolkit(False)
    toolkit.setResourcePath(str(files("verovio") / "data"))  # its default holds for one thread
    toolkit.setOptions(_OPTIONS | {"pageMarginLeft": margin})
    return toolkit if toolkit.loadData(musicxml.decode()) else None


def _pages(toolkit: Any, chords: dict[str, str]) -> str:
    pages = (fromstring(toolkit.renderToSVG(n + 1)) for n in range(toolkit.getPageCount()))
    return "".join(tostring(_for_html(page, chords), "unicode") for page in pages)


def _for_html(svg: Element, chords: dict[str, str]) -> Element:
    for element in svg.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.tag = "g" if element.tag in _UNWANTED else element.tag
        if element.get("id") in chords:
            element.set("data-chords", chords[element.attrib["id"]])
    return svg
