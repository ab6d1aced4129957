"""Arithmetic on booleans, integers and exact decimals, constant or not."""

import decimal
import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from srch.data.numerals import MOST_DECIMALS, ROUND_IT
from srch.errors import ModelError
from srch.ground.context import Site
from srch.ground.symbolic import ARRAY, DICT, LIST, NUMERIC, SET, Term, describe, kind_of, number_type
from srch.problem import build
from srch.problem.domain import INT_MAX, INT_MIN, Domain
from srch.problem.expr import Expr, Max, Min, Sum
from srch.problem.values import Value

# Wide enough that no sum or product of two permitted decimals is ever rounded.
EXACT = decimal.Context(prec=200, Emin=decimal.MIN_EMIN)
_GUARD_IT = "Guard it with a test that it is `>= 0`, or use `max(..., 0)`."

DIVIDE = "Write `//` to divide and round down, or put it inside `round`, `floor` or `ceil`."
DIVIDE_LAST = "With variables, divide once and last, as in `ceil((2 * x + y) / 3)`."


def too_big(site: Site, certain: bool) -> ModelError:
    verb = "does not fit" if certain else "could pass"
    advice = (
        "Use smaller numbers." if certain else "Narrow the domains, or use smaller numbers or fewer decimals."
    )
    if site.context.unrounded:
        advice = f"{site.context.unrounded} {ROUND_IT}"
    return site.error(f"`{site.span.excerpt}` {verb} 64 bits.", advice)


def checked(site: Site, value: Value) -> Value:
    """A number, if it fits."""
    if isinstance(value, Term):
        if value.expr.lo < INT_MIN or value.expr.hi > INT_MAX:
            raise too_big(site, False)
    elif not INT_MIN <= value <= INT_MAX:
        raise too_big(site, True)
    if type(value) is not int and digits_of(value) > MOST_DECIMALS:
        raise site.error(f"`{site.span.excerpt}` has more than {MOST_DECIMALS} decimals.", "Use fewer.")
    return value


def digits_of(number: Value) -> int:
    if isinstance(number, Decimal):
        return max(0, -int(number.normalize(EXACT).as_tuple().exponent))
    return number.digits if isinstance(number, Term) else 0


def units(site: Site, constant: Value, digits: int) -> int:
    """A constant, counted in units of 10 ** -digits."""
    if type(constant) is Fraction:
        raise site.error(
            f"`{site.span.excerpt}` mixes variables with a number that is not rounded yet.", DIVIDE_LAST
        )
    scaled = int(constant.scaleb(digits, EXACT)) if isinstance(constant, Decimal) else constant * 10**digits
    if not INT_MIN <= scaled <= INT_MAX:
        raise too_big(site, False)
    return int(scaled)


def as_expr(site: Site, number: Value, digits: int = 0) -> Expr:
    """Any number, counted in units of 10 ** -digits."""
    if not isinstance(number, Term):
        return build.const(units(site, number, digits))
    if digits == number.digits:
        return number.expr
    scaled: Term = checked(site, Term(build.scale(number.expr, 10 ** (digits - number.digits))))
    return scaled.expr


def aligned(site: Site, numbers: Sequence[Value]) -> tuple[list[Expr], int]:
    """Numbers in one common unit, and the digits of that unit."""
    digits = max(map(digits_of, numbers), default=0)
    return [as_expr(site, number, digits) for number in numbers], digits


def common_type(numbers: Sequence[Value]) -> type:
    types = set(map(number_type, numbers))
    return Decimal if Decimal in types else bool if types == {bool} else int


def _result(site: Site, expr: Expr, operands: Sequence[Value], digits: int = 0) -> Value:
    return checked(site, Term(expr, Decimal if common_type(operands) is Decimal else int, digits))


def require_number(site: Site, value: Value, what: str) -> Value:
    if type(value) not in NUMERIC:
        raise site.error(f"{what} must be a number, not {describe(value)}.")
    return value


def require_integer(site: Site, value: Value, what: str) -> Value:
    if number_type(value) not in (bool, int):
        advice = "`round(x)` gives the nearest integer." if number_type(value) is Decimal else ""
        raise site.error(f"{what} must be an integer, not {describe(value)}.", advice)
    return value


def constant_integer(site: Site, value: Value, what: str) -> int:
    if isinstance(require_integer(site, value, what), Term):
        raise site.error(f"{what} must be constant, but it depends on variables.")
    return int(value)


def truth(site: Site, value: Value) -> bool | Expr:
    """A value used as a condition."""
    if value is True or value is False:
        return value
    if isinstance(value, Term) and value.type is bool:
        return value.expr
    text = site.span.excerpt
    if kind_of(value) in (LIST, SET, DICT, ARRAY):
        advice = "For a collection, use `all(...)`, `any(...)` or `len(...) > 0`."
    elif type(value) in NUMERIC and not text.isdigit():
        advice = f"Compare it, as in `{f'({text})' if ' if ' in text else text} != 0`."
    else:
        advice = f"Compare something with it: `x == {text}`, or for one of several, `x in {{{text}, ...}}`."
    raise site.error(f"`{text}` is {describe(value)}, not a condition.", advice)


def condition_expr(condition: Value) -> Expr:
    return condition.expr if isinstance(condition, Term) else build.const(condition)


def sum_surely_fits(numbers: Sequence[Value]) -> bool:
    """Whether every partial sum fits, whatever the signs."""
    sizes = (max(-each.expr.lo, each.expr.hi) if isinstance(each, Term) else abs(each) for each in numbers)
    return sum(map(int, sizes)) <= INT_MAX


def weighted_sum(site: Site, signs: Sequence[int], numbers: Sequence[Value]) -> Value:
    types = set(map(type, numbers))
    if Term in types:
        exprs, digits = aligned(site, numbers)
        return _result(site, build.linear(zip(signs, exprs, strict=True)), numbers, digits)
    if Fraction in types:
        numbers = list(map(Fraction, numbers))
    with decimal.localcontext(EXACT):
        return checked(site, sum(sign * number for sign, number in zip(signs, numbers, strict=True)))


def multiply(site: Site, a: Value, b: Value) -> Value:
    if isinstance(a, Term) or isinstance(b, Term):
        product = build.multiply(as_expr(site, a, digits_of(a)), as_expr(site, b, digits_of(b)))
        return _result(site, product, (a, b), digits_of(a) + digits_of(b))
    if Fraction in (type(a), type(b)):
        return checked(site, Fraction(a) * Fraction(b))
    return checked(site, EXACT.multiply(a, b) if Decimal in (type(a), type(b)) else a * b)


def divide(site: Site, a: Value, b: Value, modulo: bool) -> Value:
    for operand in (a, b):
        require_integer(site, operand, f"Each side of `{'%' if modulo else '//'}`")
    cause = f"`{site.span.excerpt}` divides by zero."
    advice = "Guard it with a test that the divisor is not 0, in an earlier `pre`, `and`, `implies` or `if`."
    if isinstance(b, Term):
        site.fault(build.equal(b.expr, build.ZERO), lambda read: cause, advice)
    elif b == 0:
        raise site.error(cause, advice)
    elif not isinstance(a, Term):
        return checked(site, a % b if modulo else a // b)
    operation = build.remainder if modulo else build.quotient
    return checked(site, Term(operation(as_expr(site, a), as_expr(site, b))))


def forbid_negative(site: Site, number: Value, what: str, advice: str = _GUARD_IT) -> None:
    """Record the fault of a negative exponent, root, length, demand or cost."""
    if isinstance(number, Term) and _least(number.expr) >= 0:
        return
    negative = build.less(number.expr, build.ZERO) if isinstance(number, Term) else build.const(number < 0)
    cause = f"{what} is negative in `{site.span.excerpt}`."
    site.fault(negative, lambda read: cause, advice)


def _least(expr: Expr) -> int:
    """A lower bound that also sees through `max(t, opens) - t` and `a - min(a, b)`."""
    least = expr.lo
    if least < 0 and isinstance(expr, Sum):
        for weight, term in zip(expr.weights, expr.args, strict=True):
            if isinstance(term, Max if weight > 0 else Min) and len(term.args) * len(expr.args) <= 64:
                swapped = (build.linear(((1, expr), (-weight, term), (weight, arg))) for arg in term.args)
                least = max(least, *(each.lo for each in swapped))
    return least


def power(site: Site, base: Value, exponent: Value) -> Value:
    if type(base) is type(exponent) is int and 0 <= exponent < 64:
        return checked(site, base**exponent)
    if Decimal in (type(base), type(exponent)):
        advice = "Put it inside `round`, `floor` or `ceil`, as in `round(1.05 ** 10, 2)`."
        raise site.error(f"`{site.span.excerpt}` needs integers, unless it is rounded.", advice)
    require_integer(site, base, "The base of `**`")
    require_integer(site, exponent, "The exponent of `**`")
    if not isinstance(exponent, Term) and exponent < 0 and site.context.guards.conjunction() is build.TRUE:
        # As a fault it would rule out every assignment, and `10 ** -2` would pass for a proof of that.
        raise site.error(
            f"The exponent is negative in `{site.span.excerpt}`.",
            "Write a decimal, such as `0.01`, or round it.",
        )
    forbid_negative(site, exponent, "The exponent")
    a, n = as_expr(site, base), build.maximum((as_expr(site, exponent), build.ZERO))
    constant = not isinstance(base, Term) and not isinstance(exponent, Term) and exponent >= 0
    if a.lo >= -1 and a.hi <= 1:
        odd = build.remainder(n, build.const(2))
        result = build.if_else(
            build.equal(n, build.ZERO), build.ONE, build.if_else(odd, a, build.absolute(a))
        )
    elif n.hi >= 64:
        raise too_big(site, constant)
    else:
        powers: list[Expr] = [build.ONE]
        for k in range(1, n.hi + 1):
            half = powers[k // 2]
            powers.append(build.multiply(powers[-1], a) if k % 2 else build.multiply(half, half))
        result = build.element(n, powers)
    return checked(site, result.lo if constant else Term(result))


def absolute(site: Site, x: Value) -> Value:
    if isinstance(require_number(site, x, "The argument of `abs`"), Term):
        return _result(site, build.absolute(x.expr), (x,), x.digits)
    return checked(site, x.copy_abs() if isinstance(x, Decimal) else abs(x))


def isqrt(site: Site, x: Value) -> Value:
    forbid_negative(site, require_integer(site, x, "The argument of `isqrt`"), "The root's argument")
    return Term(build.isqrt(as_expr(site, x))) if isinstance(x, Term) or x < 0 else math.isqrt(x)


def integers_in(values: Sequence[Value]) -> Domain | None:
    """The values as a Domain, if all are integers."""
    return Domain.of(values) if set(map(type, values)) <= {bool, int} else None
