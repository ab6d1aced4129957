"""CP-SAT against brute force, and at the edges of what it can do."""

import subprocess
import sys
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path

import psutil
import pytest

import srch
from constraints.random_problems import Generator, assert_answers, problem_of, variables_in
from srch.constraints import cpsat
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.evaluator import AssignmentJudge
from srch.problem.globals.distinct import all_different
from srch.problem.globals.resources import cumulative
from srch.problem.globals.tours import path
from srch.problem.outcome import Options, Question, Status
from srch.problem.rewrite import without_globals
from srch.solvers import SOLVERS
from srch.system.budget import Budget
from srch.system.worker import WorkerProcess

span = Domain.between
const = build.const


def solve(problem, question=Question.ONE, budget=None, **options):
    return SOLVERS["cpsat"].solve(problem, Options(question, **options), budget or Budget())


def assert_agrees(problem, note=None):
    assert_answers(problem, lambda question: solve(problem, question, threads=1), note)


def golomb_ruler(marks):
    """Easy to satisfy, and far too hard to prove optimal."""
    xs = variables_in(*[span(0, marks**3)] * marks)
    gaps = [build.subtract(b, a) for a, b in combinations(xs, 2)]
    return problem_of(xs, [*map(build.less, xs, xs[1:]), all_different(gaps)], xs[-1])


def permutations_of(size):
    xs = variables_in(*[span(0, size - 1)] * size)
    return problem_of(xs, [all_different(xs)])


def until(key, action):
    """A budget on which `action` is taken once progress mentions `key`."""
    budget = Budget(seconds=60, on_progress=lambda progress: key in progress and action(budget))
    return budget


def interrupt(budget):
    budget.interrupted = True


def test_random_problems_agree_with_brute_force(one_child):
    for seed in range(500):
        assert_agrees(Generator(seed).problem(), seed)


def test_random_globals_agree_with_brute_force(one_child):
    for seed in range(300):
        assert_agrees(Generator(seed).problem_of_globals(), seed)


def test_decompositions_have_the_solutions_of_their_globals(one_child):
    for seed in range(100):
        problem = Generator(seed).problem_of_globals()
        plain = problem_of(problem.variables, without_globals([each.expr for each in problem.constraints]))
        assert_answers(replace(problem, objective=None), partial(solve, plain, threads=1), seed)


def test_an_absent_task_may_demand_more_than_the_capacity(one_child):
    a, b, demand = xs = variables_in(span(0, 3), span(0, 3), span(0, 2))
    fits = cumulative(const(0), [(a, const(3), demand), (b, const(1), const(3))])
    assert solve(problem_of(xs, [build.implies(build.equal(a, b), fits)]), Question.COUNT).count == 36


def test_optimal_solutions_under_a_guarded_path_are_counted_once():
    xs = variables_in(span(0, 3), span(0, 2), span(0, 3), span(0, 3))
    walk = path(build.maximum((xs[1], xs[0])), xs)
    problem = problem_of(xs, [build.any_of((build.between(xs[2], 2, 3), walk))], const(-1))
    assert solve(problem, Question.COUNT).count == 96


def test_a_task_of_length_zero_may_lie_inside_another():
    start, length = xs = variables_in(span(1, 2), span(0, 1))
    tasks = [(const(0), const(5), build.ONE), (start, length, build.ONE)]
    outcome = solve(problem_of(xs, [cumulative(build.ONE, tasks)]), Question.ALL)
    assert sorted(outcome.answers) == [(1, 0), (2, 0)]


def test_no_variables(one_child):
    assert_agrees(problem_of([], []))
    assert_agrees(problem_of([], [build.FALSE]))
    assert_agrees(problem_of([], [], const(7)))


def test_counting_takes_one_worker_whatever_is_asked():
    assert solve(permutations_of(5), Question.COUNT, threads=4).count == 120


def test_unread_variables_multiply_the_count_without_being_listed():
    xs = variables_in(span(-(2**63), 2**63 - 1), span(0, 10**12), span(0, 2), span(0, 2))
    problem = problem_of(xs, [build.less(xs[1], const(10**9)), build.less(xs[2], xs[3])])
    assert solve(problem, Question.COUNT).count == 2**64 * 10**9 * 3


@pytest.mark.parametrize("origin", [2**62, 2**63 - 10, -(2**63)])
def test_narrow_domains_far_from_zero(one_child, origin):
    *far, at = xs = variables_in(*[span(origin, origin + 3)] * 3, span(0, 2))
    conditions = [all_different(far), build.less(build.minimum(far), build.element(at, far))]
    assert_agrees(problem_of(xs, conditions, build.maximum(far[:2])))


def test_costs_that_floats_cannot_tell_apart(one_child):
    x, y = xs = variables_in(span(0, 1), span(0, 9))
    objective = build.linear([(2**58, x), (1, y)])
    assert_agrees(problem_of(xs, [build.unequal(x, y)], objective, maximize=True))


@pytest.mark.parametrize("largest", [2**62 - 1, 2**63 - 1])
def test_too_wide_is_unknown(largest):
    xs = variables_in(*[span(0, largest)] * 4)
    outcome = solve(problem_of(xs, list(map(build.less, xs, xs[1:]))))
    assert outcome.status is Status.UNKNOWN
    assert "too large for CP-SAT" in outcome.reason


def test_no_proof_is_claimed_where_cpsat_overflows():
    x, y = xs = variables_in(span(-150, 150), span(0, 3))
    conditions = [build.unequal(x, build.scale(y, 10**17))]
    assert solve(problem_of(xs, conditions)).status is Status.SOLVED
    counted = solve(problem_of(xs, conditions), Question.COUNT)
    assert counted.status is Status.UNKNOWN
    assert counted.count <= 1203
    best = solve(problem_of(xs, conditions, x))
    assert (best.status, best.bound) == (Status.SOLVED, None)
    assert "too large for CP-SAT" in best.reason


@pytest.mark.parametrize("unit", ["1", "0.000000001"])
def test_a_conditional_sum_past_32_bits_keeps_its_condition(unit):
    model = srch.loads(
        f"""const weight = [6123097669, 9309244369, 9178480311, -989969573]
        var x[0..3]: 0..1  var n: 0..5  var light: 0..1
        const unit = {unit}
        def load() = unit * (sum(weight[i] * x[i] for i in 0..3) + 2321884509 * n)
        constraint (load() <= unit * 5975683954) == (light == 1)
        minimize 5 * x[0] + 6 * x[1] + 9 * x[2] + 7 * x[3] - 3 * n + 18 * light"""
    )
    for find in "one", "count":
        result = model.solve("cpsat", find=find)
        assert (result.status, result.cost) == (Status.OPTIMAL, -15)


def test_a_capacity_whose_product_with_time_passes_64_bits():
    model = srch.loads(
        """var a: {0, 4, 7}  var b: {0, 4, 9}  var c: {0, 1, 4, 9}  var d: {0, 1, 4, 10}
        constraint cumulative([(a, 4 if b == 9 else 0, 520504556435699696), (b, 4, 455911155118152564),
                               (c, 2, 1005516157763291), (d, 1, 425205796686477523)], 945710353122177219)
        constraint d - c >= -4
        maximize max(a + 4, b + 4, c + 2, d + 1)"""
    )
    assert "too large for CP-SAT" in model.solve("cpsat").reason
    result = model.solve(find="count")
    assert (result.status, result.cost, result.count) == (Status.OPTIMAL, 13, 22)


def test_an_overflow_in_presolve_is_no_internal_error():
    model = srch.loads(
        """var x: {-2**61, 2**31, -1} var y: {6, 7, 2, -3} var b[0..3]: {-2**53, -1048575}
        constraint x <= y
        constraint regular(b, {(0, 0): 1}, 0, {1}) implies [x > -2**53, y >= x][y + x]"""
    )
    assert "too large for CP-SAT" in model.solve("cpsat", threads=1).reason
    assert model.solve(find="count").count == 112


def test_comparisons_bound_domains_that_would_be_too_wide():
    x, y, z = xs = variables_in(span(0, 2**62), span(0, 2**61), span(-(2**62), 2**62))
    conditions = [
        build.equal(build.linear([(1, x), (2, y)]), const(10)),
        build.less(z, x),
        build.at_most(y, z),
    ]
    expected = [(10 - 2 * b, b, c) for b in range(6) for c in range(b, 10 - 2 * b)]
    assert sorted(solve(problem_of(xs, conditions), Question.ALL).answers) == sorted(expected)


def test_wide_domains_are_never_listed():
    x, y = xs = variables_in(span(0, 10**15), span(-(10**15), 0))
    conditions = [
        build.equal(build.lookup(build.table({10**14: 3, 5: 4}, 0), [x]), const(3)),
        build.equal(build.quotient(y, const(-7)), x),
        build.equal(build.remainder(y, const(-7)), const(-2)),
    ]
    assert solve(problem_of(xs, conditions), Question.ALL).answers == [(10**14, -7 * 10**14 - 2)]


def test_ctrl_c_gives_the_best_so_far_and_a_bound():
    problem = golomb_ruler(13)
    outcome = solve(problem, budget=until("best", interrupt))
    assert (outcome.status, outcome.reason) == (Status.SOLVED, "Interrupted by Ctrl-C.")
    assert AssignmentJudge(problem).replay(outcome.answers[0]) == outcome.cost
    assert outcome.bound <= 106 <= outcome.cost


def test_a_search_stopped_before_any_solution_gives_its_counts(monkeypatch):
    monkeypatch.setattr(cpsat, "_STOPPING_SECONDS", 60)
    ruler = golomb_ruler(13)
    too_short = build.at_most(ruler.variables[-1], const(105))
    problem = problem_of(
        ruler.variables, [*(c.expr for c in ruler.constraints), too_short], ruler.variables[-1]
    )
    others, readings = set(psutil.Process().children()), []

    def interrupt_after_some_work(budget):
        """The first bound comes as presolve ends, and the search starts then."""
        readings.append(sum(child.cpu_times().user for child in set(psutil.Process().children()) - others))
        budget.interrupted = readings[-1] > readings[0] + 0.5

    budget = until("bound", interrupt_after_some_work)
    outcome = solve(problem, budget=budget, threads=1)
    assert (outcome.status, outcome.reason) == (Status.UNKNOWN, "Interrupted by Ctrl-C.")
    assert outcome.stats["branches"] > 0
    assert outcome.bound > 0


def test_solutions_that_are_unread_when_a_limit_comes_are_kept(monkeypatch):
    """The limit comes before the first read, once the child has sent a solution."""
    send, budget = WorkerProcess.send, Budget()

    def send_and_dawdle(child, message):
        send(child, message)
        if message != cpsat.STOP:
            while not (update := child.receive()).solutions:
                pass
            child._inbox.put(update)
            budget.interrupted = True

    monkeypatch.setattr(WorkerProcess, "send", send_and_dawdle)
    monkeypatch.setattr(cpsat, "_STOPPING_SECONDS", 60)
    outcome = solve(golomb_ruler(13), budget=budget, threads=1)
    assert (outcome.status, outcome.stop) == (Status.SOLVED, "interrupt")


def test_a_count_cut_short_is_unknown():
    outcome = solve(permutations_of(14), Question.ALL, until("solutions", interrupt))
    assert outcome.status is Status.UNKNOWN
    assert 0 < outcome.count == len(set(outcome.answers))


def test_no_time_at_all():
    outcome = solve(permutations_of(5), budget=Budget(seconds=0))
    assert (outcome.status, outcome.answers) == (Status.UNKNOWN, [])
    assert "time limit" in outcome.reason


def test_a_crash_keeps_the_best_so_far():
    others = set(psutil.Process().children())

    def crash(budget):
        for process in set(psutil.Process().children()) - others:
            process.kill()

    outcome = solve(golomb_ruler(13), budget=until("best", crash))
    assert outcome.status is Status.SOLVED
    assert "ended unexpectedly" in outcome.reason


def test_the_parent_never_imports_ortools():
    script = (
        "import sys; from constraints.test_cpsat import *;"
        "print(solve(permutations_of(3)).status, 'ortools' in sys.modules)"
    )
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[1], capture_output=True
    )
    assert result.stdout.split() == [b"solved", b"False"]
