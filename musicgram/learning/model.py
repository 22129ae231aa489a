"""What the rest of musicgram needs from a model, whatever is inside it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from musicgram.errors import ModelError
from musicgram.files import PathLike
from musicgram.importers.sources import Source
from musicgram.music.constraints import Constraint
from musicgram.music.findings import Alternative, Spans
from musicgram.music.sheet import LeadSheet
from musicgram.music.tree import Tree
from musicgram.music.tune import Tune
lazy from musicgram.learning.storage import save_model
lazy from musicgram.parsing.distribution import Question
lazy from musicgram.parsing.semirings import Semiring
lazy from musicgram.registry import Registry

Evidence = Literal["trees", "chords", "both"]


class Model(ABC):
    """Something that gives a chord sequence a tree, and can be trained and saved.

    A subclass defines `predict`, `fit`, `state` and `from_state`. Models are not changed once
    made: `fit` returns a new one.

    Attributes
    ----------
    kind
        The name under which the class is registered. A saved model records it.
    name
        What the model is called in results.
    seen
        The fingerprints of the tunes that it was trained on.
    learned_from
        Whether those tunes had trees: ``"trees"``, ``"chords"`` alone, or ``"both"``.
    seed
        The seed of whatever is random in `fit`.
    tunes
        Just after training, how many those were.
    warnings
        What a user should know before trusting it.
    """

    kind: ClassVar[str]
    name: str = ""
    seen: frozenset[str] = frozenset()
    learned_from: Evidence = "trees"
    seed: int = 0
    tunes: int = 0
    warnings: tuple[str, ...] = ()

    @abstractmethod
    def predict(self, sequence: LeadSheet) -> Tree:
        """Return the tree over exactly these chords, or raise `NoParseError`."""

    @abstractmethod
    def fit(self, tunes: Sequence[Tune]) -> Self:
        """Return a model of the same design that has learned from `tunes` and nothing else."""

    @abstractmethod
    def state(self) -> Any:
        """Return all that it has learned, as data that JSON can hold."""

    @classmethod
    @abstractmethod
    def from_state(cls, state: Any, registry: Registry) -> Self:
        """Rebuild a model from its `state`. With None, return the one that its name stands for."""

    def choose(
        self, sequence: LeadSheet, constraints: Sequence[Constraint], top: int
    ) -> tuple[Tree, list[Alternative]]:
        """Like `predict`, among the trees that meet `constraints`, with the `top` most probable."""
        if constraints or top:
            raise ModelError(
                f"the model '{self.name}' gives one tree only, so it has no alternatives and takes "
                "no constraints. Use the default model."
            )
        return self.predict(sequence), []

    def span_probabilities(self, sequence: LeadSheet, constraints: Sequence[Constraint]) -> Spans:
        """Return how probable each span is as a constituent, if the model says."""
        return {}

    def trainer(self, tunes: Sequence[Tune]) -> Callable[[Collection[int]], Self]:
        """Return a function that fits a model to all `tunes` but those at some positions.

        Cross-validation asks for it once, so this is the place for what all folds have in common.
        """
        return lambda fold: self.fit([tune for at, tune in enumerate(tunes) if at not in fold])

    def parse[V](
        self, source: Source, semiring: Semiring[V] | Question[V], *, cyclic: bool = False
    ) -> V:
        """Answer a question about the sequence that `analyze` would analyse.

        If `cyclic`, the ending is kept, and a tree may run on from the last chord to the first.
        """
        raise ModelError(f"'{self.name}' is not a grammar, so it has no chart. Name a grammar.")

    def log_probability(self, source: Source) -> float:
        """Return the natural log of the probability of a tune, summed over all its trees."""
        raise ModelError(f"the model '{self.name}' gives no probabilities to chord sequences.")

    def generate(self, bars: range, seed: int = 0) -> Iterator[Tune]:
        """Yield random tunes with their trees, without end, whose numbers of bars are in `bars`."""
        raise ModelError(f"'{self.name}' cannot generate chords. Name a grammar, such as 'pc'.")

    def save(self, path: PathLike) -> Path:
        """Write the model to a file that `load_model` opens, and return its path."""
        return save_model(self, path)

    def __repr__(self) -> str:
        return f"<Model {self.name}, trained on {len(self.seen)} tunes>"
