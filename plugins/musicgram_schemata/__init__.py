"""Galant voice-leading schemata, found in a score: chapter 3 of Finkensiep's thesis."""

from musicgram import Register, hookimpl
lazy from musicgram_schemata.evaluation import SchemaEvaluation, evaluate
lazy from musicgram_schemata.findings import Finding, Findings, find
lazy from musicgram_schemata.model import SchemaModel
lazy from musicgram_schemata.schemas import Schema, lexicon
lazy from musicgram_schemata.training import train

__all__ = [
    "Finding", "Findings", "Schema", "SchemaEvaluation", "SchemaModel", "evaluate", "find",
    "lexicon", "train",
]  # fmt: skip


@hookimpl
def register_commands(register: Register) -> None:
    register("schemata", "musicgram_schemata.command:schemata")
