import pytest

import musicgram as mg
from helpers import tree


def test_scores_of_two_readings_of_a_cadence():
    reference = tree(("C", ((("Am7", "Dm7"), "G7"), "C")))
    estimate = tree((("C", "Am7", "left"), (("Dm7", "G7"), "C")))
    assert mg.tree_accuracy(reference, estimate) == 1 / 4
    assert mg.dependency_accuracy(reference, estimate) == 3 / 4


@pytest.mark.parametrize("metric", [mg.tree_accuracy, mg.dependency_accuracy])
def test_one_chord_and_unequal_lengths(metric):
    assert metric(tree("C"), tree("C")) == 1
    with pytest.raises(mg.ModelError):
        metric(tree("C"), tree(("G7", "C")))


class Memory(mg.Model):
    """Knows the titles that it was trained on, and has no tree for any tune."""

    kind = "memory"

    def __init__(self, titles=()):
        self.titles = list(titles)

    def predict(self, sequence):
        raise mg.NoParseError("none")

    def fit(self, tunes):
        return Memory(tune.sheet.title for tune in tunes)

    def state(self):
        return self.titles

    @classmethod
    def from_state(cls, state, registry):
        return cls(state or ())


@pytest.mark.parametrize(("cv", "trained_on"), [("loo", 3), (2, 2)])
def test_no_tune_is_scored_by_a_model_that_saw_it(corpus, cv, trained_on):
    def leaked(trial):
        return trial.sheet.title in trial.model.titles

    def size(trial):
        return len(trial.model.titles)

    result = mg.evaluate(corpus, Memory(["Cadence 0"]), cv=cv, evaluators=[leaked, size])
    assert result.scores == {"leaked": 0, "size": trained_on}


def test_tunes_without_a_tree_score_zero_and_are_counted(corpus):
    result = mg.evaluate(corpus, Memory())
    assert result.scores == {"tree-accuracy": 0, "dependency-accuracy": 0}
    assert result.warnings == ["The model has no tree for 4 of the tunes, which score 0."]


def test_scoring_on_training_data_is_pointed_out(corpus):
    trained = mg.train(mg.read_corpus(corpus)[:3], "pc")
    assert "trained on 3 of these 4" in mg.evaluate(corpus, trained).warnings[0]
    assert not mg.evaluate(corpus, trained, cv=2).warnings


def test_more_folds_than_tunes(corpus):
    with pytest.raises(mg.InputError, match="5 folds of 4 tunes"):
        mg.evaluate(corpus, cv=5)


def test_plugin_model_is_trained_saved_and_opened(corpus, tmp_path):
    class Plugin:
        @mg.hookimpl
        def register_models(self, register):
            register("memory", Memory)

    registry = mg.Registry([Plugin()])
    path = mg.train(corpus, "memory", registry=registry).save(tmp_path / "memory.json")
    loaded = mg.load_model(path, registry=registry)
    assert (loaded.name, len(loaded.titles)) == ("memory", 4)


def test_evaluators_with_one_name_are_both_kept(corpus):
    result = mg.evaluate(corpus, evaluators=[lambda _: 1, lambda _: 2])
    assert list(result.scores.values()) == [1, 2]
    with pytest.raises(mg.PluginError, match="gave None"):
        mg.evaluate(corpus, evaluators=[lambda _: None])
