"""Functions that read and write text."""

import math
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from functools import partial, wraps

from srch.data.cells import squashed
from srch.data.formats.margins import Cropped, cropped, drawn
from srch.errors import ModelError, did_you_mean
from srch.ground import numbers
from srch.ground.context import Site
from srch.ground.lookup import mapped
from srch.ground.sequences import elements, items_of, varies
from srch.ground.symbolic import (
    NUMBER,
    Coded,
    Store,
    Term,
    brief,
    describe,
    is_constant,
    kind_of,
    number_type,
)
from srch.problem import build
from srch.problem.values import Symbol, Value, as_text

NUMERAL = re.compile(r"[-+]?(?:[0-9]{1,100}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_MOST_TEXTS = 100_000  # that one expression on variables may make
_COMPARE_PARTS = (
    'Compare characters directly, as in `join(xs) == "abc"`, `"ab" in join(xs)` or `xs[:2] == list("ab")`. '
    "A number's digits are `n // 10 ** i % 10`. `show` and `expect that` may make any text."
)


def require_text(site: Site, value: Value) -> str:
    if not isinstance(value, str):
        raise site.error(f"`{site.span.excerpt}` needs a text, not {describe(value)}.")
    site.context.spend(len(value) // 8, site.span)
    return value


def on_any_text(function: Callable[..., Value]) -> Callable[..., Value]:
    """Let a function of a constant text take one that variables pick, as in `int(cell[at])`."""

    @wraps(function)
    def general(site: Site, /, *arguments: Value, **keywords: Value) -> Value:
        if arguments and type(arguments[0]) is Coded:
            return mapped(site, lambda text: function(site, text, *arguments[1:], **keywords), arguments[0])
        return function(site, *arguments, **keywords)

    return general


def file_of(site: Site, text: str) -> str | None:
    """The name of the file that a parameter's text came from, if it came from one."""
    origin = site.context.origins.get(text)
    return None if origin is None else origin.path


def picture(site: Site, text: str) -> Cropped:
    try:
        return drawn(text, file_of(site, text))
    except ModelError as error:
        raise site.error(error.cause, error.advice) from None


def grid(site: Site, rows: Value) -> Value:
    if isinstance(rows, Store) or kind_of(rows) == NUMBER:
        raise site.error(f"`grid` needs a text or a list of rows, not {describe(rows)}.")
    listed = picture(site, rows).rows if isinstance(rows, str) else elements(site, rows)
    found = [elements(site, row) for row in listed]
    site.check_size(sum(map(len, found)))
    return {(r, c): cell for r, row in enumerate(found) for c, cell in enumerate(row)}


def lines(site: Site, text: Value) -> Value:
    return [row for row in cropped(require_text(site, text)).rows if row.strip()]


def words(site: Site, text: Value) -> Value:
    return require_text(site, text).split()


def split(site: Site, text: Value, by: Value = None) -> Value:
    if by is not None and not require_text(site, by):
        raise site.error("`split` cannot cut at an empty text.", "`[c for c in t]` lists the characters.")
    return require_text(site, text).split(by)


def join(site: Site, xs: Value, by: Value = "") -> Value:
    if isinstance(xs, str) and not isinstance(by, str):
        raise site.error("`join` takes the parts first.", 'Write it as in `join(xs, ", ")`.')
    gap = require_text(site, by)
    if varies(xs) and any(guard for guard, _ in items_of(site, xs)):
        raise site.error(f"`{site.span.excerpt}` could be too many texts to list.", _COMPARE_PARTS)
    return text_of(site, *[piece for part in elements(site, xs) for piece in (gap, part)][1:])


def lower(site: Site, text: Value) -> Value:
    return require_text(site, text).lower()


def upper(site: Site, text: Value) -> Value:
    return require_text(site, text).upper()


def integer(site: Site, text: Value) -> Value:
    if type(text) is str and text.isdecimal() and len(text) < 19:  # digits in a loop, which surely fit
        return int(text)
    if number_type(text) in (bool, int):
        return Term(text.expr) if isinstance(text, Term) else int(text)
    if kind_of(text) == NUMBER:
        raise site.error(
            "`int` does not cut decimals short.", "Write `floor(x)`, or `round(x)` for the nearest integer."
        )
    if not re.fullmatch(r"\s*[-+]?\d{1,100}\s*", require_text(site, text)):
        raise site.error(f"`{site.span.excerpt}` cannot read {brief(text)} as an integer.")
    return numbers.checked(site, int(text))


def number(site: Site, text: Value) -> Value:
    if not NUMERAL.fullmatch(numeral := require_text(site, text).strip()):
        raise site.error(f"`{site.span.excerpt}` cannot read {brief(text)} as a number.")
    return numbers.checked(site, int(numeral) if numeral.lstrip("+-").isdigit() else Decimal(numeral))


def text_of(site: Site, *parts: Value) -> Value:
    """The parts of an f-string, joined."""
    return _written(site, _concatenated, parts)


def _concatenated(site: Site, *parts: Value) -> str:
    texts = list(map(as_text, parts))
    site.check_size(sum(map(len, texts)))
    return "".join(texts)


def formatted(site: Site, value: Value, specification: Value) -> Value:
    """The `{value:specification}` of an f-string."""
    from srch.ground.formatting import in_format

    return _written(site, in_format, (value, specification))


def _written(site: Site, write: Callable[..., str], parts: tuple[Value, ...]) -> Value:
    if site.context.state is not None:
        parts = tuple(shown(site, part) for part in parts)
    if is_constant(parts):
        return write(site, *parts)
    varying = [part for part in parts if not is_constant(part)]
    if not all(isinstance(part, Term | Coded) for part in varying):
        advice = "Write its elements one by one. `show` and `expect that` may make any text."
        raise site.error(f"`{site.span.excerpt}` makes a text of a collection that reads variables.", advice)
    if math.prod(build.values_of(expr).size for expr in {part.expr for part in varying}) > _MOST_TEXTS:
        raise site.error(f"`{site.span.excerpt}` could be too many texts to list.", _COMPARE_PARTS)
    return mapped(site, partial(write, site), *parts)


def string(site: Site, value: Value) -> Value:
    return text_of(site, value)


def shown(site: Site, value: Value) -> Value:
    """A value in a known state, with each array in it read into a dict."""
    match value:
        case Store(keys=keys) if keys:
            return dict(zip(keys.values, elements(site, value), strict=True))
        case _ if is_constant(value):
            return value
        case dict():
            return {key: shown(site, item) for key, item in value.items()}
    return type(value)(shown(site, item) for item in value)


def symbol(site: Site, name: Value) -> Value:
    symbols = site.context.symbols
    name = unicodedata.normalize("NFC", require_text(site, name))
    if name not in symbols:
        advice = did_you_mean(name, symbols) or "Declare it in an `enum`."
        raise site.error(f"There is no symbol {brief(name)}.", advice)
    return symbols[name]


def symbol_spelt(site: Site, text: str) -> Symbol | None:
    """The one symbol that a user can mean by a text, as `OldTown` by "Old Town"."""
    symbols = site.context.symbols
    if text in symbols:
        return symbols[text]
    alike = [each for name, each in symbols.items() if squashed(name) == squashed(text)]
    return alike[0] if len(alike) == 1 else None
