"""What is known about a move: meter, duration, register, harmony and the moves before it."""

from collections import Counter
from collections.abc import Sequence
from math import exp, log, log2

from musicgram_protovoices.parser.chords import clashes, outside_chord, outside_triad
from musicgram_protovoices.parser.nodes import Node, Reducer, Unsplit, Unspread
from musicgram_protovoices.parser.readings import Features, Reading
from musicgram_protovoices.parser.surface import Surface

_REPEATS = "FullRepeat", "LeftRepeat", "RightRepeat"


def unspread_features(reducer: Reducer, move: Unspread) -> Features:
    """Describe making one slice of two."""
    previous, left, gap, right, following = move
    surface, whole = reducer.surface, reducer.merged(left, right)
    leaving = [voice.step for voice in left.voices if not right.bits >> voice.place & 1]
    entering = [voice.step for voice in right.voices if not left.bits >> voice.place & 1]
    steps = sum(abs(a - b) <= 1 for a in leaving for b in entering)
    broken = sum(surface.place[a] != surface.place[b] for a, b in gap.regular)
    bits, bar = (whole.bits, left.bits, right.bits), surface.bar
    thinner = min(len(left.voices), len(right.voices))
    long = max(0, _within(log2(whole.span / surface.bar_length[whole.first])))
    return {
        "bias": 1,
        "voices that step": min(steps, 3),
        "a voice steps": steps > 0,
        "tones that leave": min(len(leaving), 3),
        "tones that enter": min(len(entering), 3),
        "none leaves": not leaving,
        "none enters": not entering,
        "triad": not outside_triad(whole.bits),
        "chord": not outside_chord(whole.bits),
        "further from a triad": min(_rise(*map(outside_triad, bits)), 2),
        "further from a chord": min(_rise(*map(outside_chord, bits)), 2),
        "new clashes": min(_rise(*map(clashes, bits)), 3),
        "pitch classes": min(whole.bits.bit_count(), 6),
        "triadic": whole.triadic,
        "less triadic": min(left.triadic, right.triadic) - whole.triadic,
        "local": whole.local,
        "parts local": min(left.local, right.local),
        "one local chord": bool((surface.chords[left.last] == surface.chords[right.first]).all()),
        "tonic": whole.tonic,
        "parts tonic": min(left.tonic, right.tonic),
        "alike": _alike(left, right),
        "a neighbour is more alike": max(_alike(previous, left), _alike(right, following))
        - _alike(left, right),
        "right like previous": _alike(previous, right),
        "left like following": _alike(left, following),
        "same bass": left.bass == right.bass,
        "same bass class": left.bass % 12 == right.bass % 12,
        "voices": min(thinner, 4),
        "one voice": thinner == 1,
        "breaks an edge": broken > 0,
        "repetition edge": len(gap.regular) > broken,
        "passing edge": bool(gap.passing),
        "over a split": gap.depth > 0,
        "depth": gap.depth,
        "pulse": _within(right.pulse, 4),
        "pulse rises": _within(right.pulse - left.pulse),
        "pulse falls": right.pulse < left.pulse,
        "pulse rises after": _within(following.pulse - right.pulse) if following else 2,
        "several bars": bar[left.first] != bar[right.last],
        "across a bar line": bar[left.last] != bar[right.first],
        "span": log2(whole.span) / 2,
        "span in bars": _within(log2(whole.span / surface.bar_length[whole.first]), 3),
        "left is longer": _longer(left, right),
        "unequal": abs(_longer(left, right)),
        "previous is longer": _longer(previous, left),
        "following is longer": _longer(following, right),
        "first": not previous,
        "last": not following,
        "last, not tonic": not following and whole.tonic < 0.999,
        "long, not tonic": long * (whole.tonic < 0.999),
        "long, further from a triad": long * min(_rise(*map(outside_triad, bits)), 2),
        "over a split, further from a triad": gap.depth > 0
        and _rise(*map(outside_triad, bits)) > 0,
        "whole piece": not previous and not following,
        "left is enclosed": _enclosed(previous, left, right),
        "right is enclosed": _enclosed(left, right, following),
    }


def unsplit_features(
    surface: Surface, move: Unsplit, choices: Sequence[Sequence[Reading]], best: Sequence[Reading]
) -> Features:
    """Describe taking a slice out, given the readings of each tone and the best of those."""
    left, before, middle, after, right = move
    first, second = left or right or middle, right or left or middle
    pulses = [node.pulse - middle.pulse for node in (left, right) if node]
    joins = [min(outside_chord(n.bits | middle.bits), 2) if n else 2 for n in (left, right)]
    frame, bar = first.bits | second.bits, surface.bar
    return _of_readings(choices, best) | {
        "bias": 1,
        "first": not left,
        "last": not right,
        "left is first": bool(left and left.first == 0),
        "right is last": bool(right and right.last == surface.size - 1),
        "depth before": min(before.depth, 3),
        "depth after": min(after.depth, 3),
        "pulse": _within(middle.pulse, 4),
        "left is stronger": _within(pulses[0]) * bool(left),
        "right is stronger": _within(pulses[-1]) * bool(right),
        "weakest": min(pulses) > 0,
        "in the bar of left": bar[first.last] == bar[middle.first],
        "in the bar of right": bar[middle.last] == bar[second.first],
        "span": log2(middle.span) / 2,
        "span in bars": _within(log2(middle.span / surface.bar_length[middle.first]), 3),
        "left is longer": _longer(first, middle),
        "right is longer": _longer(second, middle),
        "spread": middle.slices > 1,
        "one voice": len(middle.voices) == 1,
        "thicker than left": _within(len(middle.voices) - len(first.voices)),
        "thicker than right": _within(len(middle.voices) - len(second.voices)),
        "parents alike": _alike(left, right),
        "like left": _alike(left, middle),
        "like right": _alike(middle, right),
        "like either": max(_alike(left, middle), _alike(middle, right)),
        "within left": not middle.bits & ~first.bits,
        "within right": not middle.bits & ~second.bits,
        "a chord with left": not joins[0],
        "a chord with right": not joins[1],
        "far from a chord with either": min(joins),
        "parents make a triad": not outside_triad(frame),
        "parents make a chord": not outside_chord(frame),
        "triad": not outside_triad(middle.bits),
        "chord": not outside_chord(middle.bits),
        "triadic": middle.triadic,
        "parents triadic": min(first.triadic, second.triadic),
        "local": middle.local,
        "parents local": min(first.local, second.local),
        "tonic": middle.tonic,
        "left tonic": first.tonic,
        "right tonic": second.tonic,
        "more usual": middle.usual - (first.usual + second.usual) / 2,
        "enclosed": _enclosed(left, middle, right),
        "parents on one bass": first.bass == second.bass,
        "bass a fifth above": any((node.bass - middle.bass) % 12 == 5 for node in (first, second)),
    }


def _of_readings(choices: Sequence[Sequence[Reading]], best: Sequence[Reading]) -> Features:
    ease = [
        top.score + log(sum([exp(one.score - top.score) for one in own]))
        for own, top in zip(choices, best, strict=True)
    ]
    kinds = Counter(one.kind for one in best)
    leaps = [
        [abs(parent.step - one.child.step) for parent in (one.left, one.right) if parent]
        for one in best
    ]
    moving = [own for own, one in zip(leaps, best, strict=True) if one.kind not in _REPEATS]
    return {kind: kinds[kind] / len(best) for kind in sorted(kinds)} | {
        "mean ease": sum(ease) / len(ease) / 3,
        "least ease": min(ease) / 3,
        "a passing note": "PassingMid" in kinds,
        "a full neighbour": "FullNeighbor" in kinds,
        "an incomplete neighbour": "LeftNeighbor" in kinds or "RightNeighbor" in kinds,
        "voices that move": min(len(moving), 4),
        "none moves": not moving,
        "all move by step": bool(moving) and all(len(o) == 2 and max(o) <= 1 for o in moving),
        "other octave": sum(max(own) > 4 for own in leaps) / len(best),
        "breaks an edge": any(one.broken for one in best),
    }


def _within(value: float, limit: float = 2) -> float:
    return max(-limit, min(limit, value))


def _rise(whole: int, left: int, right: int) -> int:
    return whole - max(left, right)


def _longer(first: Node | None, second: Node) -> float:
    return _within(log2(first.span / second.span)) if first else 0


def _alike(first: Node | None, second: Node | None) -> float:
    return float(first.roots @ second.roots) if first and second else 0


def _enclosed(left: Node | None, middle: Node, right: Node | None) -> float:
    """Return the share of the changing tones that are reached and left by step."""
    if not left or not right:
        return 0
    kept, reach = left.bits & right.bits, left.reach & right.reach
    changing = [voice.step in reach for voice in middle.voices if not kept >> voice.place & 1]
    return sum(changing) / (len(changing) or 1)
