"""Rules beyond the binary ones, and the wrappers for heads."""

import math
from itertools import product

import pytest

import musicgram as mg
from musicgram.learning.counts import plain
from musicgram.testing import check_grammar
from musicgram_harmony.grammars import PC


class Copy(mg.Grammar):
    """The copy language of Harasim (2020), section 5.6: a word is pushed, and then popped."""

    def leaf(self, letter):
        yield from (mg.Rule((kind, letter)) for kind in ("read", "write"))

    def combine(self, left, right):
        (left_kind, before), (right_kind, word) = left, right
        if left_kind == "read" and right_kind == "write" and before == word[-1:]:
            yield mg.Rule(("write", word[:-1]))
        if left_kind == right_kind == "read" and len(word) == 1:
            yield from (mg.Rule((kind, before + word)) for kind in ("read", "write"))

    def start(self, category):
        return [mg.Rule(mg.START)] * (category == ("write", ""))


@pytest.mark.parametrize("fast", [True, False])
def test_copy_language(fast, monkeypatch):
    monkeypatch.setattr("musicgram.parsing.planning.shapes.MAX_FINITE_CATEGORIES", 30)
    parser = mg.Parser(Copy())
    for word in ("".join(letters) for n in range(1, 7) for letters in product("ab", repeat=n)):
        half = len(word) // 2
        assert parser.parse(word, mg.COUNT, fast=fast) == (word[:half] == word[half:])
    assert str(parser.parse("abbabb", mg.BEST, fast=fast).tree("abbabb")) == (
        "(a (b (b ((a b) b))))"
    )


class Bushes(mg.WideGrammar):
    def __init__(self, widest, heads):
        self.widest, self.heads = widest, heads

    def leaf(self, terminal):
        yield mg.Rule("X")

    def join(self, *children):
        return [mg.Rule("X", ("X", (len(children), head)), head=head) for head in self.heads]


@pytest.mark.parametrize("fast", [True, False])
def test_wide_rules_count_each_tree_once(fast):
    schroeder = [1, 1, 3, 11, 45, 197]
    for heads in ([None], ["left"], ["right"]):
        parser = mg.Parser(Bushes(6, heads))
        assert [parser.parse("x" * n, mg.COUNT, fast=fast) for n in range(1, 7)] == schroeder
    assert mg.Parser(Bushes(3, ["left", "right"])).parse("xxx", mg.COUNT, fast=fast) == 2 * 4 + 2
    check_grammar(Bushes(4, ["left", "right"]), ["xxxx"])


def test_all_children_of_a_wide_rule_depend_on_its_head():
    def weights(_, outcome):
        return 0 if outcome[0] == 4 else -math.inf

    for head, heads in (("left", [None, 0, 0, 0]), ("right", [3, 3, 3, None])):
        best = mg.parse(Bushes(4, [head]), "abcd", semiring=mg.BEST, weights=weights)
        assert best.tree("abcd").heads == heads


@pytest.mark.parametrize(("heads", "sides"), [("left", "left"), ("right", "right")])
def test_restricted_heads(heads, sides):
    analysis = mg.analyze(
        mg.read_chords("E7 A7 Dm7 G7 | C"), mg.load_model("pc+rhythm", heads=heads)
    )
    assert {node.side for node in analysis.tree.walk() if node.children} == {sides}


def test_either_takes_a_restriction_off():
    assert mg.with_heads(mg.with_heads(PC, "left"), "either") is PC
    with pytest.raises(mg.UnknownNameError, match="Did you mean 'right'"):
        mg.with_heads(PC, "rigth")


@pytest.mark.parametrize("heads", ["either", "left", "right", "learned"])
@pytest.mark.parametrize("name", ["pc", "family", "ic", "scale-degree"])
def test_probabilities_sum_to_one_with_any_heads(name, heads):
    """Stopping is made likely, so that all trees end and the total shows every rule's share."""
    design = mg.load_model(name, heads=heads)
    leaves = [rule for one in design.grammar.alphabet() for rule in design.grammar.leaf(one)]
    model = design.with_counts([{plain(rule.choices[0]): 1000 for rule in leaves}])
    wasted = (name, heads) == ("scale-degree", "learned")  # on left heads, of which it has none
    assert (model.consistency()[name].total == pytest.approx(1)) != wasted


def test_a_wide_rule_has_one_head_or_none():
    class Triples(mg.WideGrammar):
        head = "right"

        def leaf(self, note):
            yield mg.Rule("X")

        def join(self, *children):
            return [mg.Rule("X", ("X", "three"), head=self.head)] * (len(children) == 3)

    grammar = Triples()
    parser = mg.Parser(mg.with_heads(grammar, "learned"), lambda *_: -1.0)
    assert round(parser.parse("abc", mg.EXPECTED_COUNTS)["head", "right"], 6) == 1
    grammar.head = None
    assert mg.parse(mg.with_heads(grammar, "left"), "abcde", semiring=mg.COUNT) == 3
