"""Traces match a course's answer key: `--ties`, and true depth-first order."""

from collections import deque
from itertools import count
from random import Random
from string import ascii_uppercase

import pytest

import srch
from srch.problem.trace import Expansion, Goal
from srch.system.paths import forcing


def graph(edges, h=None, order=None):
    """A model of a graph from S to G, whose operators come in `order`."""
    order = order or sorted({name for edge in edges for name in edge} | {"S", "G"})
    heuristic = f"const h = {h} heuristic given = h[at]" if h else ""
    text = f"""
        const edge = {edges}
        state at: {order} = "S"
        operator go(to: {order}) pre (at, to) in edge effect at := to cost edge[at, to]
        goal at == "G"
        {heuristic}
    """
    return srch.loads(text.replace("'", '"'))


def taken(model, solver, **options):
    trace = model.solve(solver, trace=True, **options).trace
    nodes = [event.node for event in trace.events if isinstance(event, Expansion | Goal)]
    return "".join(trace.problem.decode(node.state)["at"] for node in nodes)


def route(result):
    return "S" + "".join(step.state["at"] for step in result.plan)


def pairs(text):
    return {(edge[0], edge[1]): int(edge[2:] or 1) for edge in text.split()}


def test_astar_by_name_ignores_the_lower_estimate():
    h = {"S": 4, "A": 3, "B": 4, "C": 3, "D": 1, "G": 0}
    model = graph(pairs("SC2 SB1 SA2 AD2 BD3 BC1 CG4 DG2"), h)
    assert taken(model, "astar", ties="name") == "SABCDG"
    assert taken(model, "astar") == "SADCBG"


def test_ucs_by_name_and_by_age():
    model = graph(pairs("SB1 SZ2 BA1 AG2 ZG2"))
    routes = [route(model.solve("ucs", ties=ties)) for ties in ("name", "first", "last")]
    assert routes == ["SBAG", "SZG", "SBAG"]


def test_dfs_enters_a_state_from_the_deepest_node():
    assert route(graph(pairs("SA SB AB AC BG CG")).solve("dfs")) == "SABG"


def test_numbers_in_names_go_by_value():
    model = srch.loads(
        "state x: -3..12 = 0 operator go(to: [10, 9, -1, -2]) pre x == 0 effect x := to goal x > 11"
    )
    for solver in "bfs", "ucs", "dfs":
        events = model.solve(solver, ties="name", trace=True).trace.events
        assert [event.node.state[0] for event in events[1:]] == [0, -2, -1, 9, 10]


def by_the_book(edges, h, order, solver, ties):
    """The states that the textbook's algorithm takes, written with no thought for speed."""

    def children(state):
        found = [to for to in order if (state, to) in edges]
        return sorted(found) if ties == "name" else found[::-1] if ties == "last" else found

    seen = ""
    if solver == "dfs":

        def visit(state):
            nonlocal seen
            seen += state
            return state == "G" or any(to not in seen and visit(to) for to in children(state))

        visit("S")
        return seen
    if solver == "bfs":
        queue = deque("S")
        while queue and not seen.endswith("G"):
            seen += (state := queue.popleft())
            queue += [to for to in children(state) if to not in seen and to not in queue]
        return seen
    g, ages = {"S": 0}, count(1)
    waiting = {"S": 0}

    def rank(state):
        priority = {"ucs": g[state], "astar": g[state] + h[state], "greedy": h[state]}[solver]
        return priority, {"name": state, "first": waiting[state], "last": -waiting[state]}[ties]

    while waiting and not seen.endswith("G"):
        seen += (state := min(waiting, key=rank))
        del waiting[state]
        for to in [to for to in order if (state, to) in edges]:
            if to not in g or (solver != "greedy" and g[state] + edges[state, to] < g[to]):
                g[to], waiting[to] = g[state] + edges[state, to], next(ages)
    return seen


@pytest.mark.parametrize("seed", range(25))
def test_random_graphs_are_searched_in_the_textbooks_order(seed):
    rng = Random(seed)
    order = rng.sample([*ascii_uppercase[:7], "S"], 8)
    edges = {(a, b): rng.randint(1, 2) for a in order for b in order if rng.random() < 0.3} or {("S", "A"): 1}
    h = {name: rng.randrange(4) * (name != "G") for name in order}
    model = graph(edges, h, order)
    for solver in "bfs", "dfs", "ucs", "astar", "greedy":
        for ties in "name", "first", "last":
            assert taken(model, solver, ties=ties) == by_the_book(edges, h, order, solver, ties), (
                solver,
                ties,
            )


@pytest.mark.parametrize("solver", ["bfs", "dfs", "ids", "astar", "bfs:depth-limit=7"])
def test_ties_by_age_give_the_same_answer_at_both_speeds(solver, gallery):
    model, found = srch.load(gallery / "hanoi.srch"), []
    for speed in "python", "native":
        with forcing(speed):
            result = model.solve(solver, ties="last")
        found.append((result.plan.labels, result.stats["expanded"]))
    assert found[0] == found[1]


def test_a_search_by_name_is_not_compiled(gallery, force):
    force("native")
    assert srch.load(gallery / "hanoi.srch").solve("idastar", ties="name").cost == 7
