"""What the host itself registers, through the same hooks as any plugin."""

from musicgram.hookspecs import Register, hookimpl


@hookimpl
def register_semirings(register: Register) -> None:
    for name in ("recognition", "count", "inside", "viterbi", "best"):
        register(name, f"musicgram.parsing.semirings:{name.upper()}")
    for name in ("derivations", "samples", "expected-counts", "marginals", "entropy"):
        register(name, f"musicgram.parsing.distribution:{name.upper().replace('-', '_')}")
    register("k-best", "musicgram.parsing.distribution:DERIVATIONS")


@hookimpl
def register_evaluators(register: Register) -> None:
    for name, function in {
        "tree-accuracy": "trees",
        "dependency-accuracy": "dependencies",
        "complete-tree-accuracy": "complete_trees",
        "complete-dependency-accuracy": "complete_dependencies",
        "open-f1": "open",
        "left-head-f1": "left_heads",
        "tree-height": "height",
        "mean-log-predictive": "log_predictive",
    }.items():
        register(name, f"musicgram.evaluation.metrics:evaluate_{function}")


@hookimpl
def register_models(register: Register) -> None:
    register("grammar", "musicgram.learning.grammar_model:GrammarModel")
    for name in ("random", "left-branching", "right-branching"):
        register(name, f"musicgram.learning.baselines:{name.title().replace('-', '')}")


@hookimpl
def register_importers(register: Register) -> None:
    # The last is asked first whether it recognises a file, so the surest signs come last.
    for module in (
        *("sheets.text", "sheets.table", "sheets.chordpro", "sheets.abc", "sheets.humdrum"),
        *("sheets.ireal", "trees.qtree", "trees.treebank", "sheets.musicxml", "trees.saved"),
    ):
        register(module.partition(".")[2], f"musicgram.importers.{module}:IMPORTER")


@hookimpl
def register_exporters(register: Register) -> None:
    for name in ("svg", "png", "pdf"):
        register(name, f"musicgram.pictures.files:to_{name}")
    register("txt", "musicgram.rendering.terminal:to_txt")
    register("html", "musicgram.report.tune:to_html")
    for name, exporter in {
        "json": "saved:to_saved",
        "musicxml": "musicxml:to_musicxml",
        "xml": "musicxml:to_musicxml",
        "mxl": "musicxml:to_mxl",
        "tex": "latex:to_tex",
        "dot": "graphs:to_dot",
        "gv": "graphs:to_dot",
        "graphml": "graphs:to_graphml",
        "conllu": "rows:CONLLU",
        "csv": "rows:CSV",
        "treebank-json": "trees:TREEBANK",
        "qtree": "trees:to_qtree",
    }.items():
        register(name, f"musicgram.exporters.{exporter}")


@hookimpl
def register_commands(register: Register) -> None:
    for name in ("read", "analyze", "parse"):
        register(name, f"musicgram.cli.tunes:{name}")
    register("compare", "musicgram.cli.compare:compare")
    register("train", "musicgram.cli.training:train")
    register("evaluate", "musicgram.cli.evaluating:evaluate")
    for name in ("show", "generate"):
        register(name, f"musicgram.cli.grammars:{name}")
    register("plugins", "musicgram.cli.plugins:plugins")
    register("new-plugin", "musicgram.cli.plugins:new_plugin")
