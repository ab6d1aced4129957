"""All of Korf's 15-puzzle instances with a derived heuristic, from an empty cache. It takes many minutes."""

import json
import shutil
import sys
from collections.abc import Iterator

from benchmarks.cases.korf import board, instances, ours, peer
from benchmarks.harness import Bench, Command, row

_IN_ONE_PROCESS = """
import json, sys, srch
target, boards = json.loads(sys.argv[1])
for start, length in boards:
    result = srch.load("models/sliding.srch", {"start": start, "target": target}).solve(heuristic="auto")
    assert (result.status, result.cost) == ("optimal", length)
print("all optimal")
"""


def rows(bench: Bench) -> Iterator[str]:
    every = instances(bench)
    separately = [
        command._replace(answer=f'"status": "optimal".*{command.answer}')
        for command in ours(every, "--heuristic", "auto")
    ]
    boards = json.dumps([board([*range(16)]), [(board(tiles), length) for tiles, length in every]])
    together = Command([sys.executable, "-c", _IN_ONE_PROCESS, boards], "all optimal")
    by_hand = bench.total(peer(bench, every), seed=0)
    for how, job, ratio in ("one process each", separately, 0.75), ("in one process", [together], 0.12):
        shutil.rmtree(bench.scratch / "cache", ignore_errors=True)
        title = f"Korf's 100, `--heuristic auto`, {how}"
        yield row(title, "`fifteen.c`", [bench.total(job, seed=0), by_hand], f"CPU ratio ≤ {ratio}")
