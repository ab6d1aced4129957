"""Choosing among values by a variable index, and finding a variable's value among constants."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from itertools import chain, count, product, repeat
from typing import NamedTuple

from srch.errors import ModelError
from srch.ground import numbers
from srch.ground.context import Site, known
from srch.ground.symbolic import (
    BRACES,
    DICT,
    LIST,
    NUMBER,
    SCALARS,
    SET,
    STRING,
    SYMBOL,
    Codebook,
    Coded,
    Kind,
    Picked,
    Term,
    a_kind,
    columns_of,
    describe,
    holds_strings,
    is_constant,
    kind_of,
    kinds_in,
)
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Table
from srch.problem.rewrite import columns, tabulate
from srch.problem.values import Value

_LARGEST_LISTED = 10_000


class Location(NamedTuple):
    found: Expr
    code: Expr  # outside the book's codes where the value is not found


def mismatch(site: Site, value: Value, other: str, other_kind: Kind) -> ModelError:
    advice = "Only values of one kind can be compared."
    if {kind_of(value), other_kind} == {SYMBOL, STRING}:
        advice = "A symbol is written without quotes; `symbol(text)` and `str(x)` turn one into the other."
    elif {kind_of(value), other_kind} in ({LIST, STRING}, {LIST, SET}):
        advice = "`list(x)` makes a list of a string or a set, and `set(x)` a set of a list."
    elif {kind_of(value), other_kind} & {LIST, SET}:
        advice += " To look for an element, use `in`."
    return site.error(f"`{site.span.excerpt}` compares {describe(value)} with {other}.", advice)


def require_kind(site: Site, value: Value, kinds: Sequence[Kind]) -> None:
    """Refuse to look for a value among others that are all of another kind."""
    if kinds and kind_of(value) not in kinds:
        raise mismatch(site, value, a_kind(kinds[0]), kinds[0])


def locate(site: Site, book: Codebook, value: Value) -> Location:
    """Where a scalar or tuple stands in a book."""
    require_kind(site, value, book.kinds)
    if not book.values or is_constant(value):
        code = book.code.get(value, -1) if book.values else -1
        return Location(build.const(code >= 0), build.const(code))
    if isinstance(value, Coded):
        code_expr = _translate(value, book)
    elif isinstance(value, Term):
        return _locate_number(site, book, value)
    elif isinstance(value, tuple):
        code_expr = _locate_tuple(site, book, value)
    else:
        raise site.error(f"Cannot look up {describe(value)} that depends on variables.")
    return Location(build.at_most(build.ZERO, code_expr), code_expr)


def _of_kind(book: Codebook, kind: Kind) -> Mapping[Value, int]:
    if len(book.kinds) == 1:
        return book.code
    return {value: code for value, code in book.code.items() if kind_of(value) == kind}


def _translate(value: Coded, book: Codebook) -> Expr:
    if value.book is book:
        return value.expr
    if value.book not in book.derived:
        codes = list(map(book.code.get, value.book.values, repeat(-1)))
        same = codes == list(range(len(codes)))
        book.derived[value.book] = None if same else build.table(build.numbered(codes), -1)
    table = book.derived[value.book]
    return build.lookup(table, [value.expr]) if table else value.expr


def _locate_number(site: Site, book: Codebook, value: Term) -> Location:
    if NUMBER not in book.derived:
        book.derived[NUMBER] = max(map(numbers.digits_of, _of_kind(book, NUMBER)))
    digits = max(value.digits, book.derived[NUMBER])
    if (NUMBER, digits) not in book.derived:
        rows = {numbers.units(site, key, digits): code for key, code in _of_kind(book, NUMBER).items()}
        domain = Domain.of(rows)
        in_order = all(key - domain.lo == code for key, code in rows.items()) and len(rows) == len(
            book.values
        )
        book.derived[NUMBER, digits] = domain, None if in_order else build.table(rows, -1)
    domain, table = book.derived[NUMBER, digits]
    key = numbers.as_expr(site, value, digits)
    code = (
        build.lookup(table, [key])
        if table
        else numbers.checked(site, Term(build.shift(key, -domain.lo))).expr
    )
    return Location(build.member(key, domain), code)


def _locate_tuple(site: Site, book: Codebook, value: tuple[Value, ...]) -> Expr:
    """A table with one key for each element: an integer stands for itself, anything else has a code."""
    kind = kind_of(value)
    if kind not in book.derived:
        # A long book of one kind is not indexed by its tuples unless those are the table's keys.
        some = None if len(book.kinds) == 1 else _of_kind(book, kind)
        places = book.columns if some is None else columns_of(list(some))
        books = [None if set(map(type, column)) <= {int, bool} else Codebook(column) for column in places]
        if any(books) or len(places) == 1:
            coded = [map(b.code.__getitem__, c) if b else c for b, c in zip(books, places, strict=True)]
            keys = zip(*coded, strict=True) if len(places) > 1 else coded[0]
            codes = range(len(book.values)) if some is None else some.values()
            rows: Mapping[Value, int] = dict(zip(keys, codes, strict=True))
        else:
            rows = _of_kind(book, kind)
        book.derived[kind] = books, build.table(rows, -1)
    books, table = book.derived[kind]
    parts = [
        locate(site, column, part).code
        if column
        else numbers.as_expr(site, numbers.require_integer(site, part, "An element of a key"))
        for column, part in zip(books, value, strict=True)
    ]
    code = build.lookup(table, parts)
    return tabulate([code], largest=256)[0] if code.sole else code


def components(site: Site, value: Value) -> tuple[Value, ...]:
    """The elements of a tuple, or of a Coded one."""
    if isinstance(value, Coded):
        return tuple(select(site, value.expr, column) for column in value.book.columns)
    return tuple(value)


def possible(value: Coded) -> list[Value]:
    return [value.book.values[code] for code in build.values_of(value.expr)]


def reached(value: Coded) -> list[Value]:
    """As `possible`, but more closely, at the price of trying a variable's values."""
    codes = _reach(value.expr) & Domain.between(0, len(value.book.values) - 1)
    return [value.book.values[code] for code in codes]


def note_meeting(site: Site, variable: Value, constant: Value) -> None:
    """Note for `spelling` that a variable is compared with a constant, or with a book of them."""
    if isinstance(variable, tuple) and isinstance(constant, Codebook):
        if constant.kinds == [kind := kind_of(variable)] and holds_strings(kind):
            for part, column in zip(variable, constant.columns, strict=True):
                note_meeting(site, part, site.context.codebook(column))
    elif isinstance(variable, Coded) and not isinstance(constant, Coded):
        is_parameter = variable.expr.sole and variable.expr.sole.index < 0  # of a family of operators
        if holds_strings(*variable.book.kinds) and not is_parameter:
            site.context.meetings[site.span, variable.book, constant] = None


class _Choices:
    """A sequence to choose from, with the table that serves if its elements are constants."""

    def __init__(self, values: Sequence[Value]) -> None:
        self.types = set(map(type, values))
        self.kinds = kinds_in(values, self.types)
        self.constant = self.types <= SCALARS or is_constant(list(values))
        self.table: Table | None = None
        self.book: Codebook | None = None
        self.type: type = int
        self.digits = 0

    def tabulate(self, site: Site, values: Sequence[Value]) -> Table:
        if self.table is None:
            codes = values
            if self.kinds != [NUMBER]:
                code: dict[Value, int] = defaultdict(count().__next__)  # numbers each value when first seen
                codes = [code[value] for value in values]
                self.book = Codebook(code)
                self.book.kinds = self.kinds
                if len(code) == len(values):
                    codes = range(len(values))
            elif self.types != {int}:
                self.type = Decimal if Decimal in self.types else bool if self.types == {bool} else int
                distinct = set(values)
                self.digits = max(map(numbers.digits_of, distinct))
                scaled = {value: numbers.units(site, value, self.digits) for value in distinct}
                codes = list(map(scaled.__getitem__, values))
            bounds = (0, len(self.book.values) - 1) if self.book else None
            self.table = build.table(build.numbered(codes), codes[0], bounds)
        return self.table


def is_codable(kind: Kind) -> bool:
    return all(map(is_codable, kind)) if isinstance(kind, tuple) else kind in (NUMBER, SYMBOL, STRING)


def select(site: Site, index: Expr, values: Sequence[Value]) -> Value:
    """`values[index]`. Out of range it gives some element: the caller records the fault."""
    choices = site.context.derived(values, _Choices) if len(values) > 8 else _Choices(values)
    if len(choices.kinds) > 1:
        values = _within_reach(index, values)
        choices = _Choices(values)
    kind = choices.kinds[0]
    if len(choices.kinds) > 1:
        raise site.error(
            f"`{site.span.excerpt}` could be {a_kind(kind)} or {a_kind(choices.kinds[1])}.",
            "Whatever a variable chooses among must be of one kind.",
        )
    if choices.constant and is_codable(kind):
        code = build.lookup(choices.tabulate(site, values), [index])
        return Coded(code, choices.book) if choices.book else Term(code, choices.type, choices.digits)
    if kind == NUMBER:
        exprs, digits = numbers.aligned(site, values)
        return Term(build.element(index, exprs), numbers.common_type(values), digits)
    if is_codable(kind) and (shared := common_codes(site, values)):
        return Coded(build.element(index, shared[0]), shared[1])
    if isinstance(kind, tuple):
        return tuple(select(site, index, part) for part in columns_of([components(site, v) for v in values]))
    return Picked(build.clamp(index, 0, len(values) - 1), values)


def _reach(index: Expr) -> Domain:
    """The values of an index, without the gaps that trying one small variable or argument shows."""
    if index.sole and index.sole.domain.size <= _LARGEST_LISTED:
        return Domain.of(columns([index], list(index.sole.domain))[0])
    if len(index.args) == 1 and (inner := build.values_of(index.args[0])).size <= _LARGEST_LISTED:
        return Domain.of(map(index.apply, inner))
    return build.values_of(index)


def _within_reach(index: Expr, values: Sequence[Value]) -> list[Value]:
    """Values of several kinds, as in a table's row, with those that the index never picks replaced."""
    picked = {at: values[at] for at in _reach(index) & Domain.between(0, len(values) - 1)}
    if DICT in map(kind_of, picked.values()):
        picked = {at: {} if value is BRACES else value for at, value in picked.items()}
    filler = next(iter(picked.values()), values[0])
    return [picked.get(at, filler) for at in range(len(values))]


def common_codes(site: Site, values: Sequence[Value]) -> tuple[list[Expr], Codebook] | None:
    """Symbols, strings or tuples of one kind, as codes of one book. None if a tuple has variables inside."""
    books = list(dict.fromkeys(value.book for value in values if isinstance(value, Coded)))
    constants = [value for value in values if not isinstance(value, Coded)]
    if not is_constant(constants):
        return None
    if len(books) == 1 and all(value in books[0].code for value in constants):
        book = books[0]
    else:
        book = Codebook(chain(*(book.values for book in books), constants))
    return [locate(site, book, value).code for value in values], book


def choose(site: Site, condition: Expr, then: Value, otherwise: Value) -> Value:
    """`then if condition else otherwise`."""
    kind = kind_of(then)
    if kind == kind_of(otherwise) == NUMBER:
        exprs, digits = numbers.aligned(site, (then, otherwise))
        return Term(build.if_else(condition, *exprs), numbers.common_type((then, otherwise)), digits)
    if kind == kind_of(otherwise) and is_codable(kind) and (shared := common_codes(site, (then, otherwise))):
        return Coded(build.if_else(condition, *shared[0]), shared[1])
    return select(site, condition, (otherwise, then))


def mapped(site: Site, function: Callable[..., Value], *values: Value) -> Value:
    """A function of constants, applied to scalars that read variables by trying all that they can be.

    Where the function refuses its arguments, that is a fault.
    """
    keys = exprs = list(dict.fromkeys(each.expr for each in values if isinstance(each, Term | Coded)))
    if not exprs:
        return function(*values)
    var, size = exprs[0].sole, math.prod(build.values_of(expr).size for expr in exprs)
    if var and var.domain.size <= size and all(expr.sole is var for expr in exprs):
        keys, size = [var], var.domain.size
    site.check_size(size)
    cases = list(product(*map(build.values_of, keys)))
    rows = cases if keys is exprs else zip(*columns(exprs, [code for (code,) in cases]), strict=True)
    readers = (dict(zip(exprs, row, strict=True)).__getitem__ for row in rows)
    results: dict[int, Value] = {}
    errors: dict[int, ModelError] = {}
    for at, read in enumerate(readers):
        try:
            results[at] = function(*[known(value, read) for value in values])
        except ModelError as error:
            errors[at] = error
    numbered = {case if len(keys) > 1 else case[0]: at for at, case in enumerate(cases)}
    index = build.lookup(build.table(numbered, 0), keys)
    if errors:
        first = next(iter(errors.values()))
        if not results:
            raise first
        advice = "Guard it: rule that value out first, with `pre`, `and`, `implies` or `if`."
        site.fault(
            build.member(index, Domain.of(errors)), lambda read: errors.get(read(index), first).cause, advice
        )
    filler = next(iter(results.values()))
    return select(site, index, [results.get(at, filler) for at in range(len(cases))])
