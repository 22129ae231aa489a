"""Finding a model by name or file, and training it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

from musicgram.errors import ModelError, UnknownNameError, suggest
from musicgram.files import PathLike
from musicgram.grammar.base import Grammar, Prior
from musicgram.grammar.heads import Headedness
from musicgram.importers.corpora import read_corpus
from musicgram.learning.factors import Factor
from musicgram.learning.grammar_model import GrammarModel
from musicgram.learning.model import Model
from musicgram.learning.storage import open_model
from musicgram.learning.unsupervised import induce
from musicgram.learning.variational import Induction, Progress
from musicgram.music.sheet import LeadSheet
from musicgram.music.tune import Tune, fingerprint
from musicgram.registry import Registry, installed
from musicgram.sharing.jobs import Jobs, workers

ModelLike = Model | PathLike | None
CorpusLike = Sequence[Tune | LeadSheet] | PathLike


def load_model(
    model: ModelLike = None,
    *,
    heads: Headedness | None = None,
    prior: str | float | None = None,
    registry: Registry | None = None,
) -> Model:
    """Return a model, given its name or its file.

    Parameters
    ----------
    model
        A registered model or grammar, the file of a saved model, or several grammars or files
        joined by ``+``. None is the default model. A name wins over a file of the same name.
    heads
        For grammars: ``"left"``, ``"right"``, ``"either"`` or ``"learned"``. See `with_heads`.
    prior
        For grammars: the count that every outcome has before training, or the name of a prior
        that one of them has, such as ``"calkin-wilf"``.

    Examples
    --------
    >>> load_model("pc+rhythm")
    <Model pc+rhythm, trained on 150 tunes>
    """
    if heads or prior is not None:
        return grammars_of(load_model(model, registry=registry)).redesigned(heads, prior)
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
    corpus: CorpusLike,
    model: ModelLike = None,
    *,
    unsupervised: Induction | bool = False,
    heads: Headedness | None = None,
    prior: str | float | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
    jobs: Jobs = None,
    registry: Registry | None = None,
) -> Model:
    """Return `model` trained from scratch on `corpus`.

    Parameters
    ----------
    corpus
        ``"jht"``, a file in the treebank's format, or tunes from `read_corpus`. Without trees, it
        can also be anything that `read_all` takes, or a list of lead sheets.
    unsupervised
        Whether, or how, to learn from the tunes that have no tree instead of those that have.
    heads, prior
        As in `load_model`.
    seed
        The seed of whatever is random in training, in place of the model's or the settings'.
    progress
        Without trees, a function that is told what share of the work is done.
    jobs
        So many processes, -1 for one on each core, or the address of a dask scheduler. They share
        the networks of a feature model, or without trees the restarts.
    """
    design = load_model(model, heads=heads, prior=prior, registry=registry)
    if unsupervised:
        settings = Induction() if unsupervised is True else unsupervised
        settings = settings if seed is None else replace(settings, seed=seed)
        with workers(jobs):
            return induce(corpus, grammars_of(design), settings, registry, progress)
    tunes = read_corpus(corpus)
    if seed is not None:
        design = copy(design)
        design.seed = seed
    with workers(jobs):
        trained = design.fit(tunes)
    trained.name, trained.tunes, trained.learned_from = design.name, len(tunes), "trees"
    trained.seen = frozenset(fingerprint(tune.sheet) for tune in tunes)
    return trained


def grammars_of(model: Model) -> GrammarModel:
    """Return `model`, having checked that it is made of grammars."""
    if not isinstance(model, GrammarModel):
        raise ModelError(f"'{model.name}' is not a grammar. Name one, such as 'pc+rhythm'.")
    return model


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
    kinds = {model.learned_from for model in models}
    product.learned_from = kinds.pop() if len(kinds) == 1 else "both"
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
        return GrammarModel.of(**{name: grammar})
    stored = open_model(grammar.trained, registry)
    if not isinstance(stored, GrammarModel) or len(stored.factors) != 1:
        raise ModelError(f"not a model of '{name}' alone. Train it anew.", str(grammar.trained))
    model = GrammarModel(Factor(name, grammar, Prior(grammar.prior), stored.factors[0].counts))
    model.seen = stored.seen
    return model
