"""The one judge of a solver's result. It knows only what the oracle says."""

import re
from enum import StrEnum

from random_models import ENDLESS, PlanningModel
from search.support import INCOMPLETE
from srch.errors import ModelError
from srch.problem.outcome import Status
from srch.problem.values import written


class Told(StrEnum):
    """What a result that is not wrong amounts to."""

    VERDICT = "verdict"  # the whole truth: the optimum, the count, that there is no answer, or a solution
    ANSWER = "answer"  # valid, with no proof that it is best
    FAULT = "fault"  # an error that the model does have
    NOTHING = "unknown"  # the solver could not tell, which is no agreement


def cells(problem, codes):
    """A state in the oracle's form."""
    return tuple(
        written(each.value_at(at, codes)) for each in problem.named for at in range(len(each.entries))
    )


def judge(truth, model, solver, find="one", streamed=False, **options):
    """Solve the loaded `model`, and raise AssertionError unless `truth` bears out every claim."""
    answers = []
    try:
        result = model.solve(solver, find=find, on_answer=answers.append if streamed else None, **options)
    except ModelError as error:
        assert error.span, "the error has no place"
        assert isinstance(truth, PlanningModel), f"a constraint model has no faults: {error}"
        is_endless = "endless" in error.message and find != "one" and truth.count == ENDLESS
        assert is_endless or (truth.fault and "This happens" in error.message), f"a false error: {error}"
        return Told.FAULT
    assert "ended unexpectedly" not in (result.reason or ""), result.reason
    answers += result.plans or result.solutions or []
    _check_answers(truth, model, result, answers)
    _check_estimates(truth, model, result, options.get("weight") or 1)
    if result.status is Status.UNKNOWN:
        assert result.reason, "it cannot tell, and does not say why"
        return Told.NOTHING
    if result.status is Status.SOLVED and truth.cost is not None:
        assert find == "one", "it counted answers that it has not proved best"
        return Told.ANSWER
    is_proof = result.status is not Status.SOLVED or find != "one"
    is_proof = is_proof and result.total != 0  # free steps to the highest value that can be written need none
    # `auto` names the search that found the plan, though another may have proved it.
    is_incomplete = solver != "auto" and result.solver in INCOMPLETE
    assert not (is_incomplete and is_proof), "an incomplete method claims a proof"
    proved = Status.SOLVED if truth.cost is None else Status.OPTIMAL
    assert result.status is (proved if truth.solvable else Status.UNSOLVABLE), f"it says {result.status}"
    assert result.cost == truth.cost, f"its optimum is {result.cost}, not {truth.cost}"
    assert result.total == getattr(truth, "total", None), f"its steps cost {result.total}"
    assert result.count == (None if find == "one" else truth.count), f"it counts {result.count}"
    assert find != "all" or len(answers) == truth.count, f"it lists {len(answers)} of {truth.count}"
    return Told.VERDICT


def _check_answers(truth, model, result, listed):
    """Each answer is one by the oracle's lights, costs what is claimed, and is listed once."""
    first = result.solution if result.plan is None else result.plan
    check = _checked_plan if isinstance(truth, PlanningModel) else _checked_solution
    if first is not None:
        check(truth, model.problem, first, result)
    keys = {check(truth, model.problem, answer, result) for answer in listed}
    assert len(keys) == len(listed), "it lists an answer twice"
    assert result.status is not Status.SOLVED or first is not None or result.count, "it shows no answer"


def _checked_plan(truth, problem, plan, result):
    start = state = cells(problem, plan.initial.codes)
    assert start in truth.starts, "the plan has a false start"
    total = 0
    for label in plan.labels:
        steps = {name: step for name, *step in truth.steps[state]}
        assert label in steps, f"{label} is not applicable"
        state, price = steps[label]
        total += price
    assert state in truth.goals, "the plan ends at no goal"
    costs = (total, None) if truth.values is None else (truth.values[state], total)
    assert costs == (result.cost, result.total), f"the plan costs {costs}, not {result.cost, result.total}"
    return start, tuple(plan.labels)


def _checked_solution(truth, problem, solution, result):
    values, cost = cells(problem, solution.codes), result.cost
    assert values in truth.feasible, "the assignment is no solution"
    assert truth.feasible[values] == cost, f"the objective is {truth.feasible[values]}, not {cost}"
    return values


def _check_estimates(truth, model, result, weight):
    """Bounds, partial counts and claims that rest on a heuristic."""
    if result.bound is not None and truth.cost is not None:
        is_sound = result.bound >= truth.cost if model.maximizes else result.bound <= truth.cost
        assert is_sound, f"the bound {result.bound} passes the optimum {truth.cost}"
    if result.count and truth.count != ENDLESS:
        assert result.count <= truth.count, f"it has counted {result.count} of {truth.count}"
    trusted = re.search(r"`(\w+)` never overestimates", result.optimal_if or result.reason or "")
    assert trusted or not result.optimal_if, "it does not name the heuristic that it trusts"
    if trusted and truth.admissible[trusted[1]]:
        found, least = (result.cost, truth.cost) if truth.values is None else (result.total, truth.total)
        most = least if result.optimal_if else weight * least
        assert found <= most, f"an admissible heuristic led to {found}, over {most}"
        assert truth.values is None or result.cost == truth.cost, "it trusts a heuristic for its objective"
