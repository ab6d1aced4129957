"""The values of the source language, as the decoder hands them back, and how they are written."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import combinations, product
from typing import Any

from srch.problem.domain import Domain

# bool, int, Decimal, Symbol, str, tuple, list, dict or ValueSet. The language is dynamically typed.
Value = Any


class Symbol:
    """A member of an enum. Symbols are numbered across the model, in the order declared."""

    __slots__ = ("code", "enum", "name")

    def __init__(self, name: str, enum: str, code: int) -> None:
        self.name = name
        self.enum = enum
        self.code = code

    def __repr__(self) -> str:
        return self.name


class Collections:
    """All the lists, or all the sets, that have `least` to `most` elements from `pool`."""

    __slots__ = ("are_lists", "least", "most", "pool", "size")

    def __init__(self, pool: ValueSet, least: int, most: int, are_lists: bool) -> None:
        self.pool = pool
        self.least = least
        self.most = most
        self.are_lists = are_lists
        # Past 64 elements the count is slow to work out, and is only used to refuse a listing.
        n, lengths = pool.size, range(least, min(most, least + 64) + 1)
        counts = (n ** min(k, 64) if are_lists else math.comb(n, min(k, n - k, 64)) for k in lengths)
        self.size: int = sum(counts) if n > 1 else most - least + 1

    def __iter__(self) -> Iterator[Value]:
        for k in range(self.least, self.most + 1):
            if self.are_lists:
                yield from map(list, product(self.pool if k else (), repeat=k))
            else:
                yield from map(ValueSet.of, combinations(self.pool, k))

    def __contains__(self, value: Value) -> bool:
        if not isinstance(value, list if self.are_lists else ValueSet):
            return False
        size = len(value) if isinstance(value, list) else value.size
        return self.least <= size <= self.most and all(element in self.pool for element in value)

    def __repr__(self) -> str:
        size = f", {self.most}" if self.are_lists or self.least == self.most else ""
        return f"{'lists' if self.are_lists else 'subsets'}({written(self.pool)}{size})"


class ValueSet:
    """An immutable set that keeps first-seen order. A range or Collections is held as it is, not listed."""

    __slots__ = ("members", "size")

    def __init__(self, members: Mapping[Value, object] | Domain | Collections) -> None:
        self.members = members
        self.size: int = members.size if isinstance(members, (Domain, Collections)) else len(members)

    @staticmethod
    def of(values: Iterable[Value]) -> ValueSet:
        # A limit can stop a comprehension, but not one long call of `dict.fromkeys`.
        return ValueSet({value: None for value in values})  # noqa: C420

    def __iter__(self) -> Iterator[Value]:
        return iter(self.members)

    def __contains__(self, value: Value) -> bool:
        if isinstance(self.members, Domain):
            return isinstance(value, int | Decimal) and value == int(value) and int(value) in self.members
        return value in self.members

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ValueSet) or self.size != other.size:
            return False
        return self.members == other.members or all(value in other for value in self)

    def __hash__(self) -> int:
        # Equal sets may differ in order and form, and a range may be too wide to list.
        return hash(frozenset(self) if self.size <= 4096 else self.size)

    def __repr__(self) -> str:
        return written(self)


_MOST_WRITTEN = 4096  # members of Collections
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"})


def written(value: Value) -> str:
    """A value as a model would write it: `(0, 1)`, `"Old Town"`, `true`."""
    match value:
        case bool():
            return "true" if value else "false"
        case str():
            return f'"{value.translate(_ESCAPES)}"'
        case Decimal():
            digits = f"{value:f}" if value else "0"
            return digits.rstrip("0").rstrip(".") if "." in digits else digits
        case tuple():
            return f"({', '.join(map(written, value))}{',' if len(value) == 1 else ''})"
        case list():
            return f"[{', '.join(map(written, value))}]"
        case dict():
            return "{" + ", ".join(f"{written(key)}: {written(item)}" for key, item in value.items()) + "}"
        case ValueSet(members=Domain() as domain) if domain.size > 4:
            return " | ".join(f"{lo}..{hi}" for lo, hi in domain.intervals)
        case ValueSet(members=Collections() as collections) if value.size > _MOST_WRITTEN:
            return repr(collections)
        case ValueSet():
            return "{" + ", ".join(map(written, value)) + "}"
    return str(value)


def as_text(value: Value) -> str:
    """A value as `str` and f-strings give it: like `written`, but a string is not quoted."""
    return value if isinstance(value, str) else written(value)
