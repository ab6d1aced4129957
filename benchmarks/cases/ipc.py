"""The planning competitions' problems. Given the peers' Python, they also check srch's plans and its PDDL."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import PEERS, Bench, Command, srch

CONVERTED = {"hanoi": 7, "missionaries": 11, "sliding": 20}


def _keeping(plan: Path, cost: str) -> Callable[[str], bool]:
    def is_right(output: str) -> bool:
        plan.write_text(output)
        return f"; optimal: cost {cost}\n" in output

    return is_right


def _peer(python: Path, *arguments: str | Path, answer: str = "") -> Command:
    return Command([python.absolute(), PEERS / "pddl_peers.py", *arguments], answer)


def _accepted(bench: Bench, *files: Path) -> str:
    if bench.peers is None:
        return ""
    verdicts = bench.output(_peer(bench.peers, "validate", *files)).split()
    if set(verdicts) - {"VALID", "UNREAD"}:
        sys.exit(f"unified-planning rejects a plan for `{files[0]}`.")
    return f"; unified-planning accepts {verdicts.count('VALID')}, cannot read {verdicts.count('UNREAD')}"


def _converted(bench: Bench, python: Path) -> Iterator[str]:
    for name, cost in CONVERTED.items():
        domain, problem, plan = (bench.scratch / f"{name}-{part}" for part in ("domain", "problem", "plan"))
        bench.output(srch("convert", f"models/{name}.srch", "-o", domain, "-o", problem, answer=""))
        ours = srch("run", domain, problem, answer=_keeping(plan, str(cost)))
        peer = _peer(python, "solve", domain, problem, answer=f"cost {cost} ")
        row = bench.once().compare(f"`{name}.srch` as PDDL", ours, "pyperplan", peer, "the same cost")
        yield f"{row.removesuffix(' |')}{_accepted(bench, domain, problem, plan)} |"


def rows(bench: Bench) -> Iterator[str]:
    if bench.peers:
        yield from _converted(bench, bench.peers)
    problems = defaultdict(list)
    for name, problem, cost in bench.optima("ipc"):
        problems[name].append((bench.folder("ipc") / name / problem, bench.scratch / f"{problem}.plan", cost))
    for name, own in problems.items():
        domain = bench.folder("ipc") / name / "domain.pddl"
        jobs = [
            srch("run", domain, problem, "--time-limit", "60", answer=_keeping(plan, cost))
            for problem, plan, cost in own
        ]
        row = bench.once().compare(f"`{name}`, {len(own)} problems", jobs, target="each `optimal` in 60 s")
        files = [file for problem, plan, _ in own for file in (problem, plan)]
        yield f"{row.removesuffix(' |')}{_accepted(bench, domain, *files)} |"
