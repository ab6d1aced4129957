"""One model solved from many starts that share a search, against loading it afresh for each."""

from collections.abc import Iterator

from benchmarks.harness import Bench, python


def rows(bench: Bench) -> Iterator[str]:
    for name, title in ("puzzle", "200 starts of the 8-puzzle"), ("maze", "100 starts in a 100 x 100 maze"):
        total = bench.output(python("starts.py", name, "shared", answer="total")).strip()
        shared, afresh = (
            python("starts.py", name, way, answer=rf"{total}\b") for way in ("shared", "afresh")
        )
        yield bench.once().compare(title, shared, "`load` for each", afresh)
