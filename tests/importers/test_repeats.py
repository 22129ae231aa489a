import pytest
from hypothesis import given
from hypothesis import strategies as st

import musicgram as mg
from helpers import harmony, note, read_xml, words

MARKUP = {
    "|:": '<barline location="left"><repeat direction="forward"/></barline>',
    ":|": '<barline><repeat direction="backward"/></barline>',
    ":3|": '<barline><repeat direction="backward" times="3"/></barline>',
    "]": '<barline><ending number="1" type="stop"/></barline>',
    "segno": "<direction><direction-type><segno/></direction-type></direction>",
    "coda": "<direction><direction-type><coda/></direction-type></direction>",
    "dacapo": '<sound dacapo="yes"/>',
}


def played(text):
    """Read bars such as ``"|: A; [1 B :|; [2 C"``. A letter is a chord; ``a`` lasts one beat."""

    def markup(token):
        if token in MARKUP:
            return MARKUP[token]
        if token[0] == "[":
            return f'<barline><ending number="{token[1:]}" type="start"/></barline>'
        if len(token) == 1:
            return harmony(token.upper()) + note(4 if token.isupper() else 1)
        return words(token.replace("_", " "))

    return read_xml(["".join(map(markup, bar.split())) for bar in text.split(";")])


def order(text):
    return "".join(chord.symbol for chord in played(text).chords)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A; B :|; C", "ABABC"),
        ("A; |: B :3|; C", "ABBBC"),
        ("A; |: Play_3_times B; C :|", "ABCBCBC"),
        ("A 3x :|; B :|", "AAABB"),
        ("A; B Washington_D.C._1932", "AB"),
        ("A :|; B :|", "AABB"),
        ("|: A; |: B :|; C :|", "ABBCABBC"),
        ("|: A; [1 B ] :|; [2 C ]; D", "ABACD"),
        ("|: A; [1 B ]; C :|; [2 D ]", "ABCAD"),
        ("|: A; [1,2 B ] :|; [3 C ]", "ABABAC"),
        ("|: A; [1 B ] :|; [3 C ]", "ABABAC"),
        ("|: A; [1 B ] :|; [2 C ] :|; [3 D ]", "ABACAD"),
        ("|: A; [1 B ] :|; C", "ABAC"),
        ("|: A; [1 B ]; [2 C ]", "ABAC"),
        ("A; [1 B ] :|; [2 C ]; D; [1 E ] :|; [2 F ]", "ABACDEDF"),
        ("A; [1 B ] :|; [2 |: C ]; D :|", "ABACDCD"),
        ("A; [1 B ] :|; [2 C ]; D; E :|", "ABACDEDE"),
        ("g; A; B :|", "GABAB"),
        ("A; B Fine; C D.C._al_Fine", "ABCAB"),
        ("A; B dacapo; C", "ABABC"),
        ("|: A; [1 B ] :|; [2 C ] Fine; D D.C.", "ABACDAC"),
        ("A; [1 B ] D.C.; [2 C ]", "ABAC"),
        ("A; segno B To_Coda; C D.S._al_Coda; coda D", "ABCBD"),
        ("A; segno B coda; C D.S._al_Coda; |: coda D :|", "ABCBDD"),
        ("A To_Coda; B D.C._al_Coda; C", "ABAC"),
    ],
)
def test_playing_order(text, expected):
    assert order(text) == expected


@pytest.mark.parametrize(
    ("text", "expected", "warning"),
    [
        ("A; B D.S.", "AB", "bar 2: a D.S. has no segno"),
        ("A; |: B", "AB", "bar 2: a repeat opens and never closes"),
        ("A Fine; B", "AB", "bar 1: a Fine or To Coda has no"),
        ("A; B D.C._al_Fine", "ABAB", "bar 2: no Fine"),
    ],
)
def test_markings_that_cannot_be_followed_are_named(text, expected, warning):
    assert order(text) == expected
    assert any(warning in said for said in played(text).warnings)


def test_bar_cut_by_a_repeat_sign_is_one_bar():
    short = harmony("C") + note(3) + MARKUP[":|"]
    sheet = read_xml([harmony("G") + note(1), harmony("F") + note(), short])
    assert [(bar.number, bar.duration) for bar in sheet.bars] == list(enumerate([1, 4, 4, 4, 3]))


bars = st.lists(st.sampled_from("ABCDEFG"), min_size=1, max_size=3)


@st.composite
def sections(draw):
    """Return a section as it is written, and as it is played."""
    body, endings = draw(bars), draw(st.lists(bars, max_size=3))
    if not endings:
        return body, body
    written = [f"|: {body[0]}", *body[1:]]
    if len(endings) == 1:
        return [*written[:-1], written[-1] + " :|"], body * 2
    for number, ending in enumerate(endings, 1):
        marked = [f"[{number} {ending[0]}", *ending[1:]]
        marked[draw(st.integers(0, len(ending) - 1))] += " ]"
        marked[-1] += " :|" * (number < len(endings))
        written += marked
    return written, [bar for ending in endings for bar in body + ending]


@given(st.lists(sections(), min_size=1, max_size=4))
def test_unfolding_agrees_with_how_the_chart_was_built(parts):
    text = "; ".join(bar for written, _ in parts for bar in written)
    assert order(text) == "".join(bar for _, heard in parts for bar in heard)


signs = st.sampled_from([*MARKUP, "[1", "[2", "[3", "[1,3", "Fine", "D.S.", "D.C.", "To_Coda"])


@given(st.lists(st.lists(signs, max_size=3), min_size=1, max_size=7))
def test_any_markings_end_and_account_for_every_bar(marked):
    text = "; ".join(" ".join([name, *own]) for name, own in zip("ABCDEFG", marked, strict=False))
    sheet = played(text)
    heard = {chord.symbol for chord in sheet.chords}
    assert len(heard) == len(marked) or any("left out" in said for said in sheet.warnings)


def test_nested_repeats_past_the_limit_are_refused():
    with pytest.raises(mg.LimitError):
        played("; ".join(["|: A"] * 20 + ["B :3|"] * 20))
