"""h-max, LM-cut and FF against brute force. SRCH_SEEDS lengthens the run."""

import os
import random
from itertools import product
from pathlib import Path

import pytest

import srch
from random_models import planning_model
from random_models.state_space import distances
from search.support import HANOI, RELAXATIONS, problem_of, solve
from srch.analysis.strips import is_strips_like
from srch.errors import LimitReached, Refused
from srch.problem.evaluator import Evaluator
from srch.problem.initial import initial_states
from srch.problem.outcome import Options, Status
from srch.problem.problem import DEAD_END
from srch.search.searchers import lazy
from srch.search.solver_run import SolverRun
from srch.system.budget import Budget
from srch.system.paths import forcing

SEEDS = int(os.environ.get("SRCH_SEEDS", "60"))
SEARCHES = [
    ("astar", "lmcut"),
    ("greedy", "ff"),
    *product(("astar", "idastar", "greedy", "dfs", "auto"), RELAXATIONS),
]
TWELVE_BLOCKS = {"start": ["ABCD", "EFGH", "IJKL"], "target": ["LAEI", "BHKF", "GJCD"]}
MODELS = Path(__file__).parents[2] / "models"


def strips_text(seed):
    """Booleans and one robot, with negative and disjunctive tests, conditional effects and odd costs."""
    rng = random.Random(seed)
    costs = rng.choice([[1], [0, 1, 2], [3, 40, 77, 1000], [1, 2**40, 2**55], [1, "1 + robot"]])

    def fact():
        return f"{rng.choice(['', '', '', 'not '])}f[{rng.choice([*range(7), 'robot'])}]"

    def test():
        return rng.choice([fact(), fact(), f"({fact()} or {fact()})", f"robot != {rng.randrange(3)}"])

    lines = [f"state f[i: 0..6]: bool = i < {rng.randrange(3)}", "state robot: 0..2 = 0"]
    for number in range(rng.randint(6, 16)):
        lines += [f"operator o{number}", *(f"pre {test()}" for _ in range(rng.randrange(3)))]
        for cell in rng.sample(range(7), rng.randint(1, 3)):
            when = f" when {test()}" if rng.random() < 0.25 else ""
            lines.append(f"effect f[{cell}] := {rng.choice(['true', 'true', 'false', fact()])}{when}")
        lines += [rng.choice(["", "", "effect robot += 1", "effect robot := 0"]), f"cost {rng.choice(costs)}"]
    return "\n".join([*lines, *(f"goal f[{cell}]" for cell in rng.sample(range(7), 4)), f"goal {test()}"])


def true_costs(problem):
    """Each reachable state's remaining cost, or None; and the least from an initial state."""
    evaluator, edges = Evaluator(problem), {}
    starts = list(initial_states(problem, lambda: None))
    pending = list(starts)
    while pending:
        if (state := pending.pop()) not in edges:
            edges[state] = list(evaluator.successors(state))
            pending += [after for _, after, _ in edges[state]]
    known = distances(edges, list(filter(evaluator.is_goal, edges)))
    return {state: known.get(state) for state in edges}, min(
        (known[state] for state in starts if state in known), default=None
    )


def estimates(problem):
    run = SolverRun(problem, Options(), Budget())
    heuristics = [run.derivation.derive(name) for name in RELAXATIONS]
    return lambda state: tuple(each.estimate(run.compiled.pack(state), 0) for each in heuristics)


def check(problem, seed):
    remaining, cost = true_costs(problem)
    values = estimates(problem)
    for state, true in remaining.items():
        hmax, lmcut, ff = values(state)
        assert hmax <= lmcut and (hmax == DEAD_END) == (lmcut == DEAD_END) == (ff == DEAD_END)
        assert true is None or lmcut <= true
    for algorithm, name in [*SEARCHES[:2], SEARCHES[seed % len(SEARCHES)]]:
        outcome = solve(problem, algorithm, heuristic=name, speed="python")
        if cost is None:
            assert outcome.status is Status.UNSOLVABLE
        elif algorithm == "auto" or (algorithm.endswith("astar") and name != "ff"):
            assert (outcome.status, outcome.cost) == (Status.OPTIMAL, cost)
        else:
            assert (outcome.status, outcome.optimal_if) == (Status.SOLVED, None)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_strips_tasks(seed):
    check(problem_of(strips_text(seed)), seed)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_models(seed):
    model = planning_model(seed)
    if model.fault:
        return
    problem = problem_of(model.text)
    try:
        check(problem, seed)
    except Refused:
        assert solve(problem, "astar", heuristic="lmcut").status is Status.UNKNOWN


@pytest.mark.parametrize("seed", range(SEEDS // 8))
def test_the_speeds_agree(seed):
    problem = problem_of(strips_text(seed))
    algorithm, name = [("astar", "lmcut"), ("greedy", "ff"), ("idastar", "lmcut"), ("astar", "hmax")][
        seed % 4
    ]
    native, python = (solve(problem, algorithm, heuristic=name, speed=each) for each in ("native", "python"))
    assert native == python


def test_independent_goals_add_up():
    problem = problem_of(
        "state f[1..4]: bool = false operator set(i: 1..4) effect f[i] := true cost i goal all(f)"
    )
    assert estimates(problem)((0, 1, 0, 0)) == (4, 8, 3)


def test_a_counter_is_split_into_its_values():
    problem = problem_of(
        "state x, y: 0..9 = 0 operator a effect x += 1 operator b effect y += 1 goal x + y == 18"
    )
    assert estimates(problem)((2, 5)) == (7, 11, 11)


def test_conditional_effects_share_one_cost():
    problem = problem_of("""
        state ready[1..3]: bool = false
        state done[1..3]: bool = false
        operator prepare(i: 1..3) effect ready[i] := true
        operator finish effect done[i] := true for i in 1..3 when ready[i] cost 10
        goal all(done)
    """)
    assert estimates(problem)((0,) * 6)[:2] == (11, 13)


def test_a_cornered_box_is_a_dead_end_at_once():
    level = "#######\n#$   .#\n#  @  #\n#######"
    outcome = solve(problem_of((MODELS / "sokoban.srch").read_text(), level=level), "astar", heuristic="hmax")
    assert (outcome.status, outcome.stats["expanded"]) == (Status.UNSOLVABLE, 0)


def test_lmcut_saves_most_expansions_even_if_its_pool_is_full():
    problem = problem_of((MODELS / "blocks.srch").read_text(), start=["ABC", "DEF"], target=["DAEBFC"])
    blind = solve(problem, "ucs")
    for paths in (), ("forgetful",):
        with forcing(*paths):
            outcome = solve(problem, "astar", heuristic="lmcut")
        assert outcome.cost == blind.cost and 10 * outcome.stats["expanded"] < blind.stats["expanded"]


def test_auto_proves_a_plan_for_twelve_blocks():
    outcome = solve(problem_of((MODELS / "blocks.srch").read_text(), **TWELVE_BLOCKS), "auto")
    assert (outcome.status, outcome.heuristic) == (Status.OPTIMAL, "scp")


def test_a_limit_leaves_the_early_plan(monkeypatch):
    def out_of_time(*_):
        raise LimitReached("Time is up.")

    monkeypatch.setattr(lazy.LazyAStar, "begin", out_of_time)
    outcome = solve(
        problem_of((MODELS / "blocks.srch").read_text(), **TWELVE_BLOCKS), "auto", heuristic="lmcut"
    )
    assert (outcome.status, outcome.solver, outcome.reason) == (Status.SOLVED, "lama", "Time is up.")


@pytest.mark.parametrize("solver", ["auto", "astar", "idastar"])
def test_a_weight_bounds_the_cost(solver):
    model = srch.load(MODELS / "blocks.srch", {"start": ["ABC", "DEF"], "target": ["DAEBFC"]})
    best = model.solve("ucs").cost
    assert best <= model.solve(solver, heuristic="lmcut", weight=3).cost <= 3 * best


def test_it_declines_a_goal_on_wide_variables():
    problem = problem_of("state x: 0..10**6 = 0 operator up effect x += 1 goal x == 5")
    outcome = solve(problem, "astar", heuristic="lmcut")
    assert outcome.status is Status.UNKNOWN and "does not suit" in outcome.reason


def test_a_declared_heuristic_of_the_same_name_wins():
    outcome = solve(problem_of(HANOI + "guide lmcut = 0"), "astar", heuristic="lmcut")
    assert outcome.status is Status.SOLVED


def test_which_models_are_strips_like():
    names = ["blocks", "sokoban", "sliding", "pancakes", "missionaries", "maze"]
    problems = {name: problem_of((MODELS / f"{name}.srch").read_text()) for name in names}
    assert [name for name in names if is_strips_like(problems[name])] == ["blocks", "sokoban"]


def test_the_api_takes_the_names():
    result = srch.load(MODELS / "blocks.srch").solve("astar:lmcut")
    assert (result.status, result.cost) == ("optimal", 6)
