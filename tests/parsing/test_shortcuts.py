"""The charts of headed and of dense grammars, against the others."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import musicgram as mg
from grammars import Headed, Seeded, problems
from musicgram.parsing.charts import engine
from musicgram.parsing.charts.arrays import ArrayChart
from musicgram.parsing.charts.dense import DenseChart


class Twice(Headed):
    """Some pairs have no rule, and some have several for one parent, with other heads."""

    def combine(self, left, right):
        dice = self.dice(left, right)
        for copy in range(dice.choice([0, 1, 2, 2, 3])):
            head = dice.choice([None, "left", "right"])
            yield mg.Rule(dice.choice([left, right]), (copy, (left, right)), head=head)


class Full(Seeded):
    """Most pairs of eight categories have most parents."""

    categories = 8

    def rules(self, *question):
        dice = self.dice(*question)
        parents = [dice.randrange(self.categories) for _ in range(9)]
        return [mg.Rule(parent, (parent, (question, n))) for n, parent in enumerate(parents)]

    leaf = combine = rules


@pytest.fixture(scope="module", autouse=True)
def compiling():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine, "ITEMS_BEFORE_COMPILING", 0)
        yield


def singles(shapes):
    return st.tuples(
        problems(shapes), st.lists(st.lists(st.integers(1, 4), min_size=1, max_size=9))
    )


def parser_of(problem):
    grammar, _, weights = problem
    return mg.Parser(getattr(grammar, "factors", [grammar])[0], weights)


@settings(max_examples=120)
@given(singles([Headed, Twice]))
def test_headed_grammars(drawn):
    parser = parser_of(drawn[0])
    for terminals in drawn[1][:4]:
        fast, general = (parser.parse(terminals, mg.BEST, fast=fast) for fast in (True, False))
        assert fast.log_probability == general.log_probability
        if general.log_probability > -math.inf:
            assert list(fast.steps()) == list(parser.best(parser.plan(terminals)).steps())
        inside = parser.parse(terminals, mg.INSIDE, fast=False)
        assert parser.parse(terminals, mg.INSIDE) == pytest.approx(inside)


@settings(max_examples=20)
@given(singles([Full]))
def test_dense_grammars(drawn):
    parser, sequences, expected = parser_of(drawn[0]), [], Counter()
    for terminals in [[1, 2, 3], *(own[:5] for own in drawn[1][:4])]:
        inside = parser.parse(terminals, mg.INSIDE, fast=False)
        assert parser.parse(terminals, mg.INSIDE) == pytest.approx(inside)
        if inside > -math.inf:
            sequences.append(terminals)
            expected.update(parser.parse(terminals, mg.EXPECTED_COUNTS))
    assert parser.expected_counts(sequences) == pytest.approx(dict(expected))


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 6, 9, 14, 150])
@pytest.mark.parametrize("categories", [8, 11])
def test_dense_expectations(size, categories):
    grammar, rng = Full(size), np.random.default_rng(size)
    grammar.categories = categories
    plan = mg.Parser(grammar).plan(rng.integers(1, 5, size).tolist())
    for _ in range(2):  # the second weights must not be taken for the first
        logs = rng.normal(-6, 2, len(plan.parts[0].rules))
        dense, usual = DenseChart.of(plan, logs), ArrayChart(plan, mg.INSIDE, logs, outside=True)
        assert dense.total == pytest.approx(usual.total)
        for own, expected in zip(dense.expectations, usual.expectations, strict=True):
            np.testing.assert_allclose(own, expected, rtol=1e-9, atol=1e-15)


def test_a_dense_grammar_can_be_sampled():
    parser = mg.Parser(Full(1), lambda *_: -1.0)
    assert next(parser.parse([1, 2, 3], mg.sampling())).log_probability == pytest.approx(-6)


def test_a_headed_grammar_needs_no_plan(monkeypatch):
    parser = mg.Parser(Headed(1), lambda *_: -1.0)
    monkeypatch.setattr(parser._planner, "plan", None)
    assert parser.parse([3, 1, 2, 2], mg.INSIDE) > -math.inf
    assert parser.parse([3, 1, 2, 2], mg.BEST).log_probability > -math.inf


@pytest.mark.parametrize("shape", [Headed, Full])
@pytest.mark.parametrize("weight", [-900.0, -100.0, -70.0, 70.0, 100.0, 900.0])
def test_extreme_weights_lose_nothing(shape, weight):
    parser, terminals = mg.Parser(shape(1), lambda *_: weight), [1, 2, 3] * 4
    expected = math.log(parser.parse(terminals, mg.COUNT)) + 24 * weight
    assert parser.parse(terminals, mg.INSIDE) == pytest.approx(expected)
