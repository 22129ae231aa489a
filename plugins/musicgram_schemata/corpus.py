"""Labelled scores, in the layout of the DCML's schema annotation data.

``musicxml/PIECE.xml`` is a score. ``annotations/VARIANT/PIECE_VARIANT.json`` has its instances of a
variant, and ``groups/…`` the published candidates. With no annotation file, nothing is known.
``notelist/PIECE.json`` has the notes as played, by which the published candidates are grouped.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from musicgram import InputError, read_score
from musicgram.kit import PathLike, located, read_file
from musicgram_schemata.schemas import Schema
from musicgram_schemata.surface import Floats, Ints, Surface

type _Stages = list[list[str]]

_MOST_PASSES = 8
_LAYOUT = "Unpack the archives into one folder, and name that."


class _Time(msgspec.Struct):
    n: int
    d: Annotated[int, msgspec.Meta(gt=0)]


class _Note(msgspec.Struct):
    id: str
    on: _Time


class _Annotations(msgspec.Struct):
    instances: list[_Stages]


class _Groups(msgspec.Struct):
    groups: list[list[_Stages]]


@dataclass
class Labels:
    """What is known of one schema in one piece. Matches are notes, by stage and voice.

    Attributes
    ----------
    unfit
        The first and last ranks of the annotations that have too few or too many notes to count.
    published
        The published candidates that are not instances, if the folder has them.
    """

    instances: Ints
    unfit: Ints
    published: Ints | None


@dataclass
class Piece:
    """A movement, named like ``K279-1``, and its labels.

    Attributes
    ----------
    played
        The onsets of each note with repeats unfolded. Its last one fills up its row.
    """

    name: str
    surface: Surface
    labels: dict[Schema, Labels]
    played: Floats

    @property
    def work(self) -> str:
        """The sonata: its name up to the last hyphen."""
        return self.name.rsplit("-", 1)[0]


def annotated(folder: PathLike, schemata: Sequence[Schema]) -> dict[Path, dict[Schema, Path]]:
    """Return each score of a folder that has annotation files, and those files."""
    by_name = {schema.name: schema for schema in schemata}
    scores = {path.stem: path for path in Path(folder).glob("musicxml/*")}
    found: dict[Path, dict[Schema, Path]] = {}
    for path in sorted(Path(folder).glob("annotations/*/[!.]*.json")):
        variant = path.parent.name  # there, a name also says how many voices it has
        if schema := by_name.get(variant.lower()) or by_name.get(re.sub(r"\.\d\b", "", variant)):
            piece = path.stem.removesuffix(f"_{variant}")
            if piece not in scores:
                raise InputError(f"musicxml/ has no score {piece!r}. {_LAYOUT}", str(path))
            found.setdefault(scores[piece], {})[schema] = path
    if not found:
        raise InputError(f"no annotations of a known schema found. {_LAYOUT}", str(folder))
    return dict(sorted(found.items()))


def read_piece(score: Path, files: dict[Schema, Path]) -> Piece:
    """Read a score with its annotation files."""
    surface = Surface(read_score(score))
    notes = surface.score.notes
    index = {head: place for place, note in enumerate(notes) for head in (note.id, *note.tied)}
    labels = {schema: _labels(surface, index, schema, path) for schema, path in files.items()}
    played = _played(surface, index, score.parents[1] / "notelist" / f"{score.stem}.json")
    return Piece(score.stem, surface, labels, played)


def _played(surface: Surface, index: dict[str, int], path: Path) -> Floats:
    passes = defaultdict(list)
    for note in _decoded(path, list[_Note]) if path.exists() else ():
        passes[index.get(note.id)].append(4 * note.on.n / note.on.d)
    rows = [sorted(passes[note]) or [onset] for note, onset in enumerate(surface.onset)]
    width = min(max(map(len, rows)), _MOST_PASSES)
    return np.array([(row + row[-1:] * width)[:width] for row in rows])


def _labels(surface: Surface, index: dict[str, int], schema: Schema, path: Path) -> Labels:
    shape = (-1, *np.shape(schema.stages))
    instances, unfit = [], []
    with located(str(path)):
        for stages in _decoded(path, _Annotations).instances:
            if missing := [head for stage in stages for head in stage if head not in index]:
                raise InputError(f"the score has no note {missing[0][:40]!r}. Check the ids.")
            notes = [[index[head] for head in stage] for stage in stages]
            if len(whole := list(_completed(surface, schema, notes))) == len(schema.stages):
                instances.append(whole)
            elif onsets := [surface.rank[note] for stage in notes for note in stage]:
                unfit.append((min(onsets), max(onsets)))
    labels = Labels(np.array(instances, int).reshape(shape), np.reshape(unfit, (-1, 2)), None)
    if (path := path.parents[2] / "groups" / path.parent.name / path.name).exists():
        groups = _decoded(path, _Groups).groups
        heads = [index.get(h, -1) for group in groups for one in group for s in one for h in s]
        if len(heads) != sum(map(len, groups)) * np.size(schema.stages):
            raise InputError(f"a candidate does not have the shape of {schema}.", str(path))
        matches = np.unique(np.array(heads, int).reshape(shape), axis=0)
        matches = matches[(matches >= 0).all((1, 2))]  # cue notes are not read
        same = (matches[:, None] == labels.instances).all((2, 3)).any(1)
        labels.published = matches[~same]
    return labels


def _completed(surface: Surface, schema: Schema, stages: list[list[int]]) -> Iterator[list[int]]:
    """Yield each stage from the bass up. A note that is left out is held over, or shared."""
    if len(stages) != len(schema.stages):
        return
    tonic, before = None, list[int]()
    for degrees, stage in zip(schema.stages, stages, strict=True):
        stage = sorted(stage, key=surface.midi.__getitem__)
        if tonic is None and stage:
            tonic = surface.fifths[stage[0]] - degrees[0]
        if len(stage) != len(degrees):
            extra = len(stage) > len(degrees)
            given = {surface.fifths[note] - tonic: note for note in stage[len(degrees) - 1 :: -1]}
            held = {v: n for v, n in enumerate(before) if surface.fifths[n] - tonic == degrees[v]}
            stage = [given.get(d, held.get(voice, -1)) for voice, d in enumerate(degrees)]
            if -1 in stage or given.keys() - set(degrees) or len(given) < 1 + extra:
                return
        yield (before := stage)


def _decoded[T](path: Path, shape: type[T]) -> T:
    with located(str(path)):
        try:
            return msgspec.json.decode(read_file(path), type=shape)
        except msgspec.DecodeError as error:
            raise InputError(f"not a file of schema labels ({error}). Mend it.") from None
