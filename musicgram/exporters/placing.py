"""Where the chords that were analysed stand in the written score."""

import warnings
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple
from xml.etree.ElementTree import Element

from musicgram.errors import InputError
from musicgram.exporters.measures import Measure, measures_of
from musicgram.exporters.slashes import slash_score
from musicgram.importers.charts.playing import play
from musicgram.importers.scores.exporting import musicxml_of
from musicgram.importers.scores.xml_files import open_score
from musicgram.importers.sheets.musicxml import chart_of, is_ours
from musicgram.music.sequence import as_written, charted, restate
from musicgram.music.sheet import LeadSheet


class Place(NamedTuple):
    """A written measure, from 0, and a time in it. A chord that is not `struck` is held there."""

    measure: int
    time: Fraction
    struck: bool = True


class Placed(NamedTuple):
    """A score, the measures of its part with most symbols, and each chord's place in them.

    A tonic that was added to the user's own score has no place, and is the last chord. `symbols`
    has each written symbol, with the positions of the chords that are played from it.
    """

    root: Element
    measures: Sequence[Measure]
    places: Sequence[Place]
    symbols: Mapping[Element, Sequence[int]]


def placed(sequence: LeadSheet) -> Placed:
    """Return the user's own score if it has these chords, and else a new one of slashes."""
    if data := musicxml_of(sequence):
        with suppress(InputError):  # music21 may have written out less than its stream holds
            if own := _in_score(open_score(data, comments=True), sequence):
                return own
        warnings.warn(
            "The score no longer has the chords that were analysed, so they are written over "
            "slashes. To keep its melody, analyse it again.",
            stacklevel=2,
        )
    sheet = charted(sequence)
    root, bars = slash_score(sheet), {bar.number: (i, bar) for i, bar in enumerate(sheet.bars)}
    chords = sheet.chords[: len(sequence.chords)]
    places = [Place(bars[c.bar][0], c.onset - bars[c.bar][1].onset) for c in chords]
    written = [one for one in root.iter("harmony") if one.findtext("kind") != "none"]
    symbols = {one: [i] for i, one in enumerate(written[: len(chords)])}
    return Placed(root, measures_of(root[-1]), places, symbols)


def _in_score(root: Element, sequence: LeadSheet) -> Placed | None:
    """Play the score again, and find the chords of `sequence` in it. They may start anywhere."""
    chart = chart_of(root)
    sheet = play(chart)
    chords, struck = restate(sheet.chords, sheet.bars), [chord.onset for chord in sheet.chords]
    written = [chord.root.pc for chord in chords]
    wanted = [chord.root.pc for chord in as_written(sequence).chords]
    turns = (i for i in range(len(written)) if written[i:] + written[:i] == wanted)
    if (first := next(turns, None)) is None:
        return None
    starts = list(accumulate((chart.bars[i].duration for i in chart.order), initial=Fraction(0)))
    places, symbols = list[Place](), defaultdict(list)
    for chord in [*chords[first:], *chords[:first]][: len(wanted) - len(sequence.dropped)]:
        bar, since = (bisect_right(times, chord.onset) - 1 for times in (starts, struck))
        symbols[chart.origins[since]].append(len(places))
        time = chord.onset - starts[bar]
        places.append(Place(chart.order[bar], time, chord.onset == struck[since]))
    for measure in root.iterfind("part/measure"):
        measure[:] = [child for child in measure if not is_ours(child)]
    part = max(root.iterfind("part"), key=lambda one: len(one.findall("*/harmony")))
    measures = measures_of(part)
    return Placed(root, measures, places, symbols) if len(measures) > max(places).measure else None
