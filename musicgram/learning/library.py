"""Finding a model by name or file, and training it."""

from collections.abc import Sequence
from pathlib import Path

from musicgram.errors import ModelError, UnknownNameError, suggest
from musicgram.files import PathLike
from musicgram.grammar.base import Grammar
from musicgram.importers.corpora import read_corpus
from musicgram.learning.grammar_model import Factor, GrammarModel
from musicgram.learning.model import Model
from musicgram.learning.storage import open_model
from musicgram.music.tune import Tune
from musicgram.registry import Registry, installed

ModelLike = Model | PathLike | None
CorpusLike = Sequence[Tune] | PathLike


def load_model(model: ModelLike = None, *, registry: Registry | None = None) -> Model:
    """Return a model, given its name or its file.

    Parameters
    ----------
    model
        A registered model or grammar, the file of a saved model, or several grammars or files
        joined by ``+``. None is the default model. A name wins over a file of the same name.

    Examples
    --------
    >>> load_model("pc+rhythm")
    <Model pc+rhythm, trained on 150 tunes>
    """
    if isinstance(model, Model):
        return model
    registry = registry or installed()
    if model is None:
        model = registry.default_model()
    if not isinstance(model, str) or ("+" in model and Path(model).is_file()):
        return open_model(model, registry)
    parts = tuple(part.strip() for part in model.split("+"))
    known = registry.names("grammar") + registry.names("model")
    if all(part.lower() in known for part in parts):  # files may change, so they are read anew
        return registry.remember(parts, lambda: _product(parts, registry))
    return _product(parts, registry)


def train(
    corpus: CorpusLike, model: ModelLike = None, *, registry: Registry | None = None
) -> Model:
    """Return `model` trained from scratch on the trees of `corpus`.

    Parameters
    ----------
    corpus
        ``"jht"``, a file in the treebank's format, or tunes from `read_corpus`.
    """
    design = load_model(model, registry=registry)
    tunes = read_corpus(corpus)
    trained = design.fit(tunes)
    trained.name = design.name
    trained.seen = frozenset(tune.fingerprint for tune in tunes)
    return trained


def _product(names: Sequence[str], registry: Registry) -> Model:
    models = [_single(name, registry) for name in names]
    if len(models) == 1:
        return models[0]
    factors: list[Factor] = []
    for model in models:
        if not isinstance(model, GrammarModel):
            raise ModelError(f"'{model.name}' is not a grammar, so it cannot be joined with '+'.")
        factors += model.factors
    product = GrammarModel(*factors)
    product.seen = frozenset().union(*(model.seen for model in models))
    return product


def _single(name: str, registry: Registry) -> Model:
    if name.lower() in registry.names("model"):
        model: Model = registry.get("model", name).from_state(None, registry)
        model.name = model.name or name.lower()
        return model
    if name.lower() in registry.names("grammar"):
        return _grammar_model(name.lower(), registry.get("grammar", name), registry)
    path = Path(name)
    if path.suffix or len(path.parts) > 1 or path.is_file():
        return open_model(name, registry)
    known = {*registry.names("grammar"), *registry.names("model")} - {GrammarModel.kind}
    raise UnknownNameError(
        f"there is no model or file called {name!r}. {suggest(name, known)} Join grammars with '+'."
    )


def _grammar_model(name: str, grammar: Grammar, registry: Registry) -> Model:
    """Return the model of this very grammar, with the counts of its trained file if it has one."""
    if not grammar.trained:
        return GrammarModel(Factor(name, grammar, grammar.prior))
    stored = open_model(grammar.trained, registry)
    if not isinstance(stored, GrammarModel) or len(stored.factors) != 1:
        raise ModelError(f"not a model of '{name}' alone. Train it anew.", str(grammar.trained))
    model = GrammarModel(Factor(name, grammar, grammar.prior, stored.factors[0].counts))
    model.seen = stored.seen
    return model
