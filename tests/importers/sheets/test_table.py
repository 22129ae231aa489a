import pytest

import musicgram as mg
from helpers import read_text, read_texts, timed


@pytest.mark.parametrize(
    "content",
    [
        "bar,beat,chord\n1,1,Dm7\n1,2.5,G7\n3,1,C",
        "1,1,Dm7\n1,2.5,G7\n3,1,C\n",
        "My tune;;\r\n;;\r\nBAR;Beat;Chord\r\n1;1;Dm7\r\n1;2,5;G7\r\n\r\n3;1;C\r\n;;",
        "sep=;\nChord symbol; Measure No.; Beat; Notes\nC;3;1\nDm7;1;1;soft\nG7;1;2 1/2",
        '\tbar\tbeat\tchord\n0\t1.0\t1.0\t"Dm7"\n1\t\t2.5\tG7\n2\t3.0\t1.0\tC',
        "bar,beat,chord\n1,0,Dm7\n1,1.5,G7\n3,0,C",
        "1,1,Dm7,soft\n1,2.5,G7\n3,1,C",
        "bar onset chord\n1 1 Dm7\n1 2.5 G7\n3 1 C",
        "bar|beat|chord|time|name\n1|1|Dm7|0.0|two\n1|2.5|G7|0.75|five\n3|1|C|4.0|one",
    ],
)
@pytest.mark.parametrize("name", ["tune.csv", "tune.txt"])
def test_as_people_save_it(name, content):
    assert timed(read_text(name, content)) == "Dm7@0+3/2 G7@3/2+13/2 C@8+4"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("bar,chord\n1,C\n1,F\n2,G7 C", "C@0+2 F@2+2 G7@4+2 C@6+2"),
        ("bar,beat,chord\n0,4,G7\n1,1,C\n1,3,N.C.", "G7@0+1 C@1+2"),
        ("bar,beat,chord,meter\n1,1,C,6/8\n1,4,F,\n2,1,G,2/4", "C@0+3/2 F@3/2+3/2 G@3+2"),
        ("Time: 3/4\nbar,beat,chord\n1,1,C\n2,1.33,F", "C@0+10/3 F@10/3+8/3"),
        ("Waltz (3/4)\nbar,beat,chord\n1,1,C7(b9,#11)", "C7(b9,#11)@0+3"),
        ("bar,beat,chord\n1,1,C\n1,5,F", "C@0+4 F@4+1"),
    ],
)
def test_time(content, expected):
    assert timed(read_text("tune.csv", content)) == expected


def test_a_column_of_titles_makes_a_collection():
    one, two = read_texts("tunes.csv", "tune,key,bar,chord\nOne,Am,1,C\nTwo,F,1,F\nTwo,F,2,C7")
    assert (one.title, str(one.key), two.title, len(two.chords)) == ("One", "A minor", "Two", 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,age\nx,3", "no rows of bar, beat and chord"),
        ("bar,beat,chord\n2,1,Gmj7", "bar 2: cannot read 'Gmj7'"),
        ("bar,beat,chord\none,1,C", "'one' is not the number of a bar"),
        ("bar,beat,chord,meter\n1,4,C,3/4", "a bar of 3/4 has no beat 4"),
        ("bar,beat,chord,meter\n1,1,C,04-Mar", "not a time signature"),
        ("bar,beat,chord\n1,1,C,G", "bar 1: 'G' is in no column"),
        ("bar,beat,chord\n1,1,C\n2,1,F\n1,1,G", "bar 1: its rows come twice"),
        ("BAR,BEAT,CHORD\n1,1,DM7\n2,1,CMAJ7", "major or minor"),
        ("bar,beat,chord\n999999,1,C", "limit"),
    ],
)
def test_bad_tables(content, message):
    with pytest.raises(mg.MusicgramError, match=message):
        read_text("tune.csv", content)
