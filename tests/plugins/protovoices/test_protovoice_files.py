import json

import pytest
from music21 import converter

import musicgram as mg
import musicgram_protovoices as pv
from protovoice_pieces import SUSPENSION, piece


def outline(one):
    return [
        (timing[:2], {tone.pitch for tone in own.tones}, {tie.left.pitch for tie in own.ties})
        for own, timing in zip(one.slices, one.timing, strict=True)
    ]


def test_round_trips_lose_nothing(data, tmp_path):
    paths = [*data.rglob("*.analysis.json"), *data.rglob("*.piece.json")]
    assert len(paths) == 75
    for path in paths:
        read = pv.read_analysis if "analysis" in path.name else pv.read_piece
        copy = read(path).write(tmp_path / path.name)
        assert json.loads(copy.read_bytes()) == json.loads(path.read_bytes())


def test_scores_and_analyses_give_the_tools_own_slices(experts):
    for path in experts:
        stem = str(path).removesuffix(".analysis.json")
        expected = outline(pv.read_piece(f"{stem}.piece.json"))
        assert outline(pv.read_piece(f"{stem}.musicxml")) == expected
        assert outline(pv.read_analysis(path).piece) == expected


def test_experts_keep_the_rules(data, experts):
    assert {pv.check(path) for path in experts} == {(True, True, None, None)}
    partial = {
        path.name: pv.check(path) for path in (data / "more/partial").glob("*.analysis.json")
    }
    assert not any(verdict.complete for verdict in partial.values())
    assert [name for name, one in partial.items() if not one.valid] == ["ex06.01.analysis.json"]


def test_a_score_is_cut_with_its_ties(tmp_path):
    voices = converter.parse(
        "**kern\t**kern\n*M3/4\t*M3/4\n4r\t4g\n=1\t=1\n2C\t4e\n.\t4d\n4r\t4r\n*-\t*-"
    )
    one = pv.read_piece(voices)
    assert [own.time for own in one.slices] == ["0.3.0/1", "1.1.0/1", "1.2.0/1"]
    assert [own[1:] for own in outline(one)][1:] == [({"C3", "E4"}, {"C3"}), ({"C3", "D4"}, set())]
    assert pv.read_piece(one.write(tmp_path / "a.piece.json")) == one


def test_a_typed_piece(tmp_path):
    slices = [{"notes": [{"pitch": "bb3", "hold": True}]}, {"notes": [{"pitch": "B♭3"}]}]
    (path := tmp_path / "A.PIECE.JSON").write_text(json.dumps(slices), "utf-16")
    assert [list(own.values()) for own in pv.read_piece(path).notes] == [[0], [0]]


def step(document, kind, number=0):
    return [one for one in document["derivation"] if one["type"] == kind][number]["value"]


def renamed(split):
    split["passing"][0]["children"][0]["orn"] = None


DAMAGE = {
    "is not an ornament of": lambda d: renamed(step(d, "splitLeft")),
    "is not a FullRepeat": lambda d: step(d, "splitOnly")["regular"][0]["children"][0].update(
        orn="FullRepeat"
    ),
    "is not elaborated": lambda d: step(d, "splitLeft")["passing"].clear(),
    "not there to be elaborated": lambda d: step(d, "hori")["midEdges"]["passing"].clear(),
    "goes to neither side": lambda d: step(d, "hori")["children"].pop(),
    "missing from the ties": lambda d: step(d, "freezeLeft", 1)["ties"].clear(),
    "does not make": lambda d: step(d, "splitLeft")["keepRight"].extend(
        step(d, "splitLeft")["keepLeft"]
    ),
    "does not fit": lambda d: d["derivation"].append(d["derivation"][-1]),
    "1 open transition": lambda d: d["derivation"].pop(),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_check_names_the_fault(run, tmp_path, cause):
    path = pv.analyze(piece(SUSPENSION)).write(tmp_path / "a.analysis.json")
    assert run("protovoices", "check", path).status == 0
    DAMAGE[cause](document := json.loads(path.read_bytes()))
    path.write_text(json.dumps(document))
    result = run("protovoices", "check", path, "--json")
    (verdict,) = result.records
    assert result.status == 1 and cause in verdict["fault"]
    assert verdict["valid"] or f"step {verdict['step'] + 1} (" in verdict["fault"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not JSON"),
        ("[]", "no notes"),
        ('[{"notes": [{"pitch": "H4"}]}]', "slice 1: 'H'"),
        ('[{"notes": 3}]', "not a piece"),
        ('{"derivation": []}', "is an analysis"),
    ],
)
def test_bad_pieces(tmp_path, content, cause):
    (path := tmp_path / "a.piece.json").write_text(content)
    with pytest.raises(mg.InputError, match=f"a.piece.json.*{cause}"):
        pv.read_piece(path)


def test_a_newer_analysis_is_refused(tmp_path):
    document = pv.analyze(piece("C4")).document | {"musicgram": {"version": 2}}
    (path := tmp_path / "a.analysis.json").write_text(json.dumps(document))
    with pytest.raises(mg.InputError, match="Upgrade musicgram"):
        pv.read_analysis(path)
