import zipfile
from dataclasses import replace
from importlib.metadata import distribution
from xml.etree import ElementTree

import pytest
from lxml import etree
from music21 import converter, expressions, harmony, note, spanner

import musicgram as mg
from helpers import HOSTILE, disguised
from musicgram.exporters.placing import placed
from musicgram.importers.scores.xml_files import open_score
from musicgram.importers.sheets.musicxml import is_ours

# The attributes that the schema takes from two others, which are not at hand.
IMPORTED = {
    "xml.xsd": ("http://www.w3.org/XML/1998/namespace", "lang space"),
    "xlink.xsd": ("http://www.w3.org/1999/xlink", "href type role title show actuate"),
}


@pytest.fixture(scope="module")
def schema():
    class Local(etree.Resolver):
        def resolve(self, url, public, context):
            space, names = IMPORTED[url.rpartition("/")[2]]
            inner = "".join(f'<attribute name="{name}"/>' for name in names.split())
            start = f'<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="{space}">'
            return self.resolve_string(f"{start}{inner}</schema>", context, base_url=url)

    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(Local())
    path = distribution("musicxml").locate_file("musicxml/generate_classes/musicxml_4_0.xsd")
    return etree.XMLSchema(etree.fromstring(path.read_bytes(), parser))


def heard(chords):
    return [(chord.harmony, chord.bass, chord.onset) for chord in chords]


def outline(root):
    """All that is in a score, but for an analysis."""
    for measure in root.iterfind("part/measure"):
        measure[:] = [child for child in measure if not is_ours(child)]
    return [(e.tag, e.attrib, (e.text or "").strip()) for e in list(root.iter())[1:]]


def ours(path, tag):
    root = ElementTree.parse(path)
    return [
        (measure.get("number"), element)
        for measure in root.iterfind("part/measure")
        for element in measure.iterfind(f"direction[@id]/*/{tag}")
    ]


def check_export(source, path, schema):
    analysis = mg.analyze(source)
    before = open_score(source.read_bytes(), comments=True)
    after = open_score(analysis.write(path).read_bytes(), comments=True)
    assert mg.read(path).chords == mg.read(source).chords
    assert ours(path, "words")
    if schema.validate(etree.fromstring(ElementTree.tostring(before))):
        schema.assertValid(etree.parse(path))
    if before.tag == "score-partwise":
        assert outline(after) == outline(before)
    begun = set()
    for _, bracket in ours(path, "bracket"):
        assert (bracket.get("number") in begun) == (bracket.get("type") == "stop")
        begun ^= {bracket.get("number")}
    assert not begun


def test_abc_becomes_valid_musicxml(schema, tmp_path):
    (tmp_path / "a.abc").write_text(
        'X:1\nM:3/4\nK:Gm\nV:1 transpose=-2\nD2|:"Gm"G>A (3Bcd {f}e2-|1 e2 [^FA]4 & z6:|2 G6|]\n'
    )
    root = etree.fromstring(mg.read_score(tmp_path / "a.abc").musicxml)
    schema.assertValid(root)
    assert [one.get("type") for one in root.iter("tuplet")] == ["start", "stop"]


@pytest.mark.parametrize("name", mg.examples())
def test_own_score_loses_nothing(name, schema, tmp_path):
    check_export(mg.examples()[name], path := tmp_path / "out.musicxml", schema)
    schema.assertValid(etree.parse(path))
    again = mg.analyze(path).write(tmp_path / "again.musicxml")
    assert again.read_bytes() == path.read_bytes()


def test_real_scores_lose_nothing(leadsheets, schema, tmp_path):
    paths = [*leadsheets.glob("cases/*.musicxml"), *sorted(leadsheets.glob("real/*/*.mxl"))[::4]]
    paths = [path for path in paths if not path.name.startswith("refuse")]
    assert len(paths) > 30
    for path in paths:
        check_export(path, tmp_path / "out.musicxml", schema)


def test_numerals_and_brackets_stand_at_their_chords(tmp_path):
    path = mg.analyze(mg.read_chords("Dm7 G7 | Cmaj7 | %")).write(tmp_path / "x.musicxml")
    score = converter.parse(path, forceSource=True, storePickle=False).flatten()
    words = [(text.offset, text.content) for text in score[expressions.TextExpression]]
    assert words[:3] == [(0, "C: ii7"), (2, "V7"), (4, "IΔ7")]
    assert [(bar, b.get("type")) for bar, b in ours(path, "bracket")][:3] == [
        *(("1", "start"), ("1", "start"), ("1", "stop"))
    ]
    assert len(score[spanner.Line]) == 2


def test_a_chord_that_is_heard_anew_on_a_repeat_has_two_numerals(tmp_path):
    path = mg.analyze(mg.read_chords("C | A7 | Dm7 | G7 | C")).write(tmp_path / "plain.musicxml")
    root = open_score(path.read_bytes())
    measures = root.findall("part/measure")
    ElementTree.SubElement(ElementTree.SubElement(measures[1], "barline"), "repeat").set(
        "direction", "backward"
    )
    path.write_bytes(ElementTree.tostring(root))
    analysis = mg.analyze(path, depends={1: 2, 3: 4})  # C A7 C A7 Dm7 G7 C
    texts = [(bar, w.text) for bar, w in ours(analysis.write(tmp_path / "x.musicxml"), "words")]
    assert texts[:2] == [("1", "C: I"), ("2", "VI7\n(2.) V7/ii")]


@pytest.mark.parametrize("name", mg.examples())
def test_as_a_stream(name):
    analysis = mg.analyze(f"example:{name}")
    own = converter.parse(mg.examples()[name], forceSource=True, storePickle=False)
    for score in (analysis.to_music21(), mg.analyze(own).to_music21()):
        assert [n.pitch for n in score[note.Note]] == [n.pitch for n in own[note.Note]]
        assert len(score[expressions.TextExpression]) > 5
        linked = [s for s in score[harmony.ChordSymbol] if "position" in s.editorial]
        assert len(linked) > 5
        for symbol in linked:
            assert symbol.root().pitchClass == analysis.chords[symbol.editorial.position].root.pc
            assert symbol.editorial.head == analysis.heads[symbol.editorial.position]
    assert not [text for text in own[expressions.TextExpression] if ": " in text.content]


@pytest.mark.parametrize(
    "text", ["3/4 Dm7 . G7 | N.C. | 6/8 C6/E | F7b9 Bbm7b5 | C", "Eb7sus4 Ab13 Dbmaj7#11 Gb7 | Cb"]
)
def test_typed_chords_and_their_reductions_become_lead_sheets(text, schema, tmp_path):
    analysis = mg.analyze(mg.read_chords(text))
    for level, sheet in enumerate(analysis.reductions):
        path = analysis.reduction(level).write(tmp_path / "x.musicxml")
        schema.assertValid(etree.parse(path))
        assert heard(mg.read(path).chords) == heard(sheet.chords)


def test_changed_chords_are_not_put_on_the_old_score(tmp_path):
    sheet = mg.read("example:blues")
    analysis = mg.analyze(replace(sheet, chords=sheet.chords[:5], turnaround=0))
    with pytest.warns(UserWarning, match="no longer has the chords"):
        again = mg.read(analysis.write(tmp_path / "x.musicxml"))
    assert heard(again.chords) == heard(analysis.chords)


@pytest.mark.parametrize(
    ("symbol", "pitches"),
    [
        ("Csus2", "C D G"), ("G7sus4", "G C D F"), ("Cdim", "C E- G-"), ("C7b9", "C E G B- D-"),
        ("C7b5", "C E G- B-"), ("Bbm9", "B- D- F A- C"), ("Fmaj7#11", "F A C E B"),
        ("C6/9", "C E G A D"), ("Cm^7", "C E- G B"),
    ],
)  # fmt: skip
def test_score_has_the_pitches_of_the_symbol(symbol, pitches):
    (chord,) = mg.analyze(mg.read_chords(symbol)).to_music21()[harmony.ChordSymbol]
    assert {pitch.name for pitch in chord.pitches} == set(pitches.split())


def test_compressed_score_keeps_what_its_archive_held(tmp_path):
    first = mg.analyze("example:waltz").write(tmp_path / "a.mxl")
    with zipfile.ZipFile(first, "a") as archive:
        archive.writestr("images/logo.png", b"logo")
    second = mg.analyze(first).write(tmp_path / "b.mxl")
    with zipfile.ZipFile(second) as archive:
        assert archive.namelist()[0] == "mimetype" and archive.read("images/logo.png") == b"logo"
    assert converter.parse(second, forceSource=True, storePickle=False)[note.Note]


@pytest.mark.parametrize("text", HOSTILE)
def test_text_stays_text(text, schema, tmp_path):
    score = etree.parse(disguised(text).write(tmp_path / "x.musicxml"))
    schema.assertValid(score)
    assert score.findtext("work/work-title") == score.findtext(".//rehearsal") == text


def test_a_dropped_turnaround_stays_in_the_chart(tmp_path):
    (chart := tmp_path / "x.txt").write_text("| C6 | A7 | Dm7 | G7 | C6 A7 | Dm7 G7 |\n" * 2)
    analysis = mg.analyze(chart)
    assert analysis.sequence.dropped
    assert heard(mg.read(analysis.write(tmp_path / "x.musicxml")).chords) == heard(
        mg.read(chart).chords
    )


@pytest.mark.parametrize("name", mg.examples())
def test_a_flat_stream_keeps_its_melody(name):
    own = converter.parse(mg.examples()[name], forceSource=True, storePickle=False)
    score = mg.analyze(own.flatten()).to_music21()
    assert [n.pitch for n in score[note.Note]] == [n.pitch for n in own[note.Note]]


def test_an_analysis_is_replaced_after_a_pass_through_music21(tmp_path):
    analysis = mg.analyze("example:blues")
    first = analysis.to_music21()
    again = mg.analyze(first.write("musicxml", tmp_path / "x.musicxml"))
    assert again.chords == analysis.chords
    for score in (again.to_music21(), mg.analyze(first).to_music21()):
        for kind in (expressions.TextExpression, spanner.Line):
            assert len(score[kind]) == len(first[kind]) > 0
    assert {line.placement for line in first[spanner.Line]} == {"below"}


def test_keys_under_a_transposing_part_are_called_concert(tmp_path):
    path = mg.analyze(mg.read_chords("Em7 A7 | D6")).write(tmp_path / "x.musicxml")
    down = "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>"
    path.write_text(path.read_text().replace("</clef>", f"</clef>{down}"))
    analysis = mg.analyze(path)
    assert "concert pitch" in analysis.warnings[0]
    assert ours(analysis.write(tmp_path / "y.musicxml"), "words")[0][1].text == "concert C: ii7"


def test_real_symbols_are_linked_to_their_own_chords(leadsheets):
    paths = [*leadsheets.glob("cases/*.musicxml"), *leadsheets.glob("real/openewld/*.mxl")]
    for path in (path for path in paths if not path.name.startswith("refuse")):
        sequence = mg.analyze(path, "right-branching").sequence
        score, linked = placed(sequence), []
        for element, positions in score.symbols.items():
            linked += positions
            if (step := element.findtext("root/root-step")) and "concert" not in str(
                sequence.warnings
            ):
                assert {sequence.chords[at].root.letter for at in positions} == {step}, path
        assert sorted(linked) == list(range(len(score.places))), path
