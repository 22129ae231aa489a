"""The figures that Harasim (2020) reports, each with the experiment that reruns it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Any, NamedTuple

from musicgram.kit import columns
from musicgram_harmony.experiments import (
    Coverage,
    Experiment,
    Figures,
    Headedness,
    Recovery,
    Supervised,
    Unsupervised,
)

Results = Mapping[Experiment, Figures]


class Table(NamedTuple):
    """One table. `columns` has each figure's heading, and a row has None where it has no figure."""

    name: str
    title: str
    columns: dict[str, str]
    rows: Sequence[tuple[Experiment, Sequence[float | None]]]
    decimals: int = 1

    def record(self, results: Results) -> dict[str, Any]:
        """Return our figures and the published ones as data."""
        return {
            "table": self.name,
            "rows": [
                {"row": _label(experiment)}
                | {
                    name: {"ours": _number(results[experiment][name]), "published": figure}
                    for name, figure in zip(self.columns, figures, strict=True)
                    if figure is not None
                }
                for experiment, figures in self.rows
            ],
        }

    def text(self, results: Results) -> str:
        """Return our figures, each with the published one in brackets."""
        rows = [["", *self.columns.values()]]
        for experiment, figures in self.rows:
            ours = (f"{results[experiment][name]:.{self.decimals}f}" for name in self.columns)
            pairs = zip(ours, figures, strict=True)
            rows.append(
                [_label(experiment), *("" if p is None else f"{o} ({p:g})" for o, p in pairs)]
            )
        return f"{self.title}. Published figures are in brackets.\n\n{columns(rows)}"


def _label(experiment: Experiment) -> str:
    return ", ".join(str(field) for field in astuple(experiment) if field is not None)


def _number(value: float) -> float | None:
    return value if math.isfinite(value) else None


_SCORES = {
    "tree-accuracy": "trees, %",
    "dependency-accuracy": "dependencies, %",
    "mean-log-predictive": "log predictive",
    "tree-height": "height",
}
# For heads on either side, on the left, and on the right.
_WITHOUT_TREES: dict[str, list[Sequence[float | None]]] = {
    "tpc": [
        (36.80, 38.26, -93.97, 13.64),
        (29.59, 16.00, -90.08, 14.09),
        (43.04, 55.82, -86.67, 12.54),
    ],
    "pc": [
        (42.37, 46.00, -85.43, 13.29),
        (32.68, 18.68, -86.37, 14.35),
        (45.56, 58.67, -83.02, 12.27),
    ],
    "ic": [
        (18.73, 16.54, -112.5, 16.36),
        (25.35, 36.48, -107.11, 16.55),
        (26.16, 27.88, -109.79, 15.13),
    ],
    "rhythm": [(57.62, None, -40.29, 6.49)],
    "tpc+rhythm": [
        (55.79, 46.31, None, 6.76),
        (51.07, 23.27, None, 7.25),
        (57.47, 64.48, None, 7.41),
    ],
    "pc+rhythm": [
        (56.59, 53.37, None, 6.58),
        (54.28, 23.73, None, 6.86),
        (57.95, 64.55, None, 6.86),
    ],
    "ic+rhythm": [
        (57.53, 36.23, None, 6.51),
        (57.00, 42.16, None, 6.50),
        (57.34, 39.86, None, 6.51),
    ],
}
_RECOVERED = {  # for true odds of 1, 2, 3, 5 and 10
    0.1: [(0.98, 0.08), (2.03, 0.13), (3.02, 0.21), (4.94, 0.54), (8.56, 0.87)],
    1.0: [(0.98, 0.11), (1.18, 0.10), (1.32, 0.17), (1.24, 0.16), (1.25, 0.16)],
    10.0: [(0.97, 0.10), (1.05, 0.12), (1.07, 0.12), (1.05, 0.10), (0.98, 0.05)],
}

TABLES = (
    Table(
        "9.1",
        "Table 9.1: learning from trees, leaving one out",
        _SCORES,
        [
            (Supervised("tpc"), (46.2, 57.9, -96.12, 12.7)),
            (Supervised("pc"), (48.1, 59.8, -82.57, 12.4)),
            (Supervised("tpc+rhythm"), (61.7, 71.8, None, 7.1)),
            (Supervised("pc+rhythm"), (63.1, 74.2, None, 7.3)),
            (Supervised("rhythm"), (57.7, None, -54.94, 6.5)),
            (Supervised("random"), (19.3, 35.6, None, 14.2)),
            (Supervised("left-branching"), (13.7, 58.6, None, 26.0)),
            (Supervised("right-branching"), (17.5, 4.7, None, 26.0)),
        ],
    ),
    Table(
        "10.1",
        "Table 10.1: learning without trees, by model and heads",
        _SCORES,
        [
            (Unsupervised(model, heads), figures)
            for model, rows in _WITHOUT_TREES.items()
            for heads, figures in zip(("either", "left", "right"), rows, strict=False)
        ],
    ),
    Table(
        "10.2",
        "Table 10.2: the kinds of rule that either-headed models learn",
        {"double": "duplications, %", "left": "left-headed, %", "right": "right-headed, %"},
        [
            (Unsupervised("tpc"), (21.77, 35.22, 43.02)),
            (Unsupervised("pc"), (26.70, 28.08, 45.22)),
            (Unsupervised("tpc+rhythm"), (25.00, 33.60, 41.41)),
            (Unsupervised("pc+rhythm"), (27.91, 32.68, 39.41)),
        ],
    ),
    Table(
        "10.4",
        "Table 10.4: priors on split ratios",
        {name: heading for name, heading in _SCORES.items() if "log" not in name},
        [
            (Unsupervised("tpc+rhythm", "right"), (57.47, 64.48, 7.41)),
            (Unsupervised("tpc+rhythm", "right", "symmetric"), (58.06, 65.80, 8.19)),
            (Unsupervised("tpc+rhythm", "right", "calkin-wilf"), (60.23, 67.48, 7.88)),
            (Unsupervised("pc+rhythm", "right"), (57.95, 64.55, 6.86)),
            (Unsupervised("pc+rhythm", "right", "symmetric"), (59.55, 66.46, 7.83)),
            (Unsupervised("pc+rhythm", "right", "calkin-wilf"), (62.34, 69.61, 7.79)),
        ],
    ),
    Table(
        "headedness",
        "Figure 11.1: learning the side of the head",
        {"runs": "runs that end right-headed, %", "least": "right heads, from %", "most": "to %"},
        [(Headedness(), (100, 100, 100))],
    ),
    Table(
        "11.1",
        "Table 11.1: odds of a right head, learned from random grammars by concentration and odds",
        {"mean": "mean", "deviation": "deviation"},
        [
            (Recovery(concentration, odds), figures)
            for concentration, rows in _RECOVERED.items()
            for odds, figures in zip((1, 2, 3, 5, 10), rows, strict=True)
        ],
        decimals=2,
    ),
    Table(
        "coverage",
        "The tunes of at most 40 chords that scale-degree parses",
        {"tunes": "tunes", "plainly": "plainly, %", "cyclically": "cyclically, %"},
        [(Coverage(), (394, 34.52, 90.61))],
    ),
)
