"""Time musicgram as users call it: ``python tests/benchmarks/speed.py TREEBANK LEAD_SHEET``.

Prints the table in docs/performance.md. Run it on an idle machine.
"""

import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import groupby

import musicgram as mg


def seconds(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def report(name, work, repeats=5):
    print(f"| {name} | {seconds(work, repeats):.3g} s |", flush=True)


def process(*arguments):
    return partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)


def medley(sheets, length):
    """Type out treebank tunes one after another, up to `length` chords."""
    bars, total = [], 0
    for sheet in sheets:
        for _, chords in groupby(sheet.chords, lambda chord: chord.bar):
            symbols = [chord.symbol for chord in chords]
            if (total := total + len(symbols)) > length:
                return " | ".join(bars)
            bars.append(" ".join(symbols[:2]) if len(symbols) == 3 else " ".join(symbols))
    raise ValueError("the corpus is too short")


def main(treebank, lead_sheet):
    command = partial(process, "-m", "musicgram")
    opening = "import sys, music21; music21.converter.parse(sys.argv[1], forceSource=True)"
    report("`--help`", command("--help"))
    report("`analyze` one file", command("analyze", lead_sheet))
    report("music21 alone, opening that file", process("-c", opening, lead_sheet))
    with tempfile.TemporaryDirectory() as folder:
        analysis = mg.analyze(lead_sheet)
        for kind in ("svg", "png", "pdf", "html", "musicxml"):
            path = f"{folder}/x.{kind}"
            report(f"`analyze -o x.{kind}`", command("analyze", lead_sheet, "-o", path), 3)
            report("the same in Python, `write` alone", partial(analysis.write, path))
    report("`read --json`, all 1,170 tunes", command("read", treebank, "--json"), 2)

    with_trees = [tune.sheet for tune in mg.read_corpus(treebank)]
    for name in ("jazz", "pc+rhythm"):
        best = partial(mg.analyze, model=mg.load_model(name))
        report(f"Python, `analyze`, 150 tunes, `{name}`", lambda w=best: [*map(w, with_trees)], 3)


if __name__ == "__main__":
    main(*sys.argv[1:])
