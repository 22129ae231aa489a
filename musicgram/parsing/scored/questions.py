"""Answering any question about the trees of `ScoredGrammar`."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from musicgram.errors import LimitError
from musicgram.grammar.base import Choice
from musicgram.parsing.charts.general import general_parse
from musicgram.parsing.distribution import Distribution, Question
from musicgram.parsing.ranking import sampled
from musicgram.parsing.scored.chart import ScoredChart
from musicgram.parsing.scored.inside import Inside
from musicgram.parsing.scored.scores import ScoredGrammar, Scores
from musicgram.parsing.semirings import BEST, INSIDE, VITERBI, Derivation, Semiring

MAX_GENERAL_CHORDS = 100


class ScoredDistribution(Distribution):
    """The distribution over the derivations of `ScoredGrammar`."""

    def __init__(self, scores: Scores) -> None:
        super().__init__(scores.weigh)
        self._scores, self._inside = scores, Inside(scores)

    @property
    def log_probability(self) -> float:
        return self._inside.total

    @cached_property
    def counts(self) -> dict[Choice, float]:
        return {
            (name, tuple(place)): float(table[tuple(place)])
            for name, table in self._inside.marginals()._asdict().items()
            for place in np.argwhere(table).tolist()
        }

    @property
    def marginals(self) -> dict[Any, float]:
        return {span: min(p, 1.0) for (name, span), p in self.counts.items() if name == "spans"}

    def ranked(self) -> Iterator[Derivation]:
        return ScoredChart(self._scores, VITERBI).derivations()

    def samples(self, seed: int = 0) -> Iterator[Derivation]:
        drawn = sampled(ScoredChart(self._scores, INSIDE).ways_of, np.random.default_rng(seed))
        return (Derivation(score, *steps) for score, steps in drawn)


def parse_scores(scores: Scores, semiring: Semiring[Any] | Question[Any]) -> Any:
    """Return the sum over all trees in any semiring, on the quickest chart that it allows."""
    if isinstance(semiring, Question):
        return semiring.ask(ScoredDistribution(scores))
    size = len(scores.arcs)
    if semiring is BEST:
        return next(ScoredChart(scores, VITERBI).derivations())
    if semiring is INSIDE:
        return Inside(scores).total
    if semiring.vectorised:
        values = Scores(*map(np.vectorize(semiring.lift, [semiring.dtype]), scores))
        return np.asarray(ScoredChart(values, semiring).total).item()
    if size > MAX_GENERAL_CHORDS:  # each rule is another one, and all are kept
        raise LimitError(
            f"over the limit of {MAX_GENERAL_CHORDS} chords for a semiring that is not of ufuncs. "
            "Parse a shorter part."
        )
    return general_parse(ScoredGrammar(), range(size), semiring, scores.weigh)
