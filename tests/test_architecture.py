"""The host knows no grammar, plugins use only public names, and imports run one way."""

import ast
from typing import NamedTuple

import pytest

import musicgram
from helpers import ROOT
from musicgram import kit

HOST = ROOT / "musicgram"
LAYERS = [
    *("errors", "files", "faults", "hookspecs", "builtin", "registry", "sharing"),
    *("music", "grammar", "parsing", "importers", "learning", "evaluation"),
    *("analysis", "analyzing", "comparison", "collection", "testing"),
    *("rendering", "pictures", "exporters", "report", "cli", "kit"),
]
VIEWS = "rendering", "pictures", "exporters"


class Import(NamedTuple):
    file: str
    module: str
    name: str
    is_lazy: bool


def imports(place):
    paths = [*place.rglob("*.py")] or [place.with_suffix(".py")]
    found = [
        Import(path.name, getattr(node, "module", None) or alias.name, alias.name, node.is_lazy)
        for path in paths
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    ]
    assert found
    return found


def reaching(place, package, parts):
    """Return the imports in a file or folder of any of some parts of a package."""
    wanted = tuple(f"{package}.{part}." for part in parts)
    return [one for one in imports(place) if f"{one.module}.{one.name}.".startswith(wanted)]


def test_no_plugin_is_imported_by_the_host_or_by_another():
    plugins = [*(ROOT / "plugins").iterdir()]
    for place in (HOST, *plugins):
        others = {plugin.name for plugin in plugins} - {place.name}
        assert not [one for one in imports(place) if one.module.split(".")[0] in others]


def test_plugins_use_only_public_names():
    used = [one for one in imports(ROOT / "plugins") if one.module.split(".")[0] == "musicgram"]
    public = {"musicgram": musicgram.__all__, "musicgram.kit": kit.__all__}
    assert not [one for one in used if one.name not in public.get(one.module, ())]


def test_each_part_of_the_host_is_a_layer():
    assert {path.stem for path in HOST.glob("[a-z]*")} - {"py"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_run_one_way(layer):
    upward = reaching(HOST / layer, "musicgram", LAYERS[LAYERS.index(layer) + 1 :])
    # A result can print, draw and write itself. What does that is loaded only then.
    views = reaching(HOST / layer, "musicgram", VIEWS if layer not in VIEWS else ())
    upward = [one for one in upward if not (one.is_lazy and one in views)]
    # `NoParseError` names the type of the trees that it holds.
    assert [one.name for one in upward] == (["Tree"] if layer == "errors" else [])


@pytest.mark.parametrize(
    ("layer", "order"),
    [
        ("importers", ["scores", "charts", "sheets", "trees", "notes", "sources", "corpora"]),
        ("parsing", ["semirings", "planning", "charts", "distribution", "scored", "parser"]),
    ],
)
def test_imports_run_one_way_within_a_layer(layer, order):
    for position, part in enumerate(order, 1):
        assert not reaching(HOST / layer / part, f"musicgram.{layer}", order[position:])
