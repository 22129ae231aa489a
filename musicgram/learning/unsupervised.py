"""Learning a grammar's choices from tunes without trees (Harasim 2020, chapter 10)."""

import math
import os
from collections.abc import Sequence

from musicgram.errors import InputError, ModelError, located
from musicgram.files import PathLike
from musicgram.grammar.base import terminals_of
from musicgram.importers.corpora import read_mixed
from musicgram.learning.grammar_model import GrammarModel
from musicgram.learning.supervised import derivable
from musicgram.learning.variational import Induction, Learner, Progress
from musicgram.music.sequence import as_written, to_sequence
from musicgram.music.sheet import LeadSheet
from musicgram.music.tune import Tune, fingerprint
from musicgram.parsing.charts.engine import expect
from musicgram.parsing.parser import Parser
from musicgram.registry import Registry


def induce(
    corpus: Sequence[Tune | LeadSheet] | PathLike,
    design: GrammarModel,
    settings: Induction,
    registry: Registry | None = None,
    progress: Progress | None = None,
) -> GrammarModel:
    """Return `design` trained on the shortest tunes of `corpus` that have no tree.

    How to close an ending is itself learned from labels. So an ending that the corpus does not
    give stays as it is written, unless the grammar then has no tree.
    """
    places = []
    if isinstance(corpus, str | os.PathLike):
        places, corpus = [str(corpus)], read_mixed(corpus, registry)
    if not corpus:
        raise InputError("there are no tunes to learn from.", *places)
    trees = [tune for tune in corpus if isinstance(tune, Tune)]
    sheets = [tune for tune in corpus if isinstance(tune, LeadSheet)]
    warnings = []
    if not settings.with_trees:
        if not sheets:
            warnings.append("Every tune has a tree, so their chords are used and their trees not.")
        sheets, trees = sheets or [tune.sheet for tune in trees], []
    sheets.sort(key=lambda sheet: len(sheet.chords))
    sheets = sheets[: settings.tunes]

    grammar = design.grammar
    parser = Parser(grammar, lambda *_: -10.0)  # any weight tells what can be derived
    expect(sum(len(sheet.chords) ** 2 for sheet in sheets))
    plans, used = [], []
    for sheet in sheets:
        with located(sheet.source, sheet.title):
            for keep in dict.fromkeys([sheet.turnaround is None, False]):
                sequence = to_sequence(sheet, keep=keep)
                plan = parser.plan(terminals_of(grammar, sequence))
                if parser.total(plan) > -math.inf:
                    plans.append(plan)
                    used.append(sequence)
                    break
    if len(used) < len(sheets):
        left_out = f"{len(sheets) - len(used)} of the {len(sheets)} tunes"
        warnings.append(f"'{design.name}' has no tree for {left_out}, so they are left out.")
    for sheet, tree in trees:
        plans += [part.plan for part in derivable(parser, terminals_of(grammar, sheet), tree)]
        used.append(sheet)
    if not plans:
        raise ModelError(f"'{design.name}' has no tree for any tune. Analyse one to see why.")

    runs = Learner(design.factors, plans).runs(settings, range(len(plans)), progress)
    trained = design.with_counts(max(runs, key=lambda run: run.bound).counts)
    trained.bounds, trained.warnings = [run.bound for run in runs], tuple(warnings)
    trained.seen = frozenset(fingerprint(as_written(sequence)) for sequence in used)
    trained.tunes, trained.learned_from = len(used), "both" if trees else "chords"
    return trained
