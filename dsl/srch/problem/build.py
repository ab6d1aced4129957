"""Constructors for expressions. They fold constants, compute bounds and share equal nodes.

A node whose bounds meet is always a Const, so `expr is TRUE` and `expr is FALSE` are the tests to use.
Bounds are exact Python integers; the caller decides what to do with those that pass 64 bits.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from srch.problem.domain import Domain
from srch.problem.expr import (
    Abs,
    And,
    AtMost,
    Block,
    Column,
    Const,
    Element,
    Equal,
    Expr,
    Global,
    If,
    In,
    Isqrt,
    Lookup,
    Max,
    Min,
    Not,
    Or,
    Product,
    Quotient,
    Read,
    Remainder,
    Sum,
    Table,
    Var,
)
from srch.system.paths import threshold

E = TypeVar("E", bound=Expr)

# An And within an And is merged into it, up to this length. Merging longer ones would take quadratic time.
_LONGEST_OPENED = 64
# Tables up to this size are shared by content, and searched for tighter bounds and simpler forms.
_SMALL_TABLE = 256
_LONG_COLUMN = 1 << 15

_nodes: WeakValueDictionary[object, Any] = WeakValueDictionary()
_tables: WeakValueDictionary[object, Table] = WeakValueDictionary()


def const(value: int) -> Const:
    node: Const | None = _nodes.get(value)
    if node is None:
        node = Const()
        node.args, node.sole = (), None
        node.value = node.lo = node.hi = int(value)
        node = _nodes.setdefault(node.value, node)
    return node


FALSE = ZERO = const(0)
TRUE = ONE = const(1)


def _node(kind: type[E], args: tuple[Expr, ...], lo: int, hi: int, **fields: object) -> Expr:
    if lo == hi:
        return const(lo)
    key = (kind, args, *fields.values())
    node: Expr | None = _nodes.get(key)
    if node is None:
        node = kind()
        node.args, node.lo, node.hi = args, lo, hi
        for name, value in fields.items():
            setattr(node, name, value)
        read = {arg.sole for arg in args if type(arg) is not Const}
        if not read:
            return const(node.apply(*(arg.lo for arg in args)))
        node.sole = read.pop() if len(read) == 1 else None
        _nodes[key] = node
    return node


def values_of(expr: Expr) -> Domain:
    """A set that holds every value of `expr`."""
    return expr.domain if isinstance(expr, Var) else Domain.between(expr.lo, expr.hi)


# Arithmetic


def linear(terms: Iterable[tuple[int, Expr]], offset: int = 0) -> Expr:
    """`offset` plus the sum of (weight, expression) terms."""
    weights: dict[Expr, int] = {}
    for weight, term in terms:
        if term.lo == term.hi:
            offset += weight * term.lo
        elif isinstance(term, Sum):
            offset += weight * term.offset
            for inner_weight, inner in zip(term.weights, term.args, strict=True):
                weights[inner] = weights.get(inner, 0) + weight * inner_weight
        else:
            weights[term] = weights.get(term, 0) + weight
    weights = {term: weight for term, weight in weights.items() if weight}
    if not offset and list(weights.values()) == [1]:
        return next(iter(weights))
    lo = hi = offset
    for term, weight in weights.items():
        lo += weight * (term.lo if weight > 0 else term.hi)
        hi += weight * (term.hi if weight > 0 else term.lo)
    return _node(Sum, tuple(weights), lo, hi, weights=tuple(weights.values()), offset=offset)


def total(terms: Iterable[Expr]) -> Expr:
    return linear((1, term) for term in terms)


def add(a: Expr, b: Expr) -> Expr:
    return linear(((1, a), (1, b)))


def subtract(a: Expr, b: Expr) -> Expr:
    return linear(((1, a), (-1, b)))


def shift(a: Expr, offset: int) -> Expr:
    return linear(((1, a),), offset)


def scale(a: Expr, weight: int) -> Expr:
    return a if weight == 1 else linear(((weight, a),))


def multiply(a: Expr, b: Expr) -> Expr:
    if a.lo == a.hi:
        return scale(b, a.lo)
    if b.lo == b.hi:
        return scale(a, b.lo)
    if a.is_condition and b.is_condition:
        return all_of((a, b))
    corners = [x * y for x in (a.lo, a.hi) for y in (b.lo, b.hi)]
    return _node(Product, (a, b), max(0, min(corners)) if a is b else min(corners), max(corners))


def quotient(a: Expr, b: Expr) -> Expr:
    if b.lo == b.hi and abs(b.lo) <= 1:
        return scale(a, b.lo)
    divisors = [d for d in (b.lo, b.hi, -1, 0, 1) if b.lo <= d <= b.hi]
    corners = [x // d if d else 0 for x in (a.lo, a.hi) for d in divisors]
    return _node(Quotient, (a, b), min(corners), max(corners))


def remainder(a: Expr, b: Expr) -> Expr:
    if a.lo >= 0 and a.hi < b.lo:
        return a
    hi = max(0, b.hi - 1)
    return _node(Remainder, (a, b), min(0, b.lo + 1), min(hi, a.hi) if a.lo >= 0 else hi)


def isqrt(a: Expr) -> Expr:
    """0 for a negative argument."""
    a = maximum((a, ZERO))
    return _node(Isqrt, (a,), math.isqrt(a.lo), math.isqrt(a.hi))


def absolute(a: Expr) -> Expr:
    if a.lo >= 0:
        return a
    return scale(a, -1) if a.hi <= 0 else _node(Abs, (a,), 0, max(-a.lo, a.hi))


def minimum(items: Iterable[Expr]) -> Expr:
    distinct = dict.fromkeys(items)
    best = min(distinct, key=lambda item: item.hi)
    args = tuple(item for item in distinct if item is best or item.lo < best.hi)
    return best if len(args) == 1 else _node(Min, args, min(item.lo for item in args), best.hi)


def maximum(items: Iterable[Expr]) -> Expr:
    distinct = dict.fromkeys(items)
    best = max(distinct, key=lambda item: item.lo)
    args = tuple(item for item in distinct if item is best or item.hi > best.lo)
    return best if len(args) == 1 else _node(Max, args, best.lo, max(item.hi for item in args))


def clamp(a: Expr, lo: int, hi: int) -> Expr:
    return a if lo <= a.lo and a.hi <= hi else minimum((maximum((a, const(lo))), const(hi)))


# Conditions


def member(a: Expr, domain: Domain) -> Expr:
    if isinstance(a, Sum) and len(a.args) == 1:
        return member(a.args[0], preimage(domain, a.weights[0], a.offset))
    if len(domain.intervals) == 1 and domain.intervals[0][0] <= a.lo and a.hi <= domain.intervals[0][1]:
        return TRUE
    known: Expr | None = _nodes.get((In, (a,), domain))
    if known is not None:
        return known
    possible = values_of(a)
    met = domain & possible
    if not met:
        return FALSE
    if met.size == possible.size:
        return TRUE
    if a.is_condition:
        return a if met.lo else negation(a)
    if len(possible.intervals) > 1 and met.size > 1:
        met = domain & Domain.between(a.lo, a.hi)  # leaving out the domain's holes would lengthen the test
    return _node(In, (a,), 0, 1, domain=met)


def preimage(domain: Domain, weight: int, offset: int) -> Domain:
    """The x for which `weight * x + offset` lies in the domain."""
    ends = [
        (lo - offset, hi - offset) if weight > 0 else (offset - hi, offset - lo)
        for lo, hi in domain.intervals
    ]
    return Domain.joining((-(-lo // abs(weight)), hi // abs(weight)) for lo, hi in ends)


def between(a: Expr, lo: int, hi: int) -> Expr:
    return member(a, Domain.between(lo, hi))


def equal(a: Expr, b: Expr) -> Expr:
    if b.lo == b.hi:
        return between(a, b.lo, b.lo)
    if a.lo == a.hi:
        return between(b, a.lo, a.lo)
    if a.hi < b.lo or b.hi < a.lo:
        return FALSE
    if a.sole is b.sole and isinstance(gap := subtract(a, b), Const):
        return const(gap.value == 0)
    return _node(Equal, (a, b), 0, 1)


def unequal(a: Expr, b: Expr) -> Expr:
    return negation(equal(a, b))


def at_most(a: Expr, b: Expr) -> Expr:
    if b.lo == b.hi:
        return between(a, a.lo, b.lo)
    if a.lo == a.hi:
        return between(b, a.lo, b.hi)
    if a is b or a.hi <= b.lo:
        return TRUE
    return FALSE if a.lo > b.hi else _node(AtMost, (a, b), 0, 1)


def less(a: Expr, b: Expr) -> Expr:
    return negation(at_most(b, a))


def negation(a: Expr) -> Expr:
    if isinstance(a, Not):
        return a.args[0]
    if isinstance(a, In):
        return member(a.args[0], a.domain.complement(a.args[0].lo, a.args[0].hi))
    return _node(Not, (a,), 1 - a.hi, 1 - a.lo)


def all_of(conditions: Iterable[Expr]) -> Expr:
    return _junction(And, conditions)


def any_of(conditions: Iterable[Expr]) -> Expr:
    return _junction(Or, conditions)


def implies(a: Expr, b: Expr) -> Expr:
    return any_of((negation(a), b))


def _junction(kind: type[And | Or], conditions: Iterable[Expr]) -> Expr:
    """An And or an Or. It keeps the order given, since users put the most telling test first."""
    decisive = 0 if kind is And else 1
    groups: dict[Expr, list[Expr]] = {}  # tests of one expression against constants are merged
    for condition in conditions:
        opened = type(condition) is kind and len(condition.args) <= threshold(_LONGEST_OPENED, large=1)
        for part in condition.args if opened else (condition,):
            groups.setdefault(part.args[0] if type(part) is In else part, []).append(part)
    kept: dict[Expr, None] = {}
    for subject, tests in groups.items():
        part = tests[0] if len(tests) == 1 or subject is tests[0] else _merged(kind, subject, tests)
        if part.lo != part.hi:
            kept[part] = None
        elif part.lo == decisive:
            return const(decisive)
    for part in kept:
        if type(part) is Not:
            inner = part.args[0]
            if inner in kept or (type(inner) is kind and all(arg in kept for arg in inner.args)):
                return const(decisive)
    if len(kept) <= 1:
        return next(iter(kept), const(1 - decisive))
    return _node(kind, tuple(kept), 0, 1)


def _merged(kind: type[And | Or], subject: Expr, tests: list[Expr]) -> Expr:
    domains = [test.domain for test in tests if isinstance(test, In)]
    if kind is And:
        domains = [domain.complement(subject.lo, subject.hi) for domain in domains]
    union = Domain.joining(interval for domain in domains for interval in domain.intervals)
    return member(subject, union.complement(subject.lo, subject.hi) if kind is And else union)


# Choices


def if_else(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    if condition.lo == 1 or then is otherwise:
        return then
    if condition.hi == 0:
        return otherwise
    if then.is_condition and otherwise.is_condition:
        if then.lo == then.hi:
            return any_of((condition, otherwise)) if then.lo else all_of((negation(condition), otherwise))
        if otherwise.lo == otherwise.hi:
            return implies(condition, then) if otherwise.lo else all_of((condition, then))
    if then.lo == then.hi and otherwise.lo == otherwise.hi:
        return linear(((then.lo - otherwise.lo, condition),), otherwise.lo)
    lo, hi = min(then.lo, otherwise.lo), max(then.hi, otherwise.hi)
    return _node(If, (condition, then, otherwise), lo, hi)


def table(rows: Mapping[Any, int], default: int, bounds: tuple[int, int] | None = None) -> Table:
    if len(rows) > threshold(_SMALL_TABLE, large=2):
        return Table(rows, default, bounds)
    return _tables.setdefault((tuple(rows.items()), default), Table(rows, default))


def numbered(cells: Sequence[int]) -> Mapping[int, int]:
    """The rows of a table from each place to its cell."""
    return Column(cells) if len(cells) > threshold(_LONG_COLUMN, large=2) else dict(enumerate(cells))


def lookup(function: Table, keys: Sequence[Expr]) -> Expr:
    known: Expr | None = _nodes.get((Lookup, tuple(keys), function))
    if known is not None:
        return known
    rows, default = function.rows, function.default
    varying = {key for key in keys if key.lo != key.hi}

    def row(value: int) -> int:
        key = tuple(value if part in varying else part.lo for part in keys)
        return rows.get(key if len(key) > 1 else key[0], default)

    if not varying:
        return const(row(0))
    subject = next(iter(varying))
    possible = values_of(subject)
    if len(varying) == 1 and possible.size <= threshold(_SMALL_TABLE, large=2):
        return tabulated(subject, {value: row(value) for value in possible})
    lo, hi = function.lo, function.hi
    if isinstance(rows, Column):
        is_covered = rows.covers(subject)
    else:
        is_covered = len(keys) == 1 and possible.size <= len(rows) and all(map(rows.__contains__, possible))
    if not is_covered:
        lo, hi = min(lo, default), max(hi, default)
    return _node(Lookup, tuple(keys), lo, hi, table=function)


def tabulated(key: Expr, rows: Mapping[int, int]) -> Expr:
    """The simplest form of a function of `key`; `rows` has a row for each of `values_of(key)`."""
    lo, hi = min(rows.values()), max(rows.values())
    if lo == hi:
        return const(lo)
    if lo >= 0 and hi <= 1:
        return member(key, Domain.of(value for value, result in rows.items() if result))
    slope = (rows[key.hi] - rows[key.lo]) // (key.hi - key.lo)
    offset = rows[key.lo] - slope * key.lo
    if all(result == slope * value + offset for value, result in rows.items()):
        return linear(((slope, key),), offset)
    return _node(Lookup, (key,), lo, hi, table=table(rows, lo, (lo, hi)))


def element(index: Expr, items: Sequence[Expr]) -> Expr:
    """`items[index]`, or the nearest item if the index is out of range."""
    index = clamp(index, 0, len(items) - 1)
    reachable = items[index.lo : index.hi + 1]
    if all(item is reachable[0] for item in reachable):
        return reachable[0]
    if all(item.lo == item.hi for item in reachable):
        return tabulated(index, {at: items[at].lo for at in values_of(index)})
    lo, hi = min(item.lo for item in reachable), max(item.hi for item in reachable)
    return _node(Element, (index, *items), lo, hi)


def read(block: Block, index: Expr) -> Expr:
    """`block.cells[index]`, or the nearest cell if the index is out of range."""
    return _node(Read, (clamp(index, 0, len(block.cells) - 1),), block.lo, block.hi, block=block)


def global_condition(kind: type[Global], args: Sequence[Expr], **fields: object) -> Expr:
    """A node of a global's class, for its module to call. The `fields` must be hashable."""
    return _node(kind, tuple(args), 0, 1, **fields)
