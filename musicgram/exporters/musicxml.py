"""The user's own score as MusicXML, with numerals and brackets under it.

Both are directions, not harmonies, so that no program plays them or takes them for chords.
"""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from xml.etree.ElementTree import Element, tostring

from musicgram.exporters.placing import Place, Placed, placed
from musicgram.files import check_size
from musicgram.importers.archives import CONTAINER, ZIP, open_archive, unpack
from musicgram.importers.scores.xml_files import add, number_at, score_member
from musicgram.importers.sheets.musicxml import OUR_BRACKETS, OUR_WORDS, OURS
from musicgram.music.numerals import prolongs
from musicgram.rendering.engraving import keyed_numerals
lazy from musicgram.analysis import Analysis, View

_HEADER = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE score-partwise PUBLIC "-//Recordare//DTD MusicXML 4.0 Partwise//EN" \
"http://www.musicxml.org/dtds/partwise.dtd">
"""
_MEDIA = "application/vnd.recordare.musicxml"
_XLINK = "http://www.w3.org/1999/xlink"
_LEVELS, _LONGEST = 3, 8  # of brackets, the second in bars
_BRACKETS_Y, _STEP = -105, -12  # in tenths, from the top line of the staff


def to_musicxml(analysis: Analysis, view: View) -> bytes:
    """Export the annotated score."""
    return to_bytes(annotated(analysis).root)


def to_mxl(analysis: Analysis, view: View) -> bytes:
    """Export the annotated score, compressed. Pictures that the user's file held are kept."""
    name = "score.musicxml"
    rootfile = f'<rootfile full-path="{name}" media-type="{_MEDIA}+xml"/>'
    members = {
        "mimetype": _MEDIA.encode(),
        CONTAINER: f"<container><rootfiles>{rootfile}</rootfiles></container>".encode(),
        name: to_musicxml(analysis, view),
    }
    if isinstance(own := analysis.sequence.score, bytes) and own.startswith(ZIP):
        archive = open_archive(own)
        check_size(sum(member.file_size for member in archive.infolist()))
        others = set(archive.namelist()) - {score_member(archive), *members}
        members |= {other: unpack(archive, other) for other in sorted(others)}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as packed:
        for member, data in members.items():
            method = zipfile.ZIP_STORED if member == "mimetype" else zipfile.ZIP_DEFLATED
            packed.writestr(zipfile.ZipInfo(member), data, method)
    return buffer.getvalue()


def to_bytes(root: Element) -> bytes:
    """Return a score as a file."""
    root.set("version", "4.0")
    for element in root.iter():  # the DTD knows this namespace by its prefix alone
        for name in [name for name in element.attrib if name.startswith(f"{{{_XLINK}}}")]:
            element.attrib[f"xlink:{name.partition('}')[2]}"] = element.attrib.pop(name)
            element.set("xmlns:xlink", _XLINK)
    return f"{_HEADER}{tostring(root, 'unicode')}\n".encode()


def annotated(analysis: Analysis) -> Placed:
    """Return the score of an analysis, with the analysis written into it."""
    score, numbers = placed(analysis.sequence), count(1)

    def write(place: Place, path: str, text: str | None = None, **attributes: str) -> None:
        direction = Element("direction", placement="below", id=f"{OURS}{next(numbers)}")
        add(direction, f"direction-type/{path}", text, **attributes)
        score.measures[place.measure].insert(direction, place.time)

    for place, text in _numerals(analysis, score):
        write(place, "words", text, **OUR_WORDS)
    for first, last, level in _brackets(analysis, score.places):
        style = {
            "number": str(level),
            "default_y": str(_BRACKETS_Y + _STEP * level),
            **OUR_BRACKETS,
        }
        write(first, "bracket", type="start", line_end="up", line_type="solid", **style)
        write(last, "bracket", type="stop", line_end="up", **style)
    return score


def _numerals(analysis: Analysis, score: Placed) -> Iterator[tuple[Place, str]]:
    """A key is named where it starts. A chord that is heard anew on a repeat gets a second line."""
    lines: dict[Place, dict[tuple[str, str], str]] = defaultdict(dict)
    passes: dict[Place, int] = defaultdict(int)
    before, places = ("", ""), score.places
    steps = (one for m in score.measures for one in m.element.iterfind("*/transpose/chromatic"))
    pitch = "concert " * any(number_at(step, ".") % 12 for step in steps)
    texts = keyed_numerals(analysis.local_keys, analysis.numerals, pitch)
    functions = zip(map(str, analysis.local_keys), analysis.numerals, texts, strict=True)
    for position, (key, numeral, text) in enumerate(functions):
        if position == len(places):  # an added tonic
            last = lines[places[-1]._replace(struck=True)]
            last[before] = f"{last.get(before, '')} (→ {text})".strip()
            break
        place = places[position]._replace(struck=True)
        passes[place] += 1
        if places[position].struck or (key, numeral) != before:
            lines[place].setdefault(
                (key, numeral), f"({passes[place]}.) " * (passes[place] > 1) + text
            )
        before = key, numeral
    return ((place, "\n".join(own.values())) for place, own in lines.items())


def _brackets(analysis: Analysis, places: Sequence[Place]) -> list[tuple[Place, Place, int]]:
    """Return the lowest constituents of several harmonies that run straight on in the score."""
    chords, levels, found = analysis.chords, dict[tuple[int, int], int](), []
    for node in analysis.tree.bottom_up():
        below = max((levels[child.span] for child in node.children), default=0)
        same = not node.children or prolongs(*(chords[child.head] for child in node.children))
        levels[node.span] = below + (not same)
        start, end = node.span
        if same or below >= _LEVELS or end > len(places):
            continue
        own = [place._replace(struck=True) for place in places[start:end]]
        bars = chords[end - 1].bar - chords[start].bar
        if own == sorted(set(own)) and own[-1].measure - own[0].measure <= bars + 1 <= _LONGEST:
            found.append((start, (own[0], own[-1], below + 1)))
    kept: list[tuple[Place, Place, int]] = []
    for _, new in sorted(found):  # the first pass comes first
        if all(_agree(new, old) for old in kept):
            kept.append(new)
    return sorted(kept)


def _agree(one: tuple[Place, Place, int], other: tuple[Place, Place, int]) -> bool:
    """Tell whether two brackets lie apart, or else the lower one within the higher."""
    (a, b, low), (c, d, high) = sorted((one, other), key=lambda bracket: bracket[2])
    return b < c or d < a or (low < high and c <= a and b <= d and (a, b) != (c, d))
