"""What the orders and the counts mean, and how the solver takes wide numbers, limits and large tours."""

import pytest

from constraints.backtracking.support import AC3, FORWARD, PLAIN, gallery, grounded, solve
from srch.constraints.backtracking.inference import Inference
from srch.constraints.backtracking.run import BacktrackingRun
from srch.problem.evaluator import AssignmentJudge
from srch.problem.outcome import Options, Question, Status, ValueOrder, VariableOrder
from srch.system.budget import Budget

EACH_STRENGTH = pytest.mark.parametrize("variant", [PLAIN, FORWARD, AC3])


def backtrack(**options):
    return "backtrack", Options(**options)


def first(text, variant):
    return solve(grounded(text), variant).answers[0]


def test_eight_queens_takes_the_well_known_876_trials():
    outcome = solve(gallery("queens"), PLAIN)
    assert outcome.answers == [(1, 5, 8, 6, 3, 7, 2, 4)]
    assert [outcome.stats[name] for name in ("assignments", "backtracks", "pruned")] == [876, 105, 0]


def test_forward_checking_prunes_only_the_neighbours_of_an_assignment():
    chain = grounded("var x[1..4]: 0..1  constraint x[i] != x[i + 1] for i in 1..3")
    counts = [solve(chain, variant).stats for variant in (PLAIN, FORWARD, AC3)]
    assert [(each["assignments"], each["pruned"]) for each in counts] == [(6, 0), (4, 3), (1, 3)]


def test_any_condition_on_two_variables_is_made_arc_consistent():
    outcome = solve(grounded("var x, y: 1..9  constraint x * x + y * y * y == 57 + x % y - 1"))
    assert (outcome.answers, outcome.stats["assignments"]) == ([(7, 2)], 0)


def test_values_are_tried_as_declared():
    assert first("var x, y: {3, 1, 2}  constraint x != y", PLAIN) == (3, 1)


def test_the_most_constrained_variable_goes_first():
    text = "var x: 1..3  var y: 1..2  constraint x != y"
    assert first(text, PLAIN) == (1, 2)
    assert first(text, backtrack(variable_order=VariableOrder.MOST_CONSTRAINED)) == (2, 1)


def test_the_variable_of_highest_degree_goes_first():
    text = "var a, b, hub: 1..3  constraint a != hub and b != hub"
    assert first(text, PLAIN) == (1, 1, 2)
    assert first(text, backtrack(variable_order=VariableOrder.DEGREE)) == (2, 2, 1)


def test_the_least_constraining_value_goes_first():
    text = "var x, y: 1..4  constraint y <= x"
    assert first(text, FORWARD) == (1, 1)
    assert first(text, backtrack(value_order=ValueOrder.LEAST_CONSTRAINING)) == (4, 1)


@pytest.mark.parametrize("algorithm", ["backtrack", "ac3"])
@pytest.mark.parametrize(
    "board",
    [
        {"rows": 20, "columns": 20, "closed": False, "start": (7, 12)},
        {"rows": 5, "columns": 40, "closed": False},
        {"rows": 12, "columns": 14},
    ],
)
def test_warnsdorffs_rule_finds_a_tour_with_little_backtracking(algorithm, board):
    problem = gallery("knights_tour", **board)
    outcome = solve(problem, (algorithm, Options(variable_order=VariableOrder.MOST_CONSTRAINED)))
    assert outcome.status is Status.SOLVED
    AssignmentJudge(problem).replay(outcome.answers[0])
    assert outcome.stats["backtracks"] < 1000


def test_restarts_leave_the_search_complete():
    pigeons = grounded("var x[1..7]: 1..6  constraint x[i] != x[j] for i in 1..7 for j in 1..i - 1")
    outcome = solve(pigeons)
    assert outcome.status is Status.UNSOLVABLE
    assert outcome.stats["backtracks"] > solve(pigeons, question=Question.COUNT).stats["backtracks"]


@EACH_STRENGTH
@pytest.mark.parametrize("speed", ["python", "native"])
@pytest.mark.parametrize(
    ("text", "cost", "count"),
    [
        ("var x: 0..10**15  maximize x", 10**15, 1),
        ("var x, y: 0..10**12  constraint x + 2 * y <= 10**12 + 1  maximize y", 5 * 10**11, 2),
        ("var x: -(10**9)..10**9  constraint x * x == 999999937**2", None, 2),
        ("var x: -9 * 10**18..9 * 10**18  constraint x % 2**62 == 5  maximize x", 2**62 + 5, 1),
        ("var x: -150..150  var y: 0..3  constraint x != 10**17 * y", None, 1203),
    ],
)
def test_wide_numbers_are_exact(text, cost, count, speed, variant):
    outcome = solve(grounded(text), variant, Question.COUNT, speed)
    assert (outcome.reason, outcome.cost, outcome.count) == (None, cost, count)


@pytest.mark.parametrize("speed", ["python", "native"])
def test_a_limit_ends_a_propagation_that_would_take_years(speed):
    problem = grounded("var x, y, z: 0..10**17  constraint x < y and y < z and z < x")
    outcome = solve(problem, speed=speed, budget=Budget(seconds=0.4))
    assert (outcome.status, outcome.stats["assignments"]) == (Status.UNKNOWN, 0)
    assert "time limit" in outcome.reason


def test_an_interrupted_search_keeps_its_best_answer_and_a_bound():
    def interrupt(progress):
        budget.interrupted = "best" in progress

    budget = Budget(seconds=20, on_progress=interrupt)
    text = """var x[1..12]: 0..200
        constraint increasing(x) and alldifferent(x[j] - x[i] for j in 1..12 for i in 1..j - 1)
        minimize x[12]"""
    outcome = solve(grounded(text), speed="adaptive", budget=budget)
    assert (outcome.status, outcome.reason) == (Status.SOLVED, "Interrupted by Ctrl-C.")
    assert outcome.bound <= 85 <= outcome.cost == outcome.answers[0][-1]


def test_cached_machine_code_changes_nothing_even_when_damaged(tmp_path, monkeypatch):
    problem = gallery("queens")
    monkeypatch.setenv("SRCH_CACHE_DIR", str(tmp_path))
    cold, warm = (solve(problem, question=Question.ALL, speed="native") for _ in range(2))
    [entry] = tmp_path.glob("native-*")
    entry.write_bytes(entry.read_bytes()[:-40] + bytes(40))
    assert cold == warm == solve(problem, question=Question.ALL, speed="native")
    assert cold.count == 92


@pytest.mark.parametrize(("goal", "bound"), [("minimize sum(x) + 100", 112), ("maximize sum(x)", 132)])
def test_a_run_stopped_before_any_answer_has_a_bound(goal, bound):
    problem = grounded(
        f"var x[1..12]: 1..11  constraint x[a] != x[b] for (a, b) in subsets(1..12, 2)  {goal}"
    )
    run = BacktrackingRun(Inference.NONE, problem, Options(), Budget())
    assert not run.advance(1000)
    assert (run.outcome.answers, run.outcome.bound) == ([], bound)


def test_a_listing_is_watched_as_it_grows():
    problem, counts = grounded("var x[1..4]: 1..4  constraint alldifferent(x)"), []
    options = Options(Question.ALL, watch=lambda outcome: counts.append(len(outcome.answers)))
    BacktrackingRun(Inference.ARC_CONSISTENCY, problem, options, Budget()).advance()
    assert set(counts) >= set(range(1, 25))
