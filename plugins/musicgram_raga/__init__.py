"""Melodies as elaborations in a mode: the graph grammar of Finkensiep's thesis, chapter 5."""

from musicgram import Register, hookimpl
lazy from musicgram_raga.analysis import Analysis
lazy from musicgram_raga.analyzing import analyze, count, derivations
lazy from musicgram_raga.generating import alap, generate
lazy from musicgram_raga.grammar import RagaGrammar
lazy from musicgram_raga.melodies import Melody, read_melody
lazy from musicgram_raga.mode_files import load_mode
lazy from musicgram_raga.modes import Mode
lazy from musicgram_raga.steps import Elaboration

__all__ = [
    "Analysis", "Elaboration", "Melody", "Mode", "RagaGrammar", "alap", "analyze", "count",
    "derivations", "generate", "load_mode", "read_melody",
]  # fmt: skip


@hookimpl
def register_commands(register: Register) -> None:
    register("raga", "musicgram_raga.command:raga")
