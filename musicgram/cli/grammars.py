"""The subcommands that look at a grammar itself, or run it forwards."""

import re
from itertools import islice
from pathlib import Path

import click

import musicgram
from musicgram.cli import options
from musicgram.files import extension, write_file
from musicgram.registry import Registry
lazy from musicgram.learning.library import grammars_of
lazy from musicgram.pictures.painting import figure_bytes
lazy from musicgram.pictures.plots import rules_figure
lazy from musicgram.rendering.records import analysis_record, json_line
lazy from musicgram.rendering.rules import likeliest, rules_text
lazy from musicgram.rendering.terminal import grid_lines


@click.command()
@click.argument("model")
@click.option(
    "--top", type=click.IntRange(1, 50), default=5, metavar="K", help="Rules for each context (5)."
)
@click.option(
    "--contexts", type=click.IntRange(1, 100), default=6, metavar="N",
    help="How many of each grammar's most used contexts (6).",
)  # fmt: skip
@click.option("-o", "--output", metavar="FILE", help="Plot them in a .svg, .png or .pdf file.")
@options.as_json
@click.pass_obj
def show(
    registry: Registry, model: str, top: int, contexts: int, output: str | None, as_json: bool
) -> None:
    """List a grammar's likeliest rules, and check that it is consistent.

    MODEL is a saved model's file, or a name such as pc+rhythm.
    """
    if output is not None:
        kind = extension(output, ("svg", "png", "pdf"))
        options.protect(output, registry, None, [model])
    loaded = grammars_of(options.load(model, registry))
    listed = likeliest(loaded, contexts, top)
    if output is not None:
        if not listed:
            raise musicgram.ModelError(f"'{loaded.name}' has learned no rules. Train it first.")
        write_file(output, figure_bytes(rules_figure(listed), kind))
        if not as_json:
            click.echo(f"Wrote {Path(output)}")
            return
    for number, (name, check) in enumerate(loaded.consistency().items()):
        own = [one for one in listed if one.grammar == name]
        if as_json:
            facts = check and check._asdict() | {"consistent": check.consistent}
            rules = [{"context": c, "uses": uses, "outcomes": rows} for _, c, uses, rows in own]
            click.echo(json_line({"grammar": name, "consistency": facts, "rules": rules}))
        else:
            verdict = check or "not checked for consistency, as it has over 300 categories."
            click.echo("\n".join([""] * bool(number) + [f"{name} is {verdict}", *rules_text(own)]))


def _bars(context: click.Context, option: click.Parameter, text: str) -> tuple[int, int]:
    match = re.fullmatch(r" *([1-9]\d{0,5}) *(?:[-–:] *([1-9]\d{0,5}) *)?", text)
    if not match or int(match[1]) > int(match[2] or match[1]):
        raise click.BadParameter(f"{text!r} is not a number of bars or a range, such as 8 or 4:16.")
    return int(match[1]), int(match[2] or match[1])


@click.command()
@click.option("--model", required=True, metavar="M", help="A grammar's name or file: pc+rhythm.")
@click.option(
    "--bars", default="8", callback=_bars, metavar="N|MIN:MAX", help="How long each is (8)."
)
@click.option("--count", type=click.IntRange(1), default=1, metavar="N", help="How many (1).")
@options.seed
@options.as_json
@click.pass_obj
def generate(
    registry: Registry, model: str, bars: tuple[int, int], count: int, seed: int, as_json: bool
) -> None:
    """Sample progressions with their trees."""
    drawn = musicgram.generate(options.load(model, registry), bars=bars, seed=seed)
    for number, one in enumerate(islice(drawn, count)):
        if as_json:
            click.echo(json_line(analysis_record(one, encoded=True)))
        else:
            click.echo("\n".join([""] * bool(number) + [str(one), "", *grid_lines(one.sequence)]))
