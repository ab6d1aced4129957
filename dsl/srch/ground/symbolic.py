"""Values that depend on variables, and the kinds of all values.

A tuple, list or dict may hold these among its elements. They are unhashable, so putting one in a set
or using it as a key fails at once, and constant code pays nothing to look for them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from srch.data.rows import DICTS
from srch.problem import build
from srch.problem.expr import Expr, Var
from srch.problem.values import Collections, Symbol, Value, ValueSet, written

NUMBER, SYMBOL, STRING, LIST, SET, DICT, ARRAY = "number", "symbol", "string", "list", "set", "dict", "array"

Kind = str | tuple[Any, ...]  # a tuple's kind is the tuple of its elements' kinds
Item = tuple[Expr | None, Value]  # an element, and the filter on variables that it must pass, if any

BRACES = ValueSet.of(())  # what `{}` gives: the empty set, which also serves where an empty dict is needed


class Codebook:
    """Distinct constants, numbered from 0 in order."""

    def __init__(self, values: Iterable[Value]) -> None:
        members = values.members if isinstance(values, ValueSet) else values
        self.values = list(members if isinstance(members, dict) else ValueSet.of(members))
        self.derived: dict[object, Any] = {}  # tables that `lookup` has made from it

    @cached_property
    def code(self) -> dict[Value, int]:
        return {value: code for code, value in enumerate(self.values)}

    @cached_property
    def kinds(self) -> list[Kind]:
        return kinds_in(self.values)

    @cached_property
    def columns(self) -> list[list[Value]]:
        """The elements of tuples of one kind, place by place."""
        return columns_of(self.values)


class Symbolic:
    __slots__ = ()
    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        """A loop may run over variables. In messages, they go by their names."""
        return str(getattr(getattr(self, "expr", self), "name", "..."))


class Term(Symbolic):
    """A boolean, an integer, or a decimal counted in units of 10 ** -digits."""

    __slots__ = ("digits", "expr", "type")

    def __init__(self, expr: Expr, type: type = int, digits: int = 0) -> None:
        self.expr = expr
        self.type = type
        self.digits = digits


class Coded(Symbolic):
    """A symbol, string or tuple: the one that has the code `expr`. The book is of one kind."""

    __slots__ = ("book", "expr")

    def __init__(self, expr: Expr, book: Codebook) -> None:
        self.expr = expr
        self.book = book


class Picked(Symbolic):
    """One of several collections: `options[index]`."""

    __slots__ = ("index", "options")

    def __init__(self, index: Expr, options: Sequence[Value]) -> None:
        self.index = index
        self.options = options


class Filtered(Symbolic):
    """A list whose elements are present only if their filters hold."""

    __slots__ = ("items",)

    def __init__(self, items: list[Item]) -> None:
        self.items = items


class Origin(NamedTuple):
    """The variable that a list or set was made from, so that assigning it back writes only what differs."""

    store: Store
    position: Expr
    kept: Expr = build.ZERO  # of a list: how many of its first elements are the variable's
    touched: tuple[Value, ...] = ()  # of a set: the sets outside which it equals the variable


class Positional(Filtered):
    """A list with at most `most` elements. Outside its length, `at` gives some element."""

    def __init__(
        self, length: Expr, most: int, at: Callable[[Expr], Value], origin: Origin | None = None
    ) -> None:
        self.length = length
        self.most = max(0, min(most, length.hi))
        self.at = cache(at)
        self.origin = origin
        self.unsorted: Value = None  # what it is the `sorted` of, if anything

    @cached_property
    def items(self) -> list[Item]:  # type: ignore[override]
        places = map(build.const, range(self.most))
        return present((build.less(place, self.length), self.at(place)) for place in places)


class Membership(Symbolic):
    """A set that depends on variables. Most are only asked what is `in` them, so it lists its items late."""

    def __init__(
        self,
        test: Callable[[Any, Value], Value],
        listing: Callable[[], list[Item]],
        origin: Origin | None = None,
    ) -> None:
        self.test = test  # takes the Site that asks, and a value
        self._listing = listing
        self.origin = origin

    @cached_property
    def items(self) -> list[Item]:
        """No two that are present are equal."""
        return self._listing()


def present(items: Iterable[Item]) -> list[Item]:
    """Items without the filters that always hold, nor those whose filters never do."""
    return [(None if g is build.TRUE else g, value) for g, value in items if g is not build.FALSE]


class Store(Symbolic):
    """The cells of one declared name: an array, or a single variable if `keys` is None."""

    __slots__ = ("book", "cells", "container", "keys", "name", "type")

    def __init__(
        self, name: str, keys: Codebook | None, cells: tuple[Var, ...], type: type, book: Codebook | None
    ) -> None:
        self.name = name
        self.keys = keys
        self.cells = cells
        self.type = type
        self.book = book  # None for booleans and integers, which stand for themselves
        self.container: Any = None  # if it holds lists or sets, that has its cells; see `containers`

    @property
    def size(self) -> int:
        return len(self.keys.values) if self.keys else 1

    def label(self, at: int) -> str:
        name: str = (self.container.entries if self.container else self.cells)[at].name
        return name

    def wrap(self, expr: Expr) -> Term | Coded:
        return Coded(expr, self.book) if self.book else Term(expr, self.type)

    def decode(self, code: int) -> Value:
        return self.book.values[code] if self.book else self.type(code)


_KINDS: dict[type, str] = {
    **dict.fromkeys((bool, int, Decimal, Fraction, Term), NUMBER),
    **dict.fromkeys((list, Filtered, Positional), LIST),
    **dict.fromkeys((ValueSet, Membership), SET),
    Symbol: SYMBOL,
    str: STRING,
    **dict.fromkeys(DICTS, DICT),
    Store: ARRAY,
}
SCALARS = frozenset((bool, int, Decimal, str, Symbol))
NUMERIC = frozenset((bool, int, Decimal, Fraction, Term))


def kind_of(value: Value) -> Kind:
    if kind := _KINDS.get(type(value)):
        return kind
    if isinstance(value, tuple):
        return tuple(map(kind_of, value))
    return value.book.kinds[0] if isinstance(value, Coded) else kind_of(value.options[0])


def are_alike(a: Value, b: Value) -> bool:
    """A quick test that is True only for constants of one kind: scalars of one type, or tuples of such."""
    if type(a) is not tuple or type(b) is not tuple or len(a) != len(b):
        return type(a) is type(b) and type(a) in SCALARS
    for at, part in enumerate(a):  # noqa: SIM110 (a generator would take twice as long)
        if not (type(part) is type(b[at]) is int or are_alike(part, b[at])):
            return False
    return True


def kinds_in(values: Sequence[Value], types: set[type] | None = None) -> list[Kind]:
    """The distinct kinds of many values, found column by column where that is quicker.

    A caller that has their `types` may pass them.
    """
    types = types or set(map(type, values))
    if types == {tuple} and len(set(map(len, values))) == 1:
        by_column = [kinds_in(column) for column in columns_of(values)]
        if all(len(kinds) == 1 for kinds in by_column):
            return [tuple(kinds[0] for kinds in by_column)]
    elif len({_KINDS.get(each) for each in types}) == 1 and types <= _KINDS.keys():
        return [kind_of(values[0])]
    return list(dict.fromkeys(map(kind_of, values)))


def holds_strings(*kinds: Kind) -> bool:
    return any(holds_strings(*kind) if isinstance(kind, tuple) else kind == STRING for kind in kinds)


def columns_of(rows: Sequence[Sequence[Value]]) -> list[list[Value]]:
    return [list(map(itemgetter(at), rows)) for at in range(len(rows[0]))]


def scalar_types(values: Sequence[Value]) -> set[type]:
    """The types of some values of one kind or, if they are tuples, of all the scalars in them."""
    if values and isinstance(values[0], tuple):
        return set().union(*map(scalar_types, columns_of(values)))
    return set(map(type, values))


def is_constant(value: Value) -> bool:
    if isinstance(value, tuple | list | dict):
        elements = value.values() if isinstance(value, dict) else value
        types = set(map(type, elements))
        if types <= SCALARS:
            return True
        # A long list of points, of flat lists or of rows is quicker to judge as one.
        if types - SCALARS == {tuple}:
            return is_constant([part for each in elements if type(each) is tuple for part in each])
        if types == {list} or types <= DICTS:
            parts = chain.from_iterable(elements if list in types else map(dict.values, elements))
            if SCALARS.issuperset(map(type, parts)):
                return True
        return all(map(is_constant, elements))
    return not isinstance(value, Symbolic)


def number_type(value: Value) -> type:
    return value.type if isinstance(value, Term) else type(value)


def a_kind(kind: Kind) -> str:
    """A kind in a sentence: "a symbol", "a tuple (number, number)"."""
    if isinstance(kind, tuple):
        return f"a tuple ({', '.join(a_kind(part).partition(' ')[2] for part in kind)})"
    return "an array" if kind == ARRAY else f"a {kind}"


def is_unlisted(value: Value) -> bool:
    """Whether it is what `lists` or `subsets` gives."""
    return type(value) is ValueSet and type(value.members) is Collections


def brief(value: Value) -> str:
    text = repr(value.members) if is_unlisted(value) else written(value)
    return text if len(text) <= 50 else text[:47] + "..."


def describe(value: Value) -> str:
    """A value in a sentence: its kind, and the value too if it is a constant scalar or tuple."""
    if isinstance(value, Store):
        return f"the array `{value.name}`"
    names = {bool: "a condition", int: "an integer", Decimal: "a decimal"}
    noun = names.get(number_type(value)) or a_kind(kind_of(value))
    if isinstance(value, bool | int | Decimal | str | Symbol | tuple) and is_constant(value):
        return f"the {'boolean' if isinstance(value, bool) else noun.split()[1]} {brief(value)}"
    return noun
