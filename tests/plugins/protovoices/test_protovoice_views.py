import subprocess

import networkx as nx
import pytest
from defusedxml.ElementTree import parse

import musicgram as mg
import musicgram_protovoices as pv
from helpers import HOSTILE, program
from protovoice_pieces import SUSPENSION, piece


@pytest.fixture(scope="module")
def suspension():
    return pv.analyze(piece(SUSPENSION, " ".join(HOSTILE)))


def heard(path):
    return [(str(note.pitch), note.onset, note.duration) for note in mg.read_score(path).notes]


def test_graph(suspension, tmp_path):
    graph = suspension.graph
    assert [own["pitch"] for own in graph.nodes.values()] == ["C4", "E4", "D4", "B3", "C4"]
    assert set(graph.edges) == suspension.links
    assert graph.edges[3, 4]["ornament"] == "FullNeighbor"
    nx.write_graphml(nx.relabel_nodes(graph, str), tmp_path / "a.graphml")


def test_each_level_is_a_score(run, suspension, tmp_path):
    path = suspension.write(tmp_path / "a.analysis.json")
    (result,) = run("protovoices", "draw", path, "-o", "{level}.musicxml", "--json").records
    top, *_, last = map(heard, result["written"])
    assert top == [("C4", 0, 4), ("E4", 0, 4)]
    assert last == [("C4", 0, 2), ("E4", 0, 1), ("D4", 1, 2), ("B3", 2, 1), ("C4", 3, 1)]


def test_levels_of_the_experts(data, tmp_path):
    for path in data.rglob("*.analysis.json"):
        analysis = pv.read_analysis(path)
        sizes = list(map(len, analysis.levels))
        assert sizes == sorted(set(sizes)) and sizes[-1] == len(analysis.piece.slices)
        assert sizes[0] == max(1, len(analysis.derivation.top_segments) - 1)
        analysis.write(tmp_path / "a.svg")
    path = data / "evaluation/12_traeumerei.analysis.json"
    written = pv.read_analysis(path).write(tmp_path / "a.musicxml")
    assert [one[:2] for one in heard(written)] == [
        one[:2] for one in heard(str(path).replace(".analysis.json", ".musicxml"))
    ]


def test_pictures_open_and_keep_text_as_text(suspension, tmp_path):
    assert not list(parse(suspension.write(tmp_path / "a.svg")).iterfind(".//{*}script"))
    assert suspension.write(tmp_path / "b.pdf").read_bytes().startswith(b"%PDF")
    command = [program("pdflatex"), "-halt-on-error", "-no-shell-escape", "a.tex"]
    suspension.write(tmp_path / "a.tex")
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "a.pdf").exists()


def test_inputs_and_corrections_are_never_replaced(run, tmp_path):
    source = piece(SUSPENSION).write(tmp_path / "a.piece.json")
    assert "is an input" in run("protovoices", "analyze", source, "-o", source).err
    arguments = "protovoices", "analyze", source, "-o", "{name}.analysis.json"
    assert run(*arguments).status == run(*arguments).status == 0
    path = tmp_path / "a.analysis.json"
    path.write_text(corrected := path.read_text().replace("musicgram", "styles"))
    assert "perhaps your own" in run(*arguments).err and path.read_text() == corrected
