"""Pictures of profiles, of clusters and of accuracies."""

import math
from collections.abc import Mapping, Sequence
from itertools import batched

from musicgram.kit import (
    BLUE,
    FAINT,
    INK,
    MARGIN,
    ORANGE,
    RULE,
    Drawing,
    Label,
    Line,
    box,
    printable,
    tint,
)
from musicgram_chordtones.chords import LINE, interval_name
lazy from musicgram_chordtones.clusters import Clustering
lazy from musicgram_chordtones.profiles import Profile

WIDTH = 539.0
_GAP, _HEIGHT, _AXIS = 18.0, 60.0, 20.0
PALE = tint(ORANGE, 0.7)
"""The colour of an ornament's bar, which is lighter than a chord tone's in grey too."""


def key(entries: Mapping[str, str], remark: str) -> Drawing:
    """Return a line that says what each colour stands for."""
    drawing, x = Drawing(), MARGIN
    for words, colour in entries.items():
        drawing.lines.append(box(x, -6, 7, 7, colour))
        drawing.labels.append(Label(x + 10, 0, words, 8, align="left"))
        x += 22 + drawing.labels[-1].width
    drawing.labels.append(Label(x, 0, remark, 8, FAINT, "left"))
    return drawing


def heading(words: str) -> Drawing:
    """Return a picture's title."""
    return Drawing([Label(MARGIN, 0, printable(words), 12, align="left", bold=True).within(WIDTH)])


def profile_drawings(profiles: Sequence[Profile]) -> list[Drawing]:
    """Return a panel for each type, two to a row, all on the same stretch of the line of fifths."""
    used = [
        pitch
        for one in profiles
        for notes in (one.chordtones, one.ornaments)
        for pitch, count in zip(LINE, notes, strict=True)
        if count >= max(2, 0.03 * sum(notes)) or pitch in one.tones
    ]
    pitches = range(min(-5, *used), max(6, *used) + 1)
    width, rows = (WIDTH - _GAP) / 2, []
    for pair in batched(profiles, 2, strict=False):
        rows.append(Drawing())
        for column, one in enumerate(pair):
            rows[-1].add(_panel(one, pitches, MARGIN + column * (width + _GAP), width))
    remark = "Each profile sums to 1. Intervals above the root, on the line of fifths."
    return [*rows, key({"chord tones": BLUE, "ornaments": PALE}, remark)]


def _panel(profile: Profile, pitches: range, left: float, width: float) -> Drawing:
    about = f"{profile.chords:,} chord{'s' * (profile.chords > 1)}, θ = {profile.theta:.3f}"
    name = Label(
        left + _AXIS, -_HEIGHT - 6, printable(profile.chord_type), 10, align="left", bold=True
    )
    panel = Drawing([name.within(130), Label(left + width, name.y, about, 8, FAINT, "right")])
    bars = (profile.chordtone_profile, BLUE), (profile.ornament_profile, PALE)
    top = math.ceil(max(0.5, *(max(shares.values()) for shares, _ in bars)) * 4) / 4
    for tick in range(round(top * 4) + 1):
        y, end = -_HEIGHT * tick / 4 / top, _AXIS + 3 if tick else width
        panel.lines.append(Line([(left + _AXIS, y), (left + end, y)], INK, 0.4))
        panel.labels.append(Label(left + _AXIS - 3, y + 2, f"{tick / 4:.0%}", 6, FAINT, "right"))
    step = (width - _AXIS) / len(pitches)
    for place, pitch in enumerate(pitches):
        x, named = left + _AXIS + (place + 0.5) * step, pitch in profile.tones
        for side, (shares, colour) in enumerate(bars, -1):
            height = _HEIGHT * shares[pitch] / top
            panel.lines.append(box(x + 0.4 * side * step, -height, 0.4 * step, height, colour))
        size = min(7, 0.55 * step)
        panel.labels.append(
            Label(x, 8, interval_name(pitch), size, INK if named else FAINT, bold=named)
        )
    return panel


def cluster_drawings(apart: Clustering, best: Clustering) -> list[Drawing]:
    """Return each type's own θ, over the band of the θ that it shares in the `best` model."""
    own = {
        n: (t, i) for (n,), t, i in zip(apart.clusters, apart.thetas, apart.intervals, strict=True)
    }
    ends = [end for model in (apart, best) for interval in model.intervals for end in interval]
    low, high = math.floor(20 * min(ends)), math.ceil(20 * max(ends))

    def x(theta: float) -> float:
        return MARGIN + 80 + (WIDTH - 100) * (20 * theta - low) / (high - low)

    plot, y = Drawing(), 0.0
    for names, (start, end) in zip(best.clusters, best.intervals, strict=True):
        plot.lines.append(box(x(start), y, x(end) - x(start), 15 * len(names), tint(ORANGE, 0.35)))
        for name in sorted(names, key=own.__getitem__):
            theta, (start, end) = own[name]
            plot.labels.append(Label(MARGIN, y + 10.5, name, 9, align="left").within(75))
            plot.lines.append(Line([(x(start), y + 7.5), (x(end), y + 7.5)], BLUE, 1.2))
            plot.lines.append(box(x(theta) - 1, y + 3.5, 2, 8, BLUE))
            y += 15
        plot.lines.append(Line([(MARGIN, y + 3), (MARGIN + WIDTH, y + 3)], RULE, 0.4))
        y += 6
    for tick in range(low, high + 1):
        plot.lines.append(Line([(x(tick / 20), y - 3), (x(tick / 20), y + 1)], INK, 0.5))
        plot.labels.append(Label(x(tick / 20), y + 10, f"{tick / 20:.2f}", 8))
    colours = {"a type's own θ": BLUE, "its cluster's θ": tint(ORANGE, 0.35)}
    remark = f"95% intervals. This clustering has probability {best.probability:.2f}."
    return [heading("θ, the share of chord tones"), plot, key(colours, remark)]


def accuracy_drawings(scores: Mapping[str, float], title: str) -> list[Drawing]:
    """Return a bar for each method."""
    plot = Drawing()
    for row, (name, score) in enumerate(scores.items()):
        length, y = (WIDTH - 130) * score, 16.0 * row
        plot.lines.append(box(MARGIN + 90, y - 9, length, 11, RULE if row else BLUE))
        plot.labels.append(Label(MARGIN, y, name, 9, align="left"))
        plot.labels.append(Label(MARGIN + 94 + length, y, f"{score:.1%}", 9, align="left"))
    return [heading(title), plot, key({"the model": BLUE, "baselines": RULE}, "Roots are given.")]
