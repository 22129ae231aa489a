"""Plot time and memory against length: ``python tests/benchmarks/lengths.py TREEBANK PLOT.svg``."""

import subprocess
import sys

from matplotlib.figure import Figure
from speed import medley

import musicgram as mg

LENGTHS = 30, 60, 120, 240, 480, 1000, 2000
WATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
"""


def measure(typed, model):
    """Return the seconds and the peak megabytes of a whole process, or None if it refuses."""
    command = [sys.executable, "-m", "musicgram", "analyze", "--model", model, "--chords", typed]
    # A child's peak starts from its parent's size, so it is given a small parent.
    done = subprocess.run([sys.executable, "-c", WATCH, *command], capture_output=True)
    return None if done.returncode else tuple(map(float, done.stdout.split()))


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
