"""Breadth-first search of 4.8 million states, against C written for the puzzle."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Command, srch


def rows(bench: Bench) -> Iterator[str]:
    ours = srch("run", "models/hanoi.srch", "-p", "n=14", "-s", "bfs", "--json", answer='"cost": 16383,')
    peer = Command([bench.compiled("hanoi.c"), "14"], "cost 16383 ")
    yield bench.compare("Hanoi, 14 disks, `bfs`", ours, "`hanoi.c`", peer, "CPU ratio ≤ 0.75, under 250 MB")
