"""Seeded constraint problems built from the expression constructors, and their brute-force answers."""

import random
from itertools import product

from srch.errors import Source, Span
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.evaluator import Program
from srch.problem.expr import Var
from srch.problem.globals.automata import regular
from srch.problem.globals.connection import connected
from srch.problem.globals.distinct import all_different
from srch.problem.globals.resources import cumulative
from srch.problem.globals.routes import routes
from srch.problem.globals.subcircuit import subcircuit
from srch.problem.globals.tours import circuit, path
from srch.problem.outcome import Question, Status
from srch.problem.problem import Condition, ConstraintProblem, Objective

SPAN = Span(Source("test", ""), 0, 0)


def problem_of(variables, conditions, objective=None, maximize=False):
    return ConstraintProblem(
        variables=tuple(variables),
        declarations=(),
        digits=0,
        show=lambda state: [],
        constraints=tuple(Condition(condition, SPAN) for condition in conditions),
        objective=None if objective is None else Objective(objective, maximize, SPAN),
    )


def variables_in(*domains):
    return [Var(at, f"x{at}", domain) for at, domain in enumerate(domains)]


def brute_force(problem):
    """The best cost, and the sorted solutions that have it."""
    goal = problem.objective
    program = Program([*(each.expr for each in problem.constraints), goal.expr if goal else build.ZERO])
    by_cost = {}
    for state in product(*(var.domain for var in problem.variables)):
        *held, cost = program(state)
        if all(held):
            by_cost.setdefault(cost, []).append(state)
    if not by_cost:
        return None, []
    best = max(by_cost) if goal and goal.maximize else min(by_cost)
    return best if goal else None, by_cost[best]


def assert_answers(problem, solve, note=None):
    """`solve(question)` agrees with brute force on every question."""
    cost, solutions = brute_force(problem)
    status = Status.UNSOLVABLE if not solutions else Status.OPTIMAL if problem.objective else Status.SOLVED
    one, listed, counted = map(solve, Question)
    assert [(each.status, each.cost) for each in (one, listed, counted)] == [(status, cost)] * 3, note
    assert sorted(listed.answers) == solutions, note
    assert listed.count == counted.count == len(solutions), note
    for outcome in (one, counted):
        assert len(outcome.answers) == min(1, len(solutions)), note
        assert set(outcome.answers) <= set(solutions), note
        assert outcome.bound == cost, note


PAIRS = [(a, b) for a in range(4) for b in range(4)]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        domains = [self.domain() for _ in range(self.random.randint(2, 4))]
        if self.random.random() < 0.15:
            domains = [Domain.between(-150, 150), domains[0]]  # too wide to be tabulated
        self.variables = variables_in(*domains)

    def domain(self):
        pick = self.random
        scattered = Domain.of(pick.sample(range(-4, 7), pick.randint(1, 5)))
        return pick.choice([scattered, Domain.between(0, 1), Domain.between(0, 2), Domain.between(0, 3)])

    def problem(self):
        pick = self.random
        conditions = [self.condition(pick.randint(1, 3)) for _ in range(pick.randint(1, 2))]
        objective = self.number(2) if pick.random() < 0.3 else None
        return problem_of(self.variables, conditions, objective, pick.random() < 0.5)

    def problem_of_globals(self):
        """Global conditions that must hold, always or under a guard, where solvers use their own forms."""
        pick = self.random
        conditions = [
            build.implies(
                pick.choice([build.TRUE, self.condition(0)]), self.global_condition(pick.randint(0, 1))
            )
            for _ in range(pick.randint(1, 2))
        ]
        return problem_of(self.variables, conditions, self.number(1) if pick.random() < 0.3 else None)

    def table(self, arity, results):
        keys = self.random.sample(list(product(range(-1, 4), repeat=arity)), 4 * arity**2)
        return {key if arity > 1 else key[0]: self.random.choice(results) for key in keys}

    def numbers(self, depth, fewest, most):
        return [self.number(depth) for _ in range(self.random.randint(fewest, most))]

    def number(self, depth):
        pick = self.random
        if depth <= 0:
            return pick.choice(self.variables) if pick.random() < 0.85 else build.const(pick.randint(-2, 3))

        def sub():
            return self.number(depth - pick.randint(1, 2))

        forms = [
            lambda: build.linear((pick.randint(-2, 3), term) for term in self.numbers(depth - 1, 1, 4)),
            lambda: build.shift(sub(), pick.randint(-2, 2)),
            lambda: pick.choice([build.multiply, build.quotient, build.remainder])(sub(), sub()),
            lambda: pick.choice([build.absolute, build.isqrt])(sub()),
            lambda: pick.choice([build.minimum, build.maximum])(self.numbers(depth - 1, 2, 3)),
            lambda: build.if_else(self.condition(depth - 1), sub(), pick.choice([sub(), build.ZERO])),
            lambda: build.element(sub(), self.numbers(depth - 1, 2, 4)),
            lambda: build.lookup(build.table(self.table(1, range(-1, 5)), 2), [sub()]),
            lambda: build.lookup(build.table(self.table(2, range(-1, 5)), 0), [sub(), sub()]),
            lambda: build.scale(self.condition(depth - 1), pick.randint(1, 3)),
        ]
        return pick.choice(forms)()

    def condition(self, depth):
        pick = self.random

        def sub():
            return self.condition(depth - 1)

        def number():
            return self.number(depth - pick.randint(0, 2))

        comparisons = [
            lambda: pick.choice([build.equal, build.unequal, build.at_most, build.less])(number(), number()),
            lambda: build.member(number(), self.domain()),
        ]
        connectives = [
            lambda: pick.choice([build.all_of, build.any_of])([sub() for _ in range(pick.randint(2, 3))]),
            lambda: build.implies(self.condition(0), sub()),
            lambda: build.negation(sub()),
            lambda: build.if_else(sub(), sub(), sub()),
            lambda: build.lookup(
                build.table(self.table(2, [0, 1]), pick.randint(0, 1)), self.numbers(0, 2, 2)
            ),
            *[lambda: self.global_condition(depth - 1)] * 3,
        ]
        return pick.choice(comparisons + connectives if depth > 0 else comparisons)()

    def global_condition(self, depth):
        pick = self.random
        items = [var if pick.random() < 0.8 else self.number(depth) for var in self.variables]

        def amount():
            return self.number(depth) if pick.random() < 0.5 else build.const(pick.randint(0, 3))

        def test():
            return pick.choice([build.TRUE, build.at_most(pick.choice(items), amount())])

        moves = {key: after for key, after in self.table(2, range(3)).items() if key[0] >= 0}
        forms = [
            lambda: all_different(items),
            lambda: circuit(items),
            lambda: routes(items),
            lambda: subcircuit(items),
            lambda: connected([test() for _ in range(4)], {pair: test() for pair in pick.sample(PAIRS, 5)}),
            lambda: path(amount(), items),
            lambda: cumulative(build.ONE, [(item, amount(), build.ONE) for item in items]),
            lambda: cumulative(amount(), [(item, amount(), amount()) for item in items]),
            lambda: regular(items, build.table(moves, -1), 0, Domain.of(pick.sample(range(3), 2))),
        ]
        return pick.choice(forms)()
