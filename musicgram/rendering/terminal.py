"""Lead sheets and analyses as plain text. Chords are numbered from 1 here."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import lcm

from musicgram.music.sequence import restate
from musicgram.music.sheet import Bar, Chord, LeadSheet
from musicgram.music.tree import Tree, with_heights
from musicgram.rendering.text import columns, printable
lazy from musicgram.analysis import Analysis

_BARS_IN_ROW = 4
DOUBTFUL = 0.6


def tree_text(analysis: Analysis) -> str:
    """Return the tree lying on its side: each chord's line runs on until it joins its head's."""
    chords, tree = analysis.chords, analysis.tree
    names = [f"({chord.symbol})" if chord.added else chord.symbol for chord in chords]
    width = max(len(printable(name)) for name in [*names, "chord"])
    keys = [f"{key.tonic}{'m' * (key.mode == 'minor')}" for key in analysis.local_keys]
    completes = {node.dependent.head: node for node in tree.walk() if node.children}
    rows = [["#", "bar", "key", "numeral", "to", "as", "group", "chord"]]
    for position, (chord, numeral, lines) in enumerate(
        zip(chords, analysis.numerals, _branches(tree), strict=True)
    ):
        opens_bar = not chord.added and (position == 0 or chord.bar != chords[position - 1].bar)
        row = [str(position + 1), str(chord.bar) * opens_bar]
        row += [keys[position] * (position == 0 or keys[position] != keys[position - 1]), numeral]
        if node := completes.get(position):
            head = f"{node.head + 1:>{len(str(len(chords)))}}"
            group = f"{stretch(node.span) + '*' * node.open:<{2 * len(head) + 2}}"
            row += [head + _sure(node.arc_probability), analysis.relations[position] or ""]
            row.append(group + _sure(node.probability))
        else:
            row += ["", "", ""]
        rows.append([*row, f"{printable(names[position])} ".ljust(width + 1, "─") + lines])
    facts = f"{analysis.key}, {_count(len(chords), 'chord')}, model {analysis.model}"
    return "\n".join([*_heading(analysis.sequence, facts), *table(rows, right=2)])


def partial_text(trees: Sequence[Tree]) -> str:
    """Return the parts that a grammar can make of a tune, each in brackets."""
    return "\n".join(table([["chords", "part"], *([stretch(t.span), str(t)] for t in trees)]))


def stretch(span: tuple[int, int]) -> str:
    """Return a span as ``--group`` takes it."""
    return f"{span[0] + 1}:{span[1]}"


def percent(probability: float, *, precise: bool = False) -> str:
    """Return a probability in whole percent or, if `precise`, to three figures."""
    return f"{100 * probability:.3g}%" if precise else f"{probability:.0%}"


def _sure(probability: float | None) -> str:
    if probability is None:
        return ""
    return f" {percent(probability):>4}{'?' * (probability < DOUBTFUL)}"


def to_txt(analysis: Analysis, view: str) -> bytes:
    """Export the text of the tree, which shows both views at once."""
    return f"{analysis}\n".encode()


def grid_text(sheet: LeadSheet) -> str:
    """Return a heading, and the bars as played."""
    counts = f"{_count(len(sheet.chords), 'chord')} in {_count(len(sheet.bars), 'bar')}"
    return "\n".join([*_heading(sheet, f"{sheet.key}, {counts}"), *grid_lines(sheet)])


def grid_lines(sheet: LeadSheet) -> list[str]:
    """Return the bars in rows. ``%`` and ``.`` hold a chord."""
    struck = {chord.onset for chord in sheet.chords}
    by_bar = defaultdict(list)
    for chord in restate(sheet.chords, sheet.bars):
        by_bar[chord.bar].append(chord)
    rows: dict[int, list[str]] = {}
    meter = None
    for bar in sheet.bars:
        text = " ".join(_slots(bar, by_bar[bar.number], struck))
        sign = "{}/{} ".format(*bar.meter) if bar.meter != meter else ""
        sign = f"[{bar.section[:12]}] {sign}" if bar.section else sign
        meter = bar.meter
        row = rows.setdefault((bar.number - 1) // _BARS_IN_ROW, [str(bar.number)])
        row.append(f"| {sign}{'%' if text == '.' else text}")
    return table([[*row, "|"] for row in rows.values()], right=1, gap=" ")


def table(rows: Sequence[Sequence[str]], right: int = 0, gap: str = "  ") -> list[str]:
    """Align `rows` in columns, of which the first `right` are flush right."""
    return columns(rows, ">" * right, gap).split("\n") if rows else []


def _heading(sheet: LeadSheet, facts: str) -> list[str]:
    return [*map(printable, filter(None, [sheet.title, facts])), ""]


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def _slots(bar: Bar, chords: Sequence[Chord], struck: set[Fraction]) -> Iterator[str]:
    """Split a bar into the fewest equal slots on which all its changes fall."""
    changes = {bar.onset: "N.C."} | {chord.end: "N.C." for chord in chords}
    changes |= {chord.onset: chord.symbol if chord.onset in struck else "." for chord in chords}
    changes.pop(bar.onset + bar.duration, None)
    count = lcm(*(((time - bar.onset) / bar.duration).denominator for time in changes))
    even = [bar.onset + bar.duration * slot / count for slot in range(count if count <= 8 else 0)]
    return (changes.get(time, ".") for time in even or sorted(changes))


def _branches(tree: Tree) -> list[str]:
    """Draw the lines that go with each chord. A constituent's column is its height."""
    rows: list[list[str]] = [[] for _ in range(tree.span[1])]
    for node, height in with_heights(tree):
        if node.children:
            upper, lower = (child.head for child in node.children)
            for position in range(upper, lower + 1):
                row, ends = rows[position], position in (upper, lower)
                row += ["──" if ends else "  "] * (height - 1 - len(row))
                corners = "┬╯" if node.side == "left" else "╮┴"
                row.append("─" + corners[position == lower] if ends else " │")
    rows[tree.head].append("─●")
    return ["".join(row) for row in rows]
