"""Saved models: versioned JSON, which holds data and never code."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from musicgram.errors import ModelError, located
from musicgram.files import PathLike, read_file, write_file
lazy from musicgram.learning.model import Evidence, Model
lazy from musicgram.registry import Registry

FORMAT = "musicgram-model"
VERSION = 1


class _Header(msgspec.Struct):
    format: str
    version: int


class _State(_Header):
    kind: str
    state: Any


class _Stored(_Header):
    kind: str
    name: str
    state: Any
    seen: list[str]
    learned_from: Evidence = "trees"


def save_model(model: Model, path: PathLike) -> Path:
    """Write `model` to `path`."""
    stored = _Stored(FORMAT, VERSION, model.kind, model.name, model.state(), sorted(model.seen))
    stored.learned_from = model.learned_from
    return write_file(path, msgspec.json.encode(stored) + b"\n")


def open_model(path: PathLike, registry: Registry) -> Model:
    """Read the model that was saved at `path`."""
    with _opened(path, "musicgram train") as content:
        if "seen" not in content:
            kind = msgspec.convert(content, _State).kind[:60]
            raise ModelError(f"this is a model of {kind!r}, not of chords. Name another.")
        stored = msgspec.convert(content, _Stored)
        model: Model = registry.get("model", stored.kind).from_state(stored.state, registry)
    model.name, model.seen = stored.name, frozenset(stored.seen)
    model.learned_from = stored.learned_from
    return model


def save_state(path: PathLike, kind: str, state: Any) -> Path:
    """Save what a plugin's model of some `kind` has learned, as any data that msgspec encodes."""
    return write_file(path, msgspec.json.encode(_State(FORMAT, VERSION, kind, state)) + b"\n")


def open_state[T](path: PathLike, kind: str, shape: type[T], maker: str) -> T:
    """Read what `save_state` saved, as the type `shape`. `maker` is the command that makes one."""
    with _opened(path, maker) as content:
        stored = msgspec.convert(content, _State)
        if stored.kind != kind:
            raise ModelError(f"this is a model of {stored.kind[:60]!r}. Make one with '{maker}'.")
        return msgspec.convert(stored.state, shape)


@contextmanager
def _opened(path: PathLike, maker: str) -> Iterator[Any]:
    """Give the content of a file whose format is known, and word any damage that is found in it."""
    with located(str(path)):
        try:
            content = json.loads(read_file(path))
            header = msgspec.convert(content, _Header)
            if header.format != FORMAT or header.version < 1:
                raise ValueError(f"its format is {header.format!r}, version {header.version}")
            if header.version > VERSION:
                raise ModelError(
                    f"this model has format version {header.version}, and this musicgram reads "
                    f"up to {VERSION}. Upgrade musicgram."
                )
            yield content
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise ModelError(
                f"not a saved model, or a damaged one ({error}). Make one with '{maker}'."
            ) from None
