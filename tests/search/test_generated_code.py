"""The generated functions give what the reference evaluator gives, also at the edges of 64 bits."""

from dataclasses import replace
from random import Random

import pytest

from search.support import problem_of, solve
from srch.errors import Source, Span
from srch.native import I64, zeros
from srch.native.jit import Compiled
from srch.problem import build
from srch.problem.domain import INT_MAX, INT_MIN, Domain
from srch.problem.evaluator import Evaluator
from srch.problem.expr import Var, postorder
from srch.problem.globals.distinct import all_different
from srch.problem.problem import Condition, Effect, Estimate, Operator, PlanningProblem, Requirement
from srch.search.compiled.problem import CompiledProblem
from srch.system.budget import Budget

SPAN = Span(Source("test", ""), 0, 0)
BOUNDS = [(0, 1), (0, 3), (-3, 4), (5, 5), (-300, 300), (0, 10**5), (-(2**40), 2**40), (INT_MIN, INT_MAX)]


class Sample:
    def __init__(self, seed):
        self.rng = rng = Random(seed)
        bounds = [rng.choice(BOUNDS)] * rng.choice([2, 5, 40]) + rng.choices(BOUNDS, k=6)
        self.variables = [Var(at, f"x{at}", Domain.between(*ends)) for at, ends in enumerate(bounds)]

    def value(self, of):
        near = min(of.hi, max(of.lo, self.rng.randint(-4, 4)))
        return self.rng.choice([of.lo, of.hi, near, near, self.rng.randint(of.lo, of.hi)])

    def lookup(self, keys):
        rows = [tuple(map(self.value, keys)) for _ in range(12)]
        table = {row if len(keys) > 1 else row[0]: self.rng.randint(-9, 2**40) for row in rows}
        return build.lookup(build.table(table, 7), keys)

    def expr(self, depth):
        rng = self.rng
        if not depth:
            return rng.choice(self.variables[-8:])
        a, b, c = (self.expr(rng.randrange(depth)) for _ in range(3))
        forms = [
            lambda: build.linear([(rng.randint(-3, 3), a), (1, b), (-1, c)], rng.randint(-5, 5)),
            lambda: rng.choice([build.multiply, build.quotient, build.remainder, build.less])(a, b),
            lambda: rng.choice([build.absolute, build.isqrt])(a),
            lambda: rng.choice([build.minimum, build.maximum, all_different])([a, b, c]),
            lambda: rng.choice([build.all_of, build.any_of])([build.at_most(a, b), build.unequal(b, c)]),
            lambda: build.if_else(build.equal(a, b), b, c),
            lambda: build.member(a, Domain.of(self.value(a) for _ in range(5))),
            lambda: build.element(
                a, rng.choice([[b, c, a], self.variables, self.variables[:2], [b, build.ONE]])
            ),
            lambda: self.lookup([a, b, c][: rng.randint(1, 3)]),
        ]
        result = rng.choice(forms)()
        return result if all(node.lo >= INT_MIN and node.hi <= INT_MAX for node in postorder([result])) else a

    def operator(self):
        cells = tuple(self.variables[: self.rng.randint(1, len(self.variables) - 6)])
        position = build.clamp(self.expr(1), 0, len(cells) - 1)
        value = build.clamp(self.expr(2), cells[0].lo, cells[0].hi)
        effect = Effect(cells, position, value, build.at_most(self.expr(1), self.expr(1)), SPAN)
        guard = Condition(build.unequal(self.expr(2), self.expr(1)), SPAN)
        return Operator("step", (), SPAN, (guard,), (), (effect,), self.expr(3), ())

    def problem(self):
        nothing = Requirement()
        return PlanningProblem(
            variables=tuple(self.variables),
            declarations=(),
            digits=0,
            show=lambda state: [],
            first=(),
            initially=nothing,
            constraints=nothing,
            operators=[self.operator() for _ in range(8)],
            goal=nothing,
            estimates=(Estimate("g", True, self.expr(3), (), SPAN),),
        )


class Probe:
    def __init__(self, model):
        self.model = model
        self.function = model.estimator(model.problem.estimates[0])
        self.state = zeros(I64, model.width)
        self.out = zeros(I64, model.branching * model.stride)
        self.estimate = 0

    def run(self):
        self.estimate = self.function(self.state, 0)
        return self.model.expand(self.state, 0, self.out, 0)


@pytest.mark.parametrize("seed", range(40))
def test_successors_and_estimates(seed, force):
    if seed % 2:
        force("large")
    sample = Sample(seed)
    problem = sample.problem()
    model, evaluator = CompiledProblem(problem, Budget()), Evaluator(problem)
    probe = Probe(model)
    for run in (probe.run, Compiled(probe.run)):
        for _ in range(30):
            state = tuple(map(sample.value, problem.variables))
            probe.state = model.pack(state)
            found = [
                (probe.out[at + model.width], model.unpack(probe.out, at), probe.out[at + model.width + 1])
                for at in range(0, run(), model.stride)
            ]
            assert found == list(evaluator.successors(state))
            assert probe.estimate == evaluator.estimate(problem.estimates[0], state)


class PlainSample(Sample):
    """Operators that only test values and assign constants, on fields of every width."""

    def condition(self, depth):
        rng, var = self.rng, self.rng.choice(self.variables[-8:])
        if not depth:
            test = build.member(var, Domain.of(self.value(var) for _ in range(rng.choice([1, 1, 3]))))
        else:
            join = rng.choice([build.all_of, build.any_of])
            test = join(self.condition(rng.randrange(depth)) for _ in range(3))
        return rng.choice([test, test, build.negation(test)])

    def operator(self):
        rng = self.rng
        effects = [
            Effect(
                (var,),
                build.ZERO,
                build.const(self.value(var)),
                rng.choice([build.TRUE, self.condition(1)]),
                SPAN,
            )
            for var in rng.sample(self.variables, 4)
        ]
        guards = [Condition(self.condition(rng.randrange(3)), SPAN) for _ in range(rng.randrange(4))]
        return Operator(
            "step", (), SPAN, tuple(guards), (), tuple(effects), build.const(rng.randrange(9)), ()
        )


@pytest.mark.parametrize("seed", range(20))
def test_plain_operators_and_goals_are_read_from_tables(seed, force):
    force("large")
    sample = PlainSample(seed)
    problem = replace(sample.problem(), goal=Requirement((Condition(sample.condition(2), SPAN),)))
    model, evaluator = CompiledProblem(problem, Budget()), Evaluator(problem)
    assert model.size < 30  # lines, whatever the operators are
    for _ in range(60):
        state = tuple(map(sample.value, problem.variables))
        found = [(operator, after, cost) for after, operator, cost in model.successors(state)]
        assert found == list(evaluator.successors(state))
        assert model.is_goal(model.pack(state), 0) == evaluator.is_goal(state)


def test_large_tasks_share_their_machine_code(force, tmp_path, monkeypatch):
    force("native")
    monkeypatch.setenv("SRCH_CACHE_DIR", str(tmp_path))
    for lamps in 40, 50:
        problem = problem_of(f"""
            state lit[i: 0..{lamps}]: bool = i == 0
            operator light(a: 0..{lamps}, b: 0..{lamps}) pre a < b < a + 9 and lit[a] effect lit[b] := true
            goal lit[{lamps}] and lit[3]
        """)
        assert solve(problem, "greedy", heuristic="ff").answers
    assert len(list(tmp_path.glob("native-*"))) == 1


@pytest.mark.parametrize("joint", ["and", "pre"])
def test_many_operators_are_indexed_by_a_fact_however_their_conditions_are_joined(joint):
    text = f"""
    state x, y: 0..19 = 0
    operator leap(a: 0..19, b: 0..19) pre x == a {joint} y == b effect x := (a + 1) % 20, y := (a + b) % 20
    goal x == 19
    """
    compiled = CompiledProblem(problem_of(text), Budget())
    assert [each.state for each in compiled.successors((3, 4))] == [(4, 7)]
    assert compiled.branching <= 40  # of 400
