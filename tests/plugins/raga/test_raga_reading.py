"""Phrases as people type them, modes as they save them, and scores."""

import re

import pytest
from music21 import converter, corpus

import musicgram as mg
import musicgram_raga as raga

TABLE = "1 4\nb2 0 down\nb3 2\n#4 1\n5 3\nb6 0 down\n7 2\n"


@pytest.mark.parametrize(
    "text",
    [
        "7, 1 b3 #4 5 7 1' b6 b2",
        "  7,\t1  ♭3 ♯4 |\r\n5 7 1’ || ♭6\u00a0♭2 |",
        ",7-1-3b-4#-5 – 7 1′ (b6) b2",
        "7̣ 1 b3 b5 5 7 1̇ b6 b2",
        "“7, 1 B3 #4 5 7 1' B6 B2”",
        "N, S g M P N S' d r",
        "N,SgM PNS’dr",
        ".N S g M P N S. d r",
        "'N s g M p - - N S' d r",
        "Ṇ S G̱ M P N Ṡ Ḏ Ṟ",
        "Ni, Sa Ga Ma Pa Ni Sa' Dha Re",
        "Ṇi sā ga MA pa ni Ṡa dha ri",
        "Ni, Sa komal Ga tivra Ma Pa Ni Sa' Dha(k) Re_",
        "ऩि सा ग॒ म॑ प । नि सां ध॒ रे॒ ऽ",
    ],
)
def test_ways_to_type_one_phrase(text):
    assert raga.read_melody(text, "multani").pitches == (-1, 0, 2, 3, 4, 6, 7, 5, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 3 1", "note 2: 3 is not in Multānī, which has 1 ♭2 ♭3 ♯4 5 ♭6 7"),
        ("S R S", "note 2: R (2) is not in Multānī"),
        ("Sg m P", "note 3: m (4) is not in Multānī"),
        ("Sa komal Ni", "(♭7) is not in Multānī"),
        ("1, 7, b3, b2, 1", "seem to part the notes"),
        ("1,7,b3", "Part the notes with spaces"),
        ("N. S", "may raise or lower"),
        ("g M' P", "note 2: M' may be tīvra Ma"),
        ("1 8", "note 2: cannot read '8'"),
        ("15", "cannot read '15'"),
        ("C4 D4", "cannot read 'C4'"),
        (" | ", "no notes"),
        ("1'''''", "limit of 4 octaves"),
        ("1 " * 201, "201 notes are over the limit of 200"),
        ("S" * 100_000, "limit of 200"),
        ("lost.txt", "lost.txt: no such file"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_phrases_name_the_cause(text, cause):
    with pytest.raises(mg.MusicgramError, match=re.escape(cause)):
        raga.read_melody(text, "multani")


def test_commas_that_can_be_octaves_are():
    assert raga.read_melody("5, 7, 1", "multani").pitches == (-3, -1, 0)
    assert raga.read_melody("S' M' P'", "multani").pitches == (7, 10, 11)


def test_a_syllable_with_two_forms_needs_a_sign():
    mode = raga.Mode("Both", {"1": 2, "5": 1, "b7": 0, "7": 0})
    assert raga.read_melody("Sa Ni komal Ni", mode).pitches == (0, 3, 2)
    with pytest.raises(mg.InputError, match=r"two forms of Ni\. Write n or N"):
        raga.read_melody("Sa Ni", mode)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_phrase_in_a_file(tmp_path, encoding):
    path = tmp_path / "phrase.TXT"
    path.write_bytes("Evening alap 1\r\n\r\n# slow\r\n#4 5 |\r\n7 1’\r\n".encode(encoding))
    melody = raga.read_melody(path, "multani")
    assert (melody.title, str(melody)) == ("Evening alap 1", "♯4 5 7 1'")


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeffName: Mine\r\n\r\n# from a lesson\r\n" + TABLE.upper(),
        "Degree Level Direction\n" + TABLE.replace("down", "↓  # falls"),
        "Mine;;\nlevel;direction;degree\n4,0;;1\n0;Down;b2\n2;;b3\n1;;#4\n3;;5\n0;down;b6\n2;;7\n;;",
        'degree,notes,level,direction\nS,"a, b",4\nr,,0,down\ng,,2\nM,,1\nP,,3\nd,,0,down\nN,,2',
        "| degree | level | direction |\n|--|--|--|\n" + re.sub(" |(?m:^)", "|", TABLE.strip()),
        "degrees: 1 ♭2 ♭3 ♯4 5 ♭6 7\ndirections: ↕ ↓ ↕ ↕ ↕ ↓ ↕\nlevels: 4 0 2 1 3 0 2",
        "\n".join(reversed(TABLE.replace(" ", "\t").splitlines())),
    ],
    ids=range(8),
)
def test_ways_to_save_one_mode(tmp_path, text):
    (path := tmp_path / "Mine.csv").write_text(text, "utf-8")
    assert vars(raga.load_mode(path)) == vars(raga.load_mode("MULTĀNĪ")) | {"name": "Mine"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "there is no degree"),
        ("5 1", "no degree 1"),
        ("1 4\n9 1", "line 2: '9' is not a degree"),
        ("1 4\n5", "line 2: 5 has no level"),
        ("1 4\n5 -1", "line 2: 5 has the level '-1'"),
        ("1 4\n5 1 sideways", "line 2: 'sideways' is not a direction"),
        ("1 4\n5 1\nP 2", "line 3: 5 is there twice"),
        ("1 4\n#4 1\nb5 2", "sounds like another degree"),
        ("degree,level,way\n1,4\n2,0,down", "no column 'direction'"),
        ("degrees 1 2\nlevels 1", "differ in length"),
    ],
)
def test_bad_modes_name_the_cause(tmp_path, text, cause):
    (path := tmp_path / "mine.txt").write_text(text)
    with pytest.raises(mg.InputError, match=f"mine.txt.*{cause}"):
        raga.load_mode(path)


def test_the_tonic_of_a_score():
    score = converter.parse("tinyNotation: 4/4 d4 f~ f r a g e d")
    melody = raga.read_melody(score, "dorian")
    assert (str(melody), melody.tonic, melody.bars[-1]) == ("1 ♭3 5 4 2 1", "D4", "2")
    assert str(raga.read_melody(score, "dorian", tonic="g")) == "5, ♭7, 2 1 6, 5,"
    assert str(raga.read_melody(score, "dorian", tonic="D3")).startswith("1' ♭3'")
    with pytest.raises(mg.InputError, match=r"bar 1: F4 \(♭2 of E\) is not in .* --tonic D or G"):
        raga.read_melody(score, "dorian", tonic="E")


def test_only_one_line_of_a_score_is_read():
    chorale = corpus.parse("bwv66.6")
    minor = raga.Mode("Minor", dict.fromkeys(["1", "2", "b3", "4", "5", "b7", "7"], 0))
    assert len(raga.read_melody(chorale, minor, part=0).pitches) == 36
    with pytest.raises(mg.InputError, match="4 parts"):
        raga.read_melody(chorale, minor)
    with pytest.raises(mg.InputError, match="sound together"):
        raga.read_melody(chorale.measures(0, 1).chordify(), minor)


def test_a_score_with_no_derivation_is_analysed_with_a_warning():
    analysis = raga.analyze(converter.parse("tinyNotation: d4 g d"), "dorian")
    assert analysis.operations[1] == "unexplained"
    assert "cannot derive" in analysis.to_dict()["warnings"][0]


def test_a_real_tune():
    tune = corpus.getWork("ryansMammoth/OldMaidsOfGalwayReel")
    analysis = raga.analyze(tune, "dorian", tonic="E")
    assert len(analysis.parents) == 101 and analysis.operations.count("initialize") == 1
    assert sum(not parents for parents in analysis.parents) == 1
