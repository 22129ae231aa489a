"""The layout of a dependency graph: arcs over the chords as they lie in their bars.

The bars wrap into systems. An arc between two systems runs to the margin in each, where a note
names the bar at its other end.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

from musicgram.rendering.drawing import (
    BLUE,
    FAINT,
    MARGIN,
    ORANGE,
    RULE,
    SMALL_SIZE,
    Drawing,
    Label,
    Line,
    Point,
)

if TYPE_CHECKING:
    import networkx as nx

Arc = tuple[int, int]
Cell = tuple[int, int]  # system and column

_GAP, _NARROWEST_BAR, _WIDEST_SYSTEM, _LEVEL, _SIDE = 12.0, 58.0, 820.0, 9.0, 34.0


def lay_out_arcs(graph: "nx.DiGraph[int]", page: Drawing) -> None:
    """Put the dependency graph on `page`."""
    y = page.heading(graph.graph)
    labels = {i: page.chord(node, not graph.out_degree(i)) for i, node in graph.nodes.items()}
    # A chord is wide enough for its text, and for the arcs that meet on it.
    widths = {i: max(page.width_of(labels[i]), 4.5 * graph.degree(i)) + _GAP for i in graph}
    for per_system in (8, 4, 2):
        cells = _cells(graph, per_system)
        columns = [0.0] * (per_system + 2)
        for (_, column), chords in cells.items():
            needed = sum(widths[i] for i in chords)
            columns[column] = max(columns[column], _NARROWEST_BAR, needed)
        if sum(columns) <= _WIDEST_SYSTEM:
            break
    systems: dict[int, dict[int, list[int]]] = defaultdict(dict)
    for (system, column), chords in cells.items():
        systems[system][column] = chords
    edges = list(accumulate(columns, initial=MARGIN + _SIDE * (len(systems) > 1)))

    for bars in systems.values():
        centres: dict[int, float] = {}
        for column, chords in bars.items():
            lengths = [float(graph.nodes[i]["duration"]) for i in chords]
            spare = columns[column] - sum(widths[i] for i in chords)
            x = edges[column]
            for i, length in zip(chords, lengths, strict=True):
                centres[i] = x + widths[i] / 2
                x += widths[i] + spare * length / sum(lengths)
        left, right = edges[min(bars)], edges[max(bars) + 1]
        y = _arcs(graph, page, centres, y, (left, right))
        page.labels += [labels[i]._replace(x=x, y=y + 14) for i, x in centres.items()]
        page.lines += [Line([(x, y + 3), (x, y + 20)], RULE) for x in edges if left <= x <= right]
        page.lines.append(Line([(left, y + 20), (right, y + 20)], RULE))
        for column, chords in bars.items():
            first = graph.nodes[chords[0]]
            number = "added" if first["added"] else str(first["bar"])
            page.labels.append(Label(edges[column] + 1, y + 29, number, SMALL_SIZE, FAINT, "left"))
        y += 44
    _legend(page, y + 4)


def _cells(graph: "nx.DiGraph[int]", per_system: int) -> dict[Cell, list[int]]:
    """Gather the chords by bar. A pickup and an added tonic get a column beside the others."""
    cells: dict[Cell, list[int]] = defaultdict(list)
    first = 2 if graph.nodes[0]["bar"] == 2 else 1  # a pickup may be padded into a bar of its own
    for i, node in graph.nodes.items():
        system, column = divmod(node["bar"] - first, per_system)
        if system < 0:
            system, column = 0, -1
        elif node["added"] and column == 0 and system > 0:
            system, column = system - 1, per_system
        cells[system, column + 1].append(i)
    return cells


def _arcs(
    graph: "nx.DiGraph[int]", page: Drawing, centres: dict[int, float], top: float, sides: Point
) -> float:
    """Draw the arcs that touch one system below `top`, and return the y at which they end."""
    arcs = [arc for arc in graph.edges if arc[0] in centres or arc[1] in centres]
    first, last = min(centres), max(centres)
    taken = dict.fromkeys(range(first - 1, last + 1), 0)  # the highest arc after each chord
    levels = {}
    for arc in sorted(arcs, key=lambda arc: abs(arc[0] - arc[1])):
        under = range(max(min(arc), first - 1), min(max(arc), last + 1))
        levels[arc] = 1 + max(taken[gap] for gap in under)
        taken.update(dict.fromkeys(under, levels[arc]))
    base = top + _LEVEL * max(levels.values(), default=0) + 4
    feet = dict(_feet(arcs, centres))

    for arc, level in levels.items():
        height = base - 4 - _LEVEL * level
        points = []
        for end, other in (arc, arc[::-1]):
            if end in centres:
                leg = [(feet[end, other], base), (feet[end, other], height)]
            else:
                after = end > last
                x = sides[after]
                leg = [(x, height)]
                node = graph.nodes[end]
                note = "end" if node["added"] else f"bar {node['bar']}"
                label = Label(x + 3, height + 2.3, note, SMALL_SIZE, FAINT, "left")
                page.labels.append(label if after else label._replace(x=x - 3, align="right"))
            points += leg if end == arc[0] else leg[::-1]
        page.lines.append(_styled(points, graph.edges[arc]["prolongation"]))
    return base


def _feet(arcs: list[Arc], centres: dict[int, float]) -> Iterator[tuple[Arc, float]]:
    """Spread the arcs that meet on a chord so that none crosses another."""
    others = defaultdict(list)
    for one, other in arcs:
        others[one].append(other)
        others[other].append(one)
    for chord, centre in centres.items():
        ordered = sorted(others[chord], key=lambda other: (other > chord, -other))
        for place, other in enumerate(ordered):
            yield (chord, other), centre + 4.5 * (place - (len(ordered) - 1) / 2)


def _styled(points: list[Point], prolongation: bool) -> Line:
    if prolongation:
        return Line(points, ORANGE, 1.5, radius=8)
    return Line(points, BLUE, 0.9, radius=8, arrow=True)


def _legend(page: Drawing, y: float) -> None:
    x = MARGIN
    for prolongation, meaning in ((False, "depends on"), (True, "is prolonged by")):
        page.lines.append(_styled([(x, y - 2.5), (x + 18, y - 2.5)], prolongation))
        page.labels.append(label := Label(x + 23, y, meaning, 7.5, FAINT, "left"))
        x += 40 + page.width_of(label)
