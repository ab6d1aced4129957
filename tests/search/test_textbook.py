"""Tree search, dead-end filling and the reflex agent."""

import random

import pytest

from random_models import planning_model
from search.support import problem_of, running
from srch import Model, Status, load, loads
from srch.problem.evaluator import Evaluator
from srch.problem.initial import initial_states

TREE_SEARCHES = ("auto", "bfs", "dfs", "ids", "ucs", "astar", "idastar", "greedy")
GRAPH = """
param edges = [(0, 1)]
param last = 1
state at: 0..last = 0
operator go((a, b): set(edges)) pre at == a effect at := b
goal at == last
"""


def cheapest_within(problem, limit):
    evaluator = Evaluator(problem)
    layer, costs = dict.fromkeys(initial_states(problem, lambda: None), 0), []
    for _ in range(limit + 1):
        costs += [g for state, g in layer.items() if evaluator.is_goal(state)]
        steps = [
            (after, g + cost) for state, g in layer.items() for _, after, cost in evaluator.successors(state)
        ]
        layer = dict(sorted(steps, key=lambda step: -step[1]))
    return problem.amount(min(costs)) if costs else None


@pytest.mark.parametrize("seed", range(40))
def test_tree_search_claims_nothing_that_its_limit_hides(seed):
    model, limit = planning_model(seed), seed % 4
    if model.fault:
        return
    problem = problem_of(model.text)
    within = cheapest_within(problem, limit)
    for solver in TREE_SEARCHES:
        with running("native" if seed < 8 and TREE_SEARCHES[seed] == solver else "python"):
            result = Model(problem).solve(solver, depth_limit=limit)
        assert (result.cost is None) == (within is None)
        assert result.status is not Status.UNSOLVABLE or not model.solvable
        if result.status is Status.OPTIMAL or (result.optimal_if and model.admissible["h0"]):
            assert result.cost == model.cost
        assert solver != "ucs" or result.cost == within


def test_a_limit_that_could_hide_a_cheaper_plan(gallery):
    graph = load(gallery / "graph.srch")
    results = [graph.solve("ucs", depth_limit=limit) for limit in (0, 1, 20)]
    assert [(each.status, each.cost) for each in results] == [
        ("unknown", None),
        ("solved", 12),
        ("optimal", 8),
    ]
    assert "depth limit of 1 may hide" in results[1].reason


def test_a_cycle_is_cut_off_but_a_finite_tree_is_exhausted():
    assert (
        loads(GRAPH, {"edges": [(0, 1), (1, 0)], "last": 2}).solve("dfs", tree_search=True).status
        == "unknown"
    )
    assert loads(GRAPH, {"edges": [(0, 1)], "last": 2}).solve("ids", tree_search=True).status == "unsolvable"


def fillable(edges, last):
    """The number of reachable states that the plain rule fills."""
    left = {0}
    while more := {b for a, b in edges if a in left} - left:
        left |= more
    reached = len(left)

    def passes(at):
        return any(a != b for a in left - {at} for b in left - {at} if {(a, at), (at, b)} <= set(edges))

    while dead := {at for at in left - {0, last} if not passes(at)}:
        left -= dead
    return reached - len(left)


@pytest.mark.parametrize("seed", range(40))
def test_filling_on_random_graphs(seed):
    chance = random.Random(seed)
    edges = [
        (chance.randrange(at + 1), chance.randrange(12)) for at in range(12) for _ in range(1 + seed % 2)
    ]
    edges += [(b, a) for a, b in edges if chance.random() < seed % 3 / 2]
    model = loads(GRAPH, {"edges": edges, "last": 11})
    with running("native" if seed < 2 else "python"):
        filled, plain = model.solve("nayfeth"), model.solve("bfs")
    assert (filled.status, filled.cost) == (plain.status, plain.cost)
    assert filled.stats["filled"] == fillable(edges, 11)


def test_filling_leaves_only_the_route_of_a_perfect_maze(gallery):
    maze = "S..#.\n.#...\n.#.#.\n##.#T"
    result = load(gallery / "maze.srch", {"maze": maze, "diagonal": False}).solve("nayfeth")
    assert result.stats["listed"] - result.stats["filled"] == len(result.plan) + 1 == 8


def test_the_reflex_agent(gallery):
    result = load(gallery / "romania.srch").solve("reflex")
    assert (result.status, result.cost) == ("solved", 450)
    result = load(gallery / "romania.srch", {"start": "Iasi", "finish": "Fagaras"}).solve("reflex")
    assert (
        result.status == "unknown" and 'loops for ever: where at = "Vaslui", drive("Iasi")' in result.reason
    )
    result = load(gallery / "graph.srch").solve("reflex")  # by cost
    assert result.status == "unknown" and "After 3 steps" in result.reason
    assert "stuck: no step applies where at = E" in result.reason
    assert loads(GRAPH).solve("reflex").status == "solved"
    assert loads(GRAPH, {"last": 2}).solve("reflex").status == "unknown"
