"""A picture of findings: where in the piece they lie, and each among the notes around it."""

from bisect import bisect_left, bisect_right
from itertools import batched, cycle

from musicgram import Note, Score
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
    tint,
    with_signs,
)
lazy from musicgram_schemata.findings import Finding, Findings

_PALETTE = BLUE, ORANGE, "#00795a", "#a8327d", "#6a4cc0", "#c02424", "#00839e", "#756c00"
_WIDTH, _NAMES, _GUTTER, _ROLL = 538.0, 72.0, 22.0, 84.0


def colours(found: Findings) -> dict[str, str]:
    """Return a colour for each family that is found."""
    return dict(zip(sorted({one.schema.family for one in found}), cycle(_PALETTE), strict=False))


def drawings(found: Findings) -> list[Drawing]:
    """Return the title, the overview, the findings two by two, and a key."""
    title = Label(MARGIN, 0, printable(found.score.title), 15, align="left", bold=True)
    summary = Label(MARGIN, 15, found.summary, 9, FAINT, "left")
    parts, colour = [Drawing([title.within(_WIDTH), summary]), _overview(found)], colours(found)
    width = (_WIDTH - _GUTTER) / 2
    for pair in batched(found, 2, strict=False):
        parts.append(row := Drawing())
        for column, one in enumerate(pair):
            left = MARGIN + column * (width + _GUTTER)
            row.add(_roll(found.score, one, colour[one.schema.family], left, width))
    key = "Time runs to the right and pitch upwards. Numbers are scale degrees; lines mark bars."
    return [*parts, Drawing([Label(MARGIN, 0, key if found else "", 7.5, FAINT, "left")])]


def _overview(found: Findings) -> Drawing:
    """Draw a lane for each family along the whole piece. Likelier findings are darker."""
    bars, marks, left = found.score.measures, Drawing(), MARGIN + _NAMES
    scale = (_WIDTH - _NAMES) / float(bars[-1].onset + bars[-1].duration)
    lanes = colours(found)
    for bar in bars[:: 1 + len(bars) // 16]:
        x = left + scale * bar.onset
        marks.labels.append(Label(x, 0, printable(bar.label), 7, FAINT).within(26))
        marks.lines.append(Line([(x, 3), (x, 7)], RULE, 0.3))
    for lane, (family, colour) in enumerate(lanes.items()):
        y = 12 + 12 * lane
        name = Label(MARGIN, y + 3, printable(family), 9, colour, "left")
        marks.labels.append(name.within(_NAMES - 6))
        marks.lines.append(_box(left, MARGIN + _WIDTH, y, 4, tint(colour, 0.06)))
        for one in (one for one in found if one.schema.family == family):
            start, stop = left + scale * one.notes[0].onset, left + scale * one.notes[-1].end
            marks.lines.append(_box(start, stop, y, 4, tint(colour, 0.3 + 0.7 * one.probability)))
    return marks


def _roll(score: Score, one: Finding, colour: str, left: float, width: float) -> Drawing:
    """Draw the bars of a finding as a piano roll."""
    first, last = (score.measure_at(one.notes[end].onset) for end in (0, -1))
    start, stop = first.onset, last.onset + last.duration
    until = bisect_left(score.notes, stop, key=lambda note: note.onset)
    since = bisect_left(score.notes, start - 4 * first.full, key=lambda note: note.onset)
    notes = [note for note in score.notes[since:until] if note.end > start or note.onset >= start]
    low, high = min(n.pitch.midi for n in notes), max(n.pitch.midi for n in notes)
    scale, step = width / float(stop - start), _ROLL / max(high - low, 20)

    def point(note: Note) -> tuple[float, float]:
        return left + scale * max(float(note.onset - start), 0), 20 + step * (
            high - note.pitch.midi
        )

    def bar_of(note: Note, half: float, shade: str) -> Line:
        x, y = point(note)
        return _box(x, left + scale * (min(note.end, stop) - start) - 0.5, y, half, shade)

    bars, name, key, probability, _ = map(printable, one.cells())
    key = with_signs(key)
    about = Label(left + width, 0, f"{bars} · {key} · {probability}", 8.5, FAINT, "right")
    about = about.within(width / 2)
    heading = Label(left, 0, name, 10, colour, "left", bold=True).within(width - about.width - 6)
    marks = Drawing([heading, about])
    ends = (
        bisect_right(score.measures, time, key=lambda m: m.onset) for time in (start, last.onset)
    )
    for time in start, *(bar.onset for bar in score.measures[slice(*ends)]), stop:
        x = left + scale * (time - start)
        marks.lines.append(Line([(x, 7), (x, 33 + _ROLL)], RULE, 0.4))
    marks.lines += [bar_of(note, 1.1, "#c8c8c8") for note in notes]
    voices = zip(zip(*one.stages, strict=True), one.schema.voices, strict=True)
    for number, (voice, degrees) in enumerate(voices):
        marks.lines.append(Line([point(note) for note in voice], colour, 0.5))
        for note, degree in dict(zip(voice, degrees, strict=True)).items():
            x, y = point(note)
            marks.lines.append(bar_of(note, 1.8, colour))
            y += -4.5 if number else 10.5
            marks.labels.append(Label(x, y, with_signs(degree), 8, colour, "left", True))
    return marks


def _box(left: float, right: float, y: float, half: float, colour: str) -> Line:
    return box(left, y - half, max(right - left, 1.2), 2 * half, colour)
