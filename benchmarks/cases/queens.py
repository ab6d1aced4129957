"""Counting queens against python-constraint, and placing a thousand by local search."""

from collections.abc import Iterator

from benchmarks.harness import Bench, python, srch

RUN = ("run", "models/queens.srch", "--json")


def rows(bench: Bench) -> Iterator[str]:
    ours = srch(*RUN, "-p", "n=12", "--count", answer='"count": 14200,')
    peer = python("queens_constraint.py", "12", answer="solutions=14200")
    yield bench.compare("Count 12 queens", ours, "`queens_constraint.py`", peer, "CPU ratio ≤ 0.2")
    ours = srch(*RUN, "-p", "n=1000", "-s", "min-conflicts", "--seed", "{seed}", answer='"solved"')
    yield bench.compare("1,000 queens, `min-conflicts`", ours)
