"""Saturated cost partitioning against brute force. SRCH_SEEDS lengthens the run."""

import os
import random
from contextlib import suppress

import pytest

from analysis.patterns.puzzles import random_puzzle
from random_models import planning_model
from search.support import problem_of, running, solve
from search.test_relaxation import strips_text, true_costs
from srch.errors import ModelError
from srch.problem.outcome import Options, Status
from srch.problem.problem import DEAD_END
from srch.search.race import Race
from srch.search.solver_run import SolverRun
from srch.system.budget import Budget
from srch.system.paths import forcing

SEEDS = int(os.environ.get("SRCH_SEEDS", "20"))

DELIVERY = """
state van: 0..4 = 0
state at[p: 0..2]: 0..5 = p + 1
operator drive(to: 0..4) pre abs(to - van) == 1 effect van := to cost 3
operator load(p: 0..2) pre at[p] == van effect at[p] := 5
operator unload(p: 0..2) pre at[p] == 5 effect at[p] := van cost 0
goal at[0] == 4 and at[1] == 0 and at[2] == 1
"""


def exchanges_text(seed):
    """Steps that swap values for others, and so make mutexes and dead ends. The start may be open."""
    rng = random.Random(seed)
    goal = state = [0] * 5
    lines = ["state v[0..4]: 0..2", *(f"initially v[{at}] == 0" for at in range(rng.choice([0, 0, 1]), 5))]
    lines = lines if len(lines) < 6 else ["state v[0..4]: 0..2 = 0"]
    for number in range(rng.randint(8, 14)):
        lines.append(f"operator o{number} cost {rng.choice([0, 1, 1, 2, 5])}")
        state = list(rng.choice([state, goal, goal]))
        for at in rng.sample(range(5), rng.randint(2, 3)):
            lines += [f"pre v[{at}] == {state[at]}"] * (rng.random() < 0.8)
            state[at] = rng.randrange(3)
            when = f" when v[{rng.randrange(5)}] != {rng.randrange(3)}" * (rng.random() < 0.1)
            lines.append(f"effect v[{at}] := {state[at]}{when}")
        goal = rng.choice([state, state, goal])
    return "\n".join([*lines, *(f"goal v[{at}] == {goal[at]}" for at in rng.sample(range(5), 3))])


def estimates(problem, states, pauses=3):
    """After it has paused to improve itself at a few of the states, as it would in a search."""
    run = SolverRun(problem, Options(), Budget())
    with forcing("derived"):
        if not (heuristic := run.derivation.derive("scp")):
            return [0] * len(states)
        packed = [run.compiled.pack(state) for state in states]
        for pause, state in enumerate(packed[:: len(packed) // pauses + 1]):
            heuristic.latest[:] = state
            heuristic.ticks = heuristic.effort if pause == 1 else heuristic.due
            heuristic.grow()
    return [heuristic.estimate(state, 0) for state in packed]


@pytest.mark.parametrize("path", ["python", "large"])
@pytest.mark.parametrize(
    "text_of", [strips_text, exchanges_text, lambda seed: planning_model(seed).text, random_puzzle]
)
def test_it_never_overestimates(text_of, path):
    informative = pruning = 0
    for seed in range(path == "large", SEEDS, 2):
        with suppress(ModelError), forcing(path):  # a fault in a candidate for an initial state
            problem = problem_of(text_of(seed))
            remaining, _ = true_costs(problem)
            values = estimates(problem, list(remaining))
            for value, cost in zip(values, remaining.values(), strict=True):
                assert 0 <= value <= (DEAD_END if cost is None else cost), seed
            informative += any(0 < value < DEAD_END for value in values)
            pruning += DEAD_END in values
    assert informative + pruning > SEEDS // 8


@pytest.mark.parametrize("seed", range(SEEDS))
def test_searches_find_the_optimum(seed, force):
    force("derived", *["reduced"] * (seed % 2))
    problem = problem_of((strips_text if seed % 3 else exchanges_text)(seed))
    _, cost = true_costs(problem)
    outcome = solve(problem, ["astar", "auto", "idastar", "auto"][seed % 4], heuristic="scp", speed="python")
    assert (outcome.status, outcome.cost) == (Status.UNSOLVABLE if cost is None else Status.OPTIMAL, cost)


def test_the_speeds_agree(force):
    force("derived")
    problem = problem_of(DELIVERY)
    native, python = (solve(problem, "astar", heuristic="scp", speed=each) for each in ("native", "python"))
    assert native == python and native.cost == solve(problem, "ucs").cost


@pytest.mark.parametrize("name", ["scp", "lmcut"])
def test_a_trace_changes_nothing(name):
    problem = problem_of(DELIVERY)
    plain, traced = (
        solve(problem, "astar", heuristic=name, speed="python", trace=each) for each in (False, True)
    )
    assert traced.trace and (traced.answers, traced.stats) == (plain.answers, plain.stats)


def test_shared_steps_are_counted_once_and_all_others_add_up():
    problem = problem_of(DELIVERY)
    remaining, _ = true_costs(problem)
    with running("python"):
        assert sum(estimates(problem, list(remaining))) > 0.85 * sum(remaining.values())


def test_a_resource_that_two_goals_need_makes_a_dead_end():
    problem = problem_of("""
        state coin: bool = true
        state has[1..2]: bool = false
        operator buy(i: 1..2) pre coin effect coin := false effect has[i] := true
        goal all(has)
    """)
    outcome = solve(problem, "astar", heuristic="scp")
    assert (outcome.status, outcome.stats["expanded"]) == (Status.UNSOLVABLE, 0)


def test_a_pair_of_facts_from_which_no_goal_is_reached_is_a_dead_end():
    problem = problem_of("""
        state at: 0..5 = 0
        state wet[0..5]: bool = false
        operator go(to: 0..5) pre abs(to - at) == 1 and not wet[to] effect at := to
        operator paint(p: 1..5) pre at == p - 1 and not wet[p] effect wet[p] := true
        goal wet[p] for p in 1..5
    """)
    remaining, _ = true_costs(problem)
    values = estimates(problem, list(remaining))
    assert [value == DEAD_END for value in values] == [cost is None for cost in remaining.values()]


def test_a_few_values_may_lie_far_apart():
    problem = problem_of("""
        state x: {-(2**62), 5, 2**62} = 5
        state y: {3, 10**12} = 3
        operator down pre x == 5 effect x := -(2**62) cost 2
        operator flip pre x < 0 effect y := 10**12 cost 3
        operator up pre x < 0 effect x := 2**62 cost 4
        goal x > 5 and y > 3
    """)
    outcome = solve(problem, "astar", heuristic="scp")
    assert (outcome.status, outcome.cost, outcome.stats["expanded"]) == (Status.OPTIMAL, 9, 3)


def test_a_race_favours_the_search_that_proves_a_bound_with_less_work():
    race = Race()
    race.note("blind", 1e6, 10)
    assert race.shares(["blind", "informed"], 1 / 32)["informed"] >= 0.5  # it has yet to be tried
    race.note("informed", 1e5, 11)
    assert race.shares(["blind", "informed"], 1 / 32)["informed"] > 0.9
    race.note("blind", 2e5, 12)
    race.note("informed", 9e6, 11)
    assert race.shares(["blind", "informed"], 1 / 32)["blind"] > 0.9
