"""Two analyses side by side: where they differ on one tune, or what two tunes share."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

lazy from matplotlib.axes import Axes

from musicgram.analysis import Analysis, View, checked_view
from musicgram.analyzing import analyze
from musicgram.files import PathLike, check_target, extension, identities, write_file
from musicgram.importers.sources import Source
from musicgram.music.numerals import prolongs
from musicgram.music.sheet import Chord
from musicgram.music.symbols import FAMILIES
from musicgram.music.tree import Difference, Tree
lazy from musicgram.pictures import files, layout, painting
lazy from musicgram.rendering.differences import comparison_text
lazy from musicgram.rendering.records import comparison_record

_SMALLEST = 3  # harmonies in a shared passage; any two tunes share a V and a I


class Shared(NamedTuple):
    """A constituent that two tunes have, with its places in each.

    Attributes
    ----------
    first, second
        Its constituents in each tune. They may differ in key, in the forms within one family, and
        in how often a chord is restated.
    """

    first: list[Tree]
    second: list[Tree]


@dataclass(frozen=True)
class Comparison:
    """The outcome of `compare`.

    Attributes
    ----------
    difference
        If both analyse the same chords, in whatever key: what the second tree has that the first
        does not. Otherwise None.
    shared
        For two tunes: the largest constituents that both have, largest first.
    """

    first: Analysis
    second: Analysis
    difference: Difference | None
    shared: Sequence[Shared] = ()

    def to_dict(self) -> dict[str, Any]:
        """Return what ``musicgram compare --json`` prints."""
        return comparison_record(self)

    def draw(self, ax: Axes | None = None, *, view: View = "dependencies") -> Axes:
        """Draw both analyses on `ax`, or on a new figure, and return the axes."""
        return painting.draw_on(layout.lay_out_both(self, checked_view(view)), ax)

    def write(self, path: PathLike, *, view: View = "dependencies") -> Path:
        """Write that picture as SVG, PNG or PDF, and return its path."""
        kind = extension(path, ("svg", "png", "pdf"))
        check_target(path, identities([self.first.sequence.source, self.second.sequence.source]))
        return write_file(path, self._picture(kind, checked_view(view)))

    def _picture(self, kind: str, view: View) -> bytes:
        return files.picture_bytes(layout.lay_out_both(self, view), kind, self.first.sequence.title)

    def _repr_svg_(self) -> str:
        return self._picture("svg", "dependencies").decode()

    def __str__(self) -> str:
        return comparison_text(self)


def compare(first: Analysis | Source, second: Analysis | Source) -> Comparison:
    """Compare two analyses of one tune, or of two. A tune stands for its default analysis.

    Examples
    --------
    >>> from musicgram import analyze, read_chords
    >>> one = analyze(read_chords("Dm7 G7 | Cmaj7"))
    >>> other = analyze(read_chords("F6 | Gm7 C7 | F6"))
    >>> compare(one, other).shared
    [Shared(first=[<Tree ((Dm7 G7) Cmaj7)>], second=[<Tree ((Gm7 C7) F6)>])]
    """
    first, second = (one if isinstance(one, Analysis) else analyze(one) for one in (first, second))
    if _outline(first.chords) == _outline(second.chords):
        return Comparison(first, second, second.tree.difference(first.tree))
    numbers: dict[Hashable, int] = {}
    shapes = [_shapes(analysis, numbers) for analysis in (first, second)]
    common = set(shapes[0].values()) & set(shapes[1].values())
    common = {shape for shape in common if shape[0] >= _SMALLEST}
    places = [
        _places(one.tree, own, common) for one, own in zip((first, second), shapes, strict=True)
    ]
    largest = {shape for found in places for shape in found if found[shape][0]}
    shared = [Shared(places[0][s][1], places[1][s][1]) for s in sorted(largest, reverse=True)]
    return Comparison(first, second, None, shared)


def _outline(chords: Sequence[Chord]) -> list[tuple[int, str]]:
    return [((chord.root.pc - chords[0].root.pc) % 12, FAMILIES[chord.form]) for chord in chords]


_Shape = tuple[int, int]  # how many harmonies a constituent has, and a number for its structure


def _shapes(analysis: Analysis, numbers: dict[Hashable, int]) -> dict[tuple[int, int], _Shape]:
    """Give each span's constituent a shape, which is the same for the same structure."""
    chords, shapes = analysis.chords, dict[tuple[int, int], _Shape]()
    for node in analysis.tree.bottom_up():
        if not node.children:
            family = FAMILIES[chords[node.head].form]
            shapes[node.span] = 1, numbers.setdefault(family, len(numbers))
            continue
        left, right = (shapes[child.span] for child in node.children)
        one, other = (chords[child.head] for child in node.children)
        restated = prolongs(one, other) and right[0] == 1
        step = (one.root.pc - other.root.pc) % 12
        number = numbers.setdefault((left, right, step, node.side), len(numbers))
        shapes[node.span] = left if restated else (left[0] + right[0], number)
    return shapes


def _places(
    tree: Tree, shapes: dict[tuple[int, int], _Shape], wanted: set[_Shape]
) -> dict[_Shape, tuple[bool, list[Tree]]]:
    """Find each wanted shape's constituents, and whether any lies outside all the others."""
    found: dict[_Shape, tuple[bool, list[Tree]]] = defaultdict(lambda: (False, []))
    covered = 0
    for node in tree.walk():
        if (shape := shapes[node.span]) in wanted:
            outermost, nodes = found[shape]
            if not nodes or nodes[-1].span[1] <= node.span[0]:
                found[shape] = outermost or node.span[0] >= covered, [*nodes, node]
            covered = max(covered, node.span[1])
    return found
