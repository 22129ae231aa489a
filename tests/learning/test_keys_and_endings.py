import json

import pytest

import musicgram as mg
from musicgram.learning.keys_and_endings import Choice, cross_validate, fit_choices, learn_weights
from musicgram.music.choices import WEIGHTS


@pytest.fixture(scope="module")
def sheets(treebank):
    return list(mg.read_all(treebank))


def test_the_telling_feature_is_learned_despite_a_slip():
    candidates = [{"both": 1}, {"both": 1, "telling": 1}]
    weights = fit_choices([Choice(candidates, 1)] * 9 + [Choice(candidates, 0)], penalty=0.1)
    assert list(weights) == ["telling"]
    assert Choice(candidates, 1).is_made_by(weights)


def test_endings_out_of_fold(sheets):
    assert cross_validate("ending", sheets) >= 0.92


def test_keys_out_of_fold(sheets):
    assert cross_validate("key", sheets) >= 0.90


def test_shipped_weights_are_those_that_training_gives(sheets):
    shipped = json.loads(WEIGHTS.read_text())
    for question, weights in learn_weights(sheets).items():
        for name in weights.keys() | shipped[question].keys():
            assert weights.get(name, 0) == pytest.approx(shipped[question].get(name, 0), abs=0.02)
