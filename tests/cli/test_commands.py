import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import musicgram as mg
from helpers import note, score

BLUES = mg.examples()["blues"]


def test_analyze_json_has_the_fixed_shape(run):
    def chord(symbol, root, form, onset, numeral):
        place = {"bar": 1, "onset": onset, "duration": "3/2"}
        function = {"numeral": numeral, "local_key": "Eb major"}
        return {"symbol": symbol, "root": root, "form": form, "bass": None, **place, **function}

    def node(label, span, *children):
        sure = {"probability": pytest.approx(1), "open": False}
        return {"label": label, "span": span, **sure, "children": list(children)}

    assert run("analyze", "--chords", "3/4 Bb13 Eb6 |", "--json").records == [
        {
            "source": "--chords",
            "title": "",
            "model": "jazz",
            "warnings": [],
            "key": "Eb major",
            "chords": [chord("Bb13", "Bb", "7", "0", "V7"), chord("Eb6", "Eb", "6", "3/2", "I6")],
            "tree": node("Eb6", [0, 2], node("Bb13", [0, 1]), node("Eb6", [1, 2])),
            "heads": [1, None],
            "relations": ["dominant", None],
            "head_probabilities": [pytest.approx(1, abs=0.01), None],
        }
    ]


def test_read_keeps_the_chart_and_analyze_closes_it(run):
    (read,), (analysed,) = (run(c, "example:bossa", "--json").records for c in ("read", "analyze"))
    assert list(read) == ["source", "title", "key", "warnings", "chords"]
    assert (len(read["chords"]), len(analysed["chords"])) == (15, 17)
    assert analysed["chords"][-1]["added"] is True
    assert analysed == mg.analyze("example:bossa").to_dict()


@pytest.mark.parametrize(
    ("options", "last"),
    [([], "F7"), (["--ending", "keep"], "C7"), (["--ending", "1"], "Gm7"), (["--key", "Eb"], "Eb")],
)
def test_key_and_ending_can_be_overruled(run, options, last):
    (record,) = run("analyze", "example:blues", "--json", *options).records
    assert record["chords"][-1]["symbol"] == last


def test_failed_input_keeps_its_place_and_the_rest_are_done(run):
    result = run("analyze", "example:blues", "gone.xml", "example:waltz", "--json")
    assert result.status == 1
    assert [r["source"] for r in result.records] == ["example:blues", "gone.xml", "example:waltz"]
    assert list(result.records[1]) == ["source", "error"]


def test_folder_and_standard_input(run, monkeypatch):
    Path("book/deep").mkdir(parents=True)
    for name in ("book/b.XML", "book/deep/a.musicxml", "book/._b.xml", "book/cover.jpg"):
        shutil.copy(BLUES, name)
    for name in ("README.txt", "model.json", "notes.xml"):
        Path("book", name).write_text("A few charts of mine")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Dm7 G7 | C")))
    sources = [Path(record["source"]) for record in run("read", "book", "-", "--json").records]
    assert sources == [Path("book/b.XML"), Path("book/deep/a.musicxml"), Path("-")]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("analyze gone.xml", 1, "gone.xml: no such file"),
        ("analyze photo.bin", 1, "photo.bin: this is not a format"),
        ("analyze letter.txt", 1, "letter.txt: no chord symbols"),
        ("analyze melody.xml", 1, "melody.xml: no chord symbols"),
        ("analyze example:bluse", 1, "Did you mean 'blues'?"),
        ("analyze --chords Gmj7", 1, "--chords, bar 1: cannot read 'Gmj7'"),
        ("analyze example:blues --model pc+rythm", 2, "Did you mean 'rhythm'?"),
        ("analyze example:blues --model letter.txt", 1, "not a saved model"),
        ("analyze example:blues -o x.gif", 2, "no format has the extension 'gif'"),
        ("analyze example:blues -o letter.txt/x.svg", 1, "cannot write"),
        ("analyze example:blues example:waltz -o x.svg", 2, "{name}.svg"),
        ("analyze example:blues --key H", 2, "not a key"),
        ("analyze", 2, "Name a file"),
        ("analyse example:blues", 2, "Did you mean 'analyze'?"),
        ("evaluate melody.xml", 1, "no chord symbols"),
        ("evaluate melody.xml --cv 1", 2, "number of folds"),
        ("evaluate melody.xml --evaluator f1", 2, "no evaluator 'f1'"),
        ("--plugin gone.py analyze example:blues --model mine", 1, "plugin gone.py: cannot be"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, status, message):
    Path("photo.bin").write_bytes(bytes(range(256)))
    Path("letter.txt").write_text("Dear reader,\nthis is no chart.\n")
    Path("melody.xml").write_text(score([note()]))
    result = run(*arguments.split())
    assert (result.status, result.out) == (status, "")
    assert len(result.err.splitlines()) == 1 and message in result.err


def test_each_tune_gets_its_own_file(run):
    result = run("analyze", "example:blues", BLUES, "-o", "out/{name}.txt")
    assert result.status == 0
    assert sorted(p.name for p in Path("out").glob("[!.]*")) == [
        "kettle-blues-2.txt",
        "kettle-blues.txt",
    ]


def test_no_input_is_overwritten(run, corpus, monkeypatch):
    Path("chart.txt").write_text("Dm7 G7 | C")
    Path("link.txt").symlink_to("chart.txt")
    before = corpus.read_bytes()
    monkeypatch.setenv("MUSICGRAM_CACHE", ".")
    shutil.copy(corpus, "treebank.json")
    with Path("chart.txt").open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        for arguments in (
            "analyze chart.txt -o link.txt",
            "analyze - -o chart.txt",
            f"train {corpus.name} -o {corpus.name}",
            "train jht -o treebank.json",
        ):
            result = run(*arguments.split())
            assert result.status == 1 and "is an input" in result.err
    assert (Path("chart.txt").read_text(), corpus.read_bytes()) == ("Dm7 G7 | C", before)


def test_typed_chords_can_have_their_ending_inferred(run):
    (record,) = run("analyze", "--chords", "C F G7", "--ending", "auto", "--json").records
    assert record["chords"][-1]["added"]


def test_failed_write_leaves_the_old_file(run, monkeypatch):
    def full_disk(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    Path("x.txt").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", full_disk)
    assert "No space left" in run("analyze", "example:blues", "-o", "x.txt").err
    assert [(p.name, p.read_text()) for p in Path().iterdir()] == [("x.txt", "old")]


def test_train_then_use(run, corpus):
    assert run("train", corpus, "--model", "pc+rhythm", "-o", "m.json").status == 0
    assert json.loads(Path("m.json").read_text())["version"] == 1
    (record,) = run("evaluate", corpus, "--model", "m.json", "--json").records
    assert (record["model"], record["tunes"]) == ("pc+rhythm", 4)
    assert list(record["scores"]) == ["tree-accuracy", "dependency-accuracy"]


def test_parse_counts_exactly(run):
    arguments = "--chords", "C " * 41, "--model", "rhythm", "--semiring", "count", "--json"
    assert run("parse", *arguments).records[0]["value"] == 2622127042276492108820


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], "numpy"), (["analyze", "example:aaba"], "numba matplotlib music21 networkx")],
)
def test_heavy_libraries_wait_until_they_are_needed(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "musicgram", *arguments]
    imported = subprocess.run(command, capture_output=True, check=True).stderr.decode().split()
    assert "click" in imported and not set(unwanted.split()) & set(imported)


def test_every_real_musicxml_lead_sheet_is_analysed_and_drawn(run, leadsheets):
    result = run("analyze", leadsheets / "real" / "openewld", "-o", "{name}.svg", "--json")
    assert (result.status, result.err) == (0, "")
    assert len(result.records) == len(list(Path().glob("*.svg"))) >= 63
    others = [*leadsheets.glob("real/exports/*/*"), *leadsheets.glob("real/*/71*.xml")]
    assert run("analyze", *others, *leadsheets.glob("real/ireal/*.musicxml")).status == 0
