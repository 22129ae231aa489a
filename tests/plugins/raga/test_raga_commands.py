import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib import pyplot

import musicgram_raga as raga

ANALYZE = "raga", "analyze", "--mode", "multani"
PHRASE = "1 7, b3 b2 1"


def test_json_has_a_line_for_each_input(run):
    result = run(*ANALYZE, PHRASE, "1 2 1", "S r S", "--json", "--top", "3", "--count")
    first, failed, last = result.records
    assert result.status == 1 and "2 is not in Multānī" in failed["error"]
    assert (first["phrase"], first["derivations"], last["phrase"]) == (PHRASE, 207, "1 b2 1")
    assert first["notes"][3]["parents"] == [2, 4]
    assert [one["steps"] == first["steps"] for one in first["alternatives"]] == [True, False, False]


def test_a_phrase_without_quotes_is_one_phrase(run):
    assert run(*ANALYZE, *PHRASE.split()) == run(*ANALYZE, PHRASE)


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.svg", b"<?xml"), ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.txt", b"Mult")],
)
def test_outputs(run, name, start):
    assert run(*ANALYZE, PHRASE, "-o", name).out == f"Wrote {name}\n"
    assert Path(name).read_bytes().startswith(start)


def test_an_input_is_never_overwritten(run):
    Path("mode.txt").write_text("1 1\n5 0")
    Path("tune.txt").write_text("1 5 1")
    for name in ("mode.txt", "tune.txt"):
        result = run("raga", "analyze", "--mode", "mode.txt", "tune.txt", "-o", name)
        assert result.status == 1 and "is an input" in result.err
    assert Path("tune.txt").read_text() == "1 5 1"


def test_names_stay_text(run):
    Path("mode.txt").write_text("<b>&\x1b[31m $x$\n1 1\n5 0")
    assert "\x1b" not in run("raga", "analyze", "--mode", "mode.txt", "1 5 1").out
    run("raga", "analyze", "--mode", "mode.txt", "1 5 1", "-o", "a.svg")
    assert ElementTree.parse("a.svg").getroot()[0].text.startswith("<b>&")


def test_wrong_usage(run):
    assert "Did you mean 'multani'?" in run("raga", "analyze", "--mode", "multan", "1").err
    assert run(*ANALYZE, PHRASE, "-o", "a.gif").status == 2
    assert run(*ANALYZE, PHRASE, PHRASE, "-o", "a.svg").status == 2
    assert "limit of 200" in run("raga", "generate", "--mode", "blues", "--notes", "201").err


def test_generate(run):
    command = "raga", "generate", "--mode", "dorian", "--seed", "3"
    records = run(*command, "--count", "4", "--notes", "6", "--json").records
    assert [len(record["notes"]) for record in records] == [6] * 4
    run(*command, "--alap", "-o", "alap.json")
    saved = json.loads(Path("alap.json").read_text("utf-8"))
    assert saved == raga.alap("dorian", seed=3)[0].to_dict()


def test_modes(run):
    multani, *others = run("raga", "modes", "--json").records
    assert [degree["level"] for degree in multani["degrees"]] == [4, 0, 2, 1, 3, 0, 2]
    assert [mode["mode"] for mode in others] == ["Dorian", "Blues"]


def test_python_results():
    analysis = raga.analyze(PHRASE, "multani")
    assert repr(analysis) == "<Analysis in Multānī: 1 7, ♭3 ♭2 1>"
    assert sorted(analysis.dependencies.edges) == [(0, 4), (1, 0), (2, 4), (3, 2), (3, 4)]
    ax = analysis.draw()
    assert {"7,", "♭3", "♭2"} <= {text.get_text() for text in ax.texts}
    pyplot.close(ax.figure)
