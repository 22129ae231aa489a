import pytest

import musicgram as mg
from helpers import read_text, read_texts, symbols, timed


def grid(*lines):
    return read_text("song.cho", "\n".join(["{sog}", *lines, "{eog}"]))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("|| C . . G7 | % . . . |.", "C@0+3 G7@3+1 C@4+3 G7@7+1"),
        ("A | C~F . | / G7 | some words", "C@0+1 F@1+5 G7@6+2"),
        ("| C . | G . | %% . | . . | F . |", "C@0+4 G@4+4 C@8+4 G@12+4 F@16+4"),
    ],
)
def test_cells(line, expected):
    assert timed(grid(line, "|s dn up dn up |")) == expected


def test_repeats_and_voltas():
    assert symbols(grid("|: C . :|: F . :| repeat 3 times")) == "C C F F F"
    assert symbols(grid("|: C . |1 D . :|", ":|2> E . |.")) == "C D C E"


SONG = """{Title: Hill}
{key: G}
# [F]a comment
{define: G base-fret 1 frets 3 2 0 0 0 3}
[G]Up the [*softly]hill and [D7]down
{start_of_tab}
e|--[C]--|
{end_of_tab}
{soc}
[C]Round and [G]round
{eoc}
{transpose: 2}
{chorus}
"""


@pytest.mark.parametrize("name", ["song.cho", "song.txt"])
def test_chords_among_lyrics_take_a_bar_each(name):
    sheet = read_text(name, SONG)
    assert (sheet.title, str(sheet.key), symbols(sheet)) == ("Hill", "G major", "G D7 C G D A")
    assert {chord.duration for chord in sheet.chords} == {4}
    assert "one bar" in sheet.warnings[0]


def test_bar_lines_among_lyrics_are_used():
    sheet = read_text("song.cho", "{time: 3/4}\n| [C]Up the | [F]hill [G]and |")
    assert (timed(sheet), sheet.warnings) == ("C@0+3 F@3+3/2 G@9/2+3/2", ())


def test_a_comment_may_recall_the_chorus():
    assert symbols(read_text("a.cho", "{soc}\n[C]la\n{eoc}\n[G]la\n{c: Repeat Chorus}")) == "C G C"


def test_capo_gives_concert_pitch():
    sheet = read_text("song.cho", "{capo: 4}\n{key: E}\n[E]one [B7]two")
    assert (str(sheet.key), symbols(sheet)) == ("Ab major", "Ab Eb7")


def test_several_songs():
    one, two = read_texts("book.cho", "{t:One}\n[C]la\n{new_song}\n{t:Two}\n[C]la [Gmj7]la")
    assert one.title == "One"
    assert isinstance(two, mg.ChordSymbolError)
    assert "(Two), bar 2" in str(two)


@pytest.mark.parametrize("line", ["C . | F . | G .", "| [C] . | [F] . | [G] . |"])
def test_no_chord_of_a_grid_is_lost(line):
    assert timed(grid(line)) == "C@0+4 F@4+4 G@8+4"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Intro: | C | G |\n[F]la", "C G F"),
        ("C   G\nla la", "C G"),
        ("{t: A}{key: }\n[Guitar solo]\n[C]la [G7(b9, #11)]la", "C G7(b9, #11)"),
        ("{soc}\n[C]la\n{eoc}\n[G]la\n{c: Chorus}", "C G C"),
        ("{soc}\n[C]la\n{eoc}\n[G]la\n{c: Chorus}\n{chorus}", "C G C"),
    ],
)
def test_songs_as_people_type_them(text, expected):
    assert symbols(read_text("song.cho", text)) == expected


def test_a_second_title_starts_a_song():
    songs = read_texts("book.cho", "{t:One}\n[C]la\n{t:Two}\n[G]la")
    assert [(song.title, symbols(song)) for song in songs] == [("One", "C"), ("Two", "G")]
