"""Problems from nearly every competition domain, with no options and 10 CPU s each, against recorded peers.

`peers.csv` holds what Scorpion did on the optimal track and LAMA's first search on the satisficing one. Its
times compare only with runs on the machine where they were taken. Each problem is shown on standard error.
"""

import csv
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import psutil

from benchmarks.harness import ROOT, Bench, NoData

LIMIT = 10  # CPU seconds
_POLL = 0.02  # seconds
_ENDINGS = ("interrupt", "memory")  # of a run that has met a limit


class Run(NamedTuple):
    status: str  # as srch has them; or `refused`, for any other end than an answer or a limit
    cost: float | None
    cpu: float


class Pair(NamedTuple):
    track: str
    ours: Run
    peer: Run


def rows(bench: Bench) -> Iterator[str]:
    if bench.earlier:
        raise NoData("has only its recorded peers")
    folder = bench.folder("ipc-wide")
    with (folder / "peers.csv").open(newline="") as table:
        entries = [
            each for each in csv.DictReader(table) if bench.wants(f"{each['track']} {each['problem']}")
        ]
    files = list(dict.fromkeys((each["domain"], each["problem"]) for each in entries))  # tracks share some
    pairs = []
    with ThreadPoolExecutor(bench.jobs) as pool:
        runs = {pair: pool.submit(_run, bench, *(folder / name for name in pair)) for pair in files}
        for entry in entries:
            ours = runs[entry["domain"], entry["problem"]].result()
            cost = float(entry["peer_cost"]) if entry["peer_cost"] else None
            pairs.append(
                Pair(entry["track"], ours, Run(entry["peer_status"], cost, float(entry["peer_cpu"])))
            )
            print(
                f"{entry['problem']:64} {_shown(ours)}  {entry['peer']:8} {_shown(pairs[-1].peer)}",
                file=sys.stderr,
            )
    if optimal := [each for each in pairs if each.track == "optimal" and each.peer.status != "unsupported"]:
        yield _optimal(optimal)
    if satisficing := [each for each in pairs if each.track == "satisficing"]:
        yield _satisficing(satisficing)
    refused = sum(run.result().status == "refused" for run in runs.values())
    yield _row(f"{len(runs)} competition problems: {refused} refused", "", "", "none refused")


def _optimal(pairs: Sequence[Pair]) -> str:
    proved = ("optimal", "unsolvable")
    counts = [sum(each[side].status in proved for each in pairs) for side in (1, 2)]
    both = [each for each in pairs if each.ours.status in proved and each.peer.status in proved]
    # A plan that is not proved may cost more than the peer's optimum, but not less.
    differ = sum(each.ours.cost != each.peer.cost for each in both) + sum(
        each.ours.status == "solved" and each.peer.status in proved and _beats(each.ours, each.peer)
        for each in pairs
    )
    title = f"Optimal track, {len(pairs)} problems: {counts[0]} / {counts[1]} proved, {differ} costs differ"
    ratio = _mean([each.ours.cpu / each.peer.cpu for each in both])
    return _row(title, "Scorpion", ratio, "43 of 74 proved, CPU ratio ≤ 0.7 where both prove")


def _beats(ours: Run, peer: Run) -> bool:
    return peer.cost is None or (ours.cost is not None and ours.cost < peer.cost)


def _satisficing(pairs: Sequence[Pair]) -> str:
    counts = [sum(each[side].cost is not None for each in pairs) for side in (1, 2)]
    ratio = _mean([each.ours.cost / each.peer.cost for each in pairs if each.ours.cost and each.peer.cost])
    title = f"Satisficing track, {len(pairs)} problems: {counts[0]} / {counts[1]} plans, cost ratio {ratio}"
    return _row(title, "LAMA's first plan", "", "54 of 71 plans, cost ratio ≤ 1")


def _mean(ratios: Sequence[float]) -> str:
    return f"{geometric_mean(ratios):.2f}" if ratios else "unknown"


def _row(title: str, peer: str, cpu_ratio: str, target: str) -> str:
    return f"| {title} | {peer} | | {cpu_ratio} | | | | | {target} |"


def _shown(run: Run) -> str:
    return f"{run.status:11} {'' if run.cost is None else f'{run.cost:.0f}':>8} {run.cpu:5.2f} s"


def _run(bench: Bench, domain: Path, problem: Path) -> Run:
    """srch's own limit goes by the clock. So it gets a Ctrl-C in its place, and then prints its best plan."""
    environment = {**os.environ, "SRCH_CACHE_DIR": str(bench.scratch / "cache")}
    with tempfile.TemporaryFile("w+") as output:
        arguments = [sys.executable, "-m", "srch", "run", domain, problem, "--json"]
        process = subprocess.Popen(arguments, stdout=output, cwd=ROOT, env=environment)
        watched, is_stopped = psutil.Process(process.pid), False
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            if not is_stopped and _cpu(watched) >= LIMIT:
                os.kill(process.pid, signal.SIGINT)
                is_stopped = True
            time.sleep(_POLL)
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        output.seek(0)
        answer = json.loads(output.read() or "{}")
    status = answer.get("status", "refused")
    # A worker that is slow to stop while it loads is killed, and its answer then has only a reason.
    met_limit = answer.get("stopped") in _ENDINGS or (is_stopped and answer.keys() == {"status", "reason"})
    if status not in ("optimal", "solved", "unsolvable") and not met_limit:
        status = "refused"
    return Run(status, answer.get("cost"), ended[2].ru_utime + ended[2].ru_stime)


def _cpu(root: psutil.Process) -> float:
    """The seconds of a process and all its children, those that have ended too."""
    total = 0.0
    with suppress(psutil.Error):
        for process in root, *root.children(recursive=True):
            total += sum(process.cpu_times()[:4])
    return total
