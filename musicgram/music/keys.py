"""Finding the key of a chart from its chords and its key signature."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from musicgram.music.pitch import Key, Pitch
from musicgram.music.sheet import Chord

TONIC_FORMS = {"major": ("^", "6", "^7", "7"), "minor": ("m", "m6", "m7", "m^7")}

_MAJOR, _MINOR = TONIC_FORMS["major"][:3], TONIC_FORMS["minor"]
_DOMINANT = ("7", "sus", "+", "^")
# The forms that are at home on each degree, given in semitones above the tonic.
_AT_HOME = {
    "major": {
        0: TONIC_FORMS["major"],
        2: ("m7", "m", "7"),
        4: ("m7", "m"),
        5: (*_MAJOR, "7"),
        7: _DOMINANT,
        9: ("m7", "m"),
    },
    "minor": {0: _MINOR, 2: ("%7",), 3: _MAJOR, 5: _MINOR, 7: _DOMINANT, 8: (*_MAJOR, "7")},
}


def is_tonic(chord: Chord, key: Key) -> bool:
    """Tell whether `chord` is a tonic chord of `key`."""
    return chord.root.pc == key.tonic.pc and chord.form in TONIC_FORMS[key.mode]


def find_key(chords: Sequence[Chord], signature: int | None = None, *, minor: bool = False) -> Key:
    """Return the key that best explains `chords`.

    Parameters
    ----------
    signature
        The sharps of the chart's key signature (flats count below 0), if it has one.
    minor
        Whether the file calls that signature minor. Its saying "major" is no evidence, since
        most editors write that for every signature.
    """
    total = float(sum(chord.duration for chord in chords))
    shares: dict[tuple[int, str], float] = defaultdict(float)
    for chord in chords:
        shares[chord.root.pc, chord.form] += float(chord.duration) / total
    changes = [chords[0], *(b for a, b in pairwise(chords) if a.harmony != b.harmony)]
    arrivals = [
        b for a, b in pairwise(changes) if a.form in _DOMINANT and (a.root.pc - b.root.pc) % 12 == 7
    ]

    last = changes[-1]
    closes_fully = bool(arrivals) and arrivals[-1] is last and last.form not in ("7", "m7")

    def evidence(key: Key) -> float:
        home, tonic = _AT_HOME[key.mode], key.tonic.pc
        score = 0.0
        for (root, form), share in shares.items():
            if form in home.get((root - tonic) % 12, ()):
                score += share * (3 if root == tonic and form != "7" else 2)
        score += 0.4 * is_tonic(changes[0], key)
        for distance, chord in enumerate(reversed(changes[-5:])):
            if is_tonic(chord, key):  # the tune closes on it, at most a turnaround from the end
                score += (0.9 - 0.1 * distance) * (0.5 if chord.form in ("7", "m7") else 1)
                break
        score += closes_fully and is_tonic(last, key)  # a full close is no turnaround
        score += 0.5 * (last.form in ("7", "sus") and (last.root.pc - tonic) % 12 == 7)
        resolved = sum(is_tonic(chord, key) and chord.form != "7" for chord in arrivals)
        score += 0.5 * resolved / (len(arrivals) or 1)
        if key.signature == signature:  # an empty signature is often just a missing one
            score += (1.5 if signature else 0.5) + 1.5 * (minor and key.mode == "minor")
        return score

    tonics = dict.fromkeys(chord.root for chord in reversed(chords))
    if signature is not None:
        tonics |= dict.fromkeys((Pitch(signature), Pitch(signature + 3)))
    tonics[chords[-1].root.transposed(-1)] = None
    return max((Key(tonic, mode) for tonic in tonics for mode in ("major", "minor")), key=evidence)
