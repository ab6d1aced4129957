"""Measure whole processes, and set srch beside a peer. It needs `wait4`, so Linux or macOS."""

import csv
import os
import platform
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Sequence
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


Answer = str | Callable[[str], bool]


class Command(NamedTuple):
    """`{seed}` in an argument stands for the run's number. The output must match `answer`, or pass it."""

    arguments: Sequence[str | Path]
    answer: Answer
    is_peer: bool = False  # whether it is a Python program that does not use srch
    code: int = 0  # that it must exit with


Job = Command | list[Command]  # the times of several add up


class NoData(Exception):
    pass


class NoAnswer(Exception):
    def __init__(self, arguments: Sequence[str], code: int) -> None:
        super().__init__(f"`{' '.join(arguments)}` exited {code} or lacks the known answer.")
        self.code = code


class Usage(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def srch(*arguments: str | Path, answer: Answer) -> Command:
    return Command([sys.executable, "-m", "srch", *arguments], answer)


def python(script: str, *arguments: str | Path, answer: Answer) -> Command:
    return Command(
        [sys.executable, PEERS / script, *arguments],
        answer,
        "import srch" not in (PEERS / script).read_text(),
    )


class Earlier(NamedTuple):
    """Another checkout of srch, installed in its own `.venv`, which takes the place of every peer."""

    root: Path
    pairs: list[tuple[Usage, Usage]]  # what each command of the row in hand took, here and there

    def row(self, title: str) -> str:
        """The row's commands added up."""
        sides = [_total(side) for side in zip(*self.pairs, strict=True)]
        self.pairs.clear()
        return row(title, "the earlier checkout", sides, "ratio ≤ 1.1")


def _total(usages: Iterable[Usage]) -> Usage:
    cpu, wall, megabytes = zip(*usages, strict=True)
    return Usage(sum(cpu), sum(wall), max(megabytes))


class Bench(NamedTuple):
    scratch: Path
    data: Path | None
    runs: int
    peers: Path | None = None  # the Python of a separate environment, for peers that srch must not depend on
    earlier: Earlier | None = None
    only: Sequence[str] = ()  # patterns that choose among the problems of a large set
    jobs: int = 1  # that may run at once, where only CPU time is measured

    def wants(self, problem: str) -> bool:
        return not self.only or any(re.search(pattern, problem) for pattern in self.only)

    def compiled(self, source: str) -> Path:
        program = self.scratch / Path(source).stem
        subprocess.run(["cc", "-O2", PEERS / source, "-o", program], check=True)
        return program

    def folder(self, name: str) -> Path:
        """One set of the public data."""
        if self.data is None or not (self.data / name).is_dir():
            raise NoData(f"needs --data FOLDER, with `{name}` in it")
        return (self.data / name).resolve()

    def optima(self, name: str) -> list[list[str]]:
        """The rows of a set's table of published answers."""
        with (self.folder(name) / "optimal.csv").open(newline="") as table:
            return list(csv.reader(table))[1:]

    def compare(
        self, title: str, ours: Job, peer_name: str = "", peer: Job | None = None, target: str = ""
    ) -> str:
        """A row of medians, as `srch / peer`. The two take turns, so that a busy spell slows both."""
        jobs = [ours] if peer is None else [ours, peer]
        turns = [[self.total(job, seed) for job in jobs] for seed in range(self.runs)]
        medians = [Usage(*map(median, zip(*side, strict=True))) for side in zip(*turns, strict=True)]
        return row(title, peer_name, medians, target)

    def output(self, command: Command) -> str:
        return subprocess.run(command.arguments, cwd=ROOT, check=True, capture_output=True, text=True).stdout

    def once(self) -> "Bench":
        """For a job that is long, or made of many runs already."""
        return self._replace(runs=1)

    def total(self, job: Job, seed: int) -> Usage:
        return _total(self.measure(command, seed) for command in ([job] if isinstance(job, Command) else job))

    def measure(self, command: Command, seed: int = 0) -> Usage:
        arguments = [str(argument).replace("{seed}", str(seed)) for argument in command.arguments]
        if not self.earlier:
            return self._run(arguments, command, ROOT, "cache")
        if command.is_peer or arguments[0] != sys.executable:
            return Usage(1, 1, 1)  # its row is not printed
        root = self.earlier.root
        there = [
            str(root / ".venv/bin/python"),
            *(each.replace(str(ROOT), str(root)) for each in arguments[1:]),
        ]
        before = self._run(there, command, root, "cache/earlier")
        self.earlier.pairs.append((now := self._run(arguments, command, ROOT, "cache"), before))
        return now

    def _run(self, arguments: Sequence[str], command: Command, folder: Path, cache: str) -> Usage:
        answer = command.answer
        environment = {**os.environ, "SRCH_CACHE_DIR": str(self.scratch / cache)}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        with tempfile.TemporaryFile("w+") as output:
            started = time.perf_counter()
            process = subprocess.Popen(arguments, stdout=output, cwd=folder, env=environment)
            peak = _watch(process.pid)
            _, status, used = os.wait4(process.pid, 0)
            wall, sampled = time.perf_counter() - started, peak()
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            text = output.read()
            if process.returncode != command.code or not (
                answer(text) if callable(answer) else re.search(answer, text)
            ):
                raise NoAnswer(arguments, process.returncode)
        largest_process = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Usage(used.ru_utime + used.ru_stime, wall, max(largest_process, sampled) / 2**20)


def row(title: str, peer_name: str, usages: Sequence[Usage], target: str) -> str:
    """`usages` has srch's, and then the peer's if there is one."""
    cells = [title, peer_name]
    for figures, digits in zip(zip(*usages, strict=True), (2, 2, 0), strict=True):
        ratio = f"{figures[0] / figures[1]:.2f}" if len(figures) > 1 else ""
        cells += [" / ".join(f"{figure:.{digits}f}" for figure in figures), ratio]
    return f"| {' | '.join([*cells, target])} |"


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
