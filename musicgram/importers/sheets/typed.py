"""The words of a typed chart: its tokens, names of sections, and facts such as the key."""

import re

from musicgram.importers.charts.written import SECTION, TIMES
from musicgram.music.spelling import is_misspelt, is_no_chord, is_symbol

SIMILES = {"%": 1, "𝄎": 1, "./.": 1, "%%": 2, "𝄏": 2}
HOLDS = ("/", ".", "-", "%", "")

_METER = r"[1-9]\d?/(?:16|[248])"
_END = r"(?![^\s|:])"
_JUMP = r"(?:d\. [cs]\.|d\.?[cs]\b\.?|da capo|dal segno)(?: al (?:fine|coda|\d\w* end\w*\.?))?"
_APART = r" (?=(?:maj|min|m|dim|sus|add)\d|\((?:[b#♭♯]\d|alt|sus|add|maj))"  # as in G7 (b9)
TOKEN = re.compile(
    r"(?P<close>: ?\|+\]?)(?P<reopen>:)?|(?P<open>\[?\|++ ?:(?! ?\|))|(?P<line>\[?\|+\]?|\n)"
    rf"|\(?(?P<meter>{_METER})\)?{_END}"
    rf"|(?!\[coda)[\[(]?(?P<before>coda|segno|[𝄋𝄌])[\])]?{_END}"
    rf"|[\[(]?(?P<after>{_JUMP}|fine|to (?:coda|𝄌)|{TIMES})[\])]?{_END}"
    r"|[\[(]?(?P<ending>\d(?:\.?[,-]\d){0,9})(?:st|nd|rd)?[.)\]>]{0,2}(?![^\s|])"
    r"|\[(?P<section>[^\[\]|\n]{1,40})\]"
    r"|(?P<dash>[-–—](?![^\s|]))|(?P<gap>[,;]|(?:->|→)(?![^\s|]))"
    r"|(?P<remark>\((?![a-g]b?(?:maj|min|dim|aug|sus)\))(?!tacet|no ch)[a-z]{3}[a-z .]{0,30}\))"
    rf"|(?P<slot>no chord|n\. c\.|(?:\([^()|\n]{{0,30}}\)|[^\s|,;:]|:(?! ?\|)|(?<=\S){_APART})++)",
    re.IGNORECASE,
)
BAR_LINES = str.maketrans(
    {"‖": "||", "║": "||", "𝄁": "||", "𝄂": "||", "𝄆": "|:", "𝄇": ":|", "\u200b": "", "\ufeff": ""}
    | dict.fromkeys("│┃¦𝄀", "|")
)
_LABEL = re.compile(
    r"\[([^|\]]{1,40})\]:?|([\w ']{1,40}):(?= |$)|(\w{1,40}):(?=\|.)"
    rf"|({SECTION})(?= ?\||$| \(?x?\d| (?-i:[A-G]))|\(([A-Z][1-4']?)\)$|\*([A-Z])$"
    r"|([A-Z](?:[13]|[1-4]?[.)'’]))(?= ?\||$)",
    re.IGNORECASE,
)
_MINOR = "dorian|aeolian|phrygian"
_FACTS = {
    "key": r"\bkey(?: of | ?[:=] ?| )([a-g][b♭#♯]?(?: ?(?:flat|sharp))?"
    rf"(?: ?(?:major|minor|maj|min|m|{_MINOR})|-)?)(?![\w#♭♯])",
    "meter": rf"(?<![\w/])(?<!page )({_METER})(?![\w/])",
    "capo": r"\bcapo\b\D{0,12}(\d\d?)",
}


def plain(text: str) -> str:
    """Bring bar lines to ``|``, and part ``C///`` and ``Dm7-G7`` into their slots."""
    text = re.sub(r"(?<=\d)[-–](?=[A-G])", ", ", text.translate(BAR_LINES))
    holds = r"(?<![/.])(?:/++|\.{2,}+)(?![^\s|:])"
    return re.sub(holds, lambda run: "".join(f" {sign}" for sign in run[0]), text)


def chords_in(line: str) -> int:
    """Count a line's chords, misspelt ones too. A line that is mostly other words has none."""
    words = [token["slot"] for token in TOKEN.finditer(plain(line[:400])) if token["slot"]]
    words = [word.strip("()") if word[0] == "(" else word for word in words if word.strip("/.%")]
    chords = sum(is_symbol(word) or is_misspelt(word) or is_no_chord(word) for word in words)
    if chords < len(words):
        chords -= words.count("a") + words.count("am")  # among other words, these are English
    return chords if 2 * chords > len(words) else 0


def is_marking(line: str) -> bool:
    """Tell whether a line holds signs of time or playing order, and nothing else."""
    tokens = TOKEN.finditer(plain(line[:400]))
    words = (token["slot"] or token["ending"] or token["remark"] for token in tokens)
    return all(not word or word in HOLDS or word in SIMILES for word in words)


def split_label(line: str) -> tuple[str, str]:
    """Split the name of a section, if there is one, off the start of a line."""
    match = _LABEL.match(line)
    name = match[match.lastindex or 0].strip(".) ") if match else ""
    if not match or (match[3] and len(name) > 1 and is_symbol(name)):  # a chord at a repeat sign
        return "", line
    return name, line[match.end() :].strip()


def facts_in(line: str) -> dict[str, str]:
    """Return the ``key``, ``meter`` and ``capo`` that a line of words names."""
    found = {name: re.search(pattern, line[:400], re.I) for name, pattern in _FACTS.items()}
    facts = {name: match[1].capitalize() for name, match in found.items() if match}
    return {name: re.sub(_MINOR, "minor", value) for name, value in facts.items()}
