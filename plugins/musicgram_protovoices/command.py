"""The subcommands of ``musicgram protovoices``. Their imports wait, so that ``--help`` is quick."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import musicgram_protovoices as pv
lazy from musicgram import OutputError
lazy from musicgram.kit import (
    check_output,
    columns,
    each_input,
    each_score,
    print_result,
    progress_bar,
    warn,
)
lazy from musicgram_protovoices.analysis import analysis_files, read_valid
lazy from musicgram_protovoices.views.files import kind_of
lazy from musicgram_protovoices.views.text import record

_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")
_seed = click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="The seed (0).")
_analyses = click.argument("names", nargs=-1, required=True, metavar="ANALYSIS...")
_FORMATS = ".analysis.json, .svg, .png, .pdf, .tex, .html or .musicxml"


@click.group()
def protovoices() -> None:
    """Explain every note of a piece as an ornament of a simpler one.

    PIECE is a .piece.json or a score. ANALYSIS is an .analysis.json, or a folder of them.
    """


@protovoices.command()
@click.argument("names", nargs=-1, required=True, metavar="PIECE...")
@click.option(
    "-o", "--output", metavar="FILE", help=f"{_FORMATS}. {{name}} stands for each input's name."
)
@click.option("--model", metavar="FILE|random", help="A parser from 'train --parser', or chance.")
@_seed
@_json
def analyze(
    names: Sequence[str], output: str | None, model: str | None, seed: int, as_json: bool
) -> None:
    """Find a derivation of each piece."""
    if output:
        kind_of(output)
    parser = model if model == "random" else pv.ParserModel.load(model)

    def work(name: str, paths: list[str]) -> None:
        for path in paths:
            _check_replaceable(path)
        with progress_bar("Searching") as progress:
            analysis = pv.analyze(name, parser, seed=seed, progress=progress)
        _deliver(analysis, next(iter(paths), None), as_json)

    each_score(names, [output] if output else [], work, as_json, [model])


@protovoices.command()
@_analyses
@_json
def check(names: Sequence[str], as_json: bool) -> None:
    """Replay derivations, and name the first step that is wrong."""
    verdicts = []

    def work(name: str) -> None:
        verdicts.append(verdict := pv.check(name))
        state = "invalid" if not verdict.valid else "incomplete"
        text = f"{state}: {verdict.fault}" if verdict.fault else "valid and complete"
        print_result({"source": name, **verdict._asdict()}, f"{name}: {text}", as_json)

    each_input(_files(names), work, as_json)
    if any(verdict.fault for verdict in verdicts):
        raise click.exceptions.Exit(1)


@protovoices.command()
@click.argument("name", metavar="PIECE")
@click.option(
    "--restrict", multiple=True, metavar="NAME",
    type=click.Choice(["no-repeat-split", "right-branching", "split-first"], False),
    help="no-repeat-split, right-branching or split-first. Can be repeated.",
)  # fmt: skip
@_json
def count(name: str, restrict: Sequence[str], as_json: bool) -> None:
    """Count all derivations of a few slices."""

    def work(name: str) -> None:
        total = pv.count(name, restrict)
        found = {"source": name, "restrictions": sorted(set(restrict)), "derivations": total}
        print_result(found, f"{total:,} derivation{'s' * (total != 1)}", as_json)

    each_input([name], work, as_json)


@protovoices.command()
@click.argument("name", metavar="ANALYSIS")
@click.option("-o", "--output", required=True, metavar="FILE", help=f"{_FORMATS}.")
@click.option(
    "--level", type=int, metavar="N",
    help="For MusicXML: 0 is the top, -1 the surface. {level} in FILE writes every level.",
)  # fmt: skip
@_json
def draw(name: str, output: str, level: int | None, as_json: bool) -> None:
    """Draw an analysis, or write a level of its reduction."""
    if kind_of(output) != "musicxml" and (level is not None or "{level}" in output):
        raise click.UsageError("Only .musicxml holds a single level.")

    def work(name: str) -> None:
        _check_replaceable(output)
        analysis, every = pv.read_analysis(name), "{level}" in output and level is None
        levels = range(len(analysis.levels)) if every else [-1 if level is None else level]
        paths = [analysis.write(output.replace("{level}", str(n)), level=n) for n in levels]
        if not analysis.verdict.valid:
            warn(f"{analysis.verdict.fault}.", name)
        found = {"source": name, "levels": len(analysis.levels), "written": list(map(str, paths))}
        print_result(found, "\n".join(f"Wrote {path}" for path in paths), as_json)

    each_input([name], work, as_json)


@protovoices.command()
@_analyses
@click.option("-o", "--output", metavar="FILE", help="Where to save the model.")
@click.option("--parser", is_flag=True, help="Train the parser of 'analyze' instead.")
@_seed
@_json
def train(names: Sequence[str], output: str | None, parser: bool, seed: int, as_json: bool) -> None:
    """Train the Bayesian model, and print its posteriors."""
    files, lines = _files(names), []
    if parser and not output:
        raise click.UsageError("Name a file for the parser, with -o.")
    if output:
        check_output(output, *files)
    found: dict[str, Any] = {"analyses": len(files), "output": output}
    model = pv.ParserModel.train(files, seed=seed) if parser else pv.BayesModel.train(files)
    if isinstance(model, pv.BayesModel):
        found["posteriors"] = model.posteriors
        for name, own in model.posteriors.items():
            lines.append(f"{name:30} {'Beta' if len(own) == 2 else 'Dirichlet'}{tuple(own)}")
    if output:
        lines.append(f"Wrote {model.save(output)}")
    print_result(found, "\n".join(lines), as_json)


@protovoices.command()
@_analyses
@click.option("--model", metavar="FILE|prior", help="A model from 'train', or the flat prior.")
@click.option("--cv", type=click.Choice(["loo"]), help="Train on all the other pieces instead.")
@_json
def score(names: Sequence[str], model: str | None, cv: str | None, as_json: bool) -> None:
    """Give the log-probability of derivations under the Bayesian model."""
    if model and cv:
        raise click.UsageError("--cv trains its own models, so it takes no --model.")
    files, rows = _files(names), []
    bayes = pv.BayesModel() if cv or model == "prior" else pv.BayesModel.load(model)
    left_out = dict(zip(files, pv.leave_one_out(files), strict=True)) if cv else {}

    def show(what: dict[str, Any], label: str, notes: int, total: float) -> None:
        found = what | {"notes": notes, "log_probability": total, "per_note": total / notes}
        print_result(found, f"{label}: {total:.4f} nats, {total / notes:.4f} a note", as_json)

    def work(name: str) -> None:
        analysis = read_valid(name, complete=True)
        total = left_out[name] if cv else bayes.log_probability(analysis)
        rows.append((sum(map(len, analysis.piece.notes)), total))
        show({"source": name}, name, *rows[-1])
        if analysis.piece.fingerprint in bayes.seen:
            warn("the model was trained on this piece. For a fair figure, use --cv loo.", name)

    each_input(files, work, as_json)
    if len(rows) > 1:
        show({"analyses": len(rows)}, f"All {len(rows)}", *map(sum, zip(*rows, strict=True)))


@protovoices.command()
@click.option("-o", "--output", metavar="FILE", help=f"{_FORMATS}.")
@click.option("--model", metavar="FILE|prior", help="A model from 'train', or the flat prior.")
@click.option("--shortest", type=click.IntRange(1, 200), default=4, help="In slices (4).")
@click.option("--longest", type=click.IntRange(1, 200), default=32, help="In slices (32).")
@_seed
@_json
def generate(
    output: str | None, model: str | None, shortest: int, longest: int, seed: int, as_json: bool
) -> None:
    """Sample a new piece, with its derivation, from the Bayesian model."""
    if shortest > longest:
        raise click.UsageError(f"--shortest is more than --longest, which is {longest}.")
    if output:
        check_output(output, *filter(None, [model]))
        _check_replaceable(output)
    bayes = pv.BayesModel() if model == "prior" else pv.BayesModel.load(model)
    _deliver(bayes.generate(seed=seed, shortest=shortest, longest=longest), output, as_json)


@protovoices.command()
@click.argument("names", nargs=-1, required=True, metavar="FOLDER")
@click.option("--model", metavar="FILE|random", help="Score this parser as it is, or chance.")
@_seed
@_json
def evaluate(names: Sequence[str], model: str | None, seed: int, as_json: bool) -> None:
    """Compare the parser's links with those of analyses, leaving one piece out at a time."""
    with progress_bar("Evaluating") as progress:
        result = pv.evaluate(names, model, seed=seed, progress=progress)
    rows = [["piece", "link F1", "baseline"]]
    for title, own in (*result.pieces, ("mean", result.scores)):
        rows.append([title, *(f"{value:.3f}" for value in own.values())])
    pieces = [{"title": title, "scores": own} for title, own in result.pieces]
    print_result({"scores": result.scores, "pieces": pieces}, columns(rows, "<>>"), as_json)


def _files(names: Sequence[str]) -> list[str]:
    return list(map(str, analysis_files(names)))


def _deliver(analysis: pv.Analysis, target: str | None, as_json: bool) -> None:
    text = f"Wrote {analysis.write(target)}" if target else analysis.text()
    print_result(record(analysis) if as_json else {}, text, as_json)


def _check_replaceable(path: str) -> None:
    """Keep what a person may have made or corrected. The annotation tool saves without our key."""
    if kind_of(path) == "json" and Path(path).is_file():
        content = Path(path).read_bytes()
        if content.strip() and b'"musicgram"' not in content:
            cause = "this holds other work, perhaps your own. Remove it, or move it."
            raise OutputError(cause, path)
