"""A constant written in a format. Numbers look as Python's floats do, but no digit is lost on the way."""

import decimal
from decimal import Decimal

from srch.data import times
from srch.data.cells import BadValue
from srch.errors import ModelError
from srch.ground.context import Site
from srch.ground.symbolic import brief, describe
from srch.problem.values import Value, as_text
from srch.syntax.formats import FormatSpec, format_of

_INTEGER_TYPES = frozenset("bcdoxX")
_USUAL_PRECISION = 6


def in_format(site: Site, value: Value, specification: str) -> str:
    form = format_of(specification, site.span)
    if form.type == "s" or (not form.type and type(value) not in (int, Decimal)):
        return _text(site, as_text(value), form, describe(value))
    if not isinstance(value, int | Decimal):
        advice = f"Read it first, as in `{form.type}(text)`." if form.type in ("time", "date") else ""
        advice = advice or "`number(text)` reads a number from a text."
        raise _misfit(site, form, "a number", value, advice if isinstance(value, str) else "")
    if form.type in ("time", "date"):
        return _text(site, _time_or_date(site, value, form), form, f"a {form.type}")
    if form.type in _INTEGER_TYPES:
        return _integer(site, _whole(site, value, form), form)
    return _padded(value < 0, _digits(Decimal(value).copy_abs(), form), form)


def _misfit(site: Site, form: FormatSpec, wanted: str, value: Value, advice: str) -> ModelError:
    return site.error(f"The format `{form.type}` needs {wanted}, not {describe(value)}.", advice)


def _whole(site: Site, number: int | Decimal, form: FormatSpec) -> int:
    if number != int(number):
        raise _misfit(site, form, "an integer", number, "`round(x)` gives the nearest integer.")
    return int(number)


def _text(site: Site, text: str, form: FormatSpec, what: str) -> str:
    if mark := form.sign or form.z or form.alternate or form.grouping or (form.align == "=" and "="):
        advice = "Text takes a fill, an alignment and a width, as in `{name:.<12}`."
        raise site.error(f"In a format, `{mark}` is for numbers, not for {what}.", advice)
    kept = text[: int(form.precision)] if form.precision else text
    return format(kept, form.fill + form.align + form.zero + form.width)


def _time_or_date(site: Site, number: int | Decimal, form: FormatSpec) -> str:
    write = times.time_text if form.type == "time" else times.date_text
    try:
        return write(_whole(site, number, form))
    except BadValue as error:
        raise site.error(f"{brief(number)} {error.cause}.", error.advice) from None


def _integer(site: Site, number: int, form: FormatSpec) -> str:
    if form.precision:
        raise site.error(f"The format `{form.type}` takes no precision.", "For decimals, write `.2f`.")
    if form.type == "c" and (not 0 <= number <= 0x10FFFF or 0xD800 <= number <= 0xDFFF):
        raise site.error(f"No character has the code {number}.", "The format `c` takes a Unicode code point.")
    try:
        return format(number, "".join(form))
    except ValueError as error:
        raise site.error(f"`{''.join(form)}` is not a format: {str(error).rstrip('.')}.") from None


def _digits(size: Decimal, form: FormatSpec) -> str:
    """A number that is not negative, with its point, exponent or percent sign."""
    if not form.type and not form.precision:
        return as_text(size)
    precision, suffix = int(form.precision or _USUAL_PRECISION), ""
    notation = form.type.lower() or "g"
    # A program that embeds srch may have set another rounding.
    with decimal.localcontext(decimal.Context(prec=decimal.MAX_PREC, rounding=decimal.ROUND_HALF_EVEN)):
        if notation in "f%":
            digits, suffix = f"{size.scaleb(2 * (notation == '%')):.{precision}f}", notation.strip("f")
        else:
            places = precision if notation == "e" else max(precision - 1, 0)
            digits, power = f"{size:.{places}e}".split("e")
            exponent = int(power) if size else 0
            if notation == "g" and -4 <= exponent <= places:
                digits = f"{size:.{places - exponent}f}"
            else:
                suffix = f"{'E' if form.type.isupper() else 'e'}{exponent:+03}"
    if form.alternate:
        return digits + "." * ("." not in digits) + suffix
    return (digits.rstrip("0").rstrip(".") if notation == "g" and "." in digits else digits) + suffix


def _padded(is_negative: bool, digits: str, form: FormatSpec) -> str:
    if form.z and not digits.lower().partition("e")[0].strip("0.%"):
        is_negative = False
    sign = "-" if is_negative else form.sign.strip("-")
    fill, align = form.fill or form.zero or " ", form.align or ("=" if form.zero else ">")
    rest = digits.lstrip("0123456789")
    room = int(form.width or 0) - len(sign)
    # Leading zeros are grouped along with the digits.
    zeros = max(room - len(rest), 1) if fill + align == "0=" else 1
    body = format(int(digits.removesuffix(rest)), f"0{zeros}{form.grouping}") + rest
    if align == "=":
        return sign + body.rjust(room, fill)
    return format(sign + body, f"{fill}{align}{int(form.width or 0) or ''}")
