"""The plugin host: it loads plugins, and finds what they registered by kind and name."""

import os
import re
import sys
import warnings
import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.metadata import distribution, entry_points
from importlib.util import module_from_spec
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, NamedTuple, cast

import pluggy

from musicgram import hookspecs
from musicgram.errors import PluginError, UnknownNameError, suggest
from musicgram.faults import describe
from musicgram.files import PathLike, read_file

# Each kind of thing, and the class that it must be an instance of.
_KINDS = {
    "grammar": "musicgram.grammar.base:Grammar",
    "semiring": "musicgram.parsing.distribution:SEMIRING_OR_QUESTION",
    "evaluator": "collections.abc:Callable",
    "model": "abc:ABCMeta",
    "default": "builtins:str",
    "importer": "musicgram.importers.base:Importer",
    "exporter": "collections.abc:Callable",
    "command": "click:Command",
}


class Entry(NamedTuple):
    """One registered thing, which may still be a string that says where to import it from."""

    kind: str
    name: str
    plugin: str
    thing: Any


class PluginFile(NamedTuple):
    """A plugin's file as it was read, so that a worker can run it without having it."""

    path: str
    code: bytes

    @property
    def module(self) -> str:
        """A name that hides no other module, nor another state of this file."""
        stem = re.sub(r"\W", "_", Path(self.path).stem)
        return f"musicgram_plugin_{stem}_{zlib.crc32(os.fsencode(self.path) + self.code):x}"

    def run(self) -> ModuleType:
        """Run it as a module."""
        module = module_from_spec(ModuleSpec(self.module, SourceFileLoader(self.module, self.path)))
        vars(module).update(__file__=self.path, __plugin_file__=self)
        sys.modules[self.module] = module  # dataclasses and pickle look for it there
        exec(compile(self.code, self.path, "exec"), vars(module))
        return module


class Registry:
    """All that the installed plugins, and some more, have registered.

    Parameters
    ----------
    plugins
        Python files, or modules or other objects that have hooks.

    Attributes
    ----------
    failures
        An error for each plugin that could not be loaded, by the plugin's name. Such a plugin
        registers nothing, and the others are not affected.

    Examples
    --------
    >>> Registry().names("grammar")
    ['tpc', 'pc', 'family', 'ic', 'scale-degree', 'rhythm', 'upbeat', 'hypermeter']
    """

    def __init__(self, plugins: Iterable[PathLike | object] = ()) -> None:
        self.failures: dict[str, PluginError] = {}
        self._entries: dict[tuple[str, str], Entry] = {}
        self._remembered: dict[Hashable, Any] = {}
        self._extra: dict[str, object] = {}
        # Built-in plugins load first, so that it is the newcomer that fails when names clash.
        own = distribution("musicgram").entry_points
        points = entry_points(group="musicgram")
        for point in sorted(points, key=lambda point: (point not in own, point.name)):
            self._add(point.name, point.load)
        for plugin in plugins:
            is_file = isinstance(plugin, str | os.PathLike)
            name = str(plugin) if is_file else getattr(plugin, "__name__", type(plugin).__name__)
            if loaded := self._add(name, partial(_load, plugin)):
                self._extra[name] = loaded

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self._extra,)  # another process has the installed plugins itself

    def entries(self) -> list[Entry]:
        """List everything, by kind and then in the order of registration."""
        return sorted(self._entries.values(), key=lambda entry: list(_KINDS).index(entry.kind))

    def names(self, kind: str) -> list[str]:
        """List the names of one kind, such as ``"grammar"``."""
        return [name for entry_kind, name in self._entries if entry_kind == kind]

    def get(self, kind: str, name: str) -> Any:
        """Return what is registered under `name`, in any letter case."""
        entry = self._entries.get((kind, name.lower()))
        if entry is None:
            advice = suggest(name, self.names(kind))
            raise UnknownNameError(f"there is no {kind} {name!r}. {advice} Or add its --plugin.")
        if _is_reference(entry):
            with _blaming(entry.plugin):
                entry = _checked(entry._replace(thing=resolve_name(entry.thing)))
            self._entries[kind, entry.name] = entry
        return entry.thing

    def working(self, kind: str) -> dict[str, Any]:
        """Return all things of one kind by name. One that cannot be imported joins `failures`."""
        things = {}
        for name in self.names(kind):
            try:
                things[name] = self.get(kind, name)
            except PluginError as error:
                self.failures[self._entries[kind, name].plugin] = error
        return things

    def default_model(self) -> str:
        """Return the name of the model to use when none is asked for."""
        return cast(str, self.get("default", "model"))

    def remember[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """Return ``make()``, which is called only once for each `key` in this registry."""
        if key not in self._remembered:
            self._remembered[key] = make()
        return cast(T, self._remembered[key])

    def _add(self, plugin: str, load: Callable[[], object]) -> object:
        added: dict[tuple[str, str], Entry] = {}

        def register(kind: str, name: str, thing: Any) -> None:
            if not isinstance(name, str) or not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name):
                raise PluginError(f"{name!r} is no name for a {kind}. Use a-z, 0-9, - and _.")
            if taken := self._entries.get((kind, name)) or added.get((kind, name)):
                raise PluginError(f"{taken.plugin} already has a {kind} {name!r}. Rename yours.")
            entry = Entry(kind, name, plugin, thing)
            added[kind, name] = entry if _is_reference(entry) else _checked(entry)

        try:
            with _blaming(plugin):
                manager = pluggy.PluginManager("musicgram")
                manager.add_hookspecs(hookspecs)
                manager.register(loaded := load(), plugin)
                manager.check_pending()
                for kind in _KINDS:
                    getattr(manager.hook, f"register_{kind}s")(register=partial(register, kind))
                if not added:
                    raise PluginError("it registers nothing. Mark its hooks @musicgram.hookimpl.")
        except PluginError as error:
            self.failures[plugin] = error
            return None
        self._entries |= added
        return loaded


def _rebuilt(extra: dict[str, object]) -> Registry:
    registry = Registry()
    for name, plugin in extra.items():
        registry._extra[name] = registry._add(name, partial(_load, plugin))
    return registry


@cache
def installed() -> Registry:
    """Return the registry of the installed plugins, for callers that bring none of their own."""
    registry = Registry()
    for failure in registry.failures.values():
        warnings.warn(str(failure), stacklevel=2)
    return registry


@contextmanager
def _blaming(plugin: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise PluginError(f"cannot be loaded: {describe(error)}", f"plugin {plugin}") from error


def _is_reference(entry: Entry) -> bool:
    return isinstance(entry.thing, str) and entry.kind != "default"


def _checked(entry: Entry) -> Entry:
    expected = resolve_name(_KINDS[entry.kind])
    if not isinstance(entry.thing, expected):
        forgot = isinstance(entry.thing, type) and issubclass(entry.thing, expected)
        advice = f"Register {entry.thing.__name__}(), not the class." if forgot else "See its hook."
        raise PluginError(f"{entry.name!r} is not a {entry.kind}. {advice}")
    return entry


def _load(plugin: PathLike | object) -> object:
    is_file = isinstance(plugin, str | os.PathLike)
    return PluginFile(str(plugin), read_file(cast(PathLike, plugin))).run() if is_file else plugin
