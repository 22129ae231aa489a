"""The hooks of a plugin. Each one only registers things, by calling ``register(name, thing)``.

A name is lower-case letters, digits, ``-`` and ``_``. In place of the thing, a string
``"package.module:attribute"`` puts off its import until it is used.
"""

from collections.abc import Callable
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("musicgram")
hookimpl = pluggy.HookimplMarker("musicgram")
"""Marks a plugin's function as one of the hooks."""

Register = Callable[[str, Any], None]


@hookspec
def register_grammars(register: Register) -> None:
    """Register instances of `Grammar`. Each is also a model, and can be joined with ``+``."""


@hookspec
def register_semirings(register: Register) -> None:
    """Register instances of `Semiring`."""


@hookspec
def register_evaluators(register: Register) -> None:
    """Register functions from a `Trial` to a number."""


@hookspec
def register_models(register: Register) -> None:
    """Register subclasses of `Model`, each under its `kind`."""


@hookspec
def register_defaults(register: Register) -> None:
    """Under ``"model"``, register the name of the model to use when none is asked for."""


@hookspec
def register_importers(register: Register) -> None:
    """Register instances of `Importer`."""


@hookspec
def register_exporters(register: Register) -> None:
    """Register, under a file extension, functions from an `Analysis` and a view to bytes."""


@hookspec
def register_commands(register: Register) -> None:
    """Register click commands as subcommands. The context's ``obj`` is the `Registry`."""
