"""Two processes give what one gives."""

import os
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import musicgram as mg
from musicgram.kit import share_out, workers
from musicgram.parsing.charts import engine
from musicgram.parsing.charts.engine import pinned

either = pytest.mark.parametrize("jobs", [1, 2])


def test_results_come_in_order_from_other_processes():
    def work(number):
        time.sleep(0.05 * (number % 7 == 0))
        return number, os.getpid()

    with workers(2):
        numbers, processes = zip(*share_out(work, range(40)), strict=True)
    assert numbers == tuple(range(40)) and os.getpid() not in processes


@either
def test_each_call_has_one_thread(jobs):
    def threads(_):
        np.ones((2, 2)) @ np.ones(2)
        return {pool["num_threads"] for pool in threadpool_info()}

    with threadpool_limits(2):
        assert list(share_out(threads, range(2), jobs)) == [{1}, {1}]
        assert 2 in threads(0)


@either
def test_warnings_and_errors_arrive_in_their_turn(jobs):
    def work(number):
        if number == 30:
            raise mg.InputError("too many.", "bar 30")
        if number == 20:
            warnings.warn("twenty", FutureWarning, stacklevel=1)
        return number

    results = share_out(work, range(99), jobs)
    with warnings.catch_warnings(action="error"):
        assert list(islice(results, 20)) == list(range(20))
    with pytest.warns(FutureWarning, match="twenty"):
        assert list(islice(results, 10)) == list(range(20, 30))
    with pytest.raises(mg.InputError, match=r"^bar 30: too many"):
        next(results)


@either
@pytest.mark.parametrize("good", [1, 50])
def test_an_error_among_the_items_comes_after_those_before_it(jobs, good):
    done = []
    with pytest.raises(ZeroDivisionError):
        done.extend(share_out(abs, (1 // (good - n) for n in count()), jobs))
    assert len(done) == good


def test_what_cannot_be_pickled_is_named():
    class Odd(Exception):
        def __init__(self, one, other):
            super().__init__(one + other)

    def work(_):
        raise Odd("no ", "luck")

    with pytest.raises(mg.MusicgramError, match=r"Odd: no luck \(test_jobs.py"):
        list(share_out(work, range(2), 2))
    with pytest.raises(mg.PluginError, match="Use one job"):
        list(share_out(threading.Lock().acquire, range(2), 2))
    with pytest.raises(mg.InputError, match="jobs cannot be 0"):
        share_out(abs, [], 0)


def test_items_are_not_taken_while_nobody_takes_the_results():
    numbers = count()
    results = share_out(abs, numbers, 2)
    assert next(results) == 0
    time.sleep(0.5)
    assert next(numbers) < 50
    results.close()


def test_the_engine_of_a_piece_depends_on_no_other_piece(monkeypatch):
    def module(more):
        engine.expect(more)
        return engine.engine(mg.INSIDE)[0].__name__.rpartition(".")[2]

    for before in (0, 10**9):
        monkeypatch.setattr(engine._process, "items", before)
        assert [*map(pinned(module, 10), [10**6, 0])] == ["compiled", "recurrence"]
        assert pinned(lambda more: pinned(module, 10)(more), 10**6)(0) == "compiled"
        assert engine._process.items == before


def test_commands_print_and_write_the_same(run, charts, corpus, functions, tmp_path):
    folder = charts()
    (folder / "15.txt").write_text("Dm7 G7 | Cmj7 | F | C")
    own = "--plugin", functions
    for command in [
        ("analyze", folder, corpus, "--json", "--top", "2"),
        (*own, "analyze", folder, "--model", "functions"),
        ("parse", folder, "--model", "pc+rhythm", "--semiring", "marginals", "--json"),
        ("parse", folder, "--model", "pc", "--json"),
        ("read", folder),
    ]:
        one = run(*command)
        assert one.status == 1 and "15.txt" in one.err and len(one.out) > 1000
        assert run(*command, "--jobs", "2") == one
    for command in [
        ("analyze", folder, "-o", "out.csv"),
        ("evaluate", corpus, "--cv", "2", "--model", "jazz", "--model", "pc", "-o", "out.json"),
        ("train", corpus, "-o", "out.json"),
        ("train", corpus, "--model", "pc", "--unsupervised", "--restarts", "3", "-o", "out.json"),
    ]:
        one, written = run(*command), (tmp_path / command[-1]).read_bytes()
        (tmp_path / command[-1]).unlink()
        assert run(*command, "--jobs", "2") == one
        assert (tmp_path / command[-1]).read_bytes() == written


def test_scores_on_real_tunes_agree_to_the_last_bit(treebank):
    tunes, names = mg.read_corpus(treebank)[:12], ["tree-accuracy", "mean-log-predictive"]
    for model in ("tpc", "pc+rhythm"):
        one, two = (mg.evaluate(tunes, model, cv=3, evaluators=names, jobs=n) for n in (1, 2))
        assert one == two


def test_analyze_all(charts):
    folder = charts()
    (folder / "15.txt").write_text("Dm7 G7 | Cmj7 | F | C")
    found = list(mg.analyze_all([folder, mg.read_chords("G7 C")], jobs=2, errors="yield"))
    assert len(found) == 31 and isinstance(found[15], mg.ChordSymbolError)
    alone = mg.analyze(folder / "23.txt")
    assert found[23] == alone and found[23].span_probabilities == alone.span_probabilities != {}
    with pytest.raises(mg.ChordSymbolError, match=r"15\.txt"):
        list(mg.analyze_all(folder))


def test_a_process_with_threads_is_not_forked(run, plugin, charts):
    command = "--plugin", plugin, "analyze", charts(), "--model", "chain", "--json"
    with ThreadPoolExecutor() as threads:
        assert threads.submit(int).result() == 0
        assert list(share_out(lambda _: "_pytest" in sys.modules, range(2), 2)) == [False, False]
        assert run(*command, "--jobs", "2") == run(*command)


def test_a_worker_shares_nothing_out_again():
    def processes(_):
        return set(share_out(lambda _: os.getpid(), range(3))) - {os.getpid()}

    with workers(2):
        assert list(share_out(processes, range(2))) == [set(), set()]


def test_a_plugins_fault_names_its_line(run, plugin, charts):
    command = "--plugin", plugin, "analyze", charts({20: "Broken"}), "--model", "chain", "--json"
    two = run(*command, "--jobs", "2")
    assert two == run(*command) and len(two.records) == 30
    assert "20.txt: KeyError: 'oops' (chain.py, line" in two.err
    with pytest.raises(KeyError) as caught:
        run("--debug", *command, "--jobs", "2")
    assert "in act" in caught.value.__notes__[0]


def test_a_dead_worker_is_one_line(run, plugin, charts):
    folder = charts({20: "Deadly"})
    result = run("--plugin", plugin, "analyze", folder, "--model", "chain", "--json", "--jobs", "2")
    assert result.status == 1 and len(result.records) <= 20
    assert result.err == "error: a worker died, perhaps for lack of memory. Use fewer jobs.\n"


@pytest.mark.parametrize("arguments", [["--help"], ["analyze", "example:blues"]])
def test_one_tune_imports_nothing_for_sharing(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "musicgram", *arguments]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imported
    assert not [name for name in ("joblib", "cloudpickle", "threadpoolctl") if name in imported]
