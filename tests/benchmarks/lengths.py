"""Plot time and memory against length: ``python tests/benchmarks/lengths.py TREEBANK PLOT.svg``."""

import os
import subprocess
import sys
import time

from matplotlib.figure import Figure
from speed import medley

import musicgram as mg

LENGTHS = 30, 60, 120, 240, 480, 1000, 2000


def measure(typed, model):
    """Return the seconds and the peak megabytes of a whole process, or None if it refuses."""
    command = [sys.executable, "-m", "musicgram", "analyze", "--model", model, "--chords", typed]
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    return None if status else (time.perf_counter() - start, usage.ru_maxrss / 1000)


def main(treebank, plot):
    sheets = list(mg.read_all(treebank))[200:]
    figure = Figure((8, 3), layout="constrained")
    panels = figure.subplots(1, 2)
    for model, marker in (("jazz", "o"), ("pc", "s"), ("pc+rhythm", "^")):
        found = {n: own for n in LENGTHS if (own := measure(medley(sheets, n), model))}
        print(model, ", ".join(f"{n}: {s:.2f} s {mb:.0f} MB" for n, (s, mb) in found.items()))
        for ax, values in zip(panels, zip(*found.values(), strict=True), strict=True):
            ax.loglog(list(found), values, marker=marker, markersize=4, label=model)
    for ax, label in zip(panels, ("seconds", "peak memory (MB)"), strict=True):
        ax.set(xlabel="chords", ylabel=label)
        ax.set_xticks(LENGTHS, map(str, LENGTHS))
        ax.yaxis.set_major_formatter("{x:g}")
        ax.grid(color="0.9")
    panels[0].legend(frameon=False)
    figure.savefig(plot, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
