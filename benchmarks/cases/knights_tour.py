"""A closed knight's tour, against a CP-SAT model written by hand. Each run has its own seed."""

from collections.abc import Iterator

from benchmarks.harness import Bench, python, srch


def rows(bench: Bench) -> Iterator[str]:
    board = ("-p", "rows=50", "-p", "columns=50")
    ours = srch("run", "models/knights_tour.srch", *board, "--seed", "{seed}", answer="solved:")
    peer = python("knights_cpsat.py", "50", "{seed}", answer="tour of 2500 squares")
    yield bench.compare("Knight's tour, 50 x 50", ours, "`knights_cpsat.py`", peer, "time ratio ≤ 1.2")
