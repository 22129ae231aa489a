"""The front door for melodies: typed phrases, text files and scores, as pitches of a mode."""

import os
import re
import sys
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from musicgram import InputError
from musicgram.kit import located
from musicgram_raga.degrees import Degree
from musicgram_raga.mode_files import ModeSource, load_mode
from musicgram_raga.modes import Mode
from musicgram_raga.phrases import check_length, is_title, read_phrase
lazy from musicgram import Note, NotePitch, Pitch, Score, read_score
lazy from musicgram.kit import ScoreSource, read_file, text_of

type MelodySource = Melody | ScoreSource

_SUFFIXES = "txt|musicxml|xml|mxl|abc(#[0-9]+)?|krn|kern|midi?|mscz|pdf"
_FILE = re.compile(rf"(?is)example:.*|.*[^\s.]\.({_SUFFIXES})")


@dataclass(frozen=True)
class Melody:
    """Notes in a mode, without their rhythm.

    Attributes
    ----------
    pitches
        In steps of the mode from the tonic.
    sargam
        Whether it is shown in sargam letters.
    tonic, bars
        For a score: the note that is degree 1, and each note's bar.
    """

    mode: Mode
    pitches: tuple[int, ...]
    sargam: bool = False
    title: str = ""
    source: str = ""
    tonic: str | None = None
    bars: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        """The name of each note."""
        return [self.mode.spell(pitch, self.sargam) for pitch in self.pitches]

    def __str__(self) -> str:
        return " ".join(self.names)

    def __repr__(self) -> str:
        return f"<Melody in {self.mode.name}: {self}>"


def is_file(text: str) -> bool:
    """Tell whether an input names a file, and is not a typed phrase."""
    return text == "-" or os.path.isfile(text) or bool(_FILE.fullmatch(text[-300:]))


def read_melody(
    source: MelodySource, mode: ModeSource, *, tonic: str | None = None, part: int | None = None
) -> Melody:
    """Read a melody in a mode.

    Parameters
    ----------
    source
        A typed phrase, a ``.txt`` file of one, or what `musicgram.read_score` takes.
    tonic
        For a score, the note that is degree 1, such as ``"D"`` or ``"D4"``. By default, the last.
    part
        For a score of several parts, the one to read, from 0.
    """
    mode = load_mode(mode)
    if isinstance(source, Melody):
        if vars(source.mode) != vars(mode):
            raise InputError(f"this melody is in {source.mode.name}. Read it again in this mode.")
        return source
    if isinstance(source, str) and not is_file(source):
        if os.path.isdir(source):
            raise InputError("this is a folder. Name a melody in it.")
        pitches, sargam = read_phrase(source, mode)
        return Melody(mode, tuple(pitches), sargam)
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in ("", ".txt"):
        name = os.fspath(source)
        if not name.startswith("example:"):
            with located(name):
                return _of_text(name, mode)
    score = read_score(source)
    with located(score.source):
        return _of_score(score, mode, tonic, part)


def _of_text(name: str, mode: Mode) -> Melody:
    text = text_of(sys.stdin.buffer.read(1_000_000) if name == "-" else read_file(name))
    lines = [line for line in text.splitlines() if not re.match(r"\s*(#(?![1-7])|$)", line)]
    title = lines.pop(0).strip() if len(lines) > 1 and is_title(lines[0]) else ""
    pitches, sargam = read_phrase("\n".join(lines), mode)
    return Melody(mode, tuple(pitches), sargam, title or Path(name).stem.strip("-"), name)


def _of_score(score: Score, mode: Mode, tonic: str | None, part: int | None) -> Melody:
    parts = sorted({note.part for note in score.notes})
    if part is None and len(parts) > 1:
        raise InputError(f"the score has {len(parts)} parts. Choose one with --part.")
    written = [note for note in score.notes if part in (None, note.part)]
    notes = [note for note in written if note.duration]
    if not notes:
        raise InputError(f"there are no notes{' in that part' * bool(parts)}. Choose a melody.")
    bars = tuple(score.measure_at(note.onset).label for note in notes)
    for bar, (first, second) in zip(bars[1:], pairwise(notes), strict=True):
        if second.onset < first.end:
            together = f"{first.pitch} and {second.pitch} sound together"
            raise InputError(f"{together}. Keep one line of notes.", f"bar {bar}")
    check_length(len(notes))
    home, pitches = _tonic(notes, tonic), []
    for note, bar in zip(notes, bars, strict=True):
        if (pitch := mode.find(note.pitch.midi - home.midi)) is None:
            degree = Degree.of_fifths(note.pitch.fifths - home.fifths)
            with located(f"bar {bar}"):
                name = f"{note.pitch} ({degree} of {home.pitch_class})"
                raise mode.lacks(name, _other_tonics(notes, mode))
        pitches.append(pitch)
    graces = len(written) - len(notes)
    warnings = [f"Grace notes are left out: {graces}."] if graces else []
    return Melody(
        mode, tuple(pitches), False, score.title, score.source, str(home), bars, tuple(warnings)
    )


def _tonic(notes: list[Note], name: str | None) -> NotePitch:
    """Return the tonic. If it has no octave, it gets that in which it is last heard."""
    if name is None:
        return notes[-1].pitch
    if any(map(str.isdigit, name)):
        return NotePitch.parse(name)
    octaves = [NotePitch(Pitch.parse(name.strip()).fifths, octave) for octave in range(10)]
    heard = [own for note in notes for own in octaves if own.midi == note.pitch.midi]
    if heard:
        return heard[-1]
    return min(octaves, key=lambda own: abs(own.midi + 3 - notes[-1].pitch.midi))


def _other_tonics(notes: list[Note], mode: Mode) -> str:
    heard = {note.pitch.pitch_class for note in notes}
    fitting = [
        str(tonic) for tonic in heard if all(mode.find(p.pc - tonic.pc) is not None for p in heard)
    ]
    hint = f"All notes fit with --tonic {' or '.join(sorted(fitting))}. " if fitting else ""
    return f"{hint}{'Or use' if fitting else 'Use'} another mode."
