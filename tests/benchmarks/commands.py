"""Time each subcommand and its Python call: ``python tests/benchmarks/commands.py SHARED``.

SHARED holds the public data. Prints a table in docs/performance.md. Run it on an idle machine.
"""

import gzip
import json
import shutil
import sys
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path

from music21 import corpus
from speed import medley, process, seconds

import musicgram as mg
import musicgram_chordtones as chordtones
import musicgram_protovoices as pv
import musicgram_raga as raga
import musicgram_schemata as schemata


def row(command, call, *inputs):
    """`{}` in the command stands for an input. The call is timed after a first one."""
    cells = []
    for given in inputs:
        words = [str(given) if word == "{}" else word for word in command.split()]
        run = process("-m", "musicgram", *words)
        first = seconds(run, 1)
        cells.append(min(first, seconds(run, 2)) if first < 2 else first)
        first = seconds(lambda given=given: call(given), 1)
        cells.append(seconds(lambda given=given: call(given), 1) if first < 3 else first)
    name = " ".join(Path(word).name for word in command.split() if word != "{}")
    times = [f"{one:.2g}" if one < 10 else f"{one:.0f}" for one in cells] + [""] * (4 - len(cells))
    print(f"| `{name}` | {' | '.join(times)} |", flush=True)


def lead_sheets(shared, folder):
    treebank = shared / "treebank/treebank.json.gz"
    tunes = shared / "leadsheets/real/openewld/Blue_Moon.mxl", folder / "medley.txt"
    tunes[1].write_text(medley(list(mg.read_all(treebank))[600:], 480))
    pc = mg.load_model("pc")
    row("read {}", mg.read, *tunes)
    row("analyze {}", lambda tune: str(mg.analyze(tune)), *tunes)
    row("analyze {} --top 10", lambda tune: mg.analyze(tune, top=10), *tunes)
    row("analyze {} --model pc+rhythm", lambda tune: mg.analyze(tune, "pc+rhythm"), *tunes)
    row("parse {} --model pc", pc.log_probability, *tunes)
    both = lambda tune: mg.compare(mg.analyze(tune), mg.analyze(tune, pc))  # noqa: E731
    row("compare {} --model jazz --model pc", both, *tunes)
    sample = lambda bars: next(mg.generate("pc+rhythm", bars=bars))  # noqa: E731
    row("generate --model pc+rhythm --bars {}", sample, 8, 32)
    row("show {}", lambda name: mg.load_model(name).consistency(), "pc", "scale-degree")
    row("plugins", lambda _: mg.Registry(), None)


def learning(shared, folder):
    treebank, few = shared / "treebank/treebank.json.gz", folder / "few.json"
    tunes = json.loads(gzip.decompress(treebank.read_bytes()))
    few.write_text(json.dumps([tune for tune in tunes if tune.get("trees")][::15]))
    for name in ("jazz", "pc+rhythm", "scale-degree", "upbeat"):
        train = partial(mg.train, model=name)
        row(f"train {{}} --model {name} -o {folder}/x.json", train, few, treebank)
    train = partial(mg.train, model="pc+rhythm", unsupervised=True)
    row(f"train {{}} --model pc+rhythm --unsupervised -o {folder}/x.json", train, few, treebank)
    row("evaluate {}", mg.evaluate, few, treebank)
    leaving_out = partial(mg.evaluate, model="pc+rhythm", cv="loo")
    row("evaluate {} --model pc+rhythm --cv loo", leaving_out, few, treebank)


def notes(shared, folder):
    chorale, quartet = map(corpus.getWork, ("bach/bwv66.6", "mozart/k458/movement1"))
    experts = shared / "notes/protovoices/evaluation"
    names = experts / "20b_cadence", experts / "BWV_0940"
    pieces, analyses = ([f"{name}.{kind}.json" for name in names] for kind in ("piece", "analysis"))
    bayes, allemande = pv.BayesModel.load(), experts / "../counts/allemande-opening.piece.json"
    row("protovoices analyze {}", pv.analyze, *pieces)
    row("protovoices check {}", pv.check, *analyses)
    row("protovoices count {}", pv.count, pieces[0], allemande)
    row("protovoices score {}", bayes.log_probability, *analyses)
    row("protovoices train {}", pv.BayesModel.train, analyses[0], experts)
    (three := folder / "three").mkdir()
    for path in sorted(experts.glob("*.analysis.json"))[:3]:
        shutil.copy(path, three)
    row("protovoices evaluate {}", lambda one: pv.evaluate([one]), three, experts)
    row("protovoices generate --shortest {}", lambda n: bayes.generate(shortest=n), 4, 30)
    for kind in ("svg", "html"):
        draw = lambda one, kind=kind: pv.read_analysis(one).write(folder / f"x.{kind}")  # noqa: E731
        row(f"protovoices draw {{}} -o {folder}/x.{kind}", draw, *analyses)
    row("schemata find {}", schemata.find, chorale, quartet)
    row("chordtones label {}", chordtones.label, chorale, quartet)
    shutil.unpack_archive(shared / "notes/chord-profiles/mozart-tsv.tar.gz", folder / "tables")
    for name in ("fit", "compare", "evaluate"):
        corpora = shared / "leadsheets/real/openewld", folder / "tables"
        row(f"chordtones {name} {{}}", getattr(chordtones, name), *corpora)
    phrases = folder / "short.txt", folder / "long.txt"
    for path, times in zip(phrases, (1, 20), strict=True):
        path.write_text(" ".join(["1 7, b3 b2 1"] * times))
    row("raga analyze {} --mode multani", lambda one: raga.analyze(one, "multani"), *phrases)
    phrase = lambda n: list(islice(raga.generate("multani", notes=n), 1))  # noqa: E731
    row("raga generate --mode multani --notes {}", phrase, 8, 100)


if __name__ == "__main__":
    print("| Command | Small | In Python | Large | In Python |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        lead_sheets(Path(sys.argv[1]), Path(scratch))
        learning(Path(sys.argv[1]), Path(scratch))
        notes(Path(sys.argv[1]), Path(scratch))
