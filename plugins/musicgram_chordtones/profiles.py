"""Fitted profiles: what they say of a note, and how they are saved."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

lazy from scipy.special import betaincinv

from musicgram_chordtones.chords import LINE, REACH, ROLES, ChordType, Role, interval_name, on_line
from musicgram_chordtones.results import Result
lazy from musicgram import UnknownNameError
lazy from musicgram.kit import (
    Drawing,
    PathLike,
    columns,
    extension,
    open_state,
    save_state,
    suggest,
)
lazy from musicgram_chordtones.plots import profile_drawings

PITCH_PRIOR, THETA_PRIOR = 0.5, 1.0
"""The thesis's priors: Dirichlet(½) for each profile, and Beta(1, 1) for θ."""

SHIPPED = Path(__file__).parent / "models" / "mozart.json"
_KIND = "chord profiles"


@dataclass(frozen=True, repr=False)
class Profile:
    """The posterior of one chord type.

    Attributes
    ----------
    tones
        The tones that its name stands for, in fifths from the root.
    counts
        Its notes by the role that they were read with.
    chordtones, ornaments
        Its expected notes at each pitch from -14 to 14 fifths, the unknown ones included.
    """

    chord_type: str
    tones: tuple[int, ...]
    chords: int
    counts: dict[Role, int]
    chordtones: tuple[float, ...]
    ornaments: tuple[float, ...]

    def __post_init__(self) -> None:
        numbers = self.chords - 1, *self.counts.values(), *self.chordtones, *self.ornaments
        if (
            not len(self.chordtones) == len(self.ornaments) == len(LINE)
            or self.counts.keys() != set(ROLES)
            or not all(0 <= number < math.inf for number in numbers)
            or not (self.tones and all(tone in LINE for tone in self.tones))
        ):
            raise ValueError(f"the profile of {self.chord_type[:20]!r} has impossible counts")

    @property
    def beta(self) -> tuple[float, float]:
        """The parameters of θ's beta distribution."""
        return THETA_PRIOR + sum(self.chordtones), THETA_PRIOR + sum(self.ornaments)

    @property
    def theta(self) -> float:
        """The probability that one of its notes is a chord tone."""
        return self.beta[0] / sum(self.beta)

    @property
    def theta_known(self) -> float:
        """The same, from the notes of known role alone."""
        tones, ornaments = (THETA_PRIOR + self.counts[role] for role in ROLES[:2])
        return tones / (tones + ornaments)

    @property
    def chordtone_profile(self) -> dict[int, float]:
        """The probability of each pitch as a chord tone."""
        return _expected(self.chordtones)

    @property
    def ornament_profile(self) -> dict[int, float]:
        """The probability of each pitch as an ornament."""
        return _expected(self.ornaments)

    @property
    def pitch_probabilities(self) -> list[float]:
        """The probability of each pitch from -14 to 14 fifths, in either role."""
        theta, ornaments = self.theta, self.ornament_profile
        return [theta * p + (1 - theta) * ornaments[at] for at, p in self.chordtone_profile.items()]

    def __repr__(self) -> str:
        return f"<Profile of {self.chord_type}: {self.chords} chords, theta {self.theta:.3f}>"


@dataclass(frozen=True, repr=False)
class Profiles(Result):
    """The profile of each chord type, commonest first. ``profiles["Mm7"]`` picks one."""

    profiles: tuple[Profile, ...]

    def __post_init__(self) -> None:
        if not self.profiles:
            raise ValueError("it has no profiles")

    def __iter__(self) -> Iterator[Profile]:
        return iter(self.profiles)

    def __len__(self) -> int:
        return len(self.profiles)

    def __getitem__(self, name: str) -> Profile:
        known = {profile.chord_type: profile for profile in self}
        if name not in known:
            raise UnknownNameError(f"there is no profile of {name!r}. {suggest(name, known)}")
        return known[name]

    def probability(self, kind: ChordType, pitch: int) -> float:
        """Return the probability that a note, `pitch` fifths from the root, is a chord tone.

        It is the share of chord tones among such notes in chords of this `kind`. One more note
        is counted that behaves as in all types, so a type that has no profile gets an answer too.
        """
        pitch = as_named(kind, pitch)
        named = pitch in kind.tones
        guess = _smoothed(self._pooled[named, None], float(named))
        guess = guess if named else _smoothed(self._pooled[named, pitch], guess)
        own = next((one for one in self if set(one.tones) == set(kind.tones)), None)
        at = pitch + REACH
        return _smoothed((own.chordtones[at], own.ornaments[at]), guess) if own else guess

    @cached_property
    def _pooled(self) -> dict[tuple[bool, int | None], list[float]]:
        """Chord tones and ornaments, by whether their type names them, at each pitch and in all."""
        pooled = {(named, at): [0.0, 0.0] for named in (False, True) for at in (None, *LINE)}
        for one in self:
            for pitch, tones, ornaments in zip(LINE, one.chordtones, one.ornaments, strict=True):
                for at in (None, pitch):
                    pooled[pitch in one.tones, at][0] += tones
                    pooled[pitch in one.tones, at][1] += ornaments
        return pooled

    @property
    def title(self) -> str:
        return f"{len(self)} chord types, from {sum(one.chords for one in self):,} chords"

    def records(self) -> list[dict[str, Any]]:
        return [
            {
                "chord_type": one.chord_type,
                "chords": one.chords,
                "theta": round(one.theta, 4),
                "theta_interval": [round(end, 4) for end in interval(one.beta)],
                "theta_known": round(one.theta_known, 4),
                "nominal_tones": list(one.tones),
                "notes": sum(one.counts.values()),
                **{str(role): count for role, count in one.counts.items()},
                "chordtone_profile": _rounded(one.chordtone_profile),
                "ornament_profile": _rounded(one.ornament_profile),
            }
            for one in self
        ]

    def drawings(self) -> list[Drawing]:
        return profile_drawings(self.profiles)

    def write(self, path: PathLike) -> Path:
        """Write a picture or, as ``.json``, a file that `load_profiles` opens."""
        if extension(path, self.formats) == "json":
            return save_state(path, _KIND, {"profiles": self.profiles})
        return super().write(path)

    def __str__(self) -> str:
        rows: list[Sequence[object]] = [
            ("type", "chords", "notes", "theta", "chord tones", "ornaments")
        ]
        for one in self:
            sizes = f"{one.chords:,}", f"{sum(one.counts.values()):,}", f"{one.theta:.3f}"
            rows.append((one.chord_type, *sizes, _chief(one.chordtones), _chief(one.ornaments)))
        return f"{self.title}\n\n{columns(rows, '<>>><<')}"

    def __repr__(self) -> str:
        return f"<Profiles of {self.title}>"


def load_profiles(source: Profiles | PathLike = "mozart") -> Profiles:
    """Return the profiles saved in a file, or the shipped ones, which are named ``mozart``."""
    if isinstance(source, Profiles):
        return source
    path = SHIPPED if source == "mozart" else source
    return open_state(path, _KIND, Profiles, "musicgram chordtones fit")


def as_named(kind: ChordType, pitch: int) -> int:
    """Return a pitch as the chord spells it if it sounds as one of the chord's tones."""
    if pitch in kind.tones:
        return pitch
    return next((tone for tone in kind.tones if (tone - pitch) % 12 == 0), on_line(pitch))


def interval(beta: Sequence[float]) -> tuple[float, float]:
    """Return the middle 95% of a beta distribution."""
    low, high = betaincinv(*beta, [0.025, 0.975]).tolist()
    return low, high


def _expected(notes: Sequence[float]) -> dict[int, float]:
    total = sum(notes) + PITCH_PRIOR * len(LINE)
    return {pitch: (n + PITCH_PRIOR) / total for pitch, n in zip(LINE, notes, strict=True)}


def _smoothed(notes: Sequence[float], guess: float) -> float:
    return (notes[0] + guess) / (sum(notes) + 1)


def _rounded(profile: dict[int, float]) -> dict[str, float]:
    return {str(pitch): round(share, 6) for pitch, share in profile.items()}


def _chief(notes: Sequence[float]) -> str:
    """Name the commonest pitches: up to five that each have a twentieth of the notes."""
    ranked = sorted(zip(notes, LINE, strict=True), reverse=True)[:5]
    return " ".join(interval_name(pitch) for n, pitch in ranked if n >= max(0.5, sum(notes) / 20))
