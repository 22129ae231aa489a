"""The JSON files of DCMLab's annotation tool, as text."""

import json
from typing import Any

import msgspec

from musicgram import InputError
from musicgram.kit import PathLike, read_file, text_of


def read_json(path: PathLike) -> Any:
    """Return the content of a JSON file."""
    try:
        return json.loads(text_of(read_file(path)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not JSON, or cut short ({error}). Save it again.") from None


def shaped[T](document: Any, shape: type[T], what: str) -> T:
    """Return a `document` as the type `shape`, which is called `what`."""
    try:
        return msgspec.convert(document, shape)
    except msgspec.ValidationError as error:
        raise InputError(f"not {what} ({error}). Check that it is the right file.") from None


def json_bytes(document: Any) -> bytes:
    """Return a document as the tool would save it."""
    return msgspec.json.format(msgspec.json.encode(document), indent=2) + b"\n"
