import json
import math

import pytest

import musicgram as mg
import musicgram_protovoices as pv
from musicgram_protovoices.bayes.choices import Choices
from protovoice_pieces import piece


def test_table_c1(data):
    table = json.loads((data / "table-c1.json").read_text())
    published = {name: own["posterior"] for name, own in table.items()}
    assert len(published) == 27
    assert pv.BayesModel.train(data / "evaluation").posteriors == published
    assert pv.BayesModel.load().posteriors == published


def test_exact_log_probabilities(data, experts):
    expected = json.loads((data / "logp.json").read_text())["pieces"]
    left_out = pv.leave_one_out(experts)
    for path, found in zip(experts, left_out, strict=True):
        own = expected[path.name.removesuffix(".analysis.json")]
        assert found == pytest.approx(own["logp_leave_one_out"], abs=1e-3)
        assert pv.BayesModel().log_probability(path) == pytest.approx(own["logp_prior"], abs=1e-3)
    assert sum(left_out) / 1138 == pytest.approx(-4.4554, abs=5e-5)


def test_one_note_under_the_prior():
    # Seven choices with a parameter of their own, and the coin for the side of C.
    analysis = pv.analyze(piece("C4"))
    assert pv.BayesModel().log_probability(analysis) == pytest.approx(8 * math.log(0.5))


@pytest.mark.parametrize("seed", range(12))
def test_samples_are_valid_and_repeatable(seed):
    model = pv.BayesModel.load() if seed % 3 else pv.BayesModel()
    sample = model.generate(seed=seed, shortest=3, longest=12)
    assert sample.verdict == (True, True, None, None)
    assert 3 <= len(sample.piece.slices) <= 12
    assert -math.inf < model.log_probability(sample) < 0
    assert sample.document == model.generate(seed=seed, shortest=3, longest=12).document


def test_samples_follow_the_parameters():
    def share(repeats):
        posteriors = pv.BayesModel.load().posteriors | {"repeatOverNeighbor": repeats}
        samples = [pv.BayesModel(posteriors).generate(seed=seed) for seed in range(30)]
        drawn = [Choices(sample.steps).counts["repeatOverNeighbor"] for sample in samples]
        return sum(own[0] for own in drawn) / sum(map(sum, drawn))

    assert share([9000, 1000]) > 0.85 and share([1000, 9000]) < 0.25


def test_saved_models(tmp_path):
    model = pv.BayesModel.train([pv.BayesModel.load().generate()])
    path = model.save(tmp_path / "m.json")
    assert vars(pv.BayesModel.load(path)) == vars(model)
    path.write_text(path.read_text().replace("keepL", "keep"))
    with pytest.raises(mg.ModelError, match="damaged"):
        pv.BayesModel.load(path)
