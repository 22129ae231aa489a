import pytest
from hypothesis import given, settings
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
        ("|: A; [1 B ] Fine :|; [2 C ]; D D.C._al_1st_ending", "ABACDAB"),
        ("|: A; [1 B ] :|; [2 C ]; |: D :|; E D.C._al_3rd_End.; [3 F; G", "ABACDDEAFG"),
        ("|: A; [1 B ] :|; [2 C ]; D D.C.; [3 E", "ABACDAE"),
        ("A coda; coda B", "AB"),
    ],
)
def test_playing_order(text, expected):
    assert order(text) == expected


@pytest.mark.parametrize(
    ("text", "expected", "warning"),
    [
        ("A; B D.S.", "AB", "bar 2: a D.S. has no segno"),
        ("A Fine; B D.S._al_Fine", "ABA", "taken for a D.C."),
        ("|: A coda; B :|; C; coda D", "ABABCABAD", "bar 4: a coda has no D.C."),
        ("C; |: A coda; B :|; coda D", "CABAD", "taken on the last repeat"),
        ("|: A; [1 B ] :|; [2 C ]; D D.C._al_2nd_ending", "ABACDAC", "bar 3: there is no Fine"),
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


def naive_player(bars):
    """Walk from bar to bar as a player does, with one finger on the last opening sign."""
    heard, at, finger, time, jumped, in_coda = [], 0, 0, 1, False, False
    while at < len(bars):
        name, *signs = bars[at]
        if "|:" in signs and finger != at:
            finger, time = at, 1
        if "[1" in signs and (time == 2 or (jumped and not in_coda)):
            at = next(i for i in range(at, len(bars)) if "[2" in bars[i])
            continue
        heard.append(name)
        if jumped and "Fine" in signs:
            break
        if jumped and "To_Coda" in signs:
            at, in_coda = next(i for i, bar in enumerate(bars) if "coda" in bar), True
        elif ":|" in signs and time == 1 and (in_coda or not jumped):
            at, time = finger, 2
        elif not jumped and {"D.C.", "D.S."} & set(signs):
            at = next((i for i, bar in enumerate(bars) if "segno" in bar), 0)
            jumped = True
        else:
            at += 1
    return "".join(heard)


@st.composite
def road_maps(draw):
    """Return bars, each a name and its signs: sections, then perhaps a jump and a coda."""

    def section():
        parts = [[[name] for name in draw(bars)] for _ in range(draw(st.integers(1, 3)))]
        if len(parts) > 1:
            parts[0][0].append("|:")
            parts[1][-1].append(":|")
        if len(parts) > 2:
            parts[1][0].append("[1")
            parts[2][0].append("[2")
        return [bar for part in parts for bar in part]

    parts = [section() for _ in range(draw(st.integers(1, 4)))]
    start = draw(st.integers(0, len(parts) - 1))
    leave = parts[draw(st.integers(start, len(parts) - 1))][-1]
    goal = draw(st.sampled_from(["Fine", "To_Coda", "the end", None]))
    if goal:
        parts[start][0] += ["segno"] * bool(start)
        parts.append([["G", "D.S." if start else "D.C."]])
        leave += [goal] * (goal != "the end")
    if goal == "To_Coda":
        parts.append(section())
        parts[-1][0].append("coda")
    return [bar for part in parts for bar in part]


@given(road_maps())
@settings(max_examples=300)
def test_unfolding_agrees_with_a_naive_player(bars):
    assert order("; ".join(map(" ".join, bars))) == naive_player(bars)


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
