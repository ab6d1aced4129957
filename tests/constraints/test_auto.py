"""Which solver `auto` picks for a constraint model, and that a change of solver loses nothing."""

import pytest

from constraints.backtracking.support import gallery, grounded
from srch.constraints import auto
from srch.problem.outcome import Options, Question, Status
from srch.system.budget import Budget


def solve(problem, question=Question.ONE, budget=None):
    return auto.solve(problem, Options(question), budget or Budget(60))


def test_small_models_stay_with_the_built_in_solver():
    for name in ("queens", "sudoku", "map_colouring", "job_shop", "salesman", "knights_tour"):
        assert solve(gallery(name)).solver == "ac3", name


def test_an_unbalanced_tour_is_refuted_without_search():
    outcome = solve(gallery("knights_tour", rows=11, columns=11))
    assert (outcome.status, outcome.stats) == (Status.UNSOLVABLE, {})
    assert "61 of one colour and 60 of another" in outcome.reason


def test_a_hard_proof_goes_to_cpsat(force):
    force("derived")
    outcome = solve(gallery("knights_tour", rows=4, columns=6))
    assert (outcome.solver, outcome.status) == ("cpsat", Status.UNSOLVABLE)


def test_a_count_goes_on_while_solutions_keep_coming(force):
    force("derived")
    outcome = solve(grounded("var x[1..6]: 1..6  constraint alldifferent(x)"), Question.COUNT)
    assert (outcome.solver, outcome.count) == ("ac3", 720)


def test_a_large_objective_goes_to_cpsat_but_its_optima_are_counted_here():
    problem = grounded("var x[1..70]: 0..1  constraint sum(x) >= 2  minimize sum(x)")
    assert solve(problem).solver == "cpsat"
    outcome = solve(problem, Question.COUNT)
    assert (outcome.solver, outcome.status, outcome.cost, outcome.count) == ("ac3", Status.OPTIMAL, 2, 2415)


def test_numbers_too_wide_for_cpsat_come_back(force):
    force("derived")
    outcome = solve(grounded("var x: 0..9 * 10**18  constraint x % 2**62 == 5  maximize x"))
    assert (outcome.solver, outcome.status, outcome.cost) == ("ac3", Status.OPTIMAL, 2**62 + 5)


def test_an_answer_survives_a_limit_that_comes_after_the_change_of_solver(monkeypatch):
    budget = Budget(60)

    def settles(run):
        while not run.outcome.answers:
            run.advance(next(efforts))
        budget.interrupted = True
        return False

    efforts = iter(range(10, 10**6, 10))
    monkeypatch.setattr(auto, "_settles", settles)
    outcome = solve(gallery("job_shop"), budget=budget)
    assert (outcome.solver, outcome.status) == ("ac3", Status.SOLVED)
    assert outcome.cost >= 11


@pytest.mark.parametrize("sense", ["minimize", "maximize"])
def test_a_change_of_solver_takes_nothing_back(sense, monkeypatch):
    def settles(run):
        while not run.outcome.answers:
            run.advance(run.work + 10)
        return False

    monkeypatch.setattr(auto, "_settles", settles)
    distances = "sum((a + b) * abs(x[a] - x[b]) for a in 1..5 for b in 1..5 if a < b)"
    problem, seen = grounded(f"var x[1..5]: 1..5  constraint alldifferent(x)  {sense} {distances}"), []
    options = Options(watch=lambda so_far: seen.append((so_far.cost, so_far.bound)))
    outcome = auto.solve(problem, options, Budget(60))
    assert (outcome.solver, outcome.status) == ("cpsat", Status.OPTIMAL)
    assert {"assignments", "branches"} <= set(outcome.stats)
    since_the_first = seen[[cost is None for cost, _ in seen].index(False) :]
    costs, bounds = (
        [problem.sign * amount for amount in each] for each in zip(*since_the_first, strict=True)
    )
    assert costs == sorted(costs, reverse=True) and bounds == sorted(bounds)


def test_a_count_of_optima_includes_the_work_of_finding_one():
    problem = grounded("var x[1..70]: 0..1  constraint sum(x) >= 2  minimize sum(x)")
    assert {"assignments", "branches"} <= set(solve(problem, Question.COUNT).stats)
