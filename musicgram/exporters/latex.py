"""Analyses as LaTeX documents: the tree for tikz-qtree, and else arcs for tikz-dependency."""

import re
import unicodedata
from collections.abc import Sequence

from musicgram.errors import LimitError
from musicgram.music.sheet import Chord
from musicgram.music.tree import Tree, fold
from musicgram.rendering.engraving import SHORT_NAMES, engraved, keyed_numerals, with_signs
from musicgram.rendering.text import printable
lazy from musicgram.analysis import Analysis, View

MAX_CHORDS, MAX_HEIGHT = 400, 100
"""TeX has no length over 5.7 metres, and little room for nested groups."""

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"}
    | {"[": "{[}", "]": "{]}", "`": r"\textasciigrave{}", "…": r"\dots{}"}
    | {"♭": r"$\flat$", "♯": r"$\sharp$", "♮": r"$\natural$", "△": r"$\triangle$"}
    | {"Δ": r"$\Delta$", "ø": r"\o{}", "°": r"\textdegree{}"}
)
_DOCUMENT = r"""\documentclass[border=8pt]{standalone}
\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
%s\fi
\usepackage{%s}
\begin{document}
%s
\node[anchor=south west, align=left] at (current bounding box.north west) {%s};
\end{%s}
\end{document}
"""


def to_tex(analysis: Analysis, view: View) -> bytes:
    """Export a document that pdflatex compiles. Its picture can be pasted into a paper."""
    if len(analysis.chords) > MAX_CHORDS or (view == "tree" and analysis.tree.height > MAX_HEIGHT):
        raise LimitError(
            f"LaTeX takes up to {MAX_CHORDS} chords, in a tree of up to {MAX_HEIGHT} levels. "
            "Write a PDF, or a reduction."
        )
    package, environment, picture = (
        ("tikz,tikz-qtree", "tikzpicture", _tree(analysis))
        if view == "tree"
        else ("tikz-dependency", "dependency", _arcs(analysis))
    )
    key = with_signs(str(analysis.key))
    return latex_document(package, environment, picture, analysis.sequence.title, key)


def latex_document(package: str, environment: str, picture: str, title: str, note: str) -> bytes:
    """Return a document of one TikZ `picture`, whose `environment` is begun but not yet ended."""
    title = latex_text(title[:200])
    heading = rf"\textbf{{{title}}}\\" * bool(title) + latex_text(note)
    # pdflatex stops at a character that it has no font for, so each gets a stand-in.
    unknown = "".join(
        rf"  \ifcsname u8:\detokenize{{{c}}}\endcsname\else"
        rf"\DeclareUnicodeCharacter{{{ord(c):04X}}}{{?}}\fi" + "\n"
        for c in sorted({c for c in picture + heading if not c.isascii()})
    )
    return (_DOCUMENT % (unknown, package, picture, heading, environment)).encode()


def _tree(analysis: Analysis) -> str:
    names, numerals = [_chord(chord) for chord in analysis.chords], _numerals(analysis)

    def write(node: Tree, children: Sequence[str]) -> str:
        if children:
            return f"[.{{{names[node.head]}{'*' * node.open}}} {' '.join(children)} ]\n"
        return rf"{{{names[node.head]}\\{numerals[node.head]}}}"

    style = (
        "level distance=28pt, every tree node/.style={align=center, anchor=north}, "
        f"frontier/.style={{distance from root={28 * analysis.tree.height}pt}}"
    )
    tree = fold(analysis.tree, write).strip()
    tree = tree if analysis.tree.children else f"[.{tree} ]"
    return f"\\begin{{tikzpicture}}[{style}]\n\\Tree {tree}"


def _arcs(analysis: Analysis) -> str:
    rows = [_chord(chord) for chord in analysis.chords], _numerals(analysis)
    lines = [r"\begin{dependency}[text only label, label style={above}]"]
    lines.append(r"\begin{deptext}[column sep=8pt]")
    lines += [" \\& ".join(f"{{{cell}}}" for cell in row) + r" \\" for row in rows]
    lines.append(r"\end{deptext}")
    taken = [0] * len(analysis.chords)  # the highest arc after each chord
    for node in analysis.tree.bottom_up():
        if node.children:
            at, (first, last) = node.dependent.head, (child.head for child in node.children)
            level = 1 + max(taken[first:last])
            taken[first:last] = [level] * (last - first)
            name = latex_text(SHORT_NAMES.get(analysis.relations[at] or "", ""))
            style = f"edge height={3 * level}ex, edge slant=0pt" + ", -, thick" * (not name)
            style += ", edge end x offset=8pt" * (node.side == "left")
            lines.append(rf"\depedge[{style}]{{{at + 1}}}{{{node.head + 1}}}{{{name}}}")
    return "\n".join(lines)


def _numerals(analysis: Analysis) -> list[str]:
    texts = keyed_numerals(analysis.local_keys, analysis.numerals)
    return [rf"{{\footnotesize {latex_text(text)}}}" for text in texts]


def _chord(chord: Chord) -> str:
    main, raised, bass = map(latex_text, engraved(chord.symbol, chord.form))
    name = main + rf"\textsuperscript{{{raised}}}" * bool(raised) + bass
    return f"({name})" if chord.added else name


def latex_text(text: str) -> str:
    """Return users' text for LaTeX, with the pairs that would be ligatures kept apart."""
    escaped = unicodedata.normalize("NFC", printable(text)).translate(_ESCAPES)
    escaped = escaped.replace(r"\&", r"\char38{}")  # in a deptext, \& starts a column
    return re.sub(r"([-,'])(?=\1)", r"\1{}", escaped).replace("–", "--")
