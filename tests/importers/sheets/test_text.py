import pytest
from hypothesis import given
from hypothesis import strategies as st

import musicgram as mg
from helpers import read_text, symbols, timed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dm7 G7 | Cmaj7", "Dm7@0+2 G7@2+2 Cmaj7@4+4"),
        ("|Dm7\tG7||Cmaj7|]", "Dm7@0+2 G7@2+2 Cmaj7@4+4"),
        ("Dm7 G7 C", "Dm7@0+4 G7@4+4 C@8+4"),
        ("Dm7, G7(b9, #11) - C", "Dm7@0+4 G7(b9, #11)@4+4 C@8+4"),
        ("3/4 | C . G7 | C |", "C@0+2 G7@2+1 C@3+3"),
        ("C | % | F G | %", "C@0+8 F@8+2 G@10+2 F@12+2 G@14+2"),
        ("C / / G7 | N.C. | C6/9", "C@0+3 G7@3+1 C6/9@8+4"),
        ("|: C | G :| x3", "C@0+4 G@4+4 C@8+4 G@12+4 C@16+4 G@20+4"),
        ("C | | G7", "C@0+8 G7@8+4"),
        ("|: C :| |: G :|", "C@0+4 C@4+4 G@8+4 G@12+4"),
        ("C / / / F / G7 / C ///", "C@0+4 F@4+2 G7@6+2 C@8+4"),
        ("|: C :||: G :|", "C@0+4 C@4+4 G@8+4 G@12+4"),
        ("C | F G | %% | D", "C@0+4 F@4+2 G@6+2 C@8+4 F@12+2 G@14+2 D@16+4"),
        ("| C | G | %% |  | D |", "C@0+4 G@4+4 C@8+4 G@12+4 D@16+4"),
        ("C | G7 (Db7) | C(Am7) |", "C@0+4 G7@4+4 C@8+4"),
        ("| C | F Fine | G | D.C. al Fine", "C@0+4 F@4+4 G@8+4 C@12+4 F@16+4"),
        ("C | 𝄋 F | To Coda\nG D.S. al Coda |\nCoda | D |", "C@0+4 F@4+4 G@8+4 F@12+4 D@16+4"),
        ("|: C :| (3x)\n| G |", "C@0+4 C@4+4 C@8+4 G@12+4"),
        ("|: C |1. G :|2. F |", "C@0+4 G@4+4 C@8+4 F@12+4"),
        ("𝄆 C │1st G 𝄇 2nd F ‖", "C@0+4 G@4+4 C@8+4 F@12+4"),
        ("| C - - G | - | F - D |", "C@0+3 G@3+5 F@8+2 D@10+2"),
        ("| C// G | F... |", "C@0+3 G@3+1 F@4+4"),
        ("Dm7-G7 (b9) | C maj7 (hold)", "Dm7@0+2 G7 (b9)@2+2 C maj7@4+4"),
        ("C Fine G D.C.", "C@0+4 G@4+4 C@8+4"),
        ("| C | (Dm7 G7) |", "C@0+4 Dm7@4+2 G7@6+2"),
        ("| D |\n| C | F | x2\n| G |", "D@0+4 C@4+4 F@8+4 C@12+4 F@16+4 G@20+4"),
        ("[A] x2\n| C |\n[B] | G |\n[A]", "C@0+4 C@4+4 G@8+4 C@12+4 C@16+4"),
    ],
)
def test_typed_chords(text, expected):
    assert timed(mg.read_chords(text)) == expected


def test_fragment_is_analysed_as_typed():
    assert symbols(mg.analyze(mg.read_chords("C Am7 F C Dm7 G7"))) == "C Am7 F C Dm7 G7"


@pytest.mark.parametrize(
    "content",
    [
        "A Fine Day\n| C | Am7 |\n| Dm7 G7 | C |\n",
        "\ufeffA Fine Day\r\n\r\n[A]\r\nC | Am7\r\n\r\nBridge:\r\nDm7  G7 | C\r\n",
        "# A Fine Day\nby Nobody\nVerse 1\n| C | Am7 |\nla la la, she said\n---\n| Dm7 G7 | C |",
        "TITLE: A Fine Day\rKey: C\rA: | C | Am7 | Dm7 G7 | C |",
    ],
)
def test_text_files(content, tmp_path):
    (tmp_path / "chart.TXT").write_bytes(content.encode())
    sheet = mg.read(tmp_path / "chart.TXT")
    assert (sheet.title, timed(sheet)) == ("A Fine Day", "C@0+4 Am7@4+4 Dm7@8+2 G7@10+2 C@12+4")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("C | F Xm7", "bar 2: cannot read 'Xm7'"),
        ("C 7 | F", "bar 1: cannot read '7'"),
        ("|", "no chord"),
        ("C | AM | F", "'AM' may be major or minor"),
        ("DM7 G7 | CMAJ7", "'DM7' may be major or minor"),
    ],
)
def test_bad_text(text, message):
    with pytest.raises(mg.InputError, match=message):
        mg.read_chords(text)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Dm7 G7\n| C |", "Dm7@0+2 G7@2+2 C@4+4"),
        ("3/4\n| C | F |", "C@0+3 F@3+3"),
        ("A\nC Am\nB\nG7 C", "C@0+4 Am@4+4 G7@8+4 C@12+4"),
    ],
)
def test_first_line_is_not_always_a_title(content, expected, tmp_path):
    (tmp_path / "chart.txt").write_text(content)
    sheet = mg.read(tmp_path / "chart.txt")
    assert (sheet.title, timed(sheet)) == ("chart", expected)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    sheet = read_text("chart.txt", "Déjà vu\n| Dø7 | G7 | C° |", encoding)
    assert (sheet.title, symbols(sheet)) == ("Déjà vu", "Dø7 G7 C°")


def test_chords_over_lyrics_with_a_capo():
    sheet = read_text("song.txt", "Song\nCapo 2\n[Verse]\nC    Am\nUp the hill\nG\nand down")
    assert (symbols(sheet), sheet.bars[0].section) == ("D Bm A", "Verse")
    assert len(sheet.warnings) == 3


def test_misspelt_first_line_is_an_error_not_a_title(tmp_path):
    (tmp_path / "chart.txt").write_text("Cmj7 Gmj7\nDm7 G7")
    with pytest.raises(mg.ChordSymbolError, match="Cmj7"):
        mg.read(tmp_path / "chart.txt")


def test_a_capital_m_with_no_other_clue_is_major_and_says_so():
    sheet = mg.read_chords("G7 | CM7")
    assert (sheet.chords[1].form, "CM7 is read as major" in sheet.warnings[0]) == ("^7", True)


def test_too_many_chords():
    assert len(mg.read_chords("C " * 2000).chords) == 2000
    with pytest.raises(mg.LimitError, match="2,000"):
        mg.read_chords("C " * 2001)


tokens = st.sampled_from(["C", "G7", "|", "|:", ":|", "%", "/", "1.", "2.", "3/4", "N.C.", "\n"])


@given(st.lists(tokens, max_size=12))
def test_any_tokens_give_chords_in_order_or_our_error(typed):
    try:
        chords = mg.read_chords(" ".join(typed)).chords
    except mg.InputError:
        return
    assert all(chord.duration > 0 for chord in chords)
    assert all(a.end <= b.onset for a, b in zip(chords, chords[1:], strict=False))  # noqa: RUF007


@pytest.mark.parametrize("chord", ["C°", "C△7", "CΔ", "A−7"])
def test_a_short_file_in_utf8_is_not_taken_for_another_encoding(chord):
    assert symbols(read_text("chart.txt", f"| {chord} |")) == chord


def test_text_in_no_known_encoding_is_refused():
    with pytest.raises(mg.InputError, match="UTF-8"):
        read_text("chart.txt", "| C | F |", "utf-16-le")


@pytest.mark.parametrize(
    "content",
    [
        "Go Go\n| C | F |\n| G | C |",
        "Tune | Nobody\nComposer: A. B.\nForm: A A B A\n| C | F | G | C | # slowly",
        "Tune\n(A)\n| C | F |\nB.\n| G | C |",
        "Tune\nA1\n| C | F |\nA2\n| G |\n## Bridge\n| C |",
        "Tune\nA | C | F |\n  | G |\nB | C |",
        "Tune\n1 | C | F |\n3 | G | C |",
        "Tune\n+---+---+\n| C | F |\n|---|---|\n| G | C |\ne|---0---|",
        "Tune\nIntro C F\nG C",
        "Tune\n[A]C | F |\n[Bridge]G | C |",
    ],
)
def test_what_stands_around_the_bars_is_no_chord(content):
    assert timed(read_text("chart.txt", content)) == "C@0+4 F@4+4 G@8+4 C@12+4"


@pytest.mark.parametrize(
    "heading",
    ["Tune (3/4, key of Eb)", "Tune\nKey: Eb   Time: 3/4", "Tune\nKEY: EB (concert) | 3/4"],
)
def test_key_and_meter_in_the_heading(heading):
    sheet = read_text("chart.txt", f"{heading}\nTime: 3:45\n| C |")
    assert (str(sheet.key), timed(sheet)) == ("Eb major", "C@0+3")


def test_headings_that_only_resemble_facts():
    sheet = read_text("chart.txt", "Key West\nPage 1/2\nKey: D dorian\n| Dm7 |")
    assert (sheet.title, str(sheet.key), timed(sheet)) == ("Key West", "D minor", "Dm7@0+4")


def test_a_lone_letter_over_a_lyric_is_a_chord():
    assert symbols(read_text("song.txt", "Song\nD G\nI am a\nA\nhill\nD")) == "D G A D"


def test_a_count_with_nothing_to_repeat_is_named():
    sheet = mg.read_chords("| C |\nx2")
    assert (symbols(sheet), "no repeat sign" in sheet.warnings[0]) == ("C", True)


def test_too_much_text():
    with pytest.raises(mg.LimitError, match="characters"):
        read_text("chart.txt", "| C |\n" + "la " * 200_000)


@pytest.mark.parametrize("unseen", ["\u200b", "\ufeff"])
def test_a_line_of_invisible_characters_is_blank(unseen):
    assert symbols(read_text("a.txt", f"C | G7\n{unseen}\nF | C\n")) == "C G7 F C"
