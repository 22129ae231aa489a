"""The model of a probabilistic grammar, or of a product of them, learned by counting."""

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from copy import copy
from fractions import Fraction
from functools import cache
from itertools import islice
from typing import Any, Self

import msgspec

from musicgram.errors import LimitError, ModelError, UnknownNameError, located, suggest
from musicgram.grammar.base import Choice, Grammar, Prior, terminals_of
from musicgram.grammar.heads import Headedness
from musicgram.grammar.product import Product, product_weights
from musicgram.importers.sources import Source, read
from musicgram.learning.counts import Counts, Probabilities, add_up
from musicgram.learning.factors import Factor, StoredFactor
from musicgram.learning.gaps import no_parse
from musicgram.learning.model import Model
from musicgram.learning.supervised import Lessons
from musicgram.music.constraints import Arc, Constraint, contradiction
from musicgram.music.findings import Alternative, Spans
from musicgram.music.sequence import to_sequence
from musicgram.music.sheet import LeadSheet, sheet_of
from musicgram.music.tree import Tree
from musicgram.music.tune import Tune
from musicgram.parsing.distribution import DISTRIBUTION, Question
from musicgram.parsing.generation import Consistency, check_consistency, sample_sequences
from musicgram.parsing.parser import Parser
from musicgram.parsing.planning.layouts import of_tree
from musicgram.parsing.semirings import BEST, INSIDE, Semiring
from musicgram.registry import Registry

MAX_GENERATED_BARS = 128


class GrammarModel(Model):
    """The product of some grammars, each with its own counts.

    Attributes
    ----------
    grammar
        The one grammar, or the `Product` of several.
    bounds
        Just after training without trees, each run's lower bound on the log of the evidence.
    """

    kind = "grammar"
    bounds: Sequence[float] = ()

    def __init__(self, *factors: Factor) -> None:
        grammars = [factor.grammar for factor in factors]
        self.grammar = Product(*grammars) if len(grammars) > 1 else grammars[0]
        self.name = "+".join(factor.name for factor in factors)
        self._parser = Parser(self.grammar)
        self._adopt(factors)

    @classmethod
    def of(cls, **grammars: Grammar) -> Self:
        """Return the untrained product of `grammars`: ``GrammarModel.of(mine=MyGrammar())``."""
        return cls(*(Factor(name, one, Prior(one.prior)) for name, one in grammars.items()))

    def redesigned(self, heads: Headedness | None = None, prior: str | float | None = None) -> Self:
        """Return it with other `heads`, or with another `prior`: see `load_model`."""
        factors = [factor.with_heads(heads) if heads else factor for factor in self.factors]
        if isinstance(prior, str):
            known = {name for factor in factors for name in factor.grammar.priors}
            if (prior := prior.lower()) not in known:
                advice = f"{suggest(prior, known)} " if known else ""
                raise UnknownNameError(
                    f"'{self.name}' has no prior {prior!r}. {advice}A number is a prior too."
                )
            factors = [f._replace(prior=f.grammar.priors.get(prior, f.prior)) for f in factors]
        elif prior is not None:
            factors = [factor._replace(prior=Prior(prior)) for factor in factors]
        model = type(self)(*factors)
        model.name, model.seen, model.learned_from = self.name, self.seen, self.learned_from
        return model

    def with_counts(self, counts: Sequence[Counts]) -> Self:
        """Return a model of this design that has these counts, one set for each factor."""
        model = copy(self)
        model._adopt([f._replace(counts=own) for f, own in zip(self.factors, counts, strict=True)])
        model.seen, model.bounds = frozenset(), ()
        return model

    def parse[V](
        self, source: Source, semiring: Semiring[V] | Question[V], *, cyclic: bool = False
    ) -> V:
        sheet = read(source)
        with located(sheet.source):
            terminals = terminals_of(self.grammar, to_sequence(sheet, keep=cyclic))
            return self._parser.parse(terminals, semiring, cyclic=cyclic)

    def log_probability(self, source: Source) -> float:
        return self.parse(source, INSIDE)

    def expected_counts(self, sources: Iterable[Source]) -> dict[Choice, float]:
        """Return how often each choice is expected to be made, over all of some tunes."""
        sequences = (terminals_of(self.grammar, to_sequence(read(one))) for one in sources)
        return self._parser.expected_counts(sequences)

    def predict(self, sequence: LeadSheet) -> Tree:
        return self.choose(sequence, (), 0)[0]

    def choose(
        self, sequence: LeadSheet, constraints: Sequence[Constraint], top: int
    ) -> tuple[Tree, list[Alternative]]:
        if any(isinstance(constraint, Arc) for constraint in constraints):
            raise ModelError(
                f"'{self.name}' takes groups but no dependencies. Use the default model."
            )
        terminals = terminals_of(self.grammar, sequence)
        labels = [chord.symbol for chord in sequence.chords]
        best = self._parser.parse(terminals, BEST, groups=constraints)
        if best.log_probability == -math.inf:
            if constraints and self.predict(sequence):
                raise contradiction(constraints, sequence.chords, f"'{self.name}' lacks the rules")
            raise no_parse(self.name, self._parser, terminals, sequence.chords)
        others = self._alternatives(terminals, labels, constraints, top) if top else []
        return best.tree(labels), others

    def span_probabilities(self, sequence: LeadSheet, constraints: Sequence[Constraint]) -> Spans:
        terminals = terminals_of(self.grammar, sequence)
        return self._parser.parse(terminals, DISTRIBUTION, groups=constraints).marginals

    def _alternatives(
        self, terminals: Sequence[Hashable], labels: list[str], groups: Any, top: int
    ) -> list[Alternative]:
        """Where one tree has many derivations, the most probable trees are sought among samples."""
        every = self._parser.parse(terminals, DISTRIBUTION, groups=groups)

        @cache
        def log_probability(tree: Tree) -> float:
            return float(
                self._parser.total(self._parser.plan(terminals, of_tree(tree, exactly=True)))
            )

        found = [(one.tree(labels), one.log_probability) for one in islice(every.ranked(), top)]
        trees = [tree for tree, _ in found]
        if any(log_probability(tree) > own + 1e-6 for tree, own in found[:10]):
            trees += [one.tree(labels) for one in islice(every.samples(), 200 + 2 * top)]
            found = [(tree, log_probability(tree)) for tree in dict.fromkeys(trees)]
            found.sort(key=lambda one: -one[1])
        total = every.log_probability
        return [Alternative(tree, min(math.exp(own - total), 1)) for tree, own in found[:top]]

    def generate(self, bars: range, seed: int = 0) -> Iterator[Tune]:
        if not bars or not 0 < min(bars) <= max(bars) <= MAX_GENERATED_BARS:
            raise LimitError(f"a generated tune has from 1 to {MAX_GENERATED_BARS} bars.")
        alphabet = self.grammar.alphabet()
        if not alphabet:
            raise ModelError(f"no chord is in the alphabet of all the grammars of '{self.name}'.")
        times = {one: Fraction(chord.get("duration", 4)) / 4 for one, chord in alphabet.items()}
        ticks = math.lcm(*(time.denominator for time in times.values()))
        sizes = {terminal: int(time * ticks) for terminal, time in times.items()}
        drawn = sample_sequences(self._parser, sizes, [n * ticks for n in bars], seed)
        for terminals, derivation in drawn:
            sheet = sheet_of(map(alphabet.__getitem__, terminals))
            yield Tune(sheet, derivation.tree([chord.symbol for chord in sheet.chords]))

    def consistency(self) -> dict[str, Consistency | None]:
        """Check each factor on its alphabet. One with over 300 categories has None."""
        found: dict[str, Consistency | None] = {}
        for factor in self.factors:
            parser = Parser(factor.grammar, _probabilities(factor))
            found[factor.name] = check_consistency(parser, list(factor.grammar.alphabet()))
        return found

    def fit(self, tunes: Sequence[Tune]) -> Self:
        return self.trainer(tunes)(())

    def trainer(self, tunes: Sequence[Tune]) -> Callable[[Collection[int]], Self]:
        """Each factor learns alone, and goes through each tree once."""
        lessons = [Lessons(factor, tunes) for factor in self.factors]
        partial = tuple(
            f"'{factor.name}' cannot derive {own.misses} of the {len(tunes)} trees whole, and "
            "learned from the parts that it can."
            for factor, own in zip(self.factors, lessons, strict=True)
            if own.misses
        )

        def fit_without(fold: Collection[int]) -> Any:
            fitted = self.with_counts([own.without(fold, self.seed) for own in lessons])
            fitted.warnings = partial
            return fitted

        return fit_without

    def state(self) -> list[StoredFactor]:
        return [factor.stored() for factor in self.factors]

    @classmethod
    def from_state(cls, state: Any, registry: Registry) -> Self:
        if not state:
            raise ModelError("name the grammars of the model, as in 'pc+rhythm'.")
        stored = msgspec.convert(state, list[StoredFactor])
        return cls(*(Factor.restored(factor, registry) for factor in stored))

    def _adopt(self, factors: Sequence[Factor]) -> None:
        self.factors = tuple(factors)
        weights = product_weights([(f.grammar, _probabilities(f)) for f in factors])
        self._parser = self._parser.with_weights(weights)
        self.warnings = tuple(
            f"'{factor.name}' is untrained, so its rules are all equally likely. Train it first."
            for factor in factors
            if factor.counts is None
        )


def _probabilities(factor: Factor) -> Probabilities:
    counts = factor.counts or {}
    counts = add_up([counts, factor.extra]) if factor.prior.extra else counts
    return Probabilities(factor.grammar, counts, factor.prior.base)
