"""The solvers that take only some models, on random models of those kinds. SRCH_SEEDS lengthens the run."""

import math
import os
from contextlib import contextmanager

import pytest

import srch
from differential.allowance import Allowance
from differential.judge import Told, judge
from differential.trials import FIRST_WIDE, truth_of
from random_models import constraint_model
from random_models.routing import routing_model
from srch.system.paths import forcing

SEEDS = int(os.environ.get("SRCH_SEEDS", "30"))


@contextmanager
def noting(seed, truth):
    try:
        yield
    except Exception as fault:
        fault.add_note(f"Seed {seed}:\n{truth.text}")
        raise


def test_pyvrp_finds_the_best_routes_however_the_model_is_written(one_child):
    missed = []
    for seed in range(SEEDS):
        with noting(seed, truth := routing_model(seed)):
            model = srch.loads(truth.text)
            judge(truth, model, "pyvrp", seed=seed)
            if not truth.deliveries.apart and model.solve("pyvrp").cost != truth.cost:
                missed.append(seed)
    assert len(missed) <= SEEDS / 30, missed


def test_auto_proves_what_pyvrp_hands_on(one_child):
    for seed in range(SEEDS, SEEDS + SEEDS // 2):
        with noting(seed, truth := routing_model(seed)), forcing("derived"):
            assert judge(truth, srch.loads(truth.text), "auto", threads=1) is Told.VERDICT


def test_mip_agrees_with_brute_force(one_child):
    told = []
    for seed in range(2 * SEEDS):
        with noting(seed, truth := constraint_model(seed, small=True)):
            told.append(judge(truth, srch.loads(truth.text), "mip", seed=seed))
    assert told.count(Told.VERDICT) > 0.7 * len(told)


def test_floating_point_proves_nothing_false_where_numbers_are_of_any_size(one_child):
    told = []
    for seed in range(FIRST_WIDE + 1, FIRST_WIDE + 2 * SEEDS, 2):
        with noting(seed, truth := truth_of(seed)):
            try:
                model = srch.loads(truth.text)
            except srch.ModelError as error:
                assert "64 bits" in error.message
                continue
            told.append(judge(truth, model, "mip", budget=Allowance(checks=math.inf)))
    assert set(told) == {Told.VERDICT, Told.ANSWER, Told.NOTHING}


@pytest.mark.parametrize("relation", ["==", ">="])
def test_a_least_number_of_routes_closes_no_way_to_the_depot(relation, one_child):
    model = srch.loads(f"""
    var next[1..4]: 0..4
    var load[1..4]: 3..9
    constraint routes(next, 0) and count(next[s] == 0 for s in 1..4) {relation} 2
    constraint next[a] == b implies load[b] >= load[a] + 3 for a in 1..4 for b in 1..4
    minimize sum(abs(s - next[s]) for s in 1..4)
    """)
    with forcing("derived"):
        assert model.solve(threads=1).cost == model.solve("pyvrp").cost == 5
