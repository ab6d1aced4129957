"""Knight's tours, against CP-SAT. Each run has its own seed."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Command, python, srch


def rows(bench: Bench) -> Iterator[str]:
    board = ("-p", "rows=50", "-p", "columns=50")
    ours = srch("run", "models/knights_tour.srch", *board, "--seed", "{seed}", answer="solved:")
    peer = python("knights_cpsat.py", "50", "{seed}", answer="tour of 2500 squares")
    yield bench.compare("Knight's tour, 50 x 50", ours, "`knights_cpsat.py`", peer, "time ratio ≤ 1.2")

    def open_tour(solver: str) -> Command:
        options = ("-p", "closed=false", "-s", solver, "--seed", "{seed}")
        return srch("run", "models/knights_tour.srch", *board, *options, answer="solved:")

    warnsdorff, cpsat = open_tour("backtrack:most-constrained"), open_tour("cpsat")
    yield bench.compare("Open tour, 50 x 50, Warnsdorff's rule", warnsdorff, "`-s cpsat`", cpsat, "ratio < 1")
