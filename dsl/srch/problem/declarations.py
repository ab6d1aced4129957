"""Variables as the model declared them, and the integer variables that hold their values."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from srch.errors import Span
from srch.problem.expr import Var
from srch.problem.values import Value, ValueSet


class Declaration(NamedTuple):
    """A variable or an array as the model declared it, or a part of one that holds lists or sets."""

    name: str
    span: Span
    keys: tuple[Value, ...] | None  # None unless it is an array
    cells: tuple[Var, ...]
    decode: Callable[[int], Value]
    is_helper: bool = False  # then it is not shown, and solutions that differ only in helpers are one
    whole: "Container | None" = None  # what it is a part of

    @property
    def entries(self) -> "Sequence[Var | Entry]":
        return self.cells

    def value_at(self, at: int, state: Sequence[int]) -> Value:
        return self.decode(state[self.cells[at].index])

    def value(self, state: Sequence[int]) -> Value:
        """Its value in a state; an array's is a dict."""
        values = [self.decode(state[cell.index]) for cell in self.cells]
        return values[0] if self.keys is None else dict(zip(self.keys, values, strict=True))


class Entry:
    """One list or set variable, and the integer variables that hold it. Equal values have equal codes.

    A list has a `length`, and a cell for each place; those past its end hold their least value. A set has a
    boolean cell for each member that it could have.
    """

    def __init__(
        self,
        name: str,
        domain: ValueSet | list[Value],
        length: Var | None,
        places: tuple[Var, ...],
        decode: Callable[[int], Value],
        encode: Callable[[Value], int],
    ) -> None:
        """`decode` and `encode` convert between an element and its code, which in a set is its place."""
        self.name = name
        self.domain = domain
        self.length = length
        self.places = places
        self.cells = (length, *places) if length else places
        self.decode = decode
        self.encode = encode

    def value(self, state: Sequence[int]) -> Value:
        if self.length:
            return [self.decode(state[cell.index]) for cell in self.places[: state[self.length.index]]]
        return ValueSet.of(self.decode(at) for at, cell in enumerate(self.places) if state[cell.index])

    def codes(self, value: Value) -> dict[Var, int] | None:
        """None if the value is outside the domain."""
        if value not in self.domain:
            return None
        codes = {cell: cell.lo for cell in self.cells}
        if self.length:
            return codes | dict(zip(self.cells, [len(value), *map(self.encode, value)], strict=False))
        return codes | {self.places[self.encode(member)]: 1 for member in value}


class Container:
    """A variable or an array, as the model declared it, whose values are lists or sets."""

    def __init__(
        self,
        name: str,
        span: Span,
        keys: tuple[Value, ...] | None,
        entries: tuple[Entry, ...],
        is_helper: bool = False,
    ) -> None:
        self.is_helper = is_helper
        self.name = name
        self.span = span
        self.keys = keys
        self.entries: Sequence[Entry] = entries
        self.cells = tuple(cell for entry in entries for cell in entry.cells)

    def value_at(self, at: int, state: Sequence[int]) -> Value:
        return self.entries[at].value(state)

    def value(self, state: Sequence[int]) -> Value:
        values = [entry.value(state) for entry in self.entries]
        return values[0] if self.keys is None else dict(zip(self.keys, values, strict=True))


Named = Declaration | Container


def cells_of(entry: Var | Entry) -> tuple[Var, ...]:
    return entry.cells if isinstance(entry, Entry) else (entry,)
