import json
import math
import pickle
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import pytest

import musicgram as mg
from helpers import every_derivation, tree
from musicgram.learning.counts import Probabilities, add_up, plain
from musicgram.learning.supervised import derivable
from musicgram_harmony.grammars import PC

CADENCE = mg.read_chords("Dm7 G7 | C^7")


class Latent(mg.Grammar):
    """Two hidden categories, so a tree has many derivations."""

    def leaf(self, terminal):
        for category in "XY"[: 1 + (terminal == "b")]:
            yield mg.Rule(category, (category, terminal))

    def combine(self, left, right):
        for parent in {"X", right}:
            yield mg.Rule(parent, (parent, left + right), head="right")


class Fifths(mg.Grammar):
    def leaf(self, chord):
        yield mg.Rule(chord.root.pc, ("rule", "stop"))

    def combine(self, left, right):
        if (left - right) % 12 == 7:
            yield mg.Rule(right, ("rule", "fifth"), head="right")


def count_choices(grammar, terminals, reference):
    """Return the choices in the parts of a tree that can be derived, and whether it is whole."""
    parts = list(derivable(mg.Parser(grammar), terminals, reference))
    counts = add_up(part.counts for part in parts)
    return {choice: round(n, 9) for choice, n in counts.items() if n > 1e-9}, parts[0].plan.rooted


def test_counts_of_a_tree():
    counts, whole = count_choices(PC, PC.terminals(CADENCE), tree((("Dm7", "G7", "left"), "C")))
    assert whole
    assert counts == {
        ("start", (0, "^7")): 1,
        ("^7", ("right", 2, "m7")): 1,
        ("m7", ("left", 5, "7")): 1,
        **{(form, "stop"): 1 for form in ("m7", "7", "^7")},
    }


def test_derivations_of_one_tree_share_the_count_evenly():
    reference = tree((("a", "b"), ("b", "b")))
    fitting = [
        derivation
        for derivation in every_derivation(Latent(), "abbb")
        if {step[:2] for step in derivation.steps} >= set(reference.spans)
    ]
    made = Counter(choice for derivation in fitting for choice in derivation.choices)
    counts, _ = count_choices(Latent(), "abbb", reference)
    assert counts == pytest.approx({choice: n / len(fitting) for choice, n in made.items()})


def test_what_a_grammar_cannot_derive_leaves_the_rest(corpus):
    sheet = mg.read_chords("C Dm7 G7")
    counts, whole = count_choices(Fifths(), Fifths().terminals(sheet), tree(("C", ("Dm7", "G7"))))
    assert (counts, whole) == ({("rule", "stop"): 3, ("rule", "fifth"): 1}, False)
    (warning,) = mg.train(corpus, mg.GrammarModel.of(fifths=Fifths())).warnings
    assert "cannot derive 2 of the 4 trees" in warning


def test_probability_is_count_plus_prior():
    weights = Probabilities(PC, {("7", "stop"): 3, ("7", "double"): 1}, 0.1)
    assert math.exp(weights("7", "stop")) == pytest.approx(3.1 / (4 + 28.8))
    assert math.exp(weights("7", ("left", 1, "m"))) == pytest.approx(0.1 / (4 + 28.8))
    assert math.exp(weights("m", "stop")) == pytest.approx(1 / 288)


def test_unseen_context_is_not_certain():
    weights = Probabilities(Fifths(), {("a", "x"): 5, ("b", "y"): 5}, 0.1)
    assert math.exp(weights("c", "x")) == pytest.approx(1 / 3)


def test_used_models_and_analyses_can_go_to_other_processes():
    model = mg.load_model("pc+rhythm")
    analysis = mg.analyze("example:blues", model)
    assert pickle.loads(pickle.dumps(analysis)) == analysis
    assert mg.analyze("example:blues", pickle.loads(pickle.dumps(model))) == analysis


def test_leaving_out_equals_training_on_the_rest(corpus):
    tunes, design = mg.read_corpus(corpus), mg.load_model("pc+rhythm")
    for left_out, fitted in enumerate(map(design.trainer(tunes), [[0], [1], [2], [3]])):
        rest = design.fit(tunes[:left_out] + tunes[left_out + 1 :])
        assert fitted.state() == rest.state() != design.state()


@dataclass(frozen=True)
class Degree:
    step: int
    marks: frozenset


def test_plain_values():
    assert plain((Fraction(2), Fraction(1, 2), Fraction(1, 3), 2.0)) == (2, 0.5, "1/3", 2)
    assert plain(Degree(5, frozenset("ba"))) == ("Degree", 5, ("a", "b"))
    with pytest.raises(mg.ModelError, match="cannot be stored"):
        plain(object())


def test_saved_model_comes_back_whole(corpus, tmp_path):
    trained = mg.train(corpus, "tpc+rhythm")
    loaded = mg.load_model(trained.save(tmp_path / "a+b.json"))
    assert (loaded.name, loaded.seen, loaded.state()) == (
        trained.name,
        trained.seen,
        trained.state(),
    )
    assert loaded.log_probability(CADENCE) == trained.log_probability(CADENCE)
    assert mg.load_model(str(tmp_path / "a+b.json")).name == "tpc+rhythm"


def test_saved_model_joins_a_shipped_one(corpus, tmp_path):
    path = mg.train(corpus, "pc").save(tmp_path / "mine.json")
    joined = mg.load_model(f"{path}+rhythm")
    assert joined.state() == mg.load_model(path).state() + mg.load_model("rhythm").state()


def test_format_version_1_opens():
    model = mg.load_model(Path(__file__).with_name("model-version-1.json"))
    # The one tree of a lone G7 starts and stops; rhythm stops too.
    expected = (0.1 / (1 + 14.4)) * (1.1 / (2 + 28.8)) * (3.1 / (5 + 304.4))
    assert math.exp(model.log_probability(mg.read_chords("G7"))) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "state": "new"}, "Upgrade musicgram"),
        ({"format": "other"}, "not a saved model"),
        ({"state": [{"grammar": "pc", "prior": 0.1, "counts": [["7", "stop", -1]]}]}, "damaged"),
        ({"state": [{"grammar": "pc", "prior": 0, "counts": []}]}, "above 0"),
        ({"state": [{"grammar": "os:system", "prior": 1, "counts": []}]}, "no grammar 'os:system'"),
    ],
)
def test_bad_model_files(change, message, tmp_path):
    (tmp_path / "m.json").write_text(json.dumps(json.loads(PC.trained.read_text()) | change))
    with pytest.raises(mg.MusicgramError, match=f"m.json: .*{message}"):
        mg.load_model(tmp_path / "m.json")
