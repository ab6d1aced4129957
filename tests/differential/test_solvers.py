"""The start of the long run, and proof that its judge can fail."""

from collections import Counter
from dataclasses import replace

import pytest

import srch
from differential.judge import Told, judge
from differential.trials import FIRST_WIDE, runs, truth_of
from random_models import constraint_model, planning_model
from srch.solvers import SOLVERS
from srch.system.child import keeping_children

WIDE_SOLVERS = "auto", "cpsat", "ac3", "backtrack", "anneal"


@pytest.mark.parametrize("first", [0, 30])
def test_every_solver_agrees_with_brute_force(first):
    told = Counter()
    with keeping_children():
        for seed in range(first, first + 30):
            for run in runs(seed):
                assert not run.complaint, f"{seed}, {run.solver}: {run.complaint}\n{truth_of(seed).text}"
                told[run.solver] += run.told != Told.NOTHING
    assert all(told[solver] >= 3 for solver in SOLVERS), told


def test_numbers_of_any_size_agree_with_brute_force():
    told = Counter()
    with keeping_children():
        for seed in range(FIRST_WIDE, FIRST_WIDE + 40):
            for run in runs(seed, WIDE_SOLVERS):
                assert not run.complaint, f"{seed}, {run.solver}: {run.complaint}\n{truth_of(seed).text}"
                told[run.solver] += run.told != Told.NOTHING
    assert all(told[solver] >= 10 for solver in WIDE_SOLVERS), told


def first(make, suits):
    return next(filter(suits, map(make, range(1000))))


def test_the_judge_notices_each_kind_of_lie():
    plans = first(planning_model, lambda each: each.cost and not each.fault and not each.free_steps)
    faulty = first(planning_model, lambda each: each.fault and not each.solvable and each.starts)
    best = first(constraint_model, lambda each: each.cost is not None)
    for truth, lies in [
        (plans, {"cost": plans.cost - 1, "count": plans.count + 1, "goals": set(), "starts": set()}),
        (faulty, {"fault": False}),
        (best, {"cost": best.cost + 1, "solutions": frozenset(), "feasible": {}}),
    ]:
        model = srch.loads(truth.text)
        assert judge(truth, model, "ucs", "count") is not Told.NOTHING
        for field, value in lies.items():
            with pytest.raises(AssertionError):
                judge(replace(truth, **{field: value}), model, "ucs", "count")
