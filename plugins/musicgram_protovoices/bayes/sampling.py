"""Running the model forwards, to make a derivation of a new piece.

The model can draw what no valid derivation has, and need not end. So an invalid step is drawn
again, and a derivation of the wrong length is dropped. A child is in the octave nearest its parent.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from random import Random
from typing import Any

from msgspec.structs import replace

from musicgram import LimitError, NotePitch
from musicgram_protovoices import operations as op
from musicgram_protovoices.bayes.choices import can_pass
from musicgram_protovoices.derivations import (
    Derivation,
    FreezeLeft,
    FreezeOnly,
    SplitLeft,
    SplitOnly,
    SplitRight,
    SpreadFirst,
    Step,
    rooted,
)
from musicgram_protovoices.ornaments import ornament_of, steps
from musicgram_protovoices.replay import Transition, replay, tops
from musicgram_protovoices.rules import can_freeze, faults, made_edges
from musicgram_protovoices.tones import Edge, Edges, Tone, spelled

_WORK, _REDRAWS, _THICKEST = 100_000, 30, 8
_SPELLABLE = range(-15, 20)  # from F double flat to B double sharp


def sample(
    posteriors: Mapping[str, Sequence[int]], seed: int, shortest: int, longest: int
) -> Derivation:
    """Return a valid derivation whose piece has from `shortest` to `longest` slices."""
    random, work = Random(seed), 0
    while work < _WORK and shortest <= longest:
        process = _Process(posteriors, random)
        waiting, done, slices = tops(rooted((), 0, 1)), list[Step](), 0
        while waiting and slices <= longest and (step := process.valid_step(waiting, done)):
            done += (applied.step for applied in replay(waiting, [step]))
            slices += not isinstance(step.value, op.Freeze)
        if not waiting and max(shortest, 1) <= slices <= longest:
            return rooted(tuple(done), 0, 1)
        work += process.draws
    raise LimitError(f"no piece of {shortest} to {longest} slices came up. Allow shorter ones.")


class _Impossible(Exception):
    pass


class _Process:
    """One draw of the parameters, and the steps that are drawn with it."""

    def __init__(self, posteriors: Mapping[str, Sequence[int]], random: Random) -> None:
        self._random, self._ids, self._frozen, self.draws = random, count(2), 0, 0
        shares = {
            name: [random.gammavariate(n, 1) for n in own] for name, own in posteriors.items()
        }
        self._shares = {name: [one / sum(own) for one in own] for name, own in shares.items()}

    def valid_step(self, waiting: list[Transition], done: list[Step]) -> Step | None:
        """Draw the next step, or None if none that is valid comes up."""
        after_right = bool(done) and isinstance(done[-1], SplitRight)
        if len(waiting) == 1:
            freezes = can_freeze(waiting[0].edges) and self._flip("singleFreeze")
            kind: Any = FreezeOnly if freezes else SplitOnly
        elif not after_right and self._flip("doubleGoLeft"):
            freezes = can_freeze(waiting[-1].edges) and self._flip("doubleLeftFreeze")
            kind = FreezeLeft if freezes else SplitLeft
        else:
            freezes = False
            kind = SplitRight if self._flip("doubleRightSplit") else SpreadFirst
        parent = waiting[-2 if kind is SplitRight else -1]
        for _ in range(_REDRAWS):
            self.draws += 1
            try:
                draw = self._spread if kind is SpreadFirst else self._split
                step: Step = kind(self._freeze(parent) if freezes else draw(parent))
            except _Impossible:
                continue
            applied = next(replay(waiting[-2:], [step]))
            thin = all(len(child.right.tones) <= _THICKEST for child in applied.children)
            if thin and not any(faults(applied)):
                return step
        return None

    def _flip(self, name: str) -> bool:
        return self._random.random() < self._shares[name][0]

    def _count(self, name: str) -> int:
        return next(n for n in count() if n > 30 or self._flip(name))

    def _way(self) -> int:
        return self._random.choice((1, -1))

    def _tone(self, pitch: NotePitch) -> Tone:
        if pitch.fifths not in _SPELLABLE or not 0 <= pitch.octave <= 8:
            raise _Impossible
        return Tone(spelled(pitch), f"note{next(self._ids)}")

    def _freeze(self, parent: Transition) -> op.Freeze:
        bar, beat = divmod(self._frozen - 1, 4)
        self._frozen += 1
        return op.Freeze(parent.edges.regular, f"{bar + 1}.{beat + 1}.0/1" * (bar >= 0))

    def _split(self, parent: Transition) -> op.Split:
        def family(
            own: Any, ends: tuple[Tone | None, Tone | None], pitches: list[NotePitch]
        ) -> Any:
            left, right = (end and end.fifths for end in ends)
            kinds = [
                ornament_of(left, p.fifths, right) if any(ends) else "RootNote" for p in pitches
            ]
            return op.Family(
                own, tuple(map(op.Child, map(self._tone, pitches), kinds, strict=True))
            )

        def ornaments(tone: Tone, name: str) -> list[NotePitch]:
            return [self._repeat_or_neighbour(tone.height) for _ in range(self._count(name))]

        edges = parent.edges
        groups = [
            [family(edge, edge.tones(), list(self._on_edge(edge))) for edge in edges.regular],
            [
                family(edge, edge.tones(), [self._passing(edge) for _ in range(copies)])
                for edge, copies in Counter(edges.passing).items()
            ],
            [family(t, (t, None), ornaments(t, "elaborateL")) for t in parent.left.tones],
            [family(t, (None, t), ornaments(t, "elaborateR")) for t in parent.right.tones],
        ]
        for own, passing in ((groups[0], False), (groups[1], True)):
            if any(("Passing" in str(c.orn)) != passing for one in own for c in one.children):
                raise _Impossible
        families: Any = [tuple(one for one in own if one.children) for own in groups]
        ids = op.SplitIds(*(next(self._ids) for _ in range(3)))
        split = op.Split(ids, *families)
        middle = [child for _, child, _, _ in split.ornaments()]
        before, after = ([e for e in own if all(e.tones())] for own in made_edges(split))
        return replace(
            split,
            pass_left=self._new_passing("newPassingLeft", parent.left.tones, middle),
            pass_right=self._new_passing("newPassingRight", middle, parent.right.tones),
            keep_left=tuple(edge for edge in before if self._flip("keepL")),
            keep_right=tuple(edge for edge in after if self._flip("keepR")),
        )

    def _on_edge(self, edge: Edge) -> Iterator[NotePitch]:
        left, right = edge.tones()
        for _ in range(1 + self._count("elaborateRegular")):
            if not left or not right:
                fifths = self._count("rootFifths")
                yield NotePitch(fifths if self._way() > 0 else -fifths - 1, 4)
            elif not steps(left.fifths, right.fifths):
                yield self._repeat_or_neighbour(left.height)
            else:
                pitch = (left if self._flip("repeatLeftOverRight") else right).height
                if self._flip("repeatAlter"):
                    way = 1 if self._flip("repeatAlterUp") else -1
                    pitch = pitch.transposed(7 * way * (1 + self._count("repeatAlterSemis")), 0)
                yield pitch

    def _repeat_or_neighbour(self, parent: NotePitch) -> NotePitch:
        return parent if self._flip("repeatOverNeighbor") else self._neighbour(parent, self._way())

    def _neighbour(self, parent: NotePitch, way: int) -> NotePitch:
        chromatic, alteration = self._flip("nbChromatic"), self._count("nbAlt")
        if chromatic:
            return parent.transposed(7 * way * alteration, 0)
        wider = alteration if self._way() > 0 else -alteration - 1
        return parent.transposed(way * (2 + 7 * wider), way)

    def _passing(self, edge: Edge) -> NotePitch:
        left, right = (tone.height for tone in edge.tones() if tone)
        distance = steps(left.fifths, right.fifths)
        way = 1 if distance > 0 else -1
        if abs(distance) == 1:
            on_left = self._flip("connectChromaticLeftOverRight")
            return left.transposed(7 * way, 0) if on_left else right.transposed(-7 * way, 0)
        if abs(distance) == 2 and self._flip("connect"):
            return self._neighbour(left, way)
        on_left, way = self._flip("passLeftOverRight"), 1 if self._flip("passUp") else -1
        return self._neighbour(left, way) if on_left else self._neighbour(right, -way)

    def _new_passing(
        self, name: str, lefts: Sequence[Tone], rights: Sequence[Tone]
    ) -> tuple[Edge, ...]:
        pairs = [Edge(a, b) for a, b in product(lefts, rights) if can_pass(a.fifths, b.fifths)]
        return tuple(edge for edge in pairs for _ in range(self._count(name)))

    def _spread(self, first: Transition) -> op.Spread:
        shares, sides = [], dict[str, int]()
        for tone in first.right.tones:
            again = tone.pitch in sides and self._flip("notesOnOtherSide")
            drawn = self._random.choices(range(3), self._shares["noteHoriDirection"])[0]
            side = sides.setdefault(tone.pitch, drawn) * (not again)
            copies = (self._tone(tone.height) if side in (0, own) else None for own in (1, 2))
            shares.append(op.share(tone, *copies))
        lefts = [tone for share in shares for tone in share.copies().left]
        rights = [tone for share in shares for tone in share.copies().right]
        same = [Edge(a, b) for a, b in product(lefts, rights) if a.fifths == b.fifths]
        regular = tuple(edge for edge in same if self._flip("horiRepetitionEdge"))
        edges = Edges(regular, self._new_passing("newPassingMid", lefts, rights))
        return op.Spread(tuple(shares), edges, op.SpreadIds(*(next(self._ids) for _ in range(5))))
