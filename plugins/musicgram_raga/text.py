"""Analyses and modes as tables for the terminal."""

from musicgram.kit import columns, printable
from musicgram_raga.modes import DIRECTIONS, Mode
lazy from musicgram_raga.analysis import Analysis

_WORDS = {"initialize": "root", "duplicate left": "duplicate", "duplicate right": "duplicate"}


def table(analysis: Analysis) -> str:
    """Return a row for each note, which is indented as far as it is deep."""
    melody, names = analysis.melody, analysis.melody.names
    rows = [["#", "bar", "as", "of", "note"]]
    for at, (operation, parents, depth) in enumerate(
        zip(analysis.operations, analysis.parents, analysis.depths, strict=True)
    ):
        bar = melody.bars[at] if melody.bars else ""
        of = " ".join(str(parent + 1) for parent in parents)
        rows.append(
            [str(at + 1), bar, _WORDS.get(operation, operation), of, "· " * depth + names[at]]
        )
    shown = rows if melody.bars else [[number, *rest] for number, _, *rest in rows]
    return f"{printable(analysis.heading)}\n\n{columns(shown)}"


def mode_table(mode: Mode) -> str:
    """Return a row for each degree, with its neighbours."""
    rows = [["degree", "sargam", "level", "direction", "neighbours"]]
    for step, degree in enumerate(map(str, mode.degrees)):
        facts = mode.spell(step, True), str(mode.levels[step]), DIRECTIONS[mode.directions[step]]
        rows.append([degree, *facts, " ".join(mode.neighbours(degree))])
    return f"{printable(mode.name)}\n\n{columns(rows)}"
