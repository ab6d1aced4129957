"""Derived predicates mean the same to every solver and heuristic, and to the commands that take steps."""

import os
import random
from itertools import product

import pytest

import srch
from pddl.random_tasks import RandomTask
from random_models.state_space import distances

# The goal of seed 17 is a circuit of long, nested junctions, which must be written as code only once.
SEEDS = sorted({*range(int(os.environ.get("SRCH_SEEDS", 12))), 17})

GRID = """(define (domain grid)
  (:predicates (wire ?a ?b) (source ?a) (closed ?a) (live ?a) (dead))
  (:derived (live ?a) (or (source ?a) (exists (?b) (and (wire ?b ?a) (closed ?b) (live ?b)))))
  (:derived (dead) (forall (?a) (imply (live ?a) (source ?a))))
  (:action close :parameters (?a) :precondition (live ?a) :effect (closed ?a))
  (:action open :parameters (?a) :effect (not (closed ?a))))
"""


def grid(wires, closed, goal):
    nodes = sorted({node for wire in wires for node in wire})
    facts = [f"(wire n{a} n{b})" for a, b in wires] + [f"(closed n{node})" for node in closed]
    return f"""{GRID} (define (problem one) (:domain grid) (:objects {" ".join(f"n{at}" for at in nodes)})
        (:init (source n0) {" ".join(facts)}) (:goal {goal}))"""


LOOP = grid([(0, 1), (1, 2), (2, 3), (3, 1)], [1, 3], "(live n3)")


def test_a_loop_does_not_feed_itself():
    model = srch.loads(grid([(0, 1), (1, 2), (2, 1)], [0, 1, 2], "(dead)"))
    assert [step.label for step in model.solve().plan] == ["(open n0)"]


def test_validate_names_the_derived_fact_that_is_missing(command, write):
    task = write(LOOP, "loop.pddl")
    assert command("validate", task, write("(close n0)\n(close n2)\n", "good.plan")).code == 0
    ran = command("validate", task, write("(close n2)\n", "bad.plan"))
    assert ran.code == 1 and "(live n2) = false" in ran.out


def test_a_recursive_predicate_is_not_converted():
    with pytest.raises(srch.ModelError, match="`live` is derived from itself"):
        srch.convert(srch.Source("loop.pddl", LOOP))


@pytest.mark.parametrize("options", [{}, {"solver": "astar", "heuristic": "lmcut"}])
def test_a_derivation_may_be_longer_than_the_stack(options, force):
    force("large", "python")  # nothing is flattened, so the expressions are as deep as the line is long
    length = 400
    line = grid([(at, at + 1) for at in range(length)], range(length - 1), f"(live n{length})")
    line = line.replace(":effect (not (closed ?a))", ":precondition (source ?a) :effect (not (closed ?a))")
    assert srch.loads(line).solve(**options).cost == 1


def solvable_task(seed):
    """A small task whose goal says which derived facts hold in one of its farthest states, and its cost."""
    rng = random.Random(seed)
    while True:
        task = RandomTask(rng.random(), derived=True)
        edges, complete = task.graph(24)
        start, last = frozenset(task.initial), list(edges)[-1]
        before, after = task.closure(start) - start, task.closure(last) - last
        if complete and len(edges) > 3 and before != after:
            gained, lost = sorted(after - before)[:2], sorted(before - after)[:2]
            task.goal = ("and", *gained, *(("not", fact) for fact in lost))
            return task, distances(edges, [*filter(task.is_goal, edges)])[start]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_method_finds_the_least_cost(seed, force):
    force(
        *[("large", "derived"), ("reduced",), ("large", "reduced"), ()][seed % 4],
        "python" if seed else "native",
    )
    task, least = solvable_task(seed)
    print(task.text)  # shown on failure
    model = srch.loads(task.text)
    assert model.solve().cost == least
    for solver, heuristic in product(["astar"] if seed else [], ["patterns", "scp", "hmax", "lmcut"]):
        result = model.solve(solver, heuristic=heuristic)
        assert (result.status, result.cost) == ("optimal", least)
    for solver in ["bidirectional", "lama", "bfws", "dfs"] if seed else []:
        result = model.solve(solver)
        assert result.cost == least if result.status == "optimal" else result.cost >= least
