"""Evaluations as tables, for the terminal and for CSV."""

import math
from collections.abc import Sequence

from musicgram.evaluation.bootstrap import Advantage
from musicgram.evaluation.experiment import Evaluation
from musicgram.evaluation.league import League
from musicgram.rendering.terminal import table
from musicgram.rendering.text import printable


def league_text(league: League) -> str:
    """Return each model's scores with their intervals, and then the differences from the first."""
    first, *others = league.evaluations
    names = list(first.by_tune)
    lines = [scores_caption(first), "", *table(score_rows(league.evaluations))]
    if others:
        factors = any(factor is not None for factor in league.bayes_factors)
        rows = [["model", *names, "Bayes factor" * factors]]
        for one, gains, factor in zip(
            others, league.gains[1:], league.bayes_factors[1:], strict=True
        ):
            cells = [gain_text(gains[name]) if name in gains else "" for name in names]
            rows.append([one.model, *cells, "" if factor is None else f"10^{factor:.1f}"])
        lines += ["", f"Less {printable(first.model)}, tune by tune; P that it is more", ""]
        lines += table(rows)
    return "\n".join(lines)


def scores_caption(evaluation: Evaluation) -> str:
    """Say what the scores are."""
    methods: dict[object, str] = {None: "as it is", "loo": "leaving one out"}
    method = methods.get(evaluation.cv, f"in {evaluation.cv} folds")
    return f"{len(evaluation.titles)} tunes, {method}; means with 95% intervals"


def score_rows(evaluations: Sequence[Evaluation]) -> list[list[str]]:
    """Return a header, and each model's scores with their intervals."""
    names = list(evaluations[0].by_tune)
    rows = [["model", *names]]
    for one in evaluations:
        scores, intervals = one.scores, one.intervals
        rows.append([one.model, *(_score(scores[name], intervals.get(name)) for name in names)])
    return rows


def gain_text(gain: Advantage) -> str:
    """Return a paired difference, its interval, and the probability that it is above 0."""
    return f"{gain.mean:+.4f} ({gain.low:+.3f} to {gain.high:+.3f}) P {gain.probability:.3f}"


def _score(mean: float, interval: tuple[float, float] | None) -> str:
    if math.isnan(mean):
        return "-"
    return f"{mean:.4f}" + (" ({:.3f} to {:.3f})".format(*interval) if interval else "")


def league_rows(league: League) -> list[list[object]]:
    """Return a header, and a row for each model and evaluator."""
    gained = ["gain", "gain_low", "gain_high", "gain_probability", "log10_bayes_factor"]
    rows: list[list[object]] = [
        ["model", "evaluator", "tunes", "mean", "low", "high", *gained, "cv", "warnings"]
    ]
    for one, gains, factor in zip(
        league.evaluations, league.gains, league.bayes_factors, strict=True
    ):
        intervals, notes = one.intervals, " ".join([*one.warnings, *league.warnings])
        for name, mean in one.scores.items():
            own = [None if math.isnan(mean) else mean, *intervals.get(name, [None] * 2)]
            gain = gains.get(name, [None] * 4)
            rows.append([one.model, name, len(one.titles), *own, *gain, factor, one.cv, notes])
    return rows
