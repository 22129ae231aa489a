"""The subcommand ``reproduce``. Its imports wait, so that ``--help`` is quick."""

import json
from functools import partial

import click

from musicgram.kit import jobs_options
lazy from musicgram import read_corpus
lazy from musicgram.kit import progress_bar, share_out
lazy from musicgram_harmony.experiments import carry_out
lazy from musicgram_harmony.published import TABLES


@click.command()
@click.argument("corpus")
@click.option(
    "--table", "tables", multiple=True,
    type=click.Choice(["9.1", "10.1", "10.2", "10.4", "11.1", "headedness", "coverage"]),
    help="Only this table. Can be repeated.",
)  # fmt: skip
@click.option(
    "--runs", type=click.IntRange(1), default=10, help="Restarts, and grammars drawn (10)."
)
@jobs_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON, one table a line.")
def reproduce(
    corpus: str, tables: tuple[str, ...], runs: int, jobs: int | str | None, as_json: bool
) -> None:
    """Rerun the experiments of Harasim's thesis, beside its figures.

    CORPUS is jht (the Jazz Harmony Treebank, downloaded once) or a file in its format. Without
    --jobs, every core is used.
    """
    read_corpus(corpus)  # a bad corpus is refused, and jht downloaded, before the work is shared
    chosen = [table for table in TABLES if table.name in tables or not tables]
    work = list(dict.fromkeys(experiment for table in chosen for experiment, _ in table.rows))
    outcomes = share_out(partial(carry_out, corpus=corpus, runs=runs), work, jobs or -1)
    results = {}
    with progress_bar("Running") as progress:
        for experiment, figures in zip(work, outcomes, strict=True):
            results[experiment] = figures
            progress(len(results) / len(work))
    texts = [json.dumps(t.record(results)) if as_json else t.text(results) for t in chosen]
    click.echo(("\n" if as_json else "\n\n").join(texts))
