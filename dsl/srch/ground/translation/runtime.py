"""What translated code calls."""

from math import isqrt

from srch.ground import limits
from srch.problem.domain import INT_MAX, INT_MIN, Domain
from srch.problem.values import Value, ValueSet

__all__ = ["Unfit", "ValueSet", "are_distinct", "fit", "isqrt", "iterable", "members_of", "natural", "truth"]


class Unfit(Exception):
    """Only the closures can go on from here."""


def fit(number: int) -> int:
    if not INT_MIN <= number <= INT_MAX:
        raise Unfit
    return number


def natural(number: int, most: int = INT_MAX) -> int:
    if not 0 <= number <= most:
        raise Unfit
    return number


def truth(value: Value) -> bool:
    if type(value) is not bool:
        raise Unfit
    return value


def are_distinct(values: Value) -> bool:
    return len(set(values)) == len(values)


def members_of(values: ValueSet) -> Value:
    """What is quickest to search."""
    members = values.members
    return (
        range(members.lo, members.hi + 1)
        if isinstance(members, Domain) and len(members.intervals) == 1
        else members
    )


def iterable(values: Value) -> Value:
    if type(values) is ValueSet and values.size <= limits.COLLECTION:
        return members if isinstance(members := members_of(values), dict | range) else list(members)
    if not isinstance(values, list | tuple | dict | str):
        raise Unfit
    return values
