import json
import math
from itertools import islice, pairwise

import pytest

import musicgram as mg
from helpers import entry, every_derivation

SHEETS = [
    mg.read_chords(text)
    for text in ("Dm7 G7 | C", "C | A7 Dm7 | G7 | C", "Gm7 | C7 | F | F", "F | Gm7 C7 | F")
]
TRIVIAL = mg.Induction(batch=None, epochs=1, restarts=1)


def bound(model, **settings):
    how = mg.Induction(**{"batch": None, "restarts": 1} | settings)
    return mg.train(SHEETS, model, unsupervised=how).bounds[0]


@pytest.mark.parametrize("name", ["pc", "ic", "pc+rhythm", "family+upbeat"])
def test_coordinate_ascent_never_lowers_the_bound(name):
    bounds = [bound(name, epochs=epochs) for epochs in (1, 2, 3, 5, 9)]
    assert all(before <= after + 1e-9 for before, after in pairwise(bounds))
    assert bounds[0] < bounds[-1]


@pytest.mark.parametrize("prior", [None, 2.0, "calkin-wilf"])
def test_bound_is_the_evidence_where_there_is_one_tree_and_else_below_it(prior):
    design = mg.load_model("rhythm", prior=prior)
    base, extra = design.factors[0].prior

    def evidence(sheet):
        total = 0
        for one in every_derivation(design.grammar, design.grammar.terminals(sheet)):
            probability, whole = 1, base * design.grammar.outcomes(None) + sum(extra.values())
            for at, choice in enumerate(one.choices):
                own = base + extra.get(choice, 0) + one.choices[:at].count(choice)
                probability *= own / (whole + at)
            total += probability
        return math.log(total)

    two, four = mg.read_chords("G7 | C"), SHEETS[2]
    assert mg.train([two], design, unsupervised=TRIVIAL).bounds == [pytest.approx(evidence(two))]
    assert mg.train([four], design, unsupervised=True).bounds[0] < evidence(four)


def test_sampled_counts_estimate_the_exact_ones():
    exact, sampled = (
        mg.train(
            SHEETS, "pc", unsupervised=mg.Induction(batch=None, epochs=1, restarts=1, samples=n)
        )
        .factors[0]
        .counts
        for n in (0, 1500)
    )
    assert exact != sampled
    assert {choice: sampled.get(choice, 0) for choice in exact} == pytest.approx(exact, abs=0.12)


def test_the_best_restart_is_kept_and_the_seed_decides():
    shares = []
    first, again, other = (
        mg.train(
            SHEETS, "ic", unsupervised=mg.Induction(restarts=3), seed=seed, progress=shares.append
        )
        for seed in (1, 1, 2)
    )
    assert first.state() == again.state() != other.state()
    assert len(set(first.bounds)) == 3 and shares[-1] == pytest.approx(1)
    best = first.bounds.index(max(first.bounds))
    fewer = mg.train(SHEETS, "ic", unsupervised=mg.Induction(restarts=best + 1), seed=1)
    assert fewer.state() == first.state()


@pytest.fixture
def mixed(tmp_path):
    path = tmp_path / "mixed.json"
    trees = [entry((("Dm7", "G7"), "C^7")), entry(("Bb7", "Eb6"))]
    bare = [entry(("A7", ("E7", "Am"))) | {"trees": []}, entry(("F#7", "B^7")) | {"trees": []}]
    path.write_text(json.dumps(trees + bare))
    return path


@pytest.mark.parametrize(
    ("settings", "chords"), [({}, 5), ({"tunes": 1}, 2), ({"with_trees": True}, 10)]
)
def test_which_tunes_are_learned_from(mixed, settings, chords):
    model = mg.train(mixed, "tpc", unsupervised=mg.Induction(**settings))
    counts = model.factors[0].counts
    assert sum(n for (_, outcome), n in counts.items() if outcome == "stop") == chords
    assert counts.get(("G7", ("right", "Dm7"))) == (1 if chords == 10 else None)
    assert bool(mg.evaluate(mixed, model).warnings) == (chords == 10)


def test_heads_and_prior_are_saved(tmp_path):
    trained = mg.train(SHEETS, "pc+rhythm", unsupervised=True, heads="learned", prior="Calkin-Wilf")
    loaded = mg.load_model(trained.save(tmp_path / "model.json"))
    assert loaded.log_probability(SHEETS[1]) == trained.log_probability(SHEETS[1])
    assert mg.train(SHEETS, loaded, unsupervised=True).state() == trained.state()


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_side_of_the_head_is_learned_from_generated_tunes(side):
    steps = {"7": (7, "m7"), "m7": (7, "7"), "^7": (7, "7")}
    counts = {(form, "stop"): 5e8 for form in steps} | {("start", (0, "^7")): 1e9}
    counts |= {(form, (side, *step)): 5e8 for form, step in steps.items()}
    source = mg.load_model("family").with_counts([counts])
    sheets = [one.sequence for one in islice(mg.generate(source, bars=(4, 12)), 60)]
    how = mg.Induction(restarts=10)
    learned = mg.train(sheets, "family", unsupervised=how, heads="learned").factors[0].counts
    assert learned["head", side] > 0.8 * sum(len(sheet.chords) - 1 for sheet in sheets)


def test_tunes_without_a_parse_are_left_out():
    sheets = [mg.read_chords("Dm7 G7 | C"), mg.read_chords("C | F#m7b5")]
    model = mg.train(sheets, "scale-degree", unsupervised=TRIVIAL)
    assert model.tunes == 1 and "no tree for 1 of the 2 tunes" in model.warnings[0]
    with pytest.raises(mg.ModelError, match="no tree for any tune"):
        mg.train(sheets[1:], "scale-degree", unsupervised=TRIVIAL)


def test_hidden_categories_learn_nothing_from_a_tune_left_out(corpus):
    tunes, design = mg.read_corpus(corpus), mg.load_model("ic")
    fitted = design.trainer(tunes)([2])
    assert not {outcome for _, outcome in fitted.factors[0].counts} & {"Bb6", "Cm7", "F7"}


@pytest.mark.parametrize(
    ("model", "prior", "least"),
    [("pc+rhythm", "calkin-wilf", (0.61, 0.68)), ("family+hypermeter", "halving", (0.66, 0.72))],
)
def test_accuracy_without_trees(treebank, model, prior, least):
    trained = mg.train(treebank, model, unsupervised=True, heads="right", prior=prior)
    result = mg.evaluate(treebank, trained)
    assert trained.tunes == 300 and not result.warnings
    assert all(score >= floor for score, floor in zip(result.scores.values(), least, strict=True))
