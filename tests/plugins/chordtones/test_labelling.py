"""Labelling scores, and the command line."""

import shutil
from pathlib import Path

import pytest
from music21 import converter, corpus

import musicgram as mg
import musicgram_chordtones as ct
from helpers import ROOT

EXAMPLES = ROOT / "corpora" / "musicgram_examples"


def abc(folder, music, title="Tune"):
    (folder / "tune.abc").write_text(f"X:1\nT:{title}\nM:4/4\nL:1/4\nK:C\n{music}|]\n", "utf-8")
    return folder / "tune.abc"


@pytest.mark.parametrize(
    ("music", "tones"),
    [
        ('"C"CDEG|"G7"FGAB', "1011 1101"),
        ('"C6"CDEA|"C9"D_BFG', "1011 1101"),  # types that Mozart lacks
        ('"Csus4"CEFG|"C7b9"_D=DEG', "1011 1011"),
        ('"Cdim7"A^FD^D|"C/D"DCBE', "1101 1101"),  # other spellings, and a bass
        ('"C"CEG3/2D/2-|"Dm"DFEA', "1111 101"),  # a pushed note
        ('"C"CE"N.C."GG|"C"C4', "11-- 1"),
    ],
)
def test_symbols_decide(tmp_path, music, tones):
    notes = ct.label(abc(tmp_path, music)).notes
    found = "".join(str(int(one.is_chord_tone)) if one.chord else "-" for one in notes)
    assert found == tones.replace(" ", "")


def test_the_melody_is_the_top_line(tmp_path):
    path = abc(tmp_path, '"C"[CEG]2[EGc]2|C4')
    assert [str(one.note.pitch) for one in ct.label(path).notes] == ["G4", "C5", "C4"]
    assert len(ct.label(path, all_notes=True).notes) == 7


def test_a_chorale_gets_its_chords_inferred():
    found = ct.label(corpus.getWork("bach/bwv66.6"))
    assert found.inferred and {one.note.part for one in found.notes} == {0}
    assert [chord.symbol for chord in found.chords[:5]] == ["A", "F#m", "E", "A", "E"]
    assert [one.is_chord_tone for one in found.notes[:4]] == [True, False, True, True]


def test_every_real_lead_sheet_is_labelled(run, leadsheets):
    files = sorted((leadsheets / "real" / "openewld").glob("*.mxl"))
    result = run("chordtones", "label", *files, "--json")
    assert (result.status, len(result.records)) == (0, 63)
    notes = [note for record in result.records for note in record["notes"] if note["chord"]]
    assert all(note["probability"] > 0.9 for note in notes if note["interval"] == "P1")
    assert 0.6 < sum(note["probability"] > 0.5 for note in notes) / len(notes) < 0.9


def test_outputs_are_coloured_and_keep_text_as_text(run, tmp_path):
    path = abc(tmp_path, '"C"CDEG|C4', title="<b>Mine</b>")
    outputs = [part for kind in ct.Labelling.formats for part in ("-o", f"{{name}}.{kind}")]
    assert run("chordtones", "label", path, *outputs).out.count("Wrote") == 7
    notes = converter.parse("tune.musicxml", forceSource=True)["Note"]
    assert [note.style.color for note in notes][:3] == ["#0B5394", "#B85C00", "#0B5394"]
    page = Path("tune.html").read_text("utf-8")
    assert "<b>" not in page and "&lt;b&gt;Mine" in page and "D4, M2 of C: 0%" in page
    assert ct.label(path).draw().get_figure()


def test_no_input_or_other_output_is_overwritten(run):
    for name in ("a", "b"):
        Path(name).mkdir()
        shutil.copy(EXAMPLES / "blues.musicxml", name)
    both = "a/blues.musicxml", "b/blues.musicxml"
    assert "is an input" in run("chordtones", "label", both[0], "-o", both[0]).err
    assert "another score" in run("chordtones", "label", *both, "-o", "{name}.svg").err
    assert run("chordtones", "label", *both, "-o", "x.svg").status == 2
    with pytest.raises(mg.OutputError):
        ct.label(both[0]).write(both[0])


def test_own_profiles_are_fitted_and_used(run):
    shutil.copytree(EXAMPLES, "tunes")
    Path("tunes/bad.musicxml").write_text("<score")
    result = run("chordtones", "fit", "tunes", "-o", "mine.json", "-o", "mine.png", "--json")
    assert "left out tunes/bad.musicxml" in result.err
    assert {"Mm7", "mm7", "M6"} <= {record["chord_type"] for record in result.records}
    own = run("chordtones", "label", "example:blues", "--profiles", "mine.json", "--json")
    assert own.status == 0 and own.out != run("chordtones", "label", "example:blues", "--json").out
    assert run("chordtones", "compare", "tunes", "--least", "5", "-o", "c.svg").status == 0
    assert run("chordtones", "evaluate", "tunes", "-o", "e.svg", "--json").records[0]["folds"] == 6


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["fit", "."], "holds neither"),
        (["fit", "nowhere"], "no such file"),
        (["evaluate", "example:blues"], "two pieces"),
        (["compare", "example:blues"], "Lower --least"),
        (["show", "--type", "Q"], "no profile of 'Q'"),
    ],
)
def test_errors_are_one_line(run, arguments, cause):
    result = run("chordtones", *arguments, "--json")
    assert result.status and cause in result.records[0]["error"] and result.err.count("\n") == 1
