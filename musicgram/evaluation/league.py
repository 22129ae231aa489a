"""Several models on one corpus: their scores side by side, and how sure the differences are."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from musicgram.evaluation.bootstrap import Advantage, paired_bootstrap
from musicgram.evaluation.experiment import DEFAULT_EVALUATORS, Evaluation, by_name, evaluate
from musicgram.evaluation.trial import Evaluator
from musicgram.importers.corpora import read_corpus
from musicgram.learning.grammar_model import GrammarModel
from musicgram.learning.library import CorpusLike, ModelLike, load_model
from musicgram.learning.model import Model
from musicgram.registry import Registry, installed
from musicgram.sharing.jobs import Jobs
lazy from musicgram.rendering.markup import scores_html
lazy from musicgram.rendering.tables import league_text

LOG_PREDICTIVE = "mean-log-predictive"


@dataclass(frozen=True)
class League:
    """The evaluations of several models, each after the first compared with the first.

    Attributes
    ----------
    bayes_factors
        For each model, the common log of the Bayes factor in its favour. It is None unless
        ``mean-log-predictive`` was scored, and both models predict the same facts of the chords.
    """

    evaluations: Sequence[Evaluation]
    bayes_factors: Sequence[float | None]
    warnings: Sequence[str] = ()

    @property
    def gains(self) -> list[dict[str, Advantage]]:
        """For each model and evaluator, its paired advantage over the first model."""
        first, *others = (evaluation.by_tune for evaluation in self.evaluations)
        gains: list[dict[str, Advantage]] = [{}]
        for own in others:
            gains.append({})
            for name in first:
                pairs = zip(own[name], first[name], strict=True)
                both = [(a, b) for a, b in pairs if not (math.isnan(a) or math.isnan(b))]
                if both and all(math.isfinite(a + b) for a, b in both):
                    gains[-1][name] = paired_bootstrap([a for a, _ in both], [b for _, b in both])
        return gains

    def to_dicts(self) -> list[dict[str, Any]]:
        """Return the lines that ``musicgram evaluate --json`` prints."""
        records = [evaluation.to_dict() for evaluation in self.evaluations]
        for record, gains, factor in [*zip(records, self.gains, self.bayes_factors, strict=True)][
            1:
        ]:
            record["gains"] = {name: gain._asdict() for name, gain in gains.items()}
            record["log10_bayes_factor"] = factor
        return records

    def _repr_html_(self) -> str:
        return scores_html(self.evaluations)

    def __str__(self) -> str:
        return league_text(self)


def evaluate_all(
    corpus: CorpusLike,
    models: Iterable[ModelLike],
    *,
    cv: int | Literal["loo"] | None = None,
    evaluators: Iterable[str | Evaluator] = DEFAULT_EVALUATORS,
    jobs: Jobs = None,
    registry: Registry | None = None,
) -> League:
    """Score several models on the same tunes, as `evaluate` scores one."""
    given = list(models)
    evaluators = [evaluators] if isinstance(evaluators, str) else list(evaluators)
    by_name(evaluators, registry or installed())  # a wrong name is refused before any work
    loaded = [load_model(model, registry=registry) for model in given]
    tunes, names = read_corpus(corpus), [model.name for model in loaded]
    evaluations = []
    for number, (model, source) in enumerate(zip(loaded, given, strict=True), 1):
        result = evaluate(tunes, model, cv=cv, evaluators=evaluators, jobs=jobs, registry=registry)
        if names.count(model.name) > 1:  # as two saved models of one design are called alike
            name = f"{model.name} {number}" if isinstance(source, Model) else str(source)
            result = replace(result, model=name)
        evaluations.append(result)

    factors: list[float | None] = [None] * len(loaded)
    warnings = []
    if LOG_PREDICTIVE in evaluations[0].by_tune:
        logs = [math.fsum(one.by_tune[LOG_PREDICTIVE]) / math.log(10) for one in evaluations]
        predicted = [_predicted(model) for model in loaded]
        for at, model in enumerate(loaded):
            if predicted[at][0] and _is_inflated(model):
                predicted[at] = set(), 0
                warnings.append(
                    f"The rules of '{names[at]}' sum to more than 1, so its log predictive is too "
                    "high, and it gets no Bayes factor. Name a choice for all that sets two apart."
                )
        (facts, count), *others = predicted
        for at, (own_facts, own_count) in enumerate(others, 1):
            if facts and own_facts == facts and math.isfinite(logs[at] + logs[0]):
                factors[at] = logs[at] - logs[0]
                if own_count != count:
                    warnings.append(
                        f"'{names[0]}' tells {count} chords apart and '{names[at]}' {own_count}. "
                        "The one with fewer has less to predict, which the Bayes factor rewards."
                    )
    return League(evaluations, factors, warnings)


def _is_inflated(model: Model) -> bool:
    found = model.consistency().values() if isinstance(model, GrammarModel) else ()
    return any(one and one.mass > 1.001 for one in found)


def _predicted(model: Model) -> tuple[set[str], int]:
    """Return the fields of a chord that a single grammar predicts, and its number of terminals.

    A product has none, since it is not normalised.
    """
    if not isinstance(model, GrammarModel) or len(model.factors) > 1:
        return set(), 0
    alphabet = model.grammar.alphabet()
    return {field for chord in alphabet.values() for field in chord}, len(alphabet)
