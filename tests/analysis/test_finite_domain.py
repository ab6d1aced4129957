"""The contract of the finite-domain task, against the reference evaluator on random models."""

from contextlib import suppress
from itertools import islice

import pytest

from random_models import planning_model
from srch.analysis.cases import couplings, write_indexes
from srch.analysis.effort import Effort, GaveUp
from srch.analysis.finite_domain import FiniteDomainTask
from srch.errors import ModelError, Source
from srch.ground import ground
from srch.problem.evaluator import Evaluator, Program, evaluate
from srch.problem.initial import initial_states
from srch.syntax import parse
from srch.system.budget import Budget


def problem_of(text):
    return ground(parse(Source("model.srch", text)), {}, Budget())


def narrow_couplings(case):
    return [var for var in couplings(case) if var.domain.size <= 64]


@pytest.mark.parametrize("seed", range(60))
def test_each_step_is_that_of_one_case(seed):
    problem = problem_of(planning_model(seed).text)
    rule, most = [(lambda case: (), 1), (write_indexes, 64), (narrow_couplings, 8), (narrow_couplings, 64)][
        seed % 4
    ]
    task = FiniteDomainTask(problem, Effort.unlimited(int), widest=(2, 64, 64)[seed % 3], avoids_faults=True)
    cases = [(case, Program(case.region.tests)) for case in task.cases(rule, most)]
    evaluator, goal, goal_values = Evaluator(problem), task.goal, task.goal_values()
    states = []
    with suppress(ModelError):
        states += islice(initial_states(problem, int), 5)
    for state in islice(states, 30):
        expected, found = [], []
        for operator in range(len(problem.operators)):
            with suppress(ModelError):
                if step := evaluator.step(state, operator):
                    expected.append((operator, *step))
        for case in (case for case, tests in cases if all(tests(state))):
            after = tuple(evaluate(case.after.get(var, var), state) for var in problem.variables)
            cost = evaluate(case.cost, state)
            assert case.least_cost <= cost
            for var in problem.variables:
                assert var.domain.size > 64 or (state[var.index], after[var.index]) in case.transitions(var)
            with suppress(ModelError):
                found += [(case.operator, after, cost)] * evaluator.allows(after)
        assert found == expected
        is_goal = evaluate(problem.goal.holds, state)
        assert is_goal == (goal is not None and all(Program(goal.tests)(state)))
        assert not is_goal or all(state[var.index] in values for var, values in goal_values.items())
        states += [after for _, after, _ in expected if after not in states]


def test_splitting_stops_at_its_limits():
    problem = problem_of(
        "state x, y, z: 0..3 = 1  operator add effect x := (y + z) % 4 cost y * z  goal x == 3"
    )
    task = FiniteDomainTask(problem, Effort.unlimited(int), widest=64)
    coarse, fine = list(task.cases(couplings, 15)), list(task.cases(couplings, 16))
    assert [case.least_cost for case in coarse] == [0] * 4
    assert [case.least_cost for case in fine] == [y * z for y in range(4) for z in range(4)]
    with pytest.raises(GaveUp):
        list(FiniteDomainTask(problem, Effort(1000, int), widest=64).cases(couplings))


def test_a_variable_with_one_value_is_split_on_just_once():
    text = "state a[0..0]: 5..5 = 5  state i: 0..1 = 0  state x: 0..9 = 0  goal x == 5"
    problem = problem_of(f"{text}  operator copy effect x := a[i * 0]")
    task, x = FiniteDomainTask(problem, Effort(10_000, int), widest=64), problem.variables[-1]
    for rule in couplings, write_indexes:
        (case,) = task.cases(rule)
        assert case.transitions(x) == [(old, 5) for old in range(10)]
