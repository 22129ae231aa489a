"""Features of spans, and their numbering as the inputs of a network."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from musicgram.errors import ModelError, PluginError
from musicgram.parsing.semirings import Array

_MAX_INPUTS = 30_000


class Feature(NamedTuple):
    """One fact about every span, as a whole number from 0 to below `size`.

    Attributes
    ----------
    name
        A saved model finds its features by name.
    values
        One for each span. Those outside the range count as its nearest end.
    """

    name: str
    values: ArrayLike
    size: int

    @classmethod
    def binned(cls, name: str, values: ArrayLike, edges: Sequence[float]) -> Self:
        """Return the feature that says between which two `edges` each value lies."""
        return cls(name, np.searchsorted(edges, np.asarray(values)), len(edges) + 1)


Layout = dict[str, int]
"""The names of a model's features, in order, with their sizes."""


def layout_of(features: Iterable[Feature]) -> Layout:
    """Return the layout of the features that a plugin gave."""
    layout: Layout = {}
    for feature in features:
        if not isinstance(feature, Feature) or feature.name in layout or feature.size < 1:
            raise PluginError("yield each Feature(name, values, size) once, with a size above 0.")
        layout[feature.name] = int(feature.size)
    if not 0 < sum(layout.values()) <= _MAX_INPUTS:
        raise PluginError(f"the features' sizes must add up to between 1 and {_MAX_INPUTS:,}.")
    return layout


def encode(features: Iterable[Feature], layout: Layout, spans: int) -> Array:
    """Return, for each span and feature, which input is on. Features not in `layout` are unused."""
    rows = {name: row for row, name in enumerate(layout)}
    codes = np.empty((len(layout), spans), np.int16)
    for name, values, size in features:
        if name in rows and size == layout[name]:
            try:
                codes[rows.pop(name)] = np.minimum(np.maximum(values, 0), size - 1)
            except ValueError, TypeError:
                raise PluginError(
                    f"the feature {name!r} must have a number for each span."
                ) from None
    for name in rows:
        raise ModelError(
            f"the feature {name!r} has gone or changed its size. Train the model anew."
        )
    codes += np.cumsum([0, *layout.values()], dtype=np.int16)[:-1, None]
    return codes.T
