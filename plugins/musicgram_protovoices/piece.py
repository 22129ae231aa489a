"""A piece as slices: stretches of time in which the same notes sound. Rests make no slice."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from musicgram import InputError, LimitError, Note, Score, read_score
from musicgram.kit import PathLike, ScoreSource, check_output, located, write_file
from musicgram_protovoices.documents import json_bytes, read_json, shaped
from musicgram_protovoices.timing import Meters, Timing, timing_of
from musicgram_protovoices.tones import Edge, Tone, spelled

MAX_SLICES, MAX_TONES = 10_000, 40


class Moment(NamedTuple):
    """One slice of the surface: its time as bar.beat.fraction, and its ties to the next."""

    time: str
    tones: tuple[Tone, ...]
    ties: tuple[Edge, ...] = ()


@dataclass(frozen=True)
class Piece:
    """The surface that a derivation explains.

    Attributes
    ----------
    meters, signature
        From a score, its time signatures by the bar in which each starts, and its first key
        signature. A ``.piece.json`` has neither.
    """

    slices: tuple[Moment, ...]
    title: str = field(default="", compare=False)
    source: str = field(default="", compare=False)
    meters: Meters = field(default=(), compare=False)
    signature: int | None = field(default=None, compare=False)
    document: Any = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if not self.slices:
            raise InputError("the piece has no notes. Check that it is the right file.")
        _check_length(len(self.slices))
        for moment in self.slices:
            _check_thickness(moment.time, len(moment.tones))

    @cached_property
    def timing(self) -> list[Timing]:
        """Where each slice lies in the meter."""
        return timing_of([moment.time for moment in self.slices], self.meters)

    @cached_property
    def notes(self) -> list[dict[Tone, int]]:
        """For each slice, the number of each tone's note, counted by onset and from the lowest up.

        Tones that are tied are one note.
        """
        found: list[dict[Tone, int]] = []
        held: dict[object, int] = {}
        count = 0
        for moment in self.slices:
            found.append(own := {})
            for tone in sorted(moment.tones, key=lambda tone: (tone.height.midi, tone.id)):
                own[tone] = held.get(tone, count)
                count += tone not in held
            held = {tie.right: own[tie.left] for tie in moment.ties if tie.left in own}
        return found

    @cached_property
    def fingerprint(self) -> str:
        """A digest of its pitches, by which a model knows what it has learned from."""
        pitches = [sorted({tone.pitch for tone in moment.tones}) for moment in self.slices]
        return sha256(repr(pitches).encode()).hexdigest()[:16]

    def write(self, path: PathLike) -> Path:
        """Write it as ``.piece.json``."""
        check_output(path, *filter(None, [self.source]))
        return write_file(path, json_bytes(self.document or list(map(_record, self.slices))))

    def __repr__(self) -> str:
        return f"<Piece {self.title!r}: {len(self.slices)} slices>"


class _Written(Struct):
    pitch: str
    hold: bool = False
    id: str | None = None


class _Slice(Struct):
    notes: list[_Written]
    time: str = ""


def read_piece(source: Piece | ScoreSource) -> Piece:
    """Read a ``.piece.json``, or cut into slices whatever `musicgram.read_score` takes."""
    if isinstance(source, Piece):
        return source
    if not isinstance(source, str | os.PathLike) or not str(source).lower().endswith(".json"):
        score = read_score(source)
        with located(score.source):
            return _sliced(score)
    with located(str(source)):
        document = read_json(source)
        if isinstance(document, dict) and "derivation" in document:
            raise InputError("this is an analysis. Name its .piece.json, or its score.")
        slices = shaped(document, list[_Slice], "a piece")
        _check_length(len(slices))
        moments = _tied([_tones(own, n) for n, own in enumerate(slices)], slices)
        return Piece(moments, title_of(source), str(source), document=document)


def title_of(path: PathLike) -> str:
    """Return the name of one of the tool's files, without its extensions."""
    return re.sub(r"(?i)(\.piece|\.analysis)?\.json$", "", Path(path).name)


def _tones(written: _Slice, number: int) -> tuple[Tone, ...]:
    _check_thickness(written.time, len(written.notes))
    with located(f"slice {number + 1}"):
        try:
            tones = [
                Tone(n.pitch, n.id or f"note{number}.{i}") for i, n in enumerate(written.notes)
            ]
        except ValueError as error:
            raise InputError(f"{error}.") from None
        if len({tone.id for tone in tones}) < len(tones):
            raise InputError("two notes have the same id. Give each its own.")
    return tuple(tones)


def _tied(tones: list[tuple[Tone, ...]], slices: list[_Slice]) -> tuple[Moment, ...]:
    """Tie each held tone to one of the same pitch in the next slice."""
    moments = []
    for written, (own, following) in zip(slices, pairwise([*tones, ()]), strict=True):
        free, ties = list(following), []
        for tone, note in zip(own, written.notes, strict=True):
            if note.hold and (same := [other for other in free if other.pitch == tone.pitch]):
                # Of two in unison, its own is the one whose id ends in the same way.
                other = min(same, key=lambda one: _ending(one.id) != _ending(tone.id))
                free.remove(other)
                ties.append(Edge(tone, other))
        moments += [Moment(written.time, own, tuple(ties))] * bool(own)
    return tuple(moments)


def _ending(name: str) -> str:
    return name.partition(".")[2]


def _sliced(score: Score) -> Piece:
    numbers = dict(zip((bar.onset for bar in score.measures), _bar_numbers(score), strict=True))
    moments: list[Moment] = []
    before: dict[str, Tone] = {}
    for time, sounding in _soundings([note for note in score.notes if note.duration]):
        bar = score.measure_at(time)
        beat, rest = divmod(bar.beat(time), 1)
        label = f"{numbers[bar.onset]}.{beat}.{rest.numerator}/{rest.denominator}"
        _check_length(len(moments))
        _check_thickness(label, len(sounding))
        tones = {n.id: Tone(spelled(n.pitch), f"slice{len(moments)}.{n.id}") for n in sounding}
        if moments:
            ties = tuple(Edge(before[name], tones[name]) for name in tones if name in before)
            moments[-1] = moments[-1]._replace(ties=ties)
        moments.append(Moment(label, tuple(tones.values())))
        before = tones
    meters = {numbers[bar.onset]: bar.meter for bar in reversed(score.measures)}
    changes = [(n, *meter) for n, meter in sorted(meters.items()) if meters.get(n - 1) != meter]
    signature = score.measures[0].signature
    return Piece(tuple(moments), score.title, score.source, tuple(changes), signature)


def _soundings(notes: Sequence[Note]) -> Iterator[tuple[Fraction, list[Note]]]:
    """Yield each time at which a note starts or stops, and what sounds then, from the top down."""
    waiting, sounding = list(reversed(notes)), list[Note]()
    for time in sorted({time for note in notes for time in (note.onset, note.end)}):
        sounding = [note for note in sounding if note.end > time]
        while waiting and waiting[-1].onset == time:
            sounding.append(waiting.pop())
        if sounding:
            yield time, sorted(sounding, key=lambda note: -note.pitch.midi)


def _bar_numbers(score: Score) -> Iterator[int]:
    """Count bars on from the first one's number. A bar that is cut in two has one number."""
    first = score.measures[0]
    number = 0 if first.lead else int(first.label) if re.fullmatch("[0-9]{1,6}", first.label) else 1
    yield number
    for bar in score.measures[1:]:
        yield (number := number + (not bar.lead))


def _record(moment: Moment) -> dict[str, Any]:
    held = {tie.left for tie in moment.ties}
    notes = [{"id": tone.id, "hold": tone in held, "pitch": tone.pitch} for tone in moment.tones]
    return {"time": moment.time, "notes": notes}


def _check_length(slices: int) -> None:
    if slices > MAX_SLICES:
        raise LimitError(f"over the limit of {MAX_SLICES:,} slices. Split the piece.")


def _check_thickness(time: str, tones: int) -> None:
    if tones > MAX_TONES:
        cause = f"over the limit of {MAX_TONES} notes at once. Leave out parts that double others."
        raise LimitError(cause, f"bar {time.partition('.')[0][:20]}")
