"""Searches with derived estimates: their answers, their savings, and their use of the cache."""

import os

import pytest

from analysis.patterns.puzzles import PANCAKES, ROOT, SLIDING, random_puzzle, true_distances
from random_models import planning_model
from search.support import problem_of, solve
from srch.analysis.patterns import tables
from srch.analysis.patterns.estimates import Databases
from srch.errors import LimitReached, ModelError
from srch.problem.initial import initial_states
from srch.problem.outcome import Status
from srch.system.budget import Budget

SEEDS = int(os.environ.get("SRCH_SEEDS", "30"))
EIGHT = {"start": [[8, 6, 7], [2, 5, 4], [3, 0, 1]], "target": [[1, 2, 3], [4, 5, 6], [7, 8, 0]]}
CELLS = SLIDING["cells and a blank"]


def gallery_problem(name, **params):
    return problem_of((ROOT / "models" / name).read_text(), **params)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_against_brute_force(seed, force):
    force("derived")
    problem = problem_of(random_puzzle(seed))
    truth = true_distances(problem)
    costs = [truth[start] for start in initial_states(problem, lambda: None)]
    best = min((cost for cost in costs if cost is not None), default=None)
    for algorithm in "auto", "astar", "idastar", "greedy":
        outcome = solve(problem, algorithm, heuristic="auto", speed="python")
        if best is None:
            assert outcome.status is Status.UNSOLVABLE
        elif algorithm != "greedy" or outcome.status is Status.OPTIMAL:
            assert (outcome.status, outcome.cost) == (Status.OPTIMAL, best)
        else:
            assert outcome.status is Status.SOLVED


@pytest.mark.parametrize(
    ("text", "params"),
    [(SLIDING["places and a blank"], EIGHT), (PANCAKES["sizes"], {"start": [3, 7, 2, 5, 1, 8, 4, 6]})],
    ids=["tiles", "pancakes"],
)
def test_expansions_fall_tenfold(text, params):
    problem = problem_of(text, **params)
    plain, informed = solve(problem, "ucs"), solve(problem, "astar", heuristic="auto")
    assert (informed.status, informed.cost, informed.heuristic) == (Status.OPTIMAL, plain.cost, "patterns")
    assert 10 * informed.stats["expanded"] < plain.stats["expanded"]


def test_a_dead_start_is_unsolvable_at_once():
    problem = gallery_problem("sokoban.srch", level="######\n#$  .#\n# @  #\n######")
    outcome = solve(problem, "astar", heuristic="auto")
    assert (outcome.status, outcome.stats["expanded"]) == (Status.UNSOLVABLE, 0)


def test_a_wide_domain_is_searched_without_an_estimate():
    problem = problem_of("state x: 0..10**12 = 0 operator up effect x += 1 goal x == 600")
    for algorithm in "auto", "astar":
        outcome = solve(problem, algorithm, heuristic="auto")
        assert (outcome.status, outcome.cost, outcome.heuristic) == (Status.OPTIMAL, 600, None)


def test_auto_derives_when_hard_and_corrects_an_overestimate(force):
    force("derived")
    wild = "\nheuristic wild = 9 * count(tile[p] != last[p] for p in Cell)"
    for text in CELLS, CELLS + wild:
        outcome = solve(problem_of(text, **EIGHT), "auto")
        assert (outcome.status, outcome.cost, outcome.optimal_if) == (Status.OPTIMAL, 31, None)
        assert (outcome.solver, outcome.heuristic) == ("astar", "patterns")
    assert solve(problem_of(CELLS, **EIGHT), "auto", heuristic="none").solver == "bfs"


def test_asking_auto_to_derive_still_follows_a_guide_and_proves_its_plan(force):
    force("impatient")
    tour = solve(gallery_problem("knights_walk.srch", rows=6, columns=6), "auto", heuristic="auto")
    assert (tour.status, tour.cost, tour.solver) == (Status.OPTIMAL, 35, "dfs")
    guided = problem_of(CELLS + "\nguide wrong = count(tile[p] != last[p] for p in Cell)", **EIGHT)
    outcome = solve(guided, "auto", heuristic="auto")
    assert (outcome.status, outcome.cost) == (Status.OPTIMAL, 31)


def test_blocks_get_the_relaxation():
    problem = gallery_problem("blocks.srch", start=["ABCD", "EFG"], target=["GACEBDF"])
    outcome = solve(problem, "astar", heuristic="auto")
    assert (outcome.status, outcome.heuristic) == (Status.OPTIMAL, "lmcut")
    assert outcome.cost == solve(problem, "bfs").cost


def test_the_cache_changes_nothing_and_serves_other_starts(tmp_path, monkeypatch):
    monkeypatch.setenv("SRCH_CACHE_DIR", str(tmp_path))

    def afresh(**params):
        tables._remembered.clear()
        return solve(problem_of(CELLS, **{**EIGHT, **params}), "astar", heuristic="auto")

    cold = afresh()
    entries = set(tmp_path.glob("pattern-*"))
    with monkeypatch.context() as patch:
        patch.delattr(tables.Regression, "table")
        assert afresh() == cold
        assert afresh(start=[[7, 2, 4], [5, 0, 6], [8, 3, 1]]).cost == 20
    for at, entry in enumerate(entries):
        data = entry.read_bytes()
        entry.write_bytes(data[:-9] if at % 2 else data[:-9] + b"\x7f" * 9)
    assert afresh() == cold
    monkeypatch.setenv("SRCH_CACHE_DIR", str(entry))  # a file, where a folder should be
    assert afresh() == cold


def test_building_obeys_the_time_limit(tmp_path, monkeypatch):
    monkeypatch.setenv("SRCH_CACHE_DIR", str(tmp_path))
    problem = gallery_problem("hanoi4.srch", n=15)
    with pytest.raises(LimitReached, match="time limit"):
        databases = Databases(problem, Budget(0.7))
        databases.estimate(databases.select(1 << 26))
    assert not list(tmp_path.glob("pattern-*"))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_models_with_faults_and_declared_estimates(seed, force):
    force("derived")
    model = planning_model(seed)
    problem = problem_of(model.text)
    for algorithm, heuristic in ("auto", None), ("auto", "auto"), ("idastar", "auto"):
        try:
            outcome = solve(problem, algorithm, heuristic=heuristic, speed="python")
        except ModelError:
            assert model.fault
            continue
        assert outcome.status is (Status.OPTIMAL if model.solvable else Status.UNSOLVABLE)
        assert not model.solvable or problem.amount(outcome.cost) == model.cost
