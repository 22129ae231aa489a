"""A dask cluster of processes on this machine."""

import logging
import socket
import sys

import pytest
from distributed import LocalCluster

import musicgram as mg
from musicgram.sharing import cluster


@pytest.fixture(scope="module")
def address():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0",
        silence_logs=logging.CRITICAL, scheduler_kwargs={"allowed_failures": 1},
    ) as local:  # fmt: skip
        yield local.scheduler_address


def test_workers_need_no_copy_of_a_plugin(address, functions, corpus, tmp_path):
    copy = tmp_path / "mine.py"
    copy.write_bytes(functions.read_bytes())
    registry = mg.Registry([copy])
    copy.unlink()
    one, far = (
        mg.evaluate(corpus, "functions", cv=2, jobs=j, registry=registry) for j in (1, address)
    )
    assert one == far
    assert mg.train(corpus, jobs=address).state() == mg.train(corpus).state()


def test_a_killed_workers_tunes_are_done_again(address, run, plugin, charts, tmp_path):
    command = "--plugin", plugin, "analyze", charts({20: "Fatal"}), "--model", "chain", "--json"
    far = run(*command, "--dask", address)
    assert (tmp_path / "killed").exists()
    assert far.status == 0 and len(far.records) == 30 and far.out == run(*command).out


def test_a_tune_that_kills_every_worker_ends_the_run(address, run, plugin, charts):
    folder = charts({20: "Deadly"})
    result = run("--plugin", plugin, "analyze", folder, "--model", "chain", "--dask", address)
    assert result.status == 1
    assert f"error: {address}: one worker after another died" in result.err


def test_no_scheduler_or_no_dask(run, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        result = run("read", "example:blues", "--dask", address)
        assert result.status == 1 and "no dask scheduler answers" in result.err
        assert run("read", "example:blues", "--dask", address, "--jobs", "2").status == 2
        monkeypatch.setitem(sys.modules, "distributed", None)
        monkeypatch.delitem(sys.modules, cluster.__name__)
        with pytest.raises(mg.MusicgramError, match=r"musicgram\[dask\]"):
            __import__(cluster.__name__, fromlist=["cluster"]).cluster(address).__enter__()
