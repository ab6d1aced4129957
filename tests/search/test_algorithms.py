"""What each algorithm finds and claims, on models whose answers are known."""

import math

import pytest

import srch
from search.support import HANOI, INCOMPLETE, SEARCHERS, problem_of, solve
from srch.analysis import consistency
from srch.errors import ModelError, UsageError
from srch.problem.outcome import Status
from srch.search.census import Exploration
from srch.search.exploration import explore
from srch.system.budget import Budget

GRAPH = """
param road = {(0, 1): 1}
param h = [0]
state at: indices(h) = 0
operator go((a, b): road) pre at == a effect at := b cost road[a, b]
goal at == len(h) - 1
heuristic guess = h[at]
"""
FIELD = """
param n = 6
param target = (5, 5)
state x, y: 0..n - 1 = 0
operator walk((dx, dy): [(1, 0), (0, 1), (-1, 0), (0, -1)]) effect x += dx, y += dy
goal x == target[0] and y == target[1]
"""
SLIDING = """
param start = [[7, 2, 4], [5, 0, 6], [8, 3, 1]]
const first = grid(start)
const Cell = keys(first)
const n = len(start)
const home = {(p[0] * n + p[1] + 1) % (n * n): p for p in Cell}
state tile[p: Cell]: 0..n * n - 1 = first[p]
state blank: Cell = the(p for p in Cell if first[p] == 0)
operator slide(d: [(0, -1), (-1, 0), (0, 1), (1, 0)])
    pre blank + d in Cell
    effect tile[blank] := tile[blank + d], tile[blank + d] := 0, blank += d
goal tile[home[t]] == t for t in home
heuristic manhattan = sum(abs(p[0] - home[tile[p]][0]) + abs(p[1] - home[tile[p]][1])
                          for p in Cell if tile[p] != 0)
"""
FIFTEEN = [[11, 9, 4, 15], [1, 3, 0, 12], [7, 5, 8, 6], [13, 2, 10, 14]]


def claim(outcome):
    return outcome.status, outcome.cost, bool(outcome.optimal_if)


def test_fewest_steps_are_not_called_optimal_when_costs_differ():
    problem = problem_of(GRAPH, road={(0, 2): 9, (0, 1): 1, (1, 2): 1}, h=[0, 0, 0])
    assert claim(solve(problem, "bfs")) == claim(solve(problem, "ids")) == (Status.SOLVED, 9, False)
    assert solve(problem, "bfs", "count").status is Status.UNKNOWN


def test_astar_reopens():
    road = {(0, 1): 1, (0, 2): 1, (1, 3): 1, (2, 3): 2, (3, 4): 3}
    outcome = solve(problem_of(GRAPH, road=road, h=[0, 4, 1, 0, 0]), "astar")
    assert claim(outcome) == (Status.SOLVED, 5, True)
    assert outcome.stats == {"expanded": 5, "generated": 6, "reopened": 1}


def test_auto_is_not_fooled_by_an_overestimate():
    text = FIELD + "operator fly pre x + y == 0 effect x := 59, y := 59 cost 500"
    problem = problem_of(text + " heuristic wrong = 999 if x == 1 else 0", n=60, target=(59, 59))
    assert claim(solve(problem, "astar")) == (Status.SOLVED, 500, True)
    assert claim(solve(problem, "astar", heuristic="none")) == (Status.OPTIMAL, 118, False)
    assert claim(solve(problem, "auto")) == (Status.OPTIMAL, 118, False)


def test_auto_proves_what_it_can_afford(monkeypatch, force):
    assert claim(solve(problem_of(SLIDING), "auto")) == (Status.OPTIMAL, 20, False)
    force("impatient")
    assert claim(solve(problem_of(SLIDING, start=FIFTEEN), "auto")) == (Status.OPTIMAL, 41, False)
    monkeypatch.setattr(consistency, "is_consistent", lambda *_: False)
    outcome = solve(problem_of(SLIDING, start=FIFTEEN), "auto")
    assert claim(outcome) == (Status.SOLVED, 41, True)
    assert outcome.solver == "astar" and 0 < outcome.bound < 41


def test_idastar_goes_on_when_the_states_are_too_many_to_remember(force):
    force("forgetful")
    assert claim(solve(problem_of(SLIDING, start=FIFTEEN), "idastar")) == (Status.OPTIMAL, 41, False)
    ring = "state x: 0..299 = 0 operator turn(d: {1, -1}) effect x := (x + d) % 300 cost 0 goal x < 0"
    assert solve(problem_of(ring), "idastar").status is Status.UNSOLVABLE


def test_a_guide_claims_nothing():
    problem = problem_of(FIELD + "guide far = -x - y")
    for algorithm in ("astar", "idastar", "greedy", "dfs"):
        assert claim(solve(problem, algorithm, heuristic="far")) == (Status.SOLVED, 10, False)


def test_auto_follows_warnsdorffs_rule():
    text = """
    const Square = product(0..7, 0..7)
    const Jump = {(r, c) for r in -2..2 for c in -2..2 if abs(r * c) == 2}
    state at: Square = (0, 0)
    state seen[s: Square]: bool = s == (0, 0)
    operator jump(j: Jump) pre at + j in Square and not seen[at + j] effect at += j, seen[at + j] := true
    goal all(seen)
    guide exits = count(at + j in Square and not seen[at + j] for j in Jump)
    """
    assert claim(solve(problem_of(text), "auto")) == (Status.OPTIMAL, 63, False)


def test_an_unknown_heuristic_gets_advice():
    with pytest.raises(UsageError, match="Did you mean `manhattan`"):
        srch.loads(SLIDING).solve("astar", heuristic="manhatan")


@pytest.mark.parametrize("algorithm", [name for name in SEARCHERS if name not in INCOMPLETE])
def test_a_space_full_of_cycles_is_proved_unsolvable(algorithm):
    assert solve(problem_of(FIELD, n=12, target=(12, 0)), algorithm).status is Status.UNSOLVABLE


@pytest.mark.parametrize("algorithm", ["bfs", "dfs", "ucs", "idastar", "bidirectional"])
def test_a_plan_of_100000_steps(algorithm):
    text = "state x: 0..100000 = 0 operator up effect x += 1 goal x == 100000 heuristic left = 100000 - x"
    assert solve(problem_of(text), algorithm).cost == 100_000


@pytest.mark.parametrize("algorithm", [name for name in SEARCHERS if name not in INCOMPLETE])
def test_costs_never_wrap(algorithm):
    dear = {(0, 1): 2**62, (1, 4): 2**62}
    with pytest.raises(ModelError, match="passes 64 bits"):
        solve(problem_of(GRAPH, road=dear, h=[0] * 5), algorithm)
    cheaper = dear | {(0, 2): 2**63 - 3, (2, 3): 1, (3, 4): 1}
    assert solve(problem_of(GRAPH, road=cheaper, h=[0] * 5), algorithm).cost == 2**63 - 1
    assert solve(problem_of(GRAPH, road=dear, h=[0] * 6), algorithm).status is Status.UNSOLVABLE


@pytest.mark.parametrize("speed", ["python", "native"])
@pytest.mark.parametrize(
    "line",
    [
        "pre 6 // (3 - x) > 0",
        "constraint 6 // (3 - x) > 0",
        "goal 6 // (3 - x) > 0",
        "guide g = 6 // (3 - x)",
    ],
)
def test_a_fault_is_an_error(line, speed):
    problem = problem_of(f"state x: 0..5 = 0 operator up effect x += 1 {line} goal x == 5")
    with pytest.raises(ModelError, match=r"x = [23]"):
        solve(problem, "greedy", speed=speed)


def test_counts_are_exact_past_64_bits():
    assert solve(problem_of(FIELD, n=41, target=(40, 40)), "bfs", "count").count == math.comb(80, 40)


def test_only_a_free_cycle_on_a_cheapest_plan_is_refused():
    aside = {(0, 1): 0, (1, 2): 0, (2, 1): 0, (0, 3): 1, (3, 3): 0}
    assert solve(problem_of(GRAPH, road=aside, h=[0] * 4), "ucs", "count").count == 1
    with pytest.raises(ModelError, match="endless"):
        solve(problem_of(GRAPH, road=aside | {(2, 3): 1}, h=[0] * 4), "ucs", "count")


def test_a_list_cut_short_is_unknown():
    outcome = solve(problem_of(FIELD, n=30, target=(29, 29)), "auto", "all", budget=Budget(0.2))
    assert outcome.status is Status.UNKNOWN and "time limit" in outcome.reason
    assert outcome.count == len(outcome.answers)


def test_limits_end_a_search_with_a_bound():
    problem = problem_of(HANOI, n=30)
    outcome = solve(problem, "ucs", budget=Budget(0.3))
    assert outcome.status is Status.UNKNOWN and "time limit" in outcome.reason
    outcome = solve(problem, "bfs", budget=Budget(60, Budget().peak_mb + 120))
    assert outcome.status is Status.UNKNOWN and "memory limit" in outcome.reason and outcome.bound > 0


@pytest.mark.parametrize("algorithm", ["bfs", "dfs", "ucs"])
def test_changing_speed_midway_changes_nothing(algorithm):
    problem = problem_of(HANOI, n=9)
    assert solve(problem, algorithm, speed="adaptive") == solve(problem, algorithm, speed="python")


def test_bidirectional_expands_less_or_says_why_not():
    problem = problem_of(FIELD.replace("= 0", "= 50"), n=101, target=(70, 70))
    assert solve(problem, "bidirectional").stats["expanded"] < 0.6 * solve(problem, "ucs").stats["expanded"]
    outcome = solve(
        problem_of("state x: 0..10**9 = 5 operator halve effect x := x // 2 goal x == 0"), "bidirectional"
    )
    assert outcome.status is Status.UNKNOWN and "`halve`" in outcome.reason


def test_bidirectional_with_no_goal_to_start_from():
    problem = problem_of("state x: 0..1 = 1  operator o pre false effect x := 0  goal 2 // x == 5 and x == 1")
    assert solve(problem, "bidirectional").status is Status.UNSOLVABLE


def test_many_operators_keep_their_order():
    road = {(a, (a * step + 1) % 1500): 1 for step in (7, 1, 11) for a in range(1500)}
    problem = problem_of(GRAPH, road=road, h=[0] * 1500)
    paths, queue = {0: []}, [0]
    for town in queue:
        for operator, (a, b) in enumerate(road):
            if a == town and b not in paths:
                paths[b] = [*paths[a], operator]
                queue.append(b)
    for speed in ("python", "native"):
        assert solve(problem, "bfs", speed=speed).answers[0].steps == paths[1499]


@pytest.mark.parametrize("speed", ["python", "native"])
def test_a_sum_of_5000_terms(speed):
    text = """
    state bit[0..4999]: bool = false
    operator set(i: {0, 77, 4999}) effect bit[i] := true
    goal sum((i + 1) * bit[i] for i in 0..4999) == 5078
    """
    assert solve(problem_of(text), "bfs", speed=speed).cost == 2


def test_explore():
    text = "state x: 0..4 = 0 operator add(d: 1..2) effect x += d goal x == 2"
    assert explore(problem_of(text), Budget()) == Exploration(5, 1, 1, 7, 2, 1, 2, [1, 2, 2], True, None)
    cut = explore(problem_of(HANOI, n=30), Budget(0.2))
    assert not cut.complete and "time limit" in cut.reason and sum(cut.layers) == cut.states
