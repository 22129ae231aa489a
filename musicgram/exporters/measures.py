"""Finding the time of things in a MusicXML part, and putting things at a time."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple
from xml.etree.ElementTree import Element

from musicgram.importers.scores.xml_files import add, number_at


class Measure(NamedTuple):
    """A ``<measure>``, and the divisions of a quarter note as it starts."""

    element: Element
    divisions: Fraction

    def timed(self) -> Iterator[tuple[Element, Fraction, Fraction]]:
        """Yield each child with its time in quarter notes, and the divisions that hold there."""
        time, divisions = Fraction(0), self.divisions
        for child in self.element:
            yield child, time, divisions
            if child.tag == "attributes":
                divisions = number_at(child, "divisions", divisions)
            elif _takes_time(child):
                step = number_at(child, "duration") / divisions
                time = max(Fraction(0), time - step if child.tag == "backup" else time + step)

    def insert(self, new: Element, at: Fraction) -> None:
        """Put a direction or a harmony before the note that sounds `at` some time."""
        notes, content = [], []
        for index, (child, time, divisions) in enumerate(self.timed()):
            if child.tag == "note" and _takes_time(child) and time <= at:
                notes.append((time, index, divisions))
            if child.tag not in ("attributes", "print"):
                content.append((time, index, divisions))
        start = content[0] if content else (Fraction(0), len(self.element), self.divisions)
        time, index, divisions = max(notes, key=lambda note: note[0], default=start)
        if at != time:
            add(new, "offset", f"{float((at - time) * divisions):f}".rstrip("0").rstrip("."))
        self.element.insert(index, new)


def measures_of(part: Element) -> list[Measure]:
    """Return the measures of a part."""
    measures, divisions = [], Fraction(1)
    for element in part.iterfind("measure"):
        measures.append(Measure(element, divisions))
        for attributes in element.iterfind("attributes"):
            divisions = number_at(attributes, "divisions", divisions)
    return measures


def _takes_time(child: Element) -> bool:
    alone = child.find("chord") is None and child.find("grace") is None
    return child.tag in ("note", "forward", "backup") and alone
