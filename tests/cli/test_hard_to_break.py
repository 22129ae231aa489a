"""Every command, on bad input and in bad conditions: one clear line, and nothing lost."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import click
import numba
import pytest

import musicgram_protovoices as pv
import musicgram_schemata as schemata
from helpers import ROOT, entry
from musicgram import read_score, train
from musicgram.files import MAX_BYTES
from musicgram.kit import coloured
from musicgram.parsing.charts.compiled import compile_loops
from musicgram.registry import Registry
from musicgram_chordtones import load_profiles

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sets Linux's limits")


class Use(NamedTuple):
    """Arguments that work, the files that they read, and the file that they write."""

    arguments: str
    reads: str = ""
    writes: str = ""


LABELS = "labels/musicxml/A-1.xml labels/annotations/prinner/A-1_prinner.json"
USES = {
    "read": Use("tune.musicxml", "tune.musicxml"),
    "analyze": Use("tune.musicxml --model pc.model", "tune.musicxml pc.model", "out.svg"),
    "parse": Use("tune.musicxml --model pc.model --semiring samples", "tune.musicxml pc.model"),
    "compare": Use(
        "tune.musicxml --model pc.model --alternative 2", "tune.musicxml pc.model", "out.svg"
    ),
    "train": Use("trees.json --model pc.model", "trees.json pc.model", "out.json"),
    "evaluate": Use("trees.json --model pc.model --cv 2", "trees.json pc.model", "out.csv"),
    "show": Use("pc.model --top 1 --contexts 1", "pc.model", "out.svg"),
    "generate": Use("--model pc+rhythm --bars 4"),
    "plugins": Use(""),
    "new-plugin": Use("mine"),
    "reproduce": Use("trees.json --table coverage --runs 1 --jobs 1", "trees.json"),
    "chordtones label": Use(
        "tune.musicxml --profiles tones.model", "tune.musicxml tones.model", "out.musicxml"
    ),
    "chordtones fit": Use("tune.musicxml", "tune.musicxml", "out.json"),
    "chordtones show": Use("tones.model", "tones.model", "out.svg"),
    "chordtones compare": Use("tune.musicxml --least 1", "tune.musicxml", "out.json"),
    "chordtones evaluate": Use("tune.musicxml example:waltz --cv 2", "tune.musicxml", "out.json"),
    "protovoices analyze": Use(
        "a.piece.json --model parser.model", "a.piece.json parser.model", "out.html"
    ),
    "protovoices check": Use("a.analysis.json", "a.analysis.json"),
    "protovoices count": Use("melody.musicxml", "melody.musicxml"),
    "protovoices draw": Use("a.analysis.json", "a.analysis.json", "out.musicxml"),
    "protovoices train": Use("a.analysis.json --parser", "a.analysis.json", "out.json"),
    "protovoices score": Use("a.analysis.json --model bayes.model", "a.analysis.json bayes.model"),
    "protovoices generate": Use("--model bayes.model", "bayes.model", "out.json"),
    "protovoices evaluate": Use("a.analysis.json b.analysis.json", "a.analysis.json"),
    "raga analyze": Use("melody.musicxml --mode dorian", "melody.musicxml", "out.svg"),
    "raga generate": Use("--mode mode.txt --alap --notes 12", "mode.txt", "out.json"),
    "raga modes": Use("mode.txt", "mode.txt"),
    "schemata find": Use(
        "galant.musicxml --model schemata.model", "galant.musicxml schemata.model", "out.svg"
    ),
    "schemata list": Use("--lexicon lexicon.txt", "lexicon.txt"),
    "schemata train": Use("labels", LABELS, "out.json"),
    "schemata evaluate": Use("labels --folds 3", LABELS),
}
READS = [(command, name) for command, use in USES.items() for name in use.reads.split()]
WRITERS = [command for command, use in USES.items() if use.writes]

DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "truncated": lambda path: os.truncate(path, cut(path)),
    "oversized": lambda path: os.truncate(path, MAX_BYTES + 1),
    "a picture": lambda path: path.write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256))),
    "other JSON": lambda path: path.write_text('{"name": ["a", 1]}'),
    "other XML": lambda path: path.write_text("<svg><g/></svg>"),
    "endless nesting": lambda path: path.write_text("[" * 200_000),
}
INTERNAL = re.compile(r"[a-z]Error\b|Exception|Traceback|Errno|\.py\b|--debug")


def cut(path):
    """Return a length that ends in mid-sentence. Text that is cut between lines is still whole."""
    content = path.read_bytes()
    return content.rindex(b":") + 1 if path.suffix == ".txt" else len(content) // 2


def words(command, output=None):
    use = USES[command]
    output = output or use.writes
    return [*command.split(), *shlex.split(use.arguments), *["-o", output] * bool(output)]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    examples, folder = ROOT / "docs/examples", tmp_path_factory.mktemp("samples")
    with chdir(folder):
        shutil.copy(ROOT / "corpora/musicgram_examples/blues.musicxml", "tune.musicxml")
        shutil.copy(examples / "cadences.txt", "lexicon.txt")
        Path("mode.txt").write_text("degrees: 1 2 3 5 6\nlevels: 4 1 2 3 1\n")
        trees = [(("Dm7", "G7"), "C^7"), ("F^7", (("Gm7", "C7"), "F^7")), (("A7", "D7"), "G6")]
        Path("trees.json").write_text(json.dumps([entry(t, str(n)) for n, t in enumerate(trees)]))
        train("trees.json", "pc").save("pc.model")
        load_profiles().write("tones.json").rename("tones.model")
        Path("melody.abc").write_text("X:1\nM:4/4\nL:1/4\nK:C\nD F E D|]\n")
        Path("melody.musicxml").write_bytes(read_score("melody.abc").musicxml)
        pv.read_piece(examples / "suspension.abc").write("a.piece.json")
        pv.analyze("a.piece.json", "random").write("a.analysis.json")
        pv.analyze("melody.musicxml", "random").write("b.analysis.json")
        pv.BayesModel.load().save("bayes.model")
        pv.ParserModel.train("b.analysis.json").save("parser.model")
        schemata.SchemaModel.load().write("schemata.model")
        galant = read_score(examples / "galant.abc")
        Path("galant.musicxml").write_bytes(coloured(galant, {}))
        found = schemata.find(galant, "prinner")[0]
        labels = {"instances": [[[note.id for note in stage] for stage in found.stages]]}
        for part in "musicxml", "annotations/prinner":
            Path("labels", part).mkdir(parents=True)
        for piece in "A-1", "B-1", "C-1":
            shutil.copy("galant.musicxml", f"labels/musicxml/{piece}.xml")
            Path(f"labels/annotations/prinner/{piece}_prinner.json").write_text(json.dumps(labels))
    return folder


@contextmanager
def limit(kind, most):
    before = resource.getrlimit(kind)
    resource.setrlimit(kind, (most, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(kind, before)


@pytest.fixture
def capped(run, samples, tmp_path):
    """Run among the samples, stopped if it runs away with a gigabyte or a minute of CPU time."""
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)

    def capped(*arguments):
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        signal.signal(signal.SIGPROF, lambda *_: pytest.fail("it ran away"))
        signal.setitimer(signal.ITIMER_PROF, 60)
        try:
            with limit(resource.RLIMIT_AS, used + 2**30):
                return run(*arguments)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    return capped


@pytest.fixture
def refused(capped):
    """Check that a command fails in one clear line that `says` some things, and changes no file."""

    def state():
        files = [path for path in Path().rglob("*") if path.is_file()]
        return {path: (path.stat().st_size, path.stat().st_mtime_ns) for path in files}

    def refused(arguments, *says):
        before, result = state(), capped(*arguments)
        errors = [line for line in result.err.splitlines() if not line.startswith("note: ")]
        assert result.status in (1, 2) and len(errors) == 1, result
        assert errors[0].startswith("error: ") and len(errors[0]) < 300, errors
        assert all(one in errors[0] for one in says) and not INTERNAL.search(result.err), errors
        assert state() == before

    return refused


def test_every_command_is_in_the_table():
    names = set()
    for name, command in Registry().working("command").items():
        inner = command.commands if isinstance(command, click.Group) else [""]
        names |= {f"{name} {one}".strip() for one in inner}
        for one in inner:
            options = (command.commands[one] if one else command).params
            writes = any("-o" in option.opts for option in options)
            assert writes == (f"{name} {one}".strip() in WRITERS), (name, one)
    assert names == USES.keys()


@pytest.mark.parametrize(("command", "name"), READS)
def test_bad_input(refused, subtests, command, name):
    path = Path(name)
    whole = path.read_bytes()
    for damage, spoil in DAMAGE.items():
        path.write_bytes(whole)
        spoil(path)
        with subtests.test(damage):
            refused(words(command), name)


@pytest.mark.parametrize(("command", "name"), [one for one in READS if ".model" in one[1]])
def test_newer_or_damaged_model(refused, subtests, command, name):
    saved = json.loads(Path(name).read_text())
    Path(name).write_text(json.dumps(saved | {"version": 99}))
    refused(words(command), name, "Upgrade")
    keys = saved["state"] if isinstance(saved["state"], dict) else saved["state"][0]
    for state in None, {}, [], dict.fromkeys(keys, "x"), [dict.fromkeys(keys, -1)]:
        Path(name).write_text(json.dumps(saved | {"state": state}))
        with subtests.test(str(state)):
            refused(words(command), name)
    shutil.copy("pc.model" if name != "pc.model" else "bayes.model", name)
    refused(words(command), name, "model of")


@pytest.mark.parametrize("command", WRITERS)
def test_output_that_cannot_be_written(refused, command):
    name = USES[command].writes
    refused(words(command, f"melody.abc/{name}"), f"melody.abc/{name}", "folder")
    Path(name).mkdir()
    refused(words(command), name)
    Path(name).rmdir()
    Path(name).symlink_to(USES[command].reads.split()[0])
    refused(words(command), name, "input")
    Path(name).unlink()
    Path(name).write_text('{"musicgram": "an earlier result"}')
    with limit(resource.RLIMIT_FSIZE, 16):  # as on a full disk
        refused(words(command), name, "too large")


def test_a_read_only_output_is_refused_before_the_work(refused, monkeypatch):
    Path("out.json").write_text("precious")
    Path("out.json").chmod(0o444)
    monkeypatch.setattr(os, "access", lambda path, _: os.stat(path).st_mode & 0o200)  # even as root
    monkeypatch.delattr(pv.ParserModel, "train")
    refused(words("protovoices train"), "out.json", "may not write")


def test_compiled_loops_are_kept_unless_the_disk_is_full(tmp_path, monkeypatch):
    def double(number):
        return 2 * number

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    with limit(resource.RLIMIT_FSIZE, 16):
        assert compile_loops(double)(2) == 4
    assert not list(tmp_path.rglob("*.nbc"))
    first, second = compile_loops(double), compile_loops(double)
    assert first(2) == second(2) == 4 and second.stats.cache_hits


def test_no_half_of_a_new_plugin(refused):
    with limit(resource.RLIMIT_FSIZE, 16):
        refused(words("new-plugin"), "error: mine:", "too large")


@contextmanager
def stdout_to(file):
    with suppress(OSError), open(file, "w") as stream, pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        patch.setattr(sys, "stderr", sys.stderr)  # click wraps it after a closed pipe
        yield


@pytest.mark.parametrize("command", USES)
def test_closed_pipe_and_full_standard_output(capped, command):
    reader, writer = os.pipe()
    os.close(reader)
    with stdout_to(writer):
        closed = capped(*words(command))
    assert closed.status == 1 and "error" not in closed.err.lower()
    shutil.rmtree("mine", ignore_errors=True)
    with stdout_to("/dev/full"):
        full = capped(*words(command))
    errors = [line for line in full.err.splitlines() if not line.startswith("note: ")]
    assert (full.status, errors) == (1, ["error: standard output: No space left on device."])


def test_the_process_ends_quietly_when_its_output_is_lost():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "musicgram", "--help"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.stderr == "error: standard output: No space left on device.\n"


EACH = """
import hashlib, json, pathlib, sys
from musicgram.cli import main
for arguments in json.loads(sys.argv[1]):
    try:
        main(arguments)
    except SystemExit as stop:
        written = pathlib.Path(arguments[-1]).read_bytes() if "-o" in arguments else b""
        print("ended", int(stop.code or 0), arguments[:2], hashlib.sha256(written).hexdigest())
"""


def test_two_runs_at_once_give_the_same_under_any_hash_seed(capped):
    commands = [
        words(command, use.writes and f"{number}-{use.writes}")
        for number, (command, use) in enumerate(USES.items())
        if command != "new-plugin"  # it never writes where anything is
    ]
    runs = [
        subprocess.Popen(
            [sys.executable, "-c", EACH, json.dumps(commands)],
            env=os.environ | {"PYTHONHASHSEED": seed},
            stdout=subprocess.PIPE,
            text=True,
        )
        for seed in "12"
    ]
    first, second = (run.communicate()[0].splitlines() for run in runs)
    assert [line.split()[1] for line in first if line.startswith("ended")] == ["0"] * len(commands)
    assert first == second
    assert not list(Path().rglob(".musicgram-*"))
