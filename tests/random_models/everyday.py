"""The everyday functions, and recursion, on terms that may read variables."""

import math
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from random_models.terms import Term, call, display, listed, literal, named, require, strict, subscript
from random_models.variables import random_values

_ROUNDINGS = {"floor": math.floor, "ceil": math.ceil, "round": lambda x: math.floor(x + Fraction(1, 2))}


def everyday(scope, a, depth):
    """An integer term that is made of the integer `a`, and perhaps of others."""
    forms = [_divisors, _rounded, _product, _get, _best, _neighbours, _recursive, _spelt]
    return scope.rng.choice(forms)(scope, a, depth)


def _spelt(scope, a, depth):
    """Through a text, and back to an integer."""
    template, run = scope.rng.choice(
        [
            ("int(str({:product} % 12)[::-1])", lambda n: int(str(n % 12)[::-1])),
            ('int(join([str({:product} % 3), "1"]) in ["01", "2", "21"])', lambda n: int(n % 3 != 1)),
        ]
    )
    return strict("atom", template, run, a)


def _divisors(scope, a, depth):
    name = scope.rng.choice(["gcd", "lcm"])
    return call(name, getattr(math, name), a, scope.leaf("int"))


def _rounded(scope, a, depth):
    name = scope.rng.choice(list(_ROUNDINGS))
    divisor = scope.rng.choice([scope.live("int", 0), *map(literal, [2, -3, Decimal("0.4")])])

    def run(x, y):
        require(y != 0)
        return _ROUNDINGS[name](Fraction(x) / Fraction(y))

    dividend = scope.decimal(a) if scope.chance(0.3) else a
    return strict("atom", name + "({:product} / {:unary})", run, dividend, divisor)


def _product(scope, a, depth):
    return call("prod", lambda xs: math.prod(listed(xs)), scope.collection("int", 0))


def _get(scope, a, depth):
    table = {key: scope.literal("int").run({}) for key in random_values(scope.rng, "int", 3)}
    return replace(call("get", dict.get, scope.constant(table), a, scope.leaf("int")), live=False)


def _best(scope, a, depth):
    tuples = [
        display("()", [first, scope.leaf("int")]) for first in (a, scope.leaf("int"), scope.leaf("int"))
    ]
    best = call(*scope.rng.choice([("min", min), ("max", max)]), *tuples)
    return replace(subscript(best, literal(scope.rng.randrange(2))), live=False)


def _neighbours(scope, a, depth):
    def run(xs):
        return sum(2 * u > v for u, v in pairwise(listed(xs)[::-1]))

    term = strict(
        "atom", "count(2 * u > v for (u, v) in pairs(reversed({})))", run, scope.collection("int", 0)
    )
    return replace(term, live=False)


def _recursive(scope, a, depth):
    """A `def` that applies a random step a constant number of times."""
    step = replace(scope, locals=()).bind("int", named("n")).term("int", 1)
    name, times = f"again{len(scope.lines)}", scope.rng.randrange(3)
    scope.lines.append(f"def {name}(k, n) = n if k == 0 else {name}(k - 1, {step})")

    def run(env):
        n = a.run(env)
        for _ in range(times):
            n = step.run({**env, "n": n})
        return n

    return Term(f"{name}({times}, {a})", "atom", run)
