"""Builders of small inputs, and a slow, obvious parser to check the charts against."""

import io
import math
import re
import shutil
import tempfile
import zipfile
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import numpy as np
import pytest
from matplotlib import pyplot

import musicgram as mg
from musicgram.importers.sheets import musicxml

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"


class Listed(NamedTuple):
    category: object
    choices: tuple
    steps: tuple


def every_derivation(grammar, terminals, first=0):
    """List each derivation by trying every split and every rule. Unary rules must not cycle.

    With `first`, the sequence is rotated to start there.
    """
    size = len(terminals)

    def applied(rule, start, end, *children):
        step = (start % size, start % size + end - start, rule.parent, rule.head)
        choices = sum((child.choices for child in children), rule.choices)
        whole = Listed(rule.parent, choices, sum((child.steps for child in children), (step,)))
        yield whole
        for above in grammar.unary(rule.parent):
            yield from applied(above, start, end, whole)

    def below(start, end):
        if end - start == 1:
            for rule in grammar.leaf(terminals[start % size]):
                yield from applied(rule, start, end)
        for split in range(start + 1, end):
            for left, right in product(below(start, split), below(split, end)):
                for rule in grammar.combine(left.category, right.category):
                    yield from applied(rule, start, end, left, right)

    return [
        whole._replace(choices=rule.choices + whole.choices)
        for whole in below(first, first + size)
        for rule in grammar.start(whole.category)
    ]


def log_probability(derivation, weights):
    return math.fsum(weights(*choice) for choice in derivation.choices)


def timed(sheet):
    """Return a sheet's chords as ``symbol@onset+duration``."""
    return " ".join(f"{c.symbol}@{c.onset}+{c.duration}" for c in sheet.chords)


def symbols(sheet):
    return " ".join(chord.symbol for chord in sheet.chords)


def tree(nested, start=0):
    """Build a tree from nested pairs. A third item ``"left"`` makes the left child the head."""
    if isinstance(nested, str):
        return mg.Tree.leaf(nested, start)
    left = tree(nested[0], start)
    return mg.Tree.join(left, tree(nested[1], left.span[1]), *nested[2:])


def entry(nested, title="Tune"):
    """Return a tune in the treebank's format, with one chord to a bar."""

    def node(part):
        return {"label": part.label, "children": [node(child) for child in part.children]}

    whole = tree(nested)
    chords = [part.label for part in whole.walk() if not part.children]
    return {
        "title": title,
        "chords": chords,
        "measures": list(range(1, len(chords) + 1)),
        "beats": [1] * len(chords),
        "meter": {"numerator": 4, "denominator": 4},
        "trees": [{"open_constituent_tree": node(whole)}],
    }


def harmony(root, kind="major", inner="", attributes="", text=None):
    step, sign = re.fullmatch("([A-G])([b#]?)", root).groups()
    alter = f"<root-alter>{-1 if sign == 'b' else len(sign)}</root-alter>"
    shown = "" if text is None else f' text="{text}"'
    return (
        f"<harmony {attributes}><root><root-step>{step}</root-step>{alter}</root>"
        f"<kind{shown}>{kind}</kind>{inner}</harmony>"
    )


def note(quarters=4, inner=""):
    pitch = "<pitch><step>C</step><octave>5</octave></pitch>"
    return f"<note>{inner}{pitch}<duration>{Fraction(quarters) * 2}</duration></note>"


def words(text):
    return f"<direction><direction-type><words>{text}</words></direction-type></direction>"


def score(*parts, attributes="", title="Test"):
    """Return MusicXML in 4/4 with two divisions to the quarter. A part is a list of measures."""
    opening = (
        "<attributes><divisions>2</divisions>"
        f"<time><beats>4</beats><beat-type>4</beat-type></time>{attributes}</attributes>"
    )
    listed = "".join(f'<score-part id="P{i}"><part-name/></score-part>' for i in range(len(parts)))
    body = "".join(
        f'<part id="P{i}">'
        + "".join(
            f'<measure number="{n}">{opening * (n == 1)}{measure}</measure>'
            for n, measure in enumerate(measures, 1)
        )
        + "</part>"
        for i, measures in enumerate(parts)
    )
    head = f"<work><work-title>{title}</work-title></work><part-list>{listed}</part-list>"
    return f"<score-partwise>{head}{body}</score-partwise>"


def read_xml(*parts, **options):
    (sheet,) = musicxml.read(score(*parts, **options).encode())
    return sheet


def read_texts(name, text, encoding="utf-8"):
    """Return the readings of a file of this name and content."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(text.encode(encoding))
        return list(mg.readings(path))


def read_text(name, text, encoding="utf-8"):
    (reading,) = read_texts(name, text, encoding)
    if isinstance(reading, Exception):
        raise reading
    return reading


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def ireal_link(*songs):
    """Return the ``irealb://`` link of songs, each given as its title, key and cells."""

    def scrambled(cells):
        text = list(cells.replace("   ", "XyQ").replace(" |", "LZ").replace("| x", "Kcl"))
        for start in range(0, len(text) - 51, 50):
            for i in (*range(5), *range(10, 24)):
                text[start + i], text[start + 49 - i] = text[start + 49 - i], text[start + i]
        return "".join(text)

    fields = [f"{t}=Nobody==Swing={key}==1r34LbKcu7{scrambled(c)}==0=0" for t, key, c in songs]
    return "irealb://" + quote("===".join(fields) + "===Playlist" * (len(songs) > 1))


HOSTILE = [
    "<script>alert(1)</script>",
    "$x_1$",
    "50% & {more}",
    "=1+1",
    '\\input{x} "a" &amp; #1 ^~',
]


def disguised(text):
    """An analysis whose title, first chord and first section are all `text`."""
    sheet = mg.read_chords("Dm7 G7 | C6 | C6")
    chords = (sheet.chords[0]._replace(symbol=text), *sheet.chords[1:])
    bars = (sheet.bars[0]._replace(section=text), *sheet.bars[1:])
    return mg.analyze(replace(sheet, title=text, chords=chords, bars=bars))


def program(name):
    """Return the path of a program, or skip the test."""
    return shutil.which(name) or pytest.skip(f"needs the program {name}")


def faulty_labels(ax):
    """List the real text boxes that leave the axes or lie over another, and close the figure."""
    ax.apply_aspect()
    renderer, texts = ax.figure.canvas.get_renderer(), list(ax.texts)
    boxes = np.array([text.get_window_extent(renderer).extents for text in texts])
    frame = ax.get_window_extent().extents
    lows, highs = boxes[:, :2], boxes[:, 2:]
    outside = ((lows < frame[:2]) | (highs > frame[2:])).any(axis=1)
    meet = np.triu(((lows[:, None] < highs) & (highs[:, None] > lows)).all(axis=2), 1)
    pyplot.close(ax.figure)
    return [
        [texts[i].get_text() for i in own] for own in (*np.argwhere(outside), *np.argwhere(meet))
    ]
