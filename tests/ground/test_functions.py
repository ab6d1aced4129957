"""The everyday functions, rounding and recursion."""

import math
import sys
from fractions import Fraction
from itertools import product
from random import Random

import pytest

import srch
from srch.errors import ModelError, Source
from srch.ground import ground
from srch.problem.rewrite import columns_over
from srch.problem.values import written
from srch.syntax import parse
from srch.system.budget import Budget

DEFINITIONS = """
def fib(n) = n if n < 2 else fib(n - 1) + fib(n - 2)
def even(n) = n == 0 or odd(n - 1)
def odd(n) = n != 0 and even(n - 1)
def deep(n) = 0 if n == 0 else sum(1 + deep(m) for m in [n - 1])
def spell(xs, k) = str(xs) if k == 0 else spell({1, 2}, 0) + spell({2, 1}, 0) + spell(1, 0) + spell(true, 0)
def far(a, b) = sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)
def down(n) = 0 if n == 0 else down(n - 2)
"""


def problem_of(text):
    return ground(parse(Source("model", DEFINITIONS + text)), {}, Budget())


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("(gcd(12, -18), gcd([]), lcm(4, 6, 10), lcm(1..10), lcm(0, 3))", "(6, 0, 60, 2520, 0)"),
        ("(prod(1..5), prod([]), prod([1.5, 3]))", "(120, 1, 4.5)"),
        ('(reversed(1..3), pairs("abc"), pairs([1]))', '([3, 2, 1], [("a", "b"), ("b", "c")], [])'),
        ("(get({1: 2}, 1, 0), get({1: 2}, 3, 0), get({}, 3, 7))", "(2, 0, 7)"),
        ('(split("a,,b", ","), split(" a b"), join([1, 2], "-"))', '(["a", "", "b"], ["a", "b"], "1-2")'),
        ('lower("Ab") + upper("Ab")', '"abAB"'),
        ("(floor(-7 / 2), ceil(7 / 2), round(7 / 2), floor(-0.5), ceil(2))", "(-4, 4, 4, -1, 2)"),
        (
            "(round(2 / 3, 2), round(1250, -2), round(2.345, 2), round(sqrt(2), 3))",
            "(0.67, 1300, 2.35, 1.414)",
        ),
        ("(floor(1 / 3 * 3), ceil(sum(1 / 7 for _ in 1..7)), floor(max(7 / 2, 1.5) + 0.5))", "(1, 1, 4)"),
        ("(floor(sqrt(2) ** 2), ceil(sqrt(2) * sqrt(8)), floor(1000 ** (1 / 3)))", "(2, 4, 10)"),
        ("(floor(sqrt(10**18 - 1)), ceil(sqrt(10**18 + 1)), ceil(0.5 ** 200))", "(999999999, 1000000001, 1)"),
        ("(round(100 * 1.05 ** 10, 2), round(10 ** -2, 2), round(2 ** 0.5, 1))", "(162.89, 0.01, 1.4)"),
        ("round(far((0, 0), (1.5, 2)), 1)", "2.5"),
        ("distances([(1, 2), (2, 3)])", "{(1, 1): 0, (1, 2): 1, (1, 3): 2, (2, 2): 0, (2, 3): 1, (3, 3): 0}"),
        ("distances({(1, 2): 0.5, (2, 3): 1, (1, 3): 9})[1, 3]", "1.5"),
        ("(fib(90), even(101), deep(1999))", "(2880067194370816120, false, 1999)"),
        ("spell(0, 1)", '"{1, 2}{2, 1}1true"'),
    ],
)
def test_constants(expression, value):
    limit = sys.getrecursionlimit()
    assert written(problem_of(f"var x: 0..0 show {expression}").show([0])[0]) == value
    assert sys.getrecursionlimit() == limit


@pytest.mark.parametrize("paths", [(), ("large",)])
@pytest.mark.parametrize(
    ("expression", "meaning"),
    [
        ("gcd(x, y)", math.gcd),
        ("lcm(x, y)", math.lcm),
        ("ceil(x / (2 * y + 1))", lambda x, y: math.ceil(Fraction(x, 2 * y + 1))),
        ("floor(0.3 * x / -0.7)", lambda x, y: math.floor(Fraction(3 * x, -7))),
        ("round(10 * round(x / 8, 1))", lambda x, y: math.floor(Fraction(10 * x, 8) + Fraction(1, 2))),
        ("get({1: 5, 4: 7}, x, y)", lambda x, y: {1: 5, 4: 7}.get(x, y)),
        (
            "min((abs(x - m), m) for m in [9, 1, 5])[1]",
            lambda x, y: min((abs(x - m), m) for m in [9, 1, 5])[1],
        ),
        (
            "max(((x % m, -m) for m in 2..5 if m < y), default = (0, 7))[1]",
            lambda x, y: max(((x % m, -m) for m in range(2, 6) if m < y), default=(0, 7))[1],
        ),
    ],
)
def test_variables(expression, meaning, paths, force):
    force(*paths)
    problem = problem_of(f"var x, y: -3..21 minimize {expression}")
    states = list(product(range(-3, 22), repeat=2))
    (found,) = columns_over([problem.objective.expr], lambda var: [s[var.index] for s in states], len(states))
    assert found == [meaning(*state) for state in states]


def test_distances_agree_with_floyd_and_warshall():
    rng, nodes = Random(1), range(7)
    for _ in range(20):
        edges = {(rng.choice(nodes), rng.choice(nodes)): rng.randrange(9) for _ in range(10)}
        best = edges | {(end, end): 0 for edge in edges for end in edge}
        for k, a, b in product(nodes, repeat=3):
            if (a, k) in best and (k, b) in best:
                best[a, b] = min(best.get((a, b), math.inf), best[a, k] + best[k, b])
        assert problem_of(f"var x: 0..0 show distances({written(edges)})").show([0]) == [best]


def test_a_fault_in_a_repeated_call_counts_under_each_guard():
    text = """
        var x, y: 0..1
        def f(k) = 1 // x if k == 0 else (f(0) if y == 0 else f(0) + 1) if k == 1 else f(1)
        constraint f(2) > 0
    """
    faults = [each.fault.when for each in problem_of(text).constraints if each.fault]
    met = columns_over(faults, lambda var: [[0, 0], [0, 1]][var.index], 2)
    assert [any(column) for column in zip(*met, strict=True)] == [True, True]


def test_multiplying_in_an_effect():
    text = """
        state x[1..2]: 1..99 = 1
        operator times(k: 2..3) effect x[1] *= k, x[2] *= 1 + 1
        goal x[1] == 18 and x[2] == 8
    """
    result = srch.loads(text).solve()
    assert result.cost == 3


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("show x / 2", "`//`"),
        ("const c = 6 / 2", "inside `round`"),
        ("const c = sqrt(4)", "isqrt"),
        ("const c = 4 ** 0.5", "round("),
        ("const c = 1.5 ** 2", "inside `round`"),
        ("const c = far((0, 0), (1, 1))", "needs rounding"),
        ("const c = floor(1 / 0)", "divides by zero"),
        ("const c = floor(sqrt(-1))", "negative"),
        ("const c = floor(9.5 ** 99999999)", "64 bits"),
        ("minimize floor(x / 2 + 1)", "divide once and last"),
        ("minimize floor(1 / 3 * x)", "divide once and last"),
        ("minimize floor(sqrt(x))", "isqrt"),
        ("minimize floor(6 / x)", "divides by zero"),
        ("const c = down(3)", "`down` calls itself"),
        ("minimize down(x)", "constant condition"),
        ("const c = distances({(1, 2): -1})", "0 or more"),
        ("const c = distances({1: [2]})", "pair (from, to)"),
        ('const c = join(",", ["a"])', "parts first"),
        ("const c = get([1], 0, 0)", "indices(xs)"),
        ("const c = min([1], key = 1)", "key first in a tuple"),
        ("const c = sorted([1], reverse = true)", "reversed(sorted"),
    ],
)
def test_slips_get_advice(line, words):
    with pytest.raises(ModelError) as caught:
        srch.loads(f"{DEFINITIONS}var x: 0..3 {line}").solve()
    assert words in f"{caught.value.cause} {caught.value.advice}"
