"""The report of one tune."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from html import escape
from string import Template
from typing import Any

from musicgram.errors import ModelError
from musicgram.exporters.slashes import quality_of
from musicgram.learning.model import Model
from musicgram.music.sequence import charted, heard
from musicgram.music.sheet import Chord, LeadSheet
from musicgram.music.tree import Tree
from musicgram.pictures.drawing import MARGIN, stacked
from musicgram.pictures.layout import lay_out
from musicgram.pictures.lettering import TEXT_WIDTH
from musicgram.pictures.svg import Painter
from musicgram.rendering.engraving import engraved, with_signs
from musicgram.rendering.markup import grid_html, text
from musicgram.rendering.terminal import percent
from musicgram.report.notation import engraved_score
from musicgram.report.page import asset, page, page_data, player_script
lazy from musicgram.analysis import Analysis, View

_FOUND, _MOST = 3, 10  # alternatives: if none were asked for, and at most
_VIEWS: tuple[View, ...] = "dependencies", "tree"
_WIDTHS = {"wide": TEXT_WIDTH, "narrow": 340.0}
# The semitones of each degree of a dominant chord.
_SEMITONES = {2: 2, 3: 4, 4: 5, 5: 7, 6: 9, 7: 10, 9: 2, 11: 5, 13: 9}


def to_html(analysis: Analysis, view: View) -> bytes:
    """Export the report, which shows both views."""
    sheet, painter, choices = heard(analysis.sequence), Painter(), _choices(analysis)
    systems: dict[str, int] = {}  # alternatives share most of theirs
    pictures = [
        {
            kind: [systems.setdefault(svg, len(systems)) for svg in _systems(one, kind, painter)]
            for kind in _VIEWS
        }
        for _, one in choices
    ]
    data = {
        "pictures": pictures,
        "chords": [_sound(chord) for chord in sheet.chords],
        "trees": [_constituents(one.tree, one.relations) for _, one in choices],
    }
    title = sheet.title or "Chords"
    body = Template(asset("tune.html")).substitute(
        title=text(title),
        about=text(f"{with_signs(str(sheet.key))} · model {analysis.model}"),
        notes="".join(f"<li>{text(warning)}</li>" for warning in analysis.warnings),
        options="".join(f"<option>{escape(name)}</option>" for name, _ in choices),
        sheet=engraved_score(analysis.sequence) or _grid(analysis.sequence),
        systems="\n".join(systems),
        glyphs=painter.definitions(),
        data=page_data(data),
    )
    return page(title, body, player_script() + asset("tune.js"))


def _grid(sequence: LeadSheet) -> str:
    return grid_html(
        charted(sequence), lambda i: f' data-chords="{i}"' * (i < len(sequence.chords))
    )


def _choices(analysis: Analysis) -> list[tuple[str, Analysis]]:
    """Return the analysis and its alternatives, each with its name in the menu."""
    alternatives = analysis.alternatives[:_MOST]
    if not alternatives and isinstance(model := analysis.basis, Model):
        with suppress(ModelError):  # it gives one tree only
            alternatives = model.choose(analysis.sequence, analysis.constraints, _FOUND)[1]
    choices = [("Main analysis", analysis)]
    for rank, (tree, probability) in enumerate(alternatives, 1):
        share = percent(probability, precise=True)
        if tree == analysis.tree:
            choices[0] = f"Main analysis ({share})", analysis
        else:
            other = replace(analysis, tree=tree, basis=analysis.span_probabilities)
            start = min(start for start, _ in _changed(tree, analysis.tree))
            choices.append((f"No. {rank} ({share}), from bar {analysis.chords[start].bar}", other))
    return choices


def _changed(tree: Tree, other: Tree) -> list[tuple[int, int]]:
    """List the constituents that only the first has, or that have another head in it."""
    theirs = {(node.span, node.head) for node in other.walk()}
    return [node.span for node in tree.walk() if (node.span, node.head) not in theirs] or [(0, 0)]


def _systems(analysis: Analysis, view: View, painter: Painter) -> Iterator[str]:
    """Yield each system and the legend as SVG, for each of the widths."""
    for name, width in _WIDTHS.items():
        for drawing in lay_out(analysis, view, width)[1:]:
            laid = stacked([drawing], margin=6)
            box = f"{MARGIN - 2} 0 {max(laid.width - 2 * MARGIN, width) + 4:.0f} {laid.height:.0f}"
            marks = painter.marks(laid, targets=True)
            yield f'<svg class="{name}" viewBox="{box}" aria-hidden="true">{marks}</svg>'


def _sound(chord: Chord) -> dict[str, Any]:
    """Return a chord's name, its time, and its bass and upper notes as pitch classes."""
    tones = quality_of(chord)[1]
    upper = [_SEMITONES[degree] + alter for degree, alter in tones.items() if degree in _SEMITONES]
    return {
        "name": "".join(engraved(chord.symbol, chord.form)),
        "bar": chord.bar,
        "start": float(chord.onset),
        "end": float(chord.end),
        "bass": (chord.bass or chord.root).pc,
        "notes": sorted({(chord.root.pc + step) % 12 for step in (0, *upper)}),
    }


def _constituents(tree: Tree, relations: Sequence[str | None]) -> list[dict[str, Any]]:
    """List them with each after its children."""
    return [
        {"start": node.span[0], "end": node.span[1], "head": node.head}
        | (
            {"relation": relations[node.dependent.head], "probability": node.probability}
            if node.children
            else {}
        )
        for node in tree.bottom_up()
    ]
