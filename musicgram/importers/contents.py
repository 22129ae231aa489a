"""The bytes behind a name that a user gives."""

import os
import sys
from pathlib import Path

from musicgram.errors import InputError, suggest
from musicgram.files import read_file, read_stream
lazy import musicgram_examples
lazy from musicgram.importers.jht import fetch_jht

_EXAMPLE = "example:"


def examples() -> dict[str, Path]:
    """Return the file of each example sheet, by the name that follows ``example:``."""
    folder = Path(musicgram_examples.__file__).parent
    return {path.stem: path for path in sorted(folder.glob("*.musicxml"))}


def content_of(name: str) -> bytes:
    """Return the bytes of a file, of standard input or of an example."""
    if name == "-":
        return read_stream(sys.stdin.buffer)
    if name == "jht":
        return read_file(fetch_jht())
    if name.lower().startswith(_EXAMPLE):
        wanted, known = name[len(_EXAMPLE) :].lower(), examples()
        if wanted not in known:
            raise InputError(f"there is no such example. {suggest(wanted, known)}")
        return read_file(known[wanted])
    if name and os.path.isdir(name):
        raise InputError("this folder holds no lead sheets. Name a file or another folder.")
    if " " in name and not Path(name).suffix and not os.path.exists(name):
        raise InputError("no such file. To type chords, use --chords or read_chords().")
    return read_file(name)


def check_not_empty(data: bytes) -> None:
    """Refuse a file with nothing in it."""
    if not data.strip():
        raise InputError("the file is empty. Save or export it again.")
