"""A worker is held to the limits that it announces, and its last report outlives it."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from srch.errors import Crashed, Interrupted, OutOfMemory, OutOfTime
from srch.system import worker as supervision
from srch.system.budget import Budget
from srch.system.worker import WorkerProcess

JOBS = """
import os, threading
from srch.system.budget import Budget

def begin(channel, **limits):
    channel.send_interim("first")
    channel.send_interim("last")
    channel.hold_to(Budget(**limits))

def late(channel):
    begin(channel, seconds=0)
    sum(range(10**15))

def large(channel):
    begin(channel, megabytes=60)
    held = b"x" * (100 << 20)
    threading.Event().wait()

def dying(channel):
    begin(channel)
    os._exit(9)

def deaf(channel):
    begin(channel)
    channel.send("ready")
    sum(range(10**15))

def polite(channel):
    stopped = threading.Event()
    channel.on_interrupt = stopped.set
    begin(channel)
    channel.send("ready")
    stopped.wait()
    channel.send("best")
    channel.receive()

def held_up(channel):
    with channel.waiting():
        begin(channel, seconds=0)
        channel.send(channel.receive())
    channel.receive()
"""


@pytest.fixture(autouse=True)
def jobs(tmp_path, monkeypatch):
    (tmp_path / "worker_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)


def start(job):
    return WorkerProcess(f"worker_jobs:{job}", Budget(seconds=120))


def test_the_last_report_outlives_a_worker_in_any_thread():
    def lose(job, cause):
        with start(job) as worker, pytest.raises(cause) as raised:
            worker.receive()
        assert "120 s" not in raised.value.message
        return worker.take_interim(), worker.take_interim()

    with ThreadPoolExecutor(3) as pool:
        found = pool.map(lose, ["late", "large", "dying"], [OutOfTime, OutOfMemory, Crashed])
        assert list(found) == [("last", None)] * 3


def test_an_interrupted_worker_may_answer():
    with start("polite") as worker:
        worker.receive()
        worker.interrupt()
        assert worker.receive() == "best"


def test_an_interrupted_worker_that_does_not_hear_is_killed():
    with start("deaf") as worker:
        worker.receive()
        worker.interrupt()
        with pytest.raises(Interrupted):
            worker.receive()
    assert worker.take_interim() == "last"


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal")
def test_a_signal_that_outlasts_a_pause_does_not_end_the_supervision():
    def handle(*_):
        time.sleep(0.05)
        worker.budget.interrupted = True

    with start("deaf") as worker:
        worker.receive()
        earlier = signal.signal(signal.SIGALRM, handle)
        try:
            with pytest.raises(Interrupted):
                signal.setitimer(signal.ITIMER_REAL, 0.03)
                worker.receive()
        finally:
            signal.signal(signal.SIGALRM, earlier)


def test_waiting_for_a_reader_is_not_lateness(monkeypatch):
    """Each new overrun shows that the worker has excused the one before."""
    overruns = []

    class Counted(supervision._Overrun):
        def __init__(self, pid):
            super().__init__(pid)
            overruns.append(self)
            if len(overruns) == 3:
                worker.send("read")

    monkeypatch.setattr(supervision, "_Overrun", Counted)
    with start("held_up") as worker:
        assert worker.receive() == "read"
