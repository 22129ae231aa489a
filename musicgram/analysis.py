"""A tune's tree, with all that follows from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any, Literal, get_args

lazy import networkx as nx
lazy from matplotlib.axes import Axes
lazy from music21.stream import Score

from musicgram.errors import LimitError, UnknownNameError, located, suggest
from musicgram.files import PathLike, check_target, identities, write_file
from musicgram.learning.model import Model
from musicgram.music.constraints import Constraint
from musicgram.music.findings import Alternative, Spans
from musicgram.music.numerals import Function, functions
from musicgram.music.pitch import Key
from musicgram.music.reductions import above, levels, reduced
from musicgram.music.relations import relations
from musicgram.music.sequence import heard
from musicgram.music.sheet import Chord, LeadSheet
from musicgram.music.tree import Heads, Tree
from musicgram.registry import Registry, installed
lazy from musicgram.exporters.base import find_exporter
lazy from musicgram.exporters.streams import to_stream
lazy from musicgram.pictures import layout, painting
lazy from musicgram.pictures.files import to_svg
lazy from musicgram.rendering.differences import alternatives_text
lazy from musicgram.rendering.records import analysis_record
lazy from musicgram.rendering.terminal import tree_text

View = Literal["dependencies", "tree", "layers", "spans"]
type Graph = nx.DiGraph[int]

_SLIGHT = 0.001  # the probability below which a span is not kept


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
    alternatives
        The most probable trees, best first, if `analyze` was asked for them.
    constraints
        The groups and dependencies that were fixed.
    basis
        Where `span_probabilities` come from: the model itself, what was saved of them, or a call.
    inputs
        The files beside the tune's that it was made from, which `write` will not replace.
    """

    sequence: LeadSheet
    tree: Tree
    model: str
    alternatives: Sequence[Alternative] = ()
    registry: Registry = field(default_factory=installed, repr=False, compare=False)
    constraints: Sequence[Constraint] = ()
    basis: Model | Spans | Callable[[], Spans] | None = field(
        default=None, repr=False, compare=False
    )
    inputs: Sequence[PathLike] = field(default=(), repr=False, compare=False)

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
        keys = self.local_keys
        doubt = (
            f"The tune is marked or taken as in {self.key}, but is heard in {keys[self.tree.head]}."
        )
        return (*self.sequence.warnings, *[doubt] * (self.key not in keys))

    @property
    def heads(self) -> Heads:
        """For each chord, the position of the chord that it depends on; None for the root."""
        return self.tree.heads

    @property
    def head_probabilities(self) -> list[float | None]:
        """For each chord, the probability of its arc, if it has one and the model says."""
        arcs = {n.dependent.head: n.arc_probability for n in self.tree.walk() if n.children}
        return [arcs.get(position) for position in range(len(self.chords))]

    @property
    def local_keys(self) -> list[Key]:
        """For each chord, the key in which it is heard."""
        return [function.local_key for function in self._functions]

    @property
    def numerals(self) -> list[str]:
        """For each chord, its Roman numeral in its local key, such as ``V7/ii``."""
        return [function.numeral for function in self._functions]

    @cached_property
    def relations(self) -> list[str | None]:
        """For each chord, what it is to its head, such as ``"dominant"``; None for the root."""
        return relations(self.chords, self.tree, self._functions)

    @cached_property
    def reductions(self) -> list[LeadSheet]:
        """The tune at each level of the tree: from all its chords to the one at the root."""
        return [reduced(self.sequence, level) for level in levels(self.tree)]

    @cached_property
    def span_probabilities(self) -> Spans:
        """For spans that have 0.1% or more, the probability that each is a constituent.

        It is empty if the model does not say.
        """
        if not isinstance(self.basis, Model):
            return self.basis() if callable(self.basis) else self.basis or {}
        spans = self.basis.span_probabilities(self.sequence, self.constraints)
        return {span: probability for span, probability in spans.items() if probability >= _SLIGHT}

    def reduction(self, level: int) -> Analysis:
        """Return the analysis of the tune at one level. Level 0 has all its chords."""
        if not 0 <= level <= self.tree.height:
            raise LimitError(f"this tree has levels from 0 to {self.tree.height}, not {level}.")
        if not level:
            return self
        kept = next(islice(levels(self.tree), level, None))
        sheet = replace(reduced(self.sequence, kept), warnings=self.sequence.warnings)
        tree, spans = above(self.tree, kept), partial(self._spans_above, kept)
        return Analysis(sheet, tree, self.model, (), self.registry, (), spans, self.inputs)

    def _spans_above(self, level: Sequence[Tree]) -> Spans:
        """They may cost another parse, so a reduction asks for them only when it needs them."""
        edges = {node.span[0]: i for i, node in enumerate(level)} | {len(self.chords): len(level)}
        return {
            (edges[start], edges[end]): probability
            for (start, end), probability in self.span_probabilities.items()
            if start in edges and edges.get(end, 0) > edges[start] + 1
        }

    def alternative(self, position: int) -> Analysis:
        """Return the analysis whose tree is that of ``alternatives[position]``."""
        if not 0 <= position < len(self.alternatives):
            raise LimitError(f"there are only {len(self.alternatives)} alternatives to this tree.")
        name = f"{self.model}, alternative {position + 1}"
        return replace(self, tree=self.alternatives[position].tree, model=name, alternatives=())

    @cached_property
    def _functions(self) -> list[Function]:
        return functions(self.chords, self.tree, self.key, self.sequence.fixed_key)

    @cached_property
    def dependencies(self) -> Graph:
        """The dependency graph: nodes are positions, and each arc goes to the head.

        A node has the fields of its `Chord`, ``numeral`` and ``local_key``. An arc has its
        ``relation``, any ``probability``, and ``prolongation``, which is true between two chords
        of one root and form. It also has the ``span`` of the constituent that it completes,
        whether that is ``open``, and any ``span_probability``.
        The graph has ``title``, ``key``, ``model``, and the ``bars`` that the chords lie in.
        """
        sheet, shown = self.sequence, heard(self.sequence)
        end = sheet.dropped[0].onset if sheet.dropped else shown.chords[-1].end
        bars = tuple(bar for bar in shown.bars if bar.onset < end)
        graph: Graph = nx.DiGraph(
            title=sheet.title, key=str(sheet.key), model=self.model, bars=bars
        )
        for position, (chord, (key, numeral)) in enumerate(
            zip(sheet.chords, self._functions, strict=True)
        ):
            graph.add_node(position, **chord._asdict(), numeral=numeral, local_key=str(key))
        for node in self.tree.walk():
            if node.children:
                at = node.dependent.head
                one, other = sheet.chords[at], sheet.chords[node.head]
                same = (one.root.pc, one.form) == (other.root.pc, other.form)
                facts = {"span": node.span, "prolongation": same, "relation": self.relations[at]}
                sure = {"probability": node.arc_probability, "span_probability": node.probability}
                facts |= {name: p for name, p in sure.items() if p is not None}
                graph.add_edge(at, node.head, **facts, open=node.open)
        return graph

    def draw(self, ax: Axes | None = None, *, view: View = "dependencies") -> Axes:
        """Draw on `ax`, or on a new figure of the right size, and return the axes."""
        return painting.draw_on(layout.lay_out(self, checked_view(view)), ax)

    def write(self, path: PathLike, *, view: View = "dependencies") -> Path:
        """Write a file in the format that its extension names, and return its path."""
        exporter = find_exporter(path, self.registry)
        check_target(path, identities([self.sequence.source, *self.inputs]))
        with located(self.sequence.source):
            data = exporter(self, checked_view(view))
        return write_file(path, data)

    def show(self) -> None:
        """Print the tree."""
        print(self)

    def to_music21(self) -> Score:
        """Return the score that the MusicXML export holds.

        The ``editorial`` of a chord symbol has its ``position`` and that of its ``head``, for the
        first time that it is played.
        """
        return to_stream(self)

    def to_dict(self) -> dict[str, Any]:
        """Return what ``musicgram analyze --json`` prints."""
        return analysis_record(self)

    def __reduce__(self) -> tuple[Any, ...]:
        # Plugins and their models stay in their process.
        unasked = isinstance(self.basis, Model) and "span_probabilities" not in vars(self)
        spans = None if unasked else self.span_probabilities
        found = self.sequence, self.tree, self.model, self.alternatives
        rest = {"constraints": self.constraints, "basis": spans, "inputs": self.inputs}
        return Analysis, found, rest

    def _repr_svg_(self) -> str:
        return to_svg(self, "dependencies").decode()

    def __str__(self) -> str:
        return tree_text(self) + (f"\n\n{alternatives_text(self)}" if self.alternatives else "")

    def __repr__(self) -> str:
        size = f"{len(self.chords)} chords under {self.tree.label}"
        return f"<Analysis of {self.sequence.title!r} by {self.model}: {size}>"


def checked_view(view: View) -> View:
    """Return `view`, if there is one of that name."""
    if view not in get_args(View):
        raise UnknownNameError(f"there is no view {view!r}. {suggest(view, get_args(View))}")
    return view
