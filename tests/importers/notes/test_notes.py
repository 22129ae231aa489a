"""Scores as notes, with music21 as the judge."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from music21 import converter, corpus, instrument, pitch

import musicgram as mg
from musicgram import kit

KERN = "**kern\n*M3/4\n4g\n=1\n[2cc\n4cc]\n=2\n2.b-\n*-\n"
ABC = "X:1\nT:Tied\nM:3/4\nL:1/4\nK:C\nG | c2- c | _B3 |]\n"


def heard(score):
    return [(str(note.pitch), note.onset, note.duration) for note in score.notes]


@given(st.integers(-15, 19), st.integers(1, 7))
def test_pitches_agree_with_music21(fifths, octave):
    ours = mg.NotePitch(fifths, octave)
    theirs = pitch.Pitch(str(ours).replace("b", "-"))
    assert (ours.midi, ours.step + 1) == (theirs.midi, theirs.diatonicNoteNum)
    assert mg.NotePitch.parse(str(ours)) == ours


@pytest.mark.parametrize(
    "name", ["bach/bwv66.6", "bach/bwv57.8", "schumann_clara/opus17/movement3"]
)
def test_notes_agree_with_music21(name):
    stream = corpus.parse(name, forceSource=True)
    theirs = [
        (Fraction(note.offset), tone.midi)
        for note in stream.flatten().notes
        for head in getattr(note, "notes", [note])
        for tone in head.pitches
    ]
    score = mg.read_score(corpus.getWork(name))
    assert {(note.onset, note.pitch.midi) for note in score.notes} <= set(theirs)
    assert sum(1 + len(note.tied) for note in score.notes) == len(theirs)
    assert any(note.tied for note in score.notes) or name == "bach/bwv57.8"


@pytest.mark.parametrize(("name", "text"), [("a.krn", KERN), ("A.ABC", ABC)])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_text_formats_with_an_upbeat_and_a_tie(tmp_path, name, text, newline):
    (tmp_path / name).write_text(text, newline=newline)
    score = mg.read_score(tmp_path / name)
    assert heard(score) == [("G4", 0, 1), ("C5", 1, 3), ("Bb4", 4, 3)]
    assert [score.measure_at(n.onset).beat(n.onset) for n in score.notes] == [3, 1, 1]


def test_a_stream_is_read_at_concert_pitch():
    part = converter.parse("tinynotation: 2/4 d4 c#")
    part.insert(0, instrument.TenorSaxophone())
    part.atSoundingPitch = False
    assert heard(mg.read_score(part)) == [("C3", 0, 1), ("B2", 1, 1)]


def test_colours_reach_tied_notes_and_the_engraving(tmp_path):
    score = mg.read_score(converter.parse("tinynotation: 2/4 c4 d~ d e"))
    held = score.notes[1]
    data = kit.coloured(score, {held.id: kit.BLUE})
    colours = [note.style.color for note in converter.parseData(data).flatten().notes]
    assert colours == [None, "#0B5394", "#0B5394", None]
    assert f'id="{held.tied[0]}"' in kit.engrave(data)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mid", b"MThd\0\0", "no spelling"),
        ("a.txt", b"Dm7 G7", "not a score"),
        ("a.xml", b"", "empty"),
        ("a.xml", b"<score-partwise><part><measure/></part></score-partwise>", "no notes"),
        ("a.krn", b"nonsense", "not Humdrum"),
        ("a.krn", b"**kern\n4c\n4", "cut short"),
        ("a.abc", b"Dear Fred, a bag of cabbage.", "not ABC"),
        ("a.abc", b"X:1\nK:C\nC\nX:2\nK:C\nD", r"2 tunes.*a\.abc#1"),
    ],
)
def test_what_is_not_a_score_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(mg.InputError, match=f"{name}: .*{cause}"):
        mg.read_score(tmp_path / name)


def test_too_long_a_kern_file_is_refused_before_music21_sees_it(tmp_path, monkeypatch):
    monkeypatch.delattr(converter, "parseData")
    (tmp_path / "a.krn").write_text("**kern\n" + "4c\n" * 100_001 + "*-\n")
    with pytest.raises(mg.LimitError, match="100,000 notes"):
        mg.read_score(tmp_path / "a.krn")


def test_a_saved_state_keeps_its_kind_and_shape(tmp_path):
    path = kit.save_state(tmp_path / "m.json", "mine", {"a": [1]})
    assert kit.open_state(path, "mine", dict[str, list[int]], "train") == {"a": [1]}
    for kind, shape in [("other", dict), ("mine", list)]:
        with pytest.raises(mg.ModelError, match="Make one with 'train'"):
            kit.open_state(path, kind, shape, "train")
    with pytest.raises(mg.ModelError, match="not of chords"):
        mg.load_model(path)
