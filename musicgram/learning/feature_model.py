"""The model of a grammar whose rules are weighted by a plugin's features."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from copy import copy
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self, cast

import msgspec
import numpy as np

from musicgram.errors import LimitError, ModelError, located
from musicgram.files import PathLike
from musicgram.importers.sources import Source, read
from musicgram.learning.features import Feature, Layout, encode, layout_of
from musicgram.learning.model import Model
from musicgram.learning.network import (
    OPEN,
    Example,
    Network,
    Training,
    fit_network,
    spans_of,
    to_scores,
)
from musicgram.learning.storage import open_model
from musicgram.music.constraints import Constraint
from musicgram.music.findings import Alternative, Spans
from musicgram.music.sequence import to_sequence
from musicgram.music.sheet import LeadSheet
from musicgram.music.tree import Tree
from musicgram.music.tune import Tune
from musicgram.parsing.distribution import Question
from musicgram.parsing.scored.forest import Forest
from musicgram.parsing.scored.inside import Inside
from musicgram.parsing.scored.questions import parse_scores
from musicgram.parsing.scored.scores import Scores
from musicgram.parsing.semirings import Array, Semiring
from musicgram.registry import Registry
lazy from musicgram.sharing.jobs import share_out

MAX_TRAINING_CHORDS = 300

_Weights = list[list[Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]]]
_DECIMALS = 3


class _Stored(msgspec.Struct):
    features: dict[str, Annotated[int, msgspec.Meta(ge=1)]]
    first: _Weights
    second: _Weights | None


class FeatureModel(Model):
    """A distribution over the trees of a given sequence, learned from features of its spans.

    A subclass sets `kind` and defines `features`. The rule that joins two constituents is scored
    from the features of the span that it makes, and of the span from just after its dependent up
    to its head. `predict` gives the tree with the most expected correct spans and arcs.

    Attributes
    ----------
    training
        The size of the model, and how it is trained.
    trained
        A saved model of this class, used when it is named. It is not inherited.
    """

    training: ClassVar[Training] = Training()
    trained: ClassVar[PathLike | None] = None

    def __init_subclass__(cls) -> None:
        cls.trained = cls.__dict__.get("trained")

    def __init__(self) -> None:
        self.name = self.kind
        self._layout: Layout = {}
        self._network: Network | None = None
        self.warnings = (f"'{self.name}' is untrained, so it guesses. Train it first.",)

    @abstractmethod
    def features(self, sequence: LeadSheet, starts: Array, ends: Array) -> Iterable[Feature]:
        """Describe all spans at once. Every sequence must get the same names and sizes."""

    def variants(self, tune: Tune, rng: np.random.Generator) -> Iterable[Tune]:
        """Yield the tunes to learn from in the place of `tune`. By default, itself."""
        yield tune

    def repeats(self, sequence: LeadSheet) -> Sequence[Hashable] | None:
        """Return a value for each chord, so that passages with equal values are analysed alike."""
        return None

    def predict(self, sequence: LeadSheet) -> Tree:
        return self.choose(sequence, (), 0)[0]

    def choose(
        self, sequence: LeadSheet, constraints: Sequence[Constraint], top: int
    ) -> tuple[Tree, list[Alternative]]:
        scores, opens = self._scores(sequence)
        forest = Forest(scores, sequence.chords, constraints)
        ranked = [Alternative(_opened(tree, opens), p) for tree, p in islice(forest.ranked(), top)]
        return _opened(forest.consensus(self.repeats(sequence)), opens), ranked

    def span_probabilities(self, sequence: LeadSheet, constraints: Sequence[Constraint]) -> Spans:
        spans = Forest(self._scores(sequence)[0], sequence.chords, constraints).marginals.spans
        found = np.argwhere(np.triu(spans, 2) > 0).tolist()
        return {(start, end): min(1.0, float(spans[start, end])) for start, end in found}

    def parse[V](
        self, source: Source, semiring: Semiring[V] | Question[V], *, cyclic: bool = False
    ) -> V:
        if cyclic:
            raise ModelError(f"'{self.name}' cannot parse cyclically. Name a grammar.")
        sheet = read(source)
        with located(sheet.source):
            scores, _ = self._scores(to_sequence(sheet))
            # The root's arc bears the normaliser, so that weights are log-probabilities of trees.
            roots = np.diag_indices(len(scores.arcs))
            scores.arcs[roots] -= Inside(scores).total
            return cast(V, parse_scores(scores, semiring))

    def log_probability(self, source: Source) -> float:
        raise ModelError(
            f"'{self.name}' gives probabilities to the trees of given chords, not to the chords. "
            "Name a grammar, such as 'pc'."
        )

    def fit(self, tunes: Sequence[Tune]) -> Self:
        return self.trainer(tunes)(())

    def trainer(self, tunes: Sequence[Tune]) -> Callable[[Collection[int]], Self]:
        """Describe each tune once. Its variants depend on no other tune."""
        if not tunes:
            raise ModelError("there are no trees to learn from.")
        layout = layout_of(self.features(tunes[0].sheet, *spans_of(len(tunes[0].sheet.chords))))
        examples = list(share_out(partial(self._examples, layout=layout), tunes))
        turned = sum(
            node.side == "left" and node.head != node.span[1] - 2
            for tune in tunes
            for node in tune.tree.walk()
        )

        def fit_without(fold: Collection[int]) -> Any:
            rest = [own for position, own in enumerate(examples) if position not in fold]
            network = fit_network(rest, sum(layout.values()), self.training, self.seed)
            fitted = copy(self)
            fitted._adopt(layout, *(_listed(layer) for layer in network))
            fitted.warnings = (
                f"'{self.name}' has no left head with more than one chord after it, so it learns "
                f"{turned} of the constituents as right-headed.",
            ) * bool(turned)
            return fitted

        return fit_without

    def state(self) -> _Stored:
        if self._network is None:
            raise ModelError(f"'{self.name}' is untrained, so there is nothing to save. Train it.")
        first, second = map(_listed, self._network)
        return _Stored(self._layout, first or [], second)

    @classmethod
    def from_state(cls, state: Any, registry: Registry) -> Self:
        model = cls()
        if state is not None:
            stored = msgspec.convert(state, _Stored)
            model._adopt(stored.features, stored.first, stored.second)
        elif cls.trained:
            shipped = open_model(Path(cls.trained), registry)
            if not isinstance(shipped, cls):
                raise ModelError(f"not a model of '{cls.kind}'. Train it anew.", str(cls.trained))
            return shipped
        return model

    def _adopt(self, layout: Layout, first: _Weights | None, second: _Weights | None) -> None:
        hidden = None if second is None else np.array(second, np.float32)
        network = Network(np.array(first, np.float32), hidden)
        network.check(sum(layout.values()))
        self._layout, self._network = layout, network
        self.warnings, self.seen = (), frozenset()

    def _examples(self, tune: Tune, layout: Layout) -> list[Example]:
        with located(tune.sheet.title):
            if len(tune.sheet.chords) > MAX_TRAINING_CHORDS:
                raise LimitError(
                    f"over the limit of {MAX_TRAINING_CHORDS} chords to learn from. Split the tree."
                )
            rng = np.random.default_rng([self.seed, *chain(*tune.tree.spans)])
            variants = list(self.variants(tune, rng))
            once = {id(variant): variant for variant in variants}
            made = {key: Example.of(self._codes(s, layout), t) for key, (s, t) in once.items()}
            return [made[id(variant)] for variant in variants]

    def _codes(self, sequence: LeadSheet, layout: Layout) -> Array:
        starts, ends = spans_of(len(sequence.chords))
        return encode(self.features(sequence, starts, ends), layout, len(starts))

    def _scores(self, sequence: LeadSheet) -> tuple[Scores, Array]:
        """Return the scores of trees' parts, and for each span the log-odds that it is open."""
        size = len(sequence.chords)
        opens = np.zeros((size + 1, size + 1), np.float32)
        if self._network is None:
            return Scores.zeros(size), opens
        outputs = self._network.outputs(self._codes(sequence, self._layout))
        opens[spans_of(size)] = outputs[:, OPEN]
        return to_scores(outputs, size), opens


def _listed(layer: Array | None) -> _Weights | None:
    return None if layer is None else layer.astype(float).round(_DECIMALS).tolist()


def _opened(tree: Tree, odds: Array) -> Tree:
    """Mark the constituents that are likely to be open, of those that have a chord to refer to."""
    for node in tree.walk():
        if node.children and node.side == "right":
            for child in node.children[: 1 + node.open]:
                child.open = bool(child.children and child.side == "right" and odds[child.span] > 0)
    return tree
