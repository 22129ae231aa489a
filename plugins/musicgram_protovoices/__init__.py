"""Finkensiep's protovoice model of polyphony, with a parser for whole pieces."""

from musicgram import Register, hookimpl
lazy from musicgram_protovoices.analysis import Analysis, check, read_analysis
lazy from musicgram_protovoices.bayes.model import BayesModel, leave_one_out
lazy from musicgram_protovoices.chart.parsing import count, parse
lazy from musicgram_protovoices.chart.restrictions import Restriction
lazy from musicgram_protovoices.evaluation import Evaluation, evaluate
lazy from musicgram_protovoices.links import baseline_links, link_f1
lazy from musicgram_protovoices.parser.model import ParserModel, analyze
lazy from musicgram_protovoices.piece import Piece, read_piece
lazy from musicgram_protovoices.verdicts import Verdict

__all__ = [
    "Analysis", "BayesModel", "Evaluation", "ParserModel", "Piece", "Restriction", "Verdict",
    "analyze", "baseline_links", "check", "count", "evaluate", "leave_one_out", "link_f1", "parse",
    "read_analysis", "read_piece",
]  # fmt: skip


@hookimpl
def register_commands(register: Register) -> None:
    register("protovoices", "musicgram_protovoices.command:protovoices")
