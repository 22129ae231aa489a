"""What the parser has learned, as plain data."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from musicgram_protovoices.parser.pairs import Column, Table

type Weights = dict[str, Annotated[float, Meta(ge=-1e3, le=1e3)]]


class Tree(Struct, frozen=True, array_like=True):
    """A decision tree in pre-order. A leaf has the feature -1, and its value is a probability.

    Any other node leads to the next if its feature is at most its value, and else to `right`.
    """

    feature: list[int]
    value: list[Annotated[float, Meta(ge=-1e6, le=1e6)]]
    right: list[int]

    def predict(self, rows: Column) -> Column:
        """Return the probability for each row."""
        feature, value, right = np.array(self.feature), np.array(self.value), np.array(self.right)
        node, going = np.zeros(len(rows), int), np.arange(len(rows))
        while len(going := going[feature[node[going]] >= 0]):
            at = node[going]
            node[going] = np.where(rows[going, feature[at]] <= value[at], at + 1, right[at])
        return value[node]


class Learned(Struct, frozen=True):
    """The weights of readings, moves and pairs, the trees of pairs, and the pieces behind them."""

    readings: Weights
    unsplit: Weights
    unspread: Weights
    pairs: Weights
    columns: list[str]
    trees: list[Tree]
    seen: list[str]

    def __post_init__(self) -> None:
        for tree in self.trees:
            size = len(tree.feature)
            if not size or size != len(tree.value) or size != len(tree.right):
                raise ValueError("a tree is cut short")
            for node, (feature, right) in enumerate(zip(tree.feature, tree.right, strict=True)):
                if feature != -1 and not (0 <= feature < len(self.columns) and node < right < size):
                    raise ValueError("a tree leads nowhere")

    def link_probabilities(self, table: Table) -> Column:
        """Return, for each pair, the mean of what the trees and the logistic model say."""
        blank = np.zeros(len(table["unison"]))
        rows = np.column_stack([table.get(name, blank) for name in self.columns] or [blank])
        rows = rows.astype(np.float32)
        odds = sum((self.pairs.get(n, 0.0) * own for n, own in by_side(table).items()), blank)
        votes = sum((tree.predict(rows) for tree in self.trees), blank) / (len(self.trees) or 1)
        mean: Column = (votes + (1 + np.tanh(odds / 2)) / 2) / 2
        return mean


def by_side(table: Mapping[str, Column]) -> Table:
    """Add to the features of pairs a bias, and how each differs with the side of the parent."""
    side = table["parent is later"] - 0.5
    sided = {f"{name}, by side": column * side for name, column in table.items()}
    return {"bias": np.ones(len(side)), **table, **sided}
