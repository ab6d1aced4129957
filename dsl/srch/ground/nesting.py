"""Limits on nesting. A value that doubles at each level is quick to make, but too large to hash or show."""

from collections.abc import Collection

from srch.data.rows import DICTS
from srch.ground import limits
from srch.ground.context import Site
from srch.problem.domain import Domain
from srch.problem.values import Collections, Value, ValueSet

NESTING = frozenset((tuple, list, *DICTS, ValueSet))

_SHALLOW = 3  # levels; a table may well give each of many keys the same large set
_MOST_REMEMBERED = 256


def bounded(site: Site, value: Value) -> Value:
    """A collection that has just been made, unless it is nested too deep for its size."""
    if _seems_shallow(value, _SHALLOW):
        return value
    size, depth = measure(site, value)
    if depth > limits.VALUE_DEPTH:
        cause = f"`{site.span.excerpt}` is nested more than {limits.VALUE_DEPTH} deep."
        raise site.error(cause, "Use a flat list.")
    most = limits.COLLECTION if depth <= limits.DEEP else limits.DEEP_COLLECTION
    if size > most:
        cause = f"`{site.span.excerpt}` has {size:,} elements, {depth} levels deep; the limit is {most:,}."
        raise site.error(cause, "Let each level use the one below it just once.")
    return value


def measure(site: Site, value: Value) -> tuple[int, int]:
    """The elements at every depth, a shared part counted each time; and the depth."""
    known = site.context.measures
    if len(known) > _MOST_REMEMBERED:
        known.clear()

    def walk(value: Value) -> tuple[int, int]:
        if id(value) in known:
            return known[id(value)][1]
        parts = _parts(value)
        inner = [walk(part) for part in parts if type(part) in NESTING]
        size = len(parts) - len(inner) + sum(max(1, size) for size, _ in inner)
        found = size, 1 + max((depth for _, depth in inner), default=0)
        if size > 16:
            known[id(value)] = value, found  # holding the value keeps its identity from being reused
        return found

    return walk(value)


def _parts(value: Value) -> Collection[Value]:
    if type(value) is ValueSet:
        return () if isinstance(value.members, Domain | Collections) else value.members
    return [*value, *value.values()] if isinstance(value, dict) else value


def _seems_shallow(value: Value, levels: int) -> bool:
    """A long collection is judged by its last element, so that this costs next to nothing."""
    if type(value) not in NESTING:
        return True
    if not levels:
        return False
    parts: Value  # a tuple, list or dict, all of which can be reversed
    if isinstance(value, dict):
        parts = next(reversed(value.items()), ())
    else:
        parts = value if type(value) is tuple else _parts(value)
        if len(parts) > 4:
            parts = (next(reversed(parts)),)
    return NESTING.isdisjoint(map(type, parts)) or all(_seems_shallow(part, levels - 1) for part in parts)
