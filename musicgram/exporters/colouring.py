"""The user's own score as MusicXML, with some of its notes in colour."""

from collections.abc import Mapping

from musicgram.exporters.musicxml import to_bytes
from musicgram.importers.notes.musicxml_notes import with_ids
from musicgram.importers.scores.xml_files import open_score
from musicgram.music.notes import Score


def coloured(score: Score, colours: Mapping[str, str]) -> bytes:
    """Return a score as MusicXML, with a colour such as ``"#0b5394"`` for some ids of its notes.

    Each notehead has its id there, and those that are tied over to take the same colour.
    """
    root = with_ids(open_score(score.musicxml, comments=True))
    heads = {
        head: colours[note.id].upper()
        for note in score.notes
        if note.id in colours
        for head in (note.id, *note.tied)
    }
    for note in root.iter("note"):
        if colour := heads.get(note.attrib["id"]):
            for mark in (note, *note.iterfind("notehead")):
                mark.set("color", colour)
    return to_bytes(root)
