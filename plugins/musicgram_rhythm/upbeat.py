"""The rhythm grammar with upbeats (Harasim, O'Donnell and Rohrmeier, ISMIR 2019).

A category is the time before a constituent's downbeat and the time from it. Two things differ from
the paper: an upbeat lasts four bars at most, which keeps parsing cubic, and the two ratios of a
downbeat's split are separate choices.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from musicgram import START, Grammar, LeadSheet, Rule
from musicgram_rhythm.grammars import BAR, MODELS, RATIOS, edges, half_and_whole, ratio

_LONGEST_UPBEAT = 4 * BAR
_OUTCOMES = {"plain": 2, "with upbeat": 2, "u": (RATIOS + 1) // 2, "v": RATIOS + 1, "w": RATIOS}
_WORDS = {
    "plain": ("A duration", "{}"),
    "with upbeat": ("A duration with an upbeat", "{}"),
    "u": ("An upbeat that is split off", "has its own downbeat {} before its end"),
    "v": ("The second part of a split", "has an upbeat of {} of its length"),
    "w": ("A split", "has its second downbeat {} before the end"),
}
_KINDS = {"stop": "is one chord", "downbeat": "splits after its downbeat"}


class UpbeatGrammar(Grammar):
    """A duration splits its upbeat off, or splits in two of which the second may have an upbeat."""

    trained = MODELS / "upbeat.json"
    sparse = True

    def terminals(self, sheet: LeadSheet) -> list[int]:
        times = edges(sheet)
        if sheet.chords[-1].added:  # it stands for the next chorus
            times[-1] = 2 * times[-2] - times[0]
        return [end - start for start, end in pairwise(times)]

    def leaf(self, terminal: int) -> Iterator[Rule]:
        yield Rule((0, terminal), ("plain", "stop"))

    def combine(self, left: tuple[int, int], right: tuple[int, int]) -> Iterator[Rule]:
        (upbeat, first), (second_upbeat, second) = left, right
        if second_upbeat < second:
            whole = first + second_upbeat + second
            kind = "with upbeat" if upbeat else "plain", "downbeat"
            shares = ("w", ratio(second, whole)), ("v", ratio(second_upbeat, second))
            yield Rule((upbeat, whole), kind, *shares)
        if not second_upbeat and upbeat < first <= _LONGEST_UPBEAT - upbeat:
            share = "u", ratio(first, upbeat + first)
            yield Rule((upbeat + first, second), ("with upbeat", "upbeat"), share)

    def start(self, category: tuple[int, int]) -> Iterator[Rule]:
        if not category[0]:
            yield Rule(START)

    def outcomes(self, context: str) -> int:
        return _OUTCOMES[context]

    def alphabet(self) -> Any:
        return half_and_whole(BAR // 2)

    def describe(self, context: Any, outcome: Any) -> tuple[str, str]:
        where, what = _WORDS[context]
        words = _KINDS | {"upbeat": "splits at its downbeat"}
        return where, "has no upbeat" if outcome == "0/1" else what.format(
            words.get(outcome, outcome)
        )


UPBEAT = UpbeatGrammar()
