"""ChordPro: grids, and chords in brackets among lyrics.

Lyrics do not say how long a chord lasts. Unless their line has bar lines, each takes one bar.
"""

import re
from collections.abc import Iterator

from musicgram.importers.base import Importer, Reading, check_text, each_tune, lines_of, start_of
from musicgram.importers.charts.playing import play
from musicgram.importers.charts.written import SECTION, Chart, meter_in
from musicgram.importers.sheets.grid import add_bars
from musicgram.importers.sheets.typed import chords_in, is_marking, split_label
from musicgram.music.pitch import Key
from musicgram.music.sheet import MAX_BARS, LeadSheet, check_bars
from musicgram.music.spelling import is_misspelt, is_no_chord, is_symbol

_DIRECTIVE = re.compile(r"\{\s*+(?:meta[\s:]++)?([\w-]++)[\s:]*+(.*?)\}\s*+(?=\{|$)", re.I)
_SHORT = {"t": "title", "ns": "new_song", "c": "comment", "ci": "comment", "cb": "comment"}
_SHORT |= {
    f"{edge[0]}o{part[0]}": f"{edge}_of_{part}"
    for edge in ("start", "end")
    for part in ("chorus", "verse", "bridge", "tab", "grid")
}
_NOT_CHORDS = ("tab", "abc", "ly", "svg", "textblock", "strum")
_BAR_LINE = re.compile(r":?\|+[:.]?(\d>?)?")
_INLINE = re.compile(r"\[([^\[\]]*)\]|(:?\|+:?)|(?<!\S)([/%])(?!\S)")

_Line = tuple[str, str]  # a directive's name and value, or no name and a line of music


def read(data: bytes) -> Iterator[Reading]:
    """Yield each song of a file."""
    songs: list[list[_Line]] = [[]]
    titled = has_music = False
    for name, value in _lines(data):
        if name == "new_song" or (name == "title" and titled and has_music):
            songs.append([])
            titled = has_music = False
        songs[-1].append((name, value))
        titled, has_music = titled or name == "title", has_music or not name
    songs = [song for song in songs if any(not name for name, _ in song)] or songs[:1]
    return each_tune(((dict(song[::-1]).get("title", ""), song) for song in songs), _song)


def _lines(data: bytes) -> Iterator[_Line]:
    for line in map(str.strip, lines_of(data)):
        if line.startswith("{") and line.endswith("}"):
            for name, value in _DIRECTIVE.findall(line[:1000] + "}" * (len(line) > 1000)):
                name, value = _SHORT.get(name.lower(), name.lower()), value.strip()
                recalls = name == "comment" and value.lower() == "repeat chorus"
                yield "chorus" if recalls else name, value
        elif line and not line.startswith("#"):
            yield "", line


def _song(lines: list[_Line]) -> LeadSheet:
    check_text(name or value for name, value in lines)
    chart = Chart(title=dict(lines[::-1]).get("title", ""))
    passages: list[tuple[int, list[str]]] = [(0, [])]  # typed bars, with their transposition
    chorus: list[str] = []
    inside, capo, untimed, size = "", 0, False, 0
    for name, value in lines:
        semitones, typed = passages[-1]
        new = []
        if name.startswith("end_of_"):
            new, inside = ["[ ]"] * (inside in ("chorus", "verse", "bridge")), ""  # no name now
        elif name.startswith("start_of_"):
            inside = name.removeprefix("start_of_")
            chorus = [] if inside == "chorus" else chorus
            new = _section(inside, value)
        elif name == "chorus":
            new = list(chorus)
        elif name == "comment":
            new = _remark(value)
        elif name == "time" and value:
            new = ["{}/{}".format(*meter_in(value))]
        elif name == "key" and value and not chart.key:
            chart.key = Key.parse(value)
        elif name == "capo":
            capo = _number(value)
        elif name == "transpose":  # each adds to the last, and an empty one undoes the last
            earlier = passages[max(-2, -len(passages))][0]
            passages.append((semitones + _number(value) if value else earlier, []))
        elif not name and inside in ("grid", "grille"):
            new = _grid_line(value)
        elif not name and inside not in _NOT_CHORDS:
            new, barred = _lyric_line(value)
            untimed |= not barred
        typed += new
        chorus += new if inside == "chorus" and name != "chorus" else []
        if (size := size + len(new)) > 20 * MAX_BARS:
            check_bars(size)
    meter = "4/4"
    for semitones, typed in (passage for passage in passages if passage[1]):
        start = len(chart.bars)
        add_bars(chart, " ".join([meter, "|\n", *typed]))
        chart.transpose(semitones, start)
        meter = next((word for word in typed[::-1] if re.fullmatch(r"\d+/\d+", word)), meter)
    if untimed:
        chart.warnings.append("Chords among lyrics have no bar lines, so each is given one bar.")
    chart.apply_capo(capo)
    return play(chart)


def _number(text: str) -> int:
    number = re.match(r"[+-]?\d{1,3}", text)
    return int(number[0]) if number else 0


def _section(kind: str, value: str) -> list[str]:
    label = re.search(r"label=[\"']([^\"']*)|^([^\W\d][^=]*)$", value)
    name = label[label.lastindex or 0] if label else kind.title() * (kind not in ("grid", "grille"))
    name = re.sub(r"[\[\]|]", "", name).strip()[:40]
    return [f"[{name}]"] if name and kind not in _NOT_CHORDS else []


def _remark(text: str) -> list[str]:
    """Keep words that name a section or steer the playing order."""
    text = " ".join(text.split()).removesuffix(":")
    if re.fullmatch(SECTION, text, re.IGNORECASE):
        return [f"[{text}]"]
    return [text, "\n"] if re.search("[a-zA-Z𝄋𝄌]", text) and is_marking(text) else []


def _grid_line(line: str) -> list[str]:
    """Return a grid's line as typed bars. What is outside its bar lines is in the margins."""
    words = re.sub(r"\[([^\[\]|]*)\]", lambda m: m[1] if is_symbol(m[1]) else m[0], line).split()
    at = [i for i, word in enumerate(words) if "|" in word]
    if not at:
        return [*words, "\n"] if _has_cells(line) else _remark(line)
    if re.fullmatch(r"\W+[sS]", words[at[0]]):
        return []  # a pattern of strums
    start = 0 if _has_cells(" ".join(words[: at[0]])) else at[0]
    end = len(words) if chords_in(" ".join(words[at[-1] + 1 :])) else at[-1] + 1
    left, right = " ".join(words[:start]), " ".join(words[end:])
    cells = [word.removesuffix(".") if word.endswith("|.") else word for word in words[start:end]]
    label = [f"[{left}]"] if re.fullmatch(r"[A-Z]\d?", left) else _remark(left)
    return [*label, *cells, *_remark(right), "\n"]


def _has_cells(margin: str) -> bool:
    """Tell chords that lack a bar line from the name of a section."""
    return bool(chords_in(margin)) and not re.fullmatch(r"[A-Z][1-4]?:?", margin)


def _lyric_line(line: str) -> tuple[list[str], bool]:
    """Return a line's chords as typed bars, and whether the line said where the bars are."""
    label, body = split_label(line)
    words: list[str] = []
    if "[" not in line and chords_in(body) and ("|" in body or not body.islower()):
        words = [f"[{label}]"] * bool(label) + body.split()  # chords on a line of their own
    elif label and not body and line.startswith("[") and _is_name(label):
        words = [f"[{label}]"]
    else:
        for chord, bar_line, sign in _INLINE.findall(line):
            if chord.startswith("*") or _remark(chord):
                words += _remark(chord.removeprefix("*"))
            else:
                words += [chord] if is_symbol(chord) else (chord or bar_line).split()
                words += [sign] if sign and "|" in line else []
        if not any(word.strip("|:") for word in words):
            words = [word for word in words if ":" in word or "[" in line]
    chords = [word for word in words if word[0] != "[" and not is_marking(word)]
    if any(_BAR_LINE.fullmatch(word) for word in words) or not chords:
        return [*words, "\n"], True
    return [part for word in words for part in (word, "|")] + ["\n"], False


def _is_name(label: str) -> bool:
    first = label.split()[0]
    is_chord = is_symbol(first) or is_misspelt(first) or is_no_chord(label)
    return bool(re.match(r"[^\W\d]{3}", label)) and not is_chord and not _remark(label)


def _recognises(data: bytes) -> bool:
    start = start_of(data)
    if re.search(r"(?im)^[ \t]*\{ *(t|title|key|time|start_of_\w+|so[cvg]) *[:}\s]", start):
        return True
    return not re.search("(?m)^(K:|!!|\\*\\*|<)", start) and any(map(_is_sung, start.splitlines()))


def _is_sung(line: str) -> bool:
    """Tell chords among lyrics from a section's name in front of chords or a remark."""
    chords = [chord for chord, _, _ in _INLINE.findall(line) if is_symbol(chord)]
    words = _INLINE.sub(" ", line)
    inside = len(chords) > 1 or bool(chords and re.search(r"\][A-Za-z][a-z]", line))
    return inside and bool(re.search("[A-Za-z]{2}", words)) and not chords_in(words)


_SUFFIXES = ".cho", ".chordpro", ".chopro", ".crd", ".chord", ".pro"
IMPORTER = Importer(_SUFFIXES, read, _recognises, (".pro",))
