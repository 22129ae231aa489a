"""The trained parser, and the function that analyses a piece with it."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Self

from musicgram import ModelError
from musicgram.kit import PathLike, ScoreSource, open_state, save_state
from musicgram_protovoices.analysis import (
    Analysis,
    AnalysisSource,
    read_all_valid,
)
from musicgram_protovoices.parser.greedy import random_moves
from musicgram_protovoices.parser.lessons import Lesson
from musicgram_protovoices.parser.nodes import Reducer
from musicgram_protovoices.parser.scoring import Search
from musicgram_protovoices.parser.surface import Surface
from musicgram_protovoices.parser.weights import Learned
from musicgram_protovoices.parser.writing import derivation_of
from musicgram_protovoices.piece import Piece, read_piece
lazy from musicgram_protovoices.parser.fitting import fit

_KIND = "protovoices-parser"


class ParserModel:
    """The scores that guide the practical parser."""

    def __init__(self, learned: Learned) -> None:
        self.learned = learned

    @classmethod
    def train(cls, analyses: PathLike | Iterable[AnalysisSource], *, seed: int = 0) -> Self:
        """Learn from analyses, which may be unfinished but must be valid."""
        lessons = [Lesson(analysis) for analysis in read_all_valid(analyses, complete=False)]
        if not lessons:
            raise ModelError("there is nothing to learn from. Name some analyses.")
        return cls(fit(lessons, seed))

    @classmethod
    def load(cls, path: PathLike | None = None) -> Self:
        """Open a saved model, or the one that is shipped."""
        return cls(_shipped() if path is None else _open(path))

    def save(self, path: PathLike) -> Path:
        """Write it as JSON."""
        return save_state(path, _KIND, self.learned)

    def __repr__(self) -> str:
        return f"<ParserModel trained on {len(self.learned.seen)} pieces>"


def analyze(
    source: Piece | ScoreSource,
    model: ParserModel | PathLike | None = None,
    *,
    seed: int = 0,
    progress: Callable[[float], None] = lambda share: None,
) -> Analysis:
    """Return a complete and valid derivation of a piece.

    Parameters
    ----------
    source
        A ``.piece.json``, a score, or a music21 stream.
    model
        A `ParserModel` or its file, or ``"random"`` for the thesis's baseline.
    progress
        A function that is told what share of the work is done.

    Examples
    --------
    >>> from music21 import converter
    >>> analysis = analyze(converter.parse("tinynotation: 3/4 e2 d4 c2."))
    >>> print(analysis.text())
    Untitled: 3 slices, 2 links
    ...D4...passing note...E4...C4...
    """
    piece = read_piece(source)
    reducer = Reducer(Surface(piece))
    if model == "random":
        done = random_moves(reducer, seed)
    else:
        model = model if isinstance(model, ParserModel) else ParserModel.load(model)
        done = Search(reducer, model.learned, seed, progress).run()
    return Analysis.of(derivation_of(reducer, done), piece)


def _open(path: PathLike) -> Learned:
    return open_state(path, _KIND, Learned, "musicgram protovoices train --parser")


@cache
def _shipped() -> Learned:
    return _open(Path(__file__).parents[1] / "models" / "parser.json")
