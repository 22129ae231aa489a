"""The peers that take a list of rules, for `peers`. A tune gets the rules of its own chords alone.

Each takes the arrays that `batched` takes, and returns the call that is to be timed.
"""

import math

import nltk
import numpy as np
from genlm.grammar import CFG, Earley, Float


def _listed(lengths, leaves, rules, starts):
    """Yield each tune's words, and its rules as a weight, a parent and children."""
    for tune, length in enumerate(lengths):
        own, binary = leaves[tune, :length], rules[tune % len(rules)]
        words = [f"w{category}" for category in own.argmax(1)]
        listed = {(row.max(), f"N{row.argmax()}", f"w{row.argmax()}") for row in own}
        listed |= {(weight, "S", f"N{c}") for c, weight in enumerate(starts[tune]) if weight}
        listed |= {(binary[*at], *(f"N{c}" for c in at)) for at in np.argwhere(binary)}
        yield words, sorted((float(weight), *symbols) for weight, *symbols in listed)


def with_nltk(*batch):
    def symbol(name):
        return name if name.startswith("w") else nltk.Nonterminal(name)

    jobs = []
    for words, rules in _listed(*batch):
        productions = [
            nltk.ProbabilisticProduction(symbol(parent), [*map(symbol, children)], prob=weight)
            for weight, parent, *children in rules
        ]
        # A PCFG would refuse them: without the other chords' rules, they do not sum to 1.
        grammar = nltk.CFG(symbol("S"), productions)
        jobs.append((nltk.ViterbiParser(grammar, max_time=None), words))
    return lambda: ([math.log(next(one.parse(words)).prob()) for one, words in jobs], None)


def with_genlm(*batch):
    jobs = []
    for words, rules in _listed(*batch):
        grammar = CFG(Float, "S", set(words))
        for rule in rules:
            grammar.add(*rule)
        jobs.append((Earley(grammar), words))

    def run():
        for parser, _ in jobs:
            parser.clear_cache()
        return [math.log(parser(words)) for parser, words in jobs], None

    return run
