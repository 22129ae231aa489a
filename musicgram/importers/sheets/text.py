"""Plain text charts: typed bars, among a title, fields, names of sections and lyrics."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from musicgram.importers.base import Importer, check_text, lines_of, start_of
from musicgram.importers.charts.playing import play
from musicgram.importers.charts.written import Chart, meter_in
from musicgram.importers.sheets.grid import add_bars
from musicgram.importers.sheets.typed import BAR_LINES, chords_in, facts_in, is_marking, split_label
from musicgram.music.pitch import Key
from musicgram.music.sheet import LeadSheet
from musicgram.music.spelling import is_misspelt, is_symbol

_FIELD = re.compile(
    r"(title|key|time|time signature|meter|capo|tempo|style|feel|form|order|tuning|composer"
    r"|artist|by|music|words|lyrics) ?[:=] ?(.+)|(key(?= (?:of )?[a-g][b#m]*\b)|capo) .*",
    re.IGNORECASE,
)
_RULE = re.compile(r"(?=.*[-=_─]{3})[\W_]*+")
_TABLATURE = re.compile(r"[A-Ga-g]?[b#]? ?[|:]{1,2}[^ ]{0,9}---")
_LEAD = re.compile(r"([^|]+?) ?(?=\|)")


def read_chords(text: str) -> LeadSheet:
    """Read a fragment of typed chords. It is analysed as typed, with no ending inferred.

    Examples
    --------
    >>> read_chords("Dm7 G7 | Cmaj7").chords
    (<Chord Dm7 in bar 1, 2 quarters>, <Chord G7 in bar 1, 2 quarters>, <Chord Cmaj7 ...>)
    """
    chart = Chart()
    add_bars(chart, text)
    return replace(play(chart), turnaround=0)


def read(data: bytes) -> Iterator[LeadSheet]:
    """Yield the one tune of a text file."""
    lines = [line for line in lines_of(data) if line.strip()]
    check_text(lines)
    lines = [" ".join(line.translate(BAR_LINES).split()) for line in lines]
    page = _Page()
    lines = page.without_margin([line for line in lines if line and not _RULE.fullmatch(line)])
    for line, following in pairwise([*lines, ""]):
        page.take(line, following)
    yield play(page.finish())


class _Page:
    """The lines of a file, sorted into music, facts and prose."""

    def __init__(self) -> None:
        self.chart = Chart()
        self.music: list[str] = []
        self.prose: list[str] = []
        self.letters = "AB"  # those that may name the next section
        self.capo = 0
        self.begun = False

    def without_margin(self, lines: list[str]) -> list[str]:
        """Take bar numbers, or letters that name sections, from before the first bar lines."""
        rows = [line for line in lines if "|" in line and chords_in(line.partition("|")[2])]
        leads = [lead[1] for row in rows if (lead := _LEAD.match(row))]
        if all(map(str.isdecimal, leads)) and not (":|" in "".join(rows) and "2" in leads):
            return [re.sub(r"^\d+ ?(?=\|)", "", line) for line in lines]
        in_fours = all(len(re.findall(r"\|+", row)) % 4 == 1 and row[-1] == "|" for row in rows)
        letters = "".join(dict.fromkeys(lead.rstrip("1234'") for lead in leads))
        in_margin = len(letters) > 1 and (len(leads) < len(rows) or in_fours)
        if in_margin and "ABCDEFG".startswith(letters):
            self.chart.warnings.append("A letter before a line's bars is taken for a section.")
            return [re.sub(r"^([A-G][1-4']?) ?(?=\|)", r"[\1] ", line) for line in lines]
        return lines

    def take(self, line: str, following: str) -> None:
        bare = line.strip("#*_= ") if line[0] in "#_=" or line.startswith("**") else line
        label, body = split_label(bare)
        body = re.sub(r" # .*", "", body)
        if field := _FIELD.fullmatch(bare):
            self._field((field[1] or field[3]).lower(), field[2] or "", bare)
        elif self._is_section(bare, following):
            self.chart.warnings.append(f"The line {bare!r} is taken for a section's name.")
            self.music.append(f"[{bare}]")
            self.letters += chr(ord(bare[0]) + 1)
        elif (bare == line or (label and not body)) and self._is_music(body):
            self.music.append(f"[{label}] {body}" if label else body)
            self.begun = self.begun or bool(chords_in(body))
        else:
            if not self.begun:
                self._facts(line)
            if self.begun or self.chart.title:
                self.prose.append(line)
            else:
                self.chart.title = bare

    def finish(self) -> Chart:
        chart = self.chart
        if prose := [line for line in self.prose if any(map(str.isalnum, line))]:
            more = f" and {len(prose) - 1} more are" if len(prose) > 1 else " is"
            chart.warnings.append(f"The line {prose[0][:40]!r}{more} not read as music.")
        add_bars(chart, "\n".join(self.music))
        if not any("|" in line or " /" in line for line in self.music):
            chart.warnings.append("There are no bar lines, so each chord is given one bar.")
        chart.apply_capo(self.capo)
        return chart

    def _field(self, name: str, value: str, line: str) -> None:
        if name == "title":
            self.chart.title = value
        elif value.upper() in ("C", "C|", "¢") and name.startswith(("time", "meter")):
            self.music.append("{}/{}".format(*meter_in(value)))
        elif not self._facts(line):
            self.prose.append(line)

    def _facts(self, line: str) -> bool:
        facts = facts_in(line)
        if "key" in facts:
            self.chart.key = self.chart.key or Key.parse(facts["key"])
        self.music += [facts["meter"]] if "meter" in facts else []
        self.capo = int(facts.get("capo", self.capo))
        return bool(facts)

    def _is_section(self, line: str, following: str) -> bool:
        """Tell a lone letter that names a section, as A, B, A, C do, from a chord over a lyric."""
        if not re.fullmatch("[A-H][24]?", line) or line[0] not in self.letters:
            return False
        expected = line[0] == "A" or len(self.letters) > 2
        return "|" in following or (expected and chords_in(following) > 1)

    def _is_music(self, line: str) -> bool:
        """A line with a bar line is music, but for tablature and a heading in several parts."""
        if _TABLATURE.match(line):
            return False
        words = re.split(r"[ |:]+", line[:400])
        heading = not self.begun and line[:1] != "|"
        barred = "|" in line and (not heading or any(is_symbol(w) or is_misspelt(w) for w in words))
        return barred or (bool(chords_in(line)) and line != "a") or is_marking(line)


def _resembles(data: bytes) -> bool:
    return any(map(chords_in, start_of(data).splitlines()))


IMPORTER = Importer((".txt",), read, shared_suffixes=(".txt",), resembles=_resembles)
