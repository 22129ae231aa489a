"""The notes of ABC tunes, and scores that come in books, folders and ``**kern``."""

from pathlib import Path

import pytest
from music21 import converter

import musicgram as mg

HEAD = "X:1\nM:4/4\nL:1/4\nK:G\n"


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        (HEAD + "^C C c =F|C F2 z|", "C#4@0+1 C#4@1+1 C#5@2+1 F4@3+1 C4@4+1 F#4@5+2"),
        ("%%propagate-accidentals octave\n" + HEAD + "^C C c2|", "C#4@0+1 C#4@1+1 C5@2+2"),
        (HEAD + "^C4-|C C D2|", "C#4@0+5 C4@5+1 D4@6+2"),
        (HEAD + "[CE]2-[CE]2|[C-E]2[CE]2|", "C4@0+4 E4@0+4 C4@4+4 E4@4+2 E4@6+2"),
        (HEAD + "G2-A2|", "G4@0+2 A4@2+2"),
        (HEAD + "{/A}G>A (3Bcd|", "G4@0+3/2 A4@0+0 A4@3/2+1/2 B4@2+2/3 C5@8/3+2/3 D5@10/3+2/3"),
        (HEAD + "G4|[M:3/4]d3|\nM:2/4\n[K:F][L:1/8]B2 F2|", "G4@0+4 D5@4+3 Bb4@7+1 F4@8+1"),
        (HEAD + "D|G4|d3:||:e|g4|", "D4@0+1 G4@1+4 D5@5+3 E5@8+1 G5@9+4"),
        (HEAD + '!fermata!G +accent+A "^fade"Hd2|Z2|x2 B2|', "G4@0+1 A4@1+1 D5@2+2 B4@14+2"),
        (HEAD + "[V:S]c4|\n[V:B]C4|\n[V:S]f4|\n[V:B]F4|", "C4@0+4 C5@0+4 F#4@4+4 F#5@4+4"),
        (HEAD + "c4 & C2 D2|d4|", "C4@0+2 C5@0+4 D4@2+2 D5@4+4"),
        (f"A fine old book\n\n{HEAD}G4|\nw: a face\n\nPlayed at a dance", "G4@0+4"),
        ("X:1\nK:D Phr ^f\nE2 F2 B,4|", "Eb4@0+1 F#4@1+1 Bb3@2+2"),
        ("X:1\nK:C clef=treble-8\nC8|", "C3@0+4"),
        ("X:1\nV:1 transpose=-2\nK:D\nF8|", "E4@0+4"),
    ],
)
def test_notes(tmp_path, text, notes):
    (tmp_path / "a.abc").write_text(text)
    score = mg.read_score(tmp_path / "a.abc")
    assert " ".join(f"{n.pitch}@{n.onset}+{n.duration}" for n in score.notes) == notes
    theirs = converter.parseData(score.musicxml).toSoundingPitch().stripTies().flatten()
    assert {p.midi for p in theirs.pitches} == {note.pitch.midi for note in score.notes}


def test_a_bar_that_a_repeat_cuts_in_two_takes_no_longer(tmp_path):
    (tmp_path / "a.krn").write_text("**kern\n*M4/4\n=1\n1c\n=2\n2.d\n=:|!\n4e\n=3\n1f\n==\n*-\n")
    score = mg.read_score(tmp_path / "a.krn")
    assert [note.onset for note in score.notes] == [0, 4, 7, 8]
    assert [bar.label for bar in score.measures] == ["1", "2", "2", "3"]
    assert score.musicxml == mg.read_score(tmp_path / "a.krn").musicxml


@pytest.mark.parametrize(
    "command", ["schemata find", "chordtones label", "protovoices analyze --model random"]
)
def test_commands_take_books_and_folders(run, command):
    Path("tunes").mkdir()
    Path("tunes/book.abc").write_text(f"{HEAD}G A B A|G4|]\n\n{HEAD}B A G2|]\n")
    result = run(*command.split(), "tunes", "-o", "{name}.svg")
    assert result.status == 0
    assert sorted(map(str, Path().glob("*.svg"))) == ["book-1.svg", "book-2.svg"]
    assert "{name}" in run(*command.split(), "tunes/book.abc", "-o", "one.svg").err
    assert run(*command.split(), "tunes/book.abc#2", "-o", "one.svg").status == 0
    assert "holds 2 tunes" in run(*command.split(), "tunes/book.abc#3").err


def test_raga_takes_a_book_or_one_of_its_tunes(run):
    Path("book.abc").write_text(f"{HEAD}A B A2|]\n\n{HEAD}A G A2|]\n")
    for name, sources in ("book.abc", ["#1", "#2"]), ("book.abc#2", ["#2"]):
        records = run("raga", "analyze", "--mode", "dorian", name, "--json").records
        assert [record["source"][-2:] for record in records] == sources
