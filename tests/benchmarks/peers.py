"""Time musicgram against other parsers: ``python tests/benchmarks/peers.py TREEBANK``.

Needs the extra ``benchmark``. All run on one thread, and must give the same answers. The peers get
their tensors ready made and their best size of batch; musicgram starts from lead sheets.
"""

import os

os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
import torch
import torch_struct
from batched import dense_chart, headed_chart
from supar.structs import DependencyCRF
from symbolic import with_genlm, with_nltk
from torch.autograd.graph import saved_tensors_hooks

import musicgram as mg
from musicgram.learning.counts import Probabilities, plain

SIZE = 30
BATCHES = 1, 4, 10, 25, 50, 150


class Dense(mg.Grammar):
    """Any category can be any two, or any chord."""

    def leaf(self, terminal):
        return (mg.Rule(parent, (parent, terminal)) for parent in range(SIZE))

    def combine(self, left, right):
        return (mg.Rule(parent, (parent, (left, right))) for parent in range(SIZE))

    def start(self, category):
        yield mg.Rule(mg.START, (mg.START, category))


class Tables:
    """A grammar's probabilities on one tune. `choices` has the choice at each place in `rules`."""

    def __init__(self, grammar, weights, sheet):
        leaves = [list(grammar.leaf(terminal)) for terminal in grammar.terminals(sheet)]
        own = tuple(dict.fromkeys(rule.parent for rules in leaves for rule in rules))
        self.rules, self.choices = binary_rules(grammar, weights, own)
        self.starts = np.array([sum(weigh(r, weights) for r in grammar.start(c)) for c in own])
        self.leaves = np.zeros((len(leaves), len(own)))
        for position, rules in enumerate(leaves):
            for rule in rules:
                self.leaves[position, own.index(rule.parent)] = weigh(rule, weights)


@cache
def binary_rules(grammar, weights, own):
    rules, choices = np.zeros((len(own),) * 3), {}
    for (i, left), (j, right) in product(enumerate(own), repeat=2):
        for rule in grammar.combine(left, right):
            place = own.index(rule.parent), i, j
            rules[place], choices[place] = weigh(rule, weights), rule.choices[0]
    return rules, choices


def weigh(rule, weights):
    return np.exp(sum(weights(*choice) for choice in rule.choices))


def padded(arrays):
    shape = np.max([array.shape for array in arrays], axis=0)
    return np.array([np.pad(a, [(0, n) for n in shape - a.shape]) for a in arrays])


def batches(tables, size):
    """Yield lengths, leaves, rules and starts. Rules that are the same for all are given once."""
    for first in range(0, len(tables), size):
        own = tables[first : first + size]
        shared = all(np.array_equal(one.rules, tables[0].rules) for one in own)
        rules = padded([one.rules for one in own[: 1 if shared else size]])
        lengths = np.array([len(one.leaves) for one in own])
        yield lengths, padded([t.leaves for t in own]), rules, padded([t.starts for t in own])


def arc_scores(leaves, rules, starts):
    """A tree of `pc` scores the sum of its arcs, so Eisner's algorithm finds the best.

    Return [tune, dependent, head], with the root first, and what each tune's leaves add.
    """
    rows, which = np.arange(len(leaves))[:, None, None], leaves.argmax(2)
    dependent, head = which[:, :, None], which[:, None, :]
    later = np.arange(which.shape[1])[:, None] < np.arange(which.shape[1])
    arcs = np.where(later, rules[rows, head, dependent, head], rules[rows, head, head, dependent])
    roots = np.take_along_axis(starts, which, 1)[:, :, None]
    scores = np.log(np.pad(np.concatenate([roots, arcs], 2), [(0, 0), (1, 0), (0, 0)]) + 1e-300)
    stops = np.log(leaves.max(2), where=leaves.max(2) > 0, out=np.zeros(which.shape)).sum(1)
    return torch.tensor(scores, dtype=torch.float32), stops


def with_supar(lengths, *tables):
    (scores, stops), lens = arc_scores(*tables), torch.tensor(lengths)

    def run():
        trees = DependencyCRF(scores, lens)
        assert len(trees.argmax) == len(lens)
        return trees.max.detach().numpy() + stops, None

    return run


def with_torch_struct_trees(lengths, *tables):
    scores, stops = arc_scores(*tables)
    arcs = scores[:, 1:, 1:].mT.clone()  # [tune, head, dependent], with the root on the diagonal
    arcs.diagonal(dim1=1, dim2=2)[:] = scores[:, 1:, 0]
    arcs.requires_grad_()

    def run():
        trees = torch_struct.DependencyCRF(arcs, torch.tensor(lengths), multiroot=False)
        with saved_tensors_hooks(torch.detach, lambda x: x):
            return (trees.argmax * arcs).sum((1, 2)).detach().numpy() + stops, None

    return run


def with_torch_struct(counts):
    def prepare(lengths, leaves, rules, starts):
        terms, own, roots = (torch.tensor(x, requires_grad=counts) for x in (leaves, rules, starts))
        chart = torch_struct.CKY(torch_struct.StdSemiring)

        def run():
            # It fills its chart in place, which autograd takes only through these hooks.
            with torch.set_grad_enabled(counts), saved_tensors_hooks(torch.detach, lambda x: x):
                # Each category is a preterminal too.
                both = own.repeat(1, 1, 2, 2).expand(len(terms), -1, -1, -1)
                logs = chart.logpartition((terms, both, roots), torch.tensor(lengths))[0].log()[0]
                uses = torch.autograd.grad(logs.sum(), own)[0] * own if counts else None
            return logs.detach().numpy(), counts and uses.detach().numpy()

        return run

    return prepare


def with_numpy(chart, counts):
    return lambda *batch: lambda: chart(*batch, counts)


def seconds(works, repeats):
    """Return the least CPU time of each work. They take turns, so that noise hits all alike."""
    times = np.empty((repeats, len(works)))
    for turn, (number, work) in product(range(repeats), enumerate(works)):
        start = time.process_time()
        work()
        times[turn, number] = time.process_time() - start
    return times.min(axis=0)


def fastest(prepare, tables):
    """Return a peer's work at its best size of batch, and that size."""
    found = []
    for size in BATCHES:
        runs = [prepare(*batch) for batch in batches(tables, size)]
        work = partial(lambda runs: [run() for run in runs], runs)
        found.append((seconds([work], 2)[0], work, size))
        if found[-1][0] > 2 * min(one[0] for one in found) or size >= len(tables):
            break
    return min(found, key=lambda one: one[0])[1:]


def check(answers, size, tables, totals, counts):
    """A peer's answers are, for each batch, the tunes' totals and perhaps the uses of rules."""
    np.testing.assert_allclose(np.concatenate([own for own, _ in answers]), totals, rtol=1e-5)
    theirs = Counter()
    for number, (_, uses) in enumerate(answers):
        for own, table in zip(uses if np.ndim(uses) else (), tables[number * size :], strict=False):
            for place, choice in table.choices.items():
                theirs[choice] += own[place]
    assert bool(theirs) == isinstance(counts, dict)
    for choice, expected in theirs.items():
        assert abs(counts.get(choice, 0) - expected) < 1e-6, choice


def compare(work, ours, sheets, tables, peers):
    """Print a row for each of the `peers`: a name, a way to prepare, and so many tunes at most."""
    for name, prepare, count in peers:
        run, (peer, size) = partial(ours.run, sheets[:count]), fastest(prepare, tables[:count])
        check(peer(), size, tables, ours.totals(sheets[:count]), run())
        theirs, took = seconds([peer, run], 7)
        name += f", the {count} shortest tunes" * bool(count)
        print(f"| {work} | {name} | {theirs:.3g} | {took:.2g} | {theirs / took:,.1f} |", flush=True)
        work = ""


class Ours(NamedTuple):
    """What is timed, and the totals that the peers must agree with. Each takes lead sheets."""

    run: Callable
    totals: Callable


def dense_model(sheets):
    dense, rng = Dense(), np.random.default_rng(0)
    outcomes = {h for sheet in sheets for h in dense.terminals(sheet)}
    outcomes = [*product(range(SIZE), repeat=2), *sorted(outcomes, key=str)]
    counts = {plain(choice): rng.exponential() for choice in product(range(SIZE), outcomes)}
    return mg.GrammarModel.of(dense=dense).with_counts([counts])


def race(name, model, chart, sheets):
    (factor,) = model.factors
    weights = cache(Probabilities(factor.grammar, factor.counts, factor.prior.base))
    tables = [Tables(model.grammar, weights, sheet) for sheet in sheets]

    def inside(own):
        return [model.log_probability(sheet) for sheet in own]

    if chart is headed_chart:
        trees = Ours(
            lambda own: [mg.analyze(sheet, model).heads for sheet in own],
            lambda own: [model.parse(sheet, mg.BEST).log_probability for sheet in own],
        )
        peers = [("supar", with_supar, None), ("torch-struct", with_torch_struct_trees, None)]
        compare(f"Best tree, {name}", trees, sheets, tables, [*peers, ("NLTK", with_nltk, 10)])
    for work, run in (("Inside", inside), ("Inside and expected counts", model.expected_counts)):
        counts = run is not inside
        peers = [("torch-struct", with_torch_struct(counts), None)]
        peers += [("genlm-grammar", with_genlm, 10)] * (chart is headed_chart and not counts)
        peers += [("batched NumPy", with_numpy(chart, counts), None)]
        compare(f"{work}, {name}", Ours(run, inside), sheets, tables, peers)


def main(treebank):
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")
    sheets = sorted((tune.sheet for tune in mg.read_corpus(treebank)), key=lambda s: len(s.chords))
    print("| Work | Peer | Its time | musicgram's | Ratio |\n|" + " --- |" * 5)
    race("`pc`", mg.load_model("pc"), headed_chart, sheets)
    race("dense", dense_model(sheets), dense_chart, sheets)


if __name__ == "__main__":
    main(*sys.argv[1:])
