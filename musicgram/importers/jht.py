"""The Jazz Harmony Treebank, which ``jht`` names. It is downloaded once."""

import logging
import os
from pathlib import Path

lazy import pooch

from musicgram.errors import InputError

JHT_URL = (
    "https://raw.githubusercontent.com/DCMLab/JazzHarmonyTreebank/"
    "26ec6170939054f08ba1b63db44712636d0d1db3/treebank.json"
)
JHT_SHA256 = "06b8998d811f3fb924edb5332754bff606506755c2db325a5341cceb2e4d5a86"


def jht_path() -> Path:
    """Return where the treebank is kept: in the user's cache, or in ``MUSICGRAM_CACHE``."""
    return Path(os.environ.get("MUSICGRAM_CACHE") or pooch.os_cache("musicgram"), "treebank.json")


def fetch_jht() -> Path:
    """Return the treebank's file, and download it if it is not there."""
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
