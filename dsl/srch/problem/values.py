"""The values of the source language, as the decoder hands them back, and how they are written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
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


class ValueSet:
    """An immutable set that keeps first-seen order. A range is held as a Domain, and never listed."""

    __slots__ = ("members", "size")

    def __init__(self, members: Mapping[Value, object] | Domain) -> None:
        self.members = members
        self.size = members.size if isinstance(members, Domain) else len(members)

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
        case ValueSet():
            return "{" + ", ".join(map(written, value)) + "}"
    return str(value)


def as_text(value: Value) -> str:
    """A value as `str` and f-strings give it: like `written`, but a string is not quoted."""
    return value if isinstance(value, str) else written(value)
