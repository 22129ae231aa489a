"""Grammars whose categories are chords (Harasim 2020, section 8.1).

Any chord may stand for itself, be doubled, or take any other chord on its left or its right.
Which of those are likely is all left to learning.
"""

from abc import abstractmethod
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any

from musicgram import FORMS, START, Grammar, Harmony, Rule

_MODELS = Path(__file__).parent / "models"


class ChordGrammar(Grammar):
    """Headed rules over chords. A subclass says what a category is and which rules are alike."""

    roots: int
    """The number of different roots that the grammar tells apart."""

    @abstractmethod
    def category(self, chord: Harmony) -> Hashable:
        """Return the category of a chord."""

    @abstractmethod
    def context(self, head: Any) -> Hashable:
        """Return what the choice of a rule for `head` depends on."""

    @abstractmethod
    def relation(self, head: Any, dependent: Any) -> tuple[Hashable, ...]:
        """Return what `dependent` is, seen from `head`."""

    def leaf(self, terminal: Harmony) -> Iterator[Rule]:
        category = self.category(terminal)
        yield Rule(category, (self.context(category), "stop"))

    def combine(self, left: Any, right: Any) -> Iterator[Rule]:
        if left == right:
            yield Rule(right, (self.context(right), "double"))
            return
        yield Rule(
            right, (self.context(right), ("right", *self.relation(right, left))), head="right"
        )
        yield Rule(left, (self.context(left), ("left", *self.relation(left, right))), head="left")

    def start(self, category: Any) -> Iterator[Rule]:
        yield Rule(START, (START, category))

    def outcomes(self, context: Any) -> int:
        chords = self.roots * len(FORMS)
        return chords if context == START else 2 + 2 * (chords - 1)


class TpcGrammar(ChordGrammar):
    """Chords as they are spelled. Each has its own rules, so no key learns from another."""

    roots = 21  # each letter flat, natural and sharp
    trained = _MODELS / "tpc.json"

    def category(self, chord: Harmony) -> Harmony:
        return chord

    def context(self, head: Harmony) -> Harmony:
        return head

    def relation(self, head: Harmony, dependent: Harmony) -> tuple[Harmony]:
        return (dependent,)


class PcGrammar(ChordGrammar):
    """Chords as a pitch class and a form. Rules go by interval, so they hold in every key."""

    roots = 12
    trained = _MODELS / "pc.json"

    def category(self, chord: Harmony) -> tuple[int, str]:
        return chord.root.pc, chord.form

    def context(self, head: tuple[int, str]) -> str:
        return head[1]

    def relation(self, head: tuple[int, str], dependent: tuple[int, str]) -> tuple[int, str]:
        return (dependent[0] - head[0]) % 12, dependent[1]


TPC = TpcGrammar()
PC = PcGrammar()
