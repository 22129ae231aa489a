import json

import musicgram as mg
from helpers import tree
from musicgram.rendering.records import analysis_record, json_line


def test_left_heads():
    whole = tree((("C", "F", "left"), ("G7", "C")))
    assert (whole.heads, str(whole)) == ([3, 0, 3, None], "((C < F) (G7 C))")
    assert whole != tree((("C", "F"), ("G7", "C")))


def test_tree_deeper_than_the_stack():
    sheet = mg.read_chords("C " * 1500)
    deep = mg.Tree.leaf("C", 0)
    for position in range(1, 1500):
        deep = mg.Tree.join(deep, mg.Tree.leaf("C", position))
    analysis = mg.Analysis(sheet, deep, "chain")
    assert deep.heads == [*range(1, 1500), None]
    assert len(str(analysis).splitlines()) == 1503
    line = json_line(analysis_record(analysis, encoded=True))
    assert line.count('"span"') == 2999
    assert line.endswith(json.dumps(deep.heads, separators=(",", ":")) + "}")
