"""Options that several subcommands share."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import wraps
from typing import Any

import click

import musicgram
from musicgram.cli.console import warn
from musicgram.files import check_target, identities
from musicgram.registry import Registry
lazy from musicgram import Model
lazy from musicgram.importers.folders import files_of
lazy from musicgram.importers.jht import jht_path


def _pairs(
    context: click.Context, option: click.Parameter, texts: Sequence[str]
) -> list[tuple[int, int]]:
    """Turn two chords' numbers into a half-open span, or into the positions of an arc."""
    pairs = []
    for text in texts:
        match = re.fullmatch(r" *([1-9]\d{0,5}) *[-–:] *([1-9]\d{0,5}) *", text)
        if not match:
            raise click.BadParameter(f"{text!r} is not two chords' numbers from 1 up, such as 3:6.")
        if option.name == "groups" and int(match[1]) > int(match[2]):
            raise click.BadParameter(f"{text!r} runs backwards. Name the first chord first.")
        pairs.append((int(match[1]) - 1, int(match[2]) - (option.name != "groups")))
    return pairs


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")
model = click.option(
    "--model",
    metavar="M",
    help="A saved model's file, or a name such as jazz (the default) or pc+rhythm.",
)
groups = click.option(
    "--group", "groups", multiple=True, callback=_pairs, metavar="I:J",
    help="Keep chords I to J together, as the output numbers them. Can be repeated.",
)  # fmt: skip
depends = click.option(
    "--depends", multiple=True, callback=_pairs, metavar="I:J",
    help="Have chord I depend on chord J. Can be repeated.",
)  # fmt: skip
seed = click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="S", help="The random seed (0)."
)
cyclic = click.option(
    "--cyclic", is_flag=True,
    help="For grammars: keep the ending, and let it lead back to the first chord.",
)  # fmt: skip

view = click.option(
    "--view", type=click.Choice(["dependencies", "tree", "layers", "spans"], case_sensitive=False),
    default="dependencies", help="What the picture shows.", show_default=True,
)  # fmt: skip
reference = click.option(
    "--reference", is_flag=True, help="Take the trees that a treebank has for its tunes."
)


def design(command: Callable[..., None]) -> Callable[..., None]:
    """Add ``--heads`` and ``--prior``, and gather those given into `design` for `load_model`."""

    @click.option(
        "--heads", type=click.Choice(["either", "left", "right", "learned"], case_sensitive=False),
        help="For grammars: the side of the head in each rule.",
    )  # fmt: skip
    @click.option(
        "--prior", metavar="NAME|COUNT",
        help="For grammars: symmetric, calkin-wilf or halving; or each outcome's first count.",
    )  # fmt: skip
    @wraps(command)
    def gathered(*first: Any, heads: str | None, prior: Any, **given: Any) -> None:
        with suppress(TypeError, ValueError):
            prior = float(prior)
        both = {"heads": heads, "prior": prior}
        command(*first, design={name: v for name, v in both.items() if v is not None}, **given)

    return gathered


def jobs_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add ``--jobs`` and ``--dask``, and pass either on as `jobs`, which is None without them."""

    @click.option(
        "--jobs", callback=count_or_all, metavar="N|all",
        help="Share the work among N processes, or one for each core.",
    )  # fmt: skip
    @click.option("--dask", metavar="ADDRESS", help="Share it on a dask cluster: tcp://HOST:PORT.")
    @wraps(command)
    def gathered(*first: Any, jobs: int | str | None, dask: str | None, **given: Any) -> None:
        if dask is not None and jobs:
            raise click.UsageError("A cluster has its own workers. Drop --jobs or --dask.")
        command(*first, jobs=-1 if jobs == "all" else jobs or dask or None, **given)

    return gathered


def count_or_all(context: click.Context, option: click.Parameter, text: str | None) -> Any:
    """Read an option that is a number from 1 up, or ``all``."""
    if text is None or text.lower() == "all":
        return text and "all"
    return click.IntRange(1)(text, option, context)


def load(model: str | None, registry: Registry, **design: Any) -> Model:
    """Return the model that ``--model`` names, having printed its warnings."""
    loaded = musicgram.load_model(model, **design, registry=registry)
    for warning in loaded.warnings:
        warn(warning)
    return loaded


def sources(registry: Registry, models: Iterable[str | None]) -> list[str]:
    """List the files that ``--plugin`` and each ``--model`` name, which no output may replace."""
    names = registry.names("grammar") + registry.names("model")
    parts = [part for model in models if model for part in (model, *model.split("+"))]
    plugins = click.get_current_context().find_root().params["plugins"]
    return [*plugins, *(part for part in parts if part.lower() not in names)]


def protect(
    output: str, registry: Registry, corpus: str | None, others: Iterable[str | None]
) -> None:
    """Refuse an `output` that is a file of the corpus, a plugin, or one of some `others`."""
    files: list[Any] = sources(registry, others)
    if corpus:
        files += [jht_path()] if corpus == "jht" else files_of(corpus, registry.working("importer"))
    check_target(output, identities(files))
