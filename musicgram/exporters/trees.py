"""Trees that open again: the treebank's JSON, and qtree text."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from musicgram.errors import LimitError
from musicgram.exporters.base import Joinable
from musicgram.music.sequence import as_written
from musicgram.music.sheet import Chord
from musicgram.music.spelling import is_symbol, parse_symbol
from musicgram.music.tree import Tree, fold
lazy from musicgram.analysis import Analysis, View

_DEEPEST = 400  # Python's own JSON reader goes a little further


def to_qtree(analysis: Analysis, view: View) -> bytes:
    """Export the text that DCMLab's tree annotation app reads."""
    names = [_readable(chord) for chord in analysis.chords]

    def write(node: Tree, children: Sequence[str]) -> str:
        label = f"${names[node.head]}{'*' * node.open}$"
        return f"[.{label} {' '.join(children)} ]" if children else label

    return f"{fold(analysis.tree, write)}\n".encode()


def _readable(chord: Chord) -> str:
    """Return the chart's own symbol if it reads back as the same chord, and else a plain one."""
    if is_symbol(chord.symbol) and not re.search(r"[\s$\[\]{}\\*]", chord.symbol):
        own = parse_symbol(chord.symbol)
        if (own.root, own.form, own.bass) == (chord.root, chord.form, chord.bass):
            return chord.symbol
    return str(chord.harmony) + (f"/{chord.bass}" if chord.bass else "")


def _treebank(analysis: Analysis, view: View) -> bytes:
    """The chart keeps its turnaround, and only the tree has an added tonic."""
    sheet, names = analysis.sequence, [str(chord.harmony) for chord in analysis.chords]
    complete = analysis.tree.completed()
    if max(analysis.tree.height, complete.height) > _DEEPEST:
        raise LimitError(f"a treebank's tree can be {_DEEPEST} levels deep. Save it as .json.")
    chords = as_written(sheet).chords
    count, unit = Counter(bar.meter for bar in sheet.bars).most_common(1)[0][0]
    bars = {bar.number: bar._replace(meter=(count, unit)) for bar in sheet.bars}
    beats = [round(float(bars[chord.bar].beat(chord.onset)), 6) for chord in chords]
    turnaround = len(sheet.dropped) if not sheet.chords[-1].added else None
    if turnaround is None and names[-1] in names[:-1]:
        turnaround = -1 - names.index(names[-1])
    tonic = sheet.key.tonic
    letter = tonic.letter if sheet.key.mode == "major" else tonic.letter.lower()
    entry = {
        "title": sheet.title,
        "key": letter + "#" * tonic.alter + "-" * -tonic.alter,
        "meter": {"numerator": count, "denominator": unit},
        "chords": [str(chord.harmony) for chord in chords],
        "measures": [chord.bar for chord in chords],
        "beats": [int(beat) if beat.is_integer() else beat for beat in beats],
        **({} if turnaround is None else {"turnaround": turnaround}),
    }

    def write(node: Tree, children: Sequence[str]) -> str:
        label = json.dumps(names[node.head] + "*" * node.open)
        return f'{{"label": {label}, "children": [{", ".join(children)}]}}'

    trees = (
        f'"open_constituent_tree": {fold(analysis.tree, write)}, '
        f'"complete_constituent_tree": {fold(complete, write)}'
    )
    return f'[\n{json.dumps(entry)[:-1]}, "trees": [{{{trees}}}]}}\n]\n'.encode()


def _joined(files: Iterator[bytes]) -> Iterator[bytes]:
    for number, file in enumerate(files):
        yield (b",\n" if number else b"[\n") + file.strip(b"[]\n")
    yield b"\n]\n"


TREEBANK = Joinable(_treebank, _joined)
