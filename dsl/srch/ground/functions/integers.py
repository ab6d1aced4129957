"""`gcd` and `lcm`."""

import math
from collections.abc import Callable
from functools import partial, reduce
from itertools import product

from srch.ground import numbers
from srch.ground.context import Site
from srch.ground.functions.aggregates import members
from srch.ground.lookup import choose
from srch.ground.symbolic import Term
from srch.problem import build
from srch.problem.expr import Expr
from srch.problem.values import Value
from srch.system.paths import threshold

_LARGEST_TABLE = 10_000  # pairs of values; solvers infer more from a table than from a chain of remainders


def gcd(site: Site, first: Value, *rest: Value) -> Value:
    return _folded(site, [first, *rest] if rest else first, _gcd, neutral=0)


def lcm(site: Site, first: Value, *rest: Value) -> Value:
    return _folded(site, [first, *rest] if rest else first, _lcm, neutral=1)


def _folded(site: Site, xs: Value, step: Callable[[Site, Value, Value], Value], neutral: int) -> Value:
    sizes = []
    for guard, value in members(site, xs):
        size = numbers.absolute(site, numbers.require_integer(site, value, "Each argument"))
        sizes.append(choose(site, guard, size, neutral) if guard else size)
    return reduce(partial(step, site), sizes) if sizes else neutral


def _gcd(site: Site, a: Value, b: Value) -> Value:
    if Term not in (type(a), type(b)):
        return math.gcd(a, b)
    x, y = numbers.as_expr(site, a), numbers.as_expr(site, b)
    return Term(_tabulated(math.gcd, x, y) or _euclid(x, y))


def _lcm(site: Site, a: Value, b: Value) -> Value:
    if Term not in (type(a), type(b)):
        return numbers.checked(site, math.lcm(a, b))
    x, y = numbers.as_expr(site, a), numbers.as_expr(site, b)
    multiple = _tabulated(math.lcm, x, y) or build.multiply(build.quotient(x, _euclid(x, y)), y)
    return numbers.checked(site, Term(multiple))


def _tabulated(function: Callable[[int, int], int], x: Expr, y: Expr) -> Expr | None:
    xs, ys = build.values_of(x), build.values_of(y)
    if xs.size * ys.size > threshold(_LARGEST_TABLE, large=1):
        return None
    rows = {pair: function(*pair) for pair in product(xs, ys)}
    return build.lookup(build.table(rows, min(rows.values())), (x, y))


def _euclid(x: Expr, y: Expr) -> Expr:
    """As many steps as the worst case takes, which is that of consecutive Fibonacci numbers."""
    x, y = (x, y) if x.hi >= y.hi else (y, x)
    most, fibonacci, following = y.hi, 1, 2
    while fibonacci <= most:
        x, y = build.if_else(build.equal(y, build.ZERO), x, y), build.remainder(x, y)
        fibonacci, following = following, fibonacci + following
    return x
