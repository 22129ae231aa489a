"""Measure the model jazz: ``python tests/benchmarks/accuracy.py TREEBANK [SCORES.csv]``.

Prints the figures in docs/jazz.md that ``musicgram evaluate`` does not. It takes several minutes.
"""

import sys
from collections import defaultdict
from itertools import combinations

import numpy as np

import musicgram as mg
from musicgram.evaluation.bootstrap import read_scores
from musicgram.kit import share_out
from musicgram.music.sequence import to_sequence


def calibration_error(pairs):
    """Return the expected calibration error of (probability, whether right) pairs, in ten bins."""
    probabilities, right = np.array(pairs, float).T
    bins = np.minimum((10 * probabilities).astype(int), 9)
    return np.abs(np.bincount(bins, probabilities - right)).sum() / len(pairs)


def out_of_fold(model, tunes, folds):
    trees, fit_without = {}, model.trainer(tunes)

    def predict(fold):
        fitted = fit_without(fold)
        return {i: fitted.predict(tunes[i].sheet) for i in fold}

    for found in share_out(predict, folds, jobs=-1):
        trees |= found
    return trees


def accuracies(tunes, trees, positions):
    both = (mg.tree_accuracy, mg.dependency_accuracy)
    return 100 * np.array([[f(tunes[i].tree, trees[i]) for f in both] for i in positions])


def report(name, scores):
    errors = scores.std(axis=0, ddof=1) / len(scores) ** 0.5
    figures = (
        f"{mean:.1f} ± {error:.1f}" for mean, error in zip(scores.mean(0), errors, strict=True)
    )
    print(f"| {name} | {len(scores)} | {' | '.join(figures)} |", flush=True)


def repeats(sheet, tree):
    """For each two blocks of eight bars with the same chords, yield whether their insides agree.

    The inside leaves out the first and the last chord, whose part depends on the context.
    """
    blocks, alike = defaultdict(list), defaultdict(list)
    for position, chord in enumerate(sheet.chords):
        blocks[(chord.bar - 1) // 8].append(position)
    for first, *_, last in (block for block in blocks.values() if len(block) > 3):
        chords = sheet.chords[first : last + 1]
        inside = {(i - first, j - first) for i, j in tree.spans if first < i and j <= last}
        alike[tuple((c.harmony, c.onset - chords[0].onset) for c in chords)].append(inside)
    for insides in alike.values():
        for one, other in combinations(insides, 2):
            yield one == other, 2 * len(one & other) / len([*one, *other]) if one or other else 1


def main(treebank, rival=None):
    tunes, model = mg.read_corpus(treebank), mg.load_model("jazz")
    everything = range(len(tunes))
    trees = out_of_fold(model, tunes, [everything[first::10] for first in range(10)])
    parts = {
        "all": everything,
        "tuned on": [i for i in everything if i % 5],
        "untouched": everything[::5],
    }
    for name, positions in parts.items():
        report(name, ours := accuracies(tunes, trees, positions))
        for own, theirs in zip(ours.T, read_scores(rival).values() if rival else (), strict=False):
            others = [100 * theirs[tunes[i].sheet.title] for i in positions]
            print(f"  rival {np.mean(others):.1f}:", np.round(mg.paired_bootstrap(own, others), 3))

    nodes = [(node, tunes[i].tree) for i in everything for node in trees[i].walk() if node.children]
    spans = [(n.probability, n.span in right.spans) for n, right in nodes if n.span != right.span]
    arcs = [(n.arc_probability, right.heads[n.dependent.head] == n.head) for n, right in nodes]
    print("calibration error of spans and arcs:", *map(calibration_error, (spans, arcs)))
    for name, counts in {"open": lambda n: n.open, "left": lambda n: n.side == "left"}.items():
        right, guessed = (
            {(i, node.span) for i in everything for node in tree(i).walk() if counts(node)}
            for tree in (lambda i: tunes[i].tree, trees.get)
        )
        print(
            f"{name}: {len(right & guessed)} right of {len(guessed)} guessed, {len(right)} in all"
        )

    longest = sorted(everything, key=lambda i: len(tunes[i].sheet.chords))[-50:]
    print("the longest have from", len(tunes[longest[0]].sheet.chords), "chords")
    report("longest, in ten folds", accuracies(tunes, trees, longest))
    report(
        "longest, from the rest", accuracies(tunes, out_of_fold(model, tunes, [longest]), longest)
    )

    titles = {tune.sheet.title for tune in tunes}
    sheets = [to_sequence(sheet) for sheet in mg.read_all(treebank) if sheet.title not in titles]
    for name, pairs in (("model", [(s, model.predict(s)) for s in sheets]), ("experts", tunes)):
        found = [agreement for pair in pairs for agreement in repeats(*pair)]
        print(
            f"repeats, {name}: {len(found)} pairs; equal, and spans shared:",
            np.mean(found, 0).round(3),
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
