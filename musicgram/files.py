"""Reading files up to a limit, and writing them whole or not at all."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import IO
lazy from tempfile import TemporaryDirectory

from musicgram.errors import InputError, LimitError, OutputError, UnknownNameError, suggest

PathLike = str | os.PathLike[str]

MAX_BYTES = 50_000_000


def read_stream(stream: IO[bytes]) -> bytes:
    """Return all the bytes of `stream`, or refuse it if they pass the limit."""
    data = stream.read(MAX_BYTES + 1)
    check_size(len(data))
    return data


def check_size(count: int) -> None:
    """Refuse a file of too many bytes, packed or unpacked."""
    if count > MAX_BYTES:
        raise LimitError(f"larger than the limit of {MAX_BYTES // 10**6} MB. Split the file.")


def read_file(path: PathLike) -> bytes:
    """Return the bytes of the file at `path`."""
    try:
        with Path(path).open("rb") as stream:
            return read_stream(stream)
    except FileNotFoundError:
        raise InputError("no such file. Check the name and the folder.") from None
    except OSError as error:
        raise InputError(f"cannot open the file: {error.strerror}.") from None


def files_in(folder: PathLike) -> list[Path]:
    """List the files in and below a folder, in order, without the hidden ones."""
    return [Path(folder, path) for path in below(Path(folder), PurePath()) if not is_hidden(path)]


def below(root: Path, folder: PurePath) -> Iterator[PurePath]:
    """Yield the files in order, relative to `root`. Only one folder's names are held."""
    names: list[str] = []
    with suppress(OSError):
        names = sorted(os.listdir(root / folder), key=os.path.normcase)
    for name in names:
        path = os.path.join(root, folder, name)
        if os.path.isfile(path):
            yield folder / name
        elif not os.path.islink(path):
            yield from below(root, folder / name)


def is_hidden(path: PurePath) -> bool:
    """Tell whether a relative path is hidden, or is what macOS or Office leaves behind."""
    return any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts)


def identities(inputs: Iterable[PathLike]) -> set[tuple[int, int]]:
    """Return the device and inode of each of the `inputs` that exists. ``-`` is standard input."""
    found = set()
    for source in inputs:
        with suppress(OSError, ValueError):
            status = os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(source)
            found.add((status.st_dev, status.st_ino))
    return found


def check_target(path: PathLike, inputs: set[tuple[int, int]]) -> None:
    """Refuse a `path` that cannot be written, or is among the `identities` of the `inputs`."""
    if identities([Path(path)]) & inputs:
        raise OutputError("this file is an input. Name another output.", str(path))
    target = Path(os.path.realpath(path))
    folder = next(parent for parent in (*target.parents, target) if os.path.exists(parent))
    if os.path.exists(target) and not target.is_file():
        raise OutputError("this is not a regular file. Name a file to write.", str(path))
    if not folder.is_dir():
        raise OutputError(f"cannot write the file: {folder.name} is not a folder.", str(path))
    if not all(os.access(one, os.W_OK) for one in (folder, target) if os.path.exists(one)):
        raise OutputError("you may not write here. Name another output.", str(path))


def check_output(path: PathLike, *inputs: PathLike) -> None:
    """Refuse an output `path` that cannot be written or is, under any name, one of `inputs`."""
    check_target(path, identities(inputs))


def extension(output: PathLike, known: Sequence[str]) -> str:
    """Return the extension of `output`, having checked that it is `known`."""
    kind = Path(output).suffix[1:].lower()
    if kind not in known:
        raise UnknownNameError(
            f"no format has the extension {kind!r}. {suggest(kind, known)}", str(output)
        )
    return kind


def write_file(path: PathLike, data: bytes) -> Path:
    """Write `data` to `path`, and its folders if need be. A failure leaves the old file alone."""
    with replacing(path) as scratch:
        scratch.write_bytes(data)
    return Path(path)


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Give a scratch file to write, which takes the place of `path` if the block succeeds."""
    check_output(path)
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".musicgram-{os.urandom(6).hex()}.part")
    with writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            if target.exists():
                scratch.chmod(target.stat().st_mode)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Word any failure of the system inside the block as one to write `path`."""
    try:
        yield
    except OSError as error:
        raise OutputError(f"cannot write the file: {error.strerror}.", str(path)) from None


def write_folder(path: PathLike, files: Mapping[Path, bytes]) -> None:
    """Write a new folder of `files`, whole or not at all."""
    if os.path.lexists(path):
        raise OutputError("this exists already. Choose another name.", str(path))
    try:
        with TemporaryDirectory(prefix=".musicgram-", dir=Path(path).parent) as scratch:
            for name, data in files.items():
                Path(scratch, "new", name).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, "new", name).write_bytes(data)
            Path(scratch, "new").rename(path)
    except OSError as error:
        raise OutputError(f"cannot write the folder: {error.strerror}.", str(path)) from None
