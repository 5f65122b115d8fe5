import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from codelantern.report.console import close_bars, progress, say
from codelantern.store import locks
from codelantern.waiting import waiting

HOLD = """
import pathlib
from codelantern.store.locks import locked
with locked(pathlib.Path("lock")):
    print(flush=True)
    input()
"""


@pytest.fixture
def said(capsys):
    """Return a function that gives all that was written to stderr so far."""
    parts = []

    def read():
        parts.append(capsys.readouterr().err)
        return "".join(parts)

    return read


def test_only_a_long_wait_speaks_and_equal_ones_share_a_line(said, wait_for):
    with waiting("a quick thing"), waiting("a server", after=0), waiting(lambda: "a server", 0):
        wait_for(said)
        time.sleep(0.6)
    assert said().startswith("Waiting for a server (") and said().count("\n") == 1


def test_a_wait_speaks_again(said, wait_for, monkeypatch):
    monkeypatch.setattr("codelantern.waiting._SECONDS_BETWEEN_LINES", 0)
    with waiting("a slow server", after=0):
        wait_for(lambda: said().count("a slow server") > 1)


def test_a_lock_names_its_holder(tmp_path, said, wait_for, monkeypatch):
    def take():
        with locks.locked(tmp_path / "lock"):
            pass

    monkeypatch.setattr(locks, "waiting", partial(waiting, after=0))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with ThreadPoolExecutor(1) as pool:
        with subprocess.Popen([sys.executable, "-c", HOLD], **pipes) as holder:
            holder.stdout.readline()
            with pytest.raises(BlockingIOError), locks.locked(tmp_path / "lock", wait=False):
                pass
            taking = pool.submit(take)
            wait_for(said)
            holder.communicate(b"\n")
        taking.result(60)
        assert f"process {holder.pid}, which holds the lock {tmp_path / 'lock'}" in said()
        with locks.locked(tmp_path / "lock"):
            pool.submit(take)
            wait_for(lambda: "another thread of this job" in said())


def test_bars_share_a_terminal_with_each_other_and_with_messages(said, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("codelantern.report.console._SECONDS_HIDDEN", -1)
    close_bars()
    with progress("Outer", 2), progress("Inner", 5) as advance:
        advance(3)
        with progress("Brief", 1):
            say("A message", error=True)
    assert all(words in said() for words in ("Outer", "Inner", "3/5", "A message"))
    assert "Brief" not in said()
