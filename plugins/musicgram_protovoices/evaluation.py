"""How well the parser's links agree with those of experts."""

from collections.abc import Callable, Iterable
from statistics import fmean
from typing import NamedTuple

from musicgram import ModelError
from musicgram.kit import PathLike
from musicgram_protovoices.analysis import (
    Analysis,
    AnalysisSource,
    read_all_valid,
)
from musicgram_protovoices.links import baseline_links, link_f1
from musicgram_protovoices.parser.lessons import Lesson
from musicgram_protovoices.parser.model import ParserModel, analyze
lazy from musicgram_protovoices.parser.fitting import fit


class Evaluation(NamedTuple):
    """The scores of each analysis, after its title."""

    pieces: list[tuple[str, dict[str, float]]]

    @property
    def scores(self) -> dict[str, float]:
        """The means over the pieces."""
        return {name: fmean(own[name] for _, own in self.pieces) for name in self.pieces[0][1]}


def evaluate(
    analyses: PathLike | Iterable[AnalysisSource],
    model: ParserModel | PathLike | None = None,
    *,
    seed: int = 0,
    progress: Callable[[float], None] = lambda share: None,
) -> Evaluation:
    """Parse the piece of each analysis, after training on those of all other pieces.

    Parameters
    ----------
    analyses
        A folder, or some files or analyses. Unfinished ones are learned from, but not scored.
    model
        Score this model as it is, or ``"random"``. It must have seen none of the pieces.
    """
    read = read_all_valid(analyses, complete=False)
    tests = [analysis for analysis in read if analysis.verdict.complete]
    if not tests:
        raise ModelError("none of the analyses is complete, so there is nothing to score against.")
    lessons = [Lesson(analysis) for analysis in read] if model is None else []
    if model is not None and model != "random":
        model = model if isinstance(model, ParserModel) else ParserModel.load(model)
        for analysis in tests:
            if analysis.piece.fingerprint in model.learned.seen:
                cause = "the model was trained on this piece. Leave out the model, or the piece."
                raise ModelError(cause, analysis.source or analysis.title)
    pieces = []
    for analysis in tests:
        found = analyze(analysis.piece, model or _without(analysis, lessons, seed), seed=seed)
        scores = {
            "link-f1": link_f1(analysis.links, found.links),
            "baseline-link-f1": link_f1(analysis.links, baseline_links(analysis.piece)),
        }
        pieces.append((analysis.title, scores))
        progress(len(pieces) / len(tests))
    return Evaluation(pieces)


def _without(analysis: Analysis, lessons: list[Lesson], seed: int) -> ParserModel:
    own = analysis.piece.fingerprint
    if not (others := [one for one in lessons if one.analysis.piece.fingerprint != own]):
        raise ModelError("leaving one piece out leaves none. Give analyses of two pieces or more.")
    return ParserModel(fit(others, seed))
