"""The user's score with its findings in colour, as MusicXML and as a page."""

from musicgram.kit import coloured, engrave, html_text, inline_svg, page, page_data
from musicgram_schemata.picture import colours, drawings
lazy from musicgram_schemata.findings import Findings

_STYLE = """<style>
main section:first-child { overflow: auto; }
@media (width >= 78rem) { main { grid-template-columns: 38rem 1fr; } }
@media (width < 40rem) { tr > :last-child { display: none; } }
main :is(td, th):nth-child(n) { text-align: left; font-size: 0.9rem; }
td:not(:last-child) { white-space: nowrap; }
tbody tr { cursor: pointer; }
tbody tr.lit { background: #fff3c4; }
td button { padding: 0; border: 0; background: none; font: inherit; font-weight: bold; }
g.lit .notehead use { stroke: var(--glow); stroke-width: 260px; paint-order: stroke; }
g.lit { filter: drop-shadow(0 0 60px var(--glow)); }
</style>"""
_SCRIPT = """
const findings = JSON.parse(document.getElementById("findings").textContent);
const score = document.querySelector("figure");
document.querySelectorAll("tbody tr").forEach((row, index) => {
  row.addEventListener("click", () => {
    document.querySelectorAll(".lit").forEach((one) => one.classList.remove("lit"));
    const notes = findings[index].flatMap((id) => score.querySelector(`#${CSS.escape(id)}`) ?? []);
    [row, ...notes].forEach((one) => one.classList.add("lit"));
    notes[0]?.scrollIntoView({ block: "center" });
  });
});
"""


def coloured_score(found: Findings) -> bytes:
    """Return the score as MusicXML. A note in two findings has the colour of the likelier."""
    colour, rising = colours(found), sorted(found, key=lambda one: one.probability)
    notes = {note.id: colour[one.schema.family] for one in rising for note in one.notes}
    return coloured(found.score, notes)


def web_page(found: Findings) -> bytes:
    """Return the findings as a table beside the score or, without verovio, the picture."""
    colour, title = colours(found), found.score.title or "Schemata"
    header, *cells = ([html_text(cell) for cell in row] for row in found.rows())
    rows = []
    for one, (bars, name, *rest) in zip(found, cells, strict=True):
        button = f'<button style="color: {colour[one.schema.family]}">{name}</button>'
        rows.append(f"<tr><td>{'<td>'.join([bars, button, *rest])}")
    table = f"<table><thead><tr><th>{'<th>'.join(header)}<tbody>{''.join(rows)}</table>"
    engraved = engrave(coloured_score(found))
    hint = "Choose one to see its notes." * bool(found)
    if not engraved:
        hint = "To see the score, install musicgram[report]."
    body = f"""{_STYLE}
<header><h1>{html_text(title)}</h1><p>{found.summary.capitalize()}. {hint}</p></header>
<main>
<section><h2>Findings</h2>{table * bool(found)}</section>
<section><h2>Score</h2><figure>{engraved or inline_svg(drawings(found), title)}</figure></section>
</main>
<script type="application/json" id="findings">
{page_data([[note.id for note in one.notes] for one in found])}
</script>"""
    return page(title, body, _SCRIPT)
