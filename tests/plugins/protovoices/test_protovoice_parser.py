import json
from dataclasses import replace
from statistics import fmean

import pytest
from hypothesis import given, settings
from music21 import corpus

import musicgram as mg
import musicgram_protovoices as pv
from musicgram_protovoices.tones import Edge, Tone, spelled
from protovoice_pieces import SUSPENSION, piece, pieces, surface


def assert_derives(analysis, one):
    assert analysis.verdict == (True, True, None, None)
    assert surface(analysis.piece) == surface(one)


@settings(max_examples=30)
@given(pieces(slices=7, voices=4))
def test_any_piece_has_a_valid_derivation(one):
    assert_derives(pv.analyze(one), one)


@settings(max_examples=150)
@given(pieces(slices=12, voices=4))
def test_the_random_baseline_is_valid_too(one):
    assert_derives(pv.analyze(one, "random", seed=1), one)


def test_a_chorale():
    one = pv.read_piece(corpus.getWork("bach/bwv66.6"))
    assert_derives(pv.analyze(one), one)


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("G4, A4, G4", {(1, 0), (1, 2)}),
        ("F3~ A4, F3~ G4, F3 F4", {(2, 1), (2, 3)}),
        ("C4, E4", set()),
    ],
)
def test_textbook_ornaments(text, links):
    assert pv.analyze(piece(text)).links == links


def test_neither_key_nor_run_matters():
    def moved(tone):
        return Tone(spelled(tone.height.transposed(-3, 2)), tone.id)

    one = piece("C3~ E4, C3 F4, B2~ G4, B2 D4, C3~ E4, C3 C4, F3 D4, G3~ C4, G3 B3, C3 C4")
    slices = [
        own._replace(
            tones=tuple(map(moved, own.tones)),
            ties=tuple(Edge(moved(tie.left), moved(tie.right)) for tie in own.ties),
        )
        for own in one.slices
    ]
    assert pv.analyze(one).document == pv.analyze(one).document
    assert pv.analyze(replace(one, slices=tuple(slices))).links == pv.analyze(one).links


def test_baseline_takes_the_nearest_step_on_each_side():
    assert pv.baseline_links(piece("C4, G4, D4, C4")) == {(0, 2), (2, 0), (2, 3), (3, 2)}


def test_published_baseline(experts):
    analyses = map(pv.read_analysis, experts)
    found = fmean(pv.link_f1(one.links, pv.baseline_links(one.piece)) for one in analyses)
    assert round(found, 2) == 0.51


def test_agreement_with_experts(run, data):
    (result,) = run("protovoices", "evaluate", data / "evaluation", "--json").records
    assert len(result["pieces"]) == 14 and result["scores"]["link-f1"] >= 0.65


def test_training_saving_and_fair_scoring(tmp_path):
    taught = [pv.analyze(piece(text)) for text in (SUSPENSION, "G4, A4, G4", "C4")]
    model = pv.ParserModel.load(path := pv.ParserModel.train(taught).save(tmp_path / "p.json"))
    assert pv.analyze(piece("D4, E4, D4"), model).links == {(1, 0), (1, 2)}
    with pytest.raises(mg.ModelError, match="was trained on this piece"):
        pv.evaluate(taught, model)
    with pytest.raises(mg.ModelError, match="leaves none"):
        pv.evaluate([taught[0], taught[0]])
    assert len(pv.evaluate(taught).pieces) == 3
    saved = json.loads(path.read_text())
    saved["state"]["trees"][0] = [[0], [0.5], [0]]
    path.write_text(json.dumps(saved))
    with pytest.raises(mg.ModelError, match="leads nowhere"):
        pv.ParserModel.load(path)


def test_a_last_slice_on_beat_0_is_analysed(tmp_path):
    slices = [{"time": time, "notes": [{"pitch": "C4"}]} for time in ("1.4", "2.0")]
    (path := tmp_path / "a.piece.json").write_text(json.dumps(slices))
    assert pv.analyze(path).verdict.complete
