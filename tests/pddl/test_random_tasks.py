"""Reading and converting keep the meaning of random tasks and models. Set SRCH_SEEDS to try more seeds."""

import os

import pytest

import srch
from pddl.random_tasks import RandomTask, holds
from random_models import planning_model
from random_models.state_space import distances

SEEDS = range(int(os.environ.get("SRCH_SEEDS", 60)))


def assert_same_graph(task, edges, model, label_of):
    """Walk both in step: equal states must stay equal, and different ones different."""
    space = model.space
    twins = {frozenset(task.initial): next(space.initial_states())}
    for state, steps in edges.items():
        assert space.is_goal(twins[state]) == holds(task.goal, state, {})
        found = {label_of(step): step for step in space.successors(twins[state])}
        assert {label: step.cost for label, step in found.items()} == {
            label: cost for label, _, cost in steps
        }
        for label, after, _ in steps:
            assert twins.setdefault(after, found[label].state) == found[label].state
    assert len(set(twins.values())) == len(twins)
    return twins


@pytest.mark.parametrize("seed", SEEDS)
def test_a_task_means_what_the_book_says(seed):
    task = RandomTask(seed)
    print(task.text)  # shown on failure
    model, (edges, complete) = srch.loads(task.text), task.graph(60)
    twins = assert_same_graph(task, edges, model, lambda step: step.label)

    last = list(edges)[-1]
    allowed = {label for label, _, _ in edges[last]}
    for label, *_ in task.calls():
        assert (model.space.why_not(twins[last], label) is None) == (label in allowed)
    assert bool(model.space.unmet_goals(twins[last])) != holds(task.goal, last, {})
    if complete:
        goals = [state for state in edges if holds(task.goal, state, {})]
        assert model.solve().cost == distances(edges, goals).get(frozenset(task.initial))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_converted_task_means_the_same(seed, monkeypatch):
    for name in ("_FEW", "_MANY")[: seed % 3]:  # as if it were large
        monkeypatch.setattr(f"srch.pddl.to_srch.{name}", 0)
    task = RandomTask(seed)
    converted = srch.convert(srch.Source("task.pddl", task.text))["model"]
    print(task.text, converted, sep="\n")

    def label_of(step):
        objects = [each for part in step.arguments for each in (part if type(part) is tuple else [part])]
        return f"({' '.join([step.name, *objects])})"

    assert_same_graph(task, task.graph(25)[0], srch.loads(converted), label_of)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) * 2 // 5])  # a few take seconds
def test_a_model_keeps_its_cost_through_pddl(seed, monkeypatch):
    if seed % 2:  # as if each operator had too many cases
        monkeypatch.setattr("srch.pddl.splitting.set", lambda: {f"op{at}" for at in range(9)}, raising=False)
    model = planning_model(seed)
    print(model.text)
    try:
        texts = srch.convert(srch.Source("random.srch", model.text))
    except srch.ModelError as error:
        assert model.fault or "values of `wide[" in error.cause
        return
    if not model.fault:
        assert srch.loads(texts["domain"] + texts["problem"]).solve("ucs").cost == model.cost
