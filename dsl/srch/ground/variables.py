"""`state` and `var` statements: each cell becomes an integer variable."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

from srch.errors import ModelError, did_you_mean
from srch.ground import limits
from srch.ground.binders import Binders
from srch.ground.context import Site
from srch.ground.expressions import Compiler
from srch.ground.lookup import is_codable
from srch.ground.scope import Scope
from srch.ground.sequences import as_set
from srch.ground.symbolic import (
    NUMBER,
    Codebook,
    Store,
    a_kind,
    brief,
    columns_of,
    describe,
    holds_strings,
    kind_of,
    kinds_in,
)
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Var
from srch.problem.problem import Condition, Declaration
from srch.problem.values import Value, ValueSet, written
from srch.syntax import tree


class Cell(NamedTuple):
    key: Value  # None for a single variable
    domain: ValueSet
    first: Value  # None if there is none


class VariableTable:
    """The problem's variables so far."""

    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler
        self.variables: list[Var] = []
        self.first: list[int | None] = []
        self.declarations: list[Declaration] = []
        self.impossible: list[Condition] = []  # a false condition for each empty domain
        self.string_domains: list[tuple[tree.Expr, Codebook]] = []

    def declare(self, statement: tree.Variables, declared: tree.Declared) -> Store:
        name, site = declared.name.name, self.compiler.site(statement.domain)
        cells, keys = self._cells(statement, declared)
        domains = list({id(cell.domain): cell.domain for cell in cells}.values())
        if not cells:
            domains = self._domain_unless_indexed(statement)
        value_type, book = _encoding(site, name, domains, keys)
        if book and holds_strings(*book.kinds):
            self.string_domains.append((statement.domain, book))
        codes = {id(domain): _codes(domain, book) for domain in domains}
        start = len(self.variables)
        for cell in cells:
            label = cell_name(name, cell.key)
            if cell.first is not None and statement.first:
                _check_first(self.compiler.site(statement.first), label, cell, value_type)
            if not cell.domain.size:
                self.impossible.append(Condition(build.FALSE, site.span, f"the domain of {label} is empty"))
            self.variables.append(Var(len(self.variables), label, *codes[id(cell.domain)]))
            self.first.append(
                None if cell.first is None else book.code[cell.first] if book else int(cell.first)
            )
        store = Store(name, keys, tuple(self.variables[start:]), value_type, book)
        key_values = tuple(keys.values) if keys else None
        self.declarations.append(Declaration(name, declared.name.span, key_values, store.cells, store.decode))
        return store

    def _domain_unless_indexed(self, statement: tree.Variables) -> list[ValueSet]:
        """An array with no cells still has a kind of value, which guarded reads of it are checked against."""
        scope = Scope()
        try:
            with self.compiler.context.constant("A domain"):
                domain = self.compiler.compile(statement.domain, scope)(scope.layout.frame())
                return [as_set(self.compiler.site(statement.domain), domain, "A domain")]
        except ModelError:
            return []

    def _cells(
        self, statement: tree.Variables, declared: tree.Declared
    ) -> tuple[list[Cell], Codebook | None]:
        compiler, scope, name = self.compiler, Scope(), declared.name.name
        context, site = compiler.context, compiler.site(statement.domain)
        binders = Binders(compiler, declared.name, declared.binders, scope, as_set)
        scope.layout.slots_read.clear()
        domain_code = compiler.compile(statement.domain, scope)
        varies = not scope.layout.slots_read.isdisjoint(scope.own.values())
        first_code = compiler.compile(statement.first, scope) if statement.first else None
        frame = scope.layout.frame()
        cells: list[Cell] = []
        for index in binders.combinations(frame, most=limits.VARIABLES - len(self.variables)):
            with context.constant(f"The domain and first value of `{name}`"):
                domain = (
                    as_set(site, domain_code(frame), "A domain") if varies or not cells else cells[0].domain
                )
                first = first_code(frame) if first_code else None
            cells.append(Cell(index[0] if len(index) == 1 else index or None, domain, first))
        if len(declared.binders) == 1:
            # Sharing the collection's book makes `p in Cell` and the range check of `x[p]` one condition.
            return cells, context.codebook(binders.domain(0, frame))
        return cells, Codebook(cell.key for cell in cells) if declared.binders else None


def cell_name(name: str, key: Value) -> str:
    if key is None:
        return name
    return f"{name}[{', '.join(map(written, key)) if isinstance(key, tuple) else written(key)}]"


def _encoding(
    site: Site, name: str, domains: list[ValueSet], keys: Codebook | None
) -> tuple[type, Codebook | None]:
    """Booleans and integers stand for themselves; other values are numbered by one book for all the cells."""
    listed = [domain for domain in domains if not isinstance(domain.members, Domain)]
    values: list[Value] = [
        *chain(*listed),
        *(0 for domain in domains if domain.size and isinstance(domain.members, Domain)),
    ]
    kinds = kinds_in(values)
    if len(kinds) > 1:
        cause = f"The domain of `{name}` mixes {a_kind(kinds[0])} and {a_kind(kinds[1])}."
        raise site.error(cause, "A variable's values are all of one kind.")
    if kinds and (not is_codable(kinds[0]) or _has_decimals(values)):
        what = "decimals" if is_codable(kinds[0]) else a_kind(kinds[0])
        advice = "A variable's values are integers, booleans, symbols, strings or tuples of these."
        raise site.error(f"The domain of `{name}` holds {what}.", advice)
    if kinds in ([], [NUMBER]):
        return bool if set(map(type, values)) == {bool} else int, None
    if len(domains) == 1:
        return object, site.context.codebook(domains[0])
    # Numbering successors as their array's own indexes are numbered saves `circuit` a translation.
    if keys and keys.kinds == kinds and all(value in keys.code for value in values):
        return object, keys
    return object, Codebook(values)


def _has_decimals(values: Sequence[Value]) -> bool:
    if values and isinstance(values[0], tuple):
        return any(map(_has_decimals, columns_of(values)))
    return Decimal in set(map(type, values))


def _codes(domain: ValueSet, book: Codebook | None) -> tuple[Domain, Sequence[int] | None]:
    """A domain as integers, and their declared order unless it is ascending."""
    if not domain.size:
        return Domain.between(0, 0), None  # a stand-in: the problem is made unsolvable
    if isinstance(domain.members, Domain):
        return domain.members, None
    order = [book.code[value] for value in domain] if book else list(map(int, domain))
    return Domain.of(order), None if order == sorted(order) else order


def _check_first(site: Site, label: str, cell: Cell, value_type: type) -> None:
    first, domain = cell.first, cell.domain
    hashable = is_codable(kind_of(first))
    if (
        hashable
        and first in domain
        and not _has_decimals([first])
        and (value_type is not bool or type(first) is bool)
    ):
        return
    advice = f"Its domain is {brief(domain)}."
    if isinstance(first, list | dict):
        advice = "An array's first value is given cell by cell, as in `state x[i: 0..2]: 1..3 = first[i]`."
    elif isinstance(first, str) and domain.size < 10_000:
        advice = did_you_mean(first, (value for value in domain if isinstance(value, str))) or advice
    raise ModelError(
        f"The first value of `{label}`, {describe(first)}, is outside its domain.", advice, site.span
    )
