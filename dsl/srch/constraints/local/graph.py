"""Expressions and their graded violations, laid out as numbered nodes for a `ScoredAssignment` to evaluate.

A violation is 0 exactly where its condition holds, and grows with the distance from there.
"""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import chain, product
from typing import Any

from srch.constraints.local.numbers import laid_out
from srch.native import wrap
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.expr import Expr, Table, Var, postorder

# Operations that are updated incrementally, from the change in one argument.
SUM = 0  # data: the offset, then the weights
TOTAL = 1  # a SUM of violations
CLASHES = 2  # the pairs of equal arguments; data: the least value, and where the counts of values start
WIDE_CLASHES = 3  # the same, for values too spread out to count
# Operations that are evaluated afresh.
DENSE = 4  # data: the default, each key's bounds, then every cell
SPARSE = 5  # data: the default, the number of rows, then the rows in order, each with its result
IN = 6  # data: a domain
DISTANCE = 7  # of the argument from a domain; data: that domain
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
MEASURE = 20  # a global's own measure of violation; data: its number among the `measures`, then its own data
# Leaves.
VARIABLE = 21
CONSTANT = 22  # data: the value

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

# Adds the node for a global's violation. A global without one has the violation of its decomposition.
Form = Callable[["ExpressionGraph", Any], int]
# Computes a violation in restricted Python, from the Operations, the bounds of its arguments, and its data.
Measure = Callable[[Any, int, int, int], int]


class ExpressionGraph:
    """The variables are the first nodes, and every node comes after its arguments."""

    def __init__(
        self, variables: Sequence[Var], forms: Mapping[type[Expr], Form], check: Callable[[], None]
    ) -> None:
        self.variables = variables
        self.check = check
        self.operations: list[int] = []
        self.arguments: list[Sequence[int]] = []
        self.data: list[int] = []  # where each node's data start in the pool
        self.pool: list[int] = []
        self.counts = 0  # how many the CLASHES nodes need
        self.measures: dict[Measure, int] = {}  # those in use, each with its number
        self.work = 0  # roughly the steps that one evaluation of every node takes
        self._forms = forms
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

    def clashes(self, items: Sequence[Expr]) -> int:
        """A node that counts the pairs of items that are equal."""
        args = [self.value(item) for item in items]
        least = min(item.lo for item in items)
        span = max(item.hi for item in items) - least + 1
        if span > 64 * len(args):
            return self._add(WIDE_CLASHES, args)
        self.counts += span
        return self._add(CLASHES, args, (least, self.counts - span))

    def measured(
        self, measure: Measure, args: Sequence[Expr], data: Sequence[int] = (), work: int = 0
    ) -> int:
        """A node that `measure` evaluates, in about `work` steps. It may write to its data."""
        self.work += work
        number = self.measures.setdefault(measure, len(self.measures))
        return self._add(MEASURE, [self.value(arg) for arg in args], (number, *data))

    def _add(self, operation: int, arguments: Sequence[int], data: Sequence[int] = ()) -> int:
        self.check()
        self.operations.append(operation)
        self.arguments.append(arguments)
        self.data.append(len(self.pool))
        self.pool += data
        self.work += len(arguments)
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
            case ir.Global() if form := self._forms.get(type(expr)):
                return self._add(EQUAL, (form(self, expr), self.value(build.ZERO)))
            case ir.Global():
                return self.value(expr.decomposed())
        return self._add(_PLAIN[type(expr)], args)

    def _lookup(self, table: Table, args: list[int]) -> int:
        if table not in self._tables:
            self._tables[table] = _laid_out_table(table, len(args))
        operation, data = self._tables[table]
        return self._add_sharing(operation, args, table, lambda: data)

    def _graded(self, condition: Expr, depth: int) -> int | None:
        """A violation that says how far the condition is from holding, if its form has one."""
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
            case ir.Global() if not negated:
                form = self._forms.get(type(inner))
                return form(self, inner) if form else self.violation(inner.decomposed(), depth)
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
