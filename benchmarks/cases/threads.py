"""`auto` on two threads against one, on competition problems whose first plan takes some seconds."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Command, srch

_TASKS = (
    ("flashfill-sat18-adl", "domain-p05.pddl", "p05.pddl"),
    ("optical-telegraphs", "domain.pddl", "p10-opt11.pddl"),
    ("termes-sat18-strips", "domain.pddl", "p05.pddl"),
    ("tetris-sat14-strips", "domain.pddl", "p024.pddl"),
)


def rows(bench: Bench) -> Iterator[str]:
    folder = bench.folder("ipc-wide")

    def commands(threads: str) -> list[Command]:
        options = "--first", "--threads", threads, "--json"
        return [
            srch(
                "run", folder / name / domain, folder / name / problem, *options, answer='"status": "solved"'
            )
            for name, domain, problem in _TASKS
        ]

    title = f"First plans of {len(_TASKS)} competition problems, `--threads 2`"
    yield bench.compare(title, commands("2"), "one thread", commands("1"), "wall ratio ≤ 0.8")
