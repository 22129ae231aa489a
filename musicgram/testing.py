"""Checks for the authors of plugins. Each raises an AssertionError that says what to mend."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from musicgram.errors import MusicgramError
from musicgram.grammar.base import Choice, Grammar, Rule, ask, terminals_of
from musicgram.importers.sheets.text import read_chords
from musicgram.learning.counts import plain
from musicgram.parsing.parser import Parser
from musicgram.parsing.semirings import INSIDE, Semiring, Step

_PROGRESSIONS = ("C", "G7 | C", "Dm7 G7 | Cmaj7", "F6 | Gm7 Gb7 | F6", "Bm7b5 | E7 | Am | Am")
_LONGEST = 7


def check_grammar(grammar: Grammar, sequences: Iterable[Sequence[Hashable]] | None = None) -> None:
    """Check a grammar's answers, and compare the parser with trying each bracketing in turn.

    Parameters
    ----------
    sequences
        Some sequences of up to seven terminals. By default, those of a few cadences.
    """
    try:
        if sequences is None:
            sequences = [terminals_of(grammar, read_chords(text)) for text in _PROGRESSIONS]
        tried = [list(sequence) for sequence in sequences]
        if not tried or not all(0 < len(sequence) <= _LONGEST for sequence in tried):
            raise AssertionError(f"Give some sequences of 1 to {_LONGEST} terminals.")
        watch = _Watch(grammar)
        totals = [watch.probability(sequence) for sequence in tried]
        watch.check_choices()
        if not any(totals):
            raise AssertionError(
                f"The grammar derives none of the sequences, such as {tried[-1]}. Check that "
                "leaf() gives categories that combine() and start() take, or pass other sequences."
            )
        parser = Parser(grammar, _weight)
        for sequence, total in zip(tried, totals, strict=True):
            if not math.isclose(math.exp(parser.parse(sequence, INSIDE)), total, rel_tol=1e-6):
                raise AssertionError(
                    f"The parser and brute force disagree on {sequence}. The parser takes equal "
                    "values for one, so categories and terminals that are equal must have the "
                    "same rules: mind 1 and True, and fields that == leaves out."
                )
    except MusicgramError as error:
        raise AssertionError(str(error)) from error


def _weight(*choice: Hashable) -> float:
    return random.Random(repr(plain(choice))).uniform(-5, -3)


class _Watch:
    """Asks a grammar everything anew, and checks what it answers."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._choices: dict[Choice, None] = {}

    def probability(self, sequence: Sequence[Hashable]) -> float:
        return math.fsum(
            value * weight
            for cell in self._bracketings(sequence)
            for category, value in cell.items()
            for _, weight in self._ask("start", category)
        )

    def check_choices(self) -> None:
        stored: dict[Hashable, Choice] = {}
        for choice in self._choices:
            if (other := stored.setdefault(plain(choice), choice)) != choice:
                raise AssertionError(
                    f"The choices {other} and {choice} are stored alike, so they would share their "
                    "counts. Have str() tell them apart."
                )
        for context, met in Counter(context for context, _ in self._choices).items():
            if (declared := self._grammar.outcomes(context)) is not None and declared < met:
                raise AssertionError(
                    f"outcomes({context!r}) is {declared}, but the rules choose among at least "
                    f"{met} outcomes there. Count them all."
                )

    def _bracketings(self, sequence: Sequence[Hashable]) -> Iterator[dict[Hashable, float]]:
        """Yield, for each bracketing, the probability that each category derives it."""
        if len(sequence) == 1:
            yield self._closed(self._ask("leaf", sequence[0]))
        for split in range(1, len(sequence)):
            parts = self._bracketings(sequence[:split]), self._bracketings(sequence[split:])
            for lefts, rights in product(*parts):
                yield self._closed(
                    (parent, weight * lefts[left] * rights[right])
                    for left, right in product(lefts, rights)
                    for parent, weight in self._ask("combine", left, right)
                )

    def _closed(self, terms: Iterable[tuple[Hashable, float]]) -> dict[Hashable, float]:
        """Add up the terms, and then ever longer chains of unary rules above them."""
        sums: dict[Hashable, float] = defaultdict(float)
        for _ in range(200):
            last: dict[Hashable, float] = defaultdict(float)
            for category, value in terms:
                last[category] += value
                sums[category] += value
            if len(sums) > 10_000:
                break
            growing = [child for child in last if last[child] > 1e-9 * sums[child]]
            terms = [
                (p, w * last[child]) for child in growing for p, w in self._ask("unary", child)
            ]
            if not terms:
                return sums
        raise AssertionError(
            f"unary() leads on for ever, as through {next(iter(last))!r}. Its rules must come back "
            "to categories that they have given before, and each rule of a cycle needs a choice."
        )

    def _ask(self, method: str, *children: Hashable) -> list[tuple[Hashable, float]]:
        def call() -> str:
            return f"{method}({', '.join(map(repr, children))})"

        try:
            rules, again = (ask(getattr(self._grammar, method), *children) for _ in range(2))
        except MusicgramError:
            raise
        except Exception as error:
            raise AssertionError(f"{call()} raised {type(error).__name__}: {error}") from error
        facts = Counter(map(_facts, rules))
        if facts != Counter(map(_facts, again)):
            raise AssertionError(
                f"{call()} gave {rules} and then {again}. The parser asks once and remembers, so "
                "the answer must depend on the arguments alone, and categories must compare equal."
            )
        if len(facts) < len(rules):
            raise AssertionError(
                f"{call()} gave one rule twice, which doubles its weight: {rules}."
            )
        self._choices |= dict.fromkeys(choice for rule in rules for choice in rule.choices)
        return [(r.parent, math.exp(sum(_weight(*c) for c in r.choices))) for r in rules]


def _facts(rule: Rule) -> Hashable:
    return rule.parent, rule.choices, rule.head


_LAWS: dict[str, Callable[..., tuple[Any, Any]]] = {
    "plus(zero, a) must be a": lambda s, a, b, c: (s.plus(s.zero, a), a),
    "times(one, a) must be a": lambda s, a, b, c: (s.times(s.one, a), a),
    "times(a, one) must be a": lambda s, a, b, c: (s.times(a, s.one), a),
    "times(zero, a) must be zero": lambda s, a, b, c: (s.times(s.zero, a), s.zero),
    "times(a, zero) must be zero": lambda s, a, b, c: (s.times(a, s.zero), s.zero),
    "plus(a, b) must be plus(b, a), as alternatives come in any order": lambda s, a, b, c: (
        s.plus(a, b),
        s.plus(b, a),
    ),
    "plus(plus(a, b), c) must be plus(a, plus(b, c))": lambda s, a, b, c: (
        s.plus(s.plus(a, b), c),
        s.plus(a, s.plus(b, c)),
    ),
    "times(times(a, b), c) must be times(a, times(b, c))": lambda s, a, b, c: (
        s.times(s.times(a, b), c),
        s.times(a, s.times(b, c)),
    ),
    "times(a, plus(b, c)) must be plus(times(a, b), times(a, c)), as a chart adds up a span's "
    "trees before it uses them": lambda s, a, b, c: (
        s.times(a, s.plus(b, c)),
        s.plus(s.times(a, b), s.times(a, c)),
    ),
    "times(plus(b, c), a) must be plus(times(b, a), times(c, a))": lambda s, a, b, c: (
        s.times(s.plus(b, c), a),
        s.plus(s.times(b, a), s.times(c, a)),
    ),
}


def check_semiring(
    semiring: Semiring[Any], equal: Callable[[Any, Any], bool] | None = None
) -> None:
    """Check the laws of a semiring, and compare the parser with listing every derivation.

    Parameters
    ----------
    equal
        Tells whether two values are the same. By default ``==``, with a tolerance for floats.
    """
    same = equal or _close
    values = [semiring.lift(math.log(probability)) for probability in (0.5, 0.3, 0.07)]
    values.append(semiring.plus(values[0], semiring.times(values[1], values[2])))
    for (law, sides), (a, b, c) in product(_LAWS.items(), product(values, repeat=3)):
        one, other = sides(semiring, a, b, c)
        if not same(one, other):
            raise AssertionError(f"{law}. With a={a!r}, b={b!r}, c={c!r}: {one!r} and {other!r}.")
    for a in values[:3] if semiring.star else ():
        star = semiring.closure(a)
        if not same(star, again := semiring.plus(semiring.one, semiring.times(a, star))):
            raise AssertionError(
                f"star(a) must be plus(one, times(a, star(a))). With a={a!r}: "
                f"{star!r} and {again!r}."
            )
    for text, fast in product(("a", "ab", "abba"), (False, True)):
        listed = reduce(semiring.plus, (v for _, v in _listed(semiring, text, 0)), semiring.zero)
        parsed = Parser(_Headed(), _weight).parse(text, semiring, fast=fast)
        if not same(parsed, listed):
            raise AssertionError(
                f"On {len(text)} terminals, the parser gives {parsed!r}, and listing every "
                f"derivation gives {listed!r}. Check that dtype holds the values whole, and that "
                "plus and times make new values and do not change their arguments."
            )


class _Headed(Grammar):
    def leaf(self, terminal: str) -> Iterator[Rule]:
        yield Rule(terminal, (terminal, "stop"))

    def combine(self, left: str, right: str) -> Iterator[Rule]:
        yield Rule(left, (left, right), head="left")
        yield Rule(right, (right, left.upper()), head="right")


def _listed(semiring: Semiring[Any], text: str, start: int) -> Iterator[tuple[Hashable, Any]]:
    """Yield the category and the value of every derivation of `text` in `_Headed`."""

    def applied(rule: Rule, *children: Any) -> tuple[Hashable, Any]:
        step = Step(start, start + len(text), rule.parent, rule.head)
        first = semiring.step(step) if semiring.step else semiring.one
        own = semiring.lift(_weight(*rule.choices[0]))
        return rule.parent, reduce(semiring.times, [own, *children], first)

    if len(text) == 1:
        yield from map(applied, _Headed().leaf(text))
    for split in range(1, len(text)):
        parts = (
            _listed(semiring, text[:split], start),
            _listed(semiring, text[split:], start + split),
        )
        for (left, first), (right, second) in product(*parts):
            yield from (applied(rule, first, second) for rule in _Headed().combine(left, right))  # type: ignore[arg-type]


def _close(one: Any, other: Any) -> bool:
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        return len(one) == len(other) and all(map(_close, one, other, strict=True))
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_close(one[key], other[key]) for key in one)
    if isinstance(one, float | np.floating | np.ndarray):
        return bool(np.allclose(one, other, rtol=1e-7, atol=1e-9))
    return bool(one == other)
