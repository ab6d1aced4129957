"""The start of the long run, and proof that its judge can fail."""

from dataclasses import replace

import pytest

import srch
from differential.judge import Told, judge
from differential.trials import FIRST_JUDGED, FIRST_WIDE, runs, truth_of
from random_models import constraint_model, planning_model
from search.support import GENERAL, INCOMPLETE
from srch.system.child import keeping_children

JUDGED_SOLVERS = "auto", "ucs", "dfs", "ac3", "cpsat"
WIDE_SOLVERS = "auto", "cpsat", "ac3", "backtrack", "anneal"


def assert_right_and_decided(seeds, solvers, share):
    """No run is wrong, and each solver decides this share of the runs that its row says it can.

    A solver that promises nothing must still answer a third of the models that have an answer.
    """
    decided = {solver: [] for solver in solvers}
    with keeping_children():
        for seed in seeds:
            for run in runs(seed, solvers):
                assert not run.complaint, f"{seed}, {run.solver}: {run.complaint}\n{truth_of(seed).text}"
                if run.is_decided is not None:
                    decided[run.solver].append(run.is_decided)
    for solver, tally in decided.items():
        assert len(tally) >= len(seeds) / 3, f"{solver} is seldom asked what it can answer"
        least = 1 / 3 if solver in INCOMPLETE else share
        assert sum(tally) >= least * len(tally), f"{solver} decides {sum(tally)} of {len(tally)}"


@pytest.mark.parametrize("first", [0, 30])
def test_every_solver_agrees_with_brute_force(first):
    assert_right_and_decided(range(first, first + 30), GENERAL, 0.8)


def test_objectives_agree_with_brute_force():
    assert_right_and_decided(range(FIRST_JUDGED, FIRST_JUDGED + 12), JUDGED_SOLVERS, 0.6)


def test_numbers_of_any_size_agree_with_brute_force():
    assert_right_and_decided(range(FIRST_WIDE, FIRST_WIDE + 40), WIDE_SOLVERS, 0.5)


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
