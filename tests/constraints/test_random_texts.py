"""Random models, from their text to CP-SAT's answers, against an oracle that shares no code with srch."""

import srch
from differential.judge import Told, judge
from random_models import constraint_model


def assert_agrees(truth, solver, **options):
    print(truth.text)  # shown on failure
    model = srch.loads(truth.text)
    for find in "one", "all", "count":
        assert judge(truth, model, solver, find, threads=1, **options) is Told.VERDICT


def test_verdict_cost_and_solutions(one_child):
    for seed in range(150):
        assert_agrees(constraint_model(seed), "cpsat")
