import json
import math
from collections import Counter

import pytest
from hypothesis import given, settings

import musicgram as mg
import musicgram_protovoices as pv
from musicgram_protovoices.chart.grammar import Lines, Protovoices
from protovoice_pieces import SUSPENSION, piece, pieces

ALL = ["no-repeat-split", "right-branching", "split-first"]
RULES = Protovoices(lambda work: None)


def weight(operation):
    return -0.1 * len(repr(operation)) % -3


def every_derivation(one):
    """List log-weights by undoing the last step of a leftmost derivation in every way."""
    slices = [(), *(tuple(sorted(t.fifths for t in m.tones)) for m in one.slices), ()]
    ties = [(), *([(e.left.fifths,) * 2 for e in m.ties] for m in one.slices)]

    def undo(frozen, nodes, lines, later, total):
        """`nodes` stand around the open `lines`. `later` is the step that was undone last."""
        if not frozen and len(lines) == 1:
            yield total
        if frozen:
            thawed = Lines(frozenset(ties[frozen - 1]))
            yield from undo(
                frozen - 1, [slices[frozen - 1], *nodes], [thawed, *lines], "left", total
            )
        # A right split is followed only by another, or by a spread.
        for i, kind in [(0, "left"), (1, "right")][: 1 + (later in ("right", "spread"))]:
            if len(lines) > i + 1:
                parts = nodes[i], lines[i], nodes[i + 1], lines[i + 1], nodes[i + 2]
                for parent, split in RULES.unsplit(*parts):
                    fewer = (
                        [*nodes[: i + 1], *nodes[i + 2 :]],
                        [*lines[:i], parent, *lines[i + 2 :]],
                    )
                    yield from undo(frozen, *fewer, kind, total + weight(split))
        if len(lines) > 2 and (spread := RULES.unspread(nodes[1], lines[1], nodes[2])):
            whole = tuple(sorted((Counter(nodes[1]) | Counter(nodes[2])).elements()))
            fewer = [nodes[0], whole, *nodes[3:]], [lines[0], *lines[2:]]
            yield from undo(frozen, *fewer, "spread", total + weight(spread))

    return list(undo(len(ties), [()], [], None, 0.0))


@settings(max_examples=40)
@given(pieces(slices=4, voices=2))
def test_chart_agrees_with_listing_every_derivation(one):
    weights = every_derivation(one)
    assert pv.count(one) == len(weights)
    assert pv.parse(one, mg.INSIDE, weight=weight) == pytest.approx(
        math.log(sum(map(math.exp, weights)))
    )
    best = pv.parse(one, mg.BEST, weight=weight)
    assert best.log_probability == pytest.approx(max(weights))
    assert sum(weight(step.category) for step in best.steps()) == pytest.approx(max(weights))


def test_published_counts():
    assert pv.count(piece(SUSPENSION), ALL) == 131
    assert pv.count(piece("Eb4, B3, C4")) == 5


def test_every_reference_count(data):
    cases = json.loads((data / "counts/expected.json").read_text()).values()
    settings = [(case["file"], one) for case in cases for one in case["all_settings"]]
    assert len(settings) == 24
    for name, one in settings:
        assert pv.count(data / "counts" / name, one["restrictions"]) == one["count"]


def test_a_restriction_of_ones_own():
    class NoSpreads(pv.Restriction):
        def allows_middle(self, marked):
            return False

    assert pv.count(piece("C4, E4")) == 1
    assert pv.count(piece("C4, E4"), [NoSpreads]) == 0


@pytest.mark.parametrize("text", [", ".join(["C4"] * 21), ", ".join(["C4 D4 E4 F4 G4 A4 B4"] * 4)])
def test_too_much_is_refused(text):
    with pytest.raises(mg.LimitError, match="Take a shorter passage"):
        pv.count(piece(text))
