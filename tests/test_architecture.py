"""The host knows no grammar, plugins use only public names, and imports run one way."""

import ast

import pytest

import musicgram
from helpers import ROOT
from musicgram import kit

LAYERS = ["sharing", "music", "grammar", "parsing", "importers", "learning", "evaluation"]
LAYERS += ["rendering", "pictures", "exporters", "report", "cli"]


def imports(folder):
    found = [
        (path.name, getattr(node, "module", None) or alias.name, alias.name)
        for path in folder.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    ]
    assert found
    return found


def test_host_imports_no_plugin():
    plugins = {path.name for path in (ROOT / "plugins").iterdir()}
    assert not [row for row in imports(ROOT / "musicgram") if row[1].split(".")[0] in plugins]


def test_plugins_use_only_public_names():
    used = [row for row in imports(ROOT / "plugins") if row[1].split(".")[0] == "musicgram"]
    public = {"musicgram": musicgram.__all__, "musicgram.kit": kit.__all__}
    assert not [row for row in used if row[2] not in public.get(row[1], ())]


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_run_one_way(layer):
    above = tuple(f"musicgram.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :])
    upward = [row for row in imports(ROOT / "musicgram" / layer) if row[1].startswith(above)]
    # A notebook asks each value to show itself.
    assert not [row for row in upward if row[1] != "musicgram.rendering.markup"]


def test_the_importers_folders_import_one_way():
    folders = ["scores", "charts", "sheets", "trees", "notes"]
    for position, folder in enumerate(folders, 1):
        later = [*folders[position:], "sources", "corpora"]
        above = tuple(f"musicgram.importers.{name}" for name in later)
        used = imports(ROOT / "musicgram" / "importers" / folder)
        assert not [row for row in used if row[1].startswith(above)]
