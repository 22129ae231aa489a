"""What an evaluator is given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from musicgram.learning.model import Model
from musicgram.music.sheet import LeadSheet
from musicgram.music.tree import Tree


@dataclass(frozen=True)
class Trial:
    """One model on one tune. An evaluator is a function from a trial to a number.

    Attributes
    ----------
    sheet
        The chords to analyse.
    reference
        The tree that the corpus gives them.
    """

    model: Model
    sheet: LeadSheet
    reference: Tree

    @cached_property
    def estimate(self) -> Tree:
        """The model's tree. If it has none, an evaluator that asks for it scores 0."""
        return self.model.predict(self.sheet)


Evaluator = Callable[[Trial], float]
