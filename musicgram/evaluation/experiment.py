"""Scoring a model on a corpus, as it is or by cross-validation."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any, Literal, SupportsFloat

from musicgram.errors import InputError, NoParseError, PluginError, located
from musicgram.evaluation.bootstrap import paired_bootstrap
from musicgram.evaluation.trial import Evaluator, Trial
from musicgram.importers.corpora import read_corpus
from musicgram.learning.library import CorpusLike, ModelLike, load_model
from musicgram.learning.model import Model
from musicgram.music.sequence import as_written
from musicgram.music.tune import Tune, fingerprint
from musicgram.parsing.charts.engine import items_in, pinned
from musicgram.registry import Registry, installed
from musicgram.sharing.jobs import Jobs, share_out, workers
lazy from musicgram.rendering.markup import scores_html

DEFAULT_EVALUATORS: tuple[str, ...] = ("tree-accuracy", "dependency-accuracy")
_NOT_FROM_TREES = {
    "chords": "The model has learned without trees, so it is scored as it is, not in folds.",
    "both": "In each fold, the model learns from trees alone, and not from its other tunes.",
}


@dataclass(frozen=True)
class Evaluation:
    """The scores of one model on one corpus.

    Attributes
    ----------
    titles
        The tunes, in the order of the corpus.
    by_tune
        For each evaluator, its score on each tune. Means leave out a score that is NaN.
    """

    model: str
    titles: Sequence[str]
    by_tune: dict[str, list[float]]
    warnings: Sequence[str] = ()
    cv: int | Literal["loo"] | None = None

    @property
    def scores(self) -> dict[str, float]:
        """For each evaluator, its mean over the tunes."""
        return {name: fmean(_known(scores) or [math.nan]) for name, scores in self.by_tune.items()}

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """For each finite mean, its 95% credible interval by the Bayesian bootstrap."""
        finite = (name for name, score in self.scores.items() if math.isfinite(score))
        return {name: paired_bootstrap(_known(self.by_tune[name]), [0.0])[1:3] for name in finite}

    def to_dict(self) -> dict[str, Any]:
        """Return what ``musicgram evaluate --json`` prints."""
        counted = {"model": self.model, "tunes": len(self.titles), "scores": self.scores}
        return {**counted, "intervals": self.intervals, "warnings": list(self.warnings)}

    def _repr_html_(self) -> str:
        return scores_html([self])

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {score:.3f}" for name, score in self.scores.items())
        return f"<Evaluation of {self.model} on {len(self.titles)} tunes: {scores}>"


def evaluate(
    corpus: CorpusLike,
    model: ModelLike = None,
    *,
    cv: int | Literal["loo"] | None = None,
    evaluators: Iterable[str | Evaluator] = DEFAULT_EVALUATORS,
    jobs: Jobs = None,
    registry: Registry | None = None,
) -> Evaluation:
    """Score a model on the tunes of `corpus` that have a tree.

    Parameters
    ----------
    cv
        None scores the model as it is. Otherwise each tune is scored by a model trained from
        scratch without it: ``"loo"`` leaves one tune out at a time, and a number K puts tune i in
        fold ``i % K``. A model that has learned without any tree is always scored as it is.
    evaluators
        Registered names, or functions of a `Trial`.
    jobs
        So many processes, -1 for one on each core, or the address of a dask scheduler. They share
        the folds, or without `cv` the tunes.
    """
    registry = registry or installed()
    model = load_model(model, registry=registry)
    chosen = by_name([evaluators] if isinstance(evaluators, str) else evaluators, registry)
    tunes = read_corpus(corpus)
    training = cv is not None and model.learned_from != "chords"
    warnings = dict.fromkeys(_caveats(model, tunes, cv, training))
    count: Any = cv if training and cv != "loo" else len(tunes)
    if training and not (isinstance(count, int) and 2 <= count <= len(tunes)):
        raise InputError(
            f"cannot make {count} folds of {len(tunes)} tunes. Use from 2 to one a tune."
        )

    folds = [range(first, len(tunes), count) for first in range(count)]
    by_tune = {name: [0.0] * len(tunes) for name in chosen}
    unparsed = 0
    items = items_in(tune.sheet for tune in tunes) * (count if training else 1)
    with workers(jobs):
        model_for = pinned(model.trainer, items)(tunes) if training else lambda _: model
    results = share_out(pinned(partial(_examine, model_for, tunes, chosen), items), folds, jobs)
    for fold, (own_warnings, marks) in zip(folds, results, strict=True):
        warnings |= dict.fromkeys(own_warnings)
        for position, own in zip(fold, marks, strict=True):
            unparsed += len(own) < len(chosen)
            for name, score in own.items():
                by_tune[name][position] = score
    if unparsed:
        warnings[f"The model has no tree for {unparsed} of the tunes, which score 0."] = None
    for name, scores in by_tune.items():
        if 0 < (known := len(_known(scores))) < len(tunes):
            warnings[f"{name} is the mean over the {known} tunes that have one."] = None
    return Evaluation(model.name, [t.sheet.title for t in tunes], by_tune, list(warnings), cv)


def _caveats(model: Model, tunes: Sequence[Tune], cv: object, training: bool) -> Iterator[str]:
    """Yield what a user should know of how a model is scored."""
    if cv is not None and model.learned_from != "trees":
        yield _NOT_FROM_TREES[model.learned_from]
    forms = ({fingerprint(sheet), fingerprint(as_written(sheet))} for sheet, _ in tunes)
    if not training and (seen := sum(not model.seen.isdisjoint(own) for own in forms)):
        advice = "Train it on others" if model.learned_from == "chords" else "Cross-validate (--cv)"
        yield (
            f"The model was trained on {seen} of these {len(tunes)} tunes, so the scores are too "
            f"high. {advice} for fair ones."
        )


def _examine(
    model_for: Callable[[range], Model],
    tunes: Sequence[Tune],
    evaluators: dict[str, Evaluator],
    fold: range,
) -> tuple[Sequence[str], list[dict[str, float]]]:
    """Return the model's warnings, and each tune's scores. Without a tree, some are missing."""
    model, marks = model_for(fold), list[dict[str, float]]()
    for trial in (Trial(model, *tunes[at]) for at in fold):
        marks.append({})
        for name, evaluator in evaluators.items():
            with suppress(NoParseError), located(trial.sheet.title):
                marks[-1][name] = _score(name, evaluator(trial))
    return model.warnings, marks


def by_name(evaluators: Iterable[str | Evaluator], registry: Registry) -> dict[str, Evaluator]:
    """Name each evaluator. Functions that share a name, as lambdas do, are numbered."""
    chosen: dict[str, Evaluator] = {}
    for number, given in enumerate(evaluators, 1):
        if isinstance(given, str):
            chosen[given.lower()] = registry.get("evaluator", given)
        else:
            name = getattr(given, "__name__", type(given).__name__)
            chosen[f"{name} {number}" if name in chosen else name] = given
    return chosen


def _known(scores: Iterable[float]) -> list[float]:
    return [score for score in scores if not math.isnan(score)]


def _score(name: str, value: Any) -> float:
    if not isinstance(value, SupportsFloat):
        raise PluginError(f"the evaluator {name!r} gave {value!r}. Return a number.")
    return float(value)
