"""Derived heuristics against uniform-cost search, from an empty cache. Titles give the expansions."""

import json
import shutil
from collections.abc import Iterator

from benchmarks.harness import Bench, Usage, row, srch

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
        shutil.rmtree(bench.scratch / "cache", ignore_errors=True)
        derived, few = expanding(bench, cost, *model, "-s", "astar", "--heuristic", "auto")
        plain, many = expanding(bench, cost, *model, "-s", "ucs")
        title = f"{name}: {few:,} / {many:,} expanded, {many / few:,.0f} times fewer"
        yield row(title, "`ucs`", [derived, plain], "10 times fewer expansions")


def expanding(bench: Bench, cost: int, *arguments: str) -> tuple[Usage, int]:
    answer = {}

    def is_right(output: str) -> bool:
        answer.update(json.loads(output))
        return (answer["status"], answer["cost"]) == ("optimal", cost)

    return bench.measure(srch("run", *arguments, "--json", answer=is_right)), answer["stats"]["expanded"]
