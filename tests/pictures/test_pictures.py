import os
import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from matplotlib import pyplot

import musicgram as mg
from helpers import HOSTILE, disguised, faulty_labels, program
from musicgram.pictures.drawing import BLUE, ORANGE, stacked
from musicgram.pictures.layout import lay_out, lay_out_both
from musicgram.rendering.engraving import engraved

VIEWS = ["dependencies", "tree", "layers", "spans"]
TURNS = "Cmaj7 A7 | Dm7 G7 | Em7 A7b9 | Dm7 G7 | Gm7 C7 | Fmaj7 Bb7 | Dm7 G7 | C6 | "


def typed(text, **options):
    return mg.analyze(mg.read_chords(text), **options)


def marks(analysis, view="dependencies"):
    """All but the heading and the legend."""
    return stacked(lay_out(analysis, view)[1:-1]).marks


def texts(drawing):
    return [label.text for label in drawing.labels]


def arcs(drawing):
    return [line for line in drawing.lines if line.part and line.part.kind == "group"]


@pytest.mark.parametrize("view", VIEWS)
def test_no_label_overlaps_in_the_examples(view):
    for name in mg.examples():
        assert faulty_labels(mg.analyze(f"example:{name}").draw(view=view)) == []


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "text", ["C", "C | C", "C C7(b5,#5,b9,#9,#11,b13)/Gb " * 8 + "| N.C. " * 20 + "| F"]
)
def test_no_label_overlaps_in_odd_tunes(text, view):
    assert faulty_labels(typed(text).draw(view=view)) == []


def test_no_label_overlaps_in_real_tunes(leadsheets, treebank):
    sheets = [mg.read(path) for path in sorted(leadsheets.glob("real/openewld/*.mxl"))[::8]]
    sheets += sorted(mg.read_all(treebank), key=lambda sheet: -len(sheet.chords))[::150]
    assert len(sheets) == 16
    for analysis in map(mg.analyze, sheets):
        assert [faulty_labels(analysis.draw(view=view)) for view in VIEWS[:2]] == [[], []]


def test_the_check_of_labels_can_fail():
    ax = typed("G7 C").draw()
    ax.text(*ax.texts[0].get_position(), "over")
    ax.text(-50, 0, "out")
    assert [labels[-1] for labels in faulty_labels(ax)] == ["out", "over"]


def test_picture_is_scaled_into_given_axes():
    _, (ax, _) = pyplot.subplots(2, figsize=(7, 12))
    assert mg.analyze("example:blues").draw(ax) is ax
    assert faulty_labels(ax) == []


@pytest.mark.parametrize(
    ("symbol", "pieces"),
    [
        ("Bbmaj7", "B♭|△7|"), ("CM9", "C|△9|"), ("Cmi7", "Cm|7|"), ("C-7", "Cm|7|"), ("C^", "C||"),
        ("F#m7(b5)", "F♯|ø7|"), ("D%7", "D|ø7|"), ("Ebdim7", "E♭|°7|"), ("Cm(maj7)", "Cm|△7|"),
        ("G7b9#11/Db", "G|7♭9♯11|/D♭"), ("C6/9", "C|6/9|"), ("Absus4", "A♭|sus4|"),
        ("bb7", "B♭|7|"),
    ],
)  # fmt: skip
def test_symbols_look_as_in_a_fake_book(symbol, pieces):
    assert "|".join(engraved(symbol, mg.parse_symbol(symbol).form)) == pieces


def test_chords_have_their_bars_numerals_keys_and_named_arcs():
    drawing = marks(typed("[A] Cm7 F7 | Bbmaj7"))
    wanted = {"A", "1", "2", "Cm", "△7", "ii7", "V7", "IΔ7", "B♭ major", "ii–V", "V"}
    assert wanted <= set(texts(drawing))
    two, five = arcs(drawing)
    assert two.arrow and two.points[0][0] < two.points[-1][0] < five.points[0][0]


@pytest.mark.parametrize("view", VIEWS[:2])
def test_a_held_chord_is_printed_once(view):
    for groups in ([(1, 4)], [(0, 2)]):  # whether or not it is one constituent
        labels = marks(typed("G7 | Eb6 | % | %", groups=groups), view).labels
        assert [label.text for label in labels if label.part and label.part.kind == "chord"] == [
            *("G", "7", "III7", "E♭", "6", "I6")
        ]


def test_doubt_is_a_lighter_line_for_any_model():
    for model in ("jazz", "pc+rhythm"):
        drawn = [line for line in arcs(marks(mg.analyze("example:blues", model))) if line.arrow]
        assert len({line.colour for line in drawn}) > 3 and min(a.colour for a in drawn) >= BLUE
    plain = arcs(marks(mg.analyze("example:blues", "left-branching")))
    assert {line.colour for line in plain} <= {BLUE, ORANGE}


def test_open_constituents_are_marked():
    analysis = mg.analyze("example:aaba")
    opens = {node.span for node in analysis.tree.walk() if node.open}
    drawing = marks(analysis, "tree")
    assert opens and {line.part.span for line in arcs(drawing) if line.dashed} == opens
    assert texts(drawing).count("*") == len(opens)


def test_an_arc_between_systems_names_the_bar_at_its_other_end():
    analysis = typed(TURNS * 2, groups=[(0, 15), (15, 30)])
    _, first, second, _ = lay_out(analysis, "dependencies")
    assert "bar 16" in texts(first) and "bar 8" in texts(second)


def test_long_tune_is_on_pages_of_a4_at_full_size(tmp_path):
    path = typed(TURNS * 10).write(tmp_path / "long.pdf")
    words = subprocess.check_output([program("pdftotext"), "-bbox", path, "-"], text=True)
    assert re.findall(r'<page width="(\d+).*height="(\d+)', words) == [("595", "842")] * 2
    places = re.findall(r'yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">Dm', words)
    assert len(places) == 30
    assert all(float(x) < 595 and float(top) + 11 < float(y) < 842 for top, x, y in places)


def test_comparison_marks_what_differs():
    one = typed("Dm7 | G7 | A7 | Dm7 | G7 | C")
    other = mg.analyze(one.sequence, depends={0: 5, 1: 5})
    comparison = mg.compare(one, other)
    lines = arcs(stacked(lay_out_both(comparison, "dependencies")).marks)
    above, below = ([a for a in lines if a.colour == colour] for colour in (BLUE, ORANGE))
    assert len(above) == len(below) == len(comparison.difference.heads) > 0
    assert max(y for a in above for _, y in a.points) < min(y for a in below for _, y in a.points)


@pytest.mark.parametrize("view", VIEWS[:3])
@pytest.mark.parametrize("other", ["example:waltz", "example:blues"])
def test_no_label_overlaps_in_comparisons(other, view):
    assert faulty_labels(mg.compare("example:waltz", mg.analyze(other, "pc")).draw(view=view)) == []


@pytest.mark.parametrize("model", ["jazz", "pc+rhythm"])
def test_heat_map_has_each_likely_span(model):
    analysis = typed("Am7 | D7 | Dm7 | G7 | C", model=model, groups=[(0, 4)])
    spans = analysis.span_probabilities
    assert spans[0, 4] == pytest.approx(1) and (3, 5) not in spans
    assert sum(spans.values()) == pytest.approx(4, abs=0.01)
    assert sum(not line.width for line in marks(analysis, "spans").lines) == len(spans)


@pytest.mark.parametrize(
    ("kind", "magic"), [("svg", b"<?xml"), ("PNG", b"\x89PNG"), ("pdf", b"%PDF")]
)
def test_formats_are_repeatable(kind, magic, tmp_path):
    analysis = mg.analyze("example:minor")
    first, second = (analysis.write(tmp_path / f"{name}.{kind}").read_bytes() for name in "ab")
    assert first.startswith(magic) and first == second


def test_svg_needs_no_font(tmp_path):
    analysis = typed("F#m7b5 B7b9 | Ebdim7 Bbmaj7 | Bbmaj7")
    svg = ElementTree.parse(analysis.write(tmp_path / "x.svg"))
    assert not svg.findall(".//{*}text")
    shapes = {f"#{element.get('id')}": element for element in svg.iter()}
    assert {use.get("href") for use in svg.findall(".//{*}use")} <= shapes.keys()
    assert all(shapes[f"#mg0g{ord(sign):x}"].get("d") for sign in "♭♯△ø°")


@pytest.mark.parametrize("text", [*HOSTILE, "枯葉 <b>"])
def test_text_stays_text(text, tmp_path):
    analysis = disguised(text)
    svg = ElementTree.parse(analysis.write(tmp_path / "x.svg"))
    tags = {element.tag.rpartition("}")[2] for element in svg.iter()}
    assert tags <= {"svg", "title", "defs", "g", "path", "use", "rect", "text"}
    assert text in [e.get("aria-label") or e.text for e in svg.iter() if "title" not in e.tag]
    path = analysis.write(tmp_path / "x.pdf")
    printed = subprocess.check_output([program("pdftotext"), path, "-"], text=True)
    assert text.removeprefix("枯葉 ") in printed


def test_terminal_codes_are_not_passed_on(tmp_path):
    analysis = mg.analyze(replace(mg.read("example:blues"), title="\x1b[31m \udc80"))
    assert ElementTree.parse(analysis.write(tmp_path / "x.svg")).findtext("{*}title") == "?[31m ?"
    assert "\x1b" not in str(analysis)


def test_results_show_themselves_in_a_notebook(corpus):
    analysis = disguised("<i>")
    for shown in (analysis, mg.compare(analysis, analysis)):
        assert ElementTree.fromstring(shown._repr_svg_()).findtext("{*}title") == "<i>"
    sheet = ElementTree.fromstring(f"<div>{analysis.sequence._repr_html_()}</div>")
    assert sheet.findtext("p/b") == "<i>" and len(sheet.findall("div/div")) == 3
    for scores in (mg.evaluate(corpus, "pc"), mg.evaluate_all(corpus, ["pc", "tpc"])):
        rows = ElementTree.fromstring(scores._repr_html_()).findall("tr")
        assert [row[0].text for row in rows][:2] == ["model", "pc"]


def test_a_picture_is_written_quietly_with_no_writable_home(tmp_path):
    (home := tmp_path / "home").touch()  # not even root can make a folder in a file
    kept = {name: os.environ[name] for name in os.environ if not name.startswith(("MPL", "XDG"))}
    command = [sys.executable, "-m", "musicgram", "analyze", "--chords", "G7 | C", "-o", "a.png"]
    done = subprocess.run(command, cwd=tmp_path, env=kept | {"HOME": home}, capture_output=True)
    assert (tmp_path / "a.png").exists() and b"atplotlib" not in done.stderr
