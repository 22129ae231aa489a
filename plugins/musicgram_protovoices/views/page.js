const $ = (id) => document.getElementById(id);
const levels = JSON.parse($("data").textContent);
const player = new Player();
const shown = () => levels.length - 1 - $("level").valueAsNumber;

function show() {
  const level = levels[shown()];
  const kept = new Set(level.kept);
  [...$("scores").children].forEach((score, i) => (score.hidden = i !== shown()));
  for (const group of $("picture").querySelectorAll("[data-span]")) {
    group.classList.toggle("reduced", !kept.has(parseInt(group.dataset.span)));
  }
  $("kept").textContent = `Level ${level.number}: ${level.slices} of ${levels.at(-1).slices} slices`;
  if (player.playing) play();
}

function setPlaying(playing) {
  $("play").textContent = playing ? "Stop" : "Play";
  $("play").setAttribute("aria-pressed", playing);
}

/** Sounds that start and end together are one chord. Each step waits for the next chord. */
function play() {
  const chords = [...Map.groupBy(levels[shown()].sounds, (one) => `${one.start} ${one.end}`).values()];
  const next = () => {
    const chord = chords.shift();
    if (!chord) return null;
    const unit = 60 / Math.min(400, Math.max(30, $("tempo").valueAsNumber || 160));
    const { start, end } = chord[0];
    const rest = (chords[0]?.[0].start ?? end) - end;
    return { pitches: chord.map((one) => one.pitch), seconds: unit * (end - start), rest: unit * rest };
  };
  setPlaying(true);
  player.start(next, () => setPlaying(false));
}

$("level").addEventListener("input", show);
$("play").addEventListener("click", () => {
  if (!player.playing) return play();
  player.stop();
  setPlaying(false);
});
show();
