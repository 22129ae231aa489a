"""Time ``--jobs 2`` and weigh long runs: ``python tests/benchmarks/many_tunes.py TREEBANK``.

Prints the tables in docs/collections.md. Run it on an idle machine. With ``speed`` or ``memory``
after the treebank, it prints that one alone. Memory is that of the largest process, on Linux.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from hashlib import file_digest
from pathlib import Path
from statistics import mean

ROUNDS = 3
CHORDS = [root + form for root in "CDEFGAB" for form in ("7", "m7", "6")]


def run(*arguments):
    """Return a command's seconds and its peak megabytes. It prints to a file."""
    with open("printed", "wb") as printed:
        start = time.perf_counter()
        command = [sys.executable, "-m", "musicgram", *map(str, arguments)]
        process = subprocess.Popen(command, stdout=printed, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def digest(*paths):
    digests = []
    for path in paths:
        with open(path, "rb") as file:
            digests.append(file_digest(file, "sha256").digest())
    return digests


def twice_at_once(*arguments):
    """Return the mean seconds of two runs side by side, which shows what two cores can give."""
    with ThreadPoolExecutor() as pool:
        return mean(seconds for seconds, _ in pool.map(lambda _: run(*arguments), range(2)))


def speed(treebank):
    run("analyze", treebank, "--reference", "-o", "scores/{name}.musicxml")
    print("| Work | One job | Two jobs | Speed-up | Of two separate runs |\n|" + " --- |" * 5)
    for name, arguments, files in [
        ("`analyze --json`, the 1,170 tunes", ["analyze", treebank, "--json"], []),
        ("the same for 1,500 MusicXML files", ["analyze", *["scores"] * 10, "--json"], []),
        ("`evaluate --cv 4`", ["evaluate", treebank, "--cv", 4, "--json"], []),
        ("`train`", ["train", treebank, "-o", "model.json"], ["model.json"]),
    ]:
        rounds = []
        for _ in range(ROUNDS):
            (one, first), (two, second) = (
                (run(*arguments, "--jobs", jobs)[0], digest("printed", *files)) for jobs in (1, 2)
            )
            assert first == second, f"{name}: the results differ"
            rounds.append((one, two, twice_at_once(*arguments)))
        one, two, both = map(mean, zip(*rounds, strict=True))
        ratios = f"{one / two:.2f} | {2 * one / both:.2f}"
        print(f"| {name} | {one:.1f} s | {two:.1f} s | {ratios} |", flush=True)


def memory(_):
    """A file has ten tunes of four chords, and the model is a baseline, to keep this short."""
    print("\n| Tunes | Peak memory | Time |\n| --- | --- | --- |")
    rng, made = random.Random(0), 0
    usual = {"key": "C", "turnaround": 0, "measures": [1, 2, 3, 4], "beats": [1] * 4}
    os.mkdir("charts")
    for count in (1000, 10_000, 100_000):
        for first in range(made, count, 10):
            tunes = [usual | {"chords": rng.choices(CHORDS, k=4)} for _ in range(10)]
            Path("charts", f"{first}.json").write_text(json.dumps(tunes))
        made = count
        seconds, peak = run("analyze", "charts", "--model", "left-branching", "--json", "--jobs", 2)
        with open("printed", "rb") as lines:
            assert sum(1 for _ in lines) == count
        print(f"| {count:,} | {peak:.0f} MB | {seconds:.1f} s |", flush=True)


def main(treebank, *parts):
    treebank = os.path.abspath(treebank)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in (speed, memory):
            if part.__name__ in parts or not parts:
                part(treebank)


if __name__ == "__main__":
    main(*sys.argv[1:])
