"""Settling which of the symbols written in each bar count, and at what time."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby, pairwise

from musicgram.errors import located
from musicgram.importers.charts.written import Chart, Mark, WrittenBar
from musicgram.music.spelling import parse_symbol
from musicgram.music.symbols import ChordSymbol


def marks_as_played(chart: Chart, order: list[int]) -> Iterator[list[Mark]]:
    """Yield the symbols of each bar in `order`, with its bar-repeat sign written out."""
    settled = _settled(chart)
    signs = {i for i, bar in enumerate(chart.bars) if bar.copies and not settled[i]}
    played: list[list[Mark]] = []
    held: list[Mark | None] = [None]  # what is sounding as each bar begins
    for position in order:
        bar = chart.bars[position]
        if position in signs and len(played) >= bar.copies:
            marks, opening = played[-bar.copies], held[-bar.copies - 1]
            if bar.copies == 1 and [mark.offset for mark in marks] in ([], [0]):
                marks = []  # one chord is held, not struck again
            elif opening and (not marks or marks[0].offset) and opening is not held[-1]:
                marks = [opening._replace(offset=Fraction(0)), *marks]
            settled[position] = [mark for mark in marks if mark.offset < bar.duration]
        signs.discard(position)  # it repeats what came before it the first time
        played.append(marks := settled[position])
        held.append(marks[-1] if marks else held[-1])
        yield marks


def _settled(chart: Chart) -> list[list[Mark]]:
    """Return, for each written bar, its symbols in order, at most one at a time."""
    judged: dict[str, list[WrittenBar]] = defaultdict(list)
    trusted = _letters_that_are_chords(chart)
    in_words = {mark.as_words for bar in chart.bars for mark in bar.marks} == {True}
    settled: list[list[Mark]] = []
    carried: list[Mark] = []
    for bar in chart.bars:
        if bar.misspelt and in_words:
            with located(f"bar {bar.label}"):
                parse_symbol(bar.misspelt)  # raises, and suggests a reading
        elif bar.misspelt:
            judged[f"the text {bar.misspelt[:20]!r} is not read as a chord"].append(bar)
        marks = [mark for mark in bar.marks if not _is_bare_letter(mark) or mark.symbol in trusted]
        if len(marks) < len(bar.marks):
            judged["a lone letter is taken for a section's name, not a chord"].append(bar)
        marks += [late for late in carried if all(late.offset != mark.offset for mark in marks)]
        marks, carried = _within(bar, marks, last=bar is chart.bars[-1])
        marks = _one_at_a_time(bar, marks, judged)
        if any(mark.as_words and mark.symbol for mark in marks):
            judged["plain text is read as a chord symbol"].append(bar)
        settled.append(marks)
    for what, bars in judged.items():
        chart.warn(what, *bars)
    return settled


def _is_bare_letter(mark: Mark) -> bool:
    return mark.as_words and mark.symbol is not None and mark.symbol.text[1:] in ("", "2")


def _letters_that_are_chords(chart: Chart) -> set[ChordSymbol | None]:
    """Return the lone letters, typed as text, that are chords here and not names of sections."""
    marks = [mark for bar in chart.bars for mark in bar.marks if mark.symbol]
    letters = {mark.symbol for mark in marks if _is_bare_letter(mark)}
    if all(mark.as_words for mark in marks):
        sparse = all(map(_is_bare_letter, marks)) and len(marks) <= max(1, len(chart.bars) / 4)
        return set() if sparse else letters
    # Among real symbols, a letter counts if that chord is used, and the letters do not run A, B.
    if {"A", "B"} <= {letter.text for letter in letters if letter}:
        return set()
    return letters & {mark.symbol for mark in marks if not mark.as_words}


def _within(bar: WrittenBar, marks: list[Mark], last: bool) -> tuple[list[Mark], list[Mark]]:
    """Split off the marks that lie past the bar's end, with their offsets in the next bar."""
    inside, beyond = [], []
    for mark in marks:
        if mark.offset < bar.duration:
            inside.append(mark._replace(offset=max(mark.offset, Fraction(0))))
        elif last or (mark.offset == bar.duration and mark.as_words):  # text after its note
            attacks = [time for time in bar.attacks.get(mark.staff, ()) if time < bar.duration]
            inside.append(mark._replace(offset=max(attacks, default=Fraction(0))))
        else:
            beyond.append(mark._replace(offset=mark.offset - bar.duration))
    return inside, beyond


def _one_at_a_time(
    bar: WrittenBar, marks: list[Mark], judged: dict[str, list[WrittenBar]]
) -> list[Mark]:
    if all(a.offset < b.offset for a, b in pairwise(marks)):
        return marks
    ranked = sorted(marks, key=lambda m: (m.offset, _is_bare_letter(m), m.as_words, m.staff))
    moments = [list(group) for _, group in groupby(ranked, lambda mark: mark.offset)]
    ends = [*(moment[0].offset for moment in moments[1:]), bar.duration]
    result = []
    for moment, end in zip(moments, ends, strict=False):
        first = moment[0]
        layer = first.staff, first.as_words, _is_bare_letter(first)
        own = [m for m in moment if (m.staff, m.as_words, _is_bare_letter(m)) == layer]
        stack = [next(copies) for _, copies in groupby(own, lambda mark: mark.symbol)]
        if {_sound(mark) for mark in moment} - {_sound(mark) for mark in stack}:
            judged["symbols at one moment disagree; only the first is kept"].append(bar)
        if len(stack) > 1:
            judged["several symbols stand over one note, and share its time"].append(bar)
            stack = _spread(stack, end, bar.attacks.get(first.staff, set()))
        result += stack
    return result


def _sound(mark: Mark) -> tuple[int, str] | None:
    return (mark.symbol.root.pc, mark.symbol.form) if mark.symbol else None


def _spread(stack: list[Mark], end: Fraction, attacks: set[Fraction]) -> list[Mark]:
    """Share a note's time in whole beats, with what is left over going to the first symbol."""
    start = stack[0].offset
    note_end = min([end, *(attack for attack in attacks if attack > start)])
    room = (note_end if note_end - start >= len(stack) else end) - start
    beat = Fraction(1)
    while room < beat * len(stack):
        beat /= 2
    each, spare = divmod(room // beat, len(stack))
    later = [m._replace(offset=start + (spare + i * each) * beat) for i, m in enumerate(stack)]
    return [stack[0], *later[1:]]
