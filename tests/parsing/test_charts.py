"""Both charts against enumeration, on random grammars of every shape."""

import math
import random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import musicgram as mg
from helpers import every_derivation, log_probability
from musicgram.parsing import parser as parser_module

WEAKEST = mg.Semiring(np.maximum, np.minimum, zero=0.0, one=1.0, lift=np.exp)
CHOICES = mg.Semiring(np.minimum, np.add, zero=math.inf, one=0.0, lift=lambda _: 1.0)


class Seeded(mg.Grammar):
    def __init__(self, seed):
        self.seed = seed

    def dice(self, *question):
        return random.Random(repr((self.seed, question)))

    def start(self, category):
        for copy in range(self.dice("start", category).choice([0, 1, 1, 1, 1, 2])):
            yield mg.Rule(mg.START, ("start", (category, copy)))


class Dense(Seeded):
    """Any parent, some pairs with no rule, and some rules twice."""

    def rules(self, *question):
        dice = self.dice(*question)
        for copy in range(dice.choice([0, 1, 1, 1, 2])):
            head = dice.choice([None, None, "left", "right"]) if len(question) > 1 else None
            choices = [(i, (question, copy)) for i in range(dice.randrange(3))]
            yield mg.Rule(dice.choice("XYZ"), *choices, head=head)

    def leaf(self, terminal):
        return self.rules(terminal)

    def combine(self, left, right):
        return self.rules(left, right)


class Headed(Seeded):
    def leaf(self, terminal):
        yield mg.Rule(terminal, (terminal, "stop"))

    def combine(self, left, right):
        yield mg.Rule(right, (right, ("right", left)), head="right")
        if left != right:
            yield mg.Rule(left, (left, ("left", right)), head="left")


class RightHeaded(Headed):
    def combine(self, left, right):
        yield mg.Rule(right, (right, left), head="right")


class LeftHeaded(Headed):
    def combine(self, left, right):
        yield mg.Rule(left, (left, right), head="left")


class Sums(Headed):
    def combine(self, left, right):
        yield mg.Rule(left + right, (None, (left, right)))


class Differences(Headed):
    """One rule for each pair, yet a span's category depends on how it is split."""

    def combine(self, left, right):
        yield mg.Rule((left - right) % 3, (None, (left, right)))


class Unbounded(Headed):
    def combine(self, left, right):
        yield mg.Rule(2 * left + 3 * right + 1, (None, left % 2))


SHAPES = [Dense, Headed, RightHeaded, LeftHeaded, Sums, Differences]


@st.composite
def problems(draw, shapes=SHAPES, longest=5):
    factors = [shape(draw(st.integers(0, 50))) for shape in draw(_some(st.sampled_from(shapes), 3))]
    symbols = st.integers(1, 3)
    single = len(factors) == 1 and draw(st.booleans())
    terminals = draw(_some(symbols if single else st.tuples(*[symbols] * len(factors)), longest))
    dice = Dense(draw(st.integers(0, 50))).dice
    # Few different weights make ties, and some choices are impossible.
    levels = draw(
        st.sampled_from([[-1.0], [-0.5, -1.25, -3.0], [-0.1, -0.7, -2.3] * 5 + [-math.inf]])
    )

    def weights(*choice):
        return dice(choice).choice(levels)

    return factors[0] if single else mg.Product(*factors), terminals, weights


def _some(elements, most):
    return st.integers(1, most).flatmap(lambda n: st.lists(elements, min_size=n, max_size=n))


def check_against_enumeration(problem, fast):
    grammar, terminals, weights = problem
    parser = mg.Parser(grammar, weights)
    assume(mg.Parser(grammar).parse(terminals, mg.COUNT, fast=False) < 3000)
    everything = every_derivation(grammar, terminals)
    listed = [(log_probability(d, weights), d) for d in everything]
    possible = [(score, d) for score, d in listed if score > -math.inf]
    top = max((score for score, _ in listed), default=-math.inf)

    def ask(semiring):
        return parser.parse(terminals, semiring, fast=fast)

    assert ask(mg.RECOGNITION) == bool(possible)
    assert ask(mg.COUNT) == len(possible)
    assert math.exp(ask(mg.INSIDE)) == pytest.approx(sum(math.exp(s) for s, _ in listed), 1e-8, 0)
    assert ask(mg.VITERBI) == pytest.approx(top)
    weakest = [min([0, *(weights(*choice) for choice in d.choices)]) for d in everything]
    assert ask(WEAKEST) == pytest.approx(math.exp(max(weakest, default=-math.inf)))
    assert ask(CHOICES) == min((len(d.choices) for d in everything), default=math.inf)
    best = ask(mg.BEST)
    assert best.log_probability == pytest.approx(top)
    if possible:
        assert tuple(best.steps()) in {d.steps for score, d in possible if score > top - 1e-8}


@settings(max_examples=150)
@given(problems())
def test_general_chart_agrees_with_enumeration(problem):
    check_against_enumeration(problem, fast=False)


@settings(max_examples=300)
@given(problems())
def test_array_chart_agrees_with_enumeration(each_engine, problem):
    check_against_enumeration(problem, fast=True)


@settings(max_examples=60)
@given(problems(longest=11))
def test_array_chart_agrees_with_general_chart_on_longer_sequences(each_engine, problem):
    grammar, terminals, weights = problem
    parser = mg.Parser(grammar, weights)
    for semiring in (mg.COUNT, mg.VITERBI):
        assert parser.parse(terminals, semiring) == parser.parse(terminals, semiring, fast=False)
    inside = parser.parse(terminals, mg.INSIDE, fast=False)
    assert parser.parse(terminals, mg.INSIDE) == pytest.approx(inside)


@given(problems([Headed, Sums], longest=9))
def test_ties_break_alike_on_both_charts(each_engine, problem):
    grammar, terminals, weights = problem
    assume(sum(isinstance(f, Headed) and not isinstance(f, Sums) for f in _factors(grammar)) < 2)
    parser = mg.Parser(grammar, weights)
    parser.parse(terminals[::-1], mg.BEST)  # what was parsed before must not matter
    fast, general = (parser.parse(terminals, mg.BEST, fast=fast) for fast in (True, False))
    if general.log_probability > -math.inf:
        assert list(fast.steps()) == list(general.steps())


def _factors(grammar):
    return getattr(grammar, "factors", [grammar])


@pytest.mark.parametrize("shape", SHAPES)
def test_usual_shapes_never_reach_the_general_chart(shape, monkeypatch):
    monkeypatch.delattr(parser_module, "general_parse")
    terminals = [(1, 2), (2, 1), (3, 1), (1, 2)]
    grammar = shape(1) * Sums(1)
    count = mg.parse(grammar, terminals, semiring=mg.COUNT)
    assert count == len(every_derivation(grammar, terminals))


def test_grammar_with_endless_categories_falls_back_to_the_general_chart():
    grammar, terminals = Unbounded(0), [1, 2, 3, 1, 2]
    assert mg.parse(grammar, terminals, semiring=mg.COUNT) == len(
        every_derivation(grammar, terminals)
    )
