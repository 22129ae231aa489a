"""Which files of a folder or a zip are lead sheets."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePath, PurePosixPath

from musicgram.errors import InputError
from musicgram.files import PathLike, below, check_size, is_hidden
from musicgram.importers.archives import CONTAINER, ZIP, open_archive, unpack
from musicgram.importers.base import START, Importer


def files_of(source: PathLike, importers: dict[str, Importer]) -> list[str]:
    """List the readable files in and below a folder. Anything else stands for itself."""
    if not os.fspath(source) or not os.path.isdir(source):
        return [os.fspath(source)]
    root = Path(source)
    found = [
        str(root / path)
        for path in below(root, PurePath())
        if _is_wanted(path, partial(_start, root / path), importers)
    ]
    return found or [os.fspath(source)]


def is_collection(name: str, data: bytes) -> bool:
    """Tell whether a file is a zip of lead sheets, and not one compressed MusicXML score."""
    if not data.startswith(ZIP) or name.lower().endswith(".mxl"):
        return False
    return CONTAINER not in open_archive(data).namelist()


def members_of(
    data: bytes, importers: dict[str, Importer]
) -> list[tuple[str, Callable[[], bytes]]]:
    """List the readable files in a zip, each with a function that unpacks it."""
    archive = open_archive(data)
    if "[Content_Types].xml" in archive.namelist():
        raise InputError("this is a Word or Excel file. Save it as plain text or CSV.")
    names = [
        name
        for name in sorted(set(archive.namelist()), key=PurePosixPath)
        if not name.endswith("/")
        and _is_wanted(PurePosixPath(name), partial(unpack, archive, name, START), importers)
    ]
    if not names:
        raise InputError("this archive holds no lead sheets. Export them as MusicXML.")
    check_size(sum(archive.getinfo(name).file_size for name in names))
    return [(name, partial(unpack, archive, name)) for name in names]


def _start(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(START)


def _is_wanted(path: PurePath, start: Callable[[], bytes], importers: dict[str, Importer]) -> bool:
    if is_hidden(path):
        return False
    name = path.name.lower()
    named = [importer for importer in importers.values() if name.endswith(importer.suffixes)]
    if not named or not all(name.endswith(importer.shared_suffixes) for importer in named):
        return bool(named) or name.endswith(".zip")
    try:
        data = start()
    except OSError, InputError:
        return True  # reading it will say what is wrong
    signs = [one.resembles for one in named] + [one.recognises for one in importers.values()]
    return any(sign and sign(data) for sign in signs)
