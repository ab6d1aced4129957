"""Two workers against one, answers despite a killed worker, and what the subproblems' sizes promise for 100.

SRCH_BENCH_SHORT=1 takes jobs of seconds, to try the benchmark itself.
"""

import heapq
import os
import time
from collections import deque
from collections.abc import Iterator
from statistics import median, quantiles
from typing import Any, NamedTuple

import psutil

from benchmarks.cases import korf
from benchmarks.harness import ROOT, Bench, srch
from srch.cluster import joined
from srch.cluster.connection import Cluster

SHORT = bool(os.environ.get("SRCH_BENCH_SHORT"))
QUEENS = {12: 14_200, 13: 73_712, 14: 365_596, 15: 2_279_184, 16: 14_772_512}
TIMED_QUEENS = 13 if SHORT else 15
TIMED_KORF = 1 if SHORT else 88  # an instance's number
MANY = 100
LATENCY = 0.005  # seconds assumed for a task's journeys, during which its worker is idle
DISPATCH = 0.002  # seconds assumed of the client and the scheduler for each task, one task at a time


class Job(NamedTuple):
    title: str
    model: srch.Model
    options: dict[str, Any]
    field: str
    answer: int

    def solve(self, cluster: Cluster) -> None:
        found = getattr(self.model.solve(cluster=cluster, **self.options), self.field)
        if found != self.answer:
            raise SystemExit(f"{self.title}: {found}, not {self.answer}.")


def queens(n: int) -> Job:
    model = srch.load(ROOT / "models/queens.srch", {"n": n})
    return Job(f"Counting {n} queens", model, {"find": "count"}, "count", QUEENS[n])


def fifteen(bench: Bench, number: int) -> Job:
    tiles, length = korf.instances(bench)[number - 1]
    boards = {"start": korf.board(tiles), "target": korf.board([*range(16)])}
    options = {"solver": "idastar", "heuristic": "manhattan"}
    return Job(
        f"Korf's instance {number}", srch.load(ROOT / "models/sliding.srch", boards), options, "cost", length
    )


def rows(bench: Bench) -> Iterator[str]:
    def counting(workers: int) -> Any:
        line = "run", "models/queens.srch", "-p", f"n={TIMED_QUEENS}", "--count", "--json"
        return srch(*line, "--cluster", f"local:{workers}", answer=f'"count": {QUEENS[TIMED_QUEENS]},')

    def deepening(workers: int) -> Any:
        options = "-s", "idastar", "--heuristic", "manhattan", "--cluster", f"local:{workers}"
        return korf.ours([korf.instances(bench)[TIMED_KORF - 1]], *options)

    notes = []
    for make, command in (
        (lambda: queens(TIMED_QUEENS), counting),
        (lambda: fifteen(bench, TIMED_KORF), deepening),
    ):
        job = make()
        title, target = f"{job.title}, two workers", "wall ratio ≤ 0.625"
        yield bench.once().compare(title, command(2), "one worker", command(1), target)
        notes.append(forecast(job))
    notes += [survive(queens(13)), survive(fifteen(bench, 1))]
    yield "\n" + "\n".join(f"- {note}" for note in notes) + "\n"


def survive(job: Job) -> str:
    """Kill one of two workers once a few subproblems are done."""
    ended: list[str] = []

    def observe(_: object, report: Any) -> None:
        ended.append(report.worker)
        if len(ended) == 4:
            port = int(report.worker.rpartition(":")[2])
            for child in psutil.Process().children():
                if any(link.laddr.port == port for link in child.net_connections()):
                    child.kill()

    with joined("local:2", srch.Budget()) as cluster:
        cluster.observer = observe
        job.solve(cluster)
        if len(ended) <= 4 or sum(each.status() != "zombie" for each in psutil.Process().children()) != 2:
            raise SystemExit(f"{job.title}: no worker was killed midway.")
    return f"{job.title} gives {job.answer:,} with a worker killed after 4 of {len(ended):,} subproblems."


class Piece(NamedTuple):
    task: Any
    result: Any
    seconds: float


class _Vast(Cluster):
    """Has problems split as they would be for many workers."""

    threads = property(lambda _: MANY, lambda *_: None)
    alone = 0.0  # seconds that the client works by itself, on small bounds and on splitting
    looked = 0.0

    def check_pulse(self) -> None:
        """A client that only waits calls this all the time."""
        gap, self.looked = time.thread_time() - self.looked, time.thread_time()
        self.alone += gap if gap > 0.01 else 0
        super().check_pulse()


def forecast(job: Job) -> str:
    """Measure every subproblem on two workers, then replay their times on many."""
    pieces: list[Piece] = []
    with joined("local:2", srch.Budget()) as real:
        cluster = _Vast(real.client)
        cluster.observer = lambda task, report: pieces.append(Piece(task, report.result, report.seconds))
        cluster.looked = time.thread_time()
        job.solve(cluster)
    alone = cluster.alone
    sizes = sorted(piece.seconds for piece in pieces)
    total, top = sum(sizes), quantiles(sizes, n=100, method="inclusive")
    replay = _deepening_time if job.field == "cost" else _backtracking_time
    speedups = ", ".join(f"{total / (alone + replay(pieces, n)):.1f} on {n}" for n in (10, MANY))
    spread = (("median", median(sizes)), ("90%", top[89]), ("99%", top[98]), ("largest", sizes[-1]))
    return (
        f"{job.title}, split for {MANY} workers: {len(sizes):,} subproblems, {total:.1f} s in all, "
        f"and {alone:.1f} s in the client; "
        f""
        f"{', '.join(f'{name} {1000 * size:,.1f} ms' for name, size in spread)}. "
        f"Predicted speed-up, without start-up: {speedups}."
    )


def _finish(first: list[Piece], offspring: dict[int, list[Piece]], workers: int) -> float:
    """When the last piece ends, if each goes to the first idle worker once its parent has ended."""
    ready, running, now, sent = deque(first), [], 0.0, 0.0
    while ready or running:
        while ready and len(running) < workers:
            piece, sent = ready.popleft(), max(sent, now) + DISPATCH
            heapq.heappush(running, (sent + LATENCY + piece.seconds, id(piece)))
        now, ended = heapq.heappop(running)
        ready += offspring.get(ended, ())
    return now


def _deepening_time(pieces: list[Piece], workers: int) -> float:
    """One bound must end before the next begins."""
    bounds = {piece.task.limit for piece in pieces}
    return sum(
        _finish([each for each in pieces if each.task.limit == bound], {}, workers) for bound in bounds
    )


def _backtracking_time(pieces: list[Piece], workers: int) -> float:
    """A part exists only once the part that left it over has ended."""
    parents = {id(prefix): id(piece) for piece in pieces for prefix in piece.result.rest}
    offspring: dict[int, list[Piece]] = {}
    for piece in pieces:
        offspring.setdefault(parents.get(id(piece.task.prefixes[0]), 0), []).append(piece)
    return _finish(offspring[0], offspring, workers)
