"""The annotated score as a music21 stream."""

import warnings

from music21 import harmony, spanner, stream
from music21.musicxml.xmlToM21 import MusicXMLImporter

from musicgram.errors import OutputError
from musicgram.exporters.musicxml import annotated, to_bytes
from musicgram.faults import describe
from musicgram.importers.scores.xml_files import add, open_score
from musicgram.importers.sheets.musicxml import OUR_BRACKETS, OURS
lazy from musicgram.analysis import Analysis


def to_stream(analysis: Analysis) -> stream.Score:
    """Return what music21 reads from the MusicXML export, with each symbol's position and head."""
    score, heads = annotated(analysis), analysis.heads
    for element, positions in score.symbols.items():
        add(element, "footnote", f"{OURS}{positions[0]}")  # music21 keeps no id of a harmony
    importer = MusicXMLImporter()
    try:
        with warnings.catch_warnings(action="ignore"):
            importer.xmlRootToScore(open_score(to_bytes(score.root)), importer.stream)
    except Exception as error:
        cause = f"music21 cannot read this score ({describe(error)}). Write it as MusicXML."
        raise OutputError(cause, analysis.sequence.source) from error
    for symbol in importer.stream[harmony.Harmony]:
        notes = symbol.editorial.footnotes
        for note in [note for note in notes if note.text.startswith(OURS)]:
            notes.remove(note)
            symbol.editorial.position = position = int(note.text.removeprefix(OURS))
            symbol.editorial.head = heads[position]
    for line in importer.stream[spanner.Line]:
        if str(line.startHeight) in OUR_BRACKETS.values():
            line.placement = "below"  # which music21 does not read from a direction
    return importer.stream
