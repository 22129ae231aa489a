from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import pyplot

import musicgram as mg

VIEWS = ["dependencies", "tree"]


def check_labels(ax):
    """Check the real text boxes: all inside the axes, and none over another."""
    ax.apply_aspect()
    boxes = np.array([text.get_window_extent().extents for text in ax.texts])
    frame = ax.get_window_extent().extents
    lows, highs = boxes[:, :2], boxes[:, 2:]
    assert (lows >= frame[:2]).all() and (highs <= frame[2:]).all()
    meet = np.triu(((lows[:, None] < highs) & (highs[:, None] > lows)).all(axis=2), 1)
    assert [(ax.texts[i].get_text(), ax.texts[j].get_text()) for i, j in np.argwhere(meet)] == []
    pyplot.close(ax.figure)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("name", mg.examples())
def test_no_label_overlaps_in_the_examples(name, view):
    check_labels(mg.analyze(f"example:{name}").draw(view=view))


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "text", ["C", "C C7(b5,#5,b9,#9,#11,b13)/Gb " * 9 + "| N.C. " * 20 + "| F"]
)
def test_no_label_overlaps_in_odd_tunes(text, view):
    check_labels(mg.analyze(mg.read_chords(text)).draw(view=view))


@pytest.mark.parametrize("view", VIEWS)
def test_no_label_overlaps_in_real_tunes(leadsheets, view):
    sheets = [mg.read(path) for path in sorted(leadsheets.glob("real/openewld/*.mxl"))]
    assert len(sheets) >= 63
    for sheet in sheets:
        check_labels(mg.analyze(sheet).draw(view=view))


def test_picture_is_scaled_into_given_axes():
    _, (ax, _) = pyplot.subplots(2, figsize=(7, 8))
    assert mg.analyze("example:aaba").draw(ax) is ax
    check_labels(ax)


def test_each_arc_and_chord_is_drawn():
    ax = mg.analyze(mg.read_chords("Cm7 F7 | Bb^7 | Bb^7")).draw()
    strokes, tips = ax.collections
    assert [t.get_text() for t in ax.texts[1:5]] == ["Cm7", "F7", "B♭△7", "B♭△7"]
    assert len(tips.get_paths()) == 2 + 1  # two preparations, and the legend's
    assert sum(len(path) == 8 for path in strokes.get_paths()) == 3
    pyplot.close(ax.figure)


@pytest.mark.parametrize(
    ("kind", "magic"), [("svg", b"<?xml"), ("PNG", b"\x89PNG"), ("pdf", b"%PDF")]
)
def test_formats_are_repeatable(kind, magic, tmp_path):
    analysis = mg.analyze("example:minor")
    first, second = (analysis.write(tmp_path / f"{name}.{kind}").read_bytes() for name in "ab")
    assert first.startswith(magic) and first == second


def test_title_stays_text(tmp_path):
    title = "<script>$x_{$ --> & \\bad \x1b[31m"
    analysis = mg.analyze(replace(mg.read("example:blues"), title=title))
    svg = ElementTree.parse(analysis.write(tmp_path / "x.svg"))
    assert not [element for element in svg.iter() if "script" in element.tag]
    assert "\x1b" not in str(analysis)
