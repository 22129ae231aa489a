"""Learning to choose the key and the ending of a chart, by logistic regression over candidates."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from musicgram.music.choices import Features, score
from musicgram.music.endings import ending_candidates
from musicgram.music.keys import FRAGMENT, is_tonic, key_candidates
from musicgram.music.pitch import Key
from musicgram.music.sequence import restate
from musicgram.music.sheet import Chord, LeadSheet

_SLIPS = 0.2  # the odds that a label has nothing to do with the chords
_TRIADS = {"^7": "^", "6": "^", "m7": "m", "m6": "m", "m^7": "m"}
_ALL_TRIADS = _TRIADS | {"7": "^"}


class Choice(NamedTuple):
    """Some candidates, and the position of the right one if it is among them."""

    candidates: Sequence[Features]
    right: int | None

    def is_made_by(self, weights: Features) -> bool:
        """Tell whether `weights` choose the right candidate."""
        return int(np.argmax([score(one, weights) for one in self.candidates])) == self.right


def key_choices(sheet: LeadSheet) -> Iterator[Choice]:
    """Yield the choice of a tune's key: as the tune stands, and then with triads for sevenths."""
    return _keys_of(sheet.chords, sheet.key, _TRIADS)


def fragment_choices(sheet: LeadSheet) -> Iterator[Choice]:
    """Yield the choice of a key for a tune's last chords, its last cadence and its opening."""
    changes = [next(run) for _, run in groupby(sheet.chords, lambda chord: chord.harmony)]
    tonics = [i + 1 for i, chord in enumerate(changes) if is_tonic(chord, sheet.key)]
    length = 2 + len(changes) % (FRAGMENT - 1)
    for end in sorted({len(changes), *tonics[-1:]}):
        yield from _keys_of(changes[:end][-length:], sheet.key, _ALL_TRIADS)
    if 1 in tonics:
        yield from _keys_of(changes[:FRAGMENT], sheet.key, _ALL_TRIADS)


def _keys_of(chords: Sequence[Chord], key: Key, simpler: dict[str, str]) -> Iterator[Choice]:
    triads = [chord._replace(form=simpler.get(chord.form, chord.form)) for chord in chords]
    for candidates in map(key_candidates, (chords, triads)):
        keys = [(one.tonic.pc, one.mode) for one in candidates]
        yield Choice(list(candidates.values()), keys.index((key.tonic.pc, key.mode)))


def ending_choices(sheet: LeadSheet) -> Iterator[Choice]:
    """Yield the choice of a tune's ending, if it states one."""
    if sheet.turnaround is not None:
        candidates = ending_candidates(restate(sheet.chords, sheet.bars), sheet.key)
        right = sheet.turnaround if sheet.turnaround >= 0 else None
        position = list(candidates).index(right) if right in candidates else None
        yield Choice(list(candidates.values()), position)


# For each question, where its choices come from, and the penalty on its squared weights.
_QUESTIONS = {
    "key": (key_choices, 30.0),
    "fragment": (fragment_choices, 30.0),
    "ending": (ending_choices, 0.3),
}


def learn_weights(sheets: Sequence[LeadSheet]) -> dict[str, dict[str, float]]:
    """Return the weights for each question, as they are shipped."""
    return {
        question: fit_choices([choice for sheet in sheets for choice in choices(sheet)], penalty)
        for question, (choices, penalty) in _QUESTIONS.items()
    }


def cross_validate(question: str, sheets: Sequence[LeadSheet], seed: int = 0) -> float:
    """Return the share of tunes for which ``"key"`` or ``"ending"`` is right, over ten folds."""
    choices, penalty = _QUESTIONS[question]
    tunes = [made for sheet in sheets if (made := list(choices(sheet)))]
    folds = np.random.default_rng(seed).permutation(len(tunes)) % 10
    right = 0
    for fold in range(10):
        others = [choice for i in np.flatnonzero(folds != fold) for choice in tunes[i]]
        weights = fit_choices(others, penalty)
        right += sum(tunes[i][0].is_made_by(weights) for i in np.flatnonzero(folds == fold))
    return right / len(tunes)


def fit_choices(choices: Sequence[Choice], penalty: float) -> dict[str, float]:
    """Return the weights that make the right candidates likeliest, less `penalty` on squares."""
    choices = [choice for choice in choices if choice.right is not None]
    names: dict[str, int] = {}
    rows = [candidate for choice in choices for candidate in choice.candidates]
    columns = [names.setdefault(name, len(names)) for row in rows for name in row]
    values = [float(value) for row in rows for value in row.values()]
    table = csr_array((values, columns, np.cumsum([0, *map(len, rows)])))
    sizes = np.array([len(choice.candidates) for choice in choices])
    starts = np.cumsum([0, *sizes[:-1]])
    right = starts + [choice.right or 0 for choice in choices]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        errors = np.exp(scores - np.repeat(totals, sizes))
        likely = errors[right] + _SLIPS / sizes
        trust = errors[right] / likely
        errors[right] -= 1
        value = penalty / 2 * weights @ weights - np.log(likely).sum()
        return value, (errors * np.repeat(trust, sizes)) @ table + penalty * weights

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    rounded = {name: round(float(best[at]), 3) for name, at in sorted(names.items())}
    return {name: weight for name, weight in rounded.items() if weight}
