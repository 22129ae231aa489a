"""Learning a grammar's choices from reference trees.

A reference tree has spans and heads, but not the grammar's categories. So the grammar's
derivations with those spans are found, and those that get the most heads right share the count. If
that leaves any doubt, variational Bayes settles it. Where a grammar cannot derive a constituent at
all, the largest constituents below it still count.
"""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace

from musicgram.errors import located
from musicgram.grammar.base import Choice, terminals_of
from musicgram.learning.counts import Counts, Probabilities, add_up, plain
from musicgram.learning.factors import Factor
from musicgram.learning.variational import Induction, Learner
from musicgram.music.tree import Tree
from musicgram.music.tune import Tune
from musicgram.parsing.charts.engine import expect
from musicgram.parsing.distribution import ChartDistribution
from musicgram.parsing.parser import Parser
from musicgram.parsing.planning.layouts import of_tree

_HIDDEN = Induction(batch=None, epochs=20, restarts=2)


def derivable(
    parser: Parser, terminals: Sequence[Hashable], tree: Tree
) -> Iterator[ChartDistribution]:
    """Yield the derivations of `tree` or, if it has none, of each largest part that has."""
    waiting = [(tree, True)]
    while waiting:
        node, rooted = waiting.pop()
        found = parser.distribution(
            parser.plan(terminals[slice(*node.span)], of_tree(node, rooted))
        )
        if found.log_probability > -math.inf:
            yield found
        else:
            waiting += [(part, False) for part in ([node] if rooted else node.children)]


class Lessons:
    """What one factor learns from each of some `tunes`.

    Attributes
    ----------
    misses
        How many of their trees it cannot derive whole.
    """

    def __init__(self, factor: Factor, tunes: Sequence[Tune]) -> None:
        parser = Parser(factor.grammar, Probabilities(factor.grammar, {}, factor.prior.base))
        self._counts: list[Counter[Choice]] = []
        self._owners: list[int] = []
        plans = []
        expect(sum(4 * len(tune.sheet.chords) for tune in tunes))
        for position, (sheet, tree) in enumerate(tunes):
            self._counts.append(Counter())
            with located(sheet.title):
                for part in derivable(parser, terminals_of(factor.grammar, sheet), tree):
                    plans.append(part.plan)
                    self._owners.append(position)
                    for (context, outcome), count in part.counts.items():
                        if count := round(count, 9):
                            self._counts[-1].update({(plain(context), plain(outcome)): count})
        self.misses = len(tunes) - sum(plan.rooted for plan in plans)
        self._total = add_up(self._counts)
        certain = all(count == int(count) for own in self._counts for count in own.values())
        self._learner = None if certain else Learner([factor], plans)

    def without(self, fold: Collection[int], seed: int) -> Counts:
        """Return the counts from all tunes but those at some positions."""
        chosen = [at for at, owner in enumerate(self._owners) if owner not in fold]
        if self._learner and chosen:
            runs = self._learner.runs(replace(_HIDDEN, seed=seed), chosen)
            return max(runs, key=lambda run: run.bound).counts[0]
        return self._total - add_up(self._counts[at] for at in fold) if chosen else {}
