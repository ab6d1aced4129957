"""IDA* with its sums kept up to date, its operators split, and its iterations shared among threads."""

import os
import random
import threading
from array import array
from decimal import Decimal

import pytest

import srch
from random_models import planning_model
from search.support import HANOI, problem_of, running, solve
from srch.native import I64, zeros
from srch.native.pace import EXHAUSTED, FOUND
from srch.problem import build
from srch.problem.evaluator import Evaluator, evaluate
from srch.problem.expr import Block
from srch.problem.outcome import Options, Status
from srch.problem.problem import DEAD_END, Estimate
from srch.search.compiled.incremental import IncrementalProblem
from srch.search.compiled.problem import CompiledProblem
from srch.search.driver import Driver
from srch.search.heuristics.heuristic import Formula
from srch.search.records.buckets import Buckets
from srch.search.records.nodes import Nodes
from srch.search.searchers.best_first import AStar, Greedy
from srch.search.searchers.deepening import IdaStar
from srch.solvers import SOLVERS
from srch.system.budget import Budget

TILES = """
param start = [7, 2, 4, 5, 0, 6, 8, 3, 1]
def apart(p, q) = abs(p // 3 - q // 3) + abs(p % 3 - q % 3)
"""
BY_CELL = (
    TILES
    + """
state tile[p: 0..8]: 0..8 = start[p]
state blank: 0..8 = the(p for p in 0..8 if start[p] == 0)
operator slide(d: {-1, -3, 1, 3})
    pre blank + d in 0..8 and apart(blank, blank + d) == 1
    effect tile[blank] := tile[blank + d], tile[blank + d] := 0, blank := blank + d
goal tile[p] == p for p in 0..8
heuristic h = sum(apart(p, tile[p]) for p in 0..8 if tile[p] != 0)
"""
)
BY_TILE = (
    TILES
    + """
state at[t: 0..8]: 0..8 = the(p for p in 0..8 if start[p] == t)
operator slide(t: 1..8) pre apart(at[t], at[0]) == 1 effect at[t] := at[0], at[0] := at[t]
goal at[t] == t for t in 0..8
heuristic h = sum(apart(t, at[t]) for t in 1..8)
"""
)
PANCAKES = """
const start = [4, 7, 2, 8, 1, 6, 3, 5]
state size[p: 1..8]: 1..8 = start[p - 1]
operator flip(k: 2..8) effect size[p] := size[k + 1 - p] for p in 1..k
goal size[p] == p for p in 1..8
heuristic h = count(abs(size[p] - size[p + 1]) > 1 for p in 1..7)
"""
# Two pointers too wide to split on, which often name the same cell; and a fixed cell among those.
SWAPS = """
state cell[p: 0..199]: 0..3 = p % 4
state i: 0..199 = 0
state j: 0..199 = 1
operator swap effect cell[i] := cell[j], cell[j] := cell[i]
operator clear effect cell[i] := 0, cell[0] := 0
operator turn(d: 1..2) effect i := (i + d) % 3, j := (j + 2 * d) % 3, cell[j] := (cell[j] + d) % 4
goal cell[0] == 3 and cell[1] == 3
heuristic h = max(sum((p + 1) * cell[p] * cell[p] for p in 0..39), sum(cell[p] for p in 0..29))
"""


def run(problem, algorithm, budget=None, **options):
    outcome = SOLVERS[algorithm].solve(problem, Options(**options), budget or Budget(60))
    assert all(Evaluator(problem).replay(plan)[1] == outcome.cost for plan in outcome.answers)
    return outcome


def successors(model, state):
    out = zeros(I64, model.branching * model.stride)
    return [out[at : at + model.stride] for at in range(0, model.expand(state, 0, out, 0), model.stride)]


@pytest.mark.parametrize(
    "text", [BY_CELL, BY_TILE, PANCAKES, SWAPS], ids=["cell", "tile", "pancakes", "swaps"]
)
def test_kept_sums_equal_the_estimate_along_a_random_walk(text):
    problem, chance = problem_of(text), random.Random(1)
    estimate, count = problem.estimates[0], len(problem.variables)
    plain, model = CompiledProblem(problem, Budget()), IncrementalProblem(problem, Budget(), estimate)
    assert len(model.problem.variables) > count
    state = next(model.starts())
    for _ in range(300):
        values = model.unpack(state, 0)[:count]
        assert model.estimator(model.estimate)(state, 0) == evaluate(estimate.expr, values)
        children = successors(model, state)
        expected = [(plain.unpack(each, 0), each[-2]) for each in successors(plain, plain.pack(values))]
        assert [(model.unpack(each, 0)[:count], model.origin(each[-2])) for each in children] == expected
        state = chance.choice(children)


@pytest.mark.parametrize("text", [BY_CELL, BY_TILE, PANCAKES], ids=["cell", "tile", "pancakes"])
def test_speeds_and_threads_agree(text, force):
    force("forgetful", "split")
    problem = problem_of(text)
    alone = solve(problem, "idastar", speed="python")
    assert alone.cost == solve(problem, "bfs").cost
    assert solve(problem, "idastar", speed="native") == alone == run(problem, "idastar", threads=2)


def test_threads_agree_where_there_is_no_plan_and_several_starts(force):
    force("forgetful", "split")
    ring = "state x: 0..29 initially x < 3 operator turn(d: {1, -1}) effect x := (x + d) % 30 goal x * x == 2"
    for text, status in (ring, Status.UNSOLVABLE), (HANOI, Status.OPTIMAL):
        alone = run(problem_of(text), "ids")
        assert alone.status is status and run(problem_of(text), "ids", threads=2) == alone


def test_a_limit_stops_the_threads(force):
    force("forgetful", "split")
    before = set(threading.enumerate())
    outcome = run(problem_of(HANOI, n=12), "ids", Budget(1), threads=2)
    assert outcome.status is Status.UNKNOWN and "time limit" in outcome.reason
    for thread in set(threading.enumerate()) - before:
        thread.join(30)  # LLVM cannot be stopped, so a compilation that the limit cut off ends by itself
        assert not thread.is_alive()


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "auto"])
@pytest.mark.parametrize("weight", ["1.000001", "1.5", "3", "1000000"])
def test_a_weighted_plan_is_within_its_bound(algorithm, weight):
    problem = problem_of(BY_CELL)
    best, outcome = solve(problem, "astar").cost, run(problem, algorithm, weight=Decimal(weight))
    assert best <= outcome.cost <= Decimal(weight) * best and not outcome.optimal_if
    if outcome.status is Status.OPTIMAL:
        assert outcome.cost == best
    else:
        assert outcome.cost / Decimal(weight) <= outcome.bound <= best


def test_a_weight_on_an_unproved_heuristic_gives_no_bound():
    outcome = run(
        problem_of(HANOI + "heuristic h = 5 * count(on[d] != 2 for d in 1..n)"), "astar", weight=Decimal(2)
    )
    assert (outcome.status, outcome.bound, outcome.optimal_if) == (Status.SOLVED, None, None)
    assert "at most 2 times" in outcome.reason and "`h` never overestimates" in outcome.reason


@pytest.mark.parametrize("weight", [0.5, "nan", "inf", "1e99", "1.0000001", "x", True])
def test_bad_weights_are_refused(weight, tmp_path):
    (tmp_path / "m.srch").write_text(HANOI)
    with pytest.raises(srch.UsageError, match="weight"):
        srch.load(tmp_path / "m.srch").solve("astar", weight=weight)


@pytest.mark.parametrize("speed", ["python", "native"])
@pytest.mark.parametrize("kind", [AStar, Greedy, IdaStar])
def test_only_a_derived_estimate_prunes(kind, speed):
    problem = problem_of("state x: 0..3 = 0 operator up effect x := x + 1 goal x == 3")
    cells = memoryview(array("q", [0, DEAD_END, 0, 0])).toreadonly()
    expr = build.read(Block(cells, 0, DEAD_END), problem.variables[0])
    model = CompiledProblem(problem, Budget())
    for is_derived, signal in (True, EXHAUSTED), (False, FOUND):
        estimate = Formula(model, Estimate("h", False, expr, (), problem.operators[0].span, is_derived))
        with running(speed):
            assert Driver(kind(model, estimate, Options())).run() == signal


@pytest.mark.parametrize("keys", [3, 5000])
def test_buckets_pop_in_sorted_order(keys):
    registry = Nodes(CompiledProblem(problem_of(HANOI), Budget()))
    chance, queue, waiting, nodes = random.Random(keys), Buckets(registry), [], 0
    registry.grow(4000)
    queue.grow(4000)
    for _ in range(4000):
        if waiting and chance.random() < 0.45:
            waiting.sort(reverse=True)
            assert (queue.least_key(), queue.pop()) == waiting.pop()[::2]
        else:
            node = chance.randrange(nodes) if nodes and chance.random() < 0.2 else nodes
            nodes = max(nodes, node + 1)
            waiting.append((chance.randrange(keys) * 141421356, chance.randrange(2), node))
            queue.push(*waiting[-1])
        assert queue.size == len(waiting)


@pytest.mark.parametrize("speed", ["python", "native"])
def test_looking_ahead_changes_nothing(speed, force):
    problem = problem_of(HANOI.replace("on[d] := to", "on[d] := to cost d"), n=5)
    plain = solve(problem, "ucs"), solve(problem, "ucs", "count")
    force("large")
    assert (solve(problem, "ucs", speed=speed), solve(problem, "ucs", "count", speed=speed)) == plain


def test_random_models_with_no_memory_and_two_threads(force):
    force("forgetful", "split")
    models = map(planning_model, range(int(os.environ.get("SRCH_SEEDS", "100"))))
    small = [model for model in models if not model.fault and 1 < model.states <= 6]  # so paths are few
    assert small
    for model in small:
        problem = problem_of(model.text)
        with running("python"):
            alone, shared = (run(problem, "idastar", threads=threads) for threads in (1, 2))
        assert alone == shared and (alone.status is Status.UNSOLVABLE) == (not model.solvable)
        assert alone.status is not Status.OPTIMAL or problem.amount(alone.cost) == model.cost
