"""`round`, `floor` and `ceil`, and what only they may enclose: `/`, `sqrt` and powers of decimals.

Those give Fractions, so `floor(1 / 3 * 3)` is 1. The compiler sees to it that one of the three rounds them.
"""

import decimal
import math
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from srch.data.numerals import MOST_DECIMALS
from srch.ground import numbers
from srch.ground.context import Site
from srch.ground.symbolic import Term
from srch.problem.values import Value

# An irrational result is held as a multiple of 1 / _GRAIN. That is a prime, so it shows in the denominator of
# all that is computed from the result. Such a number is taken to equal any that lies within 1 / _TOLERANCE.
_GRAIN = 2**255 - 19
_TOLERANCE = 10**45
_PRECISE = decimal.Context(prec=80, traps=[])
_LONGEST_EXACT = 10_000  # bits of a power
_HALF = Fraction(1, 2)


class Quotient(NamedTuple):
    """`a / b` as the whole argument of a rounding function. Only there may its sides read variables."""

    dividend: Value
    divisor: Value


def _fraction(site: Site, value: Value, what: str, advice: str) -> Fraction:
    if isinstance(numbers.require_number(site, value, what), Term):
        raise site.error(f"{what} must be constant, but it depends on variables.", advice)
    return Fraction(value)


def divide(site: Site, a: Value, b: Value) -> Value:
    dividend, divisor = (
        _fraction(site, side, "Each side of this `/`", numbers.DIVIDE_LAST) for side in (a, b)
    )
    if not divisor:
        raise site.error(f"`{site.span.excerpt}` divides by zero.", "Guard it with `if`.")
    return numbers.checked(site, dividend / divisor)


def sqrt(site: Site, x: Value) -> Value:
    square = _fraction(site, x, "The argument of `sqrt`", "`isqrt(n)` is the square root, rounded down.")
    if square < 0:
        raise site.error(f"The root's argument is negative in `{site.span.excerpt}`.", "Guard it with `if`.")
    scaled = square.numerator * square.denominator * _GRAIN**2
    return Fraction(math.isqrt(scaled), square.denominator * _GRAIN)


def power(site: Site, a: Value, b: Value) -> Value:
    if Term in (type(a), type(b)) or (type(a) is type(b) is int and b >= 0):
        return numbers.power(site, a, b)
    base, exponent = (_fraction(site, side, "Each side of `**`", "") for side in (a, b))
    if (base < 0 and exponent.denominator > 1) or (not base and exponent < 0):
        raise site.error(
            f"`{site.span.excerpt}` has no value.", "Guard it with a test that the base is above 0."
        )
    bits = max(base.numerator.bit_length(), base.denominator.bit_length())
    if exponent.denominator == 1 and bits * abs(exponent) <= _LONGEST_EXACT:
        return numbers.checked(site, base**exponent.numerator)
    result = _PRECISE.power(*(_PRECISE.divide(*each.as_integer_ratio()) for each in (base, exponent)))
    if result.copy_abs() > 2**63:
        raise numbers.too_big(site, True)
    return Fraction(int(_PRECISE.multiply(result, _GRAIN)), _GRAIN)


def floor(site: Site, x: Value) -> Value:
    return _floor(site, x, 1, 0)


def ceil(site: Site, x: Value) -> Value:
    return numbers.multiply(site, _floor(site, x, -1, 0), -1)


def nearest(site: Site, x: Value, digits: Value = 0) -> Value:
    places = numbers.constant_integer(site, digits, "The number of digits")
    if abs(places) > MOST_DECIMALS:
        raise site.error(f"`{site.span.excerpt}` asks for more than {MOST_DECIMALS} digits.", "Use fewer.")
    units = _floor(site, x, 10**places if places >= 0 else Fraction(1, 10**-places), _HALF)
    return numbers.multiply(site, units, Decimal(f"1e-{places}") if places > 0 else 10**-places)


def _floor(site: Site, x: Value, factor: Fraction | int, offset: Fraction | int) -> Value:
    """`x * factor + offset`, rounded down."""
    sides = x if isinstance(x, Quotient) else (x,)
    for side in sides:
        numbers.require_number(site, side, "What is rounded")
    if Term in map(type, sides):
        return _floor_of_terms(site, factor, offset, *sides)
    top, bottom = (divide(site, *sides) if len(sides) > 1 else x).as_integer_ratio()
    top, bottom = top * factor.numerator, bottom * factor.denominator
    top, bottom = top * offset.denominator + bottom * offset.numerator, bottom * offset.denominator
    if bottom % _GRAIN == 0:
        top += bottom // _TOLERANCE
    return numbers.checked(site, top // bottom)


def _floor_of_terms(
    site: Site, factor: Fraction | int, offset: Fraction | int, a: Value, b: Value = 1
) -> Value:
    """`a / b * factor + offset`, rounded down, as one division of integers."""
    (top, top_unit), (bottom, bottom_unit) = (_in_units(site, side) for side in (a, b))
    ratio = factor * top_unit / bottom_unit if bottom_unit else Fraction(0)
    if not isinstance(bottom, Term):
        bottom = int(bottom_unit != 0)
        if bottom and ratio.denominator == 1:
            return numbers.multiply(site, top, ratio.numerator)
    common = math.lcm(ratio.denominator, offset.denominator)
    total = numbers.weighted_sum(site, (int(ratio * common), int(offset * common)), (top, bottom))
    return numbers.divide(site, total, numbers.multiply(site, bottom, common), modulo=False)


def _in_units(site: Site, number: Value) -> tuple[Value, Fraction]:
    """A number as an integer times a unit. A constant is its own unit."""
    if isinstance(number, Term):
        return Term(number.expr), Fraction(1, 10**number.digits)
    if Fraction(number).denominator % _GRAIN == 0:
        raise site.error(f"`{site.span.excerpt}` mixes a root with variables.", "Round the root by itself.")
    return 1, Fraction(number)
