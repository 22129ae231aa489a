"""The published task, and the thesis's classifier for it.

The candidates are the published ones and the instances. Those of one variant that overlap or touch
as played, also by way of others, are a group. A group is true if it holds an instance.
"""

from collections.abc import Sequence

import numpy as np

from musicgram_schemata.corpus import Labels, Piece
from musicgram_schemata.features import describe
from musicgram_schemata.model import SchemaModel
from musicgram_schemata.regression import Examples, plain_regression
from musicgram_schemata.schemas import Schema
from musicgram_schemata.surface import TINY, Floats, Ints
from musicgram_schemata.thesis import profiles, thesis_features
from musicgram_schemata.training import Verdict


class Candidates:
    """The candidates for one variant in one piece. Of `notes`, the instances come first."""

    def __init__(self, piece: Piece, schema: Schema, notes: Ints, instances: int) -> None:
        s, (start, stop) = piece.surface, played_spans(piece, notes)
        order = start.argsort(kind="stable")
        self.surface, self.schema = s, schema
        self.notes, self.truth = notes[order], order < instances
        reached = np.maximum.accumulate(stop[order])
        self._groups = np.flatnonzero(np.append(True, start[order][1:] > reached[:-1] + TINY))
        self.group_truth = np.logical_or.reduceat(self.truth, self._groups)
        by_stage = self.notes.transpose(1, 2, 0)
        self.table = np.array(list(thesis_features(s, by_stage).values()), np.float32)
        self.profiles = profiles(s, by_stage).astype(np.float32)

    def grouped(self, scores: Floats) -> list[Verdict]:
        """Give each group the score of its best member."""
        best = np.maximum.reduceat(scores, self._groups)
        return list(zip(best.tolist(), self.group_truth.tolist(), strict=True))

    def verdicts(self, models: Sequence[SchemaModel]) -> list[list[Verdict]]:
        """Return what each model says of the groups."""
        described = describe(self.surface, self.schema, self.notes)
        return [self.grouped(m.scores(self.schema, *described).astype(float)) for m in models]


def played_spans(piece: Piece, matches: Ints) -> tuple[Floats, Floats]:
    """Return when each match starts and stops, in the first of its most compact readings."""
    notes = matches.reshape(len(matches), -1)
    onsets = piece.played[notes][:, None]  # by match, reading, note and pass
    nearest = abs(onsets - piece.played[notes[:, 0], :, None, None]).argmin(3, keepdims=True)
    onsets = np.take_along_axis(onsets, nearest, 3)[..., 0]
    start, stop = onsets.min(2), (onsets + piece.surface.duration[notes][:, None]).max(2)
    best = np.arange(len(notes)), (stop - start).round(4).argmin(1)
    return start[best], stop[best]


def candidates(piece: Piece) -> list[Candidates]:
    """Return the published candidates of a piece."""

    def both(labels: Labels) -> Ints:
        others = labels.published
        return labels.instances[:0] if others is None else np.vstack([labels.instances, others])

    return [
        Candidates(piece, schema, notes, len(labels.instances))
        for schema, labels in piece.labels.items()
        if len(notes := both(labels))
    ]


class ThesisClassifier:
    """Logistic regression on twelve features of balanced data, corrected for the prior."""

    def __init__(self, training: Sequence[Candidates]) -> None:
        true = [(one.schema, row) for one in training for row in one.profiles[one.truth]]
        self._usual = np.mean([row for _, row in true], axis=0)
        self._profiles = {
            schema: np.mean([row for own, row in true if own == schema], axis=0)
            for schema in dict(true)
        }
        table = np.hstack([self._table(one) for one in training])
        self._mean, self._scale = table.mean(1)[:, None], table.std(1)[:, None] + 1e-6
        truth = np.concatenate([one.truth for one in training])
        balance = np.where(truth, (~truth).sum() / truth.sum(), 1)
        examples = Examples((table - self._mean) / self._scale, truth, balance)
        self._weights = plain_regression(examples)
        groups = np.concatenate([one.group_truth for one in training])
        self._weights[-1] -= np.log(max((~groups).sum(), 1) / groups.sum())

    def verdicts(self, one: Candidates) -> list[Verdict]:
        """Return the log odds of each group."""
        table = (self._table(one) - self._mean) / self._scale
        return one.grouped(self._weights[:-1] @ table + self._weights[-1])

    def _table(self, one: Candidates) -> np.ndarray:
        profile = self._profiles.get(one.schema, self._usual)
        return np.vstack([one.table, np.linalg.norm(one.profiles - profile, axis=1)])
