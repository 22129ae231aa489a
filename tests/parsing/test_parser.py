import math
import operator
import subprocess
import sys

import pytest

import musicgram as mg
from musicgram.parsing.charts import arrays, general
from musicgram.parsing.planning import layouts, plans, shapes


class Brackets(mg.Grammar):
    def leaf(self, terminal):
        yield mg.Rule("X", ("X", "stop"))

    def combine(self, left, right):
        yield mg.Rule("X", ("X", "split"))


class TwoVoices(mg.Grammar):
    """The likely category cannot be the root, so the answer rests on a tiny one beside it."""

    def leaf(self, terminal):
        yield mg.Rule("likely")
        yield mg.Rule("rare", ("rare", "stop"))

    def combine(self, left, right):
        if left == right:
            yield mg.Rule(left)

    def start(self, category):
        if category == "rare":
            yield mg.Rule(mg.START)


def catalan(n):
    return math.comb(2 * n, n) // (n + 1)


@pytest.mark.parametrize("fast", [True, False])
def test_counts_are_exact_big_integers(fast):
    assert mg.Parser(Brackets()).parse("a" * 50, mg.COUNT, fast=fast) == catalan(49) > 2**64


def test_inside_does_not_underflow(each_engine):
    inside = mg.parse(Brackets(), "a" * 120, semiring=mg.INSIDE, weights=lambda *_: -20.0)
    assert inside == pytest.approx(math.log(catalan(119)) - 20 * 239)


@pytest.mark.parametrize("weight", [-30.0, -900.0])
def test_unlikely_is_not_mistaken_for_impossible(each_engine, weight):
    inside = mg.parse(TwoVoices(), "a" * 40, semiring=mg.INSIDE, weights=lambda *_: weight)
    assert inside == pytest.approx(math.log(catalan(39)) + 40 * weight)


def test_any_python_objects_make_a_semiring():
    def times(first, second):
        return {a + b for a in first for b in second}

    def step(step):
        return {(f"{step.start}-{step.end}",) * (step.end - step.start > 1)}

    listing = mg.Semiring(operator.or_, times, zero=set(), one={()}, lift=lambda _: {()}, step=step)
    assert mg.parse(Brackets(), "abc", semiring=listing) == {("0-3", "0-2"), ("0-3", "1-3")}


def test_empty_sequence_has_no_derivation():
    assert mg.parse(Brackets(), [], semiring=mg.COUNT) == 0


def test_equal_trees_split_furthest_right():
    best = mg.parse(Brackets(), "abcd", semiring=mg.BEST, weights=lambda *_: math.log(0.3))
    assert str(best.tree("abcd")) == "(((a b) c) d)"


def test_ties_do_not_depend_on_the_hash_seed():
    code = "import musicgram as mg; print(mg.analyze('example:aaba', 'tpc').tree)"
    trees = {
        subprocess.check_output([sys.executable, "-c", code], env={"PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(trees) == 1


def test_other_weights_do_not_leak_between_parsers():
    first = mg.Parser(Brackets(), lambda *_: -1.0)
    second = first.with_weights(lambda *_: -2.0)
    assert [p.parse("ab", mg.VITERBI) for p in (first, second, first)] == [-3, -6, -3]


def test_answers_survive_the_tables_being_emptied(monkeypatch):
    monkeypatch.setattr(plans, "_RULES_KEPT", 0)
    parser = mg.Parser(Brackets())
    assert [parser.parse("a" * n, mg.COUNT) for n in (4, 5, 4)] == [5, 14, 5]


def test_weight_that_is_no_number_is_refused():
    with pytest.raises(mg.ModelError, match="nan is no log-probability"):
        mg.parse(Brackets(), "ab", semiring=mg.INSIDE, weights=lambda *_: math.nan)


@pytest.mark.parametrize(
    ("module", "limit", "options"),
    [
        (arrays, "MAX_CHART_BYTES", {"groups": [(0, 2)]}),
        (layouts, "MAX_EDGES", {"cyclic": True}),
        (general, "MAX_COMBINATIONS", {"fast": False}),
    ],
)
def test_limits_are_refusals(module, limit, options, monkeypatch):
    monkeypatch.setattr(module, limit, 0)
    with pytest.raises(mg.LimitError, match="limit"):
        mg.Parser(Brackets()).parse("abcd", mg.INSIDE, **options)


@pytest.mark.parametrize("limit", ["MAX_SPAN_PAIRS", "MAX_SPAN_CATEGORIES"])
def test_grammar_too_large_for_a_table_is_listed(limit, monkeypatch):
    monkeypatch.setattr(shapes, limit, 0)
    monkeypatch.setattr(shapes, "MAX_FINITE_CATEGORIES", 1)
    assert mg.load_model("rhythm").parse(mg.read_chords("C F G7 C"), mg.COUNT) == 5


def test_sparse_grammar_is_listed_and_gives_the_same_answer():
    class Ends(mg.Grammar):
        def leaf(self, terminal):
            yield mg.Rule(terminal)

        def combine(self, left, right):
            yield from (mg.Rule(left, head="left"), mg.Rule(right, head="right"))

    class Sparse(Ends):
        sparse = True

    parsers = mg.Parser(Ends()), mg.Parser(Sparse())
    assert [parser.parse("abca", mg.COUNT) for parser in parsers] == [40, 40]
    assert [len(parser.plan("abca").finite.categories) for parser in parsers] == [3, 1]


def test_compiling_works_where_nothing_can_be_cached():
    from musicgram.parsing.charts import compiled

    assert compiled.compile_loops(eval("lambda: 41 + 1"))() == 42  # it has no file to cache beside
