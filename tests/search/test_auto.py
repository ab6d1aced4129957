"""The principles by which `auto` shares its effort, each on a model that turns on it."""

import threading

import pytest

from analysis.patterns.puzzles import ROOT, SLIDING
from random_models.symmetric import symmetric_model
from search.support import HANOI, problem_of, solve
from srch.errors import ModelError, Stop
from srch.problem.outcome import Status
from srch.search import auto
from srch.search.schedule import ScheduleRow
from srch.system.budget import Budget

EIGHT = {"start": [[8, 6, 7], [2, 5, 4], [3, 0, 1]], "target": [[1, 2, 3], [4, 5, 6], [7, 8, 0]]}


def gallery(name, **params):
    return problem_of((ROOT / "models" / f"{name}.srch").read_text(), **params)


def credit(outcome):
    return outcome.status, outcome.cost, outcome.solver, outcome.heuristic


class Cramped(Budget):
    """Memory ends where a table of states would grow by half a megabyte."""

    def shortage(self, size):
        return super().shortage(size << 40 if size > 1 << 19 else size)


@pytest.mark.parametrize(("name", "solver"), [("missionaries", "bfs"), ("romania", "ucs"), ("maze", "ucs")])
def test_a_small_model_gets_the_counts_of_blind_search(name, solver):
    assert solve(gallery(name), "auto") == solve(gallery(name), solver)


def test_nothing_is_derived_for_a_space_that_is_quicker_to_list():
    assert credit(solve(gallery("hanoi4", n=10), "auto")) == (Status.OPTIMAL, 49, "bfs", None)


def test_a_small_space_of_many_plain_steps_is_listed_too():
    text = """
    state at[1..4]: 0..14 = 0
    operator move(i: 1..4, a: 0..14, b: 0..14) pre at[i] == a and abs(a - b) == 1 effect at[i] := b
    goal at[i] == 10 + i for i in 1..4
    """
    used = set()
    outcome = solve(problem_of(text), "auto", watch=lambda now: used.add(now.heuristic))
    assert (outcome.status, outcome.cost, used) == (Status.OPTIMAL, 50, {None})


def test_nothing_is_derived_while_the_bound_keeps_pace_with_the_work():
    text = HANOI.replace("on[d] == 2 for", "on[d] == (2 if d <= 13 else 0) for")
    assert credit(solve(problem_of(text, n=15), "auto")) == (Status.OPTIMAL, 8191, "bfs", None)


@pytest.mark.parametrize(("undo", "solver"), [("", "astar"), ("operator undo effect y := 0", "bfs")])
def test_a_low_estimate_takes_over_only_if_it_prunes_dead_ends(force, undo, solver):
    force("derived")
    text = f"""
    state x: 0..10**6 = 0
    state y: 0..2 = 0
    operator walk effect x += 1
    operator win pre x == 30 and y == 0 effect y := 1
    operator lose pre x >= 5 effect y := 2
    {undo}
    goal y == 1
    """
    assert credit(solve(problem_of(text), "auto"))[:3] == (Status.OPTIMAL, 31, solver)


def test_blind_search_that_runs_out_of_memory_gives_way_to_a_derived_heuristic():
    problem = problem_of(SLIDING["cells and a blank"], **EIGHT)
    assert credit(solve(problem, "auto", budget=Cramped(60))) == (Status.OPTIMAL, 31, "astar", "patterns")
    outcome = solve(problem, "auto", heuristic="none", budget=Cramped(60))
    assert (outcome.status, outcome.stop) == (Status.UNKNOWN, Stop.MEMORY) and outcome.bound > 0


def test_ida_star_is_not_tried_where_it_would_go_in_circles():
    outcome = solve(gallery("hanoi4", n=12), "auto", budget=Cramped(60))
    assert (outcome.status, outcome.stop, outcome.solver) == (Status.UNKNOWN, Stop.MEMORY, "astar")


def test_a_new_search_is_just_a_row(monkeypatch):
    monkeypatch.setattr(auto, "SATISFICING", (ScheduleRow("beam", auto.DECLARED, share=8), *auto.SATISFICING))
    costs = set()
    outcome = solve(gallery("sliding", start=EIGHT["start"]), "auto", watch=lambda now: costs.add(now.cost))
    assert (outcome.status, outcome.cost, outcome.stop) == (Status.OPTIMAL, 31, None)
    assert solve(gallery("sliding", start=EIGHT["start"]), "beam").cost in costs
    assert outcome.stats != solve(gallery("sliding", start=EIGHT["start"]), "astar").stats


PEGS = """
const Hole = {(r, c) for r in 0..5 for c in 0..r}
state peg[p: Hole]: bool = p != (0, 0)
operator jump(p: Hole, d: {(0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)})
    pre p + 2 * d in Hole and peg[p] and peg[p + d] and not peg[p + 2 * d]
    effect peg[p] := false, peg[p + d] := false, peg[p + 2 * d] := true
goal count(peg) == 1
"""


@pytest.mark.parametrize("threads", [1, 2, 4])
def test_an_attempt_finds_a_plan_and_a_measure_of_progress_proves_it(threads):
    before = threading.active_count()
    outcome = solve(problem_of(PEGS), "auto", heuristic="none", threads=threads, speed="python")
    assert credit(outcome)[:2] == (Status.OPTIMAL, 19)
    assert outcome.solver == "dfs" or threads > 1  # where the proof's own search may be first
    assert threading.active_count() == before


def test_a_fault_that_only_an_attempt_meets_does_not_end_the_run(force):
    force("native")
    text = """
    state x, y, z: 0..40 = 0
    operator a pre 1 // (30 - x) >= 0 effect x += 1
    operator b effect y += 1
    operator c effect z += 2
    goal x * y * z == 7 * 7 * 14 and y == 7
    """
    with pytest.raises(ModelError):
        solve(problem_of(text), "dfs")
    assert credit(solve(problem_of(text), "auto", heuristic="none"))[:2] == (Status.OPTIMAL, 21)


@pytest.mark.parametrize("seed", range(8))
def test_searches_on_several_threads_agree_with_brute_force(seed, force):
    force("derived")
    model = symmetric_model(seed, flawed=True)
    outcome = solve(problem_of(model.text), "auto", threads=2 + seed % 3, speed="python")
    assert (outcome.status, outcome.cost) == (
        Status.OPTIMAL if model.solvable else Status.UNSOLVABLE,
        model.cost,
    )


def test_a_limit_ends_every_thread_and_keeps_the_plan():
    before, budget = threading.active_count(), Budget(60)

    def watch(outcome):
        budget.interrupted |= outcome.cost is not None

    problem = gallery("sliding", start=EIGHT["start"])
    outcome = solve(problem, "auto", threads=2, budget=budget, watch=watch, speed="python")
    assert outcome.cost >= 31 and threading.active_count() == before
