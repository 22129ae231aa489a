import pytest
from music21 import converter, harmony, meter, note, stream

import musicgram as mg
from helpers import harmony as xml_harmony
from helpers import note as xml_note
from helpers import score, symbols, timed


def opened(path):
    return converter.parse(path, forceSource=True, storePickle=False)


def facts(sheet):
    return sheet.key, [(c.harmony, c.bass, c.bar, c.onset, c.duration) for c in sheet.chords]


@pytest.mark.parametrize("name", mg.examples())
def test_stream_reads_like_its_file(name):
    sheet, from_stream = mg.read(f"example:{name}"), mg.read(opened(mg.examples()[name]))
    assert (from_stream.title, facts(from_stream)) == (sheet.title, facts(sheet))


def test_real_streams_read_like_their_files(leadsheets):
    paths = sorted(leadsheets.glob("real/openewld/*.mxl"))
    assert len(paths) >= 63
    for path in paths:
        assert facts(mg.read(opened(path))) == facts(mg.read(path)), path.name


@pytest.mark.parametrize("name", ["waltz", "aaba"])
def test_flattened_score_keeps_its_pickup_and_endings(name):
    flat = opened(mg.examples()[name]).flatten()
    assert facts(mg.read(flat)) == facts(mg.read(f"example:{name}"))
    flat.insert(2.5, harmony.ChordSymbol("F#7"))
    edited = mg.read(flat)
    assert "F#7" in symbols(edited) and "flattened" in edited.warnings[0]


def test_flat_stream_is_cut_into_bars():
    flat = stream.Stream([meter.TimeSignature("3/4")])
    for offset, figure in [(0, "Dm7"), (3, "G7"), (5, "C")]:
        flat.insert(offset, harmony.ChordSymbol(figure))
    flat.insert(0, note.Rest(quarterLength=9))
    sheet = mg.read(flat)
    assert timed(sheet) == "Dm7@0+3 G7@3+2 C@5+4"
    assert [chord.bar for chord in sheet.chords] == [1, 2, 2]


def test_appended_symbols_get_a_bar_each_and_keep_their_flats():
    flat = stream.Stream()
    for figure in ["Bb7", "B-7", "C7/Bb"]:
        flat.append(harmony.ChordSymbol(figure))
    assert timed(mg.read(flat)) == "Bb7@0+4 Bb7@4+4 C7/Bb@8+4"


def test_transposing_part():
    trumpet = "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>"
    written = converter.parse(
        score([xml_harmony("D") + xml_note()], attributes=trumpet), format="xml"
    )
    assert symbols(mg.read(written)) == "C"
    assert symbols(mg.read(written.toSoundingPitch())) == "C"


def test_melody_alone_and_other_objects_are_refused():
    with pytest.raises(mg.InputError, match="music21 stream: no chord symbols"):
        mg.read(stream.Stream([note.Note("C")]))
    with pytest.raises(mg.InputError, match="cannot read a list"):
        mg.read(["C", "G7"])
