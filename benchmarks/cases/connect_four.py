"""Solving Connect Four from its rules alone, against C written for the game."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Command, srch


def rows(bench: Bench) -> Iterator[str]:
    size = "-p", "width=6", "-p", "height=5"
    ours = srch("run", "benchmarks/models/connect_four.srch", *size, "--json", answer='"optimal".*"cost": 0,')
    peer = Command([bench.compiled("connect_four.c"), "6", "5"], "^0 ")
    yield bench.compare("Connect Four, 6 x 5, proved a draw", ours, "`connect_four.c`", peer, "CPU ratio ≤ 5")
