import pytest

import srch
from srch.problem.outcome import Outcome
from srch.problem.problem import Kind
from srch.solvers import SOLVERS, Proves, Solver

# One jump costs 5, and three steps cost 3. The heuristic lures A* into jumping.
ROAD = """
param end = 3
state x: 0..3 = 0
state jumped: bool = false
operator jump pre x == 0 effect x := 3, jumped := true cost 5
operator step effect x += 1
goal x == end
heuristic lure = 0 if x == 3 else 9 * x
"""


def verdicts(path, **options):
    return [check.verdict for check in srch.check_expectations(path, **options)]


@pytest.mark.parametrize(
    ("line", "solver", "verdict"),
    [
        ("cost 3", "auto", "passed"),
        ("cost 2", "ucs", "failed"),
        ("cost 4", "ucs", "failed"),
        ("cost 3", "bfs", "skipped"),
        ("cost 5", "bfs", "skipped"),
        ("cost 6", "bfs", "failed"),
        ("cost 3", "astar", "skipped"),
        ("cost 5", "astar", "skipped"),
        ("cost 3", "cpsat", "passed"),
        ("cost 3 with end = 4", "bfs", "failed"),
        ("unsolvable with end = 4", "dfs", "passed"),
        ("unsolvable", "dfs", "failed"),
        ("solutions 1", "ucs", "passed"),
        ("solutions 2", "ucs", "failed"),
        ("solutions 0 with end = 4", "ucs", "passed"),
        ("states 5", "auto", "passed"),
        ("states 4", "auto", "failed"),
        ("that not jumped", "ucs", "passed"),
        ("that jumped", "ucs", "failed"),
        ("that not jumped", "bfs", "skipped"),
    ],
)
def test_only_a_proof_passes_and_only_evidence_fails(write, line, solver, verdict):
    assert verdicts(write(f"{ROAD} expect {line}"), solver=solver) == [verdict]


def test_an_unfinished_maximum_is_judged_by_its_answer_and_its_bound_and_solved_once(write, monkeypatch):
    calls = []

    def solve(*arguments):
        calls.append(arguments)
        return Outcome(answers=[(4,)], cost=4, bound=7)

    monkeypatch.setitem(SOLVERS, "slow", Solver("slow", "", Proves.OPTIMUM, {Kind.CONSTRAINT: solve}))
    path = write("var x: 0..7 maximize x " + " ".join(f"expect cost {cost}" for cost in (3, 4, 7, 8)))
    assert verdicts(path, solver="slow") == ["failed", "skipped", "skipped", "failed"]
    assert len(calls) == 1


def test_a_limit_skips_every_line(write):
    path = write(
        "state x: 0..10**12 = 0 operator up effect x += 1 goal x == 10**12 expect cost 1 expect unsolvable"
    )
    assert verdicts(path, budget=srch.Budget(seconds=0)) == ["skipped", "skipped"]


def test_an_interruption_skips_the_lines_that_remain(write):
    budget = srch.Budget()
    checks = srch.check_expectations(write(ROAD + "expect cost 3 " * 3), budget=budget)
    assert next(checks).verdict == "passed"
    budget.interrupted = True
    assert [check.verdict for check in checks] == ["skipped", "skipped"]


def test_a_line_that_meets_a_limit_while_it_is_ground_spoils_no_other(write):
    model = "param n = 0 const many = [str(i) for i in 1..n] var x: 0..1"
    lines = " expect solutions 2 with n = 9_000_000 expect solutions 2"
    budget = srch.Budget(megabytes=srch.Budget().peak_mb + 60)
    checks = srch.check_expectations(write(model + lines), budget=budget)
    first = next(checks)
    budget.byte_limit *= 10  # Python need not give back what the first line took
    assert (first.verdict, next(checks).verdict) == ("skipped", "passed")


def test_files_come_only_from_the_models_folder(write):
    model = (
        'param text = "" state x: 0..9 = 0 operator up effect x += 1 goal x == len(text) expect cost 3 with'
    )
    write("abc", "inner/maps/three.txt")
    outside = write("abc", "outside.txt")
    assert verdicts(write(f'{model} text = @"maps/three.txt"', "inner/model.srch")) == ["passed"]
    (outside.parent / "inner" / "link.txt").symlink_to(outside)
    for name in "../outside.txt", outside.as_posix(), "link.txt":
        with pytest.raises(srch.ModelError, match="outside the model's folder"):
            verdicts(write(f'{model} text = @"{name}"', "inner/model.srch"))
