"""The scored chart against a list of every tree, and against the general chart."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import musicgram as mg
from helpers import every_derivation, log_probability
from musicgram.music.constraints import Arc, Group, check_constraints
from musicgram.parsing.scored import chart
from musicgram.parsing.scored.forest import Forest
from musicgram.parsing.scored.inside import Inside
from musicgram.parsing.scored.passages import pool_repeats
from musicgram.parsing.scored.questions import parse_scores
from musicgram.parsing.scored.scores import ScoredGrammar, Scores


def random_scores(size, seed, spread=2):
    rng = np.random.default_rng(seed)
    return Scores(*(rng.normal(0, spread, table.shape) for table in Scores.zeros(size)))


def chords(size):
    return mg.read_chords("C " * size).chords


def listed(scores):
    """Return every tree with its score."""
    size = len(scores.arcs)
    return [
        (
            mg.Derivation(0, *(mg.Step(*step) for step in one.steps)).tree(["C"] * size),
            log_probability(one, scores.weigh),
        )
        for one in every_derivation(ScoredGrammar(), range(size))
    ]


@st.composite
def problems(draw):
    size = draw(st.integers(1, 6))
    place = st.integers(0, size - 1)
    groups = st.tuples(place, place).map(lambda ends: Group(min(ends), max(ends) + 1))
    arcs = st.builds(Arc, place, place)
    return random_scores(size, draw(st.integers(0, 999))), draw(st.lists(groups | arcs, max_size=3))


def meets(tree, constraint):
    if isinstance(constraint, Arc):
        return tree.heads[constraint.dependent] == constraint.head
    return constraint in [node.span for node in tree.walk()]


@given(problems())
def test_forest_agrees_with_listing_every_tree(problem):
    scores, constraints = problem
    size = len(scores.arcs)
    trees = [pair for pair in listed(scores) if all(meets(pair[0], c) for c in constraints)]

    def make():
        check_constraints(constraints, chords(size))
        return Forest(scores, chords(size), constraints)

    if not trees:
        with pytest.raises(mg.ConstraintError):
            make()
        return
    forest = make()
    total = sum(math.exp(score) for _, score in trees)
    trees = [(tree, math.exp(score) / total) for tree, score in sorted(trees, key=lambda t: -t[1])]
    assert list(forest.ranked()) == [(tree, pytest.approx(p)) for tree, p in trees]
    for table, found in enumerate(forest.marginals):
        assert np.allclose(found, sum(p * Scores.of(tree)[table] for tree, p in trees))

    def expected_right(guess):
        both = (mg.tree_accuracy, mg.dependency_accuracy)
        return sum(p * accuracy(tree, guess) for tree, p in trees for accuracy in both)

    if len(trees) < 50:
        best = max(expected_right(tree) for tree, _ in trees)
        assert expected_right(forest.consensus()) == pytest.approx(best)
    assert all(meets(forest.consensus(), constraint) for constraint in constraints)


@pytest.mark.parametrize("spread", [2, 60])
@pytest.mark.parametrize("block", [1, 7, 10**6])
def test_any_blocks_give_what_the_general_chart_does(block, spread, monkeypatch):
    scores = random_scores(25, 0, spread=spread)
    whole = Forest(scores, chords(25))
    marginals, tree = whole.marginals, whole.consensus()
    monkeypatch.setattr(chart, "_BLOCK", block)
    for semiring in (mg.INSIDE, mg.VITERBI, mg.COUNT, mg.RECOGNITION):
        total = mg.Parser(ScoredGrammar(), scores.weigh).parse(range(25), semiring, fast=False)
        assert parse_scores(scores, semiring) == pytest.approx(total)
    blocked = Forest(scores, chords(25))
    assert all(map(np.allclose, blocked.marginals, marginals, strict=True))
    assert blocked.consensus() == tree


@pytest.mark.parametrize("shift", [-1000, -22, -2, 2, 22, 1000])
def test_marginals_do_not_depend_on_how_large_the_sums_grow(shift):
    """Each chord has one arc, so to shift those of the first half is to shift every tree."""
    scores = random_scores(70, 0)
    shifted = scores._replace(arcs=scores.arcs + shift * (np.arange(70) < 35)[:, None])
    plain, found = Inside(scores), Inside(shifted)
    assert (found._chart.semiring is mg.INSIDE) == (abs(shift) > 2)
    assert found.total == pytest.approx(plain.total + 35 * shift)
    assert all(map(np.allclose, found.marginals(), plain.marginals(), strict=True))


@given(st.text("ab", min_size=1, max_size=9))
def test_repeats_are_pooled_with_their_neighbours(text):
    parts = random_scores(len(text), 0)
    pooled, padded = pool_repeats(parts, text), f"<{text}>"
    spans = list(zip(*np.triu_indices(len(text) + 1, 1), strict=True))
    for start, end in spans:
        same = [(i, j) for i, j in spans if padded[i : j + 2] == padded[start : end + 2]]
        assert pooled.spans[start, end] == pytest.approx(np.mean([parts.spans[at] for at in same]))
        if start:
            mean = np.mean([parts.arcs[i - 1, j - 1] for i, j in same])
            assert pooled.arcs[start - 1, end - 1] == pytest.approx(mean)
