import re

import pytest

import musicgram as mg
from helpers import harmony, note, read_text, read_xml, score, symbols, timed, words, zipped
from musicgram import files

C, F, G7 = harmony("C"), harmony("F"), harmony("G", "dominant")
CADENCE = score([G7 + note(), C + note()], title="Ångström")


def degree(action, value, alter=0):
    return (
        f"<degree><degree-value>{value}</degree-value><degree-alter>{alter}</degree-alter>"
        f"<degree-type>{action}</degree-type></degree>"
    )


@pytest.mark.parametrize(
    ("element", "symbol", "form"),
    [
        (harmony("Bb", "dominant-13th"), "Bb13", "7"),
        (harmony("F#", "minor-seventh", text="-7"), "F#-7", "m7"),
        (harmony("D", "minor-seventh", degree("alter", 5, -1)), "Dm7(b5)", "%7"),
        (harmony("D", "half-diminished", degree("alter", 5, -1)), "Dm7b5", "%7"),
        (harmony("G", "dominant", degree("add", 9, -1), text="7b9"), "G7b9", "7"),
        (harmony("G", "suspended-fourth", degree("add", 7), text="7sus"), "G7sus", "sus"),
        (harmony("G", "dominant", degree("subtract", 3) + degree("add", 4)), "G7(no3,add4)", "sus"),
        (harmony("C", "minor", degree("add", 7, 1)), "Cm(maj7)", "m^7"),
        (harmony("C", "major", degree("add", 7)), "C(add7)", "7"),
        (harmony("F", "diminished-seventh", degree("add", 7), text="dim7"), "Fdim7", "o7"),
        (harmony("F", "diminished", degree("add", 7), text="dim7"), "Fdim7", "o7"),
        (harmony("C", "minor", degree("add", 7, -1)), "Cm(b7)", "m7"),
        (harmony("B", "half-diminished", text="7"), "Bm7b5", "%7"),
        (harmony("G", "augmented-seventh", text='7" use-symbols="yes'), "G+7", "7"),
        (harmony("C", "other", text="m6"), "Cm6", "m6"),
        (harmony("C", "major", "<bass><bass-step>E</bass-step></bass>"), "C/E", "^"),
    ],
)
def test_kinds_and_degrees(element, symbol, form):
    (chord,) = read_xml([element + note()]).chords
    assert (chord.symbol, chord.form) == (symbol, form)


BACK = "<backup><duration>4</duration></backup>"
SIMILE = '<attributes><measure-style><measure-repeat type="start">{}</measure-repeat>'
SIMILE += "</measure-style></attributes>"


@pytest.mark.parametrize(
    ("measures", "expected"),
    [
        ([C + note(), note(), F + note()], "C@0+8 F@8+4"),
        ([G7 + note(1), C + note()], "G7@0+1 C@1+4"),
        ([C + harmony("F", inner="<offset>6</offset>") + note()], "C@0+3 F@3+1"),
        ([C + note() + BACK + F], "C@0+2 F@2+2"),
        ([C + note(2) + note(2, "<chord/>") + F + note(2)], "C@0+2 F@2+2"),
        ([C + F + note()], "C@0+2 F@2+2"),
        ([C + F + G7 + note()], "C@0+2 F@2+1 G7@3+1"),
        ([C + C + note()], "C@0+4"),
        ([C + note() + F, note()], "C@0+4 F@4+4"),
        ([C + note() + F + note(0)], "C@0+2 F@2+2"),
        ([words("Tacet") + C + note()], "C@0+4"),
        ([C, F], "C@0+4 F@4+4"),
        ([C + note(), harmony("C", "none") + note(), F + note()], "C@0+4 F@8+4"),
        ([C + note(2) + words("N.C.") + note(2)], "C@0+2"),
        ([harmony("D", attributes='type="alternate"') + C + note()], "C@0+4"),
        (
            [harmony("A", attributes='default-y="55"') + harmony("C", attributes='default-y="20"')],
            "C@0+4",
        ),
        ([harmony("A", attributes='relative-y="40"') + C + note()], "C@0+4"),
        ([C + harmony("A", attributes='print-object="no"') + note()], "C@0+4"),
        ([C + note(), harmony("C", "none", text="%") + note()], "C@0+8"),
        ([C + note(), harmony("C", "none", text="(G7)") + note()], "C@0+4 G7@4+4"),
        ([words("Dm7 G7") + note(), words("cmaj7") + note()], "Dm7@0+2 G7@2+2 cmaj7@4+4"),
        ([words("Swing") + words("Dm7") + note(), words("G") + note()], "Dm7@0+4 G@4+4"),
        ([C + note(), words("Fm6") + note(), words("C") + note()], "C@0+4 Fm6@4+4 C@8+4"),
        ([words("A") + C + note(), words("B") + note()], "C@0+8"),
        ([C + note(), SIMILE.format(1) + note()], "C@0+8"),
        ([C + note(2) + F + note(2), SIMILE.format(1)], "C@0+2 F@2+2 C@4+2 F@6+2"),
        ([C + note(), F + note(), SIMILE.format(2), ""], "C@0+4 F@4+4 C@8+4 F@12+4"),
    ],
)
def test_time(measures, expected):
    assert timed(read_xml(measures)) == expected


def test_pickup_is_bar_zero():
    assert [c.bar for c in read_xml([G7 + note(1), C + note()]).chords] == [0, 1]


def test_unmarked_meter_is_taken_from_the_bars():
    sheet = read_xml([C + note(3), F + note(3), G7 + note(3), C + note(3)])
    assert [(bar.number, bar.meter) for bar in sheet.bars] == [(n, (3, 4)) for n in (1, 2, 3, 4)]


def test_copies_on_other_parts_count_once():
    sheet = read_xml([C + note(), note()], [C + note(), F + note()])
    assert (timed(sheet), sheet.warnings) == ("C@0+4 F@4+4", ())


def test_transposing_part_is_read_at_concert_pitch():
    alto = "<transpose><diatonic>-5</diatonic><chromatic>-9</chromatic></transpose>"
    sheet = read_xml([G7 + note(), C + note()], attributes=f"<key><fifths>0</fifths></key>{alto}")
    assert (symbols(sheet), str(sheet.key)) == ("Bb7 Eb", "Eb major")


def test_numerals_follow_the_key():
    def numeral(*steps):
        chord = "<numeral><numeral-root>{}</numeral-root></numeral><kind>dominant</kind>"
        return f"<harmony>{''.join(map(chord.format, steps))}</harmony>{note()}"

    function = "<harmony><function>bII</function><kind>major</kind></harmony>"
    key = "<key><fifths>-1</fifths><mode>minor</mode></key>"
    assert symbols(read_xml([numeral(6), numeral(5, 5), function], attributes=key)) == "Bb7 E7 Eb"


def test_minor_tune_whose_file_says_major():
    measures = [harmony("E", "minor") + note(), harmony("B", "dominant") + note()] * 2
    sheet = read_xml(measures, attributes="<key><fifths>1</fifths><mode>major</mode></key>")
    assert str(sheet.key) == "E minor"


TIMEWISE = re.sub(r'<part id="P0">|</part>', "", CADENCE).replace("partwise", "timewise")
TIMEWISE = re.sub(
    r'(<measure number="\d">)(.*?)(</measure>)', r'\1<part id="P0">\2</part>\3', TIMEWISE
)
CONTAINER = '<container><rootfiles><rootfile full-path="b.xml"/></rootfiles></container>'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("TUNE.XML", CADENCE.encode()),
        ("no-extension", CADENCE.encode()),
        ("bom.musicxml", CADENCE.encode("utf-8-sig")),
        ("wide.musicxml", CADENCE.encode("utf-16")),
        ("latin.xml", f'\r\n<?xml version="1.0" encoding="ISO-8859-1"?>{CADENCE}'.encode("latin1")),
        ("timewise.xml", TIMEWISE.encode()),
        (
            "tune.mxl",
            zipped({"META-INF/container.xml": CONTAINER, "a.xml": "<other/>", "b.xml": CADENCE}),
        ),
        ("ill-formed.mxl", zipped({"META-INF/container.xml": "<it's>", "it's.xml": CADENCE})),
        ("packed.xml", zipped({"a.musicxml": CADENCE})),
    ],
)
def test_ways_of_saving(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    sheet = mg.read(tmp_path / name)
    assert (sheet.title, timed(sheet)) == ("Ångström", "G7@0+4 C@4+4")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CADENCE[:-90], "cut short"),
        ("<html/>", "<html>, not a score"),
        (
            '<!DOCTYPE s [<!ENTITY e SYSTEM "secret.txt">]><score-partwise>&e;</score-partwise>',
            "entit",
        ),
        (score([note(), words("A") + note(), note(), note()]), "no chord symbols"),
        (score([C + note(), harmony("D", "other", text="mj7")]), "bar 2: cannot read 'Dmj7'"),
        (score([C + "<note><duration>1e999999</duration></note>"]), "bar 1: '1e999999'"),
        (score([C], attributes="").replace("<divisions>2", "<divisions>0"), "not above 0"),
        (zipped({"a.xml": CADENCE})[:-30], "damaged"),
        (zipped({"a.xml": CADENCE, "b.xml": CADENCE}), "several tunes"),
        (b"%PDF-1.7", "a PDF"),
        ("", "empty"),
    ],
)
def test_bad_files(content, message, tmp_path):
    path = tmp_path / "bad.musicxml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(mg.InputError, match=message) as caught:
        mg.read(path)
    assert str(caught.value).startswith(str(path))


def test_size_limit_holds_after_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 5000)
    (tmp_path / "bomb.mxl").write_bytes(zipped({"a.xml": CADENCE + " " * 10_000}))
    with pytest.raises(mg.LimitError):
        mg.read(tmp_path / "bomb.mxl")


def test_misspelt_words_are_an_error_if_the_chords_are_words():
    with pytest.raises(mg.ChordSymbolError, match="bar 2: cannot read 'Gmj7'"):
        read_xml([words("Dm7") + note(), words("Gmj7") + note()])
    assert "'Gmj7'" in read_xml([C + note(), words("Gmj7") + note()]).warnings[0]


def test_repeat_signs_filed_under_the_neighbouring_bar():
    sign = '<barline location="{}"><repeat direction="{}"/></barline>'.format
    bars = [C + note() + sign("right", "forward"), F + note(), sign("left", "backward") + C]
    assert timed(read_xml(bars)) == "C@0+4 F@4+4 F@8+4 C@12+4"


def test_a_byte_order_mark_overrules_the_declared_encoding():
    text = '<?xml version="1.0" encoding="UTF-8"?>' + score([C + note()], title="Café")
    assert read_text("tune.musicxml", text, "utf-16").title == "Café"
