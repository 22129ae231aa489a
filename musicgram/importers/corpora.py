"""Corpora of trees: files in the treebank's format, and the treebank itself as ``jht``."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from musicgram.errors import InputError, located
from musicgram.files import PathLike, read_file
from musicgram.importers.treebank import read_trees
from musicgram.music.tune import Tune

JHT_URL = (
    "https://raw.githubusercontent.com/DCMLab/JazzHarmonyTreebank/"
    "26ec6170939054f08ba1b63db44712636d0d1db3/treebank.json"
)
JHT_SHA256 = "06b8998d811f3fb924edb5332754bff606506755c2db325a5341cceb2e4d5a86"


def read_corpus(corpus: Sequence[Tune] | PathLike) -> list[Tune]:
    """Return the tunes of a corpus that have a reference tree.

    Parameters
    ----------
    corpus
        ``"jht"``, which is downloaded once, or a file in the treebank's format.
    """
    named = isinstance(corpus, str | os.PathLike)
    with located(str(corpus) if named else ""):
        if isinstance(corpus, str | os.PathLike):
            corpus = list(read_trees(read_file(fetch_jht() if corpus == "jht" else corpus)))
        if not corpus or not all(isinstance(tune, Tune) for tune in corpus):
            raise InputError("no tune has a tree. Use 'jht', or a file with 'trees' like it.")
    return list(corpus)


def jht_path() -> Path:
    """Return where the treebank is kept: in the user's cache, or in ``MUSICGRAM_CACHE``."""
    import pooch

    return Path(os.environ.get("MUSICGRAM_CACHE") or pooch.os_cache("musicgram"), "treebank.json")


def fetch_jht() -> Path:
    """Return the treebank's file, and download it if it is not there."""
    import pooch

    path = jht_path()
    logger = pooch.get_logger()
    level = logger.level
    logger.setLevel(logging.WARNING)
    try:
        downloader = pooch.HTTPDownloader(timeout=20)
        checksum = f"sha256:{JHT_SHA256}"
        return Path(
            pooch.retrieve(JHT_URL, checksum, path.name, path.parent, downloader=downloader)
        )
    except (OSError, ValueError) as error:  # the errors of requests are OSErrors
        cause = "its checksum is wrong" if type(error) is ValueError else type(error).__name__
        raise InputError(
            f"cannot download the treebank to {path.parent} ({cause}). Get {JHT_URL} another way, "
            "and pass the path of that file in place of 'jht'."
        ) from None
    finally:
        logger.setLevel(level)
