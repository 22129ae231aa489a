"""The page of a labelled score."""

from musicgram.kit import engrave, html_text, inline_svg, page, page_data
from musicgram_chordtones.roll import COLOURS
lazy from musicgram_chordtones.labelling import Labelling

_SCRIPT = """
const words = JSON.parse(document.getElementById("data").textContent);
for (const note of document.querySelectorAll("#score g.note")) {
  if (!Object.hasOwn(words, note.id)) continue;
  const title = document.createElementNS("http://www.w3.org/2000/svg", "title");
  title.textContent = words[note.id];
  note.prepend(title);
  note.addEventListener("pointerenter", () => {
    document.getElementById("status").textContent = words[note.id];
  });
}
"""
# verovio measures words in Times, whose digits are half an em wide. Other fonts are fitted to that.
_STYLE = """
body { max-width: 60rem; }
figure > svg { height: auto; }
g.note { pointer-events: bounding-box; }
#score :is(.syl, .label) { font-size-adjust: ch-width 0.5; }
"""


def labelled_page(labelling: Labelling) -> bytes:
    """Return the coloured score, if verovio is there to engrave it, and the notes as a picture."""
    words = {head: str(one) for one in labelling.notes for head in (one.note.id, *one.note.tied)}
    legend = "".join(
        f'<span><span style="color: {colour}">●</span> {name}</span>'
        for name, colour in COLOURS.items()
    )
    notes = "".join(f"<li>{html_text(warning)}</li>" for warning in labelling.warnings)
    score = '<p class="notes">To see the notation here, install musicgram[report].</p>'
    if engraved := engrave(labelling.to_musicxml()):
        status = '<p id="status" role="status">Point at a note to see its probability.</p>'
        score = (
            f'<div class="controls">{legend}{status}</div><figure id="score">{engraved}</figure>'
        )
    body = f"""<style>{_STYLE}</style>
<header>
<h1>{html_text(labelling.title)}</h1>
<p>{labelling.summary}.</p>
<ul class="notes">{notes}</ul>
</header>
{score}
<h2>Notes and chords</h2>
<figure>{inline_svg(labelling.drawings()[1:], labelling.title)}</figure>
<script id="data" type="application/json">{page_data(words)}</script>"""
    return page(labelling.title, body, _SCRIPT)
