"""Every algorithm, at both speeds, against brute force. SRCH_SEEDS lengthens the run."""

import os

import pytest

import srch
from differential.judge import Told, judge
from random_models import ENDLESS, planning_model
from search.support import INCOMPLETE, SEARCHERS, problem_of, running, solve
from srch.errors import ModelError
from srch.search.exploration import explore
from srch.system.budget import Budget

SEEDS = int(os.environ.get("SRCH_SEEDS", "60"))


def run(problem, algorithm, **options):
    try:
        return solve(problem, algorithm, **options)
    except ModelError as error:
        return error.message


@pytest.mark.parametrize("seed", range(SEEDS))
def test_against_brute_force(seed, force):
    if seed % 2:
        force("large")
    model = planning_model(seed)
    loaded = srch.loads(model.text)
    with running("python"):
        for algorithm in SEARCHERS:
            told = judge(model, loaded, algorithm)
            assert told is not Told.NOTHING or algorithm in ("bidirectional", *INCOMPLETE)
            assert told is not Told.ANSWER or algorithm not in ("auto", "ucs", "bidirectional")
        find = "count" if model.count == ENDLESS or model.count > 500 else "all"
        assert judge(model, loaded, "auto", find) is not Told.NOTHING
    if not model.fault:
        figures = explore(loaded.problem, Budget())
        assert (figures.states, sum(figures.layers)) == (model.states, model.states)
        assert (figures.initial, figures.goals) == (len(model.starts), len(model.goals))
        assert figures.transitions == sum(map(len, model.steps.values()))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_speeds_and_the_two_kinds_of_code_agree(seed, force):
    model = planning_model(seed)
    problem = problem_of(model.text)
    algorithm, question = [*((name, "one") for name in SEARCHERS), ("ucs", "count")][
        seed // 2 % (len(SEARCHERS) + 1)
    ]
    expected = run(problem, algorithm, question=question, speed="python")
    if seed % 2:
        force("large")
    assert run(problem, algorithm, question=question, speed="native") == expected
    if seed % 10 == 0 and not model.fault:
        with running("native"):
            assert explore(problem, Budget()).states == model.states
