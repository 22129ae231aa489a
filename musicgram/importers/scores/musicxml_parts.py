"""Walking through the parts of a MusicXML score in time, for its symbols or for its notes."""

from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element

from musicgram.errors import InputError
from musicgram.importers.scores.xml_files import number_at, to_fraction
from musicgram.music.pitch import steps_in
from musicgram.music.sheet import check_bars

_ZERO = Fraction(0)


def title_of(root: Element) -> str:
    """Return the title of a score, wherever the file has it."""
    titles = [root.findtext("work/work-title"), root.findtext("movement-title")]
    titles += [c.findtext("credit-words") for c in root.iterfind("credit[credit-type='title']")]
    return next((" ".join(title.split()) for title in titles if title and title.strip()), "")


def parts_of(root: Element) -> Iterator[list[tuple[str, Element]]]:
    """Yield each part's measures with their numbers, or else their places from 1."""
    for part in root.iterfind("part"):
        check_bars(len(measures := part.findall("measure")))
        yield [(one.get("number") or str(place), one) for place, one in enumerate(measures, 1)]


class Cursor:
    """What holds from one measure of a part to the next.

    Attributes
    ----------
    transposition
        From written to concert pitch, in semitones and in steps.
    length
        How far the walk has got in its measure, in quarter notes.
    """

    def __init__(self) -> None:
        self.divisions = Fraction(1)
        self.meter = 4, 4
        self.signature, self.mode = 0, "major"
        self.transposition = 0, 0
        self.length = _ZERO

    def walk(self, measure: Element) -> Iterator[tuple[Element, Fraction]]:
        """Yield the elements of a measure, each with its time. Attributes are taken in first."""
        time = struck = self.length = _ZERO
        for element in measure:
            if element.tag == "attributes":
                self._attributes(element)
            if element.tag == "note" and element.find("chord") is not None:
                yield element, struck
                continue
            yield element, time
            if element.tag in ("note", "forward", "backup"):
                struck, duration = time, self.duration(element)
                time = max(time - duration, _ZERO) if element.tag == "backup" else time + duration
                self.length = max(self.length, time)

    def duration(self, element: Element) -> Fraction:
        """Return the quarter notes that an element takes. A grace note takes none."""
        if element.find("grace") is not None:
            return _ZERO
        return max(number_at(element, "duration") / self.divisions, _ZERO)

    def _attributes(self, attributes: Element) -> None:
        self.divisions = number_at(attributes, "divisions", self.divisions)
        if (beats := attributes.findtext("time/beats")) is not None:
            count = sum(map(to_fraction, beats.split("+")))
            self.meter = int(count), int(number_at(attributes, "time/beat-type", 4))
        if self.divisions <= 0 or min(self.meter) <= 0:
            raise InputError("the time signature or <divisions> is not above 0. Export it again.")
        if (transpose := attributes.find("transpose")) is not None:
            semitones = int(number_at(transpose, "chromatic"))
            steps = int(number_at(transpose, "diatonic", steps_in(semitones)))
            octaves = int(number_at(transpose, "octave-change"))
            self.transposition = semitones + 12 * octaves, steps + 7 * octaves
        if attributes.find("key/fifths") is not None:
            self.signature = int(number_at(attributes, "key/fifths"))
            self.mode = attributes.findtext("key/mode", "").strip().lower()
            if abs(self.signature) > 14:
                raise InputError(f"no key has {self.signature} sharps. Correct the key signature.")
