"""Chord tones and ornaments: chapter 4 of Finkensiep's thesis."""

from musicgram import Register, hookimpl
lazy from musicgram_chordtones.chords import ChordNotes, ChordType
lazy from musicgram_chordtones.clusters import Clustering, Clusterings, compare
lazy from musicgram_chordtones.corpus import read_corpus
lazy from musicgram_chordtones.fitting import fit
lazy from musicgram_chordtones.labelling import LabelledNote, Labelling, label
lazy from musicgram_chordtones.prediction import Accuracies, evaluate
lazy from musicgram_chordtones.profiles import Profile, Profiles, load_profiles
lazy from musicgram_chordtones.simulation import simulate

__all__ = [
    "Accuracies", "ChordNotes", "ChordType", "Clustering", "Clusterings", "LabelledNote",
    "Labelling", "Profile", "Profiles", "compare", "evaluate", "fit", "label", "load_profiles",
    "read_corpus", "simulate",
]  # fmt: skip


@hookimpl
def register_commands(register: Register) -> None:
    register("chordtones", "musicgram_chordtones.command:chordtones")
