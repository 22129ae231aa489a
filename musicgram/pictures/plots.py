"""Plots of evaluations and of learned rules."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from musicgram.evaluation.league import League
from musicgram.pictures.drawing import BLUE
from musicgram.rendering.rules import Listed
from musicgram.rendering.text import printable

_PLAIN: Any = {"parse_math": False, "usetex": False}


def league_figure(league: League) -> Figure:
    """Plot each model's mean and interval, with a panel for each evaluator."""
    results = league.evaluations
    names, intervals = list(results[0].by_tune), [one.intervals for one in results]
    figure = Figure((1.5 + 3 * len(names), 0.9 + 0.35 * len(results)), layout="constrained")
    panels = figure.subplots(1, len(names), sharey=True, squeeze=False)[0]
    for ax, name in zip(panels, names, strict=True):
        for row, (one, own) in enumerate(zip(results, intervals, strict=True)):
            if name in own:
                ax.hlines(row, *own[name], color=BLUE)
                ax.plot(one.scores[name], row, "o", color=BLUE)
        _label(ax, name, [one.model for one in results], len(results))
    return figure


def rules_figure(listed: Sequence[Listed]) -> Figure:
    """Plot the shares of each context's outcomes as bars."""
    columns, most = min(2, len(listed)), max(len(one.outcomes) for one in listed)
    rows = math.ceil(len(listed) / columns)
    figure = Figure((6.5 * columns, rows * (0.7 + 0.26 * most)), layout="constrained")
    for number, (grammar, context, _, outcomes) in enumerate(listed, 1):
        ax = figure.add_subplot(rows, columns, number)
        ax.barh(range(len(outcomes)), [share for _, share in outcomes], color=BLUE)
        ax.set_xlim(0, 1)
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        _label(ax, f"{grammar}: {context}", [words for words, _ in outcomes], most)
    return figure


def _label(ax: Axes, title: str, rows: Sequence[str], height: int) -> None:
    ax.set_title(printable(title), loc="left", fontsize=10, fontweight="bold", **_PLAIN)
    ax.set_yticks(range(len(rows)), [printable(row)[:60] for row in rows], **_PLAIN)
    ax.set_ylim(height - 0.5, -0.5)
    ax.tick_params(labelsize=9, left=False)
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.grid(axis="x", color="0.9")
    ax.set_axisbelow(True)
