"""Both translations, on every solver that needs one, tell what they should. SRCH_SEEDS lengthens the run."""

import os
from itertools import count, islice

import pytest

import srch
from differential.judge import Told, judge
from random_models import ENDLESS, constraint_model, planning_model
from search.support import GENERAL, INCOMPLETE, SEARCHERS
from srch.system.child import keeping_children

SEEDS = int(os.environ.get("SRCH_SEEDS", "20"))
NAMED_SEARCHERS = [name for name in SEARCHERS if name != "auto"]
CONSTRAINT_SOLVERS = [name for name in GENERAL if name not in SEARCHERS]


def seeds(name):
    """Each solver gets its own models, so that together they cover more."""
    first = GENERAL.index(name) * SEEDS
    return range(first, first + SEEDS)


def small_planning_models(name):
    """A weak solver needs minutes for some models of a hundred states."""
    models = map(planning_model, count(seeds(name).start))
    return islice((model for model in models if sum(map(len, model.steps.values())) <= 40), SEEDS // 2)


@pytest.mark.parametrize("name", CONSTRAINT_SOLVERS)
def test_planning_models(name):
    told = []
    with keeping_children():
        for at, truth in enumerate(small_planning_models(name)):
            print(truth.text)
            model, listable = srch.loads(truth.text), truth.count != ENDLESS and truth.count <= 200 and at % 2
            questions = ["one", "all" if listable else "count"]
            for find in questions if name not in INCOMPLETE else questions[: truth.solvable]:
                told.append(judge(truth, model, name, find, horizon=16, threads=1, time_limit=5))
                # To prove that there is no plan is to examine every state, or to see that none can be a goal.
                assert told[-1] is not Told.VERDICT or truth.solvable or not truth.fault
    assert told.count(Told.NOTHING) <= 0.3 * len(told)


@pytest.mark.parametrize("name", NAMED_SEARCHERS)
def test_constraint_models(name):
    for seed in seeds(name):
        truth = constraint_model(seed)
        print(seed, truth.text)
        model = srch.loads(truth.text)
        may_miss = truth.cost is not None and name in ("bfs", "ids", "dfs", "greedy", "bfws", "nayfeth")
        if judge(truth, model, name) is not Told.VERDICT:
            assert may_miss or name in (*INCOMPLETE, "bidirectional")
        if judge(truth, model, name, "all" if seed % 4 else "count") is not Told.VERDICT:
            assert may_miss or name in (*INCOMPLETE, "bidirectional") or not truth.solvable
