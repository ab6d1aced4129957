"""A reward puzzle as a plan, against a memoized search that is written for it."""

from collections.abc import Iterator

from benchmarks.harness import Bench, python, srch


def rows(bench: Bench) -> Iterator[str]:
    ours = srch("run", "models/valves.srch", answer="optimal: cost 2062,")
    yield bench.compare(
        "Valves, 30 minutes", ours, "`valves.py`", python("valves.py", "30", answer="cost 2062")
    )
