"""The grammar against the thesis's figures, and against rewriting edges by brute force."""

from collections import Counter
from functools import cache
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import musicgram as mg
import musicgram_raga as raga
from musicgram.testing import check_grammar
from musicgram_raga.picture import edges

MULTANI = raga.load_mode("multani")
ODD = raga.Mode("Odd", {"1": 2, "2": 0, "4": 2, "5": 1, "7": 0}, up=["7", "4"], down=["2"])
MODES = [MULTANI, raga.load_mode("dorian"), raga.load_mode("blues"), ODD]


def rewriting(mode, window):
    """Return section 5.4.2's rules as a function from an edge to what may be put into it."""
    size = len(mode.degrees)

    def level(p):
        return mode.levels[p % size]

    def way(p):
        return mode.directions[p % size]

    def delta(a, b):
        if a < b:
            return [p for p in range(a + 1, b) if way(p) != -1]
        return [p for p in range(a - 1, b, -1) if way(p) != 1]

    def goes(a, b):
        return way(a) != (1 if b < a else -1)

    def nb(p):
        return {
            n for n in window
            if n != p and goes(n, p) and all(level(q) < level(n) for q in delta(n, p))
        }  # fmt: skip

    def rnb(p):
        return {
            r for r in window
            if r != p and goes(p, r) and all(level(q) < level(r) for q in delta(p, r))
        }  # fmt: skip

    @cache
    def rules(a, b):
        if (a, b) == ("start", "end"):
            return [("initialize", (0,))]
        found = []
        if isinstance(a, int):
            found += [("duplicate left", (a,))]
            found += [("right neighbour", (n,)) for n in nb(a) if not way(a) and not way(n)]
        if isinstance(b, int):
            found += [("duplicate right", (b,)), *(("left neighbour", (n,)) for n in nb(b))]
        if isinstance(a, int) and isinstance(b, int):
            found += [("passing", (n,)) for n in rnb(a) & nb(b)] + [("split", ("ε",))]
            found += [("fill", tuple(delta(a, b)))] * (len(delta(a, b)) > 1)
        return found

    return rules


def every_derivation(mode, window, length):
    """Return the melody of each derivation of so many notes, by rewriting from the top."""
    rules = rewriting(mode, window)

    def path(nodes, notes):
        if len(nodes) == 2:
            return inside(*nodes, notes)
        middle = () if nodes[1] == "ε" else (nodes[1],)
        return [
            (*first, *middle, *rest)
            for own in range(notes + 1 - len(middle))
            for first in inside(*nodes[:2], own)
            for rest in path(nodes[1:], notes - own - len(middle))
        ]

    @cache
    def inside(a, b, notes):
        if not notes:
            return [()]
        return [melody for _, new in rules(a, b) for melody in path((a, *new, b), notes)]

    return inside("start", "end", length)


def replay(analysis):
    """Apply the steps to the empty graph by the brute-force rules, and return the melody."""
    pitches = analysis.melody.pitches
    rules = rewriting(analysis.melody.mode, range(min(pitches), max(pitches) + 1))
    names = {-1: "start", len(pitches): "end"} | dict(enumerate(pitches))
    nodes = [-1, len(pitches)]
    for operation, left, new, right in analysis.steps:
        at = nodes.index(left) + 1
        assert nodes[at] == right
        allowed = rules(names.get(left, "ε"), names.get(right, "ε"))
        assert (operation, tuple(names.get(node, "ε") for node in new)) in allowed
        nodes[at:at] = new
    assert nodes == sorted(set(nodes))
    return tuple(pitches[int(node)] for node in nodes[1:-1] if node % 1 == 0)


def melodies(longest):
    pitches = st.lists(st.integers(-3, 7), max_size=longest - 1)
    return st.builds(
        lambda mode, a, at: raga.Melody(mode, (*a[:at], 0, *a[at:])),
        st.sampled_from(MODES), pitches, st.integers(0, longest),
    )  # fmt: skip


def test_neighbours_are_those_of_the_thesis():
    assert "♭2" in MULTANI.neighbours("1")
    assert MULTANI.neighbours("b3") == ["1", "♯4", "5", "1'"]  # figure 5.3: not ♭2
    assert "♭2" in MULTANI.passing("b3", "1")
    assert "♭2" not in MULTANI.passing("1", "b3")
    assert MULTANI.fill("1", "1'") == ["♭3", "♯4", "5", "7"]
    assert MULTANI.fill("1'", "1") == ["7", "♭6", "5", "♯4", "♭3", "♭2"]


@pytest.mark.parametrize("mode", MODES, ids=lambda mode: mode.name)
def test_counts_agree_with_listing_every_derivation(mode):
    window, grammar = range(-1, 5), raga.RagaGrammar(mode)
    parser = mg.Parser(grammar)
    listed = Counter(m for length in range(1, 6) for m in every_derivation(mode, window, length))
    short = [m for length in (1, 2, 3) for m in product(window, repeat=length)]
    assert {*short} - {*listed} and max(listed.values()) > 500
    for melody in short + sorted(listed)[::12]:
        assert parser.parse(grammar.transitions(melody), mg.COUNT) == listed[melody], melody


@pytest.mark.parametrize(
    ("phrase", "steps"),
    [
        ("7, 1 b3 b2 1", [("duplicate right", -1, (1,), 4), ("left neighbour", -1, (0,), 1)]),
        ("1 7, b3 b2 1", [("duplicate right", -1, (0,), 4), ("right neighbour", 0, (1,), 1.5)]),
    ],
)
def test_figure_5_2_is_the_best_derivation(phrase, steps):
    first = steps[0][2][0]
    expected = {
        ("initialize", -1, (4,), 5), *steps, ("split", first, (1.5,), 4),
        ("left neighbour", 1.5, (2,), 4), ("passing", 2, (3,), 4),
    }  # fmt: skip
    best, second, *_ = raga.derivations(phrase, MULTANI)
    assert {*best.steps} == expected and best.cost < second.cost


def test_figure_5_2_is_there_without_a_split_too():
    steps = {
        ("initialize", -1, (0,), 5), ("duplicate left", 0, (4,), 5),
        ("right neighbour", 0, (1,), 4), ("left neighbour", 1, (2,), 4), ("passing", 2, (3,), 4),
    }  # fmt: skip
    assert steps in [{*one.steps} for one in raga.derivations("1 7, b3 b2 1", MULTANI)]


def test_figures_5_5_and_5_7():
    independent = raga.analyze("5 #4 7 b6 5", MULTANI)
    assert independent.parents == [(4,), (0,), (4,), (2, 4), ()]
    assert "most stable" in independent.melody.warnings[0]
    assert raga.analyze("1 5 1' 5 1", MULTANI).parents == [(4,), (0, 2), (4,), (2, 4), ()]


@settings(max_examples=30)
@given(melodies(5))
def test_derivations_are_distinct_lawful_and_in_order(melody):
    if not (count := raga.count(melody, melody.mode)):
        with pytest.raises(mg.NoParseError):
            raga.analyze(melody, melody.mode)
        return
    found = list(raga.derivations(melody, melody.mode))
    assert len({frozenset(one.steps) for one in found}) == len(found) == count
    assert {replay(one) for one in found} == {melody.pitches}
    costs = [one.cost for one in found]
    grammar = raga.RagaGrammar(melody.mode)
    terminals = grammar.transitions(melody.pitches)
    best = mg.Parser(grammar, grammar.weights).parse(terminals, mg.VITERBI, fast=False)
    assert costs == sorted(costs) and costs[0] == -best


def test_the_grammar_passes_the_hosts_checks():
    grammar = raga.RagaGrammar(MULTANI)
    check_grammar(grammar, map(grammar.transitions, [[0], [0, -1, 2, 1, 0], [0, 2, 3, 4]]))


@pytest.mark.parametrize("mode", MODES, ids=lambda mode: mode.name)
@pytest.mark.parametrize("sargam", [False, True])
def test_every_generated_phrase_parses(mode, sargam):
    phrases = [raga.generate(mode, n, count=6, seed=n + sargam, sargam=sargam) for n in (1, 4, 12)]
    phrases += [raga.alap(mode, n, seed=sargam, sargam=sargam) for n in (5, 6, 30)]
    for one in (one for own in phrases for one in own):
        assert replay(one) == one.melody.pitches
        best = raga.analyze(str(one.melody), mode)
        assert replay(best) == one.melody.pitches and best.cost <= one.cost


def test_an_alap_follows_the_spine():
    assert str(raga.alap(MULTANI, 5)[0].melody) == "1 5 1' 5 1"
    for one in raga.alap(MULTANI, 60, count=5):
        pitches, spine = one.melody.pitches, sorted(int(step.new[0]) for step in one.steps[:5])
        assert len(pitches) == 60 and [pitches[at] for at in spine] == [0, 4, 7, 4, 0]
        assert pitches[0] == pitches[-1] == 0 and max(pitches[: spine[1]]) <= 4
    with pytest.raises(mg.InputError, match="no spine"):
        raga.alap(raga.Mode("Flat", {"1": 1, "3": 1, "5": 1}))


def test_the_seed_decides():
    assert raga.generate("blues", seed=1) == raga.generate("blues", seed=1)
    assert raga.generate("blues", seed=1) != raga.generate("blues", seed=2)


def test_unexplained_notes_are_named_or_let_stand():
    with pytest.raises(mg.NoParseError, match=r"explains note 2 \(♯4\), note 4 \(♭2\)\. "):
        raga.analyze("1 #4 1 b2", MULTANI)
    assert raga.analyze("1 #4 1", MULTANI, loose=True).operations[1] == "unexplained"


def test_no_line_of_a_picture_crosses_or_covers_another():
    drawn = raga.alap(MULTANI, 40, count=10) + list(raga.derivations("1 1 5 1 1", MULTANI))[::20]
    for one in drawn:
        lines, depths = [line[:2] for line in edges(one)], one.depths
        for (a, b), (c, d) in combinations(lines, 2):
            assert not (a < c < b < d or c < a < d < b)
        for a, b in lines:  # what lies between the ends of a line is below it
            for at in range(a + 1, b):
                assert depths[at] * (b - a) > depths[a] * (b - at) + depths[b] * (at - a)
