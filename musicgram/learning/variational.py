"""Variational Bayes for the choices of a grammar (Harasim 2020, section 7.4).

The distribution of each context is approximated by a Dirichlet: the prior plus expected counts.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.special import digamma, gammaln

from musicgram.errors import ModelError
from musicgram.grammar.base import Choice
from musicgram.grammar.product import router
from musicgram.learning.counts import Counts, plain
from musicgram.learning.factors import Factor
from musicgram.parsing.charts.arrays import ArrayChart
from musicgram.parsing.charts.dense import inside_chart
from musicgram.parsing.charts.engine import expect, pinned
from musicgram.parsing.charts.ways import ChartWays
from musicgram.parsing.planning.plans import Plan
from musicgram.parsing.planning.tables import Numbering, RuleTable, take
from musicgram.parsing.ranking import sampled
from musicgram.parsing.semirings import INSIDE, Array
from musicgram.sharing.jobs import share_out

Progress = Callable[[float], None]
"""A function that is told what share of the work is done, from 0 to 1."""

_FORGETTING = 0.6
# The deviation of the first log-weights. Hidden categories may start alike and need more to part,
# so every other run gives them more.
_NOISE, _HIDDEN_NOISE = 0.1, 2.0
_DECIMALS = 5


@dataclass(frozen=True)
class Induction:
    """How a grammar learns without trees. The defaults are the thesis's, but for `restarts`.

    Attributes
    ----------
    tunes
        How many of the shortest tunes without a tree to learn from. None takes all.
    with_trees
        Whether to learn from the corpus's trees as well.
    batch
        The tunes in each step of stochastic inference; step t has the size (t + 1) ** -0.6. With
        None, each step sees all tunes, which is coordinate ascent.
    epochs
        How often each tune is seen.
    restarts
        How many runs are made. The one with the highest bound is kept.
    samples
        From how many sampled derivations a tune's counts are estimated. With 0, they are exact.
    """

    tunes: int | None = 300
    with_trees: bool = False
    batch: int | None = 30
    epochs: int = 5
    restarts: int = 1
    samples: int = 0
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("tunes", "batch", "epochs", "restarts", "samples", "seed"):
            value, least = getattr(self, name), int(name not in ("samples", "seed"))
            if value is not None and value < least:
                raise ModelError(f"{name} must be {least} or more, not {value}.")


class Run(NamedTuple):
    """The expected counts that a run ends with, and its lower bound on the log of the evidence."""

    counts: list[Counts]
    bound: float


@dataclass
class _Report:
    """Passes on how many of the runs are done. In a worker, it has no one to tell."""

    progress: Progress | None
    runs: int

    def __call__(self, done: float) -> None:
        if self.progress:
            self.progress(done / self.runs)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Report, (None, self.runs)


class Learner:
    """The choices in some `plans` of the product of `factors`, numbered for learning from them."""

    def __init__(self, factors: Sequence[Factor], plans: Sequence[Plan]) -> None:
        self._plans, self._size = plans, len(factors)
        self._choices: Numbering[tuple[int, Hashable, Hashable]] = Numbering()
        route = router([factor.grammar for factor in factors])
        outcomes: dict[tuple[int, Hashable], int | None] = {}
        numbers: dict[Choice, int] = {}

        def number(choice: Choice) -> int:
            if choice not in numbers:
                factor, context = route(choice[0])
                stored = factor, plain(context)
                if stored not in outcomes:
                    outcomes[stored] = factors[factor].grammar.outcomes(context)
                numbers[choice] = self._choices[*stored, plain(choice[1])]
            return numbers[choice]

        recipes: list[tuple[Choice, ...]] = []
        firsts: dict[RuleTable, int] = {}
        for table in dict.fromkeys(part.table for plan in plans for part in plan.parts):
            firsts[table] = len(recipes)
            recipes += table.choices.listed
        links = [
            np.concatenate([take(t.recipes, rules) + firsts[t] for _, t, rules in plan.parts])
            for plan in plans
        ]
        used = np.zeros(len(recipes), bool)
        for own in links:
            used[own] = True
        renumbered = (used.cumsum() - 1).astype(np.int32)
        self._recipes = [renumbered[own] for own in links]  # [plan][link]
        made = [recipes[recipe] for recipe in used.nonzero()[0].tolist()]
        self._owners = np.arange(len(made)).repeat([len(choices) for choices in made])
        self._made = np.array([number(choice) for choices in made for choice in choices], np.intp)
        self._recipe_count = len(made)

        listed = self._choices.listed
        contexts = {context: number for number, context in enumerate(outcomes)}
        self._contexts = np.array([contexts[choice[:2]] for choice in listed], np.intp)
        seen = [len({o for f, _, o in listed if f == own}) + 1 for own in range(len(factors))]
        self._prior_totals = np.array(
            [factors[f].prior.base * (count or seen[f]) for (f, _), count in outcomes.items()]
        )
        self._prior = np.array([factors[factor].prior.base for factor, _, _ in listed], float)
        for factor, own_factor in enumerate(factors):
            for (context, outcome), extra in own_factor.extra.items():
                if (factor, context) in contexts:
                    self._prior_totals[contexts[factor, context]] += extra
                if (factor, context, outcome) in self._choices:
                    self._prior[self._choices[factor, context, outcome]] += extra

    def runs(
        self,
        settings: Induction,
        chosen: Sequence[int],
        progress: Progress | None = None,
    ) -> list[Run]:
        """Learn from the plans at the `chosen` positions, once for each restart."""
        runs: list[Run] = []
        report = _Report(progress, settings.restarts)
        items = sum(len(self._plans[at].skeleton.graph.spans) for at in chosen)
        items *= settings.restarts * (settings.epochs + 1)
        expect(items)
        work = pinned(partial(self._run, settings, chosen, report), items)
        for run in share_out(work, range(settings.restarts)):
            runs.append(run)
            report(len(runs))
        return runs

    def _run(
        self, settings: Induction, chosen: Sequence[int], report: Progress, restart: int
    ) -> Run:
        size = min(settings.batch or len(chosen), len(chosen))
        passes, done = settings.epochs + 1, 0
        leaves = (self._plans[at].leaves[2] for at in chosen)
        hidden = any(len(set(terminals)) < len(terminals) for terminals in leaves)
        rng = np.random.default_rng([settings.seed, restart])
        counts, step = np.zeros(len(self._prior)), 0
        noise = _HIDDEN_NOISE if hidden and not restart % 2 else _NOISE
        logs = self._logs(counts) + rng.normal(0, noise, len(counts))
        for _ in range(settings.epochs):
            for batch in np.array_split(rng.permutation(chosen), math.ceil(len(chosen) / size)):
                step, done = step + 1, done + len(batch)
                found = self._counts(logs, batch.tolist(), settings.samples, rng)
                rate = 1 if size == len(chosen) else step**-_FORGETTING
                counts += rate * (found * len(chosen) / len(batch) - counts)
                logs = self._logs(counts)
                report(restart + done / passes / len(chosen))
        return Run(self._by_factor(counts), self._bound(counts, chosen))

    def _logs(self, counts: Array) -> Array:
        """Return the expected log-probability of each choice."""
        logs: Array = digamma(self._prior + counts) - digamma(self._totals(counts))[self._contexts]
        return logs

    def _totals(self, counts: Array) -> Array:
        return np.asarray(self._prior_totals + np.bincount(self._contexts, counts))

    def _weights(self, logs: Array) -> Array:
        return np.bincount(self._owners, logs[self._made], self._recipe_count).astype(float)

    def _counts(
        self, logs: Array, batch: list[int], samples: int, rng: np.random.Generator
    ) -> Array:
        weights, uses = self._weights(logs), np.zeros(self._recipe_count)
        for at in batch:
            plan, recipes = self._plans[at], self._recipes[at]
            if not samples:
                chart = inside_chart(plan, weights[recipes], outside=True)
                np.add.at(uses, recipes, chart.expectations.links)
                continue
            ways = ChartWays(ArrayChart(plan, INSIDE, weights[recipes]))
            for _, drawn in islice(sampled(ways, rng), samples):
                np.add.at(uses, recipes[[link for use in drawn for link in use.links]], 1 / samples)
        return np.bincount(self._made, uses[self._owners], len(logs))

    def _bound(self, counts: Array, chosen: Sequence[int]) -> float:
        weights = self._weights(logs := self._logs(counts))
        charts = (inside_chart(self._plans[at], weights[self._recipes[at]]) for at in chosen)
        divergence = (gammaln(self._totals(counts)) - gammaln(self._prior_totals)).sum()
        divergence += (gammaln(self._prior) - gammaln(self._prior + counts) + counts * logs).sum()
        return math.fsum(chart.total for chart in charts) - float(divergence)

    def _by_factor(self, counts: Array) -> list[Counts]:
        found: list[dict[Choice, float]] = [{} for _ in range(self._size)]
        rounded = counts.round(_DECIMALS).tolist()
        for (factor, context, outcome), count in zip(self._choices.listed, rounded, strict=True):
            if count:
                found[factor][context, outcome] = count
        return list(found)
