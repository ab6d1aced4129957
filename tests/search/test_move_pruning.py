"""Iterative deepening skips redundant sequences of steps, and loses no state and no optimum by it."""

import os
from heapq import heappop, heappush
from itertools import product
from random import Random

import pytest

import srch
from search.support import problem_of, solve
from srch.analysis.redundancy import redundant_sequences
from srch.problem.evaluator import Evaluator
from srch.search.compiled.incremental import IncrementalProblem
from srch.search.records.pruning import REFUSED, START, MovePruning
from srch.system.budget import Budget

SEEDS = range(int(os.environ.get("SRCH_SEEDS", "40")))
LIGHTS = """
param dear = 1
state on[1..9]: bool = false
operator press(k: 1..9) effect on[k] := not on[k] cost (dear if k == 1 and on[2] else 1)
goal on[k] for k in 1..7
"""


def random_model(seed):
    """Steps that often commute or undo each other, but for a condition, a cost or a constraint."""
    chance = Random(seed)

    def test():
        i, j = chance.sample(range(3), 2)
        return chance.choice([f"a[{i}] != {j}", f"a[{i}] <= a[{j}]", f"p != {i}", f"a[p] != {i}"])

    def operator(name):
        i, j = chance.sample(range(3), 2)
        effect = chance.choice(
            [
                f"a[{i}] := a[{j}], a[{j}] := a[{i}]",
                f"a[{i}] := {j}",
                f"a[{i}] := a[{j}]",
                f"a[{i}] := a[{i}] + 1",
                f"a[{i}] := (a[{i}] + 1) % 3",
                f"a[{i}] := (a[{j}] if {test()} else a[{i}])",
                f"a[p] := a[(p + {i}) % 3], p := (p + {j}) % 3",
                f"p := (p + {1 + i % 2}) % 3",
            ]
        )
        cost = chance.choice(["1", "1", "1", "0", "3", f"a[{j}]", f"(2 if {test()} else 1)"])
        pre = f"pre {test()}" if chance.random() < 0.4 else ""
        return f"operator {name} {pre} effect {effect} cost {cost}"

    lines = ["state a[k: 0..2]: 0..2 = k", "state p: 0..2 = 0", *map(operator, "stuvw")]
    if chance.random() < 0.4:
        lines.append(f"constraint {test()} or {test()} or (a[0] == 0 and a[1] == 1 and p == 0)")
    return "\n".join([*lines, f"goal a[0] == 2 and a[2] == {chance.randrange(2)} and {test()}"])


def distances(evaluator, start, pruning):
    """The least cost of each state, along the paths that the automaton accepts."""
    queue, seen, least = [(0, start, START)], set(), {}
    while queue:
        g, state, history = heappop(queue)
        if (state, history) not in seen:
            seen.add((state, history))
            least.setdefault(state, g)
            for operator, after, cost in evaluator.successors(state):
                if (following := pruning.rows[history + operator]) != REFUSED:
                    heappush(queue, (g + cost, after, following))
    return least


def test_every_state_keeps_its_distance():
    found = 0
    for seed in SEEDS:
        problem = IncrementalProblem(problem_of(random_model(seed)), Budget(), None).split
        evaluator, (plain, pruned) = Evaluator(problem), [MovePruning(len(problem.operators)) for _ in "ab"]
        pruned.refuse(redundant_sequences(problem, 1 << 17, Budget()))
        found += len(pruned.sequences)
        for start in Random(seed).sample([*filter(evaluator.allows, product(range(3), repeat=4))], 3):
            assert distances(evaluator, start, pruned) == distances(evaluator, start, plain), seed
    assert found > 10 * len(SEEDS)


def test_idastar_finds_the_optimum(force):
    force("forgetful")
    # Free steps would leave it too many paths within one limit.
    problems = [problem_of(random_model(seed).replace(" cost ", " cost 1 + ")) for seed in SEEDS]
    solvable = [(each, best.cost) for each in problems if (best := solve(each, "ucs")).answers]
    assert solvable
    for problem, cost in solvable:
        assert solve(problem, "idastar", speed="python").cost == cost


@pytest.mark.parametrize("seed", range(20))
def test_the_automaton_refuses_just_the_paths_that_hold_a_sequence(seed):
    chance, pruning = Random(seed), MovePruning(3)
    words = {"".join(chance.choices("012", k=chance.randint(2, 4))) for _ in range(8)}
    words = sorted(word for word in words if not any(other in word for other in words - {word}))
    pruning.refuse([tuple(map(int, word)) for word in words])
    for path in map("".join, product("012", repeat=5)):
        state = START
        for step in path:
            state = REFUSED if state == REFUSED else pruning.rows[state + int(step)]
        assert (state == REFUSED) == any(word in path for word in words)


def test_steps_that_commute_are_tried_in_one_order(force):
    force("forgetful")
    result = srch.loads(LIGHTS).solve("ids")
    assert result.cost == 7 and result.stats["expanded"] < 8 * 2**9  # at most each set, in each iteration


def test_the_cache_tells_models_apart_by_a_cost():
    cheap, dear = (redundant_sequences(problem_of(LIGHTS, dear=cost), 1 << 16, Budget()) for cost in (1, 5))
    assert (2, 0) in cheap and (2, 0) not in dear and (2, 1) in dear
    assert redundant_sequences(problem_of(LIGHTS), 1 << 16, Budget()) == cheap
