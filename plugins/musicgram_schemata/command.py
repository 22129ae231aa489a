"""The subcommand ``schemata``. Its imports wait, so that ``--help`` is quick."""

lazy from pathlib import Path

import click

lazy from musicgram.kit import check_output, each_score, extension, print_result, progress_bar
lazy from musicgram_schemata.evaluation import evaluate
lazy from musicgram_schemata.findings import FORMATS, find
lazy from musicgram_schemata.model import SchemaModel
lazy from musicgram_schemata.schemas import chosen, lexicon
lazy from musicgram_schemata.training import train

_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")
_lexicon = click.option(
    "--lexicon", "files", multiple=True, metavar="FILE", help="Add the schemata in this file."
)
_seed = click.option(
    "--seed", type=click.IntRange(0), default=0, help="Draws the false matches to learn from (0)."
)


@click.group()
def schemata() -> None:
    """Find galant voice-leading schemata in a score."""


@schemata.command("find")
@click.argument("scores", nargs=-1, required=True, metavar="SCORE...")
@click.option(
    "-o", "--output", metavar="FILE",
    help="Write the coloured score (.musicxml, .html) or a picture (.svg, .png, .pdf). "
    "{name} stands for the score's.",
)  # fmt: skip
@click.option("--schema", "names", multiple=True, metavar="NAME", help="Only this schema.")
@_lexicon
@click.option(
    "--min-probability", type=click.FloatRange(0, 1), default=0.25, metavar="P",
    help="Leave out findings that are less likely (0.25).",
)  # fmt: skip
@click.option("--model", metavar="FILE", help="A model from 'train', in place of the shipped one.")
@_json
def find_command(
    scores: tuple[str, ...],
    output: str | None,
    names: tuple[str, ...],
    files: tuple[str, ...],
    min_probability: float,
    model: str | None,
    as_json: bool,
) -> None:
    """List the schemata in scores, with their bars, notes and probabilities.

    SCORE is MusicXML, Humdrum **kern or ABC, or a folder of them.
    """
    if output is not None:
        extension(output, FORMATS)
    wanted, judge, gap = chosen(names, lexicon(*files)), SchemaModel.load(model), ""

    def work(name: str, paths: list[str]) -> None:
        nonlocal gap
        found = find(name, wanted, model=judge, min_probability=min_probability)
        for path in paths:
            found.write(path)
        print_result(found.record(), f"{gap}{found}", as_json)
        gap = "\n"

    each_score(scores, [output] if output else [], work, as_json, [*files, model])


@schemata.command("list")
@_lexicon
@_json
def list_command(files: tuple[str, ...], as_json: bool) -> None:
    """Print the lexicon, in the form in which you add to it."""
    for schema in lexicon(*files):
        print_result({"schema": schema.name, "voices": schema.voices}, str(schema), as_json)


@schemata.command("train")
@click.argument("folder")
@click.option("-o", "--output", required=True, metavar="FILE", help="Where to save the model.")
@_lexicon
@_seed
@_json
def train_command(
    folder: str, output: str, files: tuple[str, ...], seed: int, as_json: bool
) -> None:
    """Learn a model from labelled scores.

    FOLDER holds musicxml/ and annotations/, as the DCML's schema annotation data does.
    """
    layout = ("musicxml/*", "notelist/*", "annotations/*/*", "groups/*/*")
    check_output(output, *files, *(path for part in layout for path in Path(folder).glob(part)))
    with progress_bar("Training") as progress:
        model = train(folder, lexicon(*files), seed=seed, progress=progress)
    model.write(output)
    text = f"Learned {len(model.variants)} variants, and saved the model as {output}"
    print_result({"model": output, "variants": len(model.variants)}, text, as_json)


@schemata.command("evaluate")
@click.argument("folder")
@click.option("--folds", type=click.IntRange(3), default=5, help="Folds of whole works (5).")
@_lexicon
@_seed
@_json
def evaluate_command(
    folder: str, folds: int, files: tuple[str, ...], seed: int, as_json: bool
) -> None:
    """Cross-validate on labelled scores, beside the classifier of Finkensiep's thesis.

    FOLDER holds musicxml/, annotations/, groups/ and notelist/: the DCML's schema data.
    """
    with progress_bar("Evaluating") as progress:
        outcome = evaluate(folder, lexicon(*files), folds=folds, seed=seed, progress=progress)
    print_result(outcome.record(), str(outcome), as_json)
