"""Times, which are minutes, and dates, which are days since 1970-01-01."""

from collections.abc import Callable

from srch.data import times
from srch.data.cells import BadValue
from srch.ground import numbers
from srch.ground.context import Site
from srch.ground.functions.text import on_any_text
from srch.ground.symbolic import brief, describe
from srch.problem.values import Value


@on_any_text
def time(site: Site, text: Value) -> Value:
    return _read(site, text, times.minutes_of, 'time("8:30")')


@on_any_text
def date(site: Site, text: Value) -> Value:
    return _read(site, text, times.day_of, 'date("2027-03-01")')


def weekday(site: Site, day: Value) -> Value:
    if isinstance(day, str):
        advice = f"Read the date first: `weekday(date({brief(day)}))`."
        raise site.error(f"`weekday` needs a number of days, not {describe(day)}.", advice)
    numbers.require_integer(site, day, "The argument of `weekday`")
    # Taking the remainder first keeps the sum within 64 bits.
    in_week = numbers.divide(site, day, 7, modulo=True)
    shifted = numbers.weighted_sum(site, (1, 1), (in_week, times.EPOCH_WEEKDAY))
    return numbers.divide(site, shifted, 7, modulo=True)


def _read(site: Site, text: Value, number_of: Callable[[str], int], example: str) -> int:
    if not isinstance(text, str):
        cause = f"`{site.span.excerpt}` needs a text, not {describe(text)}."
        raise site.error(cause, f"Write it in quotes, as in `{example}`.")
    site.context.spend(len(text) // 8, site.span)
    try:
        return number_of(text)
    except BadValue as error:
        raise site.error(f"{brief(text)} {error.cause}.", error.advice) from None
