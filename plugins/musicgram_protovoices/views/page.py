"""A page that steps through the reduction, with notation and sound."""

from collections.abc import Sequence
from importlib.resources import files
from importlib.util import find_spec
from statistics import median
from string import Template
from typing import Any

import numpy as np

from musicgram import LimitError
from musicgram.kit import engrave, html_text, inline_svg, page, page_data, player_script
from musicgram_protovoices.piece import Piece
from musicgram_protovoices.views.levels import Standing
from musicgram_protovoices.views.picture import lay_out
lazy from musicgram_protovoices.analysis import Analysis
lazy from musicgram_protovoices.views.score import to_musicxml

MAX_SLICES, _LEVELS = 1000, 16
_LONGEST = 4  # a slice sounds for at most so many usual ones
_PLAIN = "<p>For notation, install musicgram[report] and write this page again.</p>"


def to_html(analysis: Analysis) -> bytes:
    """Return the page. Of very many levels it has a choice, closest near the surface."""
    piece, levels = analysis.piece, analysis.levels
    if len(piece.slices) > MAX_SLICES:
        raise LimitError(f"a page takes up to {MAX_SLICES:,} slices. Write a PDF, or MusicXML.")
    heights = np.geomspace(1, len(levels), _LEVELS).round().astype(int).tolist()
    chosen = sorted(
        {len(levels) - one for one in heights} if len(levels) > _LEVELS else range(len(levels))
    )
    scores = [_PLAIN] * len(chosen)
    if find_spec("verovio"):
        scores = [engrave(to_musicxml(piece, levels[number])) or _PLAIN for number in chosen]
    body = Template(_asset("page.html")).substitute(
        title=html_text(analysis.title),
        last=len(chosen) - 1,
        scores="".join(f"<figure hidden>{score}</figure>" for score in scores),
        picture=inline_svg(lay_out(analysis)[1:], analysis.title),
        data=page_data([_level(piece, number, levels[number]) for number in chosen]),
    )
    return page(analysis.title, body, player_script() + _asset("page.js"))


def _level(piece: Piece, number: int, level: Sequence[Standing]) -> dict[str, Any]:
    """Return which slices of the surface a level keeps, and what it sounds like."""
    beats = [float(timing.beats) for timing in piece.timing]
    starts, usual = [0, *(one.positions[0] for one in level[1:]), len(beats)], median(beats)
    sounds: list[dict[str, Any]] = []
    ringing: dict[int, dict[str, Any]] = {}
    time = 0.0
    for one, start, end in zip(level, starts, starts[1:], strict=False):
        length, still = min(sum(beats[start:end]) / usual, _LONGEST), {}
        for tone, (first, last) in one.tones.items():
            if not (sound := ringing.get(piece.notes[first.position][first.tone])):
                sounds.append(sound := {"pitch": tone.height.midi, "start": time})
            sound["end"] = time + length
            still[piece.notes[last.position][last.tone]] = sound
        ringing, time = still, time + length
    kept = [position for one in level for position in one.positions]
    return {"number": number, "slices": len(level), "kept": kept, "sounds": sounds}


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
