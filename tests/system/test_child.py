"""A child process, with real processes."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from srch.errors import LimitReached, OutOfMemory, UsageError
from srch.system.budget import Budget
from srch.system.child import borrowed
from srch.system.worker import WorkerLost, WorkerProcess

JOBS = """
import os, random
from srch.errors import UsageError

def echo(channel):
    while True:
        print("noise", flush=True)
        os.write(1, b"more noise")
        channel.send(channel.receive())

def spin(channel):
    held = b"x" * channel.receive()
    channel.send(os.getpid())
    while random.random() < 2:
        pass

def refuse(channel):
    raise UsageError("No.", "Try again.")

def fail(channel):
    raise ValueError("out of cheese")
"""

# It has no `__main__` guard, as a user's script may not.
SCRIPT = """
import sys
sys.path.append(sys.argv[1])
from srch.system.budget import Budget
from srch.system.worker import WorkerProcess
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
budget = Budget()
with WorkerProcess("child_jobs:spin", budget) as child:
    child.send(0)
    pid = child.receive()
    try:
        print(pid, flush=True)
        child.receive()
    except KeyboardInterrupt:
        try:
            budget.seconds = budget.elapsed + 0.3
            child.receive()
        except Exception as error:
            print(type(error).__name__)
"""


@pytest.fixture(autouse=True)
def jobs(tmp_path, monkeypatch):
    (tmp_path / "child_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)


def round_trip(message):
    with WorkerProcess("child_jobs:echo", Budget(seconds=30)) as child:
        child.send(message)
        return child.receive()


def start_script(folder):
    command = [sys.executable, "-c", SCRIPT, str(folder)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def test_messages_pass_and_prints_do_not(capfd):
    assert round_trip(list(range(200_000))) == list(range(200_000))
    assert tuple(capfd.readouterr()) == ("", "")


def test_from_threads():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(round_trip, "abc")) == list("abc")


def test_files_in_the_working_folder_hide_no_module(tmp_path, monkeypatch):
    for name in ("random", "pickle", "queue"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)
    assert round_trip(1) == 1


def test_the_childs_own_errors_are_raised_in_the_parent():
    with WorkerProcess("child_jobs:refuse", Budget()) as child, pytest.raises(UsageError, match="Try again"):
        child.receive()


def test_a_crash_is_explained():
    with (
        WorkerProcess("child_jobs:fail", Budget()) as child,
        pytest.raises(WorkerLost, match="out of cheese"),
    ):
        child.receive()


def test_a_limit_ends_the_child():
    budget = Budget()
    with WorkerProcess("child_jobs:spin", budget) as child:
        child.send(0)
        pid = child.receive()
        budget.interrupted = True
        with pytest.raises(LimitReached):
            child.receive()
    assert not is_running(pid)


def test_the_childs_memory_is_counted():
    budget = Budget(seconds=120, megabytes=Budget().peak_mb + 80)
    with pytest.raises(OutOfMemory), borrowed("child_jobs:spin", budget) as child:
        child.send(100_000_000)
        while True:
            child.receive()
    assert budget.children == () and not is_running(child.pid)


def test_the_child_ends_when_its_parent_is_killed(tmp_path):
    with start_script(tmp_path) as parent:
        pid = int(parent.stdout.readline())
        parent.kill()
    deadline = time.monotonic() + 10
    while is_running(pid) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not is_running(pid)


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
def test_the_terminals_ctrl_c_does_not_reach_the_child(tmp_path):
    with start_script(tmp_path) as parent:
        parent.stdout.readline()
        os.killpg(parent.pid, signal.SIGINT)
        assert parent.stdout.read() == "OutOfTime\n"
