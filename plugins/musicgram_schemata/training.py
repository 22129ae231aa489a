"""Learning a model from labelled scores."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

import msgspec
import numpy as np

from musicgram import InputError
from musicgram.kit import PathLike
from musicgram_schemata.corpus import Labels, Piece, annotated, read_piece
from musicgram_schemata.features import describe
from musicgram_schemata.matcher import Matcher
from musicgram_schemata.model import SchemaModel
from musicgram_schemata.regression import Examples, plain_regression, regression
from musicgram_schemata.schemas import Schema, lexicon
from musicgram_schemata.search import Peak, peaks, spans
from musicgram_schemata.surface import Flags, Floats, Ints

type Progress = Callable[[float], None]
type Verdict = tuple[float, bool]
"""The score of a finding, and whether it is right."""

FLOOR = -6.0
"""Findings that score less are too unlikely to bear on the calibration or on a score."""

# The standard deviations of the weights' priors
_SHARED, _FAMILY, _BIAS, _OWN_BIAS = 0.1, 0.07, 3.0, 0.2


def train(
    folder: PathLike,
    schemata: Sequence[Schema] | None = None,
    *,
    seed: int = 0,
    progress: Progress = lambda share: None,
) -> SchemaModel:
    """Learn a model from a folder of labelled scores.

    Parameters
    ----------
    schemata
        Those whose labels are read, by default the whole `lexicon`.
    seed
        It draws the false matches that are learned from.
    progress
        It is told what share of the work is done.
    """
    study = Study(folder, schemata, seed, lambda share: progress(share / 2))
    folds = study.folds(5, least=2)
    models = [fit(one for one in study.pieces if one not in fold) for fold in folds]
    verdicts: list[Verdict] = []
    for done, (fold, model) in enumerate(zip(folds, models, strict=True), 1):
        verdicts += [verdict for one in fold for verdict in one.verdicts([model])[0]]
        progress((1 + done / len(folds)) / 2)
    return calibrated(fit(study.pieces), verdicts)


class Searched:
    """A labelled piece with its matches, and some of them as examples to learn from."""

    def __init__(self, piece: Piece, schemata: Sequence[Schema], seed: int) -> None:
        self.piece = piece
        self.matches: list[tuple[Schema, Ints]] = []
        self.examples: list[tuple[Schema, Examples]] = []
        self.names: list[str] = []
        self.matched = 0
        """How many of its instances are among the matches, note for note."""
        matcher, random = Matcher(piece.surface), np.random.default_rng(seed)
        families = {schema.family for schema in piece.labels}
        for schema in (schema for schema in schemata if schema.family in families):
            blocks = list(matcher.matches(schema))
            self.matches += [(schema, notes.astype(np.int32)) for notes, _ in blocks]
            if blocks and schema in piece.labels:
                notes, costs = map(np.concatenate, zip(*blocks, strict=True))
                self._sample(schema, notes, costs, random)

    def verdicts(self, models: Sequence[SchemaModel]) -> list[list[Verdict]]:
        """Return what each model finds of the variants that the piece is labelled for."""
        found = peaks(self.piece.surface, self.matches, models, FLOOR)
        return [list(self._judged(own)) for own in found]

    def _judged(self, found: Iterable[Peak]) -> Iterator[Verdict]:
        """A finding is right if it overlaps an instance of its variant that no better one has."""
        unclaimed = {
            schema: list(zip(*spans(self.piece.surface, labels.instances), strict=True))
            for schema, labels in self.piece.labels.items()
        }
        for score, first, last, schema, _ in found:
            if (own := unclaimed.get(schema)) is not None:
                met = next((span for span in own if first < span[1] and span[0] < last), None)
                if met:
                    own.remove(met)
                yield score, met is not None

    def _sample(
        self, schema: Schema, notes: Ints, costs: Floats, random: np.random.Generator
    ) -> None:
        """Take the matches that are nearly an instance as true, and some far from any as false."""
        labels = self.piece.labels[schema]
        weight = np.zeros(len(notes))
        for instance in labels.instances:
            shared = (notes == instance).mean((1, 2))
            self.matched += bool(shared.max() == 1)
            likeness = (shared >= 0.75) * 2 ** (24 * (shared - 1))
            weight += 3 * likeness / (likeness.sum() or 1)
        truth = weight > 0
        # Cheap matches are hard to tell from instances, so more are drawn, and each counts less.
        rate = np.clip(np.exp((11 - costs) / 2), 0.03, 1)
        drawn = (random.random(len(notes)) < 0.4 * rate) & self._clear(notes, labels)
        others = notes[:0] if labels.published is None else labels.published
        others = others[(random.random(len(others)) < 0.1) & self._clear(others, labels)]
        if len(chosen := np.vstack([notes[truth], notes[drawn], others])):
            self.names, table = describe(self.piece.surface, schema, chosen)
            weight = np.concatenate([weight[truth], 1 / rate[drawn], np.ones(len(others))])
            truth = np.arange(len(chosen)) < truth.sum()
            self.examples.append((schema, Examples(table, truth, weight)))

    def _clear(self, matches: Ints, labels: Labels) -> Flags:
        """Return whether each match overlaps no annotation."""
        first, last = (ranks[:, None] for ranks in spans(self.piece.surface, matches))
        starts, stops = np.hstack([spans(self.piece.surface, labels.instances), labels.unfit.T])
        return np.asarray(~((first <= stops) & (starts <= last)).any(1))


class Study:
    """The pieces of a folder, each read and searched once."""

    def __init__(
        self, folder: PathLike, schemata: Sequence[Schema] | None, seed: int, progress: Progress
    ) -> None:
        self.folder, self.pieces = str(folder), list[Searched]()
        schemata = lexicon() if schemata is None else schemata
        files = annotated(folder, schemata)
        for score, own in files.items():
            self.pieces.append(Searched(read_piece(score, own), schemata, seed))
            progress(len(self.pieces) / len(files))

    def folds(self, count: int, least: int) -> list[list[Searched]]:
        """Deal whole works, in the order of their names, into at most `count` folds."""
        works = sorted({one.piece.work for one in self.pieces})
        if min(len(works), count) < least:
            cause = f"this needs {least} folds of whole works, such as K279 for K279-1 and K279-2."
            raise InputError(f"{cause} Add labelled scores.", self.folder)
        folds = [works[start::count] for start in range(min(count, len(works)))]
        return [[one for one in self.pieces if one.piece.work in fold] for fold in folds]


def fit(pieces: Iterable[Searched]) -> SchemaModel:
    """Return the model, not yet calibrated, that the examples of some pieces give."""
    grouped, names = defaultdict(list), list[str]()
    for one in pieces:
        names = names or one.names
        for schema, examples in one.examples:
            grouped[schema].append(examples)
    blocks = [Examples._make(map(np.hstack, zip(*own, strict=True))) for own in grouped.values()]
    if not any(block.truth.any() for block in blocks):
        raise InputError("too few works have an instance to learn from. Add labelled scores.")
    table = np.hstack([block.table for block in blocks])
    moments = zip(_rounded(table.mean(1)), _rounded(table.std(1) + 1e-3), strict=True)
    model = SchemaModel(dict(zip(names, moments, strict=True)), [0] * (len(names) + 1), {}, {})
    blocks = [block._replace(table=model.standardised(names, block.table)) for block in blocks]
    families = sorted({schema.family for schema in grouped})
    kin = [[schema.family == family for family in families] for schema in grouped]
    uses = np.hstack([np.ones((len(blocks), 1)), kin, np.eye(len(blocks))])
    prior = np.zeros((uses.shape[1], len(names) + 1))
    prior[0], prior[1 : -len(blocks)] = _SHARED, _FAMILY
    prior[0, -1], prior[1:, -1] = _BIAS, _OWN_BIAS
    model.shared, *rows = map(_rounded, regression(blocks, uses, prior))
    model.families = dict(zip(families, rows, strict=False))
    model.variants = {
        str(s): row[-1] for s, row in zip(grouped, rows[len(families) :], strict=True)
    }
    return model


def calibrated(model: SchemaModel, verdicts: Collection[Verdict]) -> SchemaModel:
    """Return a model whose probabilities fit the verdicts on works that were held out."""
    scores, truth = np.reshape(list(verdicts), (-1, 2)).T
    if min(truth.sum(), (1 - truth).sum()) < 10:
        return model
    examples = Examples(scores[None].astype(np.float32), truth > 0, np.ones(len(truth)))
    slope, offset = _rounded(plain_regression(examples))
    return msgspec.structs.replace(model, calibration=(slope, offset)) if slope > 0 else model


def _rounded(values: Iterable[float]) -> list[float]:
    return [round(float(value), 4) for value in values]
