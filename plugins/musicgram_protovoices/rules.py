"""What makes a step valid. The rules are those of the annotation tool, wider than the chart's."""

from collections import Counter
from collections.abc import Iterator

from musicgram_protovoices.operations import Freeze, Split, Spread
from musicgram_protovoices.ornaments import ornament_of
from musicgram_protovoices.replay import Applied, Transition
from musicgram_protovoices.tones import ROOT, Edge, Edges


def faults(applied: Applied) -> Iterator[str]:
    """Yield all that is wrong with one step."""
    operation = applied.step.value
    if isinstance(operation, Freeze):
        yield from _freeze(operation, *applied.parents)
    elif isinstance(operation, Split):
        yield from _split(operation, *applied.parents)
    else:
        yield from _spread(operation, applied.parents[0])
    for child in applied.children:
        yield from loose_ends(child)


def loose_ends(transition: Transition) -> Iterator[str]:
    """Yield the faults of a transition whose edges or tones do not fit its slices."""
    before, edges, after = transition
    for edge in (*edges.regular, *edges.passing):
        for tone, own in zip(edge.tones(), (before, after), strict=True):
            if tone not in own.tones and (tone or own.tones):
                yield f"the edge {edge} is lost, since that end is not in the slice beside it"
    for name, count in Counter(tone.id for tone in after.tones).items():
        if count > 1:
            yield f"the slice has {count} notes with the id {name[:40]!r}"


def can_freeze(edges: Edges) -> bool:
    """Tell whether edges can all become ties."""
    ends = [edge.tones() for edge in edges.regular]
    return not edges.passing and all(a and b and a.pitch == b.pitch for a, b in ends)


def _freeze(freeze: Freeze, parent: Transition) -> Iterator[str]:
    for edge in parent.edges.passing:
        yield f"the passing edge {edge} is never filled"
    for edge in parent.edges.regular:
        if not can_freeze(Edges((edge,))):
            yield f"the edge {edge} cannot be a tie, and is never used"
        elif edge not in freeze.ties:
            yield f"the edge {edge} is missing from the ties"
    for edge in freeze.ties:
        if edge not in parent.edges.regular:
            yield f"the tie {edge} is not an edge of its transition"


def _split(split: Split, parent: Transition) -> Iterator[str]:
    ornaments = list(split.ornaments())
    if not ornaments and not split.unexplained:
        yield "it makes no notes"
    for tone in split.unexplained:
        yield f"{tone} is unexplained"
    for left, child, right, kind in ornaments:
        parents = [tone for tone in (left, right) if tone]
        fitting = ornament_of(left and left.fifths, child.fifths, right and right.fifths)
        if not parents:
            fitting = "RootNote"
        unfinished = fitting == "PassingMid" and kind in ("PassingLeft", "PassingRight")
        if kind is None or (kind != fitting and not unfinished):
            names = " and ".join(map(str, parents)) or "the empty piece"
            yield f"{child} is not {f'a {kind}' if kind else 'an ornament'} of {names}"
        for end, own in ((left, parent.left), (right, parent.right)):
            if end and end not in own.tones:
                yield f"{child} has the parent {end}, which is not in the slice beside it"
    regular = Counter({family.parent: 1 for family in split.regular if family.children})
    passing = Counter(family.parent for family in split.passing for _ in family.children)
    for what, used, there in (
        ("edge", regular, Counter(dict.fromkeys(parent.edges.regular, 1))),
        ("passing edge", passing, Counter(parent.edges.passing)),
    ):
        yield from (f"the {what} {edge} is not there to be elaborated" for edge in used - there)
        yield from (f"the {what} {edge} is not elaborated" for edge in there - used)
    for family in split.regular:
        if family.parent != ROOT and not all(family.parent.tones()):
            yield f"the edge {family.parent} has one note, so it has no ornaments"
    # The annotation tool ties a note to the first of two in unison, whichever is meant.
    for kept, made in zip((split.keep_left, split.keep_right), made_edges(split), strict=True):
        for edge in kept:
            if str(edge) not in map(str, made):
                yield f"it keeps {edge}, an edge that it does not make"


def made_edges(split: Split) -> tuple[list[Edge], list[Edge]]:
    """List the regular edges that a split can keep, on the left and on the right."""
    before, after = [], []
    for left, child, right, kind in split.ornaments():
        if (left or kind == "RootNote") and kind != "PassingRight":
            before.append(Edge(left or "start", child))
        if (right or kind == "RootNote") and kind != "PassingLeft":
            after.append(Edge(child, right or "stop"))
    return before, after


def _spread(spread: Spread, first: Transition) -> Iterator[str]:
    for tone in (*spread.unexplained.left, *spread.unexplained.right):
        yield f"{tone} is unexplained"
    shared, there = Counter(share.parent for share in spread.children), Counter(first.right.tones)
    yield from (f"{tone} is not in the slice that is spread" for tone in shared - there)
    yield from (f"{tone} goes to neither side" for tone in there - shared)
    copies = [(share.parent, share.copies()) for share in spread.children]
    if not any(own.left for _, own in copies) or not any(own.right for _, own in copies):
        yield "one side gets no notes"
    for tone, own in copies:
        if max(len(own.left), len(own.right)) != 1:
            yield f"{tone} needs one copy on a side, or on each"
        for copy in (*own.left, *own.right):
            if copy.pitch != tone.pitch:
                yield f"{copy} is not a copy of {tone}"
    for edge in spread.mid_edges.regular:
        left, right = edge.tones()
        if not left or not right or left.fifths != right.fifths:
            yield f"the edge {edge} joins two pitch classes, which only a passing edge may do here"
