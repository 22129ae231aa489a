"""The subcommands of ``musicgram raga``."""

from itertools import islice
from typing import Any

import click

lazy from musicgram.kit import check_output, each_input, extension, print_result, score_names, warn
lazy from musicgram_raga import analyzing, generating
lazy from musicgram_raga.analysis import FORMATS, Analysis
lazy from musicgram_raga.melodies import is_file, read_melody
lazy from musicgram_raga.mode_files import MODES, load_mode
lazy from musicgram_raga.modes import DIRECTIONS
lazy from musicgram_raga.text import mode_table

_mode = click.option(
    "--mode", "name", required=True, metavar="MODE",
    help="multani, dorian, blues, or a file that defines a mode.",
)  # fmt: skip
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")
_output = click.option(
    "-o", "--output", metavar="FILE", help="Write the graph (.svg, .png, .pdf), .json or .txt."
)


@click.group()
def raga() -> None:
    """Derive melodies as elaborations in a mode.

    \b
      musicgram raga analyze --mode multani "1 7, b3 b2 1"
      musicgram raga generate --mode multani --alap -o alap.svg
    """


@raga.command()
@click.argument("inputs", nargs=-1, required=True, metavar="MELODY...")
@_mode
@click.option(
    "--tonic", metavar="NOTE", help="A score's degree 1, such as D or D4 (its last note)."
)
@click.option("--part", type=click.IntRange(1), metavar="N", help="The part of a score, from 1.")
@click.option("--top", type=click.IntRange(1, 1000), metavar="K", help="Give the K best.")
@click.option("--count", is_flag=True, help="Also count all derivations.")
@click.option("--loose", is_flag=True, help="Let notes that the mode cannot explain stand.")
@_output
@_json
def analyze(
    inputs: tuple[str, ...], name: str, tonic: str | None, part: int | None, top: int | None,
    count: bool, loose: bool, output: str | None, as_json: bool,
) -> None:  # fmt: skip
    """Find the best derivation of a typed phrase, a .txt file of one, or a monophonic score.

    Type degrees (1 b3 #4) or sargam (S g M). A comma lowers by an octave, and an apostrophe raises.
    """
    inputs = tuple(score_names(inputs))
    if not any(is_file(one) or len(one.split()) > 1 for one in inputs):
        inputs = (" ".join(inputs),)  # one phrase, typed without quotes
    _check(output, len(inputs), name, *inputs)
    mode = load_mode(name)
    sources = [(one if is_file(one) else _shortened(one), one) for one in inputs]
    waiting = iter(sources)

    def work(label: str) -> None:
        melody = read_melody(next(waiting)[1], mode, tonic=tonic, part=part and part - 1)
        best, *others = found = [
            *islice(analyzing.derivations(melody, mode, loose=loose), top or 1)
        ]
        record: dict[str, Any] = best.to_dict() | {"source": label}
        texts = [f"{one}\n\nCost {one.cost:g}" for one in (best, *others)] if top else [str(best)]
        if top:
            keys = "cost", "notes", "steps"
            records = map(Analysis.to_dict, found)
            record["alternatives"] = [{key: own[key] for key in keys} for own in records]
        if count:
            record["derivations"] = total = analyzing.count(melody, mode)
            texts.append(f"{total:,} derivation{'s' * (total != 1)}")
        _give(best, record, "\n\n".join(texts) + "\n" * (len(inputs) > 1), output, as_json)
        for warning in best.melody.warnings:
            warn(warning, label)

    each_input([label for label, _ in sources], work, as_json)


@raga.command()
@_mode
@click.option("--alap", is_flag=True, help="Elaborate the spine 1 5 1' 5 1 of an ālāp.")
@click.option("--notes", type=click.IntRange(1), metavar="N", help="How long (8; an ālāp 48).")
@click.option("--count", type=click.IntRange(1, 10_000), default=1, metavar="K", help="How many.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="S", help="The random seed (0).")
@click.option("--sargam", is_flag=True, help="Write sargam letters.")
@_output
@_json
def generate(
    name: str, alap: bool, notes: int | None, count: int, seed: int, sargam: bool,
    output: str | None, as_json: bool,
) -> None:  # fmt: skip
    """Sample phrases, or an ālāp, from the grammar of a mode."""
    _check(output, count, name)
    sample = generating.alap if alap else generating.generate
    for one in sample(name, *filter(None, [notes]), count=count, seed=seed, sargam=sargam):
        _give(one, one.to_dict(), str(one.melody), output, as_json)


@raga.command()
@click.argument("names", nargs=-1, metavar="[MODE]...")
@_json
def modes(names: tuple[str, ...], as_json: bool) -> None:
    """Show the levels, directions and neighbours of modes. By default, the built-in ones."""
    for at, mode in enumerate(map(load_mode, names or MODES)):
        degrees = [
            {
                "degree": str(degree),
                "level": level,
                "direction": DIRECTIONS[way],
                "neighbours": mode.neighbours(str(degree)),
            }
            for degree, level, way in zip(mode.degrees, mode.levels, mode.directions, strict=True)
        ]
        text = "\n" * bool(at) + mode_table(mode)
        print_result({"mode": mode.name, "degrees": degrees}, text, as_json)


def _shortened(phrase: str) -> str:
    """Return how errors name a typed phrase."""
    words = " ".join(phrase.split())
    return f'"{words if len(words) <= 40 else f"{words[:39]}…"}"'


def _check(output: str | None, results: int, *inputs: str) -> None:
    if output is not None:
        if results > 1:
            raise click.UsageError("-o writes one melody. Give one, or use --json.")
        extension(output, FORMATS)
        check_output(output, *inputs)


def _give(
    analysis: Analysis, record: dict[str, Any], text: str, output: str | None, as_json: bool
) -> None:
    if output is not None:
        text = f"Wrote {analysis.write(output)}"
    print_result(record, text, as_json)
