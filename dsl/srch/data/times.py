"""Times as minutes, and dates as days since 1970-01-01.

Nothing here depends on the locale or on today's date, and a spelling with two meanings is refused.
"""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from srch.data.cells import BadValue

EPOCH = date(1970, 1, 1)
EPOCH_WEEKDAY = EPOCH.weekday()
FIRST_DAY, LAST_DAY = (date.min - EPOCH).days, (date.max - EPOCH).days

_MINUTE = timedelta(minutes=1)
# A workbook stores a time as a binary fraction of a day, which can miss the minute by a hair.
_ROUNDING = timedelta(milliseconds=1)

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_WRITE_A_TIME = "Write hours and minutes, as in `8:30`, `8:30 pm` or `25:30`."
_WRITE_A_DATE = "Write it as `2027-03-01` or `1 March 2027`."

# These patterns are matched against `_tidied` text.
_SECONDS = r"(?::(?P<seconds>[0-5][0-9](?:[.,][0-9]+)?))?"
_CLOCK = rf"(?P<hours>[0-9]{{1,2}})(?:[:.](?P<minutes>[0-9]{{2}}){_SECONDS})? ?(?P<half>[ap])\.? ?m\.?"
_DURATION = (
    r"(?:(?P<sign>[-+])|(?P<days>[0-9]{1,6}) days?,? )?"
    rf"(?P<hours>[0-9]{{1,9}})[:h](?P<minutes>[0-9]{{2}}){_SECONDS}"
)
_TIME_AFTER_DATE = (
    r"(?:(?<=[0-9])t|,? )([0-9]{1,2}:[0-9]{2}[0-9:.,]*(?: ?[ap]\.?m\.?)?)"
    r" ?(?:z|utc|gmt|[-+][0-9]{2}(?::?[0-9]{2})?)?$"
)
_YEAR_FIRST = r"(?P<year>[0-9]{4})(?P<mark>[-/.]) ?(?P<month>[0-9]{1,2})(?P=mark) ?(?P<day>[0-9]{1,2})\.?"
_COMPACT = r"(?P<year>[12][0-9]{3})(?P<month>0[1-9]|1[0-2])(?P<day>[0-9]{2})"
_YEAR_LAST = r"(?P<a>[0-9]{1,2})(?P<mark>[-/.]) ?(?P<b>[0-9]{1,2})(?P=mark) ?(?P<year>[0-9]{4}|[0-9]{2})"


class DateOrder(NamedTuple):
    """Whether dates such as `3/4/2027` have the day first, and the date that shows it."""

    day_first: bool
    example: str


def minutes_of(value: object) -> int:
    """The minutes in a time of day or a duration: a text, a `time` or a `timedelta`."""
    match value:
        case str():
            return _minutes_in_text(_tidied(value))
        case time(tzinfo=None):
            return _whole_minutes(datetime.combine(EPOCH, value) - datetime.combine(EPOCH, time()))
        case time():
            raise BadValue("has a time zone", "Give the local time alone.")
        case timedelta():
            return _whole_minutes(value)
        case date():
            raise BadValue("holds a date", "Keep the date and the time apart.")
    raise BadValue("is not a time", _WRITE_A_TIME)


def day_of(value: object, order: DateOrder | None = None) -> int:
    """The days from 1970-01-01 to a date: a text, a `date`, or a `datetime` at midnight.

    A date such as `3/4/2027` needs the `order` that `order_of` found in its column.
    """
    if isinstance(value, str):
        value = _date_in_text(_tidied(value), order)
    if not isinstance(value, date) or value != value:  # pandas' missing date differs from itself
        raise BadValue("is not a date", _WRITE_A_DATE)
    if isinstance(value, datetime) and value.time() != time():
        raise _time_of_day()
    return value.toordinal() - EPOCH.toordinal()


def order_of(column: Iterable[object]) -> DateOrder | None:
    """The order of day and month in the first of the cells that can be read only one way."""
    for cell in column:
        if isinstance(cell, str) and (found := re.match(_YEAR_LAST + "(?![0-9])", _tidied(cell))):
            day_first = _day_first(int(found["a"]), int(found["b"]))
            if day_first is not None:
                return DateOrder(day_first, found[0])
    return None


def time_text(minutes: int) -> str:
    """Minutes as `08:30`. The hours go past 24, so that `minutes_of` reads every result back."""
    return "{}{:02}:{:02}".format("-" if minutes < 0 else "", *divmod(abs(minutes), 60))


def date_text(day: int) -> str:
    """A day as `2027-03-01`."""
    if not FIRST_DAY <= day <= LAST_DAY:
        raise BadValue("is not a day of the years 1 to 9999", "A date counts the days since 1970-01-01.")
    return (EPOCH + timedelta(days=day)).isoformat()


def _tidied(text: str) -> str:
    """A text in lower case, with plain single spaces and plain hyphens."""
    return re.sub("[\u2010-\u2013\u2212]", "-", " ".join(text.lower().split()))


def _whole_minutes(duration: timedelta) -> int:
    minutes, rest = divmod(duration, _MINUTE)
    if _ROUNDING < rest < _MINUTE - _ROUNDING:
        raise _has_seconds()
    return minutes + (rest > _ROUNDING)


def _has_seconds() -> BadValue:
    return BadValue("is not a whole number of minutes", "Round it, or give seconds as plain numbers.")


def _time_of_day() -> BadValue:
    return BadValue("has a time of day", "Keep the date and the time apart.")


def _minutes_in_text(text: str) -> int:
    found = re.fullmatch(_CLOCK, text) or re.fullmatch(_DURATION, text)
    if not found:
        if re.fullmatch(r"[0-9]+(?:[.,][0-9]+)?", text):
            raise BadValue("is a plain number, which could be hours or minutes", _WRITE_A_TIME)
        raise BadValue("is not a time", _WRITE_A_TIME)
    parts = found.groupdict("")
    hours, minutes = int(parts["hours"]), int(parts["minutes"] or 0)
    if minutes > 59:
        raise BadValue(f"has {minutes} minutes", "The minutes go from 00 to 59.")
    if parts["seconds"].strip("0.,"):
        raise _has_seconds()
    if "half" in parts:
        if not 1 <= hours <= 12:
            raise BadValue(f"has {parts['half']}m after the hour {hours}", "Write `1:30 pm` or `13:30`.")
        return (hours % 12 + 12 * (parts["half"] == "p")) * 60 + minutes
    total = (int(parts["days"] or 0) * 24 + hours) * 60 + minutes
    return -total if parts["sign"] == "-" else total


def _date_in_text(text: str, order: DateOrder | None) -> date:
    if clock := re.search(_TIME_AFTER_DATE, text):
        if not re.fullmatch(r"0?0:00[0:.,]*|12:00[0:.,]* ?a\.?m\.?", clock[1]):
            raise _time_of_day()
        text = text[: clock.start()]
    weekday = None
    if (lead := re.match(r"([a-z]+)\.?,? ", text)) and (weekday := _place_in(_WEEKDAYS, lead[1])):
        text = text[lead.end() :]
    year, month, day = _fields(text, order)
    if len(year) != 4:
        raise BadValue("does not give the year in four digits", _WRITE_A_DATE)
    try:
        found = date(int(year), month, day)
    except ValueError:
        advice = f"There is no day {day} in month {month} of {year}."
        raise BadValue("is not in the calendar", advice) from None
    if weekday and weekday != found.isoweekday():
        actual = _WEEKDAYS[found.weekday()].title()
        raise BadValue("names the wrong day of the week", f"{found.isoformat()} is a {actual}.")
    return found


def _fields(text: str, order: DateOrder | None) -> tuple[str, int, int]:
    """The year as it is written, the month and the day."""
    if found := re.fullmatch(_YEAR_FIRST, text) or re.fullmatch(_COMPACT, text):
        return found["year"], int(found["month"]), int(found["day"])
    if found := re.fullmatch(_YEAR_LAST, text):
        a, b = int(found["a"]), int(found["b"])
        # With a short year no order can help, and the caller says so.
        day_first = len(found["year"]) != 4 or _settled(a, b, order)
        return (found["year"], b, a) if day_first else (found["year"], a, b)
    words = re.findall(r"[a-z]+|[0-9]+|[^-/., ]", re.sub(r"(?<=[0-9])(?:st|nd|rd|th)\b| of\b", " ", text))
    numbers = [word for word in words if re.fullmatch("[0-9]{1,4}", word)]
    months = [month for word in words if (month := _place_in(_MONTHS, word))]
    if len(months) == 1 and len(numbers) == len(words) - 1:
        if len(numbers) == 2:
            day, year = sorted(numbers, key=len)
            return year, months[0], int(day)
        if len(numbers) == 1:
            raise BadValue("lacks the day or the year", _WRITE_A_DATE)
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", text):
        raise BadValue("is a plain number, not a date", _WRITE_A_DATE)
    raise BadValue("is not a date", _WRITE_A_DATE)


def _place_in(names: tuple[str, ...], word: str) -> int | None:
    """The place, from 1, of the name that a word spells or abbreviates to three letters or more."""
    return next((at for at, name in enumerate(names, 1) if len(word) >= 3 and name.startswith(word)), None)


def _day_first(a: int, b: int) -> bool | None:
    """Whether the day comes first in `a/b/2027`, if just one of the two numbers can be the month."""
    return b <= 12 < a if 1 <= min(a, b) <= 12 < max(a, b) <= 31 else None


def _settled(a: int, b: int, order: DateOrder | None) -> bool:
    """Whether the day comes first in `a/b/2027`, by the date itself or by its column."""
    own = _day_first(a, b)
    if order is not None:
        if own not in (None, order.day_first):
            mine, theirs = ("day", "month") if own else ("month", "day")
            cause = f"has the {mine} first, but `{order.example}` has the {theirs} first"
            raise BadValue(cause, "Write all the dates one way, best as `2027-03-01`.")
        return order.day_first
    if a != b and 1 <= a <= 12 and 1 <= b <= 12:
        raise BadValue(
            f"could be {a} {_MONTHS[b - 1].title()} or {_MONTHS[a - 1].title()} {b}", _WRITE_A_DATE
        )
    return own is not False
