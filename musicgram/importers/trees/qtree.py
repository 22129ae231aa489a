"""Trees in qtree text, such as ``[.C [.G7 Dm7 G7 ] C ]``, as DCMLab's annotation app writes them.

The text has no times, so each chord lasts a bar.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from musicgram.errors import InputError, located
from musicgram.importers.base import Importer, check_text, start_of, text_of
from musicgram.importers.trees.labelled import Node, tree_of
from musicgram.music.findings import Findings
from musicgram.music.keys import find_key
from musicgram.music.sheet import LeadSheet, check_length, sheet_of
from musicgram.music.spelling import parse_symbol

_LABEL = r"(?:\$[^$\n]*\$|\{[^{}\n]*\}|[^\s\[\]$])+"
_TOKEN = re.compile(rf"\[\s*\.?\s*(?P<opens>{_LABEL})|(?P<closes>\])|(?P<leaf>{_LABEL})|\S")
_START = re.compile(r"^[ \t]*(?:\\Tree\s*)?(?=\[\s*\.)|\\Tree\s*", re.MULTILINE)
_COMMENT = re.compile(r"(?<!\S)%.*")  # in a label, % is half-diminished
# A ^ is a major seventh, unless it opens the mathematics or a group, or raises a command.
_RAISES = re.compile(r"(?<=\$)\^|\^(?=[{\\])")
_COMMANDS = {
    "flat": "b", "sharp": "#", "triangle": "△", "vartriangle": "△", "bigtriangleup": "△",
    "Delta": "△", "circ": "o", "o": "ø", "emptyset": "ø", "varnothing": "ø",
    "text": "", "textrm": "", "mathrm": "", "textsuperscript": "",
}  # fmt: skip


def read(data: bytes) -> Iterator[LeadSheet]:
    """Yield the one tune of a file. The line before the tree is its title, if there is one."""
    check_text([text := text_of(data)])
    bare = _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
    start = _START.search(bare)
    before, body = (text[: start.start()], bare[start.end() :]) if start else ("", bare)
    tree = tree_of(_nodes(body))
    leaves = [node for node in tree.walk() if not node.children]
    check_length(len(leaves))
    symbols = []
    for number, leaf in enumerate(leaves, 1):
        with located(f"chord {number}"):
            symbols.append(parse_symbol(leaf.label))
    sheet = sheet_of({"root": s.root, "form": s.form, "bass": s.bass} for s in symbols)
    chords = tuple(
        c._replace(symbol=leaf.label) for c, leaf in zip(sheet.chords, leaves, strict=True)
    )
    yield replace(
        sheet,
        chords=chords,
        key=find_key(chords),
        title=before.strip().split("\n")[0].strip("%# \r") * ("\\" not in before),
        warnings=("A qtree has no times, so each chord is given a bar.",),
        findings=Findings(tree, "given"),
    )


def _nodes(text: str) -> Node:
    within = [Node("")]
    for token in _TOKEN.finditer(text):
        label = _plain(token["opens"] or token["leaf"] or "")
        if token["closes"] and len(within) > 1:
            if not (node := within.pop()).children:
                raise InputError(f"the bracket of {node.label!r} is empty. Put two chords in it.")
        elif not label or (len(within) == 1 and within[0].children):
            raise InputError(
                f"cannot read the tree at {text[token.start() :][:20]!r}. "
                "Check its brackets, and keep to one tree in a file."
            )
        else:
            within[-1].children.append(node := Node(label))
            within += [node] * bool(token["opens"])
    if len(within) > 1 or not within[0].children:
        raise InputError("the tree is cut short. Close each [ with a ].")
    return within[0].children[0]


def _plain(label: str) -> str:
    """Return a label without its LaTeX."""
    label = _RAISES.sub("", label)
    label = re.sub(r"\\([A-Za-z]+) *", lambda name: _COMMANDS.get(name[1], name[1]), label)
    return re.sub(r"[$\\{}]", "", label).strip()


def _recognises(data: bytes) -> bool:
    return re.search(r"(?m)^\s*(\\Tree\s*)?\[\.[${]?[A-G]", start_of(data)[:500]) is not None


IMPORTER = Importer((".qtree",), read, _recognises)
