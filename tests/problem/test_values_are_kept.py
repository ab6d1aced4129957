"""Building and rewriting an expression keeps its value, in every state, and its bounds hold."""

import itertools
import math
import random

import pytest

from srch.problem import build, rewrite
from srch.problem.domain import Domain
from srch.problem.evaluator import Program
from srch.problem.expr import Global, Var, postorder
from srch.problem.globals.automata import regular
from srch.problem.globals.distinct import all_different
from srch.problem.globals.resources import cumulative
from srch.problem.globals.tours import circuit, path

DOMAINS = [[0, 1], [0, 1, 2], [-3, -1, 0, 4], [-2, -1], [1, 2, 5]]
SEEDS = range(40)


def is_tour(successors):
    nodes = range(len(successors))
    tours = itertools.permutations(nodes)
    return any(all(successors[a] == b for a, b in zip(t, t[1:] + t[:1], strict=True)) for t in tours)


def is_walk(first, *successors):
    walks = (walk for walk in itertools.permutations(range(len(successors))) if walk[0] == first)
    return any(all(successors[a] == b for a, b in zip(w, w[1:] + w[-1:], strict=True)) for w in walks)


def tasks_of(values):
    return list(zip(values[::3], values[1::3], values[2::3], strict=True))


def fits(capacity, *values):
    tasks = tasks_of(values)
    loads = (sum(max(d, 0) for s, n, d in tasks if s <= time < s + n) for time, _, _ in tasks)
    return all(load <= capacity for load in loads)


MOVES = {(0, 0): 0, (0, 1): 1, (1, 0): 0, (1, 2): 1, (1, -1): 0}


def accepted(*word):
    state = 0
    for letter in word:
        state = MOVES.get((state, letter))
    return state == 1


class Maker:
    """Random expressions, each with its column: its value in every state, worked out in plain Python."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.variables = [Var(at, f"v{at}", Domain.of(rng.choice(DOMAINS))) for at in range(3)]
        self.states = list(itertools.product(*(var.domain for var in self.variables)))
        self.made = [(var, [state[var.index] for state in self.states]) for var in self.variables]
        self.made += [(build.const(n), [n] * len(self.states)) for n in (-2, 0, 1, 2)]
        for _ in range(150):
            self.grow()

    def forms(self):
        """The kinds of the arguments (number or condition), the constructor, and its meaning."""
        rng = self.rng
        k, n = rng.randint(-3, 3), "n" * rng.randint(1, 4)
        some = set(rng.sample(range(-4, 6), 4))
        rows = {key: rng.randint(-2, 3) for key in some}
        pairs = {(rng.randint(-1, 2), rng.randint(0, 2)): rng.randint(0, 3) for _ in range(6)}
        return [
            ("nn", lambda a, b: build.linear([(k, a), (-1, b)], 1), lambda a, b: k * a - b + 1),
            ("n", lambda a: build.linear([(k, a)], 2), lambda a: k * a + 2),
            ("nn", build.multiply, lambda a, b: a * b),
            ("nn", build.quotient, lambda a, b: b and a // b),
            ("nn", build.remainder, lambda a, b: b and a % b),
            ("n", build.isqrt, lambda a: math.isqrt(max(a, 0))),
            ("n", build.absolute, abs),
            (n, lambda *xs: build.minimum(xs), lambda *xs: min(xs)),
            (n, lambda *xs: build.maximum(xs), lambda *xs: max(xs)),
            ("n", lambda a: build.member(a, Domain.of(some)), some.__contains__),
            ("nn", build.equal, lambda a, b: a == b),
            ("nn", build.less, lambda a, b: a < b),
            ("nn", build.at_most, lambda a, b: a <= b),
            ("c", build.negation, lambda a: not a),
            ("c" * len(n), lambda *xs: build.all_of(xs), lambda *xs: all(xs)),
            ("c" * len(n), lambda *xs: build.any_of(xs), lambda *xs: any(xs)),
            (rng.choice(["cnn", "ccc"]), build.if_else, lambda c, a, b: a if c else b),
            ("n", lambda a: build.lookup(build.table(rows, k), [a]), lambda a: rows.get(a, k)),
            ("nn", lambda *xs: build.lookup(build.table(pairs, k), xs), lambda *xs: pairs.get(xs, k)),
            ("n" + n, lambda i, *xs: build.element(i, xs), lambda i, *xs: xs[max(0, min(i, len(xs) - 1))]),
            (n, lambda *xs: all_different(xs), lambda *xs: len(set(xs)) == len(xs)),
            (n, lambda *xs: circuit(xs), lambda *xs: is_tour(xs)),
            ("n" + n, lambda first, *xs: path(first, xs), is_walk),
            ("n" * 7, lambda capacity, *xs: cumulative(capacity, tasks_of(xs)), fits),
            (n, lambda *xs: regular(xs, build.table(MOVES, -1), 0, Domain.of([1])), accepted),
        ]

    def grow(self):
        kinds, make, meaning = self.rng.choice(self.forms())
        varying = [each for each in self.made if len(set(each[1])) > 1 and -99 < each[0].lo < each[0].hi < 99]
        numbers = varying + self.made[:7] * 2
        conditions = [each for each in numbers if each[0].is_condition]
        chosen = (self.rng.choice(conditions if kind == "c" else numbers) for kind in kinds)
        args, columns = zip(*chosen, strict=True)
        self.made.append((make(*args), [int(value) for value in map(meaning, *columns)]))

    @property
    def exprs(self):
        return [expr for expr, _ in self.made]

    def check(self, exprs, applies=lambda state: True):
        program = Program(exprs)
        for at, state in enumerate(self.states):
            if applies(state):
                assert list(program(state)) == [column[at] for _, column in self.made], state


@pytest.fixture(scope="module", params=SEEDS)
def maker(request):
    return Maker(request.param)


def test_constructors_simplify_soundly(maker):
    maker.check(maker.exprs)


def test_bounds_hold_every_value(maker):
    nodes = postorder(maker.exprs + rewrite.tabulate(maker.exprs) + rewrite.without_globals(maker.exprs))
    program = Program(nodes)
    for state in maker.states:
        assert all(node.lo <= value <= node.hi for node, value in zip(nodes, program(state), strict=True))


@pytest.mark.parametrize("largest", [2, 1024])
def test_tabulating(maker, largest):
    maker.check(rewrite.tabulate(maker.exprs, largest))


def test_substituting_a_value(maker):
    for var in maker.variables:
        for value in var.domain:
            exprs = rewrite.substitute(maker.exprs, {var: build.const(value)})
            assert var not in postorder(exprs)
            maker.check(exprs, lambda state: state[var.index] == value)  # noqa: B023


def test_substituting_an_expression(maker):
    var = maker.variables[0]
    for expr, column in maker.made[1::25]:
        agree = {state for state, value in zip(maker.states, column, strict=True) if state[0] == value}
        maker.check(rewrite.substitute(maker.exprs, {var: expr}), agree.__contains__)


def test_decomposing(maker):
    exprs = rewrite.without_globals(maker.exprs)
    assert not any(isinstance(node, Global) for node in postorder(exprs))
    maker.check(exprs)
