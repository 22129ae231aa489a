"""The shape of a dependency grammar: each terminal has one category, and each parent is a child.

Its weights go by pairs of categories, so they stay in matrices from one sequence to the next, and
a sequence needs no plan.
"""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from musicgram.parsing.planning.tables import HEADS, Numbers, RuleTable, take
from musicgram.parsing.semirings import Array, Derivation, steps_of
lazy from musicgram.parsing.charts import headed_loops

_MOST, _LONGEST = 600, 5000  # categories, and terminals


class Headed:
    """A grammar's weights, for as long as it is seen to have this shape. NaN is not yet known."""

    def __init__(self, table: RuleTable, weigh: Callable[[RuleTable, Numbers], Array]) -> None:
        self.table, self._weigh, self._fits = table, weigh, not table.grammar.has_unary_rules
        self._terminals: dict[Hashable, tuple[int, float]] = {}
        # By [left, right, whether the right is the parent]: the best rule's log-weight and head,
        # and the summed probability of the rules. The last row has those of start rules.
        self._pairs = np.full((1, 0, 2, 3), np.nan)

    def best(self, terminals: Sequence[Hashable]) -> Derivation | None:
        """Return the best derivation, or None if this is not the chart for it."""
        if not (leaves := self._leaves(terminals)):
            return None
        steps = np.empty((4, 2 * len(terminals) - 1), np.intp)
        while (total := headed_loops.best(leaves[0], self._pairs, steps)) != total:
            if not self._learn(leaves[0]):
                return None
        if abs(total) == np.inf:
            return Derivation(total) if total < 0 else None
        starts, ends, categories, heads = steps.tolist()
        listed = map(self.table.categories.listed.__getitem__, categories)
        return Derivation(
            total + leaves[1], *steps_of(starts, ends, listed, map(HEADS.__getitem__, heads))
        )

    def inside(self, terminals: Sequence[Hashable]) -> float | None:
        """Return the log of the total, or None if this is not the chart for it."""
        if not (leaves := self._leaves(terminals)):
            return None
        while (total := headed_loops.inside(leaves[0], self._pairs)) != total:
            if not self._learn(leaves[0]):
                return None
        return total + leaves[1] if total < np.inf else None

    def _leaves(self, terminals: Sequence[Hashable]) -> tuple[Array, float] | None:
        """Return each terminal's category, and the log-weight of all their rules."""
        known, table = self._terminals, self.table
        for terminal in [one for one in terminals if one not in known] if self._fits else ():
            if len(rules := np.array(table.leaf(terminal), np.intp)) != 1:
                self._fits = self._fits and not len(rules)
                return None
            known[terminal] = table.parents[rules[0]], float(self._weigh(table, rules)[0])
        if not self._fits or len(terminals) > _LONGEST:
            return None
        categories, logs = zip(*map(known.__getitem__, terminals), strict=True)
        return (np.array(categories), total) if (total := sum(logs)) > -np.inf else None

    def _learn(self, leaves: Array) -> bool:
        """Ask the grammar about all pairs of some categories, and tell whether it still fits."""
        table, own, size = self.table, np.unique(leaves), self._pairs.shape[1]
        rules, pair = table.combine_all(own[:, None], own)
        left, right, parents = (
            own[pair // len(own)],
            own[pair % len(own)],
            take(table.parents, rules),
        )
        self._fits = own[-1] < _MOST and bool(((parents == left) | (parents == right)).all())
        if not self._fits:
            return False
        if own[-1] >= size:
            grown = np.full((2 * own[-1] + 2, 2 * own[-1] + 1, 2, 3), np.nan)
            grown[:size, :size], grown[-1, :size] = self._pairs[:-1], self._pairs[-1]
            self._pairs = grown
        starts = np.array([(r, c) for c in own.tolist() for r in table.start(c)], np.intp)
        rules = np.r_[rules, starts.reshape(-1, 2)[:, 0]]
        places = (
            np.r_[left, np.full(len(starts), -1)],
            np.r_[right, starts.reshape(-1, 2)[:, 1]],
            np.r_[parents == right, np.ones(len(starts), np.intp)],
        )
        logs, pairs = self._weigh(table, rules), self._pairs
        pairs[np.r_[own, -1][:, None], own] = -np.inf, 0, 0
        np.maximum.at(pairs[..., 0], places, logs)
        np.add.at(pairs[..., 2], places, np.exp(logs.clip(-600, 600)) * (logs > -np.inf))
        for at in np.flatnonzero(logs == pairs[*places, 0])[::-1].tolist():  # the first of equals
            pairs[places[0][at], places[1][at], places[2][at], 1] = table.heads[rules[at]]
        return True
