import pytest

from helpers import ROOT

PLUGIN = """
import os
import signal
import time
from pathlib import Path

import musicgram as mg


def act(folder, title):
    if title == "Deadly":
        os.kill(os.getpid(), signal.SIGKILL)
    if title == "Fatal" and not Path(folder, "killed").exists():
        Path(folder, "killed").write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)
    if title == "Slow" and not Path(folder, "go").exists():
        time.sleep(60)
    if title == "Broken":
        raise KeyError("oops")


class Chain(mg.Model):
    kind = "chain"

    def predict(self, sequence):
        act(FOLDER, sequence.title)
        return mg.load_model("left-branching").predict(sequence)

    def fit(self, tunes):
        return self

    def state(self):
        return None

    @classmethod
    def from_state(cls, state, registry):
        return cls()


@mg.hookimpl
def register_models(register):
    register("chain", Chain)
"""


@pytest.fixture
def plugin(tmp_path):
    """An outside plugin whose model fails, waits or dies, as the title of a tune says."""
    path = tmp_path / "chain.py"
    path.write_text(f"{PLUGIN}\nFOLDER = {str(tmp_path)!r}\n")
    return path


@pytest.fixture
def functions():
    return ROOT / "docs" / "examples" / "functions.py"


@pytest.fixture
def charts(tmp_path):
    """Make a folder of 30 charts, and give some of them other titles, by position."""

    def charts(titles=None):
        folder = tmp_path / "charts"
        folder.mkdir()
        for at in range(30):
            title = (titles or {}).get(at, f"Tune {at % 25}")
            chords = "C | A7 | " * (at % 4) + "Dm7 | G7 | " * (1 + at % 3) + "C"
            (folder / f"{at:02}.txt").write_text(f"Title: {title}\n{chords}\n")
        return folder

    return charts
