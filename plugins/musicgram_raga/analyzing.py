"""Asking the host's parser about a melody."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from musicgram import COUNT, DERIVATIONS, NoParseError, parse
from musicgram_raga.analysis import Analysis
from musicgram_raga.grammar import RagaGrammar
from musicgram_raga.melodies import Melody, MelodySource, read_melody
from musicgram_raga.mode_files import ModeSource
from musicgram_raga.steps import steps_of

_MOST_NAMED = 5
_LAST_RESORT = 10_000.0  # outweighs all other costs, so that the fewest notes are blamed


def analyze(
    source: MelodySource,
    mode: ModeSource,
    *,
    tonic: str | None = None,
    part: int | None = None,
    loose: bool = False,
) -> Analysis:
    """Return the best derivation of a melody. The arguments are those of `read_melody`.

    Parameters
    ----------
    loose
        Let a note stand as unexplained, where the mode has no parent for it or only a far-fetched
        one. A score that has no derivation is always analysed so, with a warning. A typed
        phrase raises `NoParseError`, which names the notes to blame.

    Examples
    --------
    >>> analyze("b3 b2 1", "multani").operations
    ['left neighbour', 'passing', 'initialize']
    """
    return next(derivations(source, mode, tonic=tonic, part=part, loose=loose))


def derivations(
    source: MelodySource,
    mode: ModeSource,
    *,
    tonic: str | None = None,
    part: int | None = None,
    loose: bool = False,
) -> Iterator[Analysis]:
    """Return all derivations of a melody, lazily, the best first. See `analyze`."""
    melody = read_melody(source, mode, tonic=tonic, part=part)
    if 0 not in melody.pitches:
        tonic_name = melody.mode.spell(0, melody.sargam)
        warning = f"There is no {tonic_name}, so the derivation starts from the most stable note."
        melody = replace(melody, warnings=(*melody.warnings, warning))
    found = _ranked(melody, loose)
    if best := next(found, None):
        return chain([best], found)
    if not melody.bars:
        raise _no_parse(next(_ranked(melody, loose=True, penalty=_LAST_RESORT)))
    warning = f"{melody.mode.name} cannot derive the whole melody, so some notes are unexplained."
    return _ranked(replace(melody, warnings=(*melody.warnings, warning)), loose=True)


def count(
    source: MelodySource, mode: ModeSource, *, tonic: str | None = None, part: int | None = None
) -> int:
    """Return the exact number of derivations of a melody.

    Examples
    --------
    >>> count("b3 b2 1", "multani"), count("1 b2", "multani")
    (4, 0)
    """
    melody = read_melody(source, mode, tonic=tonic, part=part)
    grammar = _grammar(melody, loose=False)
    return parse(grammar, grammar.transitions(melody.pitches), semiring=COUNT)


def _grammar(melody: Melody, loose: bool) -> RagaGrammar:
    mode, pitches = melody.mode, melody.pitches
    top = max(map(mode.level, pitches))
    roots = {0} if 0 in pitches else {pitch for pitch in pitches if mode.level(pitch) == top}
    return RagaGrammar(mode, roots, loose)


def _ranked(melody: Melody, loose: bool, penalty: float = 0) -> Iterator[Analysis]:
    grammar = _grammar(melody, loose)

    def weights(context: Any, outcome: Any) -> float:
        unexplained = context[0] == "edge" and outcome[0] == "unexplained"
        return grammar.weights(context, outcome) - (penalty if unexplained else 0)

    terminals = grammar.transitions(melody.pitches)
    for found in parse(grammar, terminals, semiring=DERIVATIONS, weights=weights):
        yield Analysis(melody, tuple(steps_of(found, melody.mode, melody.pitches)))


def _no_parse(loose: Analysis) -> NoParseError:
    melody = loose.melody
    places = [at for at, operation in enumerate(loose.operations) if operation == "unexplained"]
    names = [f"note {at + 1} ({melody.names[at]})" for at in places[:_MOST_NAMED]]
    more = f" and {len(places) - _MOST_NAMED} more" * (len(places) > _MOST_NAMED)
    return NoParseError(
        f"{melody.mode.name} allows no neighbour or passing note that explains "
        f"{', '.join(names)}{more}. Add --loose to analyse the rest.",
        *filter(None, [melody.source]),
    )
