"""Parsing with what was learned.

The experts' derivation cannot be told with certainty, so the search first samples derivations to
see which links are likely, and asks the model of pairs too. Then it looks for a derivation that
has the likely links and few others.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import count
from math import log
from random import Random

import numpy as np

from musicgram_protovoices.links import Link
from musicgram_protovoices.parser.features import unsplit_features, unspread_features
from musicgram_protovoices.parser.nodes import Move, Reducer, Unsplit
from musicgram_protovoices.parser.pairs import Pairs
from musicgram_protovoices.parser.readings import Features, Reader, Reading, scorer
from musicgram_protovoices.parser.search import Made, best_first
from musicgram_protovoices.parser.weights import Learned

_SAMPLES, _HEAT = 12, 2.0
_SAMPLED = 0.25  # the say of the samples, against that of the pairs
_WORTH = 0.3  # a link that is more probable than this adds to the expected F1
_PULL, _READING_PULL = 5.0, 40.0  # of likely links on moves and on readings
_PLAUSIBLE = 0.05  # the say of the moves' own scores in choosing between derivations
_EFFORT, _TRIES = 1000, 60  # a short piece is searched more often, up to so many slices in all


def describe(reducer: Reducer, reader: Reader, move: Move) -> tuple[Features, Made] | None:
    """Return the features of a move and its best readings, or None if it is impossible."""
    if not isinstance(move, Unsplit):
        return unspread_features(reducer, move), Made(move)
    if not (choices := reader.readings(move)):
        return None
    best = [max(own, key=lambda one: one.score)._replace(features=()) for own in choices]
    return unsplit_features(reducer.surface, move, choices, best), Made(move, best)


class Search:
    """The work on one piece."""

    def __init__(
        self, reducer: Reducer, learned: Learned, seed: int, progress: Callable[[float], None]
    ) -> None:
        self._reducer, self._learned, self._random = reducer, learned, Random(seed)
        self._reader, self._pairs = Reader(reducer.surface, learned.readings), Pairs(reducer)
        self._tries = min(_TRIES, _EFFORT // reducer.surface.size)
        self._weigh = {True: scorer(learned.unsplit), False: scorer(learned.unspread)}
        self._progress, self._searches = progress, count(1)
        self._note = reducer.surface.note
        self._first, self._last = self._pairs.first.tolist(), self._pairs.last.tolist()
        self._odds: dict[Move, float | None] = {}
        self._best: dict[Move, Made] = {}

    def run(self) -> list[Made]:
        """Return the moves that reduce the piece to one slice."""
        likely = self._link_probabilities()
        wanted = defaultdict[int, list[tuple[int, float]]](list)
        for (child, parent), probability in likely.items():
            if probability > _WORTH:
                wanted[child].append((parent, probability - _WORTH))
                wanted[parent].append((child, probability - _WORTH))

        def gain(readings: Sequence[Reading]) -> float:
            links = {link for one in readings for link in one.links(self._note)}
            return sum(likely.get(link, 0) - _WORTH for link in links)

        @cache
        def choose(move: Move) -> Made:
            choices = self._reader.readings(move) if isinstance(move, Unsplit) else []
            best = [max(own, key=lambda r: r.score + _READING_PULL * gain([r])) for own in choices]
            return Made(move, best)

        @cache
        def worth(move: Move) -> float | None:
            if (odds := self._score(move)) is None:
                return None
            return odds + _PULL * (gain(choose(move).readings) - self._lost(move, wanted))

        def merit(done: list[Made]) -> float:
            doubt = np.logaddexp(0, [-(self._odds[made.move] or 0) for made in done]).sum()
            return sum(gain(made.readings) for made in done) - _PLAUSIBLE * float(doubt)

        heats = [0, *np.linspace(0.5, 3, self._tries).tolist()]
        return max((self._search(worth, heat, choose) for heat in heats), key=merit)

    def _search(
        self, score: Callable[[Move], float | None], heat: float, choose: Callable[[Move], Made]
    ) -> list[Made]:
        """Search with Gumbel noise on the scores, so that taking the best is sampling."""

        def rank(move: Move) -> float | None:
            own = score(move)
            return None if own is None else own - heat * log(self._random.expovariate() + 1e-300)

        done = best_first(self._reducer, rank, choose)
        self._progress(next(self._searches) / (_SAMPLES + 2 * self._tries + 1))
        return done

    def _link_probabilities(self) -> dict[Link, float]:
        seen, samples = Counter[Link](), _SAMPLES + self._tries
        for _ in range(samples):
            done = self._search(self._score, _HEAT, self._best.__getitem__)
            seen.update({link for _, own in done for one in own for link in one.links(self._note)})
        likely = {link: _SAMPLED * times / samples for link, times in seen.items()}
        for pairs, table in self._pairs.batches():
            shares = (1 - _SAMPLED) * self._learned.link_probabilities(table)
            kept = shares > 0.002
            for (a, b), share in zip(pairs[kept].tolist(), shares[kept].tolist(), strict=True):
                likely[a, b] = likely.get((a, b), 0) + share
        return likely

    def _score(self, move: Move) -> float | None:
        """Return the log-odds that an expert would make this move."""
        if move not in self._odds:
            self._odds[move] = None
            if described := describe(self._reducer, self._reader, move):
                features, self._best[move] = described
                self._odds[move] = self._weigh[isinstance(move, Unsplit)](features)
        return self._odds[move]

    def _lost(self, move: Move, wanted: Mapping[int, list[tuple[int, float]]]) -> float:
        """Sum the worth of the likely links that no move after this one can make."""
        note, first, last = self._note, self._first, self._last
        if not isinstance(move, Unsplit):
            ending = {note[voice.last] for voice in move.left.voices}
            starting = {note[voice.first] for voice in move.right.voices}
            ending, starting = ending - starting, starting - ending
            return sum(w for one in ending for other, w in wanted[one] if other in starting)
        start = move.left.last if move.left else -1
        end = move.right.first if move.right else self._reducer.surface.size
        lost = 0.0
        for voice in move.middle.voices:
            if first[note[voice.first]] > start:
                lost += sum(w for other, w in wanted[note[voice.first]] if last[other] <= start)
            if last[note[voice.last]] < end:
                lost += sum(w for other, w in wanted[note[voice.last]] if first[other] >= end)
        return lost
