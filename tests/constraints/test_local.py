"""Local search: its evaluator against the reference one, and its answers against brute force."""

import random
from importlib.resources import files

import pytest

from constraints.random_problems import Generator, brute_force, problem_of, variables_in
from random_models import constraint_model
from srch.constraints.local.anneal import Annealing
from srch.constraints.local.genetic import Genetic
from srch.constraints.local.min_conflicts import MinConflicts
from srch.constraints.local.moves import Moves
from srch.constraints.local.structure import structure_of
from srch.constraints.lowering import narrowed
from srch.errors import Source
from srch.ground import ground
from srch.native.chance import Chance
from srch.native.pace import PAUSED, Pacer
from srch.problem import build
from srch.problem.domain import INT_MAX, INT_MIN, Domain
from srch.problem.evaluator import AssignmentJudge, Program
from srch.problem.outcome import Options, Question, Status
from srch.solvers import SOLVERS
from srch.syntax import parse
from srch.system.budget import Budget
from srch.system.paths import forcing

every_algorithm = pytest.mark.parametrize("algorithm", ["min-conflicts", "anneal", "genetic"])

# Every kind of move and of operation.
MEDLEY = """
const km = {(a, b): (a * b * 7 + a + b) % 23 for a in 0..6 for b in 0..6}
var next[0..6], rank[0..6]: 0..6
var start[0..3]: 0..30
var big: -10**15..10**15
var hop[0..2]: 0..2
constraint circuit(next) and alldifferent(rank)
constraint no_overlap((start[t], t + 1) for t in 0..3) and start[0] + 2 <= start[2]
constraint big % 7 == 3 or circuit(hop)
constraint alldifferent([big, start[0], start[1]])
minimize sum(km[c, next[c]] + km[c, rank[c]] for c in 0..6) + max(start) + km[rank[0], rank[1]]
    + isqrt(abs(big)) // (1 + hop[0]) + start[hop[1]] * hop[2]
"""


def grounded(text):
    return ground(parse(Source("test.srch", text)), {}, Budget())


def gallery(name):
    return grounded((files("srch.models") / f"{name}.srch").read_text(encoding="utf-8"))


def solved(problem, algorithm, seed=0):
    """The outcome, once the judge has accepted it."""
    outcome = SOLVERS[algorithm].solve(problem, Options(seed=seed), Budget())
    assert outcome.status is (Status.SOLVED if outcome.answers else Status.UNKNOWN)
    assert outcome.answers or outcome.reason
    for answer in outcome.answers:
        assert AssignmentJudge(problem).replay(answer) == outcome.cost
    return outcome


def random_problems(count):
    for seed in range(count):
        yield Generator(seed).problem()
        yield Generator(seed).problem_of_globals()


@pytest.fixture
def in_python(force):
    force("python")


def test_the_incremental_score_agrees_with_the_evaluator_after_any_moves():
    pick = random.Random(1)
    for problem in [grounded(MEDLEY), *random_problems(400)]:
        structure = structure_of(narrowed(problem, lambda: None), lambda: None)
        if not structure.variables or build.FALSE in structure.system.conditions:
            continue
        moves = Moves(structure, Chance(0), lambda: None)
        current = moves.current
        decode = Program(structure.system.outputs, structure.variables)
        goal = problem.objective
        cost = build.scale(goal.expr, -1 if goal.maximize else 1) if goal else build.ZERO
        judge = Program([build.all_of(each.expr for each in problem.constraints), cost])
        for _ in range(10 * len(structure.variables)):
            moves.random(pick.randrange(len(structure.variables)))
            current.propagate()
            pick.choice([current.commit, current.undo])()
            state = decode(current.value)
            holds, objective = judge(state)
            assert (current.violation == 0) == (current.broken_count == 0)
            if current.violation == 0:
                assert holds and current.value[current.objective] == objective
            elif structure.variables == structure.free and set(structure.free) == set(
                structure.system.outputs
            ):
                assert not holds


@every_algorithm
def test_small_problems_are_solved_to_the_optimum(algorithm, in_python):
    for problem in random_problems(40):
        best, solutions = brute_force(problem)
        if solutions and all(var.domain.size < 100 for var in problem.variables):
            outcome = solved(problem, algorithm)
            assert outcome.answers[0] in solutions and outcome.cost == best


@every_algorithm
def test_random_models_get_no_wrong_answer(algorithm, in_python, force):
    force("impatient")
    solvable = found = 0
    for seed in range(30):
        model = constraint_model(seed)
        problem = grounded(model.text)
        is_found = any(solved(problem, algorithm, attempt).answers for attempt in range(20))
        assert model.solvable or not is_found, model.text
        solvable += model.solvable
        found += is_found
    assert found >= 0.95 * solvable


@pytest.mark.parametrize("method", [MinConflicts, Annealing, Genetic])
def test_both_speeds_give_the_same_outcome(method):
    structure = structure_of(narrowed(grounded(MEDLEY), lambda: None), lambda: None)
    outcomes = []
    for each in "python", "native":
        search = method(structure, 5, lambda: None)
        search.patience = 400
        with forcing(each):
            pacer = Pacer(search.step, Budget(), 0, keep=True)
        while not search.is_over():
            if pacer.slice() != PAUSED:
                search.next_phase()
        assert search.least_violation == 0
        outcomes.append((search.best.tolist(), search.stats()))
    assert outcomes[0] == outcomes[1]


@every_algorithm
@pytest.mark.parametrize("name", ["queens", "map_colouring", "knights_tour", "send_more"])
def test_puzzles_are_solved(algorithm, name):
    assert solved(gallery(name), algorithm).answers


@every_algorithm
@pytest.mark.parametrize(("name", "optimum"), [("salesman", 32), ("job_shop", 11)])
def test_small_optima_are_reached(algorithm, name, optimum):
    assert solved(gallery(name), algorithm).cost == optimum


@every_algorithm
@pytest.mark.parametrize(("objective", "best"), [("minimize max(x)", 2), ("maximize 3 * min(x)", 3 * 98)])
def test_a_bottleneck_objective_is_followed_across_its_plateaus(algorithm, objective, best):
    ring = "var x[0..20]: 0..100 constraint x[i] != x[(i + 1) % 21] for i in 0..20 "
    assert solved(grounded(ring + objective), algorithm).cost == best


@every_algorithm
def test_tasks_are_packed_around_a_fixed_one(algorithm):
    text = """var start[1..12], finish: 0..1000
    constraint cumulative([(2, 2, 3)] + [(start[t], 2, 1) for t in 1..12], 3)
    constraint start[t] + 2 <= finish for t in 1..12
    minimize finish"""
    assert solved(grounded(text), algorithm).cost == 10


@every_algorithm
def test_the_widest_domains_are_searched(algorithm):
    x, y = variables_in(*[Domain.between(INT_MIN, INT_MAX)] * 2)
    problem = problem_of(
        [x, y], [build.less(x, y), build.between(build.quotient(y, build.const(3)), -99, -99)]
    )
    assert solved(problem, algorithm).answers


@every_algorithm
def test_it_proves_nothing_and_does_not_count(algorithm):
    pigeons = grounded("var hole[1..3]: 1..2 constraint alldifferent(hole)")
    assert "cannot prove" in solved(pigeons, algorithm).reason
    outcome = SOLVERS[algorithm].solve(gallery("queens"), Options(Question.COUNT), Budget())
    assert outcome.status is Status.UNKNOWN and "cannot count" in outcome.reason


def test_seeds_differ():
    assert len({solved(gallery("queens"), "min-conflicts", seed).answers[0] for seed in range(5)}) > 1


def test_a_limit_keeps_the_best_so_far():
    problem, budget = grounded(MEDLEY), Budget()
    options = Options(watch=lambda so_far: setattr(budget, "interrupted", bool(so_far.answers)))
    outcome = SOLVERS["anneal"].solve(problem, options, budget)
    assert outcome.status is Status.SOLVED and "Ctrl-C" in outcome.reason
    assert AssignmentJudge(problem).replay(outcome.answers[0]) == outcome.cost


@pytest.mark.parametrize("algorithm", ["min-conflicts", "anneal", "genetic"])
def test_a_hint_is_the_first_assignment(algorithm):
    problem = grounded("""
        var next[1..6]: 1..6  var rank[1..4]: 1..5  var x: 0..99
        constraint circuit(next) and alldifferent(rank) and x >= rank[1]
    """)
    hint = (3, 6, 5, 1, 2, 4, 5, 1, 4, 2, 77)
    assert SOLVERS[algorithm].solve(problem, Options(hint=hint), Budget()).answers == [hint]
