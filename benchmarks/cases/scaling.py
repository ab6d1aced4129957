"""Models that are large in one way each, against the same model at a tenth of the size."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks.harness import Bench, NoAnswer, Usage, row, srch

_SECONDS = 20
_UNKNOWN = 3  # the exit code
_SEARCHES = ("auto", "bfs", "astar", "idastar")
_CONSTRAINTS = ("auto", "ac3", "min-conflicts", "cpsat", "python-constraint")


class Shape(NamedTuple):
    title: str
    size: int
    solvers: tuple[str, ...]
    text: Callable[[int], str]


def _or_of_ands(n: int) -> str:
    return " or ".join(f"x[{2 * i}] == 1 and x[{2 * i + 1}] == 1" for i in range(n))


def _else_chain(n: int) -> str:
    return "".join(f"{i * 7 % 11} + y if x == {i} else " for i in range(n)) + "99"


def _reversed_chain(n: int) -> str:
    return "".join(f"const c{i} = c{i - 1} + 1\n" for i in range(n, 0, -1)) + "const c0 = 0\n"


_WALK = "state x: 0..{0} = 0  operator up effect x += 1"

SHAPES = [
    Shape("terms in a sum", 5000, _CONSTRAINTS, lambda n:
        f"var x[1..{n}]: 0..1  constraint {' + '.join(f'x[{i}]' for i in range(1, n + 1))} >= 3"),
    Shape("terms in a goal's sum", 5000, _SEARCHES, lambda n:
        f"{_WALK.format(50)}  state y[1..{n}]: 0..1 = 0"
        f"  operator mark(i: 1..{n}) pre x == 50 effect y[i] := 1"
        f"  goal {' + '.join(f'y[{i}]' for i in range(1, n + 1))} == 1"),
    Shape("`and`s in an `or`", 300, _CONSTRAINTS, lambda n:
        f"var x[0..{2 * n}]: 0..2  constraint {_or_of_ands(n)}"),
    Shape("`and`s in a goal's `or`", 300, _SEARCHES, lambda n:
        f"state x[0..{2 * n}]: 0..2 = 0  operator up(i: 0..{2 * n}) effect x[i] += 1  goal {_or_of_ands(n)}"),
    Shape("steps in a plan", 1_000_000, ("auto", "bfs", "dfs", "astar"), lambda n:
        f"{_WALK.format(n)}  goal x == {n}"),
    Shape("terms with faults in an `any`", 2000, _CONSTRAINTS, lambda n:
        f"var x[1..{n}]: 0..3  constraint any(6 // x[i] == 2 for i in 1..{n})"
        f"  constraint x[i] != 0 for i in 1..{n}"),
    Shape("terms with faults in a goal's `any`", 2000, _SEARCHES, lambda n:
        f"state x[1..{n}]: 0..3 = 1  operator up(i: 1..{n}) effect x[i] += 1"
        f"  goal any(6 // x[i] == 3 for i in 1..{n})"),
    Shape("constants in reverse order", 4000, ("auto",), lambda n:
        f"{_reversed_chain(n)}var x: 0..c{n}  constraint x == c{n}"),
    Shape("variables", 100_000, _CONSTRAINTS, lambda n:
        f"var x[1..{n}]: 0..2  constraint x[i] != x[i + 1] for i in 1..{n - 1}"),
    Shape("state variables", 100_000, _SEARCHES, lambda n:
        f"{_WALK.format(20)}  state y[1..{n}]: 0..1 = 0  operator mark effect y[1] := 1  goal x == 20"),
    Shape("cells behind a variable index", 10_000, _CONSTRAINTS, lambda n:
        f"var x[1..{n}]: 0..9  var i, j: 1..{n}  constraint x[i] == x[j] + 9"),
    Shape("cells written by a variable index", 2000, _SEARCHES, lambda n:
        f"state at: 1..{n} = 1  state y[1..{n}]: 0..1 = 0"
        f"  operator mark pre y[at] == 0 effect y[at] := 1, at += 1  goal at == 200"),
    Shape("links in an `else` chain", 1500, _CONSTRAINTS, lambda n:
        f"var x: 0..{n}  var y: 0..3  constraint ({_else_chain(n)}) == 99"),
    Shape("links in a goal's `else` chain", 1500, _SEARCHES, lambda n:
        f"{_WALK.format(n)}  state y: 0..3 = 0  operator turn pre x == {n} effect y += 1"
        f"  goal ({_else_chain(n)}) == 99"),
]  # fmt: skip


def rows(bench: Bench) -> Iterator[str]:
    """For each shape, the solver whose time grows most. One that meets the time limit is named instead."""

    def measured(shape: Shape, size: int, solver: str) -> Usage | None:
        model = bench.scratch / f"{size}.srch"
        model.write_text(shape.text(size))
        options = "-s", solver, "--time-limit", str(_SECONDS), "--json"
        try:
            return bench.measure(srch("run", model, *options, answer='"status": "(optimal|solved)"'))
        except NoAnswer as miss:
            if miss.code != _UNKNOWN:
                raise
            return None

    for shape in SHAPES:
        pairs = {
            solver: [large, small]
            for solver in shape.solvers
            if (large := measured(shape, shape.size, solver))
            and (small := measured(shape, shape.size // 10, solver))
        }
        title, late = (
            f"{shape.size:,} {shape.title}",
            [f"`{each}`" for each in shape.solvers if each not in pairs],
        )
        target = "ratios ≤ 12" + (
            f"; missed: no answer in {_SECONDS} s from {', '.join(late)}" if late else ""
        )
        if pairs:
            worst = max(pairs, key=lambda solver: pairs[solver][0].cpu / pairs[solver][1].cpu)
            yield row(f"{title}, `{worst}`", "a tenth as many", pairs[worst], target)
        else:
            yield f"| {title} | | | | | | | | {target} |"
