import json

import pytest

from musicgram import MusicgramError
from musicgram_schemata import Schema, lexicon

MINE = "my fonte: #1 2 b7 1 / 5 #4 4 3"


@pytest.mark.parametrize(
    "data",
    [
        MINE.encode(),
        f"My schemata\r\n\r\n# 2 voices\r\n{MINE.upper()}  # a remark\r\n".encode("utf-8-sig"),
        "My  Fonte :\t♯1, 2, ♭7, 1 | 5, ♯4, 4, 3\n".encode("utf-16"),
        "my fonte: #^1-^2-b^7-^1/5̂–#4̂–4̂–3̂".encode(),
        f"Schemata: a list\r{MINE}\r{MINE}".encode(),
    ],
)
def test_a_file_as_people_type_it(data, tmp_path):
    (path := tmp_path / "mine.txt").write_bytes(data)
    assert lexicon(path) == [*lexicon(), Schema("my fonte", ((7, 1), (2, 6), (-2, -1), (0, 4)))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no schema found"),
        ("1 2 / 3 4", "line 1: a schema starts with its name"),
        ("a: 1 2 3", "two voices"),
        ("a: 1 2 / 3 4\nb: 1 2 3 / 3 4", "line 2: the voices have 3 and 2 degrees"),
        ("a: 1 8 / 3 4", "'8' is not a degree"),
        ("a: 1 2 / 3 4\nA: 1 2 / 3 5", "defined twice"),
        ("a: " + " / ".join(["1 2"] * 5), "limit of 4 voices"),
        ("\n".join(f"a{n}: 1 2 / 3 4" for n in range(201)), "limit of 200"),
    ],
    ids=range(8),
)
def test_a_fault_is_named(text, message, tmp_path):
    (path := tmp_path / "mine.txt").write_text(text)
    with pytest.raises(MusicgramError, match=rf"mine\.txt.*{message}"):
        lexicon(path)


def test_the_listing_reads_back_and_a_name_replaces(run, tmp_path):
    (tmp_path / "all.txt").write_text(run("schemata", "list").out)
    assert lexicon("all.txt") == lexicon()
    own = Schema.parse("prinner: 4 3 / 6 5")
    assert [one for one in lexicon(own) if one.name == "prinner"] == [own]


def test_it_has_the_intervals_of_the_published_variants(note_data):
    published = json.loads((note_data / "schemata/lexicon.json").read_text())
    used = {
        one["schema"] for one in json.loads((note_data / "schemata/instances.json").read_text())
    }
    fifths = "m2 m6 m3 m7 P4 P1 P5 M2 M6 M3 M7 a4 a1".split()  # noqa: SIM905
    ours = {one.name: one.stages for one in lexicon()}
    assert len(used) == 20
    for name in used:
        stages = tuple(tuple(fifths.index(i) - 5 for i in stage) for stage in published[name])
        assert ours[name.replace(".2", "")] == stages
