import json
import shutil
import tarfile
from collections import Counter

import numpy as np
import pytest
from scipy.special import expit

from helpers import ROOT
from musicgram import read_score
from musicgram.kit import coloured
from musicgram_schemata import SchemaModel, evaluate, evaluation, find, lexicon, training
from musicgram_schemata.corpus import annotated, read_piece
from musicgram_schemata.matcher import Matcher
from musicgram_schemata.published import played_spans
from musicgram_schemata.regression import Examples, plain_regression

PIECES = "A-1", "A-2", "B-1", "C-1", "D-1"


def label(folder, piece, schema, **content):
    kind = "groups" if "groups" in content else "annotations"
    path = folder / kind / f"{schema}.2" / f"{piece}_{schema}.2.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


@pytest.fixture(scope="module")
def minuets(tmp_path_factory):
    """Copies of a minuet, model-labelled with its Prinner and its Fonte, and with no Do-Re-Mi."""
    folder, score = (
        tmp_path_factory.mktemp("minuets"),
        read_score(ROOT / "docs/examples/galant.abc"),
    )
    (folder / "musicxml").mkdir()
    for schema in "prinner", "fonte", "doremi":
        found = sorted(find(score, schema, min_probability=0), key=lambda one: -one.probability)
        ids = [[[note.id for note in stage] for stage in one.stages] for one in found]
        for piece in PIECES:
            (folder / f"musicxml/{piece}.xml").write_bytes(coloured(score, {}))
            label(folder, piece, schema, instances=ids[: schema != "doremi"])
            label(folder, piece, schema, groups=[[one] for one in ids])
    return folder


@pytest.fixture
def folder(minuets, tmp_path):
    return shutil.copytree(minuets, tmp_path / "data")


def test_evaluate(run, minuets):
    (record,) = run("schemata", "evaluate", minuets, "--folds", "3", "--json").records
    assert record["folds"] == [["A", "D"], ["B"], ["C"]]
    assert record["scores"]["grouped-f"] == record["scores"]["candidate-recall"] == 1
    assert record["works"]["A"]["end-to-end"]["wanted"] == 4


def test_nothing_is_learned_from_a_test_fold(folder, monkeypatch):
    def learned():
        """Return all that each fold is scored with: models, thresholds and the thesis's weights."""
        seen = {"calibrated": [], "_best_threshold": [], "ThesisClassifier": []}
        with monkeypatch.context() as patch:
            for name, own in seen.items():

                def spy(*given, real=getattr(evaluation, name), own=own):  # noqa: B008
                    own.append((repr(given[1:]), real(*given)))
                    return own[-1][1]

                patch.setattr(evaluation, name, spy)
            evaluate(folder)
        seen["ThesisClassifier"] = [c._weights.tolist() for _, c in seen["ThesisClassifier"]]
        return list(zip(*seen.values(), strict=True))

    before = learned()
    for piece in "A-1", "A-2":
        label(folder, piece, "prinner", instances=[])
    after = learned()
    assert after[0] == before[0]
    assert all(new != old for new, old in zip(after[1], before[1], strict=True))


def test_a_miss_of_the_matcher_counts(folder):
    path = folder / "annotations/fonte.2/B-1_fonte.2.json"
    (stages,) = json.loads(path.read_text())["instances"]
    ids = [note.id for note in read_score(folder / "musicxml/B-1.xml").notes]
    label(folder, "B-1", "fonte", instances=[stages, [ids[n : n + 2] for n in (1, 3, 5, 7)]])
    outcome = evaluate(folder)
    assert outcome.scores["candidate-recall"] == 10 / 11
    assert outcome.tally("end-to-end").wanted == 11


def test_a_trained_model_is_repeatable_and_finds_as_it_was_judged(run, folder):
    shutil.rmtree(folder / "groups")
    assert run("schemata", "train", folder, "-o", "mine.json").status == 0
    model = SchemaModel.load("mine.json")
    assert model == training.train(folder) != training.train(folder, seed=1)
    one = training.Study(folder, None, 0, lambda share: None).pieces[0]
    judged = [model.probability(score) for score, _ in one.verdicts([model])[0]]
    least = model.probability(training.FLOOR)
    found = find(folder / "musicxml/A-1.xml", model="mine.json", min_probability=least)
    assert judged == sorted(f.probability for f in found if f.schema in one.piece.labels)[::-1]
    assert len(judged) >= 2 and evaluate(folder).scores["grouped-f"] is None


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: shutil.rmtree(f / "annotations"), "no annotations of a known schema"),
        (lambda f: (f / "musicxml/B-1.xml").unlink(), "has no score 'B-1'"),
        (lambda f: label(f, "B-1", "fonte", instances=[[["x"]]]), "has no note 'x'"),
        (lambda f: label(f, "B-1", "fonte", instances=3), "not a file of schema labels"),
        (lambda f: label(f, "B-1", "fonte", groups=[[[["x"]]]]), "does not have the shape"),
        (lambda f: [path.unlink() for path in f.glob("*/*/[BC]*")], "needs 3 folds"),
    ],
)
def test_a_damaged_folder(damage, message, run, folder):
    damage(folder)
    result = run("schemata", "evaluate", folder)
    assert result.status == 1 and message in result.err


def test_a_published_candidate_may_cross_a_repeat(folder):
    notes = read_score(folder / "musicxml/A-1.xml").notes
    twice = [(note.id, note.onset + start) for start in (0, 46) for note in notes]
    listed = [{"id": id_, "on": {"n": t.numerator, "d": 4 * t.denominator}} for id_, t in twice]
    (folder / "notelist").mkdir()
    (folder / "notelist/A-1.json").write_text(json.dumps(listed))
    piece = read_piece(folder / "musicxml/A-1.xml", {})
    start, stop = played_spans(piece, np.array([[[-1], [0]], [[0], [1]]]))
    assert (start.tolist(), stop.tolist()) == ([43, 0], [47, 2])


def test_regression_recovers_weights():
    random = np.random.default_rng(0)
    table = random.normal(size=(2, 20_000)).astype(np.float32)
    truth = random.random(20_000) < expit([2, -1] @ table + 0.5)
    weights = plain_regression(Examples(table, truth, np.ones(20_000)))
    assert weights == pytest.approx([2, -1, 0.5], abs=0.07)


def test_the_matcher_on_mozart(note_data, tmp_path):
    for name in "musicxml", "annotations":
        with tarfile.open(note_data / f"schemata/{name}.tar.gz") as archive:
            archive.extractall(tmp_path)
    counted, matched = Counter(), 0
    for score, files in annotated(tmp_path, lexicon()).items():
        piece = read_piece(score, files)
        matcher = Matcher(piece.surface)
        for schema, labels in piece.labels.items():
            if len(labels.instances):
                counted[piece.name, schema.name] = len(labels.instances)
                found = np.vstack([notes for notes, _ in matcher.matches(schema)])
                matched += (found[:, None] == labels.instances).all((2, 3)).any(0).sum()
    listed = json.loads((note_data / "schemata/instances.json").read_text())
    names = [(one["piece"], one["schema"].replace(".2", "")) for one in listed if one["counted"]]
    assert counted == Counter(names) and len(names) == 244 and matched >= 220
