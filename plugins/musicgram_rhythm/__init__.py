"""Harasim's grammar of harmonic rhythm."""

from musicgram import Register, hookimpl


@hookimpl
def register_grammars(register: Register) -> None:
    register("rhythm", "musicgram_rhythm.grammars:RHYTHM")
