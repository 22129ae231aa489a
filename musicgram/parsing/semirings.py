"""Semirings: the questions that a chart can answer about all derivations of a sequence.

The value of a derivation is the `times` of the values of its choices, and the answer is the
`plus` of the values of all derivations.
"""

import math
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from musicgram.errors import ModelError
from musicgram.music.tree import Side, Tree

Array = NDArray[Any]

_EXACT: dict[object, Any] = {np.add: operator.add, np.multiply: operator.mul}


class Step(NamedTuple):
    """One rule application: `category` covers the terminals from `start` to before `end`.

    A unary rule has the span of the step after it. In a cyclic parse, `end` can lie in the repeat.
    """

    start: int
    end: int
    category: Hashable
    head: Side | None


def steps_of(*columns: Iterable[Any]) -> Iterator[Step]:
    """Make steps from their columns, in a third of the time that calling `Step` takes."""
    return map(partial(tuple.__new__, Step), zip(*columns, strict=True))


@dataclass(frozen=True, eq=False)
class Semiring[V]:
    """A kind of value, with a way to join alternatives and a way to join parts.

    If `plus` and `times` are NumPy ufuncs and there is no `step`, the array chart is used. Any
    other functions work on the general chart.

    Attributes
    ----------
    plus
        Joins alternative derivations.
    times
        Joins the parts of one derivation.
    zero
        The value of no derivation.
    one
        The value of making no choice.
    lift
        The value of one choice, from the natural log of its probability.
    step
        The value of a `Step`, for semirings that record structure. Steps are multiplied in the
        order of the leftmost derivation. The start rule is not a step.
    star
        The sum of all powers of a value, for unary rules that cycle. It is not needed if adding
        any value to `one` gives `one`.
    dtype
        The type of the arrays that hold the values.

    Examples
    --------
    The probability of the sequence as a plain number, which underflows on long ones:

    >>> probability = Semiring(np.add, np.multiply, zero=0.0, one=1.0, lift=np.exp)
    """

    plus: Callable[[V, V], V]
    times: Callable[[V, V], V]
    _: KW_ONLY
    zero: V
    one: V
    lift: Callable[[float], V]
    step: Callable[[Step], V] | None = None
    star: Callable[[V], V] | None = None
    dtype: DTypeLike = float

    @property
    def vectorised(self) -> bool:
        """Whether its operations work on whole arrays."""
        ufuncs = isinstance(self.plus, np.ufunc) and isinstance(self.times, np.ufunc)
        return ufuncs and self.step is None

    def on_values(self) -> tuple[Callable[[V, V], V], Callable[[V, V], V]]:
        """Return `plus` and `times` for single values. A bare ufunc would cut ints to 64 bits."""
        if not self.vectorised or self.dtype is not object:
            return self.plus, self.times
        both: tuple[Any, Any] = self.plus, self.times
        plus, times = (_EXACT.get(ufunc) or partial(ufunc, dtype=object) for ufunc in both)
        return plus, times

    def closure(self, cycle: V) -> V:
        """Return the value of going round a `cycle` any number of times."""
        if self.star:
            return self.star(cycle)
        if self.plus(self.one, cycle) != self.one:
            raise ModelError("unary rules cycle, so the sum has no end. Give the semiring a star.")
        return self.one


class Derivation:
    """One derivation and its `log_probability`, which is ``-inf`` if there is no derivation."""

    __slots__ = ("_parts", "log_probability")

    def __init__(self, log_probability: float, *parts: Step | Derivation) -> None:
        self.log_probability = log_probability
        self._parts = parts  # shared, not copied, so that joining costs the same at any length

    def steps(self) -> Iterator[Step]:
        """Yield its rule applications, each before those of its children."""
        waiting = [iter(self._parts)]
        while waiting:
            for part in waiting[-1]:
                if type(part) is Derivation:
                    waiting.append(iter(part._parts))
                    break
                yield part  # type: ignore[misc]
            else:
                waiting.pop()

    def tree(self, labels: Sequence[str]) -> Tree:
        """Return it as a tree whose leaves have these `labels`.

        Of a chain of unary rules, the top category is kept. A cyclic parse starts at its root's
        first terminal.
        """
        steps, built = list(self.steps()), list[Tree]()
        cyclic = steps[0].end > len(labels)
        offset = steps[0].start if cyclic else 0
        for start, end, category, head in reversed(steps):
            first = (start - offset) % len(labels) if cyclic else start
            span = first, first + end - start
            if built and built[-1].span == span:
                built[-1].category = category
            elif end - start == 1:
                built.append(Tree(labels[start], span, first, (), category))
            else:
                children = built.pop(), built.pop()
                main = children[head != "left"]
                built.append(Tree(main.label, span, main.head, children, category))
        return built[0]

    def __repr__(self) -> str:
        return f"<Derivation with log-probability {self.log_probability:.4f}>"


def _possible(log_probability: float) -> bool:
    return log_probability > -math.inf


def _one_if_possible(log_probability: float) -> int:
    return int(_possible(log_probability))


class Endless:
    """Infinity as a count: it takes in integers of any size, and none of it is still none."""

    def __add__(self, other: object) -> Endless:
        return self

    def __mul__(self, other: object) -> Endless | int:
        return self if other else 0

    __radd__, __rmul__ = __add__, __mul__


def _endless(count: int) -> Any:
    return Endless() if count else 1


def _geometric(probability: float) -> float:
    if probability >= 1:
        raise ModelError("unary rules cycle with certainty. Give each of those rules a choice.")
    return 1 / (1 - probability)


def _log_geometric(log_probability: float) -> float:
    return math.log(_geometric(math.exp(min(log_probability, 0))))


def _better(first: Derivation, second: Derivation) -> Derivation:
    return second if second.log_probability > first.log_probability else first


def _joined(first: Derivation, second: Derivation) -> Derivation:
    return Derivation(first.log_probability + second.log_probability, first, second)


def _recorded(step: Step) -> Derivation:
    return Derivation(0.0, step)


RECOGNITION: Semiring[bool] = Semiring(
    np.logical_or, np.logical_and, zero=False, one=True, lift=_possible, dtype=bool
)
"""Whether there is a derivation."""

COUNT: Semiring[int] = Semiring(
    np.add, np.multiply, zero=0, one=1, lift=_one_if_possible, star=_endless, dtype=object
)
"""The exact number of derivations, or infinity if unary rules cycle."""

PROBABILITY: Semiring[float] = Semiring(
    np.add, np.multiply, zero=0.0, one=1.0, lift=math.exp, star=_geometric
)
"""The summed probability itself, which needs scaling on long sequences."""

INSIDE: Semiring[float] = Semiring(
    np.logaddexp, np.add, zero=-math.inf, one=0.0, lift=float, star=_log_geometric
)
"""The natural log of the summed probability of all derivations."""

VITERBI: Semiring[float] = Semiring(np.maximum, np.add, zero=-math.inf, one=0.0, lift=float)
"""The natural log of the probability of the best derivation."""

BEST: Semiring[Derivation] = Semiring(
    _better, _joined, zero=Derivation(-math.inf), one=Derivation(0.0), lift=Derivation,
    step=_recorded,
)  # fmt: skip
"""The best derivation.

Of equals, it is the one whose root category comes first in the sequence; then, from the root
down, the one that splits furthest to the right.
"""
