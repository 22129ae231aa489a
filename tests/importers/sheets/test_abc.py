import pytest

import musicgram as mg
from helpers import read_text, read_texts, symbols, timed


def tune(body, header="M:4/4\nL:1/4\nK:C"):
    return read_text("tune.abc", f"X:1\nT:Tune\n{header}\n{body}\n")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('"C"c3/2d/ "G7"e//e// ^f\'/2 g|', "C@0+2 G7@2+2"),
        ('"C"c>"F"d e<"G"f|', "C@0+3/2 F@3/2+1 G@5/2+3/2"),
        ('"C"(3cde "G"(3:2:2c2"F"d|', "C@0+2 G@2+4/3 F@10/3+2/3"),
        ('"C"{ab}[ceg]2 !trill!"G"[B2d2]|', "C@0+2 G@2+2"),
        ('"C"Z2|"N.C."z2 "G"x2|', "C@0+8 G@10+2"),
        ('"C"c4|[M:3/4][L:1/8]"G"d4"F"d2|', "C@0+4 G@4+2 F@6+1"),
        ('"C"c2 \\\n"G"d2| % "F"\nw: a "D" b', "C@0+2 G@2+2"),
        ('"C"c4 & e2"G"e2|', "C@0+2 G@2+2"),
        ('"^A""C"c2 "_Em"d"Slowly"d|"G(Em)"g2"f#"f"D/f+"f|', "C@0+4 G@4+3 D/f#@7+1"),
        ('c2 d2|e f g2|\ns:"C" | * "G"', "C@0+5 G@5+3"),
        ('"C"|"F G"|"B\\u266d%7"c4|', "C@0+4 F@4+2 G@6+2 B♭%7@8+4"),
        ('"C"c4|\n%%begintext\nfaded | text\n%%endtext', "C@0+4"),
        ('V:1\nc4|d4|\nV:2\n"C"C2"F"F2|"G"G4|', "C@0+2 F@2+2 G@4+4"),
    ],
)
def test_time(body, expected):
    assert timed(tune(body)) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('"C"c4::"D"d4:|', "C C D D"),
        ('|::"C"c4::|', "C C C"),
        ('"C"c4||"D"d4:|', "C D D"),
        ('|:"C"c4||"D"d4:|', "C D C D"),
        ('|:"C"c4|[1,2"D"d4:| [3"E"e4|]', "C D C D C E"),
        ('|:"C"c2[1"D"d2:|[2"E"e2|]', "C D C E"),
        ('"G"G|"C"c4|"F"f3:|', "G C F G C F"),
        ('"C"c4|!fine!|"D"d4|]!D.C.!', "C D C"),
        ('|:"C"c4|["1." "D"d4:|["2." "E"e4|]', "C D C E"),
        ('"C"c4|S"D"d4!fine!|"E"e4!D.S.alfine!|]', "C D E D"),
        ('"C"c4!dacoda!|"D"d4"^D.C. al Coda"||!coda!"E"e4|]', "C D C E"),
    ],
)
def test_playing_order(body, expected):
    assert symbols(tune(body)) == expected


def test_parts_are_played_as_the_header_lists_them():
    body = '"G"G4|\nP:A\n"C"c4|\nP:B\n|:"F"f4:|'
    assert symbols(tune(body, "P:(A2B)2.A\nL:1/4\nK:C")) == "G C C F F C C F F C"


@pytest.mark.parametrize(("meter", "expected"), [("2/4", 1), ("6/8", 2), ("C|", 2)])
def test_unit_length_follows_from_the_meter(meter, expected):
    assert tune('"C"c4"G"d4|', f"M:{meter}\nK:C").chords[1].onset == expected


@pytest.mark.parametrize(
    ("field", "key", "first"),
    [
        ("G", "E minor", "Em"),
        ("Gmaj", "G major", "Em"),
        ("E dorian", "E minor", "Em"),
        ("Em transpose=-2", "D minor", "Dm"),
    ],
)
def test_keys(field, key, first):
    sheet = tune('"Em"e4|"Am"e4|"Em"e4|"B7"d4|"Em"e4|', f"L:1/4\nK:{field}")
    assert (str(sheet.key), sheet.chords[0].symbol) == (key, first)


def test_each_tune_of_a_file_is_read_or_refused():
    bodies = ['"C"c3|\n\nSome words about it.', '"C"c3|"Gmj7"d3|', "c3|", '"F"f3|']
    text = "M:3/4\nL:1/4\n\n" + "".join(
        f"X:1\nT:No. {i}\nK:C\n{b}\n\n" for i, b in enumerate(bodies)
    )
    first, misspelt, bare, last = read_texts("book.abc", text)
    assert (timed(first), timed(last)) == ("C@0+3", "F@0+3")
    assert "tune 2 (No. 1), bar 2: cannot read 'Gmj7'" in str(misspelt)
    assert "no chord symbols" in str(bare)


def test_unclosed_quotation():
    with pytest.raises(mg.InputError, match="bar 2: a quotation mark"):
        tune('"C"c4|"G d4|')


@pytest.mark.parametrize("text", ["Gsuss", "Xm7"])
def test_a_misspelt_chord_is_no_remark(text):
    with pytest.raises(mg.ChordSymbolError, match=f"bar 2: cannot read '{text}'"):
        tune(f'"C"c4|"{text}"d4|')
