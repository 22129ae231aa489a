"""The figures of docs/schemata.md: python tests/benchmarks/schemata.py FOLDER [PART...]

FOLDER holds the DCML's schema annotation data. The parts are folds, unseen and speed.
"""

import sys
import time
from copy import copy
from functools import cache
from pathlib import Path

import numpy as np

from musicgram import read_score
from musicgram_schemata import SchemaModel, evaluation, find
from musicgram_schemata.published import candidates
from musicgram_schemata.training import Study, fit

FOLDER = Path(sys.argv[1])
SET_ASIDE = "K281", "K309", "K331", "K533"


@cache
def study():
    return Study(FOLDER, None, 0, lambda share: None)


def folds():
    outcome = evaluation.cross_validate(study(), 5, lambda share: None)
    print(outcome, outcome.of(*SET_ASIDE), sep="\n\n")
    groups = (some.group_truth for one in study().pieces for some in candidates(one.piece))
    print(sum(map(len, groups)), "groups")


def unseen():
    """Score each of the commonest families by a model that has seen neither it nor the sonata."""
    verdicts, wanted, shipped = [], 0, SchemaModel.load()
    for family in "fenaroli", "fonte", "prinner", "quiescenza":
        for fold in study().folds(5, 2):
            rest = [copy(one) for one in study().pieces if one not in fold]
            for one in rest:
                one.examples = [row for row in one.examples if row[0].family != family]
            model = fit(rest)
            for one in map(copy, fold):
                one.matches = [row for row in one.matches if row[0].family == family]
                verdicts += [(shipped.probability(s), r) for s, r in one.verdicts([model])[0]]
                own = one.piece.labels.items()
                wanted += sum(len(v.instances) for k, v in own if k.family == family)
    probability, right = np.array(verdicts).T
    print(f"F {2 * right[probability >= 0.25].sum() / ((probability >= 0.25).sum() + wanted):.3f}")
    for low, high in (0.1, 0.25), (0.25, 0.5), (0.5, 0.75), (0.75, 1):
        own = right[(low <= probability) & (probability < high)]
        print(f"{low} to {high}: {own.sum():.0f} right of {len(own)}")


def speed():
    times = []
    for path in sorted(FOLDER.glob("musicxml/*")):
        score, start = read_score(path), time.process_time()
        find(score)
        times.append((round(time.process_time() - start, 2), path.stem, len(score.notes)))
    print("CPU seconds: median", sorted(times)[len(times) // 2], "most", max(times))


for part in sys.argv[2:] or ["folds", "unseen", "speed"]:
    print(f"\n{part}")
    {"folds": folds, "unseen": unseen, "speed": speed}[part]()
