"""A grounded random model means what the independent oracle says, state by state.

Set SRCH_SEEDS to try more seeds.
"""

import os
from contextlib import suppress
from itertools import product

import pytest

from differential.judge import cells
from random_models import constraint_model, planning_model
from srch.errors import InternalError, ModelError, Source
from srch.ground import ground
from srch.problem.evaluator import AssignmentJudge, Evaluator
from srch.problem.initial import initial_states
from srch.syntax import parse
from srch.system.budget import Budget

SEEDS = range(int(os.environ.get("SRCH_SEEDS", 120)))
CASES = [*product(SEEDS, ["plain"]), *product(SEEDS[: len(SEEDS) // 3], ["containers"])]


def grounded(model):
    print(model.text)  # shown on failure
    return ground(parse(Source("random.srch", model.text)), {}, Budget())


def explore(problem):
    """The initial states, the goals and the steps, in the oracle's form. A fault raises ModelError."""
    evaluator = Evaluator(problem)
    starts = list(initial_states(problem, lambda: None))
    names = {state: cells(problem, state) for state in starts}
    queue, steps = list(starts), {}
    for state in queue:
        steps[names[state]] = []
        for operator, after, cost in evaluator.successors(state):
            if after not in names:
                names[after] = cells(problem, after)
                queue.append(after)
            steps[names[state]].append(
                (problem.operators[operator].label, names[after], problem.amount(cost))
            )
    assert len(set(names.values())) == len(names), "equal values are two states"
    goals = {names[state] for state in queue if evaluator.is_goal(state)}
    for estimate in problem.estimates:
        assert estimate.is_guide or all(evaluator.estimate(estimate, state) >= 0 for state in queue[:20])
    return {names[state] for state in starts}, goals, steps


@pytest.mark.parametrize(("seed", "style"), CASES)
def test_planning(seed, style, force):
    if seed % 3 == 0:
        force("large")
    model = planning_model(seed, style)
    problem = grounded(model)
    if model.fault:
        with pytest.raises(ModelError, match="This happens"):
            explore(problem)
    else:
        assert explore(problem) == (model.starts, model.goals, model.steps)


@pytest.mark.parametrize(("seed", "style"), CASES)
def test_constraints(seed, style):
    model = constraint_model(seed, style)
    problem = grounded(model)
    judge, objectives = AssignmentJudge(problem), {}
    for assignment in product(*(var.domain for var in problem.variables)):
        with suppress(InternalError):  # how the judge refuses an assignment
            objectives[assignment] = judge.replay(assignment)
    best = None
    if problem.objective and objectives:
        best = (max if problem.objective.maximize else min)(objectives.values())
    assert (None if best is None else problem.amount(best)) == model.cost
    solutions = [cells(problem, each) for each, value in objectives.items() if value == best]
    assert sorted(solutions) == sorted(model.solutions)  # so each is met once
