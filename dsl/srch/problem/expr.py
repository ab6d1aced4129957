"""The integer expression language of a Problem. Each node's `apply` is its one definition.

Every expression is total: it has a value in every state, so it may be evaluated eagerly, reordered or
shared. What the source language calls a fault is a separate condition (see `Fault`).
A condition is any expression whose bounds lie in 0..1.

Make nodes with `srch.problem.build`, which folds constants, computes bounds and returns the same object
for the same structure. Expressions are therefore compared and hashed by identity.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import mul
from typing import Any

from srch.problem.domain import Domain


class Column(Mapping[int, int]):
    """The rows of a long table whose keys are 0, 1, 2 and so on. A dict would take ten times the memory."""

    __slots__ = ("cells",)

    def __init__(self, cells: Sequence[int]) -> None:
        self.cells = cells

    def __getitem__(self, key: int) -> int:
        if not 0 <= key < len(self.cells):
            raise KeyError(key)
        return self.cells[key]

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self.cells)))

    def __len__(self) -> int:
        return len(self.cells)

    def get(self, key: int, default: Any = None) -> Any:
        return self.cells[key] if 0 <= key < len(self.cells) else default

    def values(self) -> Any:
        return self.cells

    def covers(self, keys: Expr) -> bool:
        return keys.lo >= 0 and keys.hi < len(self.cells)

    def at(self, keys: Sequence[int]) -> Sequence[int]:
        """The cells for keys that it covers."""
        if isinstance(keys, range) and keys.step == 1:
            return self.cells[keys.start : keys.stop]
        return list(map(self.cells.__getitem__, keys))


class Table:
    """A constant function. Keys are integers, or tuples of them if it takes several arguments."""

    __slots__ = ("__weakref__", "default", "hi", "lo", "rows")

    def __init__(self, rows: Mapping[Any, int], default: int, bounds: tuple[int, int] | None = None) -> None:
        """A caller that knows `bounds` of the rows' values may pass them, which spares a look at each."""
        self.rows = rows
        self.default = default  # the value for every key that has no row
        self.lo, self.hi = bounds or (
            min(rows.values(), default=default),
            max(rows.values(), default=default),
        )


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
    """A global condition. Each kind is a subclass in a module of `srch.problem.globals`.

    A subclass must define `apply`, `rebuilt` and `decomposed`. The other methods only add speed.
    """

    __slots__ = ()

    def rebuilt(self, args: Sequence[Expr]) -> Expr:
        """The same condition on other arguments, simplified."""
        raise NotImplementedError

    def decomposed(self) -> Expr:
        """A condition that always has the same value, made of plain nodes and simpler globals."""
        raise NotImplementedError

    def encoded(self, helper: Callable[[Domain], Expr]) -> Expr:
        """A smaller decomposition, for a global that is required to hold. `helper` makes a new variable.

        Where the global holds, exactly one assignment of the helpers must satisfy the result, so that
        solutions are counted once. Where it does not hold, none may.
        """
        return self.decomposed()

    def implied(self) -> Iterator[Expr]:
        """Some simple conditions that hold whenever this one does."""
        return iter(())

    def relaxed(self, lows: Sequence[Expr], highs: Sequence[Expr]) -> Expr | None:
        """A condition that follows from this one if each argument lies between its low and its high.

        It is built from those bounds alone. A known argument is its own low and high. None says nothing.
        """
        return None

    def may_hold(self, lows: Sequence[int], highs: Sequence[int]) -> int:
        """Like `relaxed`, on numbers: 0 only if no arguments within these bounds satisfy the condition."""
        return 1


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
