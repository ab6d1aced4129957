"""Measure whole processes, and set srch beside a peer. It needs `wait4`, so Linux or macOS."""

import os
import platform
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "benchmarks" / "peers"

HEADER = (
    "| benchmark | peer | CPU s | ratio | wall s | ratio | peak MB | ratio | target |\n"
    "| --- | --- | --- | --- | --- | --- | --- | --- | --- |"
)


class Command(NamedTuple):
    """`{seed}` in an argument stands for the run's number. The output must match `answer`."""

    arguments: Sequence[str | Path]
    answer: str


class Usage(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def srch(*arguments: str | Path, answer: str) -> Command:
    return Command([sys.executable, "-m", "srch", *arguments], answer)


def python(script: str, *arguments: str, answer: str) -> Command:
    return Command([sys.executable, PEERS / script, *arguments], answer)


class Bench(NamedTuple):
    scratch: Path
    data: Path | None
    runs: int

    def compiled(self, source: str) -> Path:
        program = self.scratch / Path(source).stem
        subprocess.run(["cc", "-O2", PEERS / source, "-o", program], check=True)
        return program

    def compare(self, title: str, ours: Command, peer_name: str, peer: Command, target: str = "") -> str:
        """A row of medians, as `srch / peer`. The two take turns, so that a busy spell slows both."""
        pairs = [(self.measure(ours, seed), self.measure(peer, seed)) for seed in range(self.runs)]
        cells = [title, peer_name]
        for field, digits in enumerate((2, 2, 0)):
            mine, theirs = (median(pair[side][field] for pair in pairs) for side in (0, 1))
            cells += [f"{mine:.{digits}f} / {theirs:.{digits}f}", f"{mine / theirs:.2f}"]
        return f"| {' | '.join([*cells, target])} |"

    def measure(self, command: Command, seed: int = 0) -> Usage:
        arguments = [str(argument).replace("{seed}", str(seed)) for argument in command.arguments]
        environment = {**os.environ, "SRCH_CACHE_DIR": str(self.scratch / "cache")}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        with tempfile.TemporaryFile("w+") as output:
            started = time.perf_counter()
            process = subprocess.Popen(arguments, stdout=output, cwd=ROOT, env=environment)
            peak = _watch(process.pid)
            _, status, used = os.wait4(process.pid, 0)
            wall = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            if process.returncode or not re.search(command.answer, output.read()):
                sys.exit(f"`{' '.join(arguments)}` exited {process.returncode} or lacks `{command.answer}`.")
        largest_process = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Usage(used.ru_utime + used.ru_stime, wall, max(largest_process, peak()) / 2**20)


def _watch(pid: int) -> Callable[[], int]:
    """Sample the summed size of a process and its children. The result stops that, and gives the peak."""
    done, sizes, root = threading.Event(), [0], psutil.Process(pid)

    def sample() -> None:
        while not done.wait(0.1):
            with suppress(psutil.Error):
                sizes.append(sum(each.memory_info().rss for each in (root, *root.children(recursive=True))))

    def peak() -> int:
        done.set()
        return max(sizes)

    threading.Thread(target=sample, daemon=True).start()
    return peak


def machine() -> str:
    cores, gigabytes = os.cpu_count(), psutil.virtual_memory().total / 2**30
    system = f"{platform.system()} {platform.machine()}"
    return f"{system}, {cores} cores, {gigabytes:.0f} GB, Python {platform.python_version()}"
