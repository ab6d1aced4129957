"""Every algorithm, at both speeds, against brute force. SRCH_SEEDS lengthens the run."""

import os

import pytest

from random_models import ENDLESS, planning_model
from search.support import problem_of, running, solve
from srch.budget import Budget
from srch.errors import ModelError
from srch.problem.outcome import Status
from srch.search import ALGORITHMS, explore
from srch.search.model import successors

SEEDS = int(os.environ.get("SRCH_SEEDS", "60"))


def attempt(problem, algorithm, **options):
    try:
        return solve(problem, algorithm, **options)
    except ModelError as error:
        return error.message


def check_plan(model, problem, algorithm):
    outcome = attempt(problem, algorithm, speed="python")
    if isinstance(outcome, str):
        assert model.fault, outcome
    elif outcome.status is Status.UNKNOWN:
        assert {"bidirectional": "backwards", "reflex": "reflex agent"}[algorithm] in outcome.reason
    elif not model.solvable:
        assert outcome.status is Status.UNSOLVABLE
    elif outcome.status is Status.OPTIMAL or (outcome.optimal_if and model.admissible["h0"]):
        assert problem.amount(outcome.cost) == model.cost
    else:
        assert algorithm not in ("auto", "ucs", "bidirectional")
        assert outcome.status is Status.SOLVED and problem.amount(outcome.cost) >= model.cost


def check_count(model, problem):
    question = "count" if model.count == ENDLESS or model.count > 500 else "all"
    outcome = attempt(problem, "auto", question=question, speed="python")
    if isinstance(outcome, str):
        assert model.count == ENDLESS if "endless" in outcome else model.fault
    else:
        assert outcome.count == model.count
        distinct = {(plan.initial, tuple(plan.steps)) for plan in outcome.answers}
        assert question == "count" or len(distinct) == len(outcome.answers) == model.count


@pytest.mark.parametrize("seed", range(SEEDS))
def test_against_brute_force(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(successors, "MOST_WRITTEN_OUT", 0)
    model = planning_model(seed)
    problem = problem_of(model.text)
    for algorithm in ALGORITHMS:
        check_plan(model, problem, algorithm)
    check_count(model, problem)
    if not model.fault:
        figures = explore(problem, Budget())
        assert (figures.states, sum(figures.layers)) == (model.states, model.states)
        assert (figures.initial, figures.goals) == (len(model.starts), len(model.goals))
        assert figures.transitions == sum(map(len, model.steps.values()))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_speeds_and_the_two_kinds_of_code_agree(seed, monkeypatch):
    model = planning_model(seed)
    problem = problem_of(model.text)
    algorithm, question = [*((name, "one") for name in ALGORITHMS), ("ucs", "count")][
        seed // 2 % (len(ALGORITHMS) + 1)
    ]
    expected = attempt(problem, algorithm, question=question, speed="python")
    if seed % 2:
        monkeypatch.setattr(successors, "MOST_WRITTEN_OUT", 0)
    assert attempt(problem, algorithm, question=question, speed="native") == expected
    if seed % 10 == 0 and not model.fault:
        with running("native"):
            assert explore(problem, Budget()).states == model.states
