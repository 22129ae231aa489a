import pytest

import musicgram as mg
from helpers import read_text, symbols, timed


def tune(tokens):
    return read_text("tune.jazz", "\n".join(["!!!OTL: Tune", "**jazz", *tokens.split(), "*-"]))


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ("*M4/4 2.B-:min7/F 4r = 1E-:maj7; ==", "Bbmin7/F@0+3 Ebmaj7@4+4"),
        ("*M3/4 4G7 =1 2C6(A:min7) 4C#o7 =2", "G7@0+1 C6@1+2 C#o7@3+1"),
        ("*M4/4 2C 6D 6E 6F =", "C@0+2 D@2+2/3 E@8/3+2/3 F@10/3+2/3"),
        ("*M4/4 1C = 1F 1G7 = *M5/4 1C =", "C@0+4 F@4+2 G7@6+2 C@8+5"),
    ],
)
def test_durations(tokens, expected):
    assert timed(tune(tokens)) == expected


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ("*>[A,B,A] *>norep[A,B] *>A 1C =:|! *>B 1G ==", "C G C"),
        ("*>[A,N1,A,N2,B] *>A 1C = *>N1 1D = *>N2 *>B 1E =", "C D C E"),
        (
            "*>[A,N1,A,N2,B,N1,B,N2] *>A 1A = *>N1 1C = *>N2 1D = *>B 1B = *>N1 1E = *>N2 1F =",
            "A C A D B E B F",
        ),
        ("1C =!|: 1D =:|! 1E ==", "C D D E"),
        ("*>I 1G = *>A 1C = *>N1 1D = *>N2 1E =", "G C D C E"),
    ],
)
def test_playing_order(tokens, expected):
    assert symbols(tune(tokens)) == expected


def test_key_title_and_other_spines():
    rows = ["!!!OTL: Two", "**kern\t**jazz", "*\t*e-:", "2c\t1E-:min", "*^\t*", "2d\t2e\t."]
    sheet = read_text("two.krn", "\r\n".join([*rows, "=\t=\t=", "*v\t*v\t*", "1c\t1B-7"]))
    assert (sheet.title, str(sheet.key), symbols(sheet)) == ("Two", "Eb minor", "Ebmin Bb7")


def test_sections_that_do_not_match_the_list_are_named():
    warnings = tune("*>[A,C] *>A 1C = *>B 1G =").warnings
    assert "names C" in warnings[0]
    assert "bar 2: never reached" in warnings[1]


@pytest.mark.parametrize(
    ("content", "message"),
    [("**kern\n4c\n*-", "no .*jazz spine"), ("**jazz\n1C\n=\n1G:mj7", "bar 2: cannot read 'Gmj7'")],
)
def test_bad_files(content, message):
    with pytest.raises(mg.InputError, match=message):
        read_text("tune.jazz", content)


def test_a_flat_typed_as_b_is_refused():
    with pytest.raises(mg.ChordSymbolError, match="a flat root is B-"):
        read_text("tune.jazz", "**jazz\n1Bb7\n*-")


def test_bars_follow_the_meter_if_there_are_no_bar_lines():
    assert timed(read_text("tune.jazz", "**jazz\n*M4/4\n1C\n1F\n*-")) == "C@0+4 F@4+4"
