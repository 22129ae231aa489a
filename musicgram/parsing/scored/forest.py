"""All the trees of one sequence under some scores: their probabilities, and which to choose."""

import math
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

import numpy as np

from musicgram.music.constraints import Arc, Constraint, contradiction
from musicgram.music.sheet import Chord
from musicgram.music.tree import Tree
from musicgram.parsing.scored.chart import ScoredChart
from musicgram.parsing.scored.inside import Inside
from musicgram.parsing.scored.passages import pool_repeats
from musicgram.parsing.scored.scores import Scores
from musicgram.parsing.semirings import VITERBI

# The consensus is first sought among the spans that are more probable than these.
_NEGLIGIBLE, _UNLIKELY = 1e-12, 1e-4  # the second in a long tune
_LONG = 600


class Forest:
    """The trees over `chords` that meet `constraints`, each as likely as exp(its score).

    Raises `ConstraintError` if there is none.
    """

    def __init__(
        self, scores: Scores, chords: Sequence[Chord], constraints: Sequence[Constraint] = ()
    ) -> None:
        self._floors = [_UNLIKELY] * (len(chords) > _LONG) + [_NEGLIGIBLE, -1]
        self._scores = _constrained(scores, constraints)
        self._labels = [chord.symbol for chord in chords]
        self._inside = Inside(self._scores)
        if self._inside.total == -math.inf:
            culprits = _culprits(scores, constraints)
            steps = {c.head - c.dependent for c in culprits if isinstance(c, Arc)}
            reason = "in this model, only a lone chord depends backwards, on the one just before it"
            plain = min(steps, default=0) >= 0
            raise contradiction(culprits, chords, "they conflict" if plain else reason)

    @cached_property
    def marginals(self) -> Scores:
        """The probability of each span, arc and left head."""
        return self._inside.marginals()

    def consensus(self, symbols: Sequence[Hashable] | None = None) -> Tree:
        """Return the tree with the most expected correct spans and arcs.

        With `symbols` for the chords, the expectations are averaged over repeats of a passage.
        """
        spans, arcs, left_heads = (
            pool_repeats(self.marginals, symbols) if symbols else self.marginals
        )
        for floor in self._floors:  # leaving out unlikely spans is quicker, and all but safe
            gains = Scores(
                np.where((spans > floor) & (self._scores.spans > -np.inf), spans, -np.inf),
                np.where(self._scores.arcs > -np.inf, arcs, -np.inf),
                np.zeros_like(left_heads),
            )
            if best := next(ScoredChart(gains, VITERBI).derivations(), None):
                return self._with_probabilities(best.tree(self._labels))
        raise AssertionError("there is a tree")

    def ranked(self) -> Iterator[tuple[Tree, float]]:
        """Yield each tree with its probability, the most probable first."""
        for derivation in ScoredChart(self._scores, VITERBI).derivations():
            tree = self._with_probabilities(derivation.tree(self._labels))
            yield tree, min(1.0, math.exp(derivation.log_probability - self._inside.total))

    def _with_probabilities(self, tree: Tree) -> Tree:
        spans, arcs, _ = self.marginals
        for node in tree.walk():
            node.probability = min(1.0, float(spans[node.span])) if node.children else 1.0
            if node.children:
                node.arc_probability = min(1.0, float(arcs[node.dependent.head, node.head]))
        return tree


def _constrained(scores: Scores, constraints: Sequence[Constraint]) -> Scores:
    """Rule out the spans that cross a group, and a chord's other heads."""
    if constraints:
        scores = scores._replace(spans=scores.spans.copy(), arcs=scores.arcs.copy())
    for constraint in constraints:
        if isinstance(constraint, Arc):
            others = np.arange(len(scores.arcs)) != constraint.head
            scores.arcs[constraint.dependent, others] = -np.inf
        else:
            start, end = constraint
            scores.spans[:start, start + 1 : end] = scores.spans[
                start + 1 : end, end + 1 :
            ] = -np.inf
    return scores


def _culprits(scores: Scores, constraints: Sequence[Constraint]) -> list[Constraint]:
    """Return some constraints that no tree meets, with none to spare."""
    needed = list(constraints)
    for at in reversed(range(len(needed))):
        rest = needed[:at] + needed[at + 1 :]
        if ScoredChart(_constrained(scores, rest), VITERBI).total == -math.inf:
            needed = rest
    return needed
