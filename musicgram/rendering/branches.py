"""The layout of the constituent tree, which is rebuilt from the arcs of the dependency graph."""

from typing import TYPE_CHECKING, NamedTuple

from musicgram.rendering.drawing import BLUE, FAINT, MARGIN, RULE, SMALL_SIZE, Drawing, Label, Line

if TYPE_CHECKING:
    import networkx as nx

_GAP, _LEVEL, _INNER_SIZE = 9.0, 30.0, 9.0


class _Place(NamedTuple):
    """Where the largest constituent so far of some head stands, and how far its chords reach."""

    x: float
    level: int
    left: float
    right: float


def lay_out_tree(graph: "nx.DiGraph[int]", page: Drawing) -> None:
    """Put the tree on `page`. The line to a head is heavier than that to its dependent."""
    top = page.heading(graph.graph) + 14
    arcs = sorted(graph.edges, key=lambda arc: len(range(*graph.edges[arc]["span"])))
    levels = dict.fromkeys(graph, 0)
    for dependent, head in arcs:
        levels[head] = 1 + max(levels[head], levels[dependent])
    base = top + _LEVEL * max(levels.values())

    labels = {i: page.chord(node, not graph.out_degree(i)) for i, node in graph.nodes.items()}
    places = {}
    x, bar = MARGIN, None
    for i, node in graph.nodes.items():
        width = page.width_of(labels[i]) + _GAP
        if node["bar"] != bar:
            bar = node["bar"]
            number = Label(x + 1, base + 15, "added" if node["added"] else str(bar), SMALL_SIZE)
            page.labels.append(number._replace(colour=FAINT, align="left"))
            page.lines.append(Line([(x, base - 11), (x, base + 6)], RULE))
            width = max(width, page.width_of(number) + 4)
        places[i] = _Place(x + width / 2, 0, x, x + width)
        page.labels.append(labels[i]._replace(x=x + width / 2, y=base))
        x += width
    page.lines.append(Line([(MARGIN, base + 6), (x, base + 6), (x, base - 11)], RULE))

    for dependent, head in arcs:
        main, other = places[head], places[dependent]
        label = labels[head]._replace(size=_INNER_SIZE, bold=False)
        left, right = min(main.left, other.left), max(main.right, other.right)
        half = page.width_of(label) / 2 + 2
        x = min(max((main.x + other.x) / 2, left + half), right - half)
        places[head] = _Place(x, 1 + max(main.level, other.level), left, right)
        y = base - _LEVEL * places[head].level
        page.labels.append(label._replace(x=x, y=y))
        for child, width in ((main, 1.4), (other, 0.6)):
            down = [(child.x, y + _LEVEL - 15), (child.x, base - _LEVEL * child.level - 11)]
            page.lines.append(Line([(x, y + 4), *down], BLUE, width, radius=3))
