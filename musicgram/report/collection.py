"""The index of a collection's reports."""

from collections.abc import Sequence
from statistics import fmean
from string import Template
from urllib.parse import quote

from musicgram.rendering.engraving import with_signs
from musicgram.rendering.markup import text
from musicgram.report.page import asset, page
lazy from musicgram.analysis import Analysis


def row(title: str, link: str, others: str) -> str:
    """Return the row of one tune, given the relative path of its report, and its `cells`."""
    address = quote(link, errors="surrogateescape")
    return f'<tr><td><a href="{address}">{text(title or "Chords")}</a></td>{others}</tr>'


def cells(analysis: Analysis) -> str:
    """Return the cells that follow a tune's title."""
    sheet = analysis.sequence
    sure = [probability for probability in analysis.head_probabilities if probability is not None]
    facts = [
        with_signs(str(sheet.key)),
        len(sheet.bars),
        len(sheet.chords),
        len(set(analysis.local_keys)),
        f"{fmean(sure):.0%}" if sure else "",
    ]
    return "".join(f"<td>{fact}</td>" for fact in facts)


def index(rows: Sequence[str]) -> bytes:
    """Return the page that lists some rows."""
    body = Template(asset("collection.html")).substitute(rows="\n".join(rows))
    return page("Analyses", body, asset("collection.js"))
