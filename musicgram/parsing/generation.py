"""Running a grammar forwards: sampling what it derives, and checking that it comes to an end."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from musicgram.errors import NoParseError
from musicgram.parsing.charts.arrays import ArrayChart
from musicgram.parsing.charts.ways import BINARY, START, UNARY, ChartWays
from musicgram.parsing.parser import Parser
from musicgram.parsing.planning.layouts import of_sizes
from musicgram.parsing.planning.shapes import as_finite
from musicgram.parsing.planning.tables import RuleTable
from musicgram.parsing.ranking import sampled
from musicgram.parsing.semirings import INSIDE, Derivation

_TOLERANCE = 1e-6


def sample_sequences(
    parser: Parser, sizes: Mapping[Hashable, int], totals: Sequence[int], seed: int = 0
) -> Iterator[tuple[list[Hashable], Derivation]]:
    """Draw terminals and their derivation without end, exactly as likely as the grammar has them.

    Parameters
    ----------
    sizes
        The terminals to draw from, each with a size from 1 up.
    totals
        What the sizes of a sequence may add up to.
    """
    terminals = list(sizes)
    plan = parser.plan(terminals, of_sizes(list(sizes.values()), totals))
    chart = ArrayChart(plan, INSIDE, parser.weigh(plan))
    if chart.total == -math.inf:
        raise NoParseError("the grammar derives nothing of this length. Try another.")
    ways = ChartWays(chart)
    for score, uses in sampled(ways, np.random.default_rng(seed)):
        kinds = [use.kind for use in uses if use.kind != START]
        leaves = [terminals[kind] for kind in kinds if kind >= 0]
        steps, start, ends = [], len(leaves), list[int]()
        for kind, step in zip(kinds[::-1], ways.steps(uses)[::-1], strict=True):
            if kind == BINARY:
                ends.pop()
            elif kind != UNARY:
                ends.append(start)
                start -= 1
            steps.append(step._replace(start=start, end=ends[-1]))
        yield leaves, Derivation(score, *steps[::-1])


class Consistency(NamedTuple):
    """Whether a grammar's derivations come to an end (Harasim 2020, section 5.4).

    Attributes
    ----------
    total
        The summed probability of all finite derivations.
    radius
        The spectral radius of the expected numbers of children. Above 1, trees can grow for ever.
    mass
        The most that the rules of one category, or the start rules, sum to. It should be 1.
    """

    total: float
    radius: float
    mass: float

    @property
    def consistent(self) -> bool:
        """Whether `total` is 1."""
        return abs(self.total - 1) < _TOLERANCE

    def __str__(self) -> str:
        figures = (
            f"Finite trees have probability {self.total:.6g}; spectral radius {self.radius:.3g}."
        )
        if self.consistent:
            return f"consistent. {figures}"
        if self.total < 1 < self.radius:
            return f"not consistent, as trees can grow for ever. {figures}"
        return f"not consistent, as its rules' probabilities do not sum to 1. {figures}"


def check_consistency(parser: Parser, terminals: Sequence[Hashable]) -> Consistency | None:
    """Solve for each category's probability of ending, by Newton's method, if they are few."""
    table = RuleTable(parser.grammar)
    if not (shape := as_finite(table, terminals)):
        return None
    finite, (leaf_rules, leaf_parents, _) = shape
    weights = np.exp(parser.weigh_rules(table, finite.rules))
    binary, unary, starts = (weights[rules] for rules in finite.ranges)
    count, (parent, left, right) = len(finite.categories), finite.binary
    stops = np.bincount(leaf_parents, np.exp(parser.weigh_rules(table, leaf_rules)), count)

    def slopes(ends: np.ndarray) -> np.ndarray:
        matrix = np.zeros((count, count))
        np.add.at(matrix, (parent, left), binary * ends[right])
        np.add.at(matrix, (parent, right), binary * ends[left])
        np.add.at(matrix, tuple(finite.unary), unary)
        return matrix

    radius = float(np.abs(np.linalg.eigvals(slopes(np.ones(count)))).max(initial=0))
    sums = stops + np.bincount(parent, binary, count) + np.bincount(finite.unary[0], unary, count)
    mass, ends = float(sums.max(initial=starts.sum())), np.zeros(count)
    for _ in range(100):
        gap = stops - ends + np.bincount(parent, binary * ends[left] * ends[right], count)
        gap += np.bincount(finite.unary[0], unary * ends[finite.unary[1]], count)
        if np.abs(gap).max(initial=0) < 1e-10:  # the rounding of weights leaves no more
            # Near a radius of 1, so small a gap still leaves this much of an error.
            ends[np.abs(ends - 1) < 1e-4 * (abs(radius - 1) < 1e-4)] = 1
            return Consistency(float(starts @ ends[finite.starts]), radius, mass)
        step = np.linalg.lstsq(np.eye(count) - slopes(ends), gap, rcond=None)[0]
        if step.min() < -_TOLERANCE:
            break
        ends += step
    return Consistency(math.inf, radius, mass)
