"""The inputs of a subcommand that works tune by tune."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import wraps
from typing import Any

import click

import musicgram
from musicgram.cli import options
from musicgram.cli.console import ARGUMENTS
from musicgram.cli.failures import as_error
from musicgram.errors import InputError
from musicgram.registry import Registry
lazy from musicgram import LeadSheet
lazy from musicgram.collection import Piece, Reader
lazy from musicgram.importers.folders import files_of
lazy from musicgram.importers.jht import jht_path
lazy from musicgram.music.findings import Findings

_TYPED = "--chords"


@dataclass
class Inputs:
    """What the user named, and how they want it read and reported."""

    registry: Registry
    names: Sequence[str]
    chords: Sequence[str]
    changes: dict[str, Any]  # the fields of each lead sheet that the options overrule
    as_json: bool
    titles: Sequence[str] = ()
    _listed: dict[str, list[str]] = field(default_factory=dict)

    @property
    def files(self) -> list[str]:
        """The files that will be read."""
        files = [file for name in self.names for file in self._files_of(name)]
        return [str(jht_path()) if file == "jht" else file for file in files]

    def pieces(self, *, reference: bool = False, eager: bool) -> Iterator[tuple[float, Piece]]:
        """Yield each tune that is wanted, or its error, after the share that is done with it.

        With `reference`, only the tunes that have a tree, each with that as its findings. Unless
        it is `eager`, a file may be left unread.
        """
        missing, seen = {title.casefold(): title for title in self.titles}, set()
        wanted = set(missing)
        for share, piece in self._all(reference, Reader(self.registry, eager or bool(wanted))):
            if not wanted or not isinstance(piece, LeadSheet):
                yield share, piece
            elif (title := piece.title.casefold()) in wanted:
                missing.pop(title, None)
                yield share, piece
            else:
                seen.add(piece.title)
        for title in missing.values():
            near = "".join(f"Did you mean {one!r}?" for one in get_close_matches(title, seen, 1))
            cause = f"no tune{' with a tree' * reference} is called {title!r}."
            yield 1, InputError(f"{cause} {near or 'Check the title.'}", "--tune")

    def _all(self, reference: bool, reader: Reader) -> Iterator[tuple[float, Piece]]:
        typed = [(text, True) for text in self.chords]
        done, count = 0, len(typed) + sum(len(self._files_of(name)) for name in self.names)
        for text, is_typed in _as_written([(name, False) for name in self.names] + typed):
            for name in [_TYPED] if is_typed else self._files_of(text):
                try:
                    pieces: Iterable[tuple[float, Piece]]
                    if reference:
                        pieces = _references(name, [] if is_typed else name)
                    elif is_typed:
                        pieces = [(1, replace(musicgram.read_chords(text), source=name))]
                    else:
                        pieces = reader.pieces(name)
                    for share, piece in pieces:
                        yield (done + share) / count, piece
                except Exception as error:
                    yield (done + 1) / count, as_error(error, name)
                done += 1

    def _files_of(self, name: str) -> list[str]:
        if name not in self._listed:  # once, so that an output is never taken for an input
            self._listed[name] = files_of(name, self.registry.working("importer"))
        return self._listed[name]


def changed(sheet: LeadSheet, changes: dict[str, Any]) -> LeadSheet:
    """Return a tune with the key and the ending that the options give it."""
    if sheet.prepared and changes.get("turnaround", sheet.turnaround) != sheet.turnaround:
        raise InputError("its ending is settled. Give --ending with the chart itself.")
    return replace(sheet, **changes)


def takes_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Give a subcommand the usual arguments, gathered into a first parameter of type `Inputs`."""

    @click.argument("names", nargs=-1, metavar="INPUT...")
    @click.option("--chords", multiple=True, metavar="TEXT", help='Typed chords: "Dm7 G7 | C".')
    @click.option("--tune", multiple=True, metavar="TITLE", help="Only the tune with this title.")
    @click.option("--key", callback=_key, help="The key, in place of the one that is inferred.")
    @click.option(
        "--ending", callback=_ending, metavar="auto|keep|N",
        help="Infer the ending, keep it as written, or drop the last N chords.",
    )  # fmt: skip
    @options.as_json
    @click.pass_obj
    @wraps(command)
    def gathered(registry: Registry, /, **given: Any) -> None:
        changes = given.pop("key") | given.pop("ending")
        names, chords, as_json = (given.pop(name) for name in ("names", "chords", "as_json"))
        inputs = Inputs(registry, names, chords, changes, as_json, given.pop("tune"))
        if not inputs.names and not inputs.chords:
            raise click.UsageError('Name a file, a folder, example:blues, or --chords "Dm7 G7 C".')
        command(inputs, **given)

    return gathered


def _references(name: str, corpus: Any) -> Iterator[tuple[float, LeadSheet]]:
    tunes = musicgram.read_corpus(corpus)
    for done, (sheet, tree) in enumerate(tunes, 1):
        yield done / len(tunes), replace(sheet, source=name, findings=Findings(tree, "reference"))


def _as_written(inputs: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
    """Sort files and typed chords into their order on the command line."""
    places = defaultdict(list)
    for place, word in enumerate(click.get_current_context().meta[ARGUMENTS]):
        places[word.removeprefix(f"{_TYPED}=")].append(place)
    return sorted(inputs, key=lambda one: places[one[0]].pop(0) if places[one[0]] else 0)


def _key(context: click.Context, option: click.Parameter, text: str | None) -> dict[str, Any]:
    try:
        return {"key": musicgram.Key.parse(text), "fixed_key": True} if text else {}
    except InputError as error:
        raise click.BadParameter(str(error)) from None


def _ending(context: click.Context, option: click.Parameter, text: str | None) -> dict[str, Any]:
    if text is None:
        return {}
    if re.fullmatch(r"-?\d{1,6}", text):
        return {"turnaround": int(text)}
    if text.lower() not in ("auto", "keep"):
        raise click.BadParameter(f"{text!r} is not 'auto', 'keep' or a number.")
    return {"turnaround": 0 if text.lower() == "keep" else None}
