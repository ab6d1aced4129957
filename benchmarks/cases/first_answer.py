"""The time to `auto`'s first answer against that of the quickest named solver, model by model.

It takes the gallery, the benchmarks' own models, and any in the folder `puzzles` of the data.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.harness import ROOT, Bench, Command, NoAnswer, NoData, Usage, row, srch
from srch import load
from srch.errors import ModelError
from srch.solvers import AUTO, SOLVERS

_FACTOR, _SLACK = 3, 0.3


def rows(bench: Bench) -> Iterator[str]:
    folders = {"gallery": ROOT / "models", "drafts": ROOT / "benchmarks" / "models"}
    with suppress(NoData):
        folders["puzzles"] = bench.folder("puzzles")
    bench.measure(_first(ROOT / "models" / "hanoi.srch", AUTO.name, 60))  # which caches the parser
    for label, folder in folders.items():
        for path in sorted(folder.glob("*.srch")):
            if bench.wants(name := f"{label}/{path.stem}"):
                with suppress(ModelError):  # some models are there to be refused
                    yield _row(bench, path, f"first answer to `{name}`")


def _row(bench: Bench, path: Path, title: str) -> str:
    kind = load(path).problem.kind
    ours = bench.measure(_first(path, AUTO.name, 60))
    times: dict[str, Usage] = {}
    for name, solver in SOLVERS.items():
        if kind in solver.code and solver is not AUTO:
            # A solver that takes far longer than the quickest so far need not finish.
            with suppress(NoAnswer):
                limit = 2 * min(each.wall for each in (ours, *times.values()))
                times[name] = bench.measure(_first(path, name, limit))
    if not times:
        return row(title, "no named solver is near", [ours], "")
    best = min(times, key=lambda name: times[name].cpu)
    return row(title, f"`{best}`", [ours, times[best]], f"CPU ≤ {_FACTOR * times[best].cpu + _SLACK:.2f} s")


def _first(path: Path, solver: str, seconds: float) -> Command:
    options = "-s", solver, "--first", "--time-limit", f"{seconds:.2f}", "--json"
    return srch("run", path, *options, answer='"status": "(optimal|solved|unsolvable)"')
