import json
from typing import ClassVar

import numpy as np
import pytest

import musicgram as mg
from helpers import tree
from musicgram.learning import network
from musicgram.parsing.scored.inside import Inside
from musicgram.parsing.scored.scores import Scores


class Steps(mg.FeatureModel):
    kind = "steps"
    training: ClassVar = mg.Training(epochs=60, rate=0.1)

    def features(self, sequence, starts, ends):
        roots = np.array([chord.root.pc for chord in sequence.chords])
        yield mg.Feature("step", (roots[ends - 1] - roots[starts - 1]) % 12, 12)
        yield mg.Feature("chords", ends - starts, 5)

    @staticmethod
    @mg.hookimpl
    def register_models(register):
        register("steps", Steps)


@pytest.mark.parametrize("hidden", [0, 3])
def test_gradient_agrees_with_finite_differences(hidden, monkeypatch):
    monkeypatch.setattr(network, "_SETTLED", 0)
    rng = np.random.default_rng(0)
    gold = tree(((("a", "b", "left"), "c"), ("d", "e", "left")))
    gold.children[0].open = True
    example = network.Example.of(rng.integers(0, 3, (15, 2)) + np.array([0, 3]), gold)
    shapes = [(6, hidden), (hidden, 4)] if hidden else [(6, 4)]
    weights = [rng.normal(size=shape) for shape in shapes]

    def loss():
        outputs = network.Network(*[*weights, None][:2]).outputs(example.codes)
        scores = network.to_scores(outputs, 5)
        right = sum((a * b).sum() for a, b in zip(scores, Scores.of(gold), strict=True))
        odds, (spans, _, _, opens) = outputs[:, network.OPEN], example.used.T
        return Inside(scores).total - right + spans @ (np.logaddexp(0, odds) - opens * odds)

    gradients = [np.zeros_like(layer) for layer in weights]
    network.add_gradients(gradients, weights, example)
    for layer, gradient in zip(weights, gradients, strict=True):
        for place in np.ndindex(layer.shape):
            before = loss()
            layer[place] += 1e-6
            assert (loss() - before) / 1e-6 == pytest.approx(gradient[place], abs=1e-3)
            layer[place] -= 1e-6


def test_a_plugins_features_are_trained_saved_and_opened(corpus, tmp_path):
    registry = mg.Registry([Steps()])
    assert "untrained" in mg.load_model("steps", registry=registry).warnings[0]
    trained = mg.train(corpus, "steps", registry=registry)
    opened = mg.load_model(trained.save(tmp_path / "steps.json"), registry=registry)
    sheet = mg.read_chords("Bm7 E7 A6")
    first, second = (mg.analyze(sheet, model) for model in (trained, opened))
    assert first.heads == [1, 2, None]
    assert first.to_dict() == second.to_dict()
    assert first.head_probabilities[0] > 0.8


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda state: state["first"].pop(), "do not fit"),
        (lambda state: state["first"][0].pop(), "damaged"),
        (lambda state: state.update(features={"gone": 17}), "'gone' has gone"),
    ],
)
def test_damaged_models(damage, message, corpus, tmp_path):
    path = mg.train(corpus, Steps()).save(tmp_path / "steps.json")
    content = json.loads(path.read_text())
    damage(content["state"])
    path.write_text(json.dumps(content))
    with pytest.raises(mg.ModelError, match=message):
        mg.analyze("example:blues", path, registry=mg.Registry([Steps()]))


@pytest.mark.parametrize(
    "features", [[], [("a", 0, 2)], [mg.Feature("a", 0, 2)] * 2, [mg.Feature("a", [0, 1], 2)]]
)
def test_faulty_features_are_blamed_on_the_plugin(features, corpus):
    class Faulty(Steps):
        def features(self, *_):
            return features

    with pytest.raises(mg.PluginError):
        mg.train(corpus, Faulty())
