"""Grounding an operator with very many combinations just once, with a row number for its parameters.

Each largest part that reads only parameters becomes a column, which is computed as a comprehension would be.
The rows that constants rule out are dropped. If what is left has an index, it is one family.

This only saves time. Wherever it cannot vouch for the result, the operator is grounded row by row, which also
reports any error.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import compress, islice

from srch.errors import ModelError
from srch.ground.binders import Values, size_of
from srch.ground.context import Code, Frame, Site
from srch.ground.lookup import is_codable, select
from srch.ground.names import Names
from srch.ground.scope import Scope
from srch.ground.symbolic import Coded, Store, Term, kind_of, scalar_types
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Equal, Expr, In, Lookup, Var, conjuncts, postorder
from srch.problem.families import Family, SoleArguments, expressions, with_expressions
from srch.problem.problem import Operator
from srch.problem.rewrite import columns, substitute
from srch.problem.values import Symbol, Value
from srch.syntax import tree

WORTHWHILE = 4096  # the fewest combinations for which lifting is tried
_LARGEST_KEY = 1 << 21  # values of a variable


class Rows:
    """The combinations of one operator's parameters that are still in question."""

    def __init__(self, names: Names, statement: tree.Operator, listed: Values) -> None:
        """`listed` is as `Binders.listed` gives it."""
        self._compiler, self._context = names.compiler, names.context
        stores = (each.value for each in names.values.values() if isinstance(each.value, Store))
        self._books = list(dict.fromkeys(store.book for store in stores if store.book))
        span = statement.name.span
        patterns = tuple(each.pattern or tree.Name(span, "_") for each in statement.parameters)
        self._is_single = len(patterns) == 1
        pattern = patterns[0] if self._is_single else tree.TuplePattern(span, patterns)
        self._loop = tree.Loop(span, pattern, tree.Name(span, "all rows"), ())  # no model can have this name
        self._keep(listed)

    def _keep(self, rows: Values) -> None:
        self.left = rows
        self._row = Var(-1, "row", Domain.between(0, max(0, size_of(rows) - 1)))
        self._columns: dict[object, Value] = {}

    def arguments(self) -> Sequence[tuple[Value, ...]]:
        return SoleArguments(list(self.left)) if self._is_single else list(self.left)

    def take_over(self, scope: Scope) -> None:
        """Compile the rest of an operator, whose parameters are all that this scope has so far."""
        self._parameters = dict(scope.names)
        scope.layout.compile = self._compile

    def _compile(self, node: tree.Expr, scope: Scope) -> Code:
        code = self._compiler.compile_form(node, scope)
        local = tree.names_in(node).keys() & scope.names.keys()
        if not local or any(scope.names[name] != self._parameters.get(name) for name in local):
            return code

        key = node.name if isinstance(node, tree.Name) else object()

        def run(frame: Frame) -> Value:
            if key not in self._columns:
                self._columns[key] = self._column(node, scope)
            if self._columns[key] is None and isinstance(node, tree.Name):
                raise ModelError("The parameter's values are of several kinds.")
            return code(frame) if self._columns[key] is None else self._columns[key]

        return run

    def _column(self, node: tree.Expr, within: Scope) -> Value:
        """None unless it is a constant scalar or tuple in every row, or a parameter."""
        context, scope = self._context, Scope()
        scope.is_rounded, guards = within.is_rounded, context.guards
        scope.declare(tree.Name(node.span, "all rows"))
        try:
            code = self._compiler.compile(tree.ListComprehension(node.span, node, (self._loop,)), scope)
            with context.constant("A column"):
                (first,) = code([[*islice(self.left, 1)], *scope.layout.frame()[1:]])
                if not (isinstance(node, tree.Name) or is_codable(kind_of(first))):
                    return None
                column = code([self.left, *scope.layout.frame()[1:]])
            return self._coded(column) or select(Site(context, node.span), self._row, column)
        except ModelError:
            context.guards = guards
            return None

    def _coded(self, column: list[Value]) -> Coded | None:
        """A column in the codes of a variable that can hold all its values, which saves translating them."""
        for book in self._books:
            with suppress(KeyError, TypeError):  # the value is not in the book, or is a list
                code = book.code
                codes = [code[value] for value in column]
                if isinstance(column[0], tuple) and not (_is_exact(column) and _is_exact(book.values)):
                    continue
                table = build.table(build.numbered(codes), codes[0], (0, len(code) - 1))
                return Coded(build.lookup(table, [self._row]), book)
        return None

    def narrow(self, preconditions: Callable[[], Operator]) -> None:
        """Drop the rows that fail a precondition in every state, and meet no fault on the way."""
        try:
            template = preconditions()
        except ModelError:
            self._context.take_faults()
            return
        kept = _static([template.guard], self._row)
        for fault in () if all(kept) else template.faults:
            kept = list(map(max, kept, _static([fault.when], self._row)))
        if not all(kept):
            self._keep(list(compress(self.left, kept)))

    def family(self, instantiate: Callable[[], tuple[Operator, Value]]) -> tuple[Family, Value] | None:
        """A family and its cost. `instantiate` grounds the operator on the rows."""
        while size_of(self.left) > 1:
            try:
                template, cost = instantiate()
            except ModelError:
                self._context.take_faults()
                if self._stop_sharing_books():
                    continue
                return None
            # Of a fault's guards, only those on the row can be tried here.
            if any(any(_static([fault.when], self._row)) for fault in template.faults):
                if self._stop_sharing_books():
                    continue
                return None
            allowed = _static([template.guard], self._row)
            self._context.budget.check()
            if all(allowed):
                return _family(template._replace(faults=()), cost, self._row, self.arguments())
            self._keep(list(compress(self.left, allowed)))
        return None

    def _stop_sharing_books(self) -> bool:
        """Give each column codes of its own from here on. Return whether any had a variable's.

        A variable's book may have values that no row has, and those alone may cause an error or a fault.
        """
        was_shared = any(getattr(column, "book", None) in self._books for column in self._columns.values())
        self._books = []
        self._keep(self.left)
        return was_shared


def _is_exact(tuples: Sequence[Value]) -> bool:
    """Whether equal ones have the same types. `(true, 2.0)` would otherwise get the code of `(1, 2)`."""
    return scalar_types(tuples) <= {int, str, Symbol}


def _static(conditions: list[Expr], row: Var) -> Sequence[int]:
    """For each row, whether those parts of the conditions hold that read nothing else."""
    parts = build.all_of(part for part in conjuncts(conditions) if part.sole is row or part is build.FALSE)
    return columns([parts], range(row.domain.size))[0]


def _family(
    template: Operator, cost: Value, row: Var, arguments: Sequence[tuple[Value, ...]]
) -> tuple[Family, Value] | None:
    """Work out all that depends on the row alone, and index the rows."""
    roots = expressions(template._replace(cost=cost.expr) if isinstance(cost, Term) else template)
    rows = range(len(arguments))
    parts = [node for node in postorder(roots, lambda node: node.sole is row) if node.sole is row]
    parts = [part for part in parts if not (isinstance(part, Lookup) and part.args == (row,))]
    tables = {
        part: build.tabulated(row, build.numbered(column))
        for part, column in zip(parts, columns(parts, rows), strict=True)
    }
    template = with_expressions(template, substitute(roots, tables))
    cost = Term(template.cost, cost.type, cost.digits) if isinstance(cost, Term) else cost
    for test in conjuncts([template.guard]):
        if found := _index(test, row):
            key, values, filed = found
            order = sorted(range(len(values)), key=values.__getitem__)
            values, filed = (
                [values[at] for at in order],
                order if filed == rows else [filed[at] for at in order],
            )
            return Family(template, row, arguments, key, values, filed), cost
    return None


def _index(test: Expr, row: Var) -> tuple[Var, Sequence[int], Sequence[int]] | None:
    """If the test relates a variable to the row, as `at == a` or `(at, b) in road` do: where it holds."""
    relation = test.args[0] if isinstance(test, In) else test
    if not isinstance(relation, Equal | Lookup) or len(relation.args) != 2:
        return None
    swapped = relation.args[0].sole is row
    state_side, row_side = relation.args[::-1] if swapped else relation.args
    key = state_side.sole
    if row_side.sole is not row or key is None or key is row or key.domain.size > _LARGEST_KEY:
        return None
    if relation is test and state_side is key and isinstance(relation, Equal):
        wanted = columns([row_side], range(row.domain.size))[0]
        inside = key.domain & Domain.between(row_side.lo, row_side.hi)
        if inside.size == row_side.hi - row_side.lo + 1:
            return key, wanted, range(len(wanted))
    values_for, rows_for = _inverse(state_side, key), _inverse(row_side, row)
    if relation is test and isinstance(relation, Equal):
        pairs = [(code, code) for code in values_for]
    elif isinstance(test, In) and isinstance(relation, Lookup) and relation.table.default not in test.domain:
        held = (pair for pair, result in relation.table.rows.items() if result in test.domain)
        pairs = [(b, a) if swapped else (a, b) for a, b in held]
    else:
        return None
    lists = [(values_for.get(a, ()), rows_for.get(b, ())) for a, b in pairs]
    if sum(len(values) * len(rows) for values, rows in lists) > 8 * (len(pairs) + row.domain.size):
        return None  # too weak a test to be worth an index
    filed = [(value, at) for values, rows in lists for value in values for at in rows]
    return (key, [value for value, _ in filed], [at for _, at in filed]) if filed else None


def _inverse(expr: Expr, var: Var) -> dict[int, list[int]]:
    """For each result of an expression, the values of its one variable that give it."""
    values = list(var.domain)
    inverse: dict[int, list[int]] = {}
    for value, result in zip(values, columns([expr], values)[0], strict=True):
        inverse.setdefault(result, []).append(value)
    return inverse
