"""Derived heuristics against uniform-cost search, from an empty cache. Titles give the expansions."""

import json
import shutil
from collections.abc import Iterator

from benchmarks.harness import Bench, srch

PUZZLES = {
    "Four-peg Hanoi, 12 disks": (81, "models/hanoi4.srch", "-p", "n=12"),
    "11 pancakes": (11, "models/pancakes.srch", "-p", "start=[3, 7, 11, 2, 9, 5, 1, 8, 4, 10, 6]"),
    "3 x 4 tiles, by position": (
        29,
        "benchmarks/models/tile_positions.srch",
        "-p",
        "start=[[0, 1, 6, 8], [9, 11, 2, 3], [10, 4, 7, 5]]",
    ),
}


def rows(bench: Bench) -> Iterator[str]:
    for name, (cost, *model) in PUZZLES.items():
        answer = f'"status": "optimal".*"cost": {cost},'
        derived = srch("run", *model, "--json", "-s", "astar", "--heuristic", "auto", answer=answer)
        plain = srch("run", *model, "--json", "-s", "ucs", answer=answer)
        few, many = (json.loads(bench.output(command))["stats"]["expanded"] for command in (derived, plain))
        shutil.rmtree(bench.scratch / "cache", ignore_errors=True)
        title = f"{name}: {few:,} / {many:,} expanded, {many / few:.0f} times fewer"
        yield bench.once().compare(title, derived, "`ucs`", plain, "10 times fewer expansions")
