"""The protovoice parser on pieces that played no part in its design, and its time by length.

python tests/benchmarks/protovoices.py unseen FOLDER    unfinished analyses of other pieces
python tests/benchmarks/protovoices.py speed            20 chorales, and medleys of them
"""

import sys
import time
from pathlib import Path
from statistics import fmean

from music21 import corpus

import musicgram_protovoices as pv

UNSEEN = ["06_bwv1013_corrente_2-4", "08_con_alma", "15a_gjerdingen-2-5", "16_k281-3"]
UNSEEN += ["17_lamento_allemande", "ex04.03", "howhigh"]


def unseen(folder):
    """Compare all links but those between two notes that the analysis leaves unreduced."""
    rows, model = [], pv.ParserModel.train(Path(folder, "evaluation"))
    for name in UNSEEN:
        expert = pv.read_analysis(Path(folder, f"more/partial/{name}.analysis.json"))
        tops = {note for note, top in expert.graph.nodes(data="top") if top}
        tops -= {child for child, _ in expert.links}
        found = pv.analyze(expert.piece, model).links, pv.baseline_links(expert.piece)
        rows.append([pv.link_f1(expert.links, {a for a in o if set(a) - tops}) for o in found])
        print(f"{name:26} {rows[-1][0]:.3f}  baseline {rows[-1][1]:.3f}")
    print("{:26} {:.3f}  baseline {:.3f}".format("mean", *map(fmean, zip(*rows, strict=True))))


def timed(piece):
    start = time.process_time()
    analysis = pv.analyze(piece)
    seconds = time.process_time() - start
    assert analysis.verdict.complete and analysis.verdict.valid
    print(f"{piece.title[:26]:26} {len(piece.slices):5} slices {seconds:6.2f} s")


def speed():
    paths = sorted(path for path in corpus.getComposer("bach") if path.suffix == ".mxl")
    pieces = [pv.read_piece(path) for path in paths[::20][:20]]
    for piece in pieces:
        timed(piece)
    slices = tuple(moment for piece in pieces for moment in piece.slices)
    for size in (200, 400, 800, 1600):
        timed(pv.Piece((*slices[: size - 1], slices[size - 1]._replace(ties=())), "medley"))


if __name__ == "__main__":
    {"unseen": unseen, "speed": speed}[sys.argv[1]](*sys.argv[2:])
