"""Long runs: the bar, Ctrl-C, and going on from where a run has stopped."""

import json
import os
import signal
import subprocess
import sys
import time
import tracemalloc
import zipfile

import pytest

from musicgram.sharing.interrupts import uninterrupted

posix = pytest.mark.skipif(os.name != "posix", reason="needs process groups and terminals")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


@posix
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_leaves_whole_things_and_a_rerun_does_the_rest(jobs, run, plugin, charts, tmp_path):
    command = ["--plugin", plugin, "analyze", charts({12: "Slow"}), "--model", "chain", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "musicgram", *command, "-o", "out/{name}.json", "--jobs", jobs],
        stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True,
    ) as process:  # fmt: skip
        first = [process.stdout.readline() for _ in range(12)]
        os.killpg(process.pid, signal.SIGINT)
        # The pipes close only once the workers have gone too.
        assert process.communicate(timeout=30) == ("", "\n") and process.returncode == 130
    assert len(contents(tmp_path / "out")) == 12 and not list(tmp_path.glob("out/*.part"))

    (tmp_path / "go").touch()
    rest = run(*command, "-o", "out/{name}.json", "--skip-done")
    assert rest.err == "note: Skipped 12 that were done.\n"
    assert [*map(json.loads, first), *rest.records] == run(
        *command, "-o", "all/{name}.json"
    ).records
    assert contents(tmp_path / "out") == contents(tmp_path / "all")


@posix
def test_workers_end_with_a_parent_that_is_killed(plugin, charts):
    command = ["--plugin", plugin, "analyze", charts({12: "Slow"}), "--model", "chain", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "musicgram", *command, "--jobs", "2"], stdout=subprocess.PIPE
    ) as process:
        assert process.stdout.readline()
        process.kill()
        process.communicate(timeout=30)  # the pipe closes only once the workers have gone too


def test_ctrl_c_waits_once():
    steps = []
    with pytest.raises(KeyboardInterrupt), uninterrupted():
        signal.raise_signal(signal.SIGINT)
        steps.append("waited")
    with pytest.raises(KeyboardInterrupt), uninterrupted():
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)
        steps.append("waited twice")
    assert steps == ["waited"]


def test_only_what_still_holds_is_skipped(run, charts, tmp_path):
    folder, out = charts(), tmp_path / "out"
    time.sleep(0.02)

    def written(*more, model="left-branching"):
        result = run("analyze", folder, "--model", model, "-o", "out/{name}.txt", *more)
        assert result.status == 0
        return [line.removeprefix("Wrote out/") for line in result.out.splitlines()]

    assert len(written()) == len(written()) == 30 and written("--skip-done") == []
    (out / "tune-5.txt").unlink()
    (out / "tune-6.txt").write_text("cut sh")
    (folder / "07.txt").write_text("Title: Tune 7\nF | C7 | F | F")
    assert written("--skip-done") == ["tune-5.txt", "tune-6.txt", "tune-7.txt"]
    (folder / "00.txt").unlink()  # the second Tune 0 takes its name
    assert written("--skip-done") == ["tune-0.txt"]
    assert len(written("--skip-done", "--key", "F")) == 29
    assert len(written("--skip-done", "--key", "F", model="right-branching")) == 29
    (out / ".musicgram-done").write_bytes(b"\xff damaged")
    assert len(written("--skip-done", "--key", "F", model="right-branching")) == 29
    for output in ([], ["-o", "all.csv"]):
        assert run("analyze", folder, "--skip-done", *output).status == 2


def test_the_index_keeps_the_reports_that_are_skipped(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "book.zip", "w") as book:
        book.writestr("one.txt", "Dm7 | G7 | C | C")
        book.writestr("two.txt", "Gm7 | C7 | F | F")
    run("analyze", "book.zip", "-o", "book.html")
    index = (tmp_path / "book.html").read_text()
    (tmp_path / "book" / "two.html").unlink()
    assert "Skipped 1" in run("analyze", "book.zip", "-o", "book.html", "--skip-done").err
    assert (tmp_path / "book.html").read_text() == index and "book/one.html" in index


def test_a_joined_file_is_not_held_in_memory(run, charts, tmp_path):
    (tmp_path / "big.py").write_text(
        "import musicgram as mg\n"
        "@mg.hookimpl\n"
        "def register_exporters(register):\n"
        "    register('big', mg.Joinable(lambda analysis, view: bytes(3 * 10**6)))\n"
    )
    command = "--plugin", "big.py", "analyze", charts(), "--model", "left-branching", "-o", "x.big"
    run(*command)  # for the imports
    tracemalloc.start()
    try:
        run(*command)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (tmp_path / "x.big").stat().st_size == 90 * 10**6
    assert peak < 70 * 10**6  # reading a file reserves 50 MB


def test_the_bar_is_for_terminals_and_is_wiped(run, corpus, monkeypatch):
    plain = run("read", corpus, "--json")
    assert plain.err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = run("read", corpus, "--json")
    assert shown.out == plain.out
    assert " 25%  tune 1" in shown.err and shown.err.endswith("\r\x1b[K")
    assert run("read", "example:blues", "--json").err == ""
