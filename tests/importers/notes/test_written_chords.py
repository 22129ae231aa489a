"""The chord symbols of a score, at their written times."""

import pytest
from music21 import converter, harmony

import musicgram as mg

HEAD = "X:1\nM:4/4\nL:1/4\nK:C\n"


def written(source):
    chords = mg.read_score(source, chords=True).chords
    return [(symbol.text, onset, duration) for symbol, onset, duration in chords]


def test_symbols_are_read_only_when_asked_for():
    assert mg.read_score("example:waltz").chords == ()
    played = mg.read("example:waltz").chords
    assert written("example:waltz") == [(c.symbol, c.onset, c.duration) for c in played]


def test_abc_symbols_are_read_as_typed_and_repeats_stay_folded(tmp_path):
    (tmp_path / "a.abc").write_text(HEAD + '|:"C-7"C2"^slow""Bb69"D2:|"N.C."E2"D/f+"F2|]\n')
    assert written(tmp_path / "a.abc") == [("C-7", 0, 2), ("Bb69", 2, 2), ("D/f#", 6, 2)]


def test_a_misspelt_symbol_stops_only_those_who_ask(tmp_path):
    (tmp_path / "a.abc").write_text(HEAD + 'C4|"Gmj7"D4|E4|]\n')
    assert len(mg.read_score(tmp_path / "a.abc").notes) == 3
    with pytest.raises(mg.ChordSymbolError, match=r"a\.abc, bar 2: .*Gmj7"):
        written(tmp_path / "a.abc")


def test_a_flat_typed_into_music21_is_kept():
    part = converter.parse("tinynotation: 4/4 d1")
    part.measure(1).insert(0, symbol := harmony.ChordSymbol("Bb7"))
    assert written(part) == [("Bb7", 0, 4)] and symbol in part.measure(1)


def test_a_tune_book_gives_each_tune(tmp_path):
    (tmp_path / "a.abc").write_text(
        f'{HEAD}"C"C4|C4|]\n\n{HEAD}"Gmj7"D4|D4|]\n\n{HEAD}"F"F4|F4|]\n'
    )
    first, bad, last = mg.read_scores(tmp_path / "a.abc", chords=True)
    assert [score.chords[0].symbol.text for score in (first, last)] == ["C", "F"]
    assert "a.abc#2, bar 1" in str(bad)


def test_rhythm_slashes_are_no_notes(leadsheets):
    with pytest.raises(mg.InputError, match="no notes"):
        mg.read_score(leadsheets / "real" / "ireal" / "bolivia.musicxml")
