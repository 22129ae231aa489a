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
from functools import cache
from itertools import product

import numpy as np
import torch
import torch_struct
from batched import dense_chart, headed_chart
from supar.structs import DependencyCRF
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


def with_supar(lengths, leaves, rules, starts):
    """A tree of `pc` scores the sum of its arcs, so Eisner's algorithm finds the best."""
    rows, which = np.arange(len(leaves))[:, None, None], leaves.argmax(2)
    dependent, head = which[:, :, None], which[:, None, :]
    later = np.arange(which.shape[1])[:, None] < np.arange(which.shape[1])
    arcs = np.where(later, rules[rows, head, dependent, head], rules[rows, head, head, dependent])
    roots = np.take_along_axis(starts, which, 1)[:, :, None]
    scores = np.log(np.pad(np.concatenate([roots, arcs], 2), [(0, 0), (1, 0), (0, 0)]) + 1e-300)
    stops = np.log(leaves.max(2), where=leaves.max(2) > 0, out=np.zeros(which.shape)).sum(1)
    scores, lens = torch.tensor(scores, dtype=torch.float32), torch.tensor(lengths)

    def run():
        trees = DependencyCRF(scores, lens)
        assert len(trees.argmax) == len(lens)
        return trees.max.detach().numpy() + stops, None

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


def seconds(work, repeats):
    """Return the least CPU time, after a first run that is not timed, and the answer."""
    answer, times = work(), []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times), answer


def fastest(prepare, tables):
    """Return a peer's best time, and its answers: a total for each tune, and counts of rules."""
    found = []
    for size in BATCHES:
        runs = [prepare(*batch) for batch in batches(tables, size)]
        found.append((*seconds(lambda runs=runs: [run() for run in runs], 3), size))
        if found[-1][0] > 1.3 * min(one[0] for one in found):
            break
    took, answers, size = min(found, key=lambda one: one[0])
    counts = Counter()
    for number, (_, uses) in enumerate(answers):
        for own, table in zip(uses if np.ndim(uses) else (), tables[number * size :], strict=False):
            for place, choice in table.choices.items():
                counts[choice] += own[place]
    return took, np.concatenate([totals for totals, _ in answers]), +counts


def compare(work, ours, totals, tables, peer, batched=None):
    took, counts = seconds(ours, 7)
    cells = []
    for name, prepare in (peer, ("", batched)):
        if not prepare:
            cells.append("")
            continue
        theirs, their_totals, their_counts = fastest(prepare, tables)
        np.testing.assert_allclose(their_totals, totals, rtol=1e-5)
        assert bool(their_counts) == isinstance(counts, dict)
        for choice, count in their_counts.items():
            assert abs(counts.get(choice, 0) - count) < 1e-6, choice
        cells.append(f"{name} {theirs:.3f} ({theirs / took:.1f}×)".strip())
    print(f"| {work} | {took:.3f} | {' | '.join(cells)} |", flush=True)


def main(treebank):
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")
    sheets = sorted((tune.sheet for tune in mg.read_corpus(treebank)), key=lambda s: len(s.chords))
    pc, dense, rng = mg.load_model("pc"), Dense(), np.random.default_rng(0)
    outcomes = {h for sheet in sheets for h in dense.terminals(sheet)}
    outcomes = [*product(range(SIZE), repeat=2), *sorted(outcomes, key=str)]
    random = {choice: rng.exponential() for choice in product(range(SIZE), outcomes)}
    dense = mg.GrammarModel.of(dense=dense).with_counts([{plain(c): n for c, n in random.items()}])
    print("| Work | musicgram | Fastest peer | Batched NumPy |\n| --- | --- | --- | --- |")
    for name, model, chart in (("`pc`", pc, headed_chart), ("dense", dense, dense_chart)):
        (factor,) = model.factors
        weights = cache(Probabilities(factor.grammar, factor.counts, factor.prior.base))
        tables = [Tables(model.grammar, weights, sheet) for sheet in sheets]
        if model is pc:
            best = [pc.parse(sheet, mg.BEST).log_probability for sheet in sheets]
            trees = lambda: [mg.analyze(sheet, pc).heads for sheet in sheets]  # noqa: E731
            compare("Best tree, `pc`", trees, best, tables, ("supar", with_supar))
        inside = lambda model=model: [model.log_probability(sheet) for sheet in sheets]  # noqa: E731
        for work, ours, counts in (
            ("Inside", inside, False),
            ("Inside and expected counts", lambda model=model: model.expected_counts(sheets), True),
        ):
            peer = "torch-struct", with_torch_struct(counts)
            compare(f"{work}, {name}", ours, inside(), tables, peer, with_numpy(chart, counts))


if __name__ == "__main__":
    main(*sys.argv[1:])
