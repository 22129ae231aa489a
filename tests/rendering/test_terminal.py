import networkx as nx

import musicgram as mg
from helpers import tree
from musicgram.rendering.terminal import grid_text

SHEET = mg.read_chords("C F | Bb-7 Eb7 | Ab")
ANALYSIS = mg.Analysis(SHEET, tree((("C", "F", "left"), (("Bb-7", "Eb7"), "Ab"))), "given")


def test_tree():
    assert str(ANALYSIS).splitlines()[2:] == [
        "#  bar  leads to  chord",
        "1    1  5 Ab      C ─────┬───╮",
        "2       1 C       F ─────╯   │",
        "3    2  4 Eb7     Bb-7 ──╮   │",
        "4       5 Ab      Eb7 ───┴─╮ │",
        "5    3            Ab ──────┴─┴─●",
    ]


def test_grid():
    assert grid_text(mg.read_chords("C | % | / G7 | C / / F | 3/4 N.C. | C")).splitlines()[2:] == [
        "1 | 4/4 C    | % | . G7 | C . . F |",
        "5 | 3/4 N.C. | C |",
    ]


def test_dependency_graph():
    graph = ANALYSIS.dependencies
    assert isinstance(graph, nx.DiGraph) and nx.is_arborescence(graph.reverse())
    assert sorted(graph.edges) == [(0, 4), (1, 0), (2, 3), (3, 4)]
    assert (graph.nodes[2]["symbol"], graph.edges[3, 4]["span"]) == ("Bb-7", (2, 5))
