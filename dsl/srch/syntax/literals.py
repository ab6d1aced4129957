"""The values of numbers, strings and f-strings."""

import re
from collections.abc import Callable
from decimal import Decimal

from srch.errors import ModelError, Span
from srch.syntax import tree
from srch.syntax.formats import format_of
from srch.syntax.lexer import NESTING, tokens

_MAX_DIGITS = 200  # far past 64 bits, and well within what Python converts to and from text
_NUMBER = re.compile(r"[0-9]+(_[0-9]+)*(\.[0-9]+(_[0-9]+)*)?")
_ESCAPES = {"n": "\n", "t": "\t", '"': '"', "\\": "\\"}


def number(span: Span) -> int | Decimal:
    text = span.text
    if not _NUMBER.fullmatch(text):
        raise ModelError(f"`{span.excerpt}` is not a number.", _number_advice(text), span)
    digits = text.replace("_", "")
    if len(digits) > _MAX_DIGITS:
        raise ModelError("This number does not fit in 64 bits.", "Use at most 18 digits.", span)
    if "." in digits:
        return Decimal(digits)
    if len(digits) > 1 and digits[0] == "0":
        raise ModelError(
            f"The number `{span.excerpt}` starts with a zero.",
            f"Write `{int(digits)}`. To group digits, write `1_000`; to keep the zeros, use a string.",
            span,
        )
    return int(digits)


def _number_advice(text: str) -> str:
    if re.fullmatch(r"[0-9._]+[eE][0-9]*", text):
        return "There is no exponent notation: write the digits out, or use a power such as `10**3`."
    if re.match(r"0[xob][0-9a-f]", text, re.IGNORECASE):
        return "Write it in decimal digits."
    if re.fullmatch(r"[0-9._]+", text):
        return "An underscore goes between two digits, as in `1_000`."
    return "A name cannot start with a digit, and a product needs its sign, as in `2 * x`."


def string(span: Span) -> str:
    """The value of the string or text at `span`, quotes included."""
    inside, raw = _inside_quotes(span)
    return _unescape(inside, raw)


def fstring(span: Span, parse: Callable[[Span], tree.Expr]) -> tree.FString:
    (source, at, end), raw = _inside_quotes(span._replace(start=span.start + 1))
    braces = re.compile(r"\{\{|\}\}|[{}]")
    parts: list[tree.Expr] = []
    while at < end:
        brace = braces.search(source.text, at, end)
        found, after = brace.span() if brace else (end, end)
        plain = Span(source, at, found + 1 if after - found == 2 else found)
        if plain.end > at:
            parts.append(tree.Literal(plain, _unescape(plain, raw)))
        at = after
        if after - found == 1:
            hole = _hole(Span(source, found, end))
            value, at = parse(hole), hole.end + 1
            if source.text[hole.end] == ":":
                form = _format(Span(source, found, end), at, raw, parse)
                at = form.span.end + 1
                value = tree.Formatted(Span(source, found, at), value, form)
            parts.append(value)
    return tree.FString(span, tuple(parts))


def _hole(rest: Span) -> Span:
    """The expression between the brace that starts `rest` and its partner, or the `:` before a format."""
    source, start, end = rest
    brace = Span(source, start, start + 1)
    if source.text[start] == "}":
        raise ModelError("This `}` closes nothing in the f-string.", "For a brace, write `}}`.", brace)
    depth = 0
    for count, token in enumerate(tokens(source, start + 1, end)):
        if depth <= 0 and token.text in ("}", ":", ":="):
            if count == 0:
                raise ModelError("These braces hold no expression.", "For braces, write `{{}}`.", brace)
            return Span(source, start + 1, token.start)
        if depth == 0 and count > 0 and token.text in ("!", "="):
            raise ModelError(
                f"An f-string takes no `{token.text}` after an expression.",
                "Write the expression alone or with a format, as in `{x}` or `{x:>5}`.",
                Span(source, token.start, token.end),
            )
        depth += NESTING.get(token.kind, 0)
    raise _never_closed(rest)


def _format(rest: Span, start: int, raw: bool, parse: Callable[[Span], tree.Expr]) -> tree.FString:
    """The format from `start` up to the partner of the brace that starts `rest`, as in `{x:>{width}}`."""
    source, at, parts = rest.source, start, list[tree.Expr]()
    while brace := re.compile("[{}]").search(source.text, at, rest.end):
        plain = Span(source, at, brace.start())
        text = _unescape(plain, raw)
        parts.append(tree.Literal(plain, text))
        if brace[0] == "}":
            if len(parts) == 1:
                format_of(text, plain)  # so that a wrong format is reported before solving
            return tree.FString(plain._replace(start=start), tuple(parts))
        hole = _hole(rest._replace(start=brace.start()))
        if source.text[hole.end] == ":":
            place = Span(source, hole.end, hole.end + 1)
            raise ModelError("A format cannot hold another.", "Write it as in `{x:>{width}}`.", place)
        parts.append(parse(hole))
        at = hole.end + 1
    raise _never_closed(rest)


def _never_closed(rest: Span) -> ModelError:
    advice = "Add `}`, or write `{{` for a brace."
    return ModelError("This `{` in the f-string is never closed.", advice, rest._replace(end=rest.start + 1))


def _inside_quotes(span: Span) -> tuple[Span, bool]:
    """What lies between the quotes, and whether it is taken as written."""
    raw = span.source.text.startswith('"""', span.start, span.end)
    quotes = 3 if raw else 1
    return Span(span.source, span.start + quotes, span.end - quotes), raw


def _unescape(span: Span, raw: bool) -> str:
    def escaped(match: re.Match[str]) -> str:
        if match[1] in _ESCAPES:
            return _ESCAPES[match[1]]
        place = Span(span.source, span.start + match.start(), span.start + match.end())
        raise ModelError(
            f"`{place.excerpt}` is not an escape.",
            'A string knows `\\n`, `\\t`, `\\"` and `\\\\`. A text in `"""` is taken as written.',
            place,
        )

    text = span.text
    # A file means the same whichever line ends it was saved with.
    return text.replace("\r\n", "\n") if raw else re.sub(r"\\(.?)", escaped, text)
