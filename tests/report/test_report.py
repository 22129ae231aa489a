"""The report in a real browser. Any error on its console or request to a network fails a test."""

import sys

import pytest
from playwright.sync_api import expect, sync_playwright

import musicgram as mg
import musicgram_protovoices as pv
from helpers import HOSTILE, disguised, program
from protovoice_pieces import SUSPENSION, piece

FIGURES = "sheet", "dependencies", "tree"
CHORDS = "Cmaj7 | A7 | Dm7 | G7 | Em7 A7 | Dm7 Db7 | Cmaj7"
POSITIONS = """(elements) => elements.flatMap(({dataset}) =>
    dataset.chords ? dataset.chords.split(" ").map(Number) : [parseInt(dataset.span)])"""
LISTEN = """window.struck = [];
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (time) {
        struck.push(Math.round(69 + 12 * Math.log2(this.frequency.value / 440)) % 12);
        start.call(this, time);
    };"""


@pytest.fixture(scope="module")
def browser():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, tmp_path):
    faults, context = [], browser.new_context(offline=True, has_touch=True)

    def visit(target, width=1400):
        path = target.write(tmp_path / "x.html") if isinstance(target, mg.Analysis) else target
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("console", lambda m: m.type == "error" and faults.append(m.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog) or dialog.dismiss())
        page.on("request", lambda r: r.is_navigation_request() or faults.append(r.url))
        page.add_init_script(LISTEN)
        page.goto(path.as_uri())
        return page

    yield visit
    context.close()
    assert faults == []


@pytest.fixture(scope="module")
def analysis():
    return mg.analyze(mg.read_chords(CHORDS), top=4)


def having(page, name):
    """For each figure, the positions of the chords that have a class."""
    selector = f".{name}:is(.chord, [data-chords]):visible"
    return [sorted(set(page.locator(f"#{f} {selector}").evaluate_all(POSITIONS))) for f in FIGURES]


def chord(page, figure, position):
    selector = f'[data-chords="{position}"], .chord[data-span="{position} {position + 1}"]'
    return page.locator(f"#{figure}").locator(selector).locator("visible=true")


@pytest.mark.parametrize("engraved", [True, False])
def test_pointing_lights_a_constituent_everywhere(engraved, analysis, visit, monkeypatch):
    if not engraved:
        monkeypatch.setitem(sys.modules, "verovio", None)
    page = visit(analysis)
    assert page.locator("#sheet .staff").count() == 7 * engraved
    assert page.locator("#sheet .grid").count() == (not engraved)
    for figure in FIGURES:
        chord(page, figure, 6).hover()
        assert having(page, "lit") == [[4, 5, 6]] * 3
        expect(page.locator("#status")).to_contain_text("Bars 5–6: Em7 A7 Dm7")
        page.locator("h1").hover()
        assert having(page, "lit") == [[]] * 3
    page.locator('#dependencies .group[data-span="1 3"]:visible use').hover(force=True)
    assert having(page, "lit") == [[1, 2]] * 3


def test_a_written_symbol_stands_for_each_time_that_it_is_played(visit):
    page = visit(mg.analyze("example:aaba"))
    chord(page, "dependencies", 17).hover()
    assert having(page, "lit")[:2] == [[1, 2, 17, 18], [17, 18]]


def test_slider_shows_each_reduction(analysis, visit):
    page = visit(analysis)
    page.locator("#level").focus()
    for sheet in analysis.reductions:
        for reduced in having(page, "reduced"):
            left = [c.symbol for i, c in enumerate(analysis.chords) if i not in reduced]
            assert left == [chord.symbol for chord in sheet.chords]
        page.keyboard.press("ArrowRight")


def test_switch_shows_each_alternative(analysis, visit):
    page = visit(analysis)
    trees = [analysis.tree, *(t for t, _ in analysis.alternatives if t != analysis.tree)]
    assert page.locator("#alternative option").count() == len(trees) >= 4
    for number, tree in enumerate(trees):
        page.select_option("#alternative", index=number)
        for figure in FIGURES[1:]:
            groups = page.locator(f"#{figure} .group:visible")
            spans = groups.evaluate_all("(all) => all.map((one) => one.dataset.span)")
            assert set(spans) == {f"{start} {end}" for start, end in tree.spans}
        assert bool(page.locator(".changed").count()) == bool(number)


def test_alternatives_are_there_unasked(visit):
    assert visit(mg.analyze("example:blues")).locator("option").count() >= 3
    assert visit(mg.analyze("example:blues", "random")).locator("#alternative").is_disabled()


def test_playback_is_of_the_level(visit):
    page = visit(mg.analyze(mg.read_chords("Dm7 G7 | C/E")))
    page.fill("#tempo", "400")
    page.fill("#level", "1")
    page.click("#play")
    expect(page.locator("#play")).to_have_text("Stop")
    expect(page.locator("#play")).to_have_text("Play", timeout=20_000)
    assert page.evaluate("struck") == [7, *(2, 5, 7, 11), 4, *(0, 4, 7)]


def test_keyboard_alone(analysis, visit):
    page = visit(analysis)
    for _ in range(5):
        page.keyboard.press("Tab")
    expect(page.locator("#sheet")).to_be_focused()
    for key, lit in [
        ("ArrowRight", range(9)), ("ArrowRight", [1, 2]), ("ArrowUp", [1, 2, 3]),
        ("ArrowDown", [1, 2]), ("ArrowDown", [1]), ("Escape", []),
    ]:  # fmt: skip
        page.keyboard.press(key)
        assert having(page, "lit") == [list(lit)] * 3


def test_phone(visit):
    page = visit(mg.analyze("example:aaba"), width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert chord(page, "tree", 2).bounding_box()["width"] >= 18
    chord(page, "tree", 2).tap()
    assert having(page, "lit")[1] == [1, 2]


@pytest.mark.parametrize("text", [HOSTILE[0], "</script><img src=x>$x_1$ & {more}"])
@pytest.mark.parametrize("engraved", [True, False])
def test_text_stays_text(text, engraved, visit, monkeypatch):
    if not engraved:
        monkeypatch.setitem(sys.modules, "verovio", None)
    page = visit(disguised(text))
    assert page.title() == page.inner_text("h1") == text
    assert text in page.locator("#sheet").text_content()
    chord(page, "tree", 0).hover()
    expect(page.locator("#status")).to_contain_text(text)
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)


@pytest.mark.parametrize(
    ("output", "index"), [("all.html", "all.html"), ("a/{name}.html", "a/index.html")]
)
def test_index_of_a_collection(output, index, run, visit, tmp_path):
    disguised("<b>Index é#?").write(tmp_path / "odd.json")
    assert not run("analyze", "example:waltz", "odd.json", "example:aaba", "-o", output).status
    page = visit(tmp_path / index, width=360)
    titles = page.locator("tbody tr:visible a")
    page.get_by_role("button", name="Chords").press("Enter")
    expect(titles).to_have_text(["<b>Index é#?", "Paper Lanterns", "Late Tram Home"])
    page.get_by_role("button", name="Chords").click()
    expect(titles.first).to_have_text("Late Tram Home")
    page.fill("#search", "bb maj")
    expect(titles).to_have_text(["Late Tram Home"])
    page.fill("#search", "index e")
    titles.click()
    expect(page.locator("h1")).to_have_text("<b>Index é#?")


def test_page_of_protovoices(visit, tmp_path):
    analysis = pv.analyze(piece(SUSPENSION, " ".join(HOSTILE)))
    page = visit(analysis.write(tmp_path / "voices.html"))
    heads = page.locator("#scores > figure:not([hidden]) .notehead")
    expect(heads).to_have_count(7)
    expect(page.locator("#picture .reduced")).to_have_count(0)
    page.locator("#level").press("End")
    expect(page.locator("#kept")).to_have_text("Level 0: 1 of 4 slices")
    expect(heads).to_have_count(2)
    expect(page.locator("#picture .reduced")).to_have_count(2)
    page.locator("#tempo").fill("400")
    page.locator("#play").click()
    expect(page.locator("#play")).to_have_text("Play")
    assert sorted(page.evaluate("struck")) == [0, 4]


def test_no_score_is_laid_out_without_verovio(analysis, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "verovio", None)
    monkeypatch.setattr("musicgram.report.notation.placed", None)
    monkeypatch.setattr("musicgram_protovoices.views.page.to_musicxml", None)
    assert 'class="grid"' in analysis.write(tmp_path / "a.html").read_text()
    assert "For notation" in pv.analyze(piece(SUSPENSION)).write(tmp_path / "b.html").read_text()
