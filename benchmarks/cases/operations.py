"""Routes, shops, a project, sites and bins, each against the same job written by hand for a fitting library.

The models are as a newcomer might write them, and their data is generated. Only `cvrp` needs public data.
"""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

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
    "roster": ["staff", "shifts", "wishes"],
}


def rows(bench: Bench) -> Iterator[str]:
    if bench.wants("explained"):
        yield from explanations(bench)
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


def explanations(bench: Bench) -> Iterator[str]:
    """Three jobs with no answer, each beside the time of solving the job that has one."""

    def explained(own: list[str], is_right: Callable[[dict[str, Any]], bool]) -> Command:
        return run(own, lambda output: is_right(json.loads(output)["explanation"]))._replace(code=1)

    roster, solved = arguments("roster"), run(arguments("roster"), '"optimal".*"cost": 13\\b')
    course = explained(
        [*roster, "--with", str(FOLDER / "course.srch")], lambda why: len(why["conflict"]) <= 12
    )
    yield bench.compare(
        "`roster` with a course, explained", course, "solving `roster`", solved, "time ratio ≤ 2"
    )
    by_hand = python("by_hand_core.py", FOLDER, answer="INFEASIBLE")
    yield bench.compare("The same, with its repair", course, "a core by hand in CP-SAT", by_hand)
    short = explained(
        [*roster, "-p", "extra=1"], lambda why: bool(re.search("cover.*460.*hours.*440", why["proof"]))
    )
    yield bench.compare("`roster` short of staff, explained", short, "solving `roster`", solved)
    tight = bench.scratch / "tight.csv"
    tight.write_text((FOLDER / "customers.csv").read_text().replace("130,14:00,15:30", "130,07:00,07:05"))
    late = explained(
        [str(FOLDER / "vrp.srch"), "-p", f"customers=@{tight}"],
        lambda why: all(each["values"]["j"] == 7 for each in why["conflict"] if "values" in each),
    )
    yield bench.compare("`vrp` with a customer out of reach, explained", late)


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
