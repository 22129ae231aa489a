"""A picture of labelled notes: each is a bar at its height on the staff, under its chord."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from musicgram import Measure
from musicgram.kit import (
    BLUE,
    FAINT,
    MARGIN,
    ORANGE,
    RULE,
    Drawing,
    Label,
    Line,
    box,
    printable,
    with_signs,
)
from musicgram_chordtones.chords import Span
from musicgram_chordtones.plots import WIDTH, heading, key
lazy from musicgram_chordtones.labelling import LabelledNote, Labelling

DOUBT = "#8c8c8c"
COLOURS = {"chord tone (over 67%)": BLUE, "either": DOUBT, "ornament (under 33%)": ORANGE}
_STEP, _ROOM = 4.0, 15.0  # the points to a step of the staff, and from one note to the next


def colour_of(probability: float | None) -> str:
    """Return the colour of a note."""
    if probability is None:
        return RULE
    return BLUE if probability > 2 / 3 else ORANGE if probability < 1 / 3 else DOUBT


def roll_drawings(labelling: Labelling) -> list[Drawing]:
    """Return the title, the systems and the key."""
    times = sorted({
        *(one.note.onset for one in labelling.notes),
        *(chord.onset for chord in labelling.chords),
        *(measure.onset for measure in labelling.score.measures),
    })  # fmt: skip
    systems = list(_systems(labelling.score.measures, times))
    starts = [measures[0].onset for measures in systems]
    notes, chords = defaultdict(list), defaultdict(list)
    for one in labelling.notes:
        first = bisect_right(starts, one.note.onset) - 1
        for row in range(first, max(first + 1, bisect_left(starts, one.note.end))):
            notes[row].append(one)
    for chord in labelling.chords:
        for row in range(bisect_right(starts, chord.onset) - 1, bisect_left(starts, chord.end)):
            chords[row].append(chord)
    drawn = [_system(own, times, notes[n], chords[n]) for n, own in enumerate(systems) if notes[n]]
    remark = "The chords are inferred from the notes." * labelling.inferred
    return [heading(labelling.title), *drawn, key(COLOURS, remark)]


def _moments(times: Sequence[Fraction], first: Measure, last: Measure) -> list[Fraction]:
    end = last.onset + last.duration
    return [*times[bisect_left(times, first.onset) : bisect_left(times, end)], end]


def _systems(measures: Sequence[Measure], times: Sequence[Fraction]) -> Iterator[list[Measure]]:
    system: list[Measure] = []
    for measure in measures:
        if system and _places(_moments(times, system[0], measure))[-1] > WIDTH:
            yield system
            system = []
        system.append(measure)
    yield system


def _places(moments: Sequence[Fraction]) -> list[float]:
    """Space moments as engraving does: a longer note gets more room, but not in proportion."""
    places = [0.0]
    for before, time in pairwise(moments):
        places.append(places[-1] + max(_ROOM, 28 * float(time - before) ** 0.6))
    return places


def _system(
    measures: Sequence[Measure],
    times: Sequence[Fraction],
    notes: Sequence[LabelledNote],
    chords: Sequence[Span],
) -> Drawing:
    moments = _moments(times, measures[0], measures[-1])
    places = _places(moments)
    scale = min(1.4, WIDTH / places[-1])

    def x(time: Fraction) -> float:
        time = min(max(time, moments[0]), moments[-1])
        at = min(bisect_right(moments, time), len(moments) - 1)
        share = float((time - moments[at - 1]) / (moments[at] - moments[at - 1]))
        return MARGIN + scale * (places[at - 1] + share * (places[at] - places[at - 1]))

    steps = [one.note.pitch.step for one in notes]
    bottom = 26 + _STEP * (max(steps) - min(steps))
    system = Drawing()
    for time in (*(measure.onset for measure in measures), moments[-1]):
        system.lines.append(Line([(x(time), 3), (x(time), bottom)], RULE, 0.5))
    for measure in measures:
        number = printable(measure.label[:6])
        system.labels.append(Label(x(measure.onset), bottom + 7, number, 6, FAINT))
    for chord in chords:
        name = Label(
            x(chord.onset) + 1, 0, with_signs(printable(chord.symbol)), 9, align="left", bold=True
        )
        room = x(chord.end) - x(chord.onset) - 2
        name = name._replace(size=max(5, min(9, 9 * room / name.width - 0.01)))
        system.labels.append(name.within(room))
    for note, _, probability in notes:
        left, y = x(note.onset) + 1, 13 + _STEP * (max(steps) - note.pitch.step)
        colour = colour_of(probability)
        if not note.duration:
            system.lines.append(box(left - 3, y, 2, 3.5, colour))
            continue
        system.lines.append(box(left, y, max(2, x(note.end) - left - 1), 3.5, colour))
        if note.onset >= moments[0]:
            name = Label(left, y - 1.5, with_signs(str(note.pitch.pitch_class)), 6.5, FAINT, "left")
            system.labels.append(name)
            if probability is not None and probability < 0.95:
                system.labels.append(Label(left, y + 10, f"{probability:.0%}", 6.5, colour, "left"))
    return system
