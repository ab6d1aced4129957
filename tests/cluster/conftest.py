"""A real scheduler and two worker processes on the loopback address."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

import srch

distributed = pytest.importorskip("distributed")

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


class Dask:
    """Started as a user would start it. Its workers' folder is empty, so they can read no test's file."""

    until = staticmethod(until)

    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self._start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")

    def connect(self):
        self.client = distributed.Client(
            scheduler_file=str(self.folder / "scheduler.json"), set_as_default=False
        )
        self.address = self.client.scheduler.address

    def _start(self, *arguments):
        line = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.processes.append(psutil.Popen(line, cwd=self.folder, **quiet))

    def keep_workers(self, count):
        for _ in range(count - len(self.client.nthreads())):
            self._start("worker", self.address, "--no-nanny", "--nthreads", "1", "--local-directory", ".")
        until(lambda: len(self.client.nthreads()) == count)

    def busy(self):
        """The process of each worker that is running a task."""
        running = self.client.run(lambda dask_worker: len(dask_worker.active_keys) and os.getpid())
        return [pid for pid in running.values() if pid]

    def workers(self):
        """Each worker's process, by its address."""
        return {address: psutil.Process(pid) for address, pid in self.client.run(os.getpid).items()}

    def close(self):
        with suppress(AttributeError):
            self.client.close()
        for process in self.processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
            process.wait()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    dask = Dask(tmp_path_factory.mktemp("dask"))
    try:
        dask.connect()
        with pytest.raises(srch.UsageError, match="has no workers"):  # only now can this be seen
            srch.loads("var x: 0..1").solve(cluster=dask.address)
        yield dask
    finally:
        dask.close()


@pytest.fixture
def dask(scheduler):
    scheduler.keep_workers(2)
    return scheduler
