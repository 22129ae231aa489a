"""The main job: a lead sheet in, its tree and dependency graph out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from musicgram.errors import UnknownNameError, located, suggest
from musicgram.files import PathLike, check_target, identities, write_file
from musicgram.importers.sources import Source, read
from musicgram.learning.library import ModelLike, load_model
from musicgram.music.pitch import Key
from musicgram.music.sequence import to_sequence
from musicgram.music.sheet import Chord, LeadSheet
from musicgram.music.tree import Heads, Tree
from musicgram.registry import Registry, installed

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes
    from music21.stream import Score

View = Literal["dependencies", "tree"]


@dataclass(frozen=True)
class Analysis:
    """The harmonic structure of one tune. Positions count from 0 in `chords`.

    Attributes
    ----------
    sequence
        The tune as it was analysed: held chords restated in each bar, and the ending closed.
    tree
        Its constituents.
    model
        The name of the model that found them.
    """

    sequence: LeadSheet
    tree: Tree
    model: str
    registry: Registry = field(default_factory=installed, repr=False, compare=False)

    @property
    def chords(self) -> Sequence[Chord]:
        """The chords that were analysed."""
        return self.sequence.chords

    @property
    def key(self) -> Key:
        """The key of the tune."""
        return self.sequence.key

    @property
    def warnings(self) -> Sequence[str]:
        """Each judgement that was made in reading the tune and closing its ending."""
        return self.sequence.warnings

    @property
    def heads(self) -> Heads:
        """For each chord, the position of the chord that it depends on; None for the root."""
        return self.tree.heads

    @cached_property
    def dependencies(self) -> "nx.DiGraph[int]":
        """The dependency graph: nodes are positions, and each arc goes to the head.

        A node has the fields of its `Chord`. An arc has the ``span`` of the constituent that it
        completes, and ``prolongation``, which is true between two chords of one root and form.
        The graph has ``title``, ``key`` and ``model``.
        """
        import networkx as nx

        sheet = self.sequence
        graph: nx.DiGraph[int] = nx.DiGraph(title=sheet.title, key=str(sheet.key), model=self.model)
        graph.add_nodes_from((i, chord._asdict()) for i, chord in enumerate(sheet.chords))
        for node in self.tree.walk():
            if node.children:
                one, other = sheet.chords[node.dependent.head], sheet.chords[node.head]
                same = (one.root.pc, one.form) == (other.root.pc, other.form)
                graph.add_edge(node.dependent.head, node.head, span=node.span, prolongation=same)
        return graph

    def draw(self, ax: "Axes | None" = None, *, view: View = "dependencies") -> "Axes":
        """Draw on `ax`, or on a new figure of the right size, and return the axes."""
        from musicgram.rendering.picture import draw

        return draw(self.dependencies, ax, _checked(view))

    def write(self, path: PathLike, *, view: View = "dependencies") -> Path:
        """Write a file in the format that its extension names, and return its path."""
        exporter = find_exporter(path, self.registry)
        check_target(path, identities([self.sequence.source]))
        return write_file(path, exporter(self, _checked(view)))

    def show(self) -> None:
        """Print the tree."""
        print(self)

    def to_music21(self) -> "Score":
        """Return the chords that were analysed as a score, each with its ``editorial.head``."""
        from musicgram.rendering.score import to_score

        return to_score(self.sequence, self.heads)

    def to_dict(self) -> dict[str, Any]:
        """Return what ``musicgram analyze --json`` prints."""
        from musicgram.rendering.records import analysis_record

        return analysis_record(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Analysis, (self.sequence, self.tree, self.model)  # plugins stay in their process

    def __str__(self) -> str:
        from musicgram.rendering.terminal import tree_text

        return tree_text(self)

    def __repr__(self) -> str:
        size = f"{len(self.chords)} chords under {self.tree.label}"
        return f"<Analysis of {self.sequence.title!r} by {self.model}: {size}>"


def analyze(
    source: Source, model: ModelLike = None, *, registry: Registry | None = None
) -> Analysis:
    """Return the analysis of one tune.

    Parameters
    ----------
    source
        A `LeadSheet`, or anything that `read` takes.
    model
        A `Model`, or anything that `load_model` takes.

    Examples
    --------
    >>> from musicgram import read_chords
    >>> cadence = analyze(read_chords("Dm7 G7 | Cmaj7"), model="pc+rhythm")
    >>> cadence.tree, cadence.heads
    (<Tree ((Dm7 G7) Cmaj7)>, [1, 2, None])
    """
    registry = registry or installed()
    model = load_model(model, registry=registry)
    sheet = read(source, registry=registry)
    with located(sheet.source, sheet.title):
        sequence = to_sequence(sheet)
        return Analysis(sequence, model.predict(sequence), model.name, registry)


def find_exporter(path: PathLike, registry: Registry) -> Callable[[Analysis, View], bytes]:
    """Return the exporter for the extension of `path`."""
    extension, known = Path(path).suffix[1:].lower(), registry.names("exporter")
    if extension not in known:
        advice = suggest(extension, known)
        raise UnknownNameError(f"no format has the extension {extension!r}. {advice}", str(path))
    exporter: Callable[[Analysis, View], bytes] = registry.get("exporter", extension)
    return exporter


def _checked(view: View) -> View:
    if view not in get_args(View):
        raise UnknownNameError(f"there is no view {view!r}. {suggest(view, get_args(View))}")
    return view
