"""Run the examples in the README and the docs: ``console`` blocks and ``>>>`` lines."""

import doctest
import gzip
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import musicgram
from helpers import ROOT, program
from musicgram import kit

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = [p for p in PAGES if re.search("```(console|pycon)", p.read_text("utf-8"))]


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples(page, run, request, tmp_path, monkeypatch):
    text = page.read_text("utf-8")
    console, python = ("".join(blocks(text, language)) for language in ("console", "pycon"))
    shutil.copytree(ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.syspath_prepend(tmp_path)
    if "jht" in console + python:
        treebank = request.getfixturevalue("treebank")
        (tmp_path / "treebank.json").write_bytes(gzip.decompress(treebank.read_bytes()))
        monkeypatch.setenv("MUSICGRAM_CACHE", str(tmp_path))

    for example in re.split(r"^\$ musicgram ", console, flags=re.MULTILINE)[1:]:
        command, expected = example.split("\n", 1)
        result = run(*shlex.split(command))
        printed = result.out + result.err
        assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), printed
    test = doctest.DocTestParser().get_doctest(python, {}, page.name, str(page), 0)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed


def test_plugin_examples_are_shown_as_they_are():
    shown = [block for page in PAGES for block in blocks(page.read_text("utf-8"), "python")]
    files = [path.read_text("utf-8") for path in (ROOT / "docs" / "examples").glob("*.py")]
    assert len(files) >= 3 and set(files) <= set(shown)


def test_links_lead_somewhere():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links and [link for link in links if not link.exists()] == []


def test_one_command_draws_every_picture(run, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    subprocess.run([program("sh"), ROOT / "docs/images/draw.sh", tmp_path], check=True)
    shown = re.findall(r"images/([\w-]+\.svg)", "".join(page.read_text("utf-8") for page in PAGES))
    assert {path.name for path in tmp_path.iterdir()} == set(shown)


def test_every_public_name_is_in_the_api_page():
    listed = re.findall(r"^::: musicgram\.(\w+)$", (ROOT / "docs" / "api.md").read_text(), re.M)
    assert sorted(listed) == sorted(musicgram.__all__)
    table = re.findall(r"^\|.*", (ROOT / "docs" / "api.md").read_text(), re.M)
    assert sorted(re.findall(r"`(\w+)`", "".join(table))) == sorted(kit.__all__)
