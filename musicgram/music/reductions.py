"""A tune at each level of its tree, from all its chords down to the one that heads them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from musicgram.music.sequence import heard
from musicgram.music.sheet import LeadSheet
from musicgram.music.tree import Tree, with_heights


def levels(tree: Tree) -> Iterator[list[Tree]]:
    """Yield the constituents that are left at each level. Level h has none higher than h."""
    by_height: dict[int, list[Tree]] = {}
    for node, height in with_heights(tree):
        by_height.setdefault(height, []).append(node)
    left: dict[int, Tree] = {}
    for height in range(len(by_height)):
        for node in by_height[height]:
            left[node.span[0]] = node
            if node.children:
                del left[node.children[1].span[0]]
        yield [left[start] for start in sorted(left)]


def reduced(sequence: LeadSheet, level: Sequence[Tree]) -> LeadSheet:
    """Return the sheet of one level, where a constituent's head has the time of all its chords.

    An added tonic gets one more bar.
    """
    sequence, kept = heard(sequence), []
    for node in level:
        first, final = sequence.chords[node.span[0]], sequence.chords[node.span[1] - 1]
        head = sequence.chords[node.head]._replace(bar=first.bar, onset=first.onset)
        # A tonic that has taken over some of the chart is in its bars, so it is no longer added.
        kept.append(head._replace(duration=final.end - first.onset, added=first.added))
    return replace(sequence, chords=tuple(kept), warnings=(), dropped=(), score=None)


def above(tree: Tree, level: Sequence[Tree]) -> Tree:
    """Return the top of a tree, with the constituents of one level as its chords."""
    built = {node.span: Tree.leaf(node.label, position) for position, node in enumerate(level)}
    for node in tree.bottom_up():
        if node.children and all(child.span in built for child in node.children):
            left, right = (built[child.span] for child in node.children)
            built[node.span] = own = Tree.join(left, right, node.side, node.category)
            own.open, own.probability = node.open, node.probability
            own.arc_probability = node.arc_probability
    return built[tree.span]
