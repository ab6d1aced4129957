"""Format specifications, such as the `>8,.2f` of `f"{x:>8,.2f}"`: Python's, and `time` and `date`."""

import re
from typing import NamedTuple

from srch.errors import ModelError, Span, did_you_mean

WIDEST = 1000  # the most that a width or a precision may be

_FORMAT = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ])?(?P<z>z)?(?P<alternate>#)?(?P<zero>0)?"
    r"(?P<width>[0-9]+)?(?P<grouping>[,_])?(?:\.(?P<precision>[0-9]+))?(?P<type>time|date|[bcdeEfFgGosxX%])?",
    re.DOTALL,
)


class FormatSpec(NamedTuple):
    """The parts of a specification, under Python's names for them. A part that is left out is ""."""

    fill: str
    align: str
    sign: str
    z: str
    alternate: str
    zero: str
    width: str
    grouping: str
    precision: str
    type: str


def format_of(text: str, span: Span) -> FormatSpec:
    found = _FORMAT.fullmatch(text)
    if not found:
        raise ModelError(f"`{text[:40]}` is not a format.", _advice(text), span)
    parts = FormatSpec(**found.groupdict(""))
    for what, digits in (("width", parts.width), ("precision", parts.precision)):
        if len(digits) > 9 or int(digits or 0) > WIDEST:
            raise ModelError(f"The {what} in `{text[:40]}` is too large.", f"Use at most {WIDEST}.", span)
    return parts


def _advice(text: str) -> str:
    if text.endswith("n"):
        return "To mark thousands, write `,` or `_`, as in `{x:,}`."
    return did_you_mean(text.strip(), ["time", "date"]) or (
        "Write it as in `{x:>8}`, `{x:03}`, `{x:,.2f}`, `{minutes:time}` or `{day:date}`."
    )
