"""Reading and converting keep the meaning of random tasks and models. Set SRCH_SEEDS to try more seeds."""

import os
import random
import re
from itertools import product

import pytest

import srch
from pddl.random_tasks import RandomTask
from random_models import planning_model
from random_models.state_space import distances
from srch.syntax import KEYWORDS

SEEDS = range(int(os.environ.get("SRCH_SEEDS", 60)))


def assert_same_graph(task, edges, model, label_of):
    """Walk both in step: equal states must stay equal, and different ones different."""
    space = model.space
    twins = {frozenset(task.initial): next(space.initial_states())}
    for state, steps in edges.items():
        assert space.is_goal(twins[state]) == task.is_goal(state)
        found = {label_of(step): step for step in space.successors(twins[state])}
        assert {label: step.cost for label, step in found.items()} == {
            label: cost for label, _, cost in steps
        }
        for label, after, _ in steps:
            assert twins.setdefault(after, found[label].state) == found[label].state
    assert len(set(twins.values())) == len(twins)
    return twins


@pytest.mark.parametrize(("seed", "derived"), [*product(SEEDS, [False]), *product(SEEDS[::3], [True])])
def test_a_task_means_what_the_book_says(seed, derived, force):
    if seed % 2:
        force("large")
    task = RandomTask(seed, derived)
    print(task.text)  # shown on failure
    model, (edges, complete) = srch.loads(task.text), task.graph(20 if derived else 60)
    twins = assert_same_graph(task, edges, model, lambda step: step.label)

    last = list(edges)[-1]
    allowed = {label for label, _, _ in edges[last]}
    for label, *_ in task.calls():
        assert (model.space.why_not(twins[last], label) is None) == (label in allowed)
    assert bool(model.space.unmet_goals(twins[last])) != task.is_goal(last)
    if complete:
        goals = [state for state in edges if task.is_goal(state)]
        assert model.solve().cost == distances(edges, goals).get(frozenset(task.initial))


# Parameters run over whole types, over what static facts leave of them, or over a list of what can occur.
NARROWING = [(), ("impatient",), ("large",)]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_converted_task_means_the_same(seed, force):
    force(*NARROWING[seed % 3])
    task = RandomTask(seed, derived=seed % 4 == 3, recursive=False)
    converted = srch.convert(srch.Source("task.pddl", task.text))["model"]
    print(task.text, converted, sep="\n")

    def label_of(step):
        objects = [each for part in step.arguments for each in (part if type(part) is tuple else [part])]
        return f"({' '.join([step.name, *objects])})"

    assert_same_graph(task, task.graph(25)[0], srch.loads(converted), label_of)


# Names that mean something in a model, or that the converter uses itself, or that come to the same there.
ODD_NAMES = """bool .object object_ row unchanged wait all any sum table time 1 2nd a-b a_b a.b é e 語 _ ++ n
    reachable-at reachable-act0 for_ in_ row_"""
NAMES = [*sorted(KEYWORDS - {"and", "or", "not", "when", "implies"}), *ODD_NAMES.split()]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_task_converts_whatever_its_names(seed, force):
    force(*NARROWING[seed % 3])
    rng, task = random.Random(seed), RandomTask(seed)
    renamed = {}
    for kind in "a b c d", "p q r link fixed price", "small big thing odd none", "x y z", "act0 act1 act2":
        renamed |= zip(kind.split(), rng.sample(NAMES, len(kind.split())), strict=True)
    text = re.sub(r"[a-z0-9]+", lambda word: renamed.get(word[0], word[0]), task.text)
    print(text)
    model = srch.loads(srch.convert(srch.Source("task.pddl", text))["model"])
    edges, complete = task.graph(25)
    start = frozenset(task.initial)
    steps = model.space.successors(next(model.space.initial_states()))
    assert sorted(step.cost for step in steps) == sorted(cost for _, _, cost in edges[start])
    if complete:
        goals = [state for state in edges if task.is_goal(state)]
        assert model.solve().cost == distances(edges, goals).get(start)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) * 2 // 5])  # a few take seconds
def test_a_model_keeps_its_cost_through_pddl(seed, force):
    if seed % 2:  # as if each operator had too many cases
        force("large")
    model = planning_model(seed)
    print(model.text)
    try:
        texts = srch.convert(srch.Source("random.srch", model.text))
    except srch.ModelError as error:
        assert model.fault or "values of `wide[" in error.cause
        return
    if not model.fault:
        cost = srch.loads(texts["domain"] + texts["problem"]).solve("ucs").cost
        assert cost == (None if model.cost is None else model.cost * texts.cost_scale)
        assert not re.search(r"\(total-cost\) [0-9]*\.", texts["domain"])
