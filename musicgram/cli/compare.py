"""The subcommand that sets two analyses side by side."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import click

import musicgram
from musicgram.cli import options
from musicgram.cli.console import warn
from musicgram.cli.inputs import Inputs, changed, takes_inputs
from musicgram.files import check_target, identities
lazy from musicgram.analysis import View
lazy from musicgram.rendering.records import json_line


@click.command()
@takes_inputs
@click.option(
    "--model", "models", multiple=True, metavar="M",
    help="The model. Give it twice to analyse A with one and B with the other.",
)  # fmt: skip
@options.groups
@options.depends
@options.reference
@click.option(
    "--alternative", type=click.IntRange(1, 1000), metavar="K",
    help="Let B be the K-th most probable tree.",
)  # fmt: skip
@click.option("-o", "--output", metavar="FILE", help="Draw both: a .svg, .png or .pdf file.")
@options.view
def compare(
    inputs: Inputs,
    models: Sequence[str],
    groups: Sequence[tuple[int, int]],
    depends: Sequence[tuple[int, int]],
    reference: bool,
    alternative: int | None,
    output: str | None,
    view: View,
) -> None:
    """Show where two analyses differ, or what two tunes share.

    Name two tunes or saved analyses, A and B. Or name one, and let B differ by a second --model,
    or by --group, --depends or --alternative, which hold for B alone. If that one has a tree of
    its own, A is that tree and B the model's.
    """
    readings = [one for _, one in islice(inputs.pieces(reference=reference, eager=True), 3)]
    for reading in readings:
        if isinstance(reading, musicgram.MusicgramError):
            raise reading
    sheets = [
        changed(one, inputs.changes) for one in readings if isinstance(one, musicgram.LeadSheet)
    ]
    if len(sheets) > 2 or len(models) > 2:
        raise click.UsageError("There are more than two tunes or models. Name two, or a --tune.")
    own = len(sheets) == 1 and len(models) < 2 and sheets[0].findings is not None
    if len(sheets) == 1 and len(models) < 2 and not (groups or depends or alternative or own):
        raise click.UsageError("There is only one analysis. Name a second tune or --model.")
    if output:
        check_target(output, identities([*inputs.files, *options.sources(inputs.registry, models)]))
    first, second = (options.load(models[i], inputs.registry) if models else None for i in (0, -1))
    if own and not alternative:
        first, second = None, second or options.load(None, inputs.registry)
    other = sheets[-1]
    if own and not (groups or depends or alternative):
        other = replace(other, findings=None)  # without the corrections that it was saved with
    both = [
        musicgram.analyze(sheets[0], first, registry=inputs.registry),
        musicgram.analyze(
            other,
            second,
            top=alternative or 0,
            groups=groups,
            depends=depends,
            registry=inputs.registry,
        ),
    ]
    if len(models) == 2:  # two saved models of one design have the same name
        both = [replace(one, model=model) for one, model in zip(both, models, strict=True)]
    if alternative:
        both[1] = both[1].alternative(alternative - 1)
    comparison = musicgram.compare(*both)
    if output:
        comparison.write(output, view=view)
    if inputs.as_json:
        click.echo(json_line(comparison.to_dict()))
        return
    click.echo(f"Wrote {output}" if output else str(comparison))
    for one in both[: len(sheets)]:
        for warning in one.warnings:
            warn(warning, one.sequence.source)
