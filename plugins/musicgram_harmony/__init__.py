"""Harasim's grammars of jazz harmony."""

from musicgram import Register, hookimpl


@hookimpl
def register_grammars(register: Register) -> None:
    register("tpc", "musicgram_harmony.grammars:TPC")
    register("pc", "musicgram_harmony.grammars:PC")


@hookimpl
def register_defaults(register: Register) -> None:
    register("model", "pc+rhythm")
