"""Drawing chords from the model."""

import random
from collections import Counter

from musicgram.kit import PathLike
from musicgram_chordtones.chords import LINE, ROLES, ChordNotes, ChordType, Role
from musicgram_chordtones.profiles import Profiles, load_profiles


def simulate(
    profiles: Profiles | PathLike = "mozart",
    *,
    chords: int = 1000,
    notes: int = 7,
    hidden: float = 0.5,
    seed: int = 0,
) -> list[ChordNotes]:
    """Draw so many `chords` of so many `notes`. Each note's role is `hidden` with that chance."""
    chance, known = random.Random(seed), load_profiles(profiles).profiles
    outcomes = [(pitch, role) for role in ROLES[:2] for pitch in LINE]
    weights = [
        [one.theta * share for share in one.chordtone_profile.values()]
        + [(1 - one.theta) * share for share in one.ornament_profile.values()]
        for one in known
    ]
    drawn = []
    for number, row in enumerate(
        chance.choices(range(len(known)), [one.chords for one in known], k=chords)
    ):
        bag: Counter[tuple[int, Role]] = Counter(
            (pitch, "unknown" if chance.random() < hidden else role)
            for pitch, role in chance.choices(outcomes, weights[row], k=notes)
        )
        kind = ChordType(known[row].chord_type, known[row].tones)
        drawn.append(ChordNotes(f"simulated {number // 100 + 1}", kind, dict(bag)))
    return drawn
