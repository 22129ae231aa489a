"""The subcommands that work tune by tune. Their imports wait, so that ``--help`` is quick."""

from collections.abc import Sequence
from typing import Any

import click

import musicgram
from musicgram.cli import options
from musicgram.cli.inputs import Inputs, takes_inputs
from musicgram.files import identities
lazy from musicgram import LeadSheet
lazy from musicgram.analysis import View
lazy from musicgram.cli.ledger import stamp
lazy from musicgram.cli.outputs import Outputs, export
lazy from musicgram.cli.streaming import Result, Tunes
lazy from musicgram.music.sequence import to_sequence
lazy from musicgram.rendering.answers import answer_text, plain_answer
lazy from musicgram.rendering.differences import reductions_text
lazy from musicgram.rendering.records import (
    analysis_record,
    json_line,
    reductions_record,
    sheet_record,
    value_line,
)
lazy from musicgram.rendering.terminal import grid_text
lazy from musicgram.sharing.jobs import Jobs


@click.command()
@takes_inputs
@options.jobs_options
def read(inputs: Inputs, jobs: Jobs) -> None:
    """Show what is read, as the grid of bars played.

    An INPUT is a file, a folder, example:NAME, or - for standard input.
    """
    as_json = inputs.as_json

    def work(sheet: LeadSheet) -> Result:
        text = json_line(sheet_record(sheet)) if as_json else grid_text(sheet)
        return Result(text, sheet.warnings)

    Tunes(inputs).each(work, jobs, parsing=False)


@click.command()
@takes_inputs
@options.model
@click.option(
    "-o", "--output", metavar="FILE",
    help="Write a file: .svg .png .pdf .html .json .musicxml .mxl .tex .dot .graphml .conllu .csv "
    ".qtree .treebank.json or .txt. For several tunes, put {name} in its name.",
)  # fmt: skip
@options.view
@click.option(
    "--top", type=click.IntRange(1, 1000), metavar="K", help="Also give the K most probable trees."
)
@options.groups
@options.depends
@click.option("--reductions", is_flag=True, help="Also give the chart at each level of the tree.")
@click.option("--level", type=click.IntRange(0), metavar="N", help="Give only this reduction.")
@click.option("--tree", metavar="FILE", help="Take the tree from a qtree or a saved analysis.")
@options.reference
@options.cyclic
@options.design
@options.jobs_options
@click.option("--skip-done", is_flag=True, help="Keep the files that an earlier run has written.")
def analyze(
    inputs: Inputs,
    model: str | None,
    output: str | None,
    view: View,
    top: int | None,
    groups: Sequence[tuple[int, int]],
    depends: Sequence[tuple[int, int]],
    reductions: bool,
    level: int | None,
    tree: str | None,
    reference: bool,
    cyclic: bool,
    design: dict[str, Any],
    jobs: Jobs,
    skip_done: bool,
) -> None:
    """Find the tree and the dependencies of each tune.

    An INPUT is a file, a folder, example:NAME, or - for standard input.
    """
    if level and top:
        raise click.UsageError("A reduction has no alternatives. Drop --level or --top.")
    if skip_done and output is None:
        raise click.UsageError("--skip-done needs a file for each tune: -o 'out/{name}.json'.")
    registry, as_json = inputs.registry, inputs.as_json
    # Without a model, a saved analysis keeps its own tree.
    loaded = options.load(model, registry, **design) if model or design else None
    asked: dict[str, Any] = {"top": top or 0, "groups": groups, "depends": depends}
    asked |= {"cyclic": cyclic, "tree": tree}
    tunes, outputs = Tunes(inputs, reference, skip_done), None
    if output is not None:
        others = [*options.sources(registry, [model]), tree or ""]
        stamps = [*map(stamp, others)]
        settings = (
            model,
            stamps,
            design,
            asked,
            level,
            view,
            reference,
            inputs.changes,
            inputs.titles,
        )
        protected = identities([*inputs.files, *others])
        outputs = Outputs(
            output, registry, protected, settings, several=tunes.several, skipping=skip_done
        )

    def work(sheet: LeadSheet) -> Result:
        analysis = musicgram.analyze(sheet, loaded, **asked, registry=registry)
        analysis = analysis.reduction(level or 0)
        made = None if output is None else export(analysis, output, view)
        if as_json:
            more = reductions_record(analysis) if reductions else {}
            return Result(json_line(analysis_record(analysis, encoded=True) | more), (), made)
        text = "" if made else str(analysis)
        text += f"\n\n{reductions_text(analysis)}" if reductions else ""
        return Result(text, analysis.warnings, made)

    tunes.each(work, None if tree else jobs, outputs)  # a worker may not have the tree's file


@click.command()
@takes_inputs
@options.model
@click.option(
    "--semiring", default="inside", show_default=True, metavar="NAME", help="The question."
)
@click.option(
    "--top", type=click.IntRange(1, 1000), default=10, metavar="K",
    help="How many trees to give, for k-best, derivations or samples (10).",
)  # fmt: skip
@options.seed
@options.cyclic
@options.design
@options.jobs_options
def parse(
    inputs: Inputs,
    model: str | None,
    semiring: str,
    top: int,
    seed: int,
    cyclic: bool,
    design: dict[str, Any],
    jobs: Jobs,
) -> None:
    """Count a tune's trees, sum them, or ask another semiring.

    An INPUT is a file, a folder, example:NAME, or - for standard input.
    """
    registry, as_json = inputs.registry, inputs.as_json
    registry.get("semiring", semiring)  # a wrong name is refused before any work
    loaded = options.load(model, registry, **design)

    def work(sheet: LeadSheet) -> Result:
        chosen = registry.get("semiring", semiring)
        chosen = musicgram.sampling(seed) if semiring.lower() == "samples" else chosen
        sheet = to_sequence(sheet, keep=cyclic)
        try:
            value = plain_answer(loaded.parse(sheet, chosen, cyclic=cyclic), sheet, top)
        except musicgram.NoParseError:
            loaded.predict(sheet)  # raises, and names the gap
            raise
        if isinstance(value, list) and not value:
            loaded.predict(sheet)
        if as_json:
            return Result(value_line(sheet, loaded.name, semiring.lower(), value))
        return Result(answer_text(sheet.title or sheet.source, value), sheet.warnings)

    Tunes(inputs).each(work, jobs)
