"""What a grammar is: three functions from children to the rules that could have made them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from musicgram.errors import PluginError
from musicgram.files import PathLike
from musicgram.music.sheet import LeadSheet
from musicgram.music.tree import Side

Choice = tuple[Hashable, Hashable]
"""A ``(context, outcome)`` pair. Outcomes that share a context share one distribution."""

Weights = Callable[[Any, Any], float]
"""A function from a context and an outcome to the natural log of that choice's probability."""

START = "start"
"""The parent in a start rule."""


class Rule:
    """One way to rewrite `parent` into the children that the grammar was asked about.

    Parameters
    ----------
    parent
        Any hashable value.
    *choices
        The ``(context, outcome)`` pairs that were chosen in applying the rule. Its probability is
        the product of theirs, so a rule with no choices is certain.
    head
        Which of two children is the head. A rule that names none agrees with any head in a
        product or in training, and is otherwise right-headed.

    Examples
    --------
    A major chord is prepared by a dominant seventh chord seven semitones above it.

    >>> Rule("C", ("major", (7, "7")), head="right")
    Rule('C', ('major', (7, '7')), head='right')
    """

    __slots__ = ("choices", "head", "parent")

    def __init__(self, parent: Hashable, *choices: Choice, head: Side | None = None) -> None:
        for choice in choices:
            if not isinstance(choice, tuple) or len(choice) != 2:
                raise PluginError(f"a rule's choice is a (context, outcome) pair, not {choice!r}.")
        if head not in (None, "left", "right"):
            raise PluginError(f"a rule's head is 'left', 'right' or None, not {head!r}.")
        try:
            hash((parent, choices))
        except TypeError as error:
            raise PluginError(f"a rule holds an {error}. Use tuples and frozensets.") from None
        self.parent = parent
        self.choices = choices
        self.head = head

    def __repr__(self) -> str:
        head = [f"head={self.head!r}"] if self.head else []
        return f"Rule({', '.join([*map(repr, (self.parent, *self.choices)), *head])})"


class Grammar(ABC):
    """A context-free grammar whose categories are any hashable values.

    Each method yields the rules that fit its arguments, or nothing. The answers must depend on the
    arguments alone: the parser asks each question once and remembers the answer.

    Attributes
    ----------
    prior
        The count that every outcome has before training.
    trained
        A saved model of this grammar, used when the grammar is named. It is not inherited.
    """

    prior: float = 0.1
    trained: PathLike | None = None

    def __init_subclass__(cls) -> None:
        cls.trained = cls.__dict__.get("trained")  # another grammar's counts would not fit

    def terminals(self, sheet: LeadSheet) -> Sequence[Hashable]:
        """Return what the grammar sees of each chord. By default, its `Harmony`."""
        return [chord.harmony for chord in sheet.chords]

    @abstractmethod
    def leaf(self, terminal: Any) -> Iterable[Rule]:
        """Yield the rules that rewrite a category into `terminal`."""

    @abstractmethod
    def combine(self, left: Any, right: Any) -> Iterable[Rule]:
        """Yield the rules that rewrite a category into the categories `left` and `right`."""

    def start(self, category: Any) -> Iterable[Rule]:
        """Yield a rule from `START` if `category` may be the root. By default any may."""
        yield Rule(START)

    def outcomes(self, context: Any) -> int | None:
        """Return the number of outcomes that are possible in `context`, if it is known.

        Probabilities sum to 1 only if it is given. Otherwise every context is taken to have all
        the outcomes seen in training, and one more.
        """
        return None

    def __mul__(self, other: "Grammar") -> "Grammar":
        from musicgram.grammar.product import Product

        return Product(self, other)


def ask(method: Callable[..., Any], *children: Hashable) -> list[Rule]:
    """Return the rules with which a grammar's method answers. It may also return one, or None."""
    answer = method(*children)
    if answer is None:
        return []
    rules = list(answer) if hasattr(answer, "__iter__") else [answer]
    for rule in rules:
        if not isinstance(rule, Rule):
            raise PluginError(f"{method.__qualname__} gave {rule!r}. Yield Rule(parent, ...).")
    return rules


def terminals_of(grammar: Grammar, sheet: LeadSheet) -> Sequence[Hashable]:
    """Return a grammar's terminals for `sheet`, having checked that each chord has one."""
    terminals = list(grammar.terminals(sheet))
    if len(terminals) != len(sheet.chords):
        counts = f"{len(terminals)} for {len(sheet.chords)} chords"
        raise PluginError(f"{grammar.terminals.__qualname__} gave {counts}. Give one for each.")
    return terminals
