"""The integer expression language of a Problem. Each node's `apply` is its one definition.

Every expression is total: it has a value in every state, so it may be evaluated eagerly, reordered or
shared. What the source language calls a fault is a separate condition (see `Fault`).
A condition is any expression whose bounds lie in 0..1.

Make nodes with `srch.problem.build`, which folds constants, computes bounds and returns the same object
for the same structure. Expressions are therefore compared and hashed by identity.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import mul
from typing import Any

from srch.problem.domain import Domain


class Table:
    """A constant function. Keys are integers, or tuples of them if it takes several arguments."""

    __slots__ = ("__weakref__", "default", "hi", "lo", "rows")

    def __init__(self, rows: Mapping[Any, int], default: int) -> None:
        self.rows = rows
        self.default = default  # the value for every key that has no row
        self.lo = min(rows.values(), default=default)
        self.hi = max(rows.values(), default=default)


class Expr:
    """A node. Its value lies in `lo..hi` whenever each variable lies in its domain."""

    __slots__ = ("__weakref__", "args", "hi", "lo", "sole")

    args: tuple[Expr, ...]
    lo: int
    hi: int
    sole: Var | None  # the variable that it reads, if it reads exactly one

    @property
    def is_condition(self) -> bool:
        return self.lo >= 0 and self.hi <= 1

    def apply(self, *values: int) -> int:
        """The node's value, given the values of its arguments."""
        raise NotImplementedError

    def __repr__(self) -> str:
        extra = [repr(getattr(self, slot)) for slot in type(self).__slots__]
        return f"{type(self).__name__}({', '.join([*map(repr, self.args), *extra])})"


class Const(Expr):
    __slots__ = ("value",)
    value: int

    def apply(self, *values: int) -> int:
        return self.value

    def __repr__(self) -> str:
        return str(self.value)


class Var(Expr):
    """A variable: element `index` of every state or assignment. Its domain is never empty."""

    __slots__ = ("domain", "index", "name", "order")

    def __init__(self, index: int, name: str, domain: Domain, order: Iterable[int] | None = None) -> None:
        self.index = index
        self.name = name
        self.domain = domain
        self.order = domain if order is None else order  # the domain's values, as declared
        self.args = ()
        self.lo = domain.lo
        self.hi = domain.hi
        self.sole = self

    def in_order(self, values: Domain) -> Iterable[int]:
        """Some of its values, as declared."""
        return values if self.order is self.domain else [value for value in self.order if value in values]

    def __repr__(self) -> str:
        return self.name


class Sum(Expr):
    """`offset` plus each argument times its weight.

    The total fits 64 bits, but a weight or a partial sum may not: compute it with wrapping arithmetic.
    """

    __slots__ = ("offset", "weights")
    offset: int
    weights: tuple[int, ...]

    def apply(self, *values: int) -> int:
        return sum(map(mul, self.weights, values), self.offset)


class Product(Expr):
    __slots__ = ()

    def apply(self, *values: int) -> int:
        return values[0] * values[1]


class Quotient(Expr):
    """Rounds down; 0 if the divisor is 0."""

    __slots__ = ()

    def apply(self, *values: int) -> int:
        return values[0] // values[1] if values[1] else 0


class Remainder(Expr):
    """Has the divisor's sign; 0 if the divisor is 0."""

    __slots__ = ()

    def apply(self, *values: int) -> int:
        return values[0] % values[1] if values[1] else 0


class Isqrt(Expr):
    """Its argument's bounds are never negative."""

    __slots__ = ()

    def apply(self, *values: int) -> int:
        return math.isqrt(values[0])


class Abs(Expr):
    __slots__ = ()

    def apply(self, *values: int) -> int:
        return abs(values[0])


class Min(Expr):
    __slots__ = ()

    def apply(self, *values: int) -> int:
        return min(values)


class Max(Expr):
    __slots__ = ()

    def apply(self, *values: int) -> int:
        return max(values)


class In(Expr):
    """The argument lies in a constant set. Every comparison with a constant takes this form."""

    __slots__ = ("domain",)
    domain: Domain

    def apply(self, *values: int) -> int:
        return 1 if values[0] in self.domain else 0


class Equal(Expr):
    __slots__ = ()

    def apply(self, *values: int) -> int:
        return 1 if values[0] == values[1] else 0


class AtMost(Expr):
    __slots__ = ()

    def apply(self, *values: int) -> int:
        return 1 if values[0] <= values[1] else 0


class Not(Expr):
    __slots__ = ()

    def apply(self, *values: int) -> int:
        return 1 - values[0]


class And(Expr):
    __slots__ = ()

    def apply(self, *values: int) -> int:
        return 0 if 0 in values else 1


class Or(Expr):
    __slots__ = ()

    def apply(self, *values: int) -> int:
        return 1 if 1 in values else 0


class If(Expr):
    """Arguments: condition, then, otherwise."""

    __slots__ = ()

    def apply(self, *values: int) -> int:
        return values[1] if values[0] else values[2]


class Lookup(Expr):
    """A constant table, keyed by the arguments."""

    __slots__ = ("table",)
    table: Table

    def apply(self, *values: int) -> int:
        return self.table.rows.get(values[0] if len(values) == 1 else values, self.table.default)


class Element(Expr):
    """Arguments: an index from 0, then the items. The index's bounds lie within the items."""

    __slots__ = ()

    def apply(self, *values: int) -> int:
        return values[1 + values[0]]


class Block:
    """A large constant array, such as a pattern database, and the bounds of its elements."""

    __slots__ = ("cells", "hi", "lo")

    def __init__(self, cells: memoryview[int], lo: int, hi: int) -> None:
        self.cells = cells
        self.lo = lo
        self.hi = hi


class Read(Expr):
    """An element of a block, in whose range the argument's bounds lie. Only derived heuristics have these."""

    __slots__ = ("block",)
    block: Block

    def apply(self, *values: int) -> int:
        return self.block.cells[values[0]]


class Global(Expr):
    """A condition that solvers know by name. `rewrite.decompose` spells it out in plain nodes."""

    __slots__ = ()


class AllDifferent(Global):
    __slots__ = ()

    def apply(self, *values: int) -> int:
        return 1 if len(set(values)) == len(values) else 0


class Circuit(Global):
    """Argument i is the node after node i, and one cycle joins them all. False if a value is no node."""

    __slots__ = ()

    def apply(self, *values: int) -> int:
        visited = _follow(values, 0)
        return 1 if len(visited) == len(values) and values[visited[-1]] == 0 else 0


class Path(Global):
    """Arguments: the first node, then each node's successor. The last node visited points to itself."""

    __slots__ = ()

    def apply(self, *values: int) -> int:
        successors = values[1:]
        visited = _follow(successors, values[0])
        return 1 if len(visited) == len(successors) and successors[visited[-1]] == visited[-1] else 0


def _follow(successors: Sequence[int], node: int) -> list[int]:
    visited: dict[int, None] = {}
    while 0 <= node < len(successors) and node not in visited:
        visited[node] = None
        node = successors[node]
    return list(visited)


class Cumulative(Global):
    """Arguments: a capacity, then each task's start, length and demand. The load never passes the capacity.

    The bounds of the capacity, lengths and demands are never negative. A task of length 0 takes no room.
    `no_overlap` is the case where the capacity and every demand are 1.
    """

    __slots__ = ()

    @property
    def tasks(self) -> list[tuple[Expr, Expr, Expr]]:
        return list(zip(self.args[1::3], self.args[2::3], self.args[3::3], strict=True))

    def apply(self, *values: int) -> int:
        changes = []
        for start, length, demand in zip(values[1::3], values[2::3], values[3::3], strict=True):
            if length:
                changes += [(start, demand), (start + length, -demand)]
        load = 0
        for _, change in sorted(changes):
            load += change
            if load > values[0]:
                return 0
        return 1


class Regular(Global):
    """From state `first`, `moves[state, argument]` leads to a state in `last`. A missing move gives -1."""

    __slots__ = ("first", "last", "moves")
    first: int
    last: Domain
    moves: Table

    def apply(self, *values: int) -> int:
        state = self.first
        for value in values:
            state = self.moves.rows.get((state, value), -1)
        return 1 if state in self.last else 0


def postorder(roots: Iterable[Expr], is_leaf: Callable[[Expr], bool] | None = None) -> list[Expr]:
    """Each node under `roots` once, after its arguments. It does not recurse, nor enter an `is_leaf` node."""
    done: dict[Expr, None] = {}
    stack: list[tuple[Expr | None, Iterable[Expr]]] = [(None, iter(roots))]
    while stack:
        parent, pending = stack[-1]
        for node in pending:
            if node in done:
                continue
            if node.args and not (is_leaf and is_leaf(node)):
                stack.append((node, iter(node.args)))
                break
            done[node] = None
        else:
            stack.pop()
            if parent is not None:
                done[parent] = None
    return list(done)


def variables_of(roots: Iterable[Expr]) -> list[Var]:
    """The variables that `roots` read, in the order met."""
    leaves = postorder(roots, lambda node: node.sole is not None)
    return list(dict.fromkeys(node.sole for node in leaves if node.sole is not None))


def indexing(roots: Iterable[Expr]) -> list[Var]:
    """The variables that choose an element of an array."""
    return variables_of(node.args[0] for node in postorder(roots) if type(node) is Element)


def conjuncts(roots: Iterable[Expr]) -> list[Expr]:
    """The conditions that all hold when `roots` do, with every And opened."""
    return [node for node in postorder(roots, lambda node: type(node) is not And) if type(node) is not And]


def as_fact(condition: Expr) -> tuple[Var, Domain] | None:
    """A condition that says no more than "this variable has one of these values", as that pair."""
    if isinstance(condition, Var):
        return condition, Domain.between(1, 1)
    if isinstance(condition, In | Not) and isinstance(var := condition.args[0], Var):
        return var, condition.domain & var.domain if isinstance(condition, In) else Domain.between(0, 0)
    return None
