"""The subcommand ``chordtones``. Its imports wait, so that ``--help`` is quick."""

from collections.abc import Callable, Sequence

import click

lazy import musicgram_chordtones as plugin
lazy from musicgram import MusicgramError
lazy from musicgram.kit import check_output, each_input, each_score, extension, print_result, warn
lazy from musicgram_chordtones.results import Result

_CORPUS = click.argument("corpus", nargs=-1, required=True)
_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")


def _output[F: Callable[..., None]](words: str) -> Callable[[F], F]:
    return click.option("-o", "--output", "outputs", multiple=True, metavar="FILE", help=words)


@click.group()
def chordtones() -> None:
    """Tell chord tones from ornaments.

    \b
      musicgram chordtones label example:blues -o blues.html
      musicgram chordtones fit my-corpus -o mine.json

    A CORPUS is a folder of DCML tables, or lead sheets or a folder of them.
    """


@chordtones.command()
@click.argument("scores", nargs=-1, required=True, metavar="SCORE...")
@click.option("--profiles", default="mozart", metavar="FILE", help="Saved profiles (mozart).")
@click.option("--all", "all_notes", is_flag=True, help="Label every note, not just the melody.")
@_output("Write .musicxml, .html, .svg, .png, .pdf or .json. {name} stands for the score's.")
@_JSON
def label(
    scores: Sequence[str], profiles: str, all_notes: bool, outputs: Sequence[str], as_json: bool
) -> None:
    """Give each melody note its probability of being a chord tone.

    Where a score has no chord symbols, its chords are inferred from its notes.
    """
    for output in outputs:
        extension(output, plugin.Labelling.formats)
    known = plugin.load_profiles(profiles)

    def work(source: str, paths: list[str]) -> None:
        result = plugin.label(source, profiles=known, all_notes=all_notes)
        for warning in () if as_json else result.warnings:
            warn(warning, source)
        _deliver(result, paths, as_json)

    each_score(scores, outputs, work, as_json, [profiles])


@chordtones.command()
@_CORPUS
@_output("Save the profiles as .json, or plot them as .svg, .png or .pdf. Can be repeated.")
@_JSON
def fit(corpus: Sequence[str], outputs: Sequence[str], as_json: bool) -> None:
    """Learn each chord type's profiles of chord tones and ornaments."""
    _run(lambda: plugin.fit(corpus), corpus, outputs, as_json)


@chordtones.command()
@click.argument("profiles", default="mozart")
@click.option("--type", "names", multiple=True, help="Only this chord type. Can be repeated.")
@_output("Plot the profiles as .svg, .png or .pdf.")
@_JSON
def show(profiles: str, names: Sequence[str], outputs: Sequence[str], as_json: bool) -> None:
    """List or plot saved profiles, by default the shipped ones."""

    def chosen() -> Result:
        known = plugin.load_profiles(profiles)
        return plugin.Profiles(tuple(known[name] for name in names)) if names else known

    _run(chosen, [profiles], outputs, as_json)


@chordtones.command()
@_CORPUS
@click.option("--least", default=30, metavar="N", help="Leave out types with fewer chords (30).")
@_output("Plot the best model as .svg, .png or .pdf, or write .json.")
@_JSON
def compare(corpus: Sequence[str], least: int, outputs: Sequence[str], as_json: bool) -> None:
    """Find which chord types are ornamented equally often."""
    _run(lambda: plugin.compare(corpus, least=least), corpus, outputs, as_json)


@chordtones.command()
@_CORPUS
@click.option("--cv", type=click.IntRange(2), default=10, metavar="K", help="Folds (10).")
@click.option("--seed", default=0, metavar="S", help="Deals the pieces into folds (0).")
@_output("Plot the accuracies as .svg, .png or .pdf, or write .json.")
@_JSON
def evaluate(
    corpus: Sequence[str], cv: int, seed: int, outputs: Sequence[str], as_json: bool
) -> None:
    """Predict the chord types of held-out pieces, beside template matching."""
    _run(lambda: plugin.evaluate(corpus, folds=cv, seed=seed), corpus, outputs, as_json)


def _run(
    work: Callable[[], Result], inputs: Sequence[str], outputs: Sequence[str], as_json: bool
) -> None:
    for output in outputs:
        extension(output, Result.formats)
        check_output(output, *inputs)

    def whole(_: str) -> None:
        try:
            _deliver(work(), outputs, as_json)
        except MusicgramError as error:
            error.places = error.places or [inputs[0]]
            raise

    each_input([""], whole, as_json)


def _deliver(result: Result, paths: Sequence[str], as_json: bool) -> None:
    wrote = [f"Wrote {result.write(path)}" for path in paths]
    for record in result.records() if as_json else [{}]:
        print_result(record, "" if as_json else "\n".join(wrote) or str(result), as_json)
