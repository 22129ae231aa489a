import math

import pytest

import musicgram as mg
from musicgram_harmony.grammars import PC, TPC
from musicgram_rhythm.grammars import RHYTHM

G7, C = (mg.Harmony(mg.Pitch.parse(root), form) for root, form in [("G", "7"), ("C", "^")])


def test_products_flatten():
    assert (PC * RHYTHM * TPC).factors == (PC * (RHYTHM * TPC)).factors == (PC, RHYTHM, TPC)


def test_product_pairs_rules_and_keeps_contexts_apart():
    right, left = (PC * RHYTHM).combine(((7, "7"), 1), ((0, "^"), 3))
    assert (right.parent, right.head, left.head) == (((0, "^"), 4), "right", "left")
    assert right.choices == (((0, "^"), ("right", 7, "7")), ((1, None), "1/4"))


def test_factors_must_agree_on_the_head():
    rules = (PC * TPC).combine(((7, "7"), G7), ((0, "^"), C))
    assert [rule.parent for rule in rules] == [((0, "^"), C), ((7, "7"), G7)]


def test_model_of_a_registered_product_weighs_each_factor(corpus):
    nested = mg.train(corpus, mg.GrammarModel.of(both=PC * RHYTHM, tpc=TPC))
    flat = mg.train(corpus, "pc+rhythm+tpc")
    sheet = mg.read_chords("Dm7 G7 | C")
    assert nested.log_probability(sheet) == flat.log_probability(sheet) > -math.inf


@pytest.mark.parametrize(
    ("arguments", "options", "word"),
    [(("X", "stop"), {}, "pair"), (("X", ("a", "b", "c")), {}, "pair"), ("X", {"head": 0}, "left")],
)
def test_misshapen_rule_is_explained(arguments, options, word):
    with pytest.raises(mg.PluginError, match=word):
        mg.Rule(*arguments, **options)


class Returning(mg.Grammar):
    def leaf(self, terminal):
        return mg.Rule(terminal)

    def combine(self, left, right):
        return mg.Rule(right) if left != right else None


def test_methods_may_return_one_rule_or_none():
    assert [mg.parse(Returning(), text, semiring=mg.COUNT) for text in ("abc", "aa")] == [2, 0]


@pytest.mark.parametrize(
    ("method", "mistake", "message"),
    [
        ("combine", lambda self, left, right: [right], "Yield Rule"),
        ("leaf", lambda self, terminal: mg.Rule([terminal]), "unhashable type: 'list'"),
        ("terminals", lambda self, sheet: "a", "1 for 2 chords"),
    ],
)
def test_first_mistakes_are_explained(method, mistake, message):
    grammar = type("Mine", (Returning,), {method: mistake})()
    with pytest.raises(mg.PluginError, match=message):
        mg.analyze(mg.read_chords("G7 C"), mg.GrammarModel.of(mine=grammar, rhythm=RHYTHM))
