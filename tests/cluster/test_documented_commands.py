"""The commands of docs/large-jobs.md give a working cluster, which listens only where it is told to."""

import json
import re
import shlex
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import srch

distributed = pytest.importorskip("distributed")

PAGE = (Path(__file__).parents[2] / "docs" / "large-jobs.md").read_text(encoding="utf-8")


@pytest.fixture
def start(tmp_path):
    """Start a documented command, with the loopback address in place of each machine's."""
    started = []

    def run(program, *more, port=8786):
        (line,) = re.findall(f"(?m)^dask {program} .*", PAGE.replace("\\\n", ""))
        words = shlex.split(re.sub(r"10\.0\.0\.\d", "127.0.0.1", line).replace(":8786", f":{port}"))
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        started.append(psutil.Popen([sys.executable, "-m", *words, *more], cwd=tmp_path, **quiet))
        return started[-1]

    yield run
    for process in started:
        for member in family(process):
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()


def family(process):
    return [process, *process.children(recursive=True)]


def listening(process):
    links = [link for member in family(process) for link in member.net_connections()]
    return [link.laddr.ip for link in links if not link.raddr]


def port_in(file):
    for _ in range(3000):
        with suppress(OSError, ValueError):  # it is not yet written
            return json.loads(file.read_text())["address"].rpartition(":")[2]
        time.sleep(0.02)
    pytest.fail("The scheduler did not start.")


def test_every_socket_is_on_the_address_given(start, tmp_path):
    scheduler = start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
    port = port_in(tmp_path / "scheduler.json")
    workers = start("worker", "--nworkers", "2", "--local-directory", ".", port=port)
    with distributed.Client(f"tcp://127.0.0.1:{port}", set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
        assert srch.loads("var x: 1..3").solve(find="count", cluster=client).count == 3
    assert set(listening(scheduler)) == set(listening(workers)) == {"127.0.0.1"}
