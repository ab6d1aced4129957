"""The values of a domain as integers, and the integer variables that hold them."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

from srch.ground.context import Site
from srch.ground.expressions import Compiler
from srch.ground.lookup import is_codable
from srch.ground.symbolic import (
    NUMBER,
    Codebook,
    a_kind,
    holds_strings,
    kinds_in,
    scalar_types,
)
from srch.problem.declarations import Declaration
from srch.problem.domain import Domain
from srch.problem.expr import Var
from srch.problem.problem import Condition
from srch.problem.values import Value, ValueSet, written
from srch.syntax import tree


class Cell(NamedTuple):
    key: Value  # None for a single variable
    domain: Value  # a ValueSet, or a list of lists
    first: Value  # None if there is none


class Integers:
    """The problem's integer variables so far."""

    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler
        self.variables: list[Var] = []
        self.first: list[int | None] = []
        self.declarations: list[Declaration] = []
        self.impossible: list[Condition] = []  # a false condition for each empty domain
        self.implicit: list[Condition] = []  # what the domains of lists and sets ask of their cells together
        self.string_domains: list[tuple[tree.Expr, Codebook]] = []

    def add(self, label: str, domain: Domain, order: Sequence[int] | None = None) -> Var:
        self.variables.append(Var(len(self.variables), label, domain, order))
        self.first.append(None)
        return self.variables[-1]

    def note_strings(self, domain: tree.Expr, book: Codebook | None) -> None:
        if book and holds_strings(*book.kinds):
            self.string_domains.append((domain, book))


def cell_name(name: str, key: Value) -> str:
    if key is None:
        return name
    return f"{name}[{', '.join(map(written, key)) if isinstance(key, tuple) else written(key)}]"


def encoding(
    site: Site, name: str, domains: list[ValueSet], keys: Codebook | None
) -> tuple[type, Codebook | None]:
    """Booleans and integers stand for themselves; other values are numbered by one book for all the cells."""
    listed = [domain for domain in domains if not isinstance(getattr(domain, "members", None), Domain)]
    values: list[Value] = [
        *chain(*listed),
        *(0 for domain in domains if isinstance(getattr(domain, "members", None), Domain) and domain.size),
    ]
    kinds = kinds_in(values)
    if len(kinds) > 1:
        cause = f"The domain of `{name}` mixes {a_kind(kinds[0])} and {a_kind(kinds[1])}."
        raise site.error(cause, "A variable's values are all of one kind.")
    if kinds and (not is_codable(kinds[0]) or Decimal in scalar_types(values)):
        what = "decimals" if is_codable(kinds[0]) else a_kind(kinds[0])
        advice = (
            "A variable holds an integer, boolean, symbol, string or tuple, or a list or set of those. "
            "For several lists or sets, declare an array, as in `pile[1..3]: lists(Card, 7)`."
        )
        raise site.error(f"The domain of `{name}` holds {what}.", advice)
    if kinds in ([], [NUMBER]):
        return bool if set(map(type, values)) == {bool} else int, None
    if len(domains) == 1:
        book = site.context.codebook(domains[0])
        book.kinds = kinds
        return object, book
    # Numbering successors as their array's own indexes are numbered saves `circuit` a translation.
    if keys and keys.kinds == kinds and all(value in keys.code for value in values):
        return object, keys
    return object, Codebook(values)


def codes_of(domain: ValueSet, book: Codebook | None) -> tuple[Domain, Sequence[int] | None]:
    """A domain as integers, and their declared order unless it is ascending."""
    if not domain.size:
        return Domain.between(0, 0), None  # a stand-in: the problem is made unsolvable
    if isinstance(domain.members, Domain):
        return domain.members, None
    if book and len(book.values) == domain.size and book.values == list(domain):
        return Domain.between(0, domain.size - 1), None
    order = [book.code[value] for value in domain] if book else list(map(int, domain))
    return Domain.of(order), None if order == sorted(order) else order
