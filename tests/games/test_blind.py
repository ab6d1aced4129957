"""Plans without sensing, against a search of beliefs by brute force."""

import heapq
from itertools import count
from random import Random

import pytest

import srch
from srch.system.paths import forcing


def cheapest(starts, steps, goals):
    frontier, done, order = [(0, 0, frozenset(starts))], set(), count(1)
    while frontier:
        cost, _, belief = heapq.heappop(frontier)
        if belief <= goals:
            return cost
        if belief not in done:
            done.add(belief)
            for step in (step for step in steps if belief <= step.keys()):
                after = frozenset(step[state][0] for state in belief)
                heapq.heappush(frontier, (cost + max(step[state][1] for state in belief), next(order), after))
    return None


@pytest.mark.parametrize("paths", [("python",), ("python", "large")])
def test_random_models(paths):
    costs = []
    for seed in range(15):
        rng, states = Random(seed), range(5)
        starts, goals = rng.sample(states, rng.randint(2, 4)), set(rng.sample(states, rng.randint(1, 2)))
        steps = [
            {at: (rng.choice(states), rng.randint(0, 3)) for at in states if rng.random() < 0.9}
            for _ in range(3)
        ]
        text = f"""const steps = {steps}
            state at: 0..4
            initially at in {starts}
            operator go(k: 0..2) pre at in steps[k] effect at := steps[k][at][0] cost steps[k][at][1]
            goal at in {goals}
            heuristic none_left = 0"""
        with forcing(*paths):
            result = srch.loads(text).blind().solve(rng.choice(["auto", "ucs", "astar"]), explain=True)
        costs.append(cheapest(starts, steps, goals))
        assert (result.status, result.cost) == (
            "unsolvable" if costs[-1] is None else "optimal",
            costs[-1],
        ), seed
    assert None in costs and any(costs)


def test_only_an_ordinary_planning_model(command, gallery):
    assert "can be solved blind" in command("run", gallery / "game_tree.srch", "--blind").err
    assert command("run", gallery / "hanoi.srch", "--blind", "--json").json["cost"] == 7


@pytest.mark.parametrize("paths", [("python",), ("python", "large")])
def test_each_start_has_a_list_of_its_own(paths):
    text = """
    state stack: lists(0..1, 3)
    initially len(stack) == 1
    operator push(v: 0..1) effect stack += [v]
    goal stack[1:] == [1, 0]
    """
    with forcing(*paths):
        assert srch.loads(text).blind().solve().plan.labels == ["push(1)", "push(0)"]
