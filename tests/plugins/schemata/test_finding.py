import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from matplotlib import pyplot

from helpers import ROOT
from musicgram import read_score
from musicgram_schemata import Schema, SchemaModel, find, page

MINUET = ROOT / "docs/examples/galant.abc"


@pytest.fixture(scope="module")
def minuet():
    return read_score(MINUET)


def likely(found):
    return [(one.schema.name, one.key, one.bars) for one in found if one.probability > 0.6]


def test_it_finds_what_the_minuet_was_made_of(minuet):
    assert likely(find(minuet)) == [
        ("prinner", "C major", ("3", "6")),
        ("fonte", "C major", ("7", "10")),
        ("quiescenza", "C major", ("13", "15")),
    ]


def test_the_key_makes_no_difference(minuet):
    notes = tuple(note._replace(pitch=note.pitch.transposed(-3, 2)) for note in minuet.notes)
    measures = tuple(bar._replace(signature=-3) for bar in minuet.measures)
    moved = find(replace(minuet, notes=notes, measures=measures))
    assert [one.probability for one in moved] == pytest.approx(
        [f.probability for f in find(minuet)]
    )
    assert moved[0].key == "Eb major"


def test_findings_of_a_family_never_overlap_and_a_threshold_only_cuts(minuet):
    found = find(minuet, min_probability=0)
    assert len(found) > 10
    assert [one for one in found if one.probability >= 0.25] == list(find(minuet))
    ends = {}
    for one in found:
        assert one.notes[0].onset >= ends.get(one.schema.family, 0)
        ends[one.schema.family] = one.notes[-1].onset


def test_a_schema_that_the_model_has_not_seen(minuet):
    lines = "mine: 4 3 2 1 / 6 5 4 3", "three: 4 3 2 / 6 5 5 / 6 5 4", "chance: 3 1 2 / 1 6 4"
    found = find(minuet, map(Schema.parse, lines), min_probability=0)
    best = {one.schema.name: one for one in sorted(found, key=lambda one: one.probability)}
    assert best["mine"].bars == ("3", "6") and best["three"].bars == ("3", "5")
    assert best["mine"].probability > 0.6 and best["chance"].probability < 0.1


def test_json_and_the_coloured_score(run):
    (record,) = run(
        "schemata", "find", MINUET, "--schema", "Prinner", "-o", "a.xml", "--json"
    ).records
    (finding,) = record["findings"]
    first = finding["stages"][0][0]
    assert first | {"id": ""} == {
        "id": "", "pitch": "F3", "bar": "3", "beat": "1", "onset": "7", "duration": "1",
    }  # fmt: skip
    coloured = {note.get("id") for note in ElementTree.parse("a.xml").iterfind(".//note[@color]")}
    assert coloured == {note["id"] for stage in finding["stages"] for note in stage}
    assert likely(find("a.xml")) == likely(find(MINUET))


@pytest.mark.parametrize("least", [0.25, 1])
@pytest.mark.parametrize("kind", ["html", "svg", "png", "pdf"])
def test_pages_and_pictures_keep_text_as_text(kind, least, minuet, tmp_path):
    schema = Schema.parse("<b>$x_$: 4 3 2 1 / 6 5 4 3")
    found = find(replace(minuet, title="<script>$^$"), [schema], min_probability=least)
    data = found.write(tmp_path / f"out.{kind}").read_bytes()
    assert len(data) > 500 and b"<b>" not in data and b"<script>$" not in data


def test_the_page_has_the_notes_or_else_the_picture(minuet, monkeypatch):
    found = find(minuet)
    engraved = set(re.findall(r'<g id="([^"]+)"', page.web_page(found).decode()))
    assert {note.id for one in found for note in one.notes} <= engraved
    monkeypatch.setattr(page, "engrave", lambda musicxml: None)
    assert b"musicgram[report]" in page.web_page(found)


def test_drawing_on_axes(minuet):
    ax = find(minuet).draw()
    assert "prinner" in [text.get_text() for text in ax.texts]
    pyplot.close(ax.figure)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--schema", "priner"], "Did you mean 'prinner'?"),
        (["-o", "out.mid"], "no format has the extension 'mid'"),
        (["-o", "mine.xml", "--lexicon", "mine.xml"], "this file is an input"),
        (["--model", "mine.xml"], "musicgram schemata train"),
        (["--model", "short.json"], "its weights do not fit"),
        (["absent.xml"], "absent.xml: no such file"),
        (["mine.xml", "-o", "out.xml"], "several scores"),
    ],
)
def test_a_fault_gets_one_line(arguments, message, run, tmp_path):
    (tmp_path / "mine.xml").write_text("a: 1 2 / 3 4")
    model = SchemaModel.load()
    model.shared.pop()
    model.write("short.json")
    result = run("schemata", "find", MINUET, *arguments)
    assert result.status and message in result.err.splitlines()[-1]
