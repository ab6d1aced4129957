"""Relevance pruning keeps every answer and every fault, and only `auto` sees its result."""

from collections import Counter
from dataclasses import replace
from heapq import heappop, heappush
from random import Random

import pytest

import srch
from random_models import planning_model
from srch.analysis.relevance import on_relevant_part, prune
from srch.problem.evaluator import Evaluator
from srch.problem.families import Family, grouped
from srch.problem.initial import initial_states
from srch.problem.outcome import Options
from srch.solvers import SOLVERS

FAULT = "fault"
CELLS = ["a", "b", "c", "d", "e", "v[0]", "v[1]", "v[2]"]
SWITCHES = """
state x: 0..6 = 0
state lamp[1..{lamps}]: bool = false
operator flip(i: 1..{lamps}) effect lamp[i] := not lamp[i]
operator walk effect x += 1
goal x == 6
"""


def loose_model(seed):
    """A model whose lines each read few variables, so that much of it is often irrelevant."""
    rng = Random(seed)

    def cell():
        return f"v[{rng.choice('abcde')}]" if rng.random() < 0.1 else rng.choice(CELLS)

    def test():
        if rng.random() < 0.05:
            return f"2 // (2 - {cell()}) > 0"  # a fault
        return f"{cell()} {rng.choice(['==', '!=', '!='])} {rng.randrange(3)}"

    def effect(target):
        value = rng.choice([":= 1", ":= 2", ":= 2", ":= 0", "+= 1", f":= {cell()}", f":= {cell()} + 1"])
        return f"effect {target} {value}" + f" when {test()}" * (rng.random() < 0.2)

    free = rng.choice([None, None, *"abcde"])
    lines = [f"state {name}: 0..2" + " = 0" * (name != free) for name in "abcde"]
    lines.append("state v[0..2]: 0..2 = 0")
    for number in range(rng.randint(6, 10)):
        clauses = [f"pre {test()}"] * (rng.random() < 0.4)
        clauses += map(effect, dict.fromkeys(cell() for _ in range(rng.randint(1, 2))))
        clauses += [f"cost 3 - {cell()}"] * (rng.random() < 0.2)
        lines.append(f"operator step{number} {' '.join(clauses)}")
    lines += [f"constraint {cell()} <= {cell()}"] * (rng.random() < 0.3)
    lines += [f"initially {free} != 0"] * (free is not None and rng.random() < 0.5)
    lines += [f"guide hunch = {cell()}"] * (rng.random() < 0.2)
    lines += [f"goal {cell()} == {rng.randint(1, 2)}", *[f"goal {test()}"] * (rng.random() < 0.4)]
    return "\n".join(lines)


def tried(action, *arguments):
    try:
        return action(*arguments)
    except srch.ModelError:
        return FAULT


def assert_walks_agree(whole, pruned, rng):
    """Take random steps in both. A step that was dropped must change nothing that the other can show."""
    places = {operator.name: at for at, operator in enumerate(pruned.operators)}
    left, right = Evaluator(whole), Evaluator(pruned)
    for start in list(initial_states(whole, lambda: None)) * 5:
        here = there = start
        for _ in range(20):
            assert tried(left.is_goal, here) == tried(right.is_goal, there)
            assert all(left.estimate(each, here) == right.estimate(each, there) for each in whole.estimates)
            at = rng.randrange(len(whole.operators))
            step, name = tried(left.step, here, at), whole.operators[at].name
            if name in places:
                twin = tried(right.step, there, places[name])
            else:
                assert step != FAULT
                twin = step and (there, step[1])
            if step in (None, FAULT):
                assert twin == step
            else:
                assert twin not in (None, FAULT) and twin[1] == step[1]
                here, there = step[0], twin[0]


def least_cost(problem):
    """By Dijkstra's algorithm on the reference evaluator."""
    evaluator, seen = Evaluator(problem), set()
    frontier = sorted((0, state) for state in initial_states(problem, lambda: None))
    while frontier:
        cost, state = heappop(frontier)
        if evaluator.is_goal(state):
            return cost
        if state not in seen:
            seen.add(state)
            for _, child, price in evaluator.successors(state):
                heappush(frontier, (cost + price, child))
    return None


def solved_by_pruning(problem):
    return on_relevant_part(SOLVERS["ucs"].solve, problem, Options(), srch.Budget())


def test_pruning_keeps_every_step_fault_and_least_cost():
    seen = Counter()
    for seed in range(200):
        print(text := loose_model(seed))
        problem = srch.loads(text).problem
        if not (pruned := prune(problem, lambda: None)):
            continue
        assert_walks_agree(problem, replace(problem, operators=pruned.operators), Random(seed))
        cost, outcome = tried(least_cost, problem), tried(solved_by_pruning, problem)
        if FAULT not in (cost, outcome):  # searches that break ties differently may not both meet it
            assert outcome.cost == cost
            assert all(Evaluator(problem).replay(plan)[1] == cost for plan in outcome.answers)
        seen.update([FAULT if cost == FAULT else "no plan" if cost is None else "plan"])
    assert min(seen[kind] for kind in (FAULT, "no plan", "plan")) >= 5, seen


@pytest.mark.parametrize("style", ["plain", "indexed"])
def test_random_models_with_a_variable_that_does_not_matter(style):
    noise = "operator hum effect noise := 1 - noise\nstate noise: 0..1 = 0\n"
    sound = [model for seed in range(30) if not (model := planning_model(seed, style, small=True)).fault]
    for model in sound:
        problem = srch.loads(noise + model.text).problem
        outcome = solved_by_pruning(problem)
        assert (None if outcome.cost is None else problem.amount(outcome.cost)) == model.cost, model.text
        assert all(Evaluator(problem).replay(plan)[1] == outcome.cost for plan in outcome.answers)
    assert len(sound) >= 10


def test_families_are_kept_or_dropped_whole():
    problem = srch.loads("""
        const Road = {(i, i + 1) for i in 0..4999} | {(0, 4990)}
        state stroller, at: 0..5000 = 0
        state moved: bool = false
        operator stroll((p, q): Road) pre stroller == p effect stroller := q
        operator drive((p, q): Road) pre at == p effect at := q, moved := true
        goal at == 4992
    """).problem
    [(_, family)] = grouped(prune(problem, lambda: None).operators)
    assert isinstance(family, Family) and len(family.template.effects) == 1
    [plan] = solved_by_pruning(problem).answers
    labels = [problem.operators[step].label for step in plan.steps]
    assert labels == ["drive((0, 4990))", "drive((4990, 4991))", "drive((4991, 4992))"]


def test_a_fault_is_shown_in_a_true_state():
    problem = srch.loads("""
        state x: 0..3 = 0
        state moved: bool = false
        operator walk pre 2 // (2 - x) > 0 effect x += 1, moved := true
        goal x == 3
    """).problem
    with pytest.raises(srch.ModelError, match="x = 2, moved = true"):
        solved_by_pruning(problem)


@pytest.mark.parametrize("name", ["hanoi", "sliding", "maze", "missionaries"])
def test_a_model_in_which_everything_matters_is_left_alone(gallery, name):
    assert prune(srch.load(gallery / f"{name}.srch").problem, lambda: None) is None


def test_auto_ignores_what_does_not_matter():
    result = srch.loads(SWITCHES.format(lamps=60)).solve()
    assert (result.status, result.plan.labels) == ("optimal", ["walk"] * 6)
    assert result.stats["expanded"] <= 7


def test_counts_traces_and_named_solvers_see_the_whole_problem():
    model = srch.loads(SWITCHES.format(lamps=3))
    assert model.solve("bfs").stats["expanded"] > 7
    assert any(node.state[1] for node in model.solve(trace=True).trace.nodes)
    either = srch.loads(SWITCHES.format(lamps=1) + "operator stride effect x += 1, lamp[1] := true")
    assert either.solve(find="count").count == 2**6


def test_starts_keep_the_code_of_the_pruned_and_of_the_whole_problem_apart():
    model = srch.loads(SWITCHES.format(lamps=2))
    for x, solver in enumerate(["auto", "bfs", "auto", "ucs"]):
        result = model.solve(solver, start={"x": x, "lamp": [True, False]})
        assert result.plan.labels == ["walk"] * (6 - x)
        assert result.final["lamp"] == {1: True, 2: False}
