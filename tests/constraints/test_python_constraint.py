"""python-constraint against brute force, and at the edges of what the library takes."""

import sys

import pytest

from constraints.random_problems import Generator, brute_force, problem_of
from random_models import constraint_model
from srch.errors import Source
from srch.ground import ground
from srch.problem import build
from srch.problem.evaluator import AssignmentJudge
from srch.problem.outcome import Options, Question, Status
from srch.solvers import SOLVERS
from srch.syntax import parse
from srch.system.budget import Budget

pytestmark = pytest.mark.usefixtures("one_child")


def solve(text, question=Question.ONE, budget=None):
    problem = ground(parse(Source("test.srch", text)), {}, Budget())
    outcome = SOLVERS["python-constraint"].solve(problem, Options(question), budget or Budget())
    for answer in outcome.answers:
        assert AssignmentJudge(problem).replay(answer) == outcome.cost
    return problem, outcome


@pytest.mark.parametrize("make", [Generator.problem, Generator.problem_of_globals])
def test_random_problems_agree_with_brute_force(make):
    for seed in range(250):
        problem = make(Generator(seed))
        best, solutions = brute_force(problem)
        found = Status.SOLVED if best is None else Status.OPTIMAL
        for question in Question:
            outcome = SOLVERS["python-constraint"].solve(problem, Options(question), Budget())
            assert (outcome.status, outcome.cost) == (found if solutions else Status.UNSOLVABLE, best), seed
            assert outcome.count == (None if question is Question.ONE else len(solutions)), seed
            assert set(outcome.answers) <= set(solutions), seed
            assert question is not Question.ALL or sorted(outcome.answers) == solutions, seed


def test_computed_variables_change_no_answer(force):
    force("large")
    for seed in range(300):
        make = Generator(seed)
        equations = [build.equal(make.random.choice(make.variables), make.number(depth)) for depth in (0, 1)]
        problem = problem_of(make.variables, [*equations[seed % 2 :], *[make.condition(1)][: seed % 3]])
        solutions = brute_force(problem)[1]
        outcome = SOLVERS["python-constraint"].solve(problem, Options(Question.COUNT), Budget())
        assert outcome.count == len(solutions) and set(outcome.answers) <= set(solutions), seed


def test_random_models_agree_with_their_oracle():
    for seed in range(80):
        model = constraint_model(seed)
        problem, outcome = solve(model.text, Question.ALL)
        assert outcome.status is not Status.UNKNOWN, model.text
        assert outcome.count == len(set(outcome.answers)) == model.count, model.text
        assert (outcome.cost and problem.amount(outcome.cost)) == model.cost, model.text


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("var x[1..0]: 1..3", 1),
        ("var x: 1..0", 0),
        ("var x: 1..5000 constraint x * x == 2", 0),
        ("var a, b: -1..1 constraint a + b == 0", 3),
        ("var x, y: 0..2 constraint alldifferent([x, x + 1, y])", 4),
        ("var next[0..5]: -1..6 constraint circuit(next)", 120),
        ("var next[0..4], first: 0..4 constraint path(next, first)", 120),
        ("var q[1..8]: 1..8 constraint alldifferent(q[r] + d * r for r in 1..8) for d in -1..1", 92),
        ("var x[1..1500]: 0..1 constraint x[i] != x[i + 1] for i in 1..1499", 2),
        ("var x, y: 1..9 var z: -10**15..10**15 constraint z == 10**12 * x * y and z % 7 == 0", 17),
        ("var x: 0..1000 var y: 1..3 constraint x == 2 * y", 3),
        ("var x: 1..10**15 var y: 1..3 constraint y > 1", 2 * 10**15),
    ],
)
def test_counts(text, count):
    _, outcome = solve(text, Question.COUNT)
    assert (outcome.status, outcome.count) == (Status.SOLVED if count else Status.UNSOLVABLE, count)


def test_long_sums_are_pruned_by_their_bounds():
    _, outcome = solve("var x[1..60]: -1..0 constraint sum(x) == -1", Question.COUNT)
    assert outcome.count == 60 and outcome.stats["assignments"] < 5000


def test_a_domain_too_wide_to_list_is_unknown():
    _, outcome = solve("var x, y: 1..10**9 constraint x * y == 10**17 + 3")
    assert outcome.status is Status.UNKNOWN and "`x`" in outcome.reason


def test_a_limit_keeps_the_best_so_far():
    budget = Budget()
    budget.on_progress = lambda progress: setattr(budget, "interrupted", "best" in progress)
    text = "var x[1..30]: 1..30 constraint alldifferent(x) minimize sum(x[i] * x[i + 1] for i in 1..29)"
    _, outcome = solve(text, budget=budget)
    assert outcome.status is Status.SOLVED and outcome.answers and "Ctrl-C" in outcome.reason


@pytest.mark.parametrize("model", ["queens.srch", "hanoi.srch"])
def test_without_the_library_it_says_so(model, command, gallery, monkeypatch):
    monkeypatch.setitem(sys.modules, "constraint", None)
    ran = command("run", gallery / model, "-s", "python-constraint", "--count")
    assert ran.code == 3 and "`python-constraint2` is not installed" in ran.out
