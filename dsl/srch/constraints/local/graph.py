"""Expressions and their graded violations, laid out as numbered nodes for `network` to evaluate.

A violation is 0 exactly where its condition holds, and grows with the distance from there.
"""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import chain, product

from srch.constraints.local.numbers import laid_out
from srch.native import wrap
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.expr import Expr, Table, Var, postorder
from srch.problem.globals.automata import Regular
from srch.problem.globals.distinct import AllDifferent
from srch.problem.globals.resources import Cumulative
from srch.problem.globals.tours import Path

# Operations that are updated by the change in one argument.
SUM = 0  # data: the offset, then the weights
TOTAL = 1  # a SUM of violations
CLASHES = 2  # the pairs of equal arguments; data: the least value, and where the counts of values start
WIDE_CLASHES = 3  # the same, for values too spread out to count
# Operations that are evaluated afresh.
DENSE = 4  # data: the default, each key's bounds, then every cell
SPARSE = 5  # data: the default, the number of rows, then the rows in order, each with its result
IN = 6  # data: a domain
DISTANCE = 7  # from a domain
EXCESS = 8  # of the first argument over the second; data: 1 if it must be less
EQUAL = 9
AT_MOST = 10
MIN = 11
MAX = 12
IF = 13
ELEMENT = 14
PRODUCT = 15
QUOTIENT = 16
REMAINDER = 17
ISQRT = 18
ABS = 19
STRAYS = 20  # the nodes that a walk misses; data: 1 for a path
OVERLOAD = 21
# Leaves.
VARIABLE = 22
CONSTANT = 23  # data: the value

_PLAIN = {
    ir.Equal: EQUAL,
    ir.AtMost: AT_MOST,
    ir.Min: MIN,
    ir.And: MIN,
    ir.Max: MAX,
    ir.Or: MAX,
    ir.If: IF,
    ir.Element: ELEMENT,
    ir.Product: PRODUCT,
    ir.Quotient: QUOTIENT,
    ir.Remainder: REMAINDER,
    ir.Isqrt: ISQRT,
    ir.Abs: ABS,
}
_DEEPEST_GRADED = 12
_WIDE = 1 << 12


class Graph:
    """The variables are the first nodes, and every node comes after its arguments."""

    def __init__(self, variables: Sequence[Var], check: Callable[[], None]) -> None:
        self.check = check
        self.operations: list[int] = []
        self.arguments: list[Sequence[int]] = []
        self.data: list[int] = []  # where each node's data start in the pool
        self.pool: list[int] = []
        self.counts = 0  # how many the CLASHES nodes need
        self._nodes: dict[Expr, int] = {var: self._add(VARIABLE, ()) for var in variables}
        self._violations: dict[Expr, int] = {}
        self._tables: dict[Table, tuple[int, list[int]]] = {}
        self._shared: dict[Hashable, int] = {}  # where the data of each table and domain start

    def value(self, root: Expr) -> int:
        """The node that holds an expression's value."""
        for expr in postorder([root], self._nodes.__contains__):
            if expr not in self._nodes:
                self._nodes[expr] = self._operation(expr, [self._nodes[arg] for arg in expr.args])
        return self._nodes[root]

    def violation(self, condition: Expr, depth: int = 0) -> int:
        """The node that holds a condition's violation."""
        if condition not in self._violations:
            node = self._graded(condition, depth + 1) if depth < _DEEPEST_GRADED else None
            self._violations[condition] = self.value(build.negation(condition)) if node is None else node
        return self._violations[condition]

    def _add(self, operation: int, arguments: Sequence[int], data: Sequence[int] = ()) -> int:
        self.check()
        self.operations.append(operation)
        self.arguments.append(arguments)
        self.data.append(len(self.pool))
        self.pool += data
        return len(self.operations) - 1

    def _add_sharing(
        self, operation: int, arguments: Sequence[int], key: Hashable, data: Callable[[], list[int]]
    ) -> int:
        node = self._add(operation, arguments, () if key in self._shared else data())
        self.data[node] = self._shared.setdefault(key, self.data[node])
        return node

    def _operation(self, expr: Expr, args: list[int]) -> int:
        match expr:
            case ir.Const() | ir.Var():  # a variable that no move changes starts at its greatest value
                return self._add(CONSTANT, (), [wrap(expr.hi)])
            case ir.Sum():
                return self._add(SUM, args, [wrap(number) for number in (expr.offset, *expr.weights)])
            case ir.Not():
                return self._add(SUM, args, (1, -1))
            case ir.In():
                return self._add_sharing(IN, args, expr.domain, lambda: laid_out(expr.domain))
            case ir.Lookup():
                return self._lookup(expr.table, args)
            case Regular():
                return self.value(expr.decomposed())
            case ir.Global():
                return self._add(EQUAL, (self._global(expr, args), self.value(build.ZERO)))
        return self._add(_PLAIN[type(expr)], args)

    def _lookup(self, table: Table, args: list[int]) -> int:
        if table not in self._tables:
            self._tables[table] = _laid_out_table(table, len(args))
        operation, data = self._tables[table]
        return self._add_sharing(operation, args, table, lambda: data)

    def _global(self, expr: ir.Global, args: list[int]) -> int:
        if isinstance(expr, Cumulative):
            return self._add(OVERLOAD, args)
        if not isinstance(expr, AllDifferent):
            return self._add(STRAYS, args, [isinstance(expr, Path)])
        least = min(arg.lo for arg in expr.args)
        span = max(arg.hi for arg in expr.args) - least + 1
        if span > 64 * len(args):
            return self._add(WIDE_CLASHES, args)
        self.counts += span
        return self._add(CLASHES, args, (least, self.counts - span))

    def _graded(self, condition: Expr, depth: int) -> int | None:
        negated = isinstance(condition, ir.Not)
        inner = condition.args[0] if negated else condition

        def parts(conditions: Sequence[Expr]) -> list[int]:
            return [self.violation(build.negation(part) if negated else part, depth) for part in conditions]

        match inner:
            case ir.And() | ir.Or():
                every = isinstance(inner, ir.And) != negated
                return self._total(parts(inner.args)) if every else self._add(MIN, parts(inner.args))
            case ir.If(args=(test, *arms)) if all(arm.is_condition for arm in arms):
                return self._add(IF, (self.value(test), *parts(arms)))
            case ir.AtMost(args=(a, b)):
                return self._excess(b, a, strictly=True) if negated else self._excess(a, b)
            case ir.Equal(args=(a, b)) if not negated:
                return self._total([self._excess(a, b), self._excess(b, a)])
            case ir.In(args=(a,)) if not negated and (
                len(inner.domain.intervals) == 1 or a.hi - a.lo > _WIDE
            ):
                domain = inner.domain
                return self._add_sharing(DISTANCE, [self.value(a)], domain, lambda: laid_out(domain))
            case Regular() if not negated:
                return self.value(_missing_moves(inner))
            case ir.Global() if not negated:
                return self._global(inner, [self.value(arg) for arg in inner.args])
        return None

    def _total(self, violations: list[int]) -> int:
        return self._add(TOTAL, violations, [0, *(1 for _ in violations)])

    def _excess(self, a: Expr, b: Expr, strictly: bool = False) -> int:
        return self._add(EXCESS, (self.value(a), self.value(b)), [strictly])


def _laid_out_table(table: Table, width: int) -> tuple[int, list[int]]:
    """The operation that reads a table with `width` keys, and its data."""
    rows: Mapping[tuple[int, ...], int]
    rows = table.rows if width > 1 else {(key,): result for key, result in table.rows.items()}
    spans = [range(min(column), max(column) + 1) for column in zip(*rows, strict=True)]
    if rows and math.prod(span.stop - span.start for span in spans) <= 4 * len(rows) + 16:
        ends = chain.from_iterable((span[0], span[-1]) for span in spans)
        return DENSE, [table.default, *ends, *(rows.get(keys, table.default) for keys in product(*spans))]
    return SPARSE, [table.default, len(rows), *(n for keys in sorted(rows) for n in (*keys, rows[keys]))]


def _missing_moves(automaton: Regular) -> Expr:
    """The letters that have no move, and so are skipped, plus 1 if the last state does not accept."""
    state: Expr = build.const(automaton.first)
    missing = []
    for letter in automaton.args:
        after = build.lookup(automaton.moves, (state, letter))
        missing.append(build.less(after, build.ZERO))
        state = build.if_else(missing[-1], state, after)
    return build.total([*missing, build.negation(build.member(state, automaton.last))])
