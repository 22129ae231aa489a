"""The thesis's baseline: from the end of the piece, make any reduction that is possible there."""

from math import prod
from random import Random

from musicgram_protovoices.parser.nodes import Reducer, Unsplit
from musicgram_protovoices.parser.readings import Reader
from musicgram_protovoices.parser.search import Made, Reduction


def random_moves(reducer: Reducer, seed: int) -> list[Made]:
    """Choose uniformly among going one slice back, undoing a spread, and each way to undo a split.

    Where the thesis starts again at a dead end, this breaks an edge and undoes a spread.
    """
    surface, random, done = reducer.surface, Random(seed), list[Made]()
    reduction, reader, here = Reduction(reducer), Reader(surface, {}), surface.size - 1
    while len(done) < surface.size - 1:
        options: list[Made | None] = [None]
        ways, last_resort = [int(reduction.previous[here] >= 0)], None
        for move in reduction.moves(here):
            if isinstance(move, Unsplit):
                choices = [[r for r in own if not r.broken] for own in reader.readings(move)]
                if choices and all(choices):
                    options.append(Made(move, [random.choice(own) for own in choices]))
                    ways.append(prod(map(len, choices)))
            else:
                options.append(last_resort := Made(move))
                ways.append(all(surface.place[a] == surface.place[b] for a, b in move.gap.regular))
        if made := random.choices(options, ways)[0] if any(ways) else last_resort:
            reduction.make(made)
            done.append(made)
        if not made or isinstance(made.move, Unsplit):
            here = reduction.previous[here] if reduction.previous[here] >= 0 else reduction.next[-1]
    return done
