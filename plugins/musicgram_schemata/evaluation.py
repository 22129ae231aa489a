"""Cross-validation over whole works. Whatever is learned for a fold comes from the other folds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np

from musicgram.kit import PathLike, columns
from musicgram_schemata.published import ThesisClassifier, candidates
from musicgram_schemata.schemas import Schema
from musicgram_schemata.search import LIKELY
from musicgram_schemata.training import Progress, Study, Verdict, calibrated, fit

_TASKS = "grouped", "end-to-end", "thesis-grouped"


class Tally(NamedTuple):
    """How many things were `right`, of those `found` and of those `wanted`."""

    right: int = 0
    found: int = 0
    wanted: int = 0

    @property
    def f(self) -> float | None:
        """The harmonic mean of precision and recall, unless nothing is found or wanted."""
        return 2 * self.right / total if (total := self.found + self.wanted) else None


@dataclass(frozen=True)
class SchemaEvaluation:
    """The outcome of a cross-validation.

    Attributes
    ----------
    folds
        The works in each.
    works
        For each work and task, a tally. That of ``candidate`` is of the matcher alone.
    """

    folds: list[list[str]]
    works: dict[str, dict[str, Tally]]

    def tally(self, task: str) -> Tally:
        """Return a task's tally over all works."""
        own = (tallies[task] for tallies in self.works.values())
        return Tally._make(map(sum, zip(*own, strict=True)))

    @property
    def scores(self) -> dict[str, float | None]:
        """The F scores, and the share of the instances that the matcher gives note for note."""
        matched = self.tally("candidate")
        scores = {f"{task}-f": self.tally(task).f for task in _TASKS}
        return scores | {"candidate-recall": matched.right / matched.wanted}

    def of(self, *works: str) -> SchemaEvaluation:
        """Return the outcome on some of the works."""
        return SchemaEvaluation(self.folds, {work: self.works[work] for work in works})

    def record(self) -> dict[str, Any]:
        """Return it as JSON data."""
        works = {
            work: {task: tally._asdict() for task, tally in own.items()}
            for work, own in self.works.items()
        }
        return {"scores": self.scores, "folds": self.folds, "works": works}

    def __repr__(self) -> str:
        rows = [["", "score", "right", "found", "wanted"]]
        for name, score in self.scores.items():
            counts = (f"{count:,}" for count in self.tally(name.rpartition("-")[0]))
            rows.append([name, "-" if score is None else f"{score:.3f}", *counts])
        return f"{len(self.works)} works in {len(self.folds)} folds\n\n{columns(rows, '<>>>>')}"


def evaluate(
    folder: PathLike,
    schemata: Sequence[Schema] | None = None,
    *,
    folds: int = 5,
    seed: int = 0,
    progress: Progress = lambda share: None,
) -> SchemaEvaluation:
    """Cross-validate on a folder of labelled scores. The parameters are those of `train`."""
    study = Study(folder, schemata, seed, lambda share: progress(share / 2))
    return cross_validate(study, folds, lambda share: progress((1 + share) / 2))


def cross_validate(study: Study, count: int, progress: Progress) -> SchemaEvaluation:
    """Cross-validate on pieces that have been searched."""
    folds = study.folds(count, least=3)
    fold_of = {one: number for number, fold in enumerate(folds) for one in fold}
    numbers = range(len(folds))
    # A model that has seen neither of two folds scores each to set the other's thresholds.
    models = {}
    for pair in combinations_with_replacement(numbers, 2):
        models[pair] = models[pair[::-1]] = fit(p for p in fold_of if fold_of[p] not in pair)
    published = {one: candidates(one.piece) for one in fold_of}
    findings, groups = {}, {}
    for one, own in fold_of.items():
        judges = [models[own, other] for other in numbers]
        findings[one] = one.verdicts(judges)
        each = [some.verdicts(judges) for some in published[one]]
        groups[one] = [[v for verdicts in each for v in verdicts[other]] for other in numbers]
        progress(len(findings) / len(fold_of))

    rows: dict[str, list[list[Tally]]] = defaultdict(list)
    for number, fold in enumerate(folds):
        rest = [one for one in fold_of if one not in fold]
        model = calibrated(models[number, number], [v for p in rest for v in findings[p][number]])
        threshold = _best_threshold([v for one in rest for v in groups[one][number]])
        training = [some for one in rest for some in published[one]]
        thesis = ThesisClassifier(training) if any(c.truth.any() for c in training) else None
        for one in fold:
            wanted = sum(len(labels.instances) for labels in one.piece.labels.values())
            theirs = [v for some in published[one] if thesis for v in thesis.verdicts(some)]
            ours = _tally(findings[one][number], model.score_for(LIKELY))._replace(wanted=wanted)
            matched = Tally(one.matched, sum(len(notes) for _, notes in one.matches), wanted)
            rows[one.piece.work].append(
                [_tally(groups[one][number], threshold), ours, _tally(theirs, 0), matched]
            )
    works = {
        work: dict(
            zip([*_TASKS, "candidate"], map(Tally._make, np.sum(own, 0).tolist()), strict=True)
        )
        for work, own in sorted(rows.items())
    }
    return SchemaEvaluation([sorted({one.piece.work for one in fold}) for fold in folds], works)


def _tally(verdicts: Sequence[Verdict], threshold: float) -> Tally:
    found = [right for score, right in verdicts if score >= threshold]
    return Tally(sum(found), len(found), sum(right for _, right in verdicts))


def _best_threshold(verdicts: Iterable[Verdict]) -> float:
    """Return the score that best parts right from wrong, by F."""
    scores, right = np.reshape(sorted(verdicts, reverse=True), (-1, 2)).T
    if not right.any():
        return np.inf
    best = np.argmax(right.cumsum() / (np.arange(len(right)) + 1 + right.sum()))
    return float(scores[best : best + 2].mean())
