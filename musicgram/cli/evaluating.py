"""The subcommand that scores models on a corpus of trees."""

from collections.abc import Sequence
from typing import Any, Literal

import click

import musicgram
from musicgram.cli import options
from musicgram.cli.console import warn
from musicgram.errors import located
from musicgram.files import extension, write_file
from musicgram.registry import Registry
lazy from musicgram import League
lazy from musicgram.evaluation.bootstrap import advantages, read_scores
lazy from musicgram.evaluation.experiment import DEFAULT_EVALUATORS
lazy from musicgram.pictures.painting import figure_bytes
lazy from musicgram.pictures.plots import league_figure
lazy from musicgram.rendering.records import json_line
lazy from musicgram.rendering.tables import gain_text, league_rows
lazy from musicgram.rendering.terminal import table
lazy from musicgram.rendering.text import to_csv
lazy from musicgram.sharing.jobs import Jobs


def _folds(context: click.Context, option: click.Parameter, text: str | None) -> int | str | None:
    if text is None or text.lower() == "loo":
        return text and "loo"
    if not text.isdecimal() or int(text) < 2:
        raise click.BadParameter(f"{text!r} is not 'loo' or a number of folds from 2 up.")
    return int(text)


@click.command()
@click.argument("corpus")
@click.option(
    "--model", "models", multiple=True, metavar="M",
    help="A saved model's file, or a name such as jazz (the default). Can be repeated.",
)  # fmt: skip
@options.design
@click.option(
    "--cv", callback=_folds, metavar="loo|K",
    help="Cross-validate, leaving one tune out or in K folds. Else the model is scored as it is.",
)  # fmt: skip
@click.option(
    "--evaluator", "evaluators", multiple=True, metavar="NAME",
    help="What to measure, in place of tree-accuracy and dependency-accuracy. Can be repeated.",
)  # fmt: skip
@click.option(
    "--against", metavar="FILE.csv",
    help="Compare, tune by tune, with another system's scores: a title and scores in each row.",
)  # fmt: skip
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Also write a .csv or .json, or plot a .svg, .png or .pdf.",
)
@options.as_json
@options.jobs_options
@click.pass_obj
def evaluate(
    registry: Registry,
    corpus: str,
    models: Sequence[str],
    design: dict[str, Any],
    cv: int | Literal["loo"] | None,
    evaluators: Sequence[str],
    against: str | None,
    output: str | None,
    as_json: bool,
    jobs: Jobs,
) -> None:
    """Score models against reference trees.

    CORPUS is jht (the Jazz Harmony Treebank, downloaded once), a file in its format, or a folder of
    saved analyses.
    """
    if output is not None:
        kind = extension(output, ("csv", "json", "svg", "png", "pdf"))
        options.protect(output, registry, corpus, [*models, against])
    others = read_scores(against) if against else None
    chosen: list[Any] = list(models) or [None]
    if design:
        chosen = [musicgram.load_model(model, registry=registry) for model in chosen]
        grammars = [one for one in chosen if isinstance(one, musicgram.GrammarModel)] or chosen
        chosen = [musicgram.load_model(m, **design) if m in grammars else m for m in chosen]
    evaluators = evaluators or DEFAULT_EVALUATORS
    league = musicgram.evaluate_all(
        corpus, chosen, cv=cv, evaluators=evaluators, jobs=jobs, registry=registry
    )
    records, rows = league.to_dicts(), []
    for record, result in zip(records, league.evaluations, strict=True) if others else ():
        with located(against or ""):
            gains = advantages(result, others or {})
        record["against"] = {name: gain._asdict() for name, gain in gains.items()}
        rows += [[result.model, name, gain_text(gain)] for name, gain in gains.items()]
    lines = "\n".join(map(json_line, records))
    if output is not None:
        write_file(output, f"{lines}\n".encode() if kind == "json" else _export(league, kind))
    rival = ["", "Less the scores in the file, tune by tune; P that it is more", "", *table(rows)]
    click.echo(lines if as_json else "\n".join([str(league), *rival * bool(rows)]))
    for result in league.evaluations:
        for warning in result.warnings:
            warn(warning, result.model * (len(chosen) > 1))
    for warning in league.warnings:
        warn(warning)


def _export(league: League, kind: str) -> bytes:
    if kind == "csv":
        return to_csv(league_rows(league))
    return figure_bytes(league_figure(league), kind)
