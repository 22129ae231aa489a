"""Small pieces for the tests of protovoices."""

from itertools import pairwise

from hypothesis import strategies as st

from musicgram_protovoices.piece import Moment, Piece
from musicgram_protovoices.tones import Edge, Tone

SUSPENSION = "C4~ E4, C4 D4~, B3 D4, C4"
PITCHES = ["C3", "G3", "B3", "C4", "C#4", "D4", "Eb4", "E4", "F4", "G4", "Ab4", "A4", "C5"]


def piece(text, title="Test"):
    """Commas part the slices, and ~ ties a note to the next slice."""
    names = [own.split() for own in text.split(",")]
    tones = [
        [Tone(name.rstrip("~"), f"{i}.{j}") for j, name in enumerate(own)]
        for i, own in enumerate(names)
    ]
    moments = []
    for i, (own, after) in enumerate(pairwise([*tones, []])):
        free, ties = list(after), []
        for tone, name in zip(own, names[i], strict=True):
            if name.endswith("~") and (same := [t for t in free if t.pitch == tone.pitch]):
                free.remove(same[0])
                ties.append(Edge(tone, same[0]))
        moments.append(Moment(f"{i // 4 + 1}.{i % 4 + 1}.0/1", tuple(own), tuple(ties)))
    return Piece(tuple(moments), title)


def pieces(slices, voices):
    """Draw pieces with unisons, ties and chromatic notes."""
    note = st.tuples(st.sampled_from(PITCHES), st.sampled_from(["", "~"])).map("".join)
    chord = st.lists(note, min_size=1, max_size=voices).map(" ".join)
    return st.lists(chord, min_size=1, max_size=slices).map(", ".join).map(piece)


def surface(one):
    return [(moment.time, set(moment.tones), set(moment.ties)) for moment in one.slices]
