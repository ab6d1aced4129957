"""No derived estimate overestimates in any reachable state. SRCH_SEEDS lengthens the run."""

import os
from contextlib import suppress

import pytest

from analysis.patterns.puzzles import PANCAKES, ROOT, SLIDING, random_puzzle, true_distances
from random_models import planning_model
from search.support import problem_of, running
from srch.analysis.patterns import tables
from srch.analysis.patterns.estimates import Databases
from srch.errors import ModelError
from srch.problem.evaluator import Program
from srch.problem.problem import DEAD_END
from srch.system.budget import Budget

SEEDS = int(os.environ.get("SRCH_SEEDS", "60"))


def checked(problem, limits=(6, 40, 1000)):
    """The truth, and the estimates from the largest patterns, in each reachable state."""
    truth, databases = true_distances(problem), Databases(problem, Budget())
    values = dict.fromkeys(truth, 0)
    for limit in limits:
        if (sums := databases.select(limit)) and (estimate := databases.estimate(sums)):
            program = Program([estimate.expr])
            values = {state: program(state)[0] for state in truth}
            assert all(0 <= values[state] <= cost for state, cost in truth.items() if cost is not None)
    return [(cost, values[state]) for state, cost in truth.items()]


@pytest.mark.parametrize("text_of", [lambda seed: planning_model(seed).text, random_puzzle])
def test_random_models(text_of):
    informative = pruning = 0
    for seed in range(SEEDS):
        with suppress(ModelError):  # a fault in a candidate for an initial state
            pairs = checked(problem_of(text_of(seed)))
            informative += any(value for _, value in pairs)
            pruning += any(value >= DEAD_END for _, value in pairs)
    assert informative > SEEDS // 2 and pruning > SEEDS // 20


@pytest.mark.parametrize("text", [*SLIDING.values(), *PANCAKES.values()], ids=[*SLIDING, *PANCAKES])
def test_every_encoding_gets_a_strong_estimate(text):
    pairs = checked(problem_of(text), (40, 1300))
    assert sum(value for _, value in pairs) > 0.5 * sum(cost for cost, _ in pairs)


def test_a_box_in_a_corner_is_a_dead_end():
    level = "######\n#    #\n# $$ #\n#.@ .#\n######"
    pairs = checked(problem_of((ROOT / "models/sokoban.srch").read_text(), level=level))
    dead = [value for cost, value in pairs if cost is None]
    assert sum(value >= DEAD_END for value in dead) > 0.7 * len(dead)


def test_a_pattern_takes_what_the_one_before_it_does_not_need():
    steps = "".join(
        f"""
        operator cheap{at} pre a{at} == 0 effect a{at} := 1 cost 1
        operator dear{at} pre b{at} == 0 effect a{at} := 1 effect b{at} := 1 cost 10
        goal a{at} == 1 and b{at} == 1"""
        for at in range(3)
    )
    problem = problem_of("state a0, a1, a2, b0, b1, b2: 0..1 = 0" + steps)
    assert (30, 30) in checked(problem, [2])


def test_distances_past_a_table_are_capped_and_not_dead():
    problem = problem_of("""state x: 0..99 = 0
        operator cheap(to: 1..60) pre x == to - 1 effect x := to
        operator dear(to: 61..99) pre x == to - 1 effect x := to cost 4000
        goal x == 99""")
    assert max(value for _, value in checked(problem)) == 0xFFFE


def test_both_speeds_and_any_threads_build_the_same_tables(tmp_path, monkeypatch, force):
    force("forgetful", "split")
    problem, built = problem_of(SLIDING["cells and a blank"]), []
    for speed, threads in ("python", 1), ("native", 1), ("adaptive", 3):
        monkeypatch.setenv("SRCH_CACHE_DIR", str(tmp_path / speed))
        tables._remembered.clear()
        with running(speed):
            databases = Databases(problem, Budget(), threads)
            built.append(databases.tables.get(databases.select(1300)[0]))
    assert len(built[0]) == 2 and built[0] == built[1] == built[2]
