"""Which chord types are ornamented equally often: a comparison of models that share θ."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from musicgram import InputError
from musicgram_chordtones.corpus import Corpus, read_corpus
from musicgram_chordtones.inference import infer, named_tones, tally
from musicgram_chordtones.profiles import interval
from musicgram_chordtones.results import Result
lazy from musicgram.kit import Drawing, columns
lazy from musicgram_chordtones.plots import cluster_drawings


class Clustering(NamedTuple):
    """One model.

    Attributes
    ----------
    clusters, thetas, intervals
        The chord types that share each θ, from the lowest up, with its mean and its middle 95%.
    log_evidence, probability
        The bound on the log probability of the notes, and the model's posterior among the others.
    """

    clusters: tuple[tuple[str, ...], ...]
    thetas: tuple[float, ...]
    intervals: tuple[tuple[float, float], ...]
    log_evidence: float
    probability: float


@dataclass(frozen=True, repr=False)
class Clusterings(Result):
    """The models, from one θ for each chord type down to one for all."""

    models: tuple[Clustering, ...]

    @property
    def best(self) -> Clustering:
        """The most probable model."""
        return max(self.models, key=lambda model: model.log_evidence)

    @property
    def title(self) -> str:
        return f"{len(self.models)} chord types, best with {len(self.best.clusters)} theta"

    def records(self) -> list[dict[str, Any]]:
        return [model._asdict() for model in self.models]

    def drawings(self) -> list[Drawing]:
        return cluster_drawings(self.models[0], self.best)

    def __str__(self) -> str:
        rows: list[Sequence[object]] = [("thetas", "log evidence", "probability", "clusters")]
        for one in self.models:
            behind = f"{one.log_evidence - self.best.log_evidence:.1f}"
            groups = " | ".join(map(" ".join, one.clusters))
            rows.append((len(one.clusters), behind, f"{one.probability:.3f}", groups))
        best = zip(self.best.thetas, self.best.clusters, strict=True)
        listed = columns([(f"{theta:.3f}", " ".join(names)) for theta, names in best], "<<")
        return f"{columns(rows, '>>><')}\n\nTheta in the best model:\n{listed}"

    def __repr__(self) -> str:
        return f"<Clusterings of {self.title}>"


def compare(corpus: Corpus, *, least: int = 30) -> Clusterings:
    """Merge the two nearest θ and fit again until one is left, and weigh each of these models.

    Parameters
    ----------
    least
        Types with fewer chords than this are left out.
    """
    types, chords, counts = tally(read_corpus(corpus))
    if not (kept := sum(size >= least for size in chords)):
        raise InputError(
            f"no type has {least} chords; the commonest has {chords[0]}. Lower --least."
        )
    types, counts = types[:kept], counts[:kept]
    groups, share = list(range(kept)), named_tones(types)
    models = []
    for _ in range(kept):
        fitted = infer(counts, share, groups)
        share, thetas = fitted.share, (fitted.theta[:, 0] / fitted.theta.sum(axis=1)).tolist()
        order = sorted(set(groups), key=thetas.__getitem__)
        models.append(
            Clustering(
                tuple(
                    tuple(
                        kind.name for kind, own in zip(types, groups, strict=True) if own == group
                    )
                    for group in order
                ),
                tuple(thetas[group] for group in order),
                tuple(interval(fitted.theta[group].tolist()) for group in order),
                fitted.evidence,
                0.0,
            )
        )
        low, high = min(pairwise(order), key=lambda p: thetas[p[1]] - thetas[p[0]], default=(0, 0))
        groups = [low if group == high else group for group in groups]
    top = max(model.log_evidence for model in models)
    weights = [math.exp(model.log_evidence - top) for model in models]
    return Clusterings(
        tuple(
            m._replace(probability=w / sum(weights)) for m, w in zip(models, weights, strict=True)
        )
    )
