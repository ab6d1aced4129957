"""Strings order by code point, so "10:00" comes before "8:30". That is refused where it would mislead."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache

from srch.ground.context import Site
from srch.problem.values import Value, written

_NUMBER = re.compile(r"\s*[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)\s*")
_LIKE_A_TIME = re.compile(r"\s*[-+]?[0-9]+(?::[0-9]|(?:\.[0-9]+)? ?[ap]\.?m)", re.IGNORECASE)
_WITH_SECONDS = re.compile(r"(.*:[0-9]{2}):([0-5][0-9](?:\.[0-9]+)?)(.*)")

Entry = tuple[Value, int]  # a constant, and the operand that it may be the value of


@lru_cache(maxsize=4096)
def _spelt(text: str) -> tuple[str, Decimal] | None:
    """The function that would read a string, and the amount that it spells."""
    if _NUMBER.fullmatch(text):
        return "number", Decimal(text)
    if not _LIKE_A_TIME.match(text):
        return None
    from srch.data.cells import BadValue
    from srch.data.times import minutes_of

    parts = _WITH_SECONDS.fullmatch(text)
    try:
        minutes = minutes_of(parts[1] + parts[3] if parts else text)
    except BadValue:
        return None
    return "time", 60 * minutes + Decimal(parts[2] if parts else 0)


def misleads(a: str, b: str) -> bool:
    """Whether two strings are in another order than the times or the numbers that they spell."""
    first, second = _spelt(min(a, b)), _spelt(max(a, b))
    return bool(first and second and a != b and first[0] == second[0] and first[1] >= second[1])


def refuse_misleading(site: Site, operands: Sequence[Iterable[Value]]) -> None:
    """Each operand is given by the constants that it can be, and is ordered against each of the others."""
    if pair := _misleading_pair([(value, at) for at, values in enumerate(operands) for value in values]):
        kind = (_spelt(pair[0]) or ("",))[0]
        first, second = map(written, pair)
        raise site.error(
            f"`{site.span.excerpt}` orders {kind}s that are written as strings. "
            f"As a string {first} comes before {second}, but as a {kind} it does not.",
            f"Convert them where they are written or read, as in `{kind}({first})`.",
        )


def _misleading_pair(entries: Sequence[Entry]) -> tuple[str, str] | None:
    if len(entries) > 1 and isinstance(entries[0][0], str):
        return _among_strings(entries)
    if len(entries) < 2 or not entries[0][0] or not isinstance(entries[0][0], tuple):
        return None
    # Tuples order like words: a later place counts only where the earlier ones are equal.
    rests: dict[Value, list[Entry]] = {}
    for value, operand in entries:
        rests.setdefault(value[0], []).append((value[1:], operand))
    groups = [[(value[0], operand) for value, operand in entries], *rests.values()]
    return next(filter(None, map(_misleading_pair, groups)), None)


def _among_strings(entries: Sequence[Entry]) -> tuple[str, str] | None:
    """In the strings' order, none may spell as little as an earlier one of another operand."""
    greatest: dict[str, dict[int, tuple[Decimal, str]]] = {}  # of the two operands that have got furthest
    for text, operand, (kind, amount) in sorted((*each, s) for each in entries if (s := _spelt(each[0]))):
        leaders = greatest.setdefault(kind, {})
        for other, (most, earlier) in leaders.items():
            if other != operand and earlier != text and most >= amount:
                return earlier, text
        if operand not in leaders or leaders[operand][0] < amount:
            leaders[operand] = amount, text
        if len(leaders) > 2:
            del leaders[min(leaders, key=leaders.__getitem__)]
    return None
