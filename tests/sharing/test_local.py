"""Local workers, from a script of their own, where they are forked."""

import subprocess
import sys

import pytest

START = "import os, signal, time\nfrom musicgram.kit import share_out\n"


def output_of(script):
    command = [sys.executable, "-c", START + script]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_results_that_are_left_at_exit_go_quietly():
    script = "results = share_out(abs, range(10**6), 2)\nprint(next(results))"
    assert output_of(script) == "0\n"


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux alone")
def test_ctrl_c_while_workers_start_is_not_lost():
    script = """
signal.signal(signal.SIGINT, signal.default_int_handler)
presses = [signal.SIGINT]
os.register_at_fork(after_in_parent=lambda: presses and signal.raise_signal(presses.pop()))
try:
    list(share_out(abs, range(4), 2))
except KeyboardInterrupt:
    print("stopped")
"""
    assert output_of(script) == "stopped\n"


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux alone")
def test_a_worker_that_grows_is_kept():
    script = """
from joblib.externals.loky import process_executor as loky
assert loky._MAX_MEMORY_LEAK_SIZE > 0
loky._MAX_MEMORY_LEAK_SIZE, loky._MEMORY_LEAK_CHECK_DELAY = -(10**9), 0
print(len(set(share_out(lambda _: time.sleep(0.01) or os.getpid(), range(20), 2))) <= 2)
"""
    assert output_of(script) == "True\n"
