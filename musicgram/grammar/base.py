"""What a grammar is: functions from children to the rules that could have made them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from musicgram.errors import PluginError
from musicgram.files import PathLike
from musicgram.music.sheet import LeadSheet, sheet_of
from musicgram.music.symbols import harmonies
from musicgram.music.tree import Side
lazy from musicgram.grammar.product import Product

Choice = tuple[Hashable, Hashable]
"""A ``(context, outcome)`` pair. Outcomes that share a context share one distribution."""

Weights = Callable[[Any, Any], float]
"""A function from a context and an outcome to the natural log of that choice's probability."""

START = "start"
"""The parent in a start rule."""


Alphabet = Mapping[Hashable, Mapping[str, Any]]
"""Terminals, each with the fields of the `Chord` that it stands for."""


class Prior(NamedTuple):
    """The count that every outcome has before training, and `extra` counts for some choices."""

    base: float
    extra: Mapping[Choice, float] = {}


@dataclass(frozen=True, slots=True)
class Unfinished:
    """The category of a head and its nearest neighbours, within a rule of more children."""

    children: tuple[Hashable, ...]
    head: Side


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
    priors
        Other priors, by the names that ``--prior`` takes.
    trained
        A saved model of this grammar, used when the grammar is named. It is not inherited.
    sparse
        Whether only a few of its categories can cover any one span. The parser then lists those,
        which is quicker than a cell of all categories. With unary rules it has no effect.
    """

    prior: float = 0.1
    priors: Mapping[str, Prior] = {}
    trained: PathLike | None = None
    sparse: bool = False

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

    def unary(self, child: Any) -> Iterable[Rule]:
        """Yield the rules that rewrite a category into the category `child`. They may cycle."""
        return ()

    def start(self, category: Any) -> Iterable[Rule]:
        """Yield a rule from `START` if `category` may be the root. By default any may."""
        yield Rule(START)

    def outcomes(self, context: Any) -> int | None:
        """Return the number of outcomes that are possible in `context`, if it is known.

        Probabilities sum to 1 only if it is given. Otherwise every context is taken to have all
        the outcomes seen in training, and one more.
        """
        return None

    def outcomes_headed(self, context: Any, head: Side) -> int:
        """Return how many of those outcomes belong to rules with their head on one side.

        With it, probabilities still sum to 1 when heads are restricted or learned.
        """
        return 0

    def alphabet(self) -> Alphabet:
        """Return the terminals to generate from. By default, those of 12 roots in 12 forms."""
        chords = [harmony._asdict() for harmony in harmonies()]
        alphabet: dict[Hashable, Mapping[str, Any]] = {}
        for terminal, chord in zip(terminals_of(self, sheet_of(chords)), chords, strict=True):
            alphabet.setdefault(terminal, chord)
        return alphabet

    def describe(self, context: Any, outcome: Any) -> tuple[str, str]:
        """Put a choice in a musician's words, given in the form in which it is stored."""
        return str(context), str(outcome)

    @property
    def has_unary_rules(self) -> bool:
        """Whether it defines `unary`."""
        return type(self).unary is not Grammar.unary

    def __mul__(self, other: Grammar) -> Grammar:
        return Product(self, other)


def ask(method: Callable[..., Any], *children: Hashable) -> list[Rule]:
    """Return the rules with which a grammar's method answers. It may also return one, or None."""
    if len(children) == 1 and type(children[0]) is Unfinished:
        return []  # it is neither a root nor the child of a unary rule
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
