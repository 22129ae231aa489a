"""What music21 converts to MusicXML for us: its streams, and Humdrum's ``**kern``."""

import io
import re
import warnings
from contextlib import redirect_stderr
from typing import Any

from music21 import converter
from music21.stream import Opus, Stream

from musicgram.errors import InputError
from musicgram.importers.base import check_text
from musicgram.importers.notes.musicxml_notes import check_notes
from musicgram.importers.scores.exporting import exported
from musicgram.importers.scores.typed_symbols import with_typed_flats

_KERN_NOTE = re.compile(r"\d\.*[a-gA-Gr]")


def musicxml_of_kern(lines: list[str]) -> bytes:
    """Return the lines of a Humdrum file as MusicXML."""
    check_text(lines)
    lines = [line.strip() for line in lines if line.strip()]
    start = next((n for n, line in enumerate(lines) if line.startswith(("**", "!!"))), 0)
    if not any("**kern" in line for line in lines):
        raise InputError("not Humdrum: it has no **kern spine. Check that it is the right file.")
    if not any(set(line.split()) == {"*-"} for line in lines):
        raise InputError("the file is cut short: no line of *- ends its spines. Save it again.")
    check_notes(sum(len(_KERN_NOTE.findall(line)) for line in lines if line[0] not in "!*="))
    # music21 prints what it cannot read, and goes on without that note.
    with warnings.catch_warnings(action="ignore"), redirect_stderr(said := io.StringIO()):
        try:
            stream = converter.parseData("\n".join([*lines[start:], ""]), format="humdrum")
        except Exception as error:
            raise _failure("read", error) from error
    if event := re.search(r"Error in parsing event \((.{1,40}?)\) at ", said.getvalue()):
        warnings.warn(
            f"music21 cannot read {event[1]} in the **kern, and leaves it out.", stacklevel=2
        )
    return musicxml_of_stream(stream)


def musicxml_of_stream(stream: Any) -> bytes:
    """Return a music21 stream as MusicXML."""
    if not isinstance(stream, Stream):
        raise InputError(f"cannot read a {type(stream).__name__}. Pass a path or a stream.")
    if isinstance(stream, Opus):
        raise InputError("this holds several pieces. Give them one at a time.")
    try:
        return exported(with_typed_flats(stream)).replace(b">Music21 Fragment<", b"><")
    except Exception as error:
        raise _failure("notate", error) from error


def _failure(verb: str, error: Exception) -> InputError:
    said = " ".join(str(error).split())[:100]
    return InputError(f"music21 cannot {verb} it ({said}). Convert it to MusicXML.")
