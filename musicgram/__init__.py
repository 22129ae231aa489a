"""Trees and dependency graphs of the harmony of lead sheets.

Each public name is imported when it is first used, so that the command line starts quickly.
"""

lazy from musicgram.analysis import Analysis
lazy from musicgram.analyzing import analyze, generate
lazy from musicgram.collection import analyze_all
lazy from musicgram.comparison import Comparison, compare
lazy from musicgram.errors import (
    ChordSymbolError,
    ConstraintError,
    InputError,
    LimitError,
    ModelError,
    MusicgramError,
    NoParseError,
    OutputError,
    PluginError,
    UnknownNameError,
)
lazy from musicgram.evaluation.bootstrap import paired_bootstrap
lazy from musicgram.evaluation.experiment import Evaluation, evaluate
lazy from musicgram.evaluation.league import League, evaluate_all
lazy from musicgram.evaluation.metrics import dependency_accuracy, tree_accuracy
lazy from musicgram.evaluation.trial import Trial
lazy from musicgram.exporters.base import Joinable
lazy from musicgram.grammar.base import START, Grammar, Prior, Rule
lazy from musicgram.grammar.heads import with_heads
lazy from musicgram.grammar.product import Product
lazy from musicgram.grammar.wide import WideGrammar
lazy from musicgram.hookspecs import Register, hookimpl
lazy from musicgram.importers.base import Importer
lazy from musicgram.importers.contents import examples
lazy from musicgram.importers.corpora import read_corpus
lazy from musicgram.importers.notes.notation import read_score, read_scores
lazy from musicgram.importers.sheets.text import read_chords
lazy from musicgram.importers.sources import read, read_all, readings
lazy from musicgram.learning.factors import Factor
lazy from musicgram.learning.feature_model import FeatureModel
lazy from musicgram.learning.features import Feature
lazy from musicgram.learning.grammar_model import GrammarModel
lazy from musicgram.learning.library import load_model, train
lazy from musicgram.learning.model import Model
lazy from musicgram.learning.network import Training
lazy from musicgram.learning.variational import Induction
lazy from musicgram.music.findings import Alternative
lazy from musicgram.music.notes import Measure, Note, NotePitch, Score, WrittenChord
lazy from musicgram.music.pitch import Key, Pitch
lazy from musicgram.music.sheet import Bar, Chord, LeadSheet
lazy from musicgram.music.spelling import parse_symbol
lazy from musicgram.music.symbols import FAMILIES, FORMS, SUFFIXES, ChordSymbol, Harmony, harmonies
lazy from musicgram.music.timeline import boundaries
lazy from musicgram.music.tree import Tree
lazy from musicgram.music.tune import Tune
lazy from musicgram.parsing.distribution import (
    DERIVATIONS,
    DISTRIBUTION,
    ENTROPY,
    EXPECTED_COUNTS,
    MARGINALS,
    Distribution,
    Question,
    k_best,
    sampling,
)
lazy from musicgram.parsing.generation import Consistency, sample_sequences
lazy from musicgram.parsing.parser import Parser, parse
lazy from musicgram.parsing.semirings import (
    BEST,
    COUNT,
    INSIDE,
    RECOGNITION,
    VITERBI,
    Derivation,
    Semiring,
    Step,
)
lazy from musicgram.registry import Registry

__all__ = [
    "BEST", "COUNT", "DERIVATIONS", "DISTRIBUTION", "ENTROPY", "EXPECTED_COUNTS", "FAMILIES",
    "FORMS", "INSIDE", "MARGINALS", "RECOGNITION", "START", "SUFFIXES", "VITERBI", "Alternative",
    "Analysis", "Bar", "Chord", "ChordSymbol", "ChordSymbolError", "Comparison", "Consistency",
    "ConstraintError", "Derivation", "Distribution", "Evaluation", "Factor", "Feature",
    "FeatureModel", "Grammar", "GrammarModel", "Harmony", "Importer", "Induction", "InputError",
    "Joinable", "Key", "LeadSheet", "League", "LimitError", "Measure", "Model", "ModelError",
    "MusicgramError", "NoParseError", "Note", "NotePitch", "OutputError", "Parser", "Pitch",
    "PluginError", "Prior", "Product", "Question", "Register", "Registry", "Rule", "Score",
    "Semiring", "Step", "Training", "Tree", "Trial", "Tune", "UnknownNameError", "WideGrammar",
    "WrittenChord", "analyze", "analyze_all", "boundaries", "compare", "dependency_accuracy",
    "evaluate", "evaluate_all", "examples", "generate", "harmonies", "hookimpl", "k_best",
    "load_model", "paired_bootstrap", "parse", "parse_symbol", "read", "read_all", "read_chords",
    "read_corpus", "read_score", "read_scores", "readings", "sample_sequences", "sampling", "train",
    "tree_accuracy", "with_heads",
]  # fmt: skip
