"""DCML's tables, in the layouts and forms in which people have them."""

import pytest

import musicgram as mg
import musicgram_chordtones as ct

# A minor: i, then V7 of the relative major. The B is tied over the bar line.
NOTES = """mc|mc_onset|duration|tied|tpc|midi
1|0|1/2||3|69
1|1/2|1/4|1|5|71
2|0|1/4|-1|5|71
2|1/4|1/2||1|67
2|1/4|1/2||-1|65
"""
HARMONIES = """mc|mc_onset|label|globalkey|localkey|chord|chord_type|root
1|0|i|a|i|i|m|0
1|1/2|{|a|i|||
2|0|III.V7|a|III|V7|Mm7|1
"""
EXPECTED = [
    ("m", {(0, "chordtone"): 1, (2, "ornament"): 1}),
    ("Mm7", {(4, "chordtone"): 1, (0, "unknown"): 1, (-2, "unknown"): 1}),
]


def read(folder, pattern="{}/a.{}.tsv", change=lambda text: text, encoding="utf-8"):
    for name, text in [("notes", NOTES), ("harmonies", HARMONIES)]:
        path = folder / pattern.format(name, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(change(text).replace("|", "\t"), encoding, newline="")
    return [(chord.type.name, chord.notes) for chord in ct.read_corpus(folder)]


@pytest.mark.parametrize(
    "pattern", ["{}/a.{}.tsv", "{}/a.tsv", "a.{}.tsv", "x/{}/a.TSV", "a_{}.csv", "{}.txt"]
)
def test_layouts(tmp_path, pattern):
    (tmp_path / "metadata.tsv").write_text("piece\troot\na\t1\n")
    assert read(tmp_path, pattern) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n\r\n"),
        lambda text: "My sonata\n\n" + text.replace("mc|", "MC |").replace("|", ","),
        lambda text: text.replace("1/2", "0,5").replace("1/4", "0,25").replace("|", ";"),
        lambda text: text.replace("|-1|", "|-1.0|").replace("mc_onset", "onset") + "|||||\n",
    ],
)
def test_tables_saved_again(tmp_path, change, encoding):
    assert read(tmp_path, change=change, encoding=encoding) == EXPECTED


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("1/4", "4-Jan", "notes.tsv, line 3: duration .* into a date"),
        ("1/4", "01.04.2024", "into a date"),
        ("Mm7", "Mn7", "harmonies.tsv, line 4: 'Mn7' is no chord type"),
        ("a|III", "a|X", "localkey is 'X'"),
        ("chord_type", "kind", "no column 'chord_type'"),
    ],
)
def test_bad_tables_are_named(tmp_path, old, new, cause):
    with pytest.raises(mg.InputError, match=cause):
        read(tmp_path, change=lambda text: text.replace(old, new))


def test_a_lone_table_is_named(tmp_path):
    (tmp_path / "b.notes.tsv").write_text(NOTES)
    with pytest.warns(match="b.notes.tsv: left out"):
        assert read(tmp_path) == EXPECTED


def test_one_table_may_hold_many_pieces(tmp_path):
    def twice(text):
        header, *rows = text.splitlines()
        return "\n".join([f"piece|{header}", *(f"{p}|{row}" for p in "ab" for row in rows)])

    assert read(tmp_path, change=twice) == EXPECTED * 2
