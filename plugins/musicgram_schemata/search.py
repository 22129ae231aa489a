"""From matches to findings: of those of one family that overlap, only the best stands."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from musicgram_schemata.features import describe
from musicgram_schemata.model import SchemaModel
from musicgram_schemata.schemas import Schema
from musicgram_schemata.surface import Ints, Surface

LIKELY = 0.25
"""The least probability that is listed unless another is asked for."""


class Peak(NamedTuple):
    """A scored match, with the ranks of its first and last onset."""

    score: float
    first: int
    last: int
    schema: Schema
    notes: Ints


def peaks(
    surface: Surface,
    matches: Iterable[tuple[Schema, Ints]],
    models: Sequence[SchemaModel],
    floor: float,
) -> list[list[Peak]]:
    """Return for each model its findings that score at least `floor`, the best first."""
    found: list[list[Peak]] = [[] for _ in models]
    for schema, notes in matches:
        names, table = describe(surface, schema, notes)
        first, last = spans(surface, notes)
        for model, own in zip(models, found, strict=True):
            scores = model.scores(schema, names, table)
            good = np.flatnonzero(scores >= floor)
            good = good[np.argsort(-scores[good], kind="stable")]
            best = good[np.unique(first[good] * len(surface.rank) + last[good], True)[1]]
            columns = (column[best].tolist() for column in (scores, first, last))
            own += map(Peak, *columns, repeat(schema), notes[best], strict=False)
    return [_standing(own, len(surface.rank)) for own in found]


def spans(surface: Surface, matches: Ints) -> tuple[Ints, Ints]:
    """Return the ranks of each match's first and last onset."""
    return surface.rank[matches[:, 0].min(1)], surface.rank[matches[:, -1].max(1)]


def _standing(found: list[Peak], size: int) -> list[Peak]:
    """Drop each match that a better one of its family overlaps. One may start as another ends."""
    taken: dict[str, bytearray] = defaultdict(lambda: bytearray(size))
    standing = []
    for peak in sorted(found, key=lambda peak: -peak.score):
        if 1 not in (own := taken[peak.schema.family])[peak.first : peak.last]:
            own[peak.first : peak.last] = b"\1" * (peak.last - peak.first)
            standing.append(peak)
    return standing
