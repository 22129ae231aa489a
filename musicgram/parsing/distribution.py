"""The distribution over the derivations of one sequence (Harasim 2020, section 6.4).

The thesis builds it as a semiring of expression trees. Here it is kept packed in the chart, and
each question is answered from there, so that no forest of Python objects is made.
"""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import attrgetter, methodcaller

import numpy as np

from musicgram.errors import NoParseError
from musicgram.grammar.base import Choice, Weights
from musicgram.parsing.charts.arrays import ArrayChart
from musicgram.parsing.charts.dense import DenseChart, inside_chart
from musicgram.parsing.charts.ways import ChartWays
from musicgram.parsing.planning.plans import Plan
from musicgram.parsing.planning.tables import Tally
from musicgram.parsing.ranking import ranked, sampled
from musicgram.parsing.semirings import INSIDE, VITERBI, Array, Derivation, Semiring


class Distribution(ABC):
    """All derivations of one sequence, each as likely as its share of their summed probability."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    @property
    @abstractmethod
    def log_probability(self) -> float:
        """The natural log of that sum."""

    @property
    @abstractmethod
    def counts(self) -> dict[Choice, float]:
        """How often each choice is expected to be made."""

    @property
    @abstractmethod
    def marginals(self) -> dict[tuple[int, int], float]:
        """For each span of two or more terminals, the probability that it is a constituent."""

    @abstractmethod
    def ranked(self) -> Iterator[Derivation]:
        """Yield the derivations, the most probable first. Each is found when it is asked for."""

    @abstractmethod
    def samples(self, seed: int = 0) -> Iterator[Derivation]:
        """Yield derivations at random, without end."""

    @property
    def entropy(self) -> float:
        """The entropy in nats."""
        expected = math.fsum(n * self._weights(*choice) for choice, n in self.counts.items())
        return max(self.log_probability - expected, 0.0)


class ChartDistribution(Distribution):
    """That of a plan whose links have the log-weights `logs`."""

    def __init__(self, plan: Plan, logs: Array, weights: Weights) -> None:
        super().__init__(weights)
        self.plan, self._logs = plan, logs

    @property
    def log_probability(self) -> float:
        return float(self._inside.total)

    @cached_property
    def counts(self) -> dict[Choice, float]:
        self.add_to(tally := Tally())
        return tally.choices()

    def add_to(self, tally: Tally) -> None:
        """Add how often each rule is expected to be used."""
        uses = self._parsed().expectations.links
        for _, table, rules in self.plan.parts:
            tally.add(table, rules, uses[: len(rules)])
            uses = uses[len(rules) :]

    @cached_property
    def marginals(self) -> dict[tuple[int, int], float]:
        found: dict[tuple[int, int], float] = defaultdict(float)
        spans, shares = self.plan.skeleton.graph.spans, self._parsed().expectations.items
        for (start, end), share in zip(spans.tolist(), shares.tolist(), strict=True):
            if share and end - start > 1:
                found[start, end] += share
        return {span: min(found[span], 1.0) for span in sorted(found)}

    def ranked(self) -> Iterator[Derivation]:
        return best_first(self.plan, self._logs)

    def samples(self, seed: int = 0) -> Iterator[Derivation]:
        chart = self._parsed()
        if not isinstance(chart, ArrayChart):
            chart = ArrayChart(self.plan, INSIDE, self._logs)
        ways = ChartWays(chart)
        drawn = sampled(ways, np.random.default_rng(seed))
        return (Derivation(score, *ways.steps(uses)) for score, uses in drawn)

    @cached_property
    def _inside(self) -> ArrayChart | DenseChart:
        return inside_chart(self.plan, self._logs, outside=True)

    def _parsed(self) -> ArrayChart | DenseChart:
        if self.log_probability == -math.inf:
            raise NoParseError("there is no derivation. Analyse it to see where the grammar stops.")
        return self._inside


def best_first(plan: Plan, logs: Array) -> Iterator[Derivation]:
    """Yield the derivations of a plan, the most probable first."""
    unary = plan.finite.ranges[1]
    logs = logs.copy()
    own = logs[plan.offset :][unary]
    own[own == 0] = -(2.0**-36)  # else a cycle that costs nothing could be followed for ever
    ways = ChartWays(ArrayChart(plan, VITERBI, logs))
    return (Derivation(score, *ways.steps(uses)) for score, uses in ranked(ways))


@dataclass(frozen=True)
class Question[V]:
    """A function of the `Distribution`. It can be used and registered wherever a semiring can."""

    ask: Callable[[Distribution], V]


SEMIRING_OR_QUESTION = Semiring, Question


def k_best(k: int) -> Question[list[Derivation]]:
    """Return the question for the `k` most probable derivations, best first."""
    return Question(lambda distribution: list(islice(distribution.ranked(), k)))


def sampling(seed: int = 0) -> Question[Iterator[Derivation]]:
    """Return the question for random derivations without end."""
    return Question(methodcaller("samples", seed))


DISTRIBUTION: Question[Distribution] = Question(lambda distribution: distribution)
"""The distribution itself, to ask it several things."""

DERIVATIONS: Question[Iterator[Derivation]] = Question(methodcaller("ranked"))
"""All derivations, lazily, the most probable first."""

EXPECTED_COUNTS: Question[dict[Choice, float]] = Question(attrgetter("counts"))
"""How often each choice is expected to be made."""

MARGINALS: Question[dict[tuple[int, int], float]] = Question(attrgetter("marginals"))
"""The probability that each span is a constituent."""

ENTROPY: Question[float] = Question(attrgetter("entropy"))
"""The entropy of the derivations in nats."""

SAMPLES = sampling()
