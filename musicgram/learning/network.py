"""From the features of spans to the scores of trees, trained by conditional likelihood.

Each span has four outputs: its score as a constituent, that of the chord before it depending on its
last chord, its score as left-headed, and the log-odds that it is open if it is a constituent. The
output of a single chord as left-headed is the score of its depending on the chord before it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from musicgram.music.tree import Tree
from musicgram.parsing.scored.inside import Inside
from musicgram.parsing.scored.scores import Scores
from musicgram.parsing.semirings import Array
lazy from musicgram.sharing.jobs import share_out

SPAN, ARC, LEFT, OPEN = range(4)

_BIAS = np.array([0, 0, -2, -2], np.float32)  # left heads and open constituents are rare
_ROWS = 512  # so many spans are scored at once
_SETTLED = 3e-3  # a span with less error than this is not learned from


@dataclass(frozen=True)
class Training:
    """The size of a `FeatureModel`, and how it is trained by AdamW.

    Attributes
    ----------
    hidden
        The hidden units of each network. With 0, the model is log-linear in its features.
    members
        How many networks are trained, each as one job. Their scores are averaged.
    epochs, batch
        How often each tune is seen, and how many are seen at each step.
    rate, decay
        The first step size, which falls to 0, and the weight decay.
    dropout
        The share of the features that is hidden from each member at each step.
    """

    hidden: int = 0
    members: int = 1
    epochs: int = 10
    batch: int = 4
    rate: float = 0.01
    decay: float = 0.3
    dropout: float = 0.0


class Example(NamedTuple):
    """A tune's inputs, and the outputs that its tree uses, for each span."""

    codes: Array
    used: Array
    size: int

    @classmethod
    def of(cls, codes: Array, tree: Tree) -> Self:
        """Return the example of a tree whose spans have these `codes`."""
        size = tree.span[1]
        opens = np.zeros((size + 1, size + 1))
        for node in tree.walk():
            opens[node.span] = node.open
        used = np.c_[_by_span(Scores.of(tree)), opens[spans_of(size)]]
        return cls(codes, used.astype(np.int8), size)


class Network(NamedTuple):
    """Weights from the inputs and, unless those lead to the outputs, from the hidden units."""

    first: Array
    second: Array | None

    def check(self, inputs: int) -> None:
        """Raise `ValueError` unless the weights lead from so many inputs to the outputs."""
        shapes = [layer.shape for layer in self if layer is not None]
        sizes = [inputs, *self.first.shape[1:] * (len(shapes) - 1), len(_BIAS)]
        if shapes != list(pairwise(sizes)):
            raise ValueError("its weights do not fit its features")

    def outputs(self, codes: Array) -> Array:
        """Return the outputs of each span."""
        parts = []
        for start in range(0, len(codes), _ROWS):
            units = _inputs(codes[start : start + _ROWS], len(self.first)) @ self.first
            parts.append(units if self.second is None else np.maximum(units, 0) @ self.second)
        outputs: Array = np.concatenate(parts) + _BIAS
        return outputs


def spans_of(size: int) -> tuple[Array, Array]:
    """Return the starts and ends of all spans, in the order in which they have their rows."""
    positions = np.arange(size + 1)
    starts, ends = np.nonzero(positions[:, None] < positions)
    return starts, ends


def to_scores(outputs: Array, size: int) -> Scores:
    """Lay out the outputs of all spans as the scores of a tree's parts."""
    scores, spans = Scores.zeros(size), spans_of(size)
    scores.spans[spans], scores.left_heads[spans] = outputs[:, SPAN], outputs[:, LEFT]
    scores.arcs[spans[0][size:] - 1, spans[1][size:] - 1] = outputs[size:, ARC]
    later = np.arange(1, size)
    scores.arcs[later, later - 1] = scores.left_heads[later, later + 1]
    return scores


def _by_span(parts: Scores) -> Array:
    """Gather amounts of a tree's parts at the outputs that score them: `to_scores` backwards."""
    size = len(parts.arcs)
    starts, ends = spans = spans_of(size)
    gathered = np.stack(
        [parts.spans[spans], parts.arcs[starts - 1, ends - 1], parts.left_heads[spans]], 1
    )
    gathered[:size, ARC] = 0
    single = (ends - starts == 1) & (starts > 0)
    gathered[single, LEFT] = parts.arcs[starts[single], starts[single] - 1]
    return gathered


def fit_network(
    tunes: Sequence[Sequence[Example]], inputs: int, training: Training, seed: int
) -> Network:
    """Make the trees likely. Each time that a tune is seen, one of its examples is drawn."""
    fit = partial(_fit_member, tunes, inputs, training, seed)
    firsts, *seconds = zip(*share_out(fit, range(training.members)), strict=True)
    if not seconds:
        return Network(np.mean(firsts, axis=0), None)
    return Network(np.hstack(firsts), np.vstack(seconds[0]) / training.members)


def _fit_member(
    tunes: Sequence[Sequence[Example]], inputs: int, training: Training, seed: int, member: int
) -> list[Array]:
    rng, hidden = np.random.default_rng([seed, member]), training.hidden
    weights = [0.02 * rng.standard_normal((inputs, hidden or len(_BIAS)), np.float32)]
    if hidden:
        weights.append(0.1 * rng.standard_normal((hidden, len(_BIAS)), np.float32))
    means, squares = ([np.zeros_like(layer) for layer in weights] for _ in range(2))
    order = np.concatenate([rng.permutation(len(tunes)) for _ in range(training.epochs)])
    batches = np.array_split(order, -(-len(order) // training.batch))
    for step, batch in enumerate(batches, 1):
        gradients = [np.zeros_like(layer) for layer in weights]
        for tune in batch.tolist():
            example = tunes[tune][int(rng.integers(len(tunes[tune])))]
            kept = rng.random(example.codes.shape, np.float32) >= training.dropout
            add_gradients(gradients, weights, example, kept / np.float32(1 - training.dropout))
        rate = training.rate * min(1, step / 10) * (1 - (step - 1) / len(batches))
        for layer, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean) + 1e-20  # without these, values sink to slow denormals
            square += 0.01 * (gradient**2 - square) + 1e-20
            layer *= 1 - rate * training.decay
            layer -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-3)
    return weights


def add_gradients(
    gradients: list[Array], weights: list[Array], example: Example, values: Array | int = 1
) -> None:
    """Add the gradient of minus the log-probability of a tree whose inputs have these `values`."""
    first, *second = weights
    inputs = _inputs(example.codes, len(first), values)
    units = inputs @ first
    outputs = (np.maximum(units, 0, out=units) @ second[0] if second else units) + _BIAS

    used = example.used.astype(float)
    expected = _by_span(Inside(to_scores(outputs, example.size)).marginals())
    opens = used[:, SPAN] * (1 + np.tanh(outputs[:, OPEN] / 2)) / 2
    error = (np.column_stack([expected, opens]) - used).astype(np.float32)
    wrong = np.abs(error).sum(axis=1) > _SETTLED
    error, active = error[wrong], units[wrong]
    if second:
        gradients[1] += active.T @ error
        error = error @ second[0].T * (active > 0)
    gradients[0] += inputs[wrong].T @ error


def _inputs(codes: Array, count: int, values: Array | int = 1) -> Array:
    inputs = np.zeros((len(codes), count), np.float32)
    inputs.ravel()[codes + np.arange(0, inputs.size, count)[:, None]] = values
    return inputs
