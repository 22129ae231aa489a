"""The front door for corpora: a folder of DCML tables, or lead sheets."""

import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from musicgram_chordtones.chords import ChordNotes
from musicgram_chordtones.dcml import SUFFIXES, read_tables
from musicgram_chordtones.melody import melody_of, pitches_in, spans_of
lazy from musicgram import InputError, Score, read_scores
lazy from musicgram.kit import PathLike, ScoreSource, files_in, score_names

type Corpus = PathLike | Iterable[ScoreSource | ChordNotes]


def read_corpus(corpus: Corpus) -> list[ChordNotes]:
    """Return the chords of a corpus, each with its notes.

    Parameters
    ----------
    corpus
        A folder of DCML tables or of lead sheets, one lead sheet, or a list of any of these, of
        music21 streams or of chords. What is left out of a folder is named in a warning.
    """
    alone = isinstance(corpus, str | os.PathLike | Score) or hasattr(corpus, "isStream")
    sources: Any = [corpus] if alone else corpus
    chords: list[ChordNotes] = []
    for number, source in enumerate(sources, 1):
        if isinstance(source, ChordNotes):
            chords.append(source)
        elif isinstance(source, str | os.PathLike) and os.path.isdir(source):
            chords += _folder(Path(source))
        elif isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".tsv":
            raise InputError("one table is not enough. Name the folder that holds it.", str(source))
        else:
            chords += _lead_sheets(source, f"score {number}", alone=True)
    if not any(chord.notes for chord in chords):
        raise InputError("the corpus has no chords with notes. Name another.")
    return chords


def _folder(folder: Path) -> list[ChordNotes]:
    tables = [path for path in files_in(folder) if path.suffix.lower() in SUFFIXES]
    chords = list(read_tables(folder, tables))
    if not chords and score_names([folder]) != [str(folder)]:
        chords = list(_lead_sheets(folder, "", alone=False))
    if not chords:
        raise InputError(
            "this folder holds neither DCML's tables of notes and of harmonies, nor lead sheets "
            "with a melody. Name one that does.",
            str(folder),
        )
    return chords


def _lead_sheets(source: ScoreSource, unnamed: str, *, alone: bool) -> Iterator[ChordNotes]:
    """Yield the chords under which a melody has notes. A bad tune that is `alone` is an error."""
    scores = list(read_scores(source, chords=True))
    for score in scores:
        if isinstance(score, Score) and score.chords:
            spans = spans_of(score)
            for span, bag in zip(spans, pitches_in(spans, melody_of(score)), strict=True):
                if bag:
                    yield ChordNotes.of(score.source or unnamed, span.type, bag)
            continue
        if isinstance(score, Score):
            cause = "no chord symbols found. Export the score with them."
            score = InputError(cause, score.source or unnamed)
        if alone and len(scores) == 1:
            raise score
        warnings.warn(f"left out {score}", stacklevel=2)
