"""Whether a whole derivation keeps the rules, and if not, where it first goes wrong."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from musicgram_protovoices.derivations import Derivation, Step
from musicgram_protovoices.operations import Freeze
from musicgram_protovoices.replay import Applied, tops
from musicgram_protovoices.rules import faults, loose_ends
from musicgram_protovoices.tones import ROOT, Edges


class Verdict(NamedTuple):
    """Whether an analysis keeps the rules and reaches from a root to the surface.

    Attributes
    ----------
    step
        The first step that is wrong, from 0.
    fault
        In words, what is wrong or missing.
    """

    valid: bool
    complete: bool
    step: int | None = None
    fault: str | None = None


def verdict_of(derivation: Derivation, steps: Sequence[Applied], left_open: int) -> Verdict:
    """Judge a derivation, given the `steps` that could be applied and the transitions left open."""
    written, first = derivation.derivation, tops(derivation)
    rooted = len(first) == 1 and first[0].edges == Edges((ROOT,))
    complete = rooted and not left_open and len(steps) > 1
    for cause in _top_faults(derivation):
        return Verdict(False, False, None, f"at the top, {cause}")
    for number, applied in enumerate(steps):
        for cause in faults(applied):
            return Verdict(False, complete, number, f"{_place(written, number)}: {cause}")
    if len(steps) < len(written):
        cause = f"it does not fit the open transitions, of which there are {left_open}"
        return Verdict(False, False, len(steps), f"{_place(written, len(steps))}: {cause}")
    if left_open:
        return Verdict(True, False, None, f"it ends with {left_open} open transitions")
    cause = f"{len(first) - 1} slices are not reduced to a root"
    return Verdict(True, complete, None, None if complete else cause)


def _top_faults(derivation: Derivation) -> Iterator[str]:
    ends = [derivation.start.notes, *(one.rslice.notes for one in derivation.top_segments)]
    inner = [own for own in ends[1:-1] if own and not isinstance(own, str)]
    if ends != ["start", *inner, "stop"]:
        yield "the slices do not lead from the start through notes to the stop"
    for transition in tops(derivation):
        yield from loose_ends(transition)


def _place(written: Sequence[Step], number: int) -> str:
    """Name a step, and the last slice that is on the surface by then."""
    times = [s.value.prev_time for s in written[: number + 1] if isinstance(s.value, Freeze)]
    after = f", after {times[-1][:20]}" if times and times[-1] else ""
    return f"step {number + 1} ({written[number].__struct_config__.tag}{after})"
