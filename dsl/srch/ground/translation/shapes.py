"""What is known of a value before a translated loop runs: its type, its parts' and its bounds."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from srch.data.rows import CsvRow
from srch.problem.domain import Domain
from srch.problem.values import Symbol, Value, ValueSet
from srch.system.paths import threshold

_DEEPEST = 5
_WIDEST = 16  # elements of a tuple, or fields of a row
_LARGEST_TIGHT = 1 << 31  # products of integers with wider bounds must be tested for overflow
_LONG = 2000  # elements; from here on, to infer a collection's shape is quicker than to look at them
_MOST_REMEMBERED = 256  # collections


class Shape(NamedTuple):
    type: type  # `object` if it is unknown; such a value may even depend on variables
    parts: tuple[Shape, ...] = ()  # of a tuple; a list's or a set's element; a dict's key and value
    lo: int = 0  # of an integer or a boolean
    hi: int = 1
    fields: tuple[tuple[str, Shape], ...] = ()  # of a dict that is a row

    @property
    def is_integer(self) -> bool:
        return self.type is int or self.type is bool

    @property
    def element(self) -> Shape:
        """Of a loop over it."""
        return self if self.type is str else joined(*self.parts[: 1 if self.type is dict else None])

    @property
    def kind(self) -> object:
        """Equal for scalars or tuples that may be compared. None for anything else."""
        if self.type is tuple:
            kinds = tuple(part.kind for part in self.parts)
            return None if None in kinds else kinds
        return {bool: int, int: int, Decimal: int, str: str, Symbol: Symbol}.get(self.type)

    @property
    def is_constant(self) -> bool:
        return self.type is not object and all(part.is_constant for part in self.parts)

    @property
    def is_tight(self) -> bool:
        """Whether all its types are known and its bounds narrow, so a look at the value would add little."""
        parts = [shape for _, shape in self.fields] or self.parts
        is_narrow = max(-self.lo, self.hi) < _LARGEST_TIGHT
        return self.type is not object and is_narrow and all(part.is_tight for part in parts)

    @property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.parts)


UNKNOWN, BOOLEAN, TEXT = Shape(object), Shape(bool), Shape(str)


def integer(*bounds: int) -> Shape:
    return Shape(int, (), min(bounds), max(bounds))


def joined(*shapes: Shape) -> Shape:
    """The shape of a value that has one of these."""
    if len(shapes) == 1:
        return shapes[0]
    if len({(each.type, len(each.parts), each.fields) for each in shapes}) != 1:
        return UNKNOWN
    parts = tuple(map(joined, *(each.parts for each in shapes)))
    return shapes[0]._replace(
        parts=parts, lo=min(each.lo for each in shapes), hi=max(each.hi for each in shapes)
    )


def _about(lo: int, hi: int) -> Shape:
    """Bounds in steps of twelve bits, so that few versions of a loop are needed."""
    most = 1 << (max(-lo, hi).bit_length() // 12 + 1) * 12
    return Shape(int, (), -most if lo < 0 else 0, most)


class Shapes:
    """Finds shapes, a column of values at a time."""

    def __init__(self, known: dict[int, tuple[Value, Any]], infer: Callable[[Value], Shape | None]) -> None:
        """`infer` gives a long collection's shape without a look at its elements, or else None."""
        self._known = known  # by identity; holding the value keeps that from being reused
        self._infer = infer

    def of_value(self, value: Value) -> Shape:
        if type(value) is int:
            return _about(value, value)
        if id(value) in self._known:
            shape: Shape = self._known[id(value)][1]
            return shape
        if type(value) is ValueSet and id(value.members) in self._known:  # the keys of a dict
            return Shape(ValueSet, (self.of_value(value.members).element,))
        length = value.size if type(value) is ValueSet else len(value) if type(value) in (list, dict) else 0
        inferred = self._infer(value) if length >= threshold(_LONG, large=1) else None
        shape = inferred or _of_all([value], _DEEPEST)
        if shape.parts and type(value) is not tuple:
            if len(self._known) > _MOST_REMEMBERED:
                self._known.clear()
            self._known[id(value)] = value, shape
        return shape


def _of_all(values: Collection[Value], depth: int) -> Shape:
    types = set(map(type, values))
    if types == {int}:
        return _about(min(values), max(values))
    if types == {int, Decimal}:
        return Shape(Decimal)
    if types and types <= {dict, CsvRow} and depth:
        return _of_dicts(_distinct(values), depth - 1)
    kind = types.pop() if len(types) == 1 else object
    if kind in (bool, Decimal, str, Symbol):
        return Shape(kind)
    if kind is tuple and depth and len(lengths := set(map(len, values))) == 1 and max(lengths) <= _WIDEST:
        columns = (list(map(itemgetter(at), values)) for at in range(max(lengths)))
        return Shape(tuple, tuple(_of_all(column, depth - 1) for column in columns))
    if kind is list and depth:
        return Shape(list, (_of_all(_flat(_distinct(values)), depth - 1),))
    if kind is ValueSet and depth:
        return Shape(
            ValueSet, (_of_all(_flat(list(map(_sample, _distinct(values, attrgetter("size"))))), depth - 1),)
        )
    return UNKNOWN


def _of_dicts(dicts: Collection[dict[Value, Value]], depth: int) -> Shape:
    first = next(iter(dicts))
    if 0 < len(first) <= _WIDEST and set(map(type, first)) == {str} and set(map(len, dicts)) == {len(first)}:
        try:
            return of_row(((key, list(map(itemgetter(key), dicts))) for key in first), depth)
        except KeyError:
            pass
    return Shape(
        dict, (_of_all(_flat(dicts), depth), _of_all(_flat([each.values() for each in dicts]), depth))
    )


def of_row(columns: Iterable[tuple[str, Collection[Value]]], depth: int = _DEEPEST) -> Shape:
    """The shape of the rows that have these columns."""
    fields = tuple((key, _of_all(column, depth)) for key, column in columns)
    return Shape(dict, (TEXT, joined(*(shape for _, shape in fields))), fields=fields)


def _distinct(collections: Collection[Value], length: Callable[[Value], int] = len) -> Collection[Value]:
    """A table may well give each of many keys the same large set."""
    if len(collections) == 1 or max(map(length, collections)) <= _WIDEST:
        return collections
    return dict(zip(map(id, collections), collections, strict=True)).values()


def _flat(collections: Collection[Value]) -> Collection[Value]:
    return next(iter(collections)) if len(collections) == 1 else list(chain.from_iterable(collections))


def _sample(values: ValueSet) -> Collection[Value]:
    """Members that show the shape of all."""
    members = values.members
    if isinstance(members, Domain):
        return (members.lo, members.hi) if members else ()
    return members if isinstance(members, dict) else [None]  # it is listed only on demand
