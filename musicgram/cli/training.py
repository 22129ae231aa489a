"""The subcommand that trains a model."""

from typing import Any

import click

import musicgram
from musicgram.cli import options
from musicgram.cli.console import warn
from musicgram.registry import Registry
lazy from musicgram.cli.progress import progress_bar
lazy from musicgram.sharing.jobs import Jobs


@click.command()
@click.argument("corpus")
@options.model
@click.option("-o", "--output", required=True, metavar="FILE", help="Where to save the model.")
@options.design
@click.option("--unsupervised", is_flag=True, help="Learn from the tunes that have no tree.")
@click.option("--with-trees", is_flag=True, default=None, help="Learn from the trees as well.")
@click.option(
    "--tunes",
    callback=options.count_or_all,
    metavar="N|all",
    help="How many of the shortest (300).",
)
@click.option(
    "--batch", callback=options.count_or_all, metavar="N|all",
    help="The tunes in each step (30). With all, it is coordinate ascent.",
)  # fmt: skip
@click.option("--epochs", type=click.IntRange(1), help="How often each tune is seen (5).")
@click.option("--restarts", type=click.IntRange(1), help="Runs, of which the best is kept (1).")
@click.option(
    "--samples", type=click.IntRange(1), help="Estimate counts from so many trees a tune."
)
@options.seed
@options.jobs_options
@click.pass_obj
def train(
    registry: Registry,
    /,
    corpus: str,
    model: str | None,
    output: str,
    design: dict[str, Any],
    unsupervised: bool,
    seed: int,
    jobs: Jobs,
    **given: Any,
) -> None:
    """Train a model, and save it.

    CORPUS is jht (the Jazz Harmony Treebank, downloaded once), a file in its format, or a folder of
    saved analyses. With --unsupervised it can be any file, folder or zip of lead sheets, and the
    options after that one apply.
    """
    settings: dict[str, Any] = {
        name: None if v == "all" else v for name, v in given.items() if v is not None
    }
    if settings and not unsupervised:
        raise click.UsageError(f"--{next(iter(settings)).replace('_', '-')} needs --unsupervised.")
    options.protect(output, registry, corpus, [model])
    loaded = musicgram.load_model(model, **design, registry=registry)
    if unsupervised:
        how = musicgram.Induction(**settings, seed=seed)
        with progress_bar("Learning") as bar:
            trained = musicgram.train(
                corpus, loaded, unsupervised=how, progress=bar, jobs=jobs, registry=registry
            )
    else:
        trained = musicgram.train(corpus, loaded, seed=seed, jobs=jobs)
    for warning in trained.warnings:
        warn(warning)
    trained.save(output)
    what = f"{trained.tunes} {'tunes' if unsupervised else 'trees'}"
    click.echo(f"Wrote {output}: {trained.name}, trained on {what}")
    if isinstance(trained, musicgram.GrammarModel) and (bounds := trained.bounds):
        runs = f", the best of {len(bounds)} runs from {min(bounds):.0f} up" * (len(bounds) > 1)
        click.echo(f"Lower bound on the log of the evidence: {max(bounds):.0f}{runs}")
