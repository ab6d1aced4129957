"""FreeCell with lists and a set, against the same model with padded arrays."""

from collections.abc import Iterator

from benchmarks.harness import Bench, srch


def rows(bench: Bench) -> Iterator[str]:
    for solver in ("auto", "bfs"):
        ours, padded = (
            srch("run", f"benchmarks/models/freecell_{form}.srch", "-s", solver, answer="optimal: cost 24,")
            for form in ("lists", "padded")
        )
        yield bench.compare(
            f"FreeCell, 16 cards, `{solver}`", ours, "padded arrays", padded, "CPU ratio ≤ 1.1"
        )
