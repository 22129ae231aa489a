"""Rebuild all that is shipped trained, in a checkout that is installed with ``pip install -e``.

python corpora/train_shipped.py [CORPUS]
"""

import json
import sys

import musicgram
from musicgram.files import write_file
from musicgram.learning.keys_and_endings import learn_weights
from musicgram.music.choices import WEIGHTS


def main(corpus: str = "jht") -> None:
    """Train on `corpus`, and write over the shipped files."""
    weights = learn_weights(list(musicgram.read_all(corpus)))
    print(write_file(WEIGHTS, json.dumps(weights, separators=(",", ":")).encode() + b"\n"))
    registry = musicgram.Registry()
    for kind in ("grammar", "model"):
        for name, design in registry.working(kind).items():
            if (path := getattr(design, "trained", None)) and WEIGHTS.parents[2] in path.parents:
                fresh = musicgram.GrammarModel.of(**{name: design}) if kind == "grammar" else name
                print(musicgram.train(corpus, fresh).save(path))


if __name__ == "__main__":
    main(*sys.argv[1:])
