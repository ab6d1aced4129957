"""The typed syntax tree. Every node knows its span; names are already in NFC.

Runs of one precedence level (`a + b - c`, `p or q or r`) are flat, so a long sum is a shallow tree.
"""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from enum import Enum
from typing import NamedTuple

from srch.errors import Span


class Op(Enum):
    """A binary operator; its value is how it is written."""

    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "//"
    RATIO = "/"
    MODULO = "%"
    POWER = "**"
    RANGE = ".."
    UNION = "|"
    INTERSECT = "&"
    EQ = "=="
    NE = "!="
    LT = "<"
    LE = "<="
    GT = ">"
    GE = ">="
    IN = "in"
    NOT_IN = "not in"


# Expressions


class Literal(NamedTuple):
    span: Span
    value: bool | int | Decimal | str


class Name(NamedTuple):
    span: Span
    name: str


class FString(NamedTuple):
    span: Span
    parts: tuple[Expr, ...]  # plain text is a Literal


class Formatted(NamedTuple):
    """`{value:format}`, a part of an f-string."""

    span: Span
    value: Expr
    format: FString


class FileReference(NamedTuple):
    """`@"big.txt"`, allowed only as the whole value of an `expect ... with` setting."""

    span: Span
    path: str


class TupleOf(NamedTuple):
    span: Span
    items: tuple[Expr, ...]


class ListOf(NamedTuple):
    span: Span
    items: tuple[Expr, ...]


class SetOf(NamedTuple):
    span: Span
    items: tuple[Expr, ...]


class DictOf(NamedTuple):
    span: Span
    pairs: tuple[tuple[Expr, Expr], ...]


class TuplePattern(NamedTuple):
    span: Span
    items: tuple[Pattern, ...]


Pattern = Name | TuplePattern


class Loop(NamedTuple):
    """`for pattern in source`, with the `if`s that follow it."""

    span: Span
    pattern: Pattern
    source: Expr
    filters: tuple[Expr, ...]


class Generator(NamedTuple):
    span: Span
    element: Expr
    loops: tuple[Loop, ...]


class ListComprehension(NamedTuple):
    span: Span
    element: Expr
    loops: tuple[Loop, ...]


class SetComprehension(NamedTuple):
    span: Span
    element: Expr
    loops: tuple[Loop, ...]


class DictComprehension(NamedTuple):
    span: Span
    key: Expr
    value: Expr
    loops: tuple[Loop, ...]


class Negate(NamedTuple):
    span: Span
    operand: Expr


class Not(NamedTuple):
    span: Span
    operand: Expr


class Link(NamedTuple):
    """An operator and its right operand; the span is the operator's."""

    span: Span
    op: Op
    operand: Expr


class Arithmetic(NamedTuple):
    """Operators of one level, applied left to right. `**` and `..` have exactly one link."""

    span: Span
    first: Expr
    links: tuple[Link, ...]


class Comparison(NamedTuple):
    span: Span
    first: Expr
    links: tuple[Link, ...]


class And(NamedTuple):
    span: Span
    operands: tuple[Expr, ...]


class Or(NamedTuple):
    span: Span
    operands: tuple[Expr, ...]


class Implies(NamedTuple):
    span: Span
    premise: Expr
    conclusion: Expr


class Conditional(NamedTuple):
    span: Span
    condition: Expr
    then: Expr
    otherwise: Expr


class Setting(NamedTuple):
    """`name = value`, in a call or after `with`."""

    name: Name
    value: Expr


class Call(NamedTuple):
    span: Span
    function: Name
    arguments: tuple[Expr, ...]
    keywords: tuple[Setting, ...]


class Subscript(NamedTuple):
    """`x[i]`. In `x[i, j]` the key is a TupleOf; in `row.weight` it is a string Literal."""

    span: Span
    target: Expr
    key: Expr


class Slice(NamedTuple):
    """`x[start:stop:step]`. Each of the three may be left out."""

    span: Span
    target: Expr
    start: Expr | None
    stop: Expr | None
    step: Expr | None


Expr = (
    Literal
    | Name
    | FString
    | Formatted
    | FileReference
    | TupleOf
    | ListOf
    | SetOf
    | DictOf
    | Generator
    | ListComprehension
    | SetComprehension
    | DictComprehension
    | Negate
    | Not
    | Arithmetic
    | Comparison
    | And
    | Or
    | Implies
    | Conditional
    | Call
    | Subscript
    | Slice
)


# Statements


class Param(NamedTuple):
    span: Span
    name: Name
    value: Expr


class Column(NamedTuple):
    name: Name
    kind: Expr
    default: Expr | None


class Table(NamedTuple):
    """`param name: table(...)`. With no value, it must be given."""

    span: Span
    name: Name
    columns: tuple[Column, ...]
    value: Expr | None


class Const(NamedTuple):
    span: Span
    name: Name
    value: Expr


class Assert(NamedTuple):
    span: Span
    condition: Expr
    message: Expr | None


class EnumDef(NamedTuple):
    span: Span
    name: Name
    symbols: tuple[Name, ...]


class Def(NamedTuple):
    span: Span
    name: Name
    parameters: tuple[Pattern, ...]
    body: Expr


class Binder(NamedTuple):
    """`p: Cell`, as an operator's parameter or an array's index. Only an index may omit the pattern."""

    pattern: Pattern | None
    domain: Expr


class Declared(NamedTuple):
    name: Name
    binders: tuple[Binder, ...]  # empty unless it is an array


class Variables(NamedTuple):
    """A `state` statement, or if `decision` a `var` or `helper` one."""

    span: Span
    decision: bool
    declared: tuple[Declared, ...]
    domain: Expr
    first: Expr | None
    is_helper: bool = False


class Let(NamedTuple):
    span: Span
    pattern: Pattern
    value: Expr


class Pre(NamedTuple):
    span: Span
    condition: Expr
    loops: tuple[Loop, ...]


class Assignment(NamedTuple):
    span: Span
    target: Name
    key: Expr | None
    op: Op | None  # ADD for `+=`, SUBTRACT for `-=`, UNION for `|=`, None for `:=` and `*=`
    value: Expr


class Effect(NamedTuple):
    span: Span
    assignments: tuple[Assignment, ...]
    loops: tuple[Loop, ...]
    when: Expr | None


class Cost(NamedTuple):
    span: Span
    value: Expr


class Odds(NamedTuple):
    span: Span
    value: Expr


Clause = Let | Pre | Effect | Cost | Odds


class Operator(NamedTuple):
    span: Span
    name: Name
    parameters: tuple[Binder, ...]
    clauses: tuple[Clause, ...]


class Initially(NamedTuple):
    span: Span
    condition: Expr
    loops: tuple[Loop, ...]


class Goal(NamedTuple):
    span: Span
    condition: Expr
    loops: tuple[Loop, ...]


class Constraint(NamedTuple):
    span: Span
    name: Name | None
    condition: Expr
    loops: tuple[Loop, ...]
    cost: Expr | None = None  # of breaking one case; only a soft constraint has one


class Estimate(NamedTuple):
    """A `heuristic`, or a `guide` if `guide`."""

    span: Span
    guide: bool
    name: Name
    value: Expr


class Objective(NamedTuple):
    span: Span
    maximize: bool
    value: Expr  # ranked objectives are a TupleOf


# What a `show` line can say of its picture, after `with`. These words are not reserved.
PICTURE_WORDS = (
    "walls", "blanks", "pieces", "player", "goals", "colours", "edges", "places", "names", "rows", "columns",
)  # fmt: skip


class Turn(NamedTuple):
    """An `opponent` line, or a `chance` line if `is_chance`."""

    span: Span
    is_chance: bool
    condition: Expr


class Show(NamedTuple):
    span: Span
    value: Expr
    settings: tuple[Setting, ...] = ()


class Claim(Enum):
    """What an `expect` line speaks of."""

    COST = "cost"
    SOLUTIONS = "solutions"
    STATES = "states"
    UNSOLVABLE = "unsolvable"
    THAT = "that"


class Expect(NamedTuple):
    span: Span
    claim: Claim
    value: Expr | None  # None exactly for UNSOLVABLE
    settings: tuple[Setting, ...]


Statement = (
    Param
    | Table
    | Const
    | Assert
    | EnumDef
    | Def
    | Variables
    | Operator
    | Initially
    | Goal
    | Constraint
    | Estimate
    | Objective
    | Turn
    | Show
    | Expect
)


class Module(NamedTuple):
    span: Span
    statements: tuple[Statement, ...]


def children(node: object) -> Iterator[object]:
    """The nodes directly under a node of the tree."""
    for field in node if isinstance(node, tuple) else ():
        if type(field) is tuple:
            yield from children(field)
        elif isinstance(field, tuple) and not isinstance(field, Span):
            yield field


def names_in(node: object) -> dict[str, None]:
    """All the names under a node or a tuple of nodes, in order: those of functions and patterns too."""
    if isinstance(node, Name):
        return {node.name: None}
    if isinstance(node, Span) or not isinstance(node, tuple):
        return {}
    return {name: None for part in node for name in names_in(part)}
