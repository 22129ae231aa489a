"""Exact inference. Each choice has one parameter with a conjugate prior, so learning counts."""

from collections.abc import Iterable, Sequence
from math import lgamma
from pathlib import Path
from typing import Annotated, Self

from msgspec import Meta, Struct

from musicgram.kit import PathLike, open_state, save_state
from musicgram_protovoices.analysis import (
    Analysis,
    AnalysisSource,
    read_all_valid,
    read_valid,
)
from musicgram_protovoices.bayes.choices import PARAMETERS, Choices
lazy from musicgram_protovoices.bayes.sampling import sample

_KIND = "protovoices-bayes"


class _State(Struct):
    posteriors: dict[str, list[Annotated[int, Meta(ge=1, le=10**12)]]]
    seen: list[str]

    def __post_init__(self) -> None:
        if {name: len(own) for name, own in self.posteriors.items()} != PARAMETERS:
            raise ValueError("its parameters are not those of the model")


class BayesModel:
    """A Beta or Dirichlet distribution for each parameter. With no arguments, the flat prior.

    Attributes
    ----------
    seen
        The fingerprints of the pieces that it was trained on.
    """

    def __init__(
        self, posteriors: dict[str, list[int]] | None = None, seen: Iterable[str] = ()
    ) -> None:
        self.posteriors = posteriors or {name: [1] * size for name, size in PARAMETERS.items()}
        self.seen = frozenset(seen)

    @classmethod
    def train(cls, analyses: PathLike | Iterable[AnalysisSource]) -> Self:
        """Return the posterior after some complete analyses, or a folder of them."""
        read = read_all_valid(analyses, complete=True)
        model = cls(seen=[analysis.piece.fingerprint for analysis in read])
        for analysis in read:
            model._add(Choices(analysis.steps), 1)
        return model

    @classmethod
    def load(cls, path: PathLike | None = None) -> Self:
        """Open a saved model, or the one that is shipped."""
        path = path or Path(__file__).parents[1] / "models" / "bayes.json"
        state = open_state(path, _KIND, _State, "musicgram protovoices train")
        return cls(state.posteriors, state.seen)

    def save(self, path: PathLike) -> Path:
        """Write it as JSON."""
        return save_state(path, _KIND, _State(self.posteriors, sorted(self.seen)))

    def log_probability(self, analysis: AnalysisSource) -> float:
        """Return the natural log of a derivation's probability, over all values of parameters."""
        return self._predict(Choices(read_valid(analysis, complete=True).steps))

    def generate(self, *, seed: int = 0, shortest: int = 4, longest: int = 32) -> Analysis:
        """Sample a derivation of a new piece that has from `shortest` to `longest` slices."""
        return Analysis.of(sample(self.posteriors, seed, shortest, longest))

    def _add(self, choices: Choices, times: int) -> None:
        for name, counts in choices.counts.items():
            own = zip(self.posteriors[name], counts, strict=True)
            self.posteriors[name] = [before + times * count for before, count in own]

    def _predict(self, choices: Choices) -> float:
        total = choices.fixed
        for name, before in self.posteriors.items():
            after = [a + b for a, b in zip(before, choices.counts[name], strict=True)]
            total += _log_beta(after) - _log_beta(before)
        return total

    def __repr__(self) -> str:
        return f"<BayesModel trained on {len(self.seen)} pieces>"


def leave_one_out(analyses: PathLike | Iterable[AnalysisSource]) -> list[float]:
    """List the log-probability of each analysis, after training on those of all other pieces."""
    read = read_all_valid(analyses, complete=True)
    choices = [(one.piece.fingerprint, Choices(one.steps)) for one in read]
    model, found = BayesModel.train(read), []
    for piece, own in choices:
        others = BayesModel(dict(model.posteriors))
        for _, same in filter(lambda one: one[0] == piece, choices):
            others._add(same, -1)
        found.append(others._predict(own))
    return found


def _log_beta(counts: Sequence[int]) -> float:
    return sum(map(lgamma, counts)) - lgamma(sum(counts))
