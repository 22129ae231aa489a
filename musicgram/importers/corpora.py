"""Corpora of trees: treebank files, saved analyses, and the treebank itself as ``jht``."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from musicgram.errors import InputError, located
from musicgram.files import PathLike, read_file
from musicgram.importers.folders import files_of
from musicgram.importers.jht import fetch_jht
from musicgram.importers.sources import read_all
from musicgram.importers.trees import saved
from musicgram.importers.trees.treebank import read_tunes, recognises
from musicgram.music.sheet import LeadSheet
from musicgram.music.tune import Tune
from musicgram.registry import Registry, installed


def read_corpus(corpus: Sequence[Tune | LeadSheet] | PathLike) -> list[Tune]:
    """Return the tunes of a corpus that have a reference tree.

    Parameters
    ----------
    corpus
        ``"jht"``, which is downloaded once; a file in the treebank's format; a saved analysis or
        a qtree; or a folder of such files.
    """
    name = ""
    if isinstance(corpus, str | os.PathLike):
        name, corpus = str(corpus), read_mixed(corpus, treeless=False)
    trees = [tune for tune in map(_with_own_tree, corpus) if isinstance(tune, Tune)]
    with located(name):
        if not trees:
            raise InputError("no tune has a tree. Use 'jht', or a folder of saved analyses.")
    return trees


def read_mixed(
    corpus: PathLike, registry: Registry | None = None, *, treeless: bool = True
) -> list[Tune | LeadSheet]:
    """Return the tunes of any input, with their trees if they have any.

    Without `treeless`, a treebank's other tunes are left unread.
    """
    tunes: list[Tune | LeadSheet] = []
    importers = (registry or installed()).working("importer")
    for name in files_of(corpus, importers):
        with located(name):
            path = fetch_jht() if name == "jht" else Path(name)
            data = read_file(path) if path.is_file() else b""
            if recognises(data) and not saved.recognises(data):
                tunes += read_tunes(data, treeless)
                continue
        tunes += map(_with_own_tree, read_all(name, registry=registry))
    return tunes


def _with_own_tree(tune: Tune | LeadSheet) -> Tune | LeadSheet:
    if isinstance(tune, LeadSheet) and tune.findings:
        return Tune(replace(tune, findings=None, score=None), tune.findings.tree)
    return tune
