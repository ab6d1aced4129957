"""Routes, shops, a project, sites and bins, each against the same job written by hand for a fitting library.

The models are as a newcomer might write them, and their data is generated. Only `cvrp` needs public data.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.harness import ROOT, Answer, Bench, Command, python, srch

FOLDER = ROOT / "benchmarks" / "models" / "operations"
PEER = "by_hand_operations.py"
TABLES = {
    "vrp": ["customers"],
    "vrp_element": ["customers"],
    "facility": ["sites", "shops"],
    "fjsp": ["ops", "setups"],
    "rcpsp": ["tasks"],
    "binpack": ["items"],
}


def rows(bench: Bench) -> Iterator[str]:
    for model in filter(bench.wants, ("vrp", "vrp_element")):
        yield race(bench, f"`{model}`", arguments(model), ["vrp"], 3, "cost 4515")
    if bench.wants("facility"):
        ours = run(arguments("facility"), '"optimal".*"cost": 131104.7285')
        peer = python(PEER, "facility", "600", "{seed}", answer="cost 131104.7285")
        yield bench.compare("`facility`, proved", ours, "SCIP by hand", peer, "time ratio ≤ 1.5")
    for model in filter(bench.wants, ("fjsp", "rcpsp", "binpack")):
        target = "cost ≤ the peer's" + ", bound 52" * (model == "binpack")
        yield race(bench, f"`{model}`", arguments(model), [model], 10, target)
    for file in sorted(bench.folder("cvrp").glob("*.vrp")):
        if bench.wants(file.stem):
            best = int(file.with_suffix(".sol").read_text().split()[-1])
            ours, target = (
                ["models/cvrp.srch", "-p", f"file=@{file}"],
                f"cost ≤ {best * 1.01:.0f} or the peer's",
            )
            yield race(bench, f"`cvrp`, {file.stem}", ours, ["cvrp", file], 20, target)


def arguments(model: str) -> list[str]:
    tables = [word for name in TABLES[model] for word in ("-p", f"{name}=@{FOLDER / name}.csv")]
    return [str(FOLDER / f"{model}.srch"), *tables]


def run(own: list[str], answer: Answer) -> Command:
    return srch("run", *own, "--seed", "{seed}", "--json", answer=answer)


def race(
    bench: Bench, title: str, own: list[str], theirs: list[str | Path], seconds: int, target: str
) -> str:
    """A row whose title has the median cost and bound that each side reaches in the time."""
    figures: dict[str, tuple[list[float], list[float]]] = {"cost": ([], []), "bound": ([], [])}

    def note(side: int, found: dict[str, object]) -> bool:
        for name in figures.keys() & found.keys():
            figures[name][side].extend([] if found[name] is None else [float(found[name])])
        return found.get("cost") is not None

    ours = run([*own, "--time-limit", str(seconds)], lambda output: note(0, json.loads(output)))
    model, *files = theirs
    peer = python(
        PEER,
        model,
        str(seconds),
        "{seed}",
        *files,
        answer=lambda text: note(1, dict(re.findall(r"(\w+) (\S+)", text))),
    )
    library = "PyVRP" if "vrp" in str(model) else "CP-SAT"
    row = bench.compare("{}", ours, f"{library} by hand", peer, target)
    reached = [
        f"{name} " + " / ".join(f"{median(side):g}" if side else "none" for side in sides)
        for name, sides in figures.items()
        if any(sides)
    ]
    return row.replace("{}", f"{title} in {seconds} s: {', '.join(reached)}")
