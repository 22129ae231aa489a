import gzip
import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import musicgram as mg
from helpers import entry, symbols, timed
from musicgram.importers import jht

TUNE = {
    "title": "Loop",
    "chords": ["Eb^7", "Fm7", "Bb7", "Eb6", "Bb7"],
    "measures": [1, 2, 2, 3, 4],
    "beats": [1, 1, 3, 1, 1],
    "meter": {"numerator": 3, "denominator": 4},
    "key": "E-",
    "turnaround": 1,
}


@pytest.fixture
def saved(tmp_path):
    def save(*tunes):
        (tmp_path / "tunes.json").write_text(json.dumps(tunes))
        return tmp_path / "tunes.json"

    return save


def test_times_key_and_turnaround(saved):
    sheet = mg.read(saved(TUNE))
    assert timed(sheet) == "Eb^7@0+3 Fm7@3+2 Bb7@5+1 Eb6@6+3 Bb7@9+3"
    assert str(sheet.key) == "Eb major"
    assert timed(mg.analyze(sheet)).endswith("Eb6@6+6")


def test_gzipped(tmp_path):
    (tmp_path / "t.json.gz").write_bytes(
        gzip.compress(json.dumps([{**TUNE, "key": "b-"}]).encode())
    )
    assert str(mg.read(tmp_path / "t.json.gz").key) == "Bb minor"


def test_numbers_as_a_data_frame_writes_them(saved):
    exported = {**TUNE, "measures": [1.0, 2.0, 2.0, 3.0, 4.0], "turnaround": "1"}
    assert mg.read(saved(exported)) == mg.read(saved(TUNE))


def test_analysis_never_looks_at_trees(saved):
    assert symbols(mg.analyze(saved({**TUNE, "trees": "rubbish"}))) == "Eb^7 Fm7 Bb7 Eb6"


def test_one_bad_tune_does_not_stop_the_rest(saved):
    path = saved({**TUNE, "chords": ["C", "X", "C", "C", "C"]}, {"title": 3}, TUNE)
    first, second, third = mg.readings(path)
    assert "tune 1 (Loop), bar 2: cannot read 'X'" in str(first)
    assert "tune 2" in str(second)
    assert third.title == "Loop"
    with pytest.raises(mg.InputError, match="several tunes"):
        mg.read(saved(TUNE, TUNE))


@pytest.mark.parametrize(
    ("nested", "expected"),
    [
        (("Eb^7", (("Fm7", "Bb7"), "Eb6")), "Eb^7@0+3 Fm7@3+2 Bb7@5+1 Eb6@6+6"),
        (
            ((("Eb^7", "F7"), ("Bb7", "Eb6")), ("Bb7", "Eb^7")),
            "Eb^7@0+3 F7@3+2 Bb7@5+1 Eb6@6+3 Bb7@9+3 Eb^7@12+12",
        ),
    ],
)
def test_leaves_are_the_sequence(saved, nested, expected):
    (tune,) = mg.read_corpus(saved({**TUNE, "trees": entry(nested)["trees"]}, TUNE))
    assert timed(tune.sheet) == expected


def test_stars_and_heads_in_trees(saved):
    tune = entry(((("C^", "F^", "left"), "C^"), "G7"))
    tune["trees"][0]["open_constituent_tree"]["label"] = "G7*"
    assert mg.read_corpus(saved(tune))[0].tree.heads == [2, 0, 3, None]


def test_corpus_without_trees(saved):
    with pytest.raises(mg.InputError, match="no tune has a tree"):
        mg.read_corpus(saved(TUNE))


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Point ``jht`` at a server on loopback, and yield the requests that it gets."""
    monkeypatch.setenv("MUSICGRAM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    @contextmanager
    def serving(content):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                requests.append(self.path)
                self.send_response(200)
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *_):
                pass

        with HTTPServer(("127.0.0.1", 0), Handler) as server:
            monkeypatch.setattr(jht, "JHT_URL", f"http://127.0.0.1:{server.server_port}/t.json")
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            yield requests
            server.shutdown()

    return serving


def test_jht_is_downloaded_once(serve, corpus, monkeypatch):
    monkeypatch.setattr(jht, "JHT_SHA256", hashlib.sha256(corpus.read_bytes()).hexdigest())
    with serve(corpus.read_bytes()) as requests:
        assert len(mg.read_corpus("jht")) == len(mg.read_corpus("jht")) == 4
    assert requests == ["/t.json"]
    assert len(mg.read_corpus("jht")) == 4


def test_pinned_hash_is_the_real_treebank(serve, treebank):
    with serve(gzip.decompress(treebank.read_bytes())):
        assert len(mg.read_corpus("jht")) == 150


def test_wrong_download_is_not_kept(serve, tmp_path):
    with serve(b"[]"), pytest.raises(mg.InputError, match="checksum is wrong"):
        mg.read_corpus("jht")
    assert not list((tmp_path / "cache").iterdir())


def test_offline_error_says_how_to_pass_a_file(serve, run):
    with serve(b""):
        pass
    result = run("evaluate", "jht")
    assert (result.status, len(result.err.splitlines())) == (1, 1)
    assert "pass the path of that file in place of 'jht'" in result.err
