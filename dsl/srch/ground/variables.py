"""`state` and `var` statements: each cell becomes an integer variable, or several for a list or set."""

from decimal import Decimal
from itertools import islice

from srch.errors import ModelError, did_you_mean
from srch.ground import limits
from srch.ground.binders import Binders
from srch.ground.context import Site
from srch.ground.encoding import Cell, Integers, cell_name, codes_of, encoding
from srch.ground.lookup import is_codable
from srch.ground.scope import Scope
from srch.ground.sequences import as_set, distinct
from srch.ground.symbolic import (
    LIST,
    SET,
    Codebook,
    Store,
    brief,
    describe,
    is_unlisted,
    kind_of,
    scalar_types,
)
from srch.problem import build
from srch.problem.declarations import Declaration
from srch.problem.problem import Condition
from srch.problem.values import Value, ValueSet
from srch.syntax import tree


class VariableTable(Integers):
    def declare(self, statement: tree.Variables, declared: tree.Declared) -> Store:
        name, site = declared.name.name, self.compiler.site(statement.domain)
        cells, keys = self._cells(statement, declared)
        domains = list({id(cell.domain): cell.domain for cell in cells}.values())
        if not cells:
            domains = self._domain_unless_indexed(statement)
        if any(map(_holds_collections, domains)):
            from srch.ground import containers  # most models have none

            return containers.declare(self, statement, declared, cells, keys, domains)
        value_type, book = encoding(site, name, domains, keys)
        self.note_strings(statement.domain, book)
        codes = {id(domain): codes_of(domain, book) for domain in domains}
        start = len(self.variables)
        for cell in cells:
            label = cell_name(name, cell.key)
            if cell.first is not None and statement.first:
                _check_first(self.compiler.site(statement.first), label, cell, value_type)
            if not cell.domain.size:
                self.impossible.append(Condition(build.FALSE, site.span, f"the domain of {label} is empty"))
            self.add(label, *codes[id(cell.domain)])
            if cell.first is not None:
                self.first[-1] = book.code[cell.first] if book else int(cell.first)
        store = Store(name, keys, tuple(self.variables[start:]), value_type, book)
        key_values = tuple(keys.values) if keys else None
        self.declarations.append(
            Declaration(name, declared.name.span, key_values, store.cells, store.decode, statement.is_helper)
        )
        return store

    def _domain_unless_indexed(self, statement: tree.Variables) -> list[ValueSet]:
        """An array with no cells still has a kind of value, which guarded reads of it are checked against."""
        scope = Scope()
        try:
            with self.compiler.context.constant("A domain"):
                domain = self.compiler.compile(statement.domain, scope)(scope.layout.frame())
                return [_as_domain(self.compiler.site(statement.domain), domain)]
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
                domain = _as_domain(site, domain_code(frame)) if varies or not cells else cells[0].domain
                first = first_code(frame) if first_code else None
            cells.append(Cell(index[0] if len(index) == 1 else index or None, domain, first))
        if len(declared.binders) == 1:
            # Sharing the collection's book makes `p in Cell` and the range check of `x[p]` one condition.
            return cells, context.codebook(binders.domain(0, frame))
        return cells, Codebook(cell.key for cell in cells) if declared.binders else None


def index_names(declared: tree.Declared) -> list[str]:
    """A title for each index of an array: the name of its collection, or else of its pattern."""
    names: list[str] = []
    for at, (pattern, domain) in enumerate(declared.binders, 1):
        offered = [each.name for each in (domain, pattern) if isinstance(each, tree.Name)]
        taken = {name.casefold() for name in (*names, "answer", "variable", "index", "value")}
        names.append(next((name for name in offered if name.casefold() not in taken), f"index {at}"))
    return names


def _as_domain(site: Site, collection: Value) -> Value:
    return collection if is_unlisted(collection) else distinct(site, collection, "A domain")


def _holds_collections(domain: Value) -> bool:
    return is_unlisted(domain) or any(kind_of(first) in (LIST, SET) for first in islice(domain, 1))


def _check_first(site: Site, label: str, cell: Cell, value_type: type) -> None:
    first, domain = cell.first, cell.domain
    hashable = is_codable(kind_of(first))
    if (
        hashable
        and first in domain
        and Decimal not in scalar_types([first])
        and (value_type is not bool or type(first) is bool)
    ):
        return
    advice = f"Its domain is {brief(domain)}."
    if not domain.size:
        advice = "For a list or a set, give it a domain such as `lists(Card, 7)` or `subsets(Key)`."
    elif isinstance(first, list | ValueSet) and cell.key is None:
        form = "lists(T, 7)" if isinstance(first, list) else "subsets(T)"
        advice = f"To hold {describe(first)} of things from `T`, its domain is `{form}`."
    elif isinstance(first, list | dict):
        advice = "An array's first value is given cell by cell, as in `state x[i: 0..2]: 1..3 = first[i]`."
    elif isinstance(first, str) and domain.size < 10_000:
        advice = did_you_mean(first, (value for value in domain if isinstance(value, str))) or advice
    raise ModelError(
        f"The first value of `{label}`, {describe(first)}, is outside its domain.", advice, site.span
    )
