"""A logistic regression with weights that all schemata share, and more for each family."""

import math
from pathlib import Path

import msgspec
import numpy as np

from musicgram import ModelError
from musicgram.kit import PathLike, open_state, save_state
from musicgram_schemata.features import Table
from musicgram_schemata.schemas import Schema

_KIND, _MAKER = "schemata", "musicgram schemata train"
_LARGEST = 1e12  # scores are in single precision, and must not overflow


class SchemaModel(msgspec.Struct):
    """Says how likely a match is to be an instance.

    Attributes
    ----------
    features
        The mean and the standard deviation of each, by name.
    shared, families
        Weights for the features, and last a bias. A family's are added to those that are shared.
    variants
        A further bias for each variant, by its line in the lexicon.
    calibration
        The slope and the offset that turn the score of a finding into its log odds.
    """

    features: dict[str, tuple[float, float]]
    shared: list[float]
    families: dict[str, list[float]]
    variants: dict[str, float]
    calibration: tuple[float, float] = (1.0, 0.0)

    def __post_init__(self) -> None:
        rows = [self.shared, *self.families.values()]
        if not self.features or {len(row) for row in rows} != {len(self.features) + 1}:
            raise ValueError("its weights do not fit its features")
        scales = [self.calibration[0], *(scale for _, scale in self.features.values())]
        numbers = [*rows, *self.features.values(), list(self.variants.values()), self.calibration]
        if min(scales) < 1 / _LARGEST or not (abs(np.concatenate(numbers)) < _LARGEST).all():
            raise ValueError("a number is out of range")

    @classmethod
    def load(cls, path: PathLike | None = None) -> SchemaModel:
        """Read a saved model, or else the one that is shipped."""
        return open_state(path or Path(__file__).with_name("mozart.json"), _KIND, cls, _MAKER)

    def write(self, path: PathLike) -> Path:
        """Save it as JSON."""
        return save_state(path, _KIND, self)

    def standardised(self, names: list[str], table: Table) -> Table:
        """Return its features in standard deviations from their means, and at most three."""
        if unknown := self.features.keys() - names:
            raise ModelError(f"no feature is called {min(unknown)[:40]!r}. Upgrade musicgram.")
        mean, scale = np.array(list(self.features.values()), np.float32).T[..., None]
        table = table[[names.index(name) for name in self.features]]
        table -= mean
        table /= scale
        return table.clip(-3, 3, out=table)

    def scores(self, schema: Schema, names: list[str], table: Table) -> Table:
        """Return a score for each match of a schema, which it need not have seen."""
        weights = np.add(self.shared, self.families.get(schema.family, 0)).astype(np.float32)
        bias = weights[-1] + self.variants.get(str(schema), 0)
        return np.asarray(weights[:-1] @ self.standardised(names, table) + bias)

    def probability(self, score: float) -> float:
        """Return the probability of a finding whose best match has some score."""
        slope, offset = self.calibration
        return (1 + math.tanh((slope * score + offset) / 2)) / 2

    def score_for(self, probability: float) -> float:
        """Return the score that has some probability."""
        if not 0 < probability < 1:
            return math.inf if probability > 0 else -math.inf
        slope, offset = self.calibration
        return (math.log(probability / (1 - probability)) - offset) / slope

    def __repr__(self) -> str:
        return f"<SchemaModel: {len(self.features)} features, {len(self.variants)} variants>"
