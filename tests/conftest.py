import json
from pathlib import Path
from typing import NamedTuple

import matplotlib
import pytest
from hypothesis import settings

from helpers import SHARED, entry
from musicgram.cli import main
from musicgram.importers import jht
from musicgram.parsing.charts import engine
from musicgram.parsing.planning import shapes

matplotlib.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def _shared(path):
    if not (SHARED / path).exists():
        pytest.skip(f"needs ../shared/{path}, which is other people's data")
    return SHARED / path


@pytest.fixture(scope="session")
def treebank():
    return _shared("treebank/treebank.json.gz")


@pytest.fixture(scope="session")
def leadsheets():
    return _shared("leadsheets")


@pytest.fixture(scope="session")
def note_data():
    return _shared("notes")


@pytest.fixture(scope="module", params=["numpy", "numba"])
def each_engine(request):
    with pytest.MonkeyPatch.context() as patch:
        threshold = 0 if request.param == "numba" else float("inf")
        patch.setattr(engine, "ITEMS_BEFORE_COMPILING", threshold)
        yield request.param


@pytest.fixture(scope="module")
def few_categories():
    """Have a grammar count as endless early, which is quick to find out."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shapes, "MAX_FINITE_CATEGORIES", 30)
        yield


@pytest.fixture
def corpus(tmp_path):
    """A tiny treebank of model-labelled cadences."""
    trees = [
        (("Dm7", "G7"), "C^7"),
        ("F^7", (("Gm7", "C7"), "F^7")),
        (("Bb6", "Bb6"), (("Cm7", "F7"), "Bb6")),
        ((("A7", "Dm7"), "G7"), "C6"),
    ]
    path = tmp_path / "cadences.json"
    path.write_text(json.dumps([entry(tree, f"Cadence {i}") for i, tree in enumerate(trees)]))
    return path


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run the command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(a) if isinstance(a, Path) else a for a in arguments])
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    monkeypatch.setattr(jht, "JHT_URL", "no-such-scheme:treebank.json")
