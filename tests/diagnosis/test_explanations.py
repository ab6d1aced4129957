"""Every claim of an explanation is checked by brute force, and the classic cases stay short."""

import os
import random
from collections import Counter
from dataclasses import replace
from itertools import islice, product

import pytest

import srch
from random_models import constraint_model, planning_model
from srch.analysis.effort import Effort
from srch.analysis.obstacles import find_obstacle
from srch.constraints.totals import find_total
from srch.diagnosis.kinds import explain
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.evaluator import Evaluator, Program, evaluate
from srch.problem.expr import Global, Var
from srch.problem.globals.distinct import all_different
from srch.problem.globals.resources import cumulative
from srch.problem.globals.tours import circuit, path
from srch.problem.initial import initial_states
from srch.problem.problem import Condition, Problem, Requirement

SEEDS = int(os.environ.get("SRCH_SEEDS", 100))


def candidates(problem):
    first = getattr(problem, "first", [None] * len(problem.variables))
    return product(
        *(var.domain if first[var.index] is None else [first[var.index]] for var in problem.variables)
    )


def satisfiable(problem, conditions):
    program = Program([each.expr for each in conditions])
    return any(0 not in program(state) for state in candidates(problem))


def assert_minimal_conflict(problem, reasons):
    conflict = reasons.conflict
    assert reasons.is_minimal
    assert not satisfiable(problem, conflict)
    for at in range(len(conflict)):
        assert satisfiable(problem, conflict[:at] + conflict[at + 1 :])


def assert_smallest_repair(problem, repair):
    program = Program([each.expr for each in problem.constraints])

    def broken(state):
        return [each for each, holds in zip(problem.constraints, program(state), strict=True) if not holds]

    assert broken(repair.solution) == repair.dropped
    assert repair.is_smallest
    ways = map(broken, candidates(problem))
    allowed = [way for way in ways if not any(each.fault or isinstance(each.expr, Global) for each in way)]
    assert len(repair.dropped) == min(map(len, allowed))


@pytest.mark.parametrize(("paths", "seeds"), [((), SEEDS), (("large",), SEEDS // 5)])
def test_conflicts_of_random_models_are_minimal_and_repairs_smallest(one_child, force, paths, seeds):
    sizes, repairs = Counter(), 0
    force(*paths)
    for seed in range(seeds):
        model = constraint_model(seed)
        problem = srch.loads(model.text).problem
        span = srch.errors.Span(srch.Source("", "x"), 0, 1)
        # Pinning variables one by one makes any model unsolvable, most often by several lines together.
        rng, conditions = random.Random(seed), problem.unbroken()
        for var in rng.choices(problem.variables, k=30 if problem.variables else 0):
            if not satisfiable(problem, conditions):
                break
            value = rng.choice(list(islice(var.domain, 6)))
            conditions.append(
                Condition(build.between(var, value, value), span, "pin", (("n", len(conditions)),))
            )
        if satisfiable(problem, conditions):
            continue
        problem = replace(problem, constraints=tuple(conditions))
        reasons = explain(problem, srch.Budget())
        assert_minimal_conflict(problem, reasons)
        sizes[min(3, len(reasons.conflict))] += 1
        if reasons.repair:
            assert_smallest_repair(problem, reasons.repair)
            repairs += 1
    assert len(sizes) > 1 and repairs > sizes.total() / 3


def test_an_argument_from_totals_is_only_found_in_what_cannot_hold(one_child):
    found = 0
    for seed in range(SEEDS):
        rng = random.Random(seed)

        def total(rng=rng):
            terms = [f"(x[{rng.randint(1, 4)}] == {rng.randint(0, 2)})" for _ in range(3)]
            terms += [f"x[{rng.randint(1, 4)}]", "y", "x[1] * y"]
            return " + ".join(f"{rng.choice([1, 1, 2, -1, 0.5])} * {each}" for each in rng.sample(terms, 3))

        lines = [
            f"constraint {total()} {rng.choice(['<=', '>=', '<', '>', '=='])} {rng.choice([1, 2, 2.5, 'y'])}"
            for _ in range(4)
        ]
        lines.append(f"constraint x[{rng.randint(1, 4)}] != {rng.randint(0, 2)}")
        problem = srch.loads("\n".join(["var x[1..4]: 0..2", "var y: -1..2", *lines])).problem
        if argument := find_total(problem.constraints, srch.Budget()):
            assert not satisfiable(problem, argument.conditions), seed
            found += 1
    assert found > SEEDS / 20


WARD = """
param people = 9
param away = 0
const length = {"early": 8, "night": 8, "-": 0}
var shift[1..people, 1..14]: keys(length)
constraint cover: count(shift[p, d] == s for p in 1..people) >= 3 for d in 1..14 for s in ["early", "night"]
constraint rest: not (shift[p, d] == "night" and shift[p, d + 1] == "early") for p in 1..people for d in 1..13
constraint hours: sum(length[shift[p, d]] for d in 1..14) <= 84 for p in 1..people
constraint course: shift[p, 5] == "-" for p in 1..away
"""


def test_a_few_culprits_are_found_among_many_cases(one_child):
    why = srch.loads(WARD, {"away": 4}).solve(explain=True).explanation
    assert Counter(each.name for each in why.conflict) == {"cover": 2, "course": 4}
    assert why.minimal and why.repair.smallest
    assert "`cover` needs at least 6, but with `course` and the domains at most 5" in why.proof
    [dropped] = why.repair.dropped
    away = [why.repair.solution["shift"][p, 5] == "-" for p in range(1, 5)]
    assert all(away) == (dropped.name == "cover")


def test_a_total_is_given_in_numbers(command, write, one_child):
    out = command("run", write(WARD), "-p", "people=8").out
    assert "`cover` needs at least 84, but `hours` allows at most 80 (in the units of `cover`)" in out
    assert "in 28 cases" in out and "rest" not in out and "may not be needed" not in out


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        (
            "const kg = [4.5, 6, 7.5, 5, 3]\nvar bin[0..4]: 1..2\n"
            "constraint fits: sum(kg[i] for i in 0..4 if bin[i] == b) <= 12.5 for b in 1..2",
            ["`fits` allows at most 25, but with the domains at least 26 must be used", "(by 1)"],
        ),
        (
            "var start[1..3]: 0..20\nconstraint no_overlap((start[i], 4) for i in 1..3)\n"
            "constraint deadline: max(start) + 4 <= 10",
            ["drop this case, or move its bound", "(by 2)", "--relax deadline"],
        ),
        (
            "var at[0..9]: 0..99\nvar due: 3..5\nvar before: 0..9\n"
            "constraint late: before == i implies due >= at[i] + 10 + i for i in 0..9 for j in [7]",
            ["in 10 cases, all with j = 7", "`due` is at least 3 and at most 5, while"],
        ),
    ],
)
def test_it_says_how_far_a_bound_must_move(command, write, one_child, text, phrases):
    out = command("run", write(text)).out
    assert [phrase for phrase in phrases if phrase not in out] == []


def test_no_repair_is_offered_where_part_of_a_line_was_never_read():
    why = (
        srch.loads("var x[1..3]: 0..2\nconstraint x[i] > 5 - i for i in 1..3").solve(explain=True).explanation
    )
    assert why.repair is None or len(why.repair.dropped) == 3


def reachable(problem):
    evaluator = Evaluator(problem)
    states, applied = list(initial_states(problem, lambda: None)), set()
    seen = set(states)
    for state in states:
        for operator, after, _ in evaluator.successors(state):
            applied.add(problem.operators[operator].name)
            if after not in seen:
                seen.add(after)
                states.append(after)
    return states, applied


def stopper(problem, operator, state):
    changes = {var.index: evaluate(expr, state) for var, expr in operator.next_values().items()}
    after = [changes.get(at, value) for at, value in enumerate(state)]
    checks = [(each, state) for each in operator.preconditions + operator.domain_checks]
    checks += [(each, after) for each in problem.constraints.conditions]
    return next((each for each, where in checks if not evaluate(each.expr, where)), None)


def refusals(problem, states):
    stops = [
        (operator, stopper(problem, operator, state))
        for operator, state in product(problem.operators, states)
    ]
    return Counter(stop.span for operator, stop in stops if stop and stop not in operator.preconditions)


def test_claims_about_random_planning_models_are_true():
    claims = Counter()
    for seed in range(SEEDS):
        model = planning_model(seed)
        if model.fault or len(model.steps) > 60:
            continue
        problem = srch.loads(model.text).problem
        states, applied = reachable(problem)

        def met(goals, states=states):
            return any(all(evaluate(goal.expr, state) for goal in goals) for state in states)

        rng, goals = random.Random(seed), list(problem.goal.conditions)
        for var in rng.choices(problem.variables, k=10 if goals and problem.variables else 0):
            value = rng.choice(list(islice(var.domain, 6)))
            goals += [Condition(build.between(var, value, value), goals[0].span)] * met(goals)
        if met(goals):
            continue
        problem = replace(problem, goal=Requirement(tuple(goals)))
        why = explain(problem, srch.Budget())
        assert (why.states, why.saw_all, why.stopped) == (len(model.steps), True, None), seed
        if not states:
            assert_minimal_conflict(problem, why)
            continue
        assert why.never_met == [goal for goal in goals if not met([goal])]
        together = why.never_together
        assert why.never_met or together
        assert not together or not met(together)
        assert all(met(together[:at] + together[at + 1 :]) for at in range(len(together)))
        last = [why.nearest.initial, *(state for state, _ in Evaluator(problem).walk(why.nearest))][-1]
        assert Evaluator(problem).is_initial(why.nearest.initial)
        assert why.missed == [goal for goal in goals if not evaluate(goal.expr, last)]
        assert {each.name for each in why.idle} == {each.name for each in problem.schemas} - applied
        for idle in (each for each in why.idle if each.is_constant and each.stopper):
            assert idle.stopper.expr is build.FALSE
        for idle in (each for each in why.idle if not each.is_constant):
            own = [operator for operator in problem.operators if operator.name == idle.name]
            assert idle.stopper.span in {stopper(problem, *pair).span for pair in product(own, states)}
        assert why.examined == len(states)
        assert {each.condition.span: each.steps for each in why.blocks} == refusals(problem, states)
        claims.update(together=bool(together), idle=bool(why.idle), blocks=bool(why.blocks))
    assert len(+claims) == 3


def test_an_obstacle_is_only_found_in_what_cannot_hold():
    found = Counter()
    for seed in range(3 * SEEDS):
        rng = random.Random(seed)
        size = rng.randint(3, 5)
        xs = [Var(at, f"x{at}", Domain.of(rng.sample(range(size), rng.randint(1, 3)))) for at in range(size)]
        tasks = [(x, build.const(rng.randint(0, 3)), build.const(rng.randint(1, 2))) for x in xs]
        problem = Problem(tuple(xs), (), 0, list)
        for kind, expr in {
            "distinct": all_different(xs),
            "circuit": circuit(xs),
            "path": path(build.const(rng.randrange(size)), xs),
            "load": cumulative(build.const(2), tasks),
        }.items():
            if find_obstacle(problem, [expr], Effort(10**6, srch.Budget().check)):
                assert not satisfiable(problem, [Condition(expr, None)]), (seed, kind)
                found[kind] += 1
    assert len(found) == 4


CLASSICS = [
    (
        "missionaries",
        ["n=4"],
        ["None of the 11 reachable states", "4M 0C", "hold:\n  9 steps would break right_safe"],
    ),
    (
        "sudoku",
        ["box=2", 'puzzle="1..1............"'],
        ["p = (0, 0); p = (0, 3)", "for r = 0", "only 1 value (1)"],
    ),
    ("knights_tour", ["rows=5", "columns=5"], ["13 of one colour and 12 of another"]),
    ("knights_tour", ["rows=31", "columns=31"], ["481 of one colour and 480 of another"]),
    ("knights_tour", ["rows=5", "columns=5", "closed=false", "start=(0, 1)"], ["the commoner colour"]),
    ("knights_tour", ["leap=(1, 3)"], ["no way leads from (0, 0) to (0, 1)"]),
    ("knights_tour", ["rows=3", "columns=3"], ["the domain of next[1, 1] is empty"]),
    ("queens", ["n=3"], ["These 3 constraints", "columns", "rising", "falling"]),
    ("maze", ['maze="S.#.\\n..#T"'], ["None of the 4 reachable states", ". @ # T"]),
    ("sokoban", ['level="#####\\n#$ .#\\n# @ #\\n#####"'], ["for p = (1, 3)", "push, stopped by"]),
    ("sliding", ["start=[[2,1,3],[4,5,6],[7,8,0]]"], ["wrong parity", "p = (0, 0); p = (0, 1)"]),
    ("job_shop", ["horizon=8"], ["for m = 1", "need 10 units of work, and there is room for 8"]),
]


@pytest.mark.parametrize(("name", "params", "phrases"), CLASSICS)
def test_classic_cases_are_short(command, gallery, name, params, phrases):
    ran = command("run", gallery / f"{name}.srch", *(f"-p{each}" for each in params))
    assert ran.code == 1
    assert [phrase for phrase in phrases if phrase not in ran.out] == []
    assert len(ran.out.partition("There is then this answer")[0].splitlines()) <= 15


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("var x[1..3]: 0..9\nconstraint sum(x) == 30", "`sum(x)` is at least 0 and at most 27."),
        ("var x[1..4]: 1..3\nconstraint alldifferent(x)", "4 variables must differ but share only 3 values"),
        ("var x[1..2]: 0..1\nconstraint v > 0 for v in x\nconstraint x[2] < 1", "for v = x[2]"),
        ("var i: 0..3\nconstraint [5, 6][i] > 5\nconstraint i < 1", "These 2 constraints cannot hold"),
        ("state x: 0..3 = 0\nconstraint up: x > 0\ngoal x == 1", "no initial state. This rules"),
        (
            "state x: 0..3 = 0\noperator f(i: 1..2)\npre i > 2\neffect x := i\ngoal x == 1",
            "removed before the search by line 3",
        ),
        ("state x: 0..1 = 0\noperator f effect x := 1\ngoal x == 1\ngoal x == 0", "these goals together"),
    ],
)
def test_each_kind_of_reason(command, write, text, phrase):
    assert phrase in command("run", write(text)).out
    assert command("run", write(text), "--json").json["explanation"]


@pytest.mark.parametrize("solver", ["dfs", "backtrack"])
def test_any_solver_gets_it_and_it_can_be_turned_off(command, gallery, solver):
    line = ["run", gallery / "queens.srch", "-p", "n=3", "-s", solver, "--json"]
    why = command(*line).json["explanation"]
    assert [each["name"] for each in why["conflict"]] == ["columns", "rising", "falling"]
    assert why["minimal"]
    assert "explanation" not in command(*line, "--no-explain").json
    assert srch.load(gallery / "queens.srch", {"n": 3}).solve().explanation is None


def test_a_spent_budget_is_admitted(command, gallery, force):
    force("impatient")
    assert "may not be needed" in command("run", gallery / "queens.srch", "-p", "n=3").out
    out = command("run", gallery / "knights_walk.srch", "-p", "rows=4", "-p", "columns=4").out
    assert "More states may be reachable" in out


@pytest.mark.parametrize(("name", "n"), [("queens", 3), ("missionaries", 4)])
def test_a_limit_ends_the_explanation_without_an_error(gallery, name, n):
    why = explain(srch.load(gallery / f"{name}.srch", {"n": n}).problem, srch.Budget(seconds=0))
    assert "time limit" in why.stopped
    assert not why.is_minimal


def test_vans_that_cannot_carry_the_load(command, write, one_child):
    text = """
    const Stop = 1..6
    var next[Stop]: 0..6
    helper load[Stop]: 4..9
    constraint routes(next, 0)
    constraint vans: count(next[s] == 0 for s in Stop) <= 2
    constraint order: next[1] != 2
    constraint weight: next[a] == b implies load[b] >= load[a] + 4 for a in Stop for b in Stop
    """
    ran = command("run", write(text), "--json").json["explanation"]
    assert "24" in ran["proof"] and "18" in ran["proof"]
    assert {each.get("name") for each in ran["conflict"]} == {None, "vans", "weight"}
    assert len(ran["repair"]["dropped"]) == 1


@pytest.mark.parametrize("test", ["n[i] > 0", "held > 0", "n[i] > j for j in 0..1", "i > 2"])
def test_what_stops_an_operator_may_read_its_parameters(test):
    text = f"""
    state n[0..2]: 0..2 = 0
    state done: bool = false
    operator take(i: 0..2) let held = n[i] pre {test}
        effect n[i] -= 1, done := true
    goal done
    """
    assert [each.name for each in srch.loads(text).solve(explain=True).explanation.unused] == ["take"]
