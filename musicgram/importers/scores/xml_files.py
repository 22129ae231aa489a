"""Getting at the XML of a score safely: its archive, its elements and its numbers."""

import re
import zipfile
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError, SubElement, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from musicgram.errors import InputError
from musicgram.importers.archives import CONTAINER, ZIP, open_archive, unpack
from musicgram.importers.base import text_of


def open_score(data: bytes, *, comments: bool = False) -> Element:
    """Return the root element of the score in a MusicXML or ``.mxl`` file, partwise."""
    root = _parse(_unpack(data) if data.startswith(ZIP) else data, comments)
    if root.tag not in ("score-partwise", "score-timewise"):
        raise InputError(f"this XML holds <{root.tag[:60]}>, not a score. Export it as MusicXML.")
    return root if root.tag == "score-partwise" else _partwise(root)


def number_at(element: Element, path: str, default: Fraction | int = 0) -> Fraction:
    """Return the number in the element at `path`, or `default` if there is none."""
    text = (element.findtext(path) or "").strip()
    return to_fraction(text) if text else Fraction(default)


@lru_cache(maxsize=1024)
def to_fraction(text: str) -> Fraction:
    """Read a decimal number of a sensible size."""
    if not re.fullmatch(r"[+-]?(\d{1,12}\.?\d{0,20}|\.\d{1,20})", text.strip()):
        raise InputError(f"{text[:20]!r} stands where a number belongs. Export the file again.")
    return Fraction(text)


def add(parent: Element, path: str, text: object = None, /, **attributes: str) -> Element:
    """Append nested elements, and return the innermost. In an attribute, ``_`` stands for ``-``."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = None if text is None else str(text)
    parent.attrib |= {name.replace("_", "-"): value for name, value in attributes.items()}
    return parent


def _partwise(root: Element) -> Element:
    """Nest a timewise score the other way round, as nearly all programs need it."""
    parts: dict[str | None, Element] = {}
    measures = root.findall("measure")
    root[:] = [child for child in root if child.tag != "measure"]
    for measure in measures:
        for own in measure.iterfind("part"):
            if own.get("id") not in parts:
                parts[own.get("id")] = SubElement(root, "part", own.attrib)
            SubElement(parts[own.get("id")], "measure", measure.attrib).extend(own)
            measure.attrib.pop("id", None)  # it names one element
    root.tag = "score-partwise"
    return root


def _parse(data: bytes, comments: bool = False) -> Element:
    # An editor that saves with a byte-order mark leaves the declared encoding as it was.
    source = text_of(data) if data.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)) else data
    try:
        parser = XMLParser(target=TreeBuilder(insert_comments=comments, insert_pis=comments))
        parser.feed(source.lstrip())
        root: Element = parser.close()
        return root
    except DefusedXmlException:
        raise InputError("the XML defines entities, which are unsafe. Export it again.") from None
    except (LookupError, ValueError) as error:
        raise InputError(f"cannot decode the XML ({error}). Save it as UTF-8.") from None
    except ParseError as error:
        raise InputError(
            f"not MusicXML, or cut short, damaged or in the wrong encoding ({error}). "
            "Export it again."
        ) from None


def _unpack(data: bytes) -> bytes:
    archive = open_archive(data)
    return unpack(archive, score_member(archive))


def score_member(archive: zipfile.ZipFile) -> str:
    """Return the score's name. The container file that gives it is often ill-formed."""
    names = archive.namelist()
    with suppress(KeyError, InputError):
        for entry in _parse(unpack(archive, CONTAINER)).iterfind(".//{*}rootfile"):
            if (name := entry.get("full-path", "")) in names:
                return name
    scores = [
        name
        for name in names
        if name.lower().endswith((".xml", ".musicxml"))
        and not name.startswith(("META-INF/", "__MACOSX/"))
    ]
    if len(scores) != 1:
        raise InputError(f"the archive holds {len(scores)} MusicXML scores, not one. Unpack it.")
    return scores[0]
