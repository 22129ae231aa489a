"""Bars as people type them: ``|: Dm7 G7 | Cmaj7 | % :|``.

A bar is split evenly among its slots. A slot is a chord, ``N.C.``, or ``/`` or ``.`` to hold a
chord. ``%`` repeats a bar and ``%%`` two. Text with no bar lines at all has one chord to a bar, or
one slot to a beat if it holds chords with ``/``.
"""

import re
from collections import defaultdict
from copy import deepcopy
from fractions import Fraction

from musicgram.errors import InputError, located
from musicgram.importers.base import check_text
from musicgram.importers.charts.written import (
    TIMES,
    Chart,
    Mark,
    WrittenBar,
    ending_numbers,
    meter_in,
)
from musicgram.importers.sheets.typed import HOLDS, SIMILES, TOKEN, plain
from musicgram.music.sheet import MAX_BARS, check_bars, check_length
from musicgram.music.spelling import is_no_chord, parse_symbol

_BRACKETED = re.compile(r"\(([A-G](?:[^()]|\([^()]*\))*)\)$")


def add_bars(chart: Chart, text: str, meter: tuple[int, int] = (4, 4)) -> None:
    """Append the bars of `text` to `chart`."""
    check_text([text])
    check_case(chart, text)
    text, empty = re.subn(r"(?<![:|])(?<!%% )\|[ \t]+(?=\|(?![:|]))", "| / ", plain(text))
    if empty:
        chart.warnings.append("An empty bar is read as holding the chord before it.")
    typist = _Typist(chart, text, meter)
    for count, token in enumerate(TOKEN.finditer(text + "\n")):
        if count > 10 * MAX_BARS:
            check_length(count)
        typist.take(token)
    typist.close_section("")
    for what, bars in typist.judged.items():
        chart.warn(what, *bars)


def check_case(chart: Chart, text: str) -> None:
    """In capitals DM7 may well mean Dm7. Refuse it if other chords were put in capitals too."""
    doubtful = re.search(r"\b[A-G][#♯♭]?M(?![AI])\w*", text)
    if not doubtful or not text.isupper():
        return
    chart.warnings.append(f"All is in capitals, and {doubtful[0]} is read as major.")
    if re.search(r"MAJ|MIN|DIM|AUG|SUS|ADD|ALT|[A-G#]M\b", text):
        raise InputError(
            f"in a chart of capitals, {doubtful[0]!r} may be major or minor. Write 'maj' or 'm'."
        )


class _Typist:
    """The bar that is being typed."""

    def __init__(self, chart: Chart, text: str, meter: tuple[int, int]) -> None:
        self.chart = chart
        self.barred, self.repeated = "|" in text, ":" in text
        self.in_beats = not self.barred and bool(re.search(r"\s/\s", f"{text} "))
        self.bar = chart.next_bar(meter)
        self.slots: list[str] = []
        self.words: list[str] = []  # signs that act at the end of a bar
        self.owed = False  # whether the second bar of a %% may yet be typed
        self.in_repeat = False
        self.line = self.section = len(chart.bars)  # where the current ones start
        self.sections: dict[str, slice] = {}
        self.judged: dict[str, list[WrittenBar]] = defaultdict(list)

    def take(self, token: re.Match[str]) -> None:
        bar, bars = self.bar, self.chart.bars
        if token["slot"] or (token["ending"] and (self.slots or not self.repeated)):
            self.slots.append(token[0])  # a stray number is refused as a chord
        elif token["dash"] and self.barred:
            self.slots.append("-")
        elif token["meter"]:
            bar.meter = meter_in(token["meter"])
        elif token["ending"]:
            bar.ending = ending_numbers(token["ending"])
        elif token["after"] and bar.section and not self.slots and _is_count(token["after"]):
            bar.add_signs(token["after"])
        elif token["after"]:
            self.words.append(token["after"])
        elif token["remark"]:
            self.judged[f"the remark {token[0]!r} is not read as music"].append(bar)
        elif token["section"]:
            self.close_section(token["section"].strip())
            self.bar.add_signs(token["section"])
        elif token["before"]:
            bar.add_signs(token["before"])
        full = not self.barred and len(self.slots) == (bar.meter[0] if self.in_beats else 1)
        bar_line = token["close"] or token["open"] or token["line"]
        if self.slots and (bar_line or full):
            self._close_bar()
        if token["close"] and bars:
            bars[-1].passes, self.in_repeat = 2, False
        while self.words and bars and (bar_line or not (self.barred or self.slots)):
            bars[-1].add_signs(words := self.words.pop())
            if _is_count(words):
                self._repeat_from(self.line)
        if token["open"] or token["reopen"]:
            self.bar.opens_repeat = self.in_repeat = True
        if token["line"] == "\n":
            self.line = len(bars)

    def close_section(self, following: str) -> None:
        """End a section. One that is named but has no bars is the earlier one of that name."""
        bars, name = self.chart.bars, self.bar.section.lower()
        if name in self.sections and name != following.lower() and not self.slots:
            self.section = len(bars)
            bars += deepcopy(bars[self.sections[name]])
            bars[self.section].stated_passes = self.bar.stated_passes
            check_bars(len(bars))
            self.chart.warnings.append(f"{self.bar.section!r} has no chords, and is played again.")
            self.bar = self.chart.next_bar(self.bar.meter)
        if self.section < len(bars) and bars[self.section].section:
            self.sections[bars[self.section].section.lower()] = slice(self.section, len(bars))
            if bars[self.section].stated_passes:
                self._repeat_from(self.section)
        self.section = self.line = len(bars)
        self.bar.section = following

    def _repeat_from(self, start: int) -> None:
        """Repeat a line or a section that has a count such as x2, and no repeat signs."""
        passage = self.chart.bars[start:]
        if passage and not self.in_repeat and not any(bar.passes for bar in passage):
            passage[0].opens_repeat, passage[-1].passes = True, 2

    def _close_bar(self) -> None:
        bar, bars, slots = self.bar, self.chart.bars, self.slots
        if len(slots) % 2 and set(slots[1::2]) == {"-"} and "-" not in slots[::2]:
            slots = slots[::2]  # these dashes only stand between chords
        slots += ["/"] * (bar.meter[0] - len(slots) if self.in_beats else 0)
        if all(slot in HOLDS for slot in slots[1:]):
            bar.copies = SIMILES.get(slots[0], 0)
        if not bar.copies:
            with located(f"bar {bar.label}"):
                self._fill(bar, slots)
        if bar.marks or bar.copies or not self.owed:
            bars.append(bar)
        self.owed = bar.copies == 2
        if self.owed:
            self.chart.add_bar(bar.meter).copies = 2
        check_bars(len(bars))
        self.bar, self.slots = self.chart.next_bar(bar.meter), []

    def _fill(self, bar: WrittenBar, slots: list[str]) -> None:
        main = [_BRACKETED.sub("", slot) if len(slot) < 80 else slot for slot in slots]
        if not any(main):
            main = [word for slot in slots for word in slot[1:-1].split()]
            self.judged["a chord in brackets stands alone, and is played"].append(bar)
        elif main != slots:
            self.judged["a chord in brackets is an alternative, and is left out"].append(bar)
        cells = [slot.split("~") for slot in main if slot]
        for position, cell in enumerate(cells):
            for part, text in enumerate(cell):
                if text not in HOLDS:
                    share = Fraction(position * len(cell) + part, len(cells) * len(cell))
                    symbol = None if is_no_chord(text) else parse_symbol(text)
                    bar.marks.append(Mark(bar.duration * share, symbol))


def _is_count(words: str) -> bool:
    return bool(re.fullmatch(TIMES, words, re.IGNORECASE))
