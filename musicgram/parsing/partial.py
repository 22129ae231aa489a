"""The most that a grammar can make of a sequence that it cannot derive whole."""

import math
from collections.abc import Hashable, Sequence

import numpy as np

from musicgram.parsing.charts.arrays import ArrayChart
from musicgram.parsing.parser import Parser
from musicgram.parsing.planning.layouts import of_sequence
from musicgram.parsing.semirings import VITERBI, Derivation


def cover(parser: Parser, terminals: Sequence[Hashable]) -> list[Derivation]:
    """Return the fewest constituents that cover `terminals`; of those, the most probable.

    A terminal that no rule gives has a derivation of -inf, with no steps.
    """
    size, plan = len(terminals), parser.plan(terminals)
    cells = ArrayChart(plan, VITERBI, parser.weigh(plan)).work.cells
    scores = np.full((size + 1, size + 1), -math.inf)
    np.maximum.at(scores, tuple(plan.skeleton.graph.spans.T), cells.max(axis=1, initial=-math.inf))
    best: list[tuple[int, float, int]] = [(0, 0.0, 0)]  # pieces, cost, and the last one's start
    for end in range(1, size + 1):
        costs = {end - 1: 0.0} | {
            start: -score for start, score in enumerate(scores[:end, end]) if score > -math.inf
        }
        best.append(min((best[s][0] + 1, best[s][1] + cost, s) for s, cost in costs.items()))
    pieces, end = [], size
    while end:
        start = best[end][2]
        layout = of_sequence(end - start)._replace(rooted=False)
        whole = parser.best(parser.plan(terminals[start:end], layout))
        steps = (s._replace(start=s.start + start, end=s.end + start) for s in whole.steps())
        pieces.append(Derivation(whole.log_probability, *steps))
        end = start
    return pieces[::-1]
