"""The notes of a MusicXML score. Cue notes, rhythm slashes and unpitched notes are left out."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from xml.etree.ElementTree import Element

from musicgram.errors import InputError, LimitError, located
from musicgram.importers.scores.musicxml_parts import Cursor, parts_of, title_of
from musicgram.importers.scores.xml_files import number_at, open_score
from musicgram.music.notes import Measure, Note, NotePitch, Score
from musicgram.music.pitch import Pitch, fifths_in
from musicgram.music.sheet import quarters_in

MAX_NOTES = 100_000
MICROTONE = "a note is a microtone, which has no spelling here. Use whole semitones."

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_SLACK = Fraction(1, 16)  # editors round the durations in a tuplet

type _Head = tuple[int, Note, bool]  # its bar, itself timed within that bar, and if a tie starts


def score_of(data: bytes) -> Score:
    """Return the score in a MusicXML or ``.mxl`` file."""
    root = with_ids(open_score(data))
    written: list[Measure] = []
    heads: list[_Head] = []
    for part, own in enumerate(parts_of(root)):
        cursor = Cursor()
        for position, (label, measure) in enumerate(own):
            with located(f"bar {label}"):
                heads += [(position, *head) for head in _heads(measure, cursor, part)]
            if position == len(written):
                signature = cursor.signature + fifths_in(*cursor.transposition)
                written.append(Measure(label, Fraction(0), cursor.length, cursor.meter, signature))
            elif cursor.length > written[position].duration:
                written[position] = written[position]._replace(duration=cursor.length)
    if not heads:
        raise InputError("no notes found. Export the score with its notes.")
    measures = tuple(_in_time(written))
    notes = sorted(_merged(heads, measures), key=lambda n: (n.onset, n.pitch.midi))
    return Score(tuple(notes), measures, title_of(root), musicxml=data)


def check_notes(count: int) -> None:
    """Refuse a score of too many notes and rests."""
    if count > MAX_NOTES:
        raise LimitError(f"over the limit of {MAX_NOTES:,} notes and rests. Split the score.")


def with_ids(root: Element) -> Element:
    """Give each note of a score an id of its own, the same each time, and return the score."""
    notes = list(root.iter("note"))
    check_notes(len(notes))
    given = [note.attrib.pop(_XML_ID, None) or note.get("id") for note in notes]
    unused = set(given)
    taken = unused | {element.get("id") for element in root.iter()}
    fresh = (name for number in count() if (name := f"note{number}") not in taken)
    for note, own in zip(notes, given, strict=True):
        note.set("id", own if own and own in unused else next(fresh))
        unused.discard(own)
    return root


def _heads(measure: Element, cursor: Cursor, part: int) -> Iterator[tuple[Note, bool]]:
    for element, time in cursor.walk(measure):
        if element.tag != "note" or element.find("cue") is not None:
            continue
        if (pitch := element.find("pitch")) is not None and not _is_slash(element):
            semitones, steps = cursor.transposition
            fifths = fifths_in(semitones, steps)
            note = Note(
                element.attrib["id"],
                _pitch(pitch).transposed(fifths, (7 * semitones - fifths) // 12),
                time,
                cursor.duration(element),
                part,
                int(number_at(element, "staff", 1)),
                element.findtext("voice", "1").strip(),
            )
            ties = *element.iter("tie"), *element.iter("tied")
            yield note, any(tie.get("type") in ("start", "continue") for tie in ties)


def _is_slash(note: Element) -> bool:
    """Tell whether a note shows rhythm alone. A long slash is a diamond on the middle line."""
    head = note.findtext("notehead", "").strip()
    return head == "slash" or (
        head == "diamond"
        and note.findtext("pitch/step") == "B"
        and note.findtext("pitch/octave") == "4"
    )


def _pitch(pitch: Element) -> NotePitch:
    alter, octave = number_at(pitch, "alter"), int(number_at(pitch, "octave", 4))
    if alter.denominator > 1:
        raise InputError(MICROTONE)
    if not -1 <= octave <= 10:
        raise InputError(f"a note is in octave {octave}. Export the file again.")
    return NotePitch(Pitch.of(pitch.findtext("step", "").strip(), int(alter)).fifths, octave)


def _in_time(written: list[Measure]) -> Iterator[Measure]:
    """Give bars their onsets. A short bar is an upbeat if it is first, or completes another."""
    onset, room = Fraction(0), quarters_in(written[0].meter)
    for measure in written:
        duration = measure.duration or measure.full
        lead = max(measure.full - duration, Fraction(0)) * (duration <= room)
        yield measure._replace(onset=onset, duration=duration, lead=lead)
        onset, room = onset + duration, measure.full - lead - duration


def _merged(heads: list[_Head], measures: tuple[Measure, ...]) -> list[Note]:
    """Join each notehead to one that is tied over to it, in its own voice if there are several."""
    notes: list[Note] = []
    waiting: dict[tuple[int, int], list[int]] = {}
    timed = [(head._replace(onset=measures[bar].onset + head.onset), on) for bar, head, on in heads]
    for head, goes_on in sorted(timed, key=lambda one: one[0].onset):
        tied = waiting.setdefault((head.part, head.pitch.midi), [])
        tied[:] = [place for place in tied if notes[place].end > head.onset - _SLACK]
        ending = [place for place in tied if notes[place].end < head.onset + _SLACK]
        if ending and head.duration:
            place = next((one for one in ending if notes[one].voice == head.voice), ending[0])
            tied.remove(place)
            first = notes[place]
            notes[place] = first._replace(
                duration=head.end - first.onset, tied=(*first.tied, head.id)
            )
        else:
            place = len(notes)
            notes.append(head)
        if goes_on:
            tied.append(place)
    return notes
