"""Training the parser's three scorers: of readings, of moves, and of pairs of notes."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from musicgram_protovoices.parser.lessons import Lesson
from musicgram_protovoices.parser.nodes import Unsplit
from musicgram_protovoices.parser.pairs import Column
from musicgram_protovoices.parser.readings import Features, Reader
from musicgram_protovoices.parser.scoring import describe
from musicgram_protovoices.parser.weights import Learned, Tree, Weights, by_side

_READING_DECAY, _MOVE_DECAY, _PAIR_DECAY = 0.3, 0.5, 5.0
_TREES = 50
_THINNED = 0.15  # of the many pairs that are plainly no link, this share stands for all


def fit(lessons: Sequence[Lesson], seed: int) -> Learned:
    """Learn from these lessons and nothing else."""
    readings = _fit_readings(lessons)
    moves: dict[bool, list[tuple[Features, bool, float]]] = {True: [], False: []}
    for lesson in lessons:
        reader = Reader(lesson.reducer.surface, readings)
        for move, share, right in lesson.moves:
            if described := describe(lesson.reducer, reader, move):
                moves[isinstance(move, Unsplit)].append(
                    (described[0], right, share * lesson.weight)
                )
    pairs, columns, trees = _fit_pairs(lessons, seed)
    seen = sorted({lesson.analysis.piece.fingerprint for lesson in lessons})
    unsplit, unspread = _fit_moves(moves[True]), _fit_moves(moves[False])
    return Learned(readings, unsplit, unspread, pairs, columns, trees, seen)


def _fit_readings(lessons: Sequence[Lesson]) -> Weights:
    choices = [(*one, lesson.weight) for lesson in lessons for one in lesson.readings]
    if not choices:
        return {}
    rows = [Counter[str]() for own, *_ in choices for _ in own]
    for row, reading in zip(rows, (one for own, *_ in choices for one in own), strict=True):
        for features in reading.features:
            row.update(features)
    names = DictVectorizer(sparse=False)
    table = names.fit_transform(rows)
    sizes, right, weights = np.array([(len(o), r, s * w) for o, s, r, w in choices]).T
    sizes, starts = sizes.astype(int), (np.cumsum(sizes) - sizes).astype(int)
    observed = weights @ table[starts + right.astype(int)]

    def loss(guess: Column) -> tuple[float, Column]:
        scores = table @ guess
        totals = np.logaddexp.reduceat(scores, starts)
        expected = np.exp(scores - np.repeat(totals, sizes)) * np.repeat(weights, sizes) @ table
        decay = _READING_DECAY * guess
        return weights @ totals + (decay / 2 - observed) @ guess, expected - observed + decay

    found = minimize(loss, np.zeros(len(observed)), jac=True, method="L-BFGS-B", tol=1e-7)
    return _named(names.feature_names_, found.x)


def _fit_moves(examples: Sequence[tuple[Features, bool, float]]) -> Weights:
    if not examples:
        return {}
    features, right, weights = zip(*examples, strict=True)
    names = DictVectorizer(sparse=False)
    table = names.fit_transform(features)
    found = _logistic(table, np.array(right), np.array(weights), _MOVE_DECAY)
    return _named(names.feature_names_, found)


def _fit_pairs(lessons: Sequence[Lesson], seed: int) -> tuple[Weights, list[str], list[Tree]]:
    batches = [(*one, lesson.weight) for lesson in lessons for one in lesson.pairs]
    if not any(len(own) for _, own, _ in batches):
        return {}, [], []
    table = {name: np.concatenate([own[name] for own, _, _ in batches]) for name in batches[0][0]}
    linked = np.concatenate([own for _, own, _ in batches])
    plain = ~linked & (table["child: its register between"] > 1)
    weights = np.concatenate([np.full(len(own), weight) for _, own, weight in batches])
    kept = ~plain | (np.random.default_rng(seed).random(len(plain)) < _THINNED)
    weights, linked = np.where(plain, weights / _THINNED, weights)[kept], linked[kept]
    table = {name: column[kept] for name, column in table.items()}
    wide = by_side(table)
    linear = _logistic(np.column_stack(list(wide.values())), linked, weights, _PAIR_DECAY)
    forest = ExtraTreesRegressor(_TREES, min_samples_leaf=2, max_features=0.3, random_state=seed)
    forest.fit(np.column_stack(list(table.values())), linked, weights)
    trees = [
        Tree(
            tree.feature.clip(-1).tolist(),
            np.where(tree.feature < 0, tree.value[:, 0, 0], tree.threshold).round(3).tolist(),
            tree.children_right.clip(0).tolist(),
        )
        for tree in (one.tree_ for one in forest.estimators_)
    ]
    return _named(list(wide), linear), list(table), trees


def _logistic(table: Column, right: Column, weights: Column, decay: float) -> Column:
    """Add an empty example of each kind, which teaches nothing: scikit-learn must have both."""
    model = LogisticRegression(
        alpha=decay, fit_intercept=False, solver="newton-cholesky", tol=1e-10
    )
    model.fit(np.pad(table, ((0, 2), (0, 0))), [*right, False, True], [*weights, 1, 1])
    found: Column = model.coef_[0]
    return found


def _named(names: Sequence[str], values: Column) -> Weights:
    return dict(zip(names, values.round(4).tolist(), strict=True))
