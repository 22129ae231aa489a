"""The note graph."""

import networkx as nx

lazy from musicgram_protovoices.analysis import Analysis
lazy from musicgram_protovoices.views.text import note_records


def note_graph(analysis: Analysis) -> nx.DiGraph[int]:
    """Return the notes, with the fields that ``--json`` gives them, and the links as arcs."""
    graph: nx.DiGraph[int] = nx.DiGraph(title=analysis.title)
    graph.add_nodes_from(enumerate(note_records(analysis)))
    for link, kind in analysis.ornaments:
        graph.add_edge(*link, ornament=kind or "")
    return graph
