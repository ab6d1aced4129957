"""Symmetry and stubborn sets against brute force. SRCH_SEEDS lengthens the run."""

import os
from collections import Counter, defaultdict
from itertools import permutations

import pytest

import srch
from random_models import planning_model
from random_models.state_space import distances
from random_models.symmetric import symmetric_model
from search.support import problem_of, solve
from srch.analysis.progress import least_cost
from srch.analysis.symmetry import find_symmetries
from srch.problem import build
from srch.problem.evaluator import Evaluator
from srch.problem.initial import initial_states
from srch.problem.outcome import Status
from srch.search.compiled.layout import Layout
from srch.search.compiled.problem import CompiledProblem
from srch.search.reductions.canonical import canonical_form
from srch.search.reductions.stubborn import stubborn_sets
from srch.system.budget import Budget

SEEDS = int(os.environ.get("SRCH_SEEDS", "18"))


def graph_of(problem):
    """The reachable states with their steps, and the goals among them, by the reference evaluator."""
    evaluator, steps, pending = Evaluator(problem), {}, list(initial_states(problem, lambda: None))
    while pending:
        if (state := pending.pop()) not in steps:
            steps[state] = list(evaluator.successors(state))
            pending += [after for _, after, _ in steps[state]]
    return steps, set(filter(evaluator.is_goal, steps))


def form_of(problem, **options):
    return canonical_form(problem, find_symmetries(problem, Budget(), **options), Layout(problem))


def classes(problem):
    return len(set(map(form_of(problem).of, graph_of(problem)[0])))


def models(seed):
    yield symmetric_model(seed)
    yield symmetric_model(seed, flawed=True)
    if not (model := planning_model(seed, ["plain", "puzzle", "indexed"][seed % 3])).fault:
        yield model


@pytest.mark.parametrize("seed", range(SEEDS))
def test_no_reduction_loses_a_cheapest_plan_from_any_state(seed, force):
    force("reduced", *["large"] * (seed % 4 == 3))
    for model in models(seed):
        problem = problem_of(model.text)
        steps, goals = graph_of(problem)
        assert len(steps) == model.states
        distance, evaluator = distances(steps, goals), Evaluator(problem)

        group = find_symmetries(problem, Budget())
        for symmetry in *group.swaps, *group.others:
            for state in list(steps)[::7]:
                image = symmetry.image(state)
                assert evaluator.is_goal(image) == (state in goals)
                expected = Counter((symmetry.image(after), cost) for _, after, cost in steps[state])
                assert Counter(step[1:] for step in evaluator.successors(image)) == expected

        if form := canonical_form(problem, group, Layout(problem)):
            merged = defaultdict(set)
            for state in steps:
                merged[form.of(state)].add(distance.get(state))
            assert all(len(each) == 1 for each in merged.values())

        compiled = CompiledProblem(problem, Budget())
        if sets := stubborn_sets(compiled):
            compiled.expand, sets.is_on, sets.window = sets.expand, 1, -1
            kept = {
                state: [(0, after, cost) for after, _, cost in compiled.successors(state)] for state in steps
            }
            assert distances(kept, goals) == distance

        best = min(
            (distance[each] for each in initial_states(problem, lambda: None) if each in distance),
            default=None,
        )
        assert best is None or least_cost(problem, Budget()) <= best


@pytest.mark.parametrize("seed", range(SEEDS))
def test_auto_finds_the_optimum_under_both_reductions(seed, force):
    force("reduced", *["derived"] * (seed % 3 == 0))
    for flawed in False, True:
        model = symmetric_model(seed, flawed)
        heuristic = {1: "lmcut", 3: "scp"}.get(seed % 6)
        outcome = solve(
            problem_of(model.text),
            "auto",
            heuristic=heuristic,
            speed="native" if seed % 12 == 2 else "python",
        )
        assert (outcome.status, outcome.cost) == (
            Status.OPTIMAL if model.solvable else Status.UNSOLVABLE,
            model.cost,
        )


PIECES = """
param n = 3
param size = 4
state at[i: 1..n]: 1..size = i
operator move(i: 1..n, to: 1..size) pre all(at[j] != to for j in 1..n) and to > at[i] - 2 effect at[i] := to
goal sum(at) == 7
"""
BOARD = """
const Cell = product(0..2, 0..2)
state on[Cell]: bool = true
operator press(p: Cell) effect on[q] := not on[q] for q in Cell if abs(p[0] - q[0]) + abs(p[1] - q[1]) <= 1
goal not on[p] for p in Cell
"""
PEGS = """
state on[1..3]: 0..3 = 0
operator move(d: 1..3, to: 0..3) pre on[e] != on[d] and on[e] != to for e in 1..d-1 effect on[d] := to
goal on[1] == on[2] and on[2] == on[3] and on[1] == 3
"""


# The boards are Burnside's count for a square. The towers are the partitions of 3 disks and the goal's peg.
@pytest.mark.parametrize(("text", "count"), [(PIECES, 4), (BOARD, 102), (PEGS, 15)])
def test_every_class_has_one_key(text, count):
    assert classes(problem_of(text)) == count


def test_a_read_that_a_test_rules_out_hides_no_symmetry():
    problem = problem_of("""
        state ball[t: 0..2, i: 0..1]: 0..2 = [[1, 2], [2, 1], [0, 0]][t][i]
        state height[t: 0..2]: 0..2 = [2, 2, 0][t]
        def top(t) = ball[t, height[t] - 1]
        operator pour(a: 0..2, b: (0..2) - {a})
            pre height[a] > 0 and height[b] < 2 and (height[b] == 0 or top(b) == top(a))
            effect ball[a, height[a] - 1] := 0, ball[b, height[b]] := top(a), height[a] -= 1, height[b] += 1
        goal ball[t, 1] == ball[t, 0] for t in 0..2
    """)
    assert find_symmetries(problem, Budget()).order == 6 * 2  # of the tubes, and of the colours


@pytest.mark.parametrize("values", ["0..5000", "-2**62..2**62", "0..40"])
def test_wide_things_are_sorted_across_words(values):
    text = f"""
    state x[1..4], y[1..4]: {values} = 0
    operator add(i: 1..4) pre x[i] < 10 and y[i] < 20 effect x[i] += 1, y[i] += 2
    operator drop(i: 1..4) pre x[i] > 0 and y[i] > 0 effect x[i] -= 1, y[i] -= 1
    goal x[i] == 3 for i in 1..4
    """
    form, rows = form_of(problem_of(text)), [(3, 1), (3, 7), (0, 9), (8, 2)]
    keys = {form.of(tuple(row[at] for at in (0, 1) for row in order)) for order in permutations(rows)}
    assert len(keys) == 1 and form.of((3, 3, 0, 8, 1, 7, 2, 9)) not in keys


def test_further_expressions_are_kept():
    problem = problem_of(PIECES)
    first, second, _ = problem.variables
    assert form_of(problem).of((1, 2, 3)) == form_of(problem).of((3, 2, 1))
    form = form_of(problem, kept=[first])
    assert form.of((1, 2, 3)) == form.of((1, 3, 2)) != form.of((3, 2, 1))
    assert form_of(problem, kept_of=lambda step: [build.const(step.arguments[0])]) is None
    assert form_of(problem, kept=[build.add(first, second)]).of((1, 2, 3)) != form.of((1, 3, 2))


def test_a_fault_that_only_one_thing_meets_tells_it_apart():
    text = """
    state x[0..1]: 0..2 = 0
    operator add(i: 0..1) pre i == 1 or 1 // (2 - x[i]) >= 0 effect x[i] += 1
    goal sum(x) == 5
    """
    assert form_of(problem_of(text)) is None


SWITCHES = """
param n = 11
state on[1..n]: 0..2 = 0
operator turn(i: 1..n, to: 1..2) pre on[i] == to - 1 effect on[i] := to cost 1 + i % 2
goal on[i] == 2 for i in 1..n
"""


def test_the_answer_says_what_was_used_and_other_runs_see_every_state(force):
    force("reduced", "python")
    model = srch.loads(PIECES.replace("== 7", "== 30"), {"n": 4, "size": 9})
    result, plain = model.solve(), model.solve("bfs")
    assert result.cost == plain.cost == 4 and result.stats["expanded"] < plain.stats["expanded"]
    assert result.as_dict()["reductions"][0].endswith("The symmetries exchange 4 parts of `at`.")
    assert plain.reductions is None
    assert model.solve(find="count").count == 24 * 24


def test_a_trace_shows_every_state_for_as_long_as_it_records(force):
    force("reduced", "impatient", "python")
    model = srch.loads(PIECES.replace("== 7", "== 30"), {"n": 4, "size": 9})
    result, plain = model.solve(trace=True), model.solve("bfs", trace=True)
    assert result.cost == 4 and result.reductions and result.trace.cut
    assert result.as_dict()["trace"] == plain.as_dict()["trace"]


def test_steps_that_commute_are_tried_in_one_order(force):
    force("reduced")
    outcome = solve(problem_of(SWITCHES), "auto", heuristic="none")
    assert outcome.cost == 34 and outcome.stats["expanded"] < 40 and "stubborn sets" in outcome.reductions[-1]
