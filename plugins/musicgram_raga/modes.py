"""Modes, and the neighbours, passing notes and fills that they allow (section 5.3).

A *pitch* is a whole number of steps in the mode: 0 is the tonic, and -1 the degree below it.
"""

from collections.abc import Iterable, Mapping

from musicgram import InputError
from musicgram_raga.degrees import LETTERS, Degree, octave_marks

DIRECTIONS = {1: "up", 0: "both", -1: "down"}


class Mode:
    """Scale degrees, each with a level of stability and perhaps the one way in which it resolves.

    Parameters
    ----------
    levels
        The level of each degree. Higher is more stable, and only their order matters.
    up, down
        The degrees that resolve only upwards, or only downwards.

    Examples
    --------
    >>> mode = Mode("Pentatonic", {"1": 3, "2": 0, "3": 1, "5": 2, "6": 0}, down=["2"])
    >>> mode.neighbours("3")
    ['1', '5', "1'"]
    """

    def __init__(
        self,
        name: str,
        levels: Mapping[str, int],
        *,
        up: Iterable[str] = (),
        down: Iterable[str] = (),
    ) -> None:
        rows = [(Degree.parse(degree), level) for degree, level in levels.items()]
        rows.sort(key=lambda row: row[0].semitones)
        self.name = name
        self.degrees = tuple(degree for degree, _ in rows)
        self.levels = tuple(level for _, level in rows)
        self._steps = {degree.semitones: step for step, degree in enumerate(self.degrees)}
        if Degree(1) not in self.degrees:
            raise InputError("the mode has no degree 1. Add its tonic.")
        for step, degree in enumerate(self.degrees):
            if not 0 <= degree.semitones < 12 or self._steps[degree.semitones] != step:
                raise InputError(f"{degree} sounds like another degree. Give each pitch once.")
        ways = {self.pitch(d): way for way, own in ((1, up), (-1, down)) for d in own}
        self.directions = tuple(ways.get(step, 0) for step in range(len(rows)))
        self._ranks = [sorted(set(self.levels)).index(level) for level in self.levels]

    def find(self, semitones: int) -> int | None:
        """Return the pitch that is so many semitones above the tonic, if the mode has it."""
        octave, within = divmod(semitones, 12)
        return octave * len(self.degrees) + self._steps[within] if within in self._steps else None

    def pitch(self, name: str) -> int:
        """Return the pitch of a degree with any octave marks after it, such as ``7,``."""
        octave = name.count("'") - name.count(",")
        pitch = self.find(Degree.parse(name.rstrip("',")).semitones + 12 * octave)
        if pitch is None:
            raise self.lacks(name)
        return pitch

    def lacks(self, name: str, advice: str = "Correct it, or use another mode.") -> InputError:
        """Return the error for a pitch outside the mode."""
        return InputError(f"{name} is not in {self.name}, which has {self.scale}. {advice}")

    @property
    def scale(self) -> str:
        """Its degrees in a row."""
        return " ".join(map(str, self.degrees))

    def semitones(self, pitch: int) -> int:
        """Return how far a pitch is above the tonic."""
        octave, step = divmod(pitch, len(self.degrees))
        return 12 * octave + self.degrees[step].semitones

    def spell(self, pitch: int, sargam: bool = False) -> str:
        """Return the name of a pitch, as a degree or a sargam letter."""
        octave, step = divmod(pitch, len(self.degrees))
        degree = self.degrees[step]
        return f"{LETTERS[degree.semitones] if sargam else degree}{octave_marks(octave)}"

    def level(self, pitch: int) -> int:
        """Return the place of a pitch's level among those of the mode, from 0 up."""
        return self._ranks[pitch % len(self.degrees)]

    def direction(self, pitch: int) -> int:
        """Return 1 if a pitch resolves only upwards, -1 if only downwards, and otherwise 0."""
        return self.directions[pitch % len(self.degrees)]

    def moves(self, start: int, end: int) -> bool:
        """Tell whether the direction of `start` lets it move to `end` (equation 5.3)."""
        return self.direction(start) * (end - start) >= 0

    def between(self, start: int, end: int) -> tuple[int, ...]:
        """Return the pitches on the way from `start` to `end` that may move that way (5.1, 5.5)."""
        way = 1 if start < end else -1
        return tuple(pitch for pitch in range(start + way, end, way) if self.moves(pitch, end))

    def is_neighbour(self, note: int, of: int) -> bool:
        """Tell whether `note` can move to `of`, over nothing as stable as itself (5.2)."""
        return self._reaches(note, of, self.level(note))

    def passes(self, start: int, note: int, end: int) -> bool:
        """Tell whether `note` is a reverse neighbour of `start` (5.4) and a neighbour of `end`."""
        return self._reaches(start, note, self.level(note)) and self.is_neighbour(note, end)

    def _reaches(self, start: int, end: int, level: int) -> bool:
        if start == end or not self.moves(start, end):
            return False
        return all(self.level(pitch) < level for pitch in self.between(start, end))

    def neighbours(self, name: str) -> list[str]:
        """Return the neighbours of a pitch, from the lowest up."""
        pitch = self.pitch(name)
        return [self.spell(n) for n in self._near(pitch) if self.is_neighbour(n, pitch)]

    def passing(self, start: str, end: str) -> list[str]:
        """Return the notes that can pass from one pitch to another, from the lowest up."""
        first, last = self.pitch(start), self.pitch(end)
        return [self.spell(n) for n in self._near(last) if self.passes(first, n, last)]

    def fill(self, start: str, end: str) -> list[str]:
        """Return the run that fills the interval from one pitch to another."""
        return [self.spell(n) for n in self.between(self.pitch(start), self.pitch(end))]

    def _near(self, pitch: int) -> range:
        return range(pitch - len(self.degrees), pitch + len(self.degrees) + 1)

    def __repr__(self) -> str:
        return f"<Mode {self.name}: {self.scale}>"
