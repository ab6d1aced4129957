"""The flat model: numbered variables, and constraints of a few simple kinds.

Variables are numbered from 0. A literal is a 0..1 variable `v` or its negation `~v`; variable 0 is always 1.
The user's variables are read off a solution through `FlatModel.outputs`. Every other variable is a function
of theirs, so the model has exactly as many solutions as the problem, unless it `may_decide`.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from srch.problem.domain import Domain

Weighted = Sequence[tuple[int, int]]  # the (variable, weight) terms of a sum
Literal = int
TRUE: Literal = 0
FALSE: Literal = ~TRUE
BOOLEAN = Domain.between(0, 1)


class Linear(NamedTuple):
    """`offset` plus each (variable, weight) term. With at most one term it is called affine."""

    terms: tuple[tuple[int, int], ...] = ()
    offset: int = 0

    @staticmethod
    def of(literal: Literal) -> Linear:
        if literal in (TRUE, FALSE):
            return Linear((), int(literal == TRUE))
        return Linear(((literal, 1),)) if literal >= 0 else Linear(((~literal, -1),), 1)

    @staticmethod
    def sum(parts: Iterable[tuple[int, Linear]], offset: int = 0) -> Linear:
        """`offset` plus each (weight, part)."""
        weights: dict[int, int] = {}
        for scale, part in parts:
            offset += scale * part.offset
            for variable, weight in part.terms:
                weights[variable] = weights.get(variable, 0) + scale * weight
        return Linear(tuple(term for term in weights.items() if term[1]), offset)

    def minus(self, other: Linear) -> Linear:
        return Linear.sum(((1, self), (-1, other)))

    def plus(self, constant: int) -> Linear:
        return Linear(self.terms, self.offset + constant)

    def times(self, weight: int) -> Linear:
        return Linear.sum(((weight, self),))

    def value(self, solution: Sequence[int]) -> int:
        return self.offset + sum(weight * solution[variable] for variable, weight in self.terms)


# The constraints


class Clause(NamedTuple):
    literals: Sequence[Literal]


class ExactlyOne(NamedTuple):
    """Only the lowering to literals makes these; the numeric one does not."""

    literals: Sequence[Literal]


class LinearIn(NamedTuple):
    """If all of `when` hold, the sum of the terms lies in `domain`."""

    terms: Weighted
    domain: Domain
    when: Sequence[Literal]


class IsMaximum(NamedTuple):
    target: Linear
    items: Sequence[Linear]


class IsProduct(NamedTuple):
    """`target == left * right`. All three are affine."""

    target: Linear
    left: Linear
    right: Linear


class IsElement(NamedTuple):
    """`target == items[position]`, and the position is in range. All are affine."""

    target: Linear
    position: Linear
    items: Sequence[Linear]


class InTable(NamedTuple):
    """The affine `items` form one of the rows, or none of them if they are `forbidden`."""

    items: Sequence[Linear]
    rows: Sequence[tuple[int, ...]]
    forbidden: bool = False


class Whole:
    """A global condition in the form of the one solver that asked for it. Lowering does not look inside."""


Constraint = Clause | ExactlyOne | LinearIn | IsMaximum | IsProduct | IsElement | InTable | Whole


@dataclass
class FlatModel:
    domains: list[Domain] = field(default_factory=lambda: [Domain.between(1, 1)])
    constraints: list[Constraint] = field(default_factory=list)
    objective: Linear | None = None  # to minimize
    outputs: list[Linear] = field(default_factory=list)  # the value of each of the problem's variables
    multiplicity: int = 1  # how many of the problem's solutions each solution stands for
    may_decide: bool = (
        False  # it may have variables that are choices of its own, so it is no good for counting
    )
    prefers_sums: bool = False  # to constraints that hold under a condition, which weaken a linear relaxation
    conjunctions: dict[frozenset[Literal], Literal] = field(default_factory=dict)  # by their parts

    def decode(self, solution: Sequence[int]) -> tuple[int, ...]:
        return tuple(output.value(solution) for output in self.outputs)

    def encode(self, values: Sequence[int | None]) -> dict[int, int]:
        """The values of the variables that the outputs read, given some of the outputs' own."""
        known = {}
        for (terms, offset), value in zip(self.outputs, values, strict=False):
            for variable, weight in terms if value is not None else ():
                # Several terms are the literals of values, of which at most one holds.
                share, rest = divmod((value or 0) - offset, weight)
                own = share if len(terms) == 1 else int((share, rest) == (1, 0))
                if own in self.domains[variable] and not (rest and len(terms) == 1):
                    known[variable] = own
        return known

    def variable(self, domain: Domain = BOOLEAN) -> int:
        self.domains.append(domain)
        return len(self.domains) - 1

    def span(self, linear: Linear) -> Domain:
        """An interval that holds every value of `linear`."""
        lo = hi = linear.offset
        for variable, weight in linear.terms:
            domain = self.domains[variable]
            lo += weight * (domain.lo if weight > 0 else domain.hi)
            hi += weight * (domain.hi if weight > 0 else domain.lo)
        return Domain.between(lo, hi)

    def add_clause(self, literals: Iterable[Literal]) -> None:
        distinct = dict.fromkeys(literals)
        if TRUE not in distinct:
            self.constraints.append(Clause([literal for literal in distinct if literal != FALSE]))

    def add_linear(self, linear: Linear, domain: Domain, when: Sequence[Literal] = ()) -> None:
        """If all of `when` hold, `linear` lies in `domain`."""
        span = self.span(linear)
        domain &= span
        if not domain:
            self.add_clause(~literal for literal in when)
        elif domain != span and FALSE not in when:
            self.constraints.append(LinearIn(linear.terms, domain.shifted(-linear.offset), when))

    def add_equal(self, a: Linear, b: Linear, when: Sequence[Literal] = ()) -> None:
        self.add_linear(a.minus(b), only(0), when)

    def add_reified(self, literal: Literal, linear: Linear, domain: Domain) -> None:
        """`literal` holds exactly when `linear` lies in `domain`."""
        self.add_linear(linear, domain, (literal,))
        self.add_linear(linear, self.span(linear) - domain, (~literal,))

    def conjunction(self, literals: Iterable[Literal]) -> Literal:
        """A literal that holds exactly when all of `literals` do."""
        parts = [literal for literal in dict.fromkeys(literals) if literal != TRUE]
        if FALSE in parts:
            return FALSE
        if len(parts) <= 1:
            return parts[0] if parts else TRUE
        if (key := frozenset(parts)) not in self.conjunctions:
            whole = self.conjunctions[key] = self.variable()
            self.constraints += [Clause((~whole, part)) for part in parts]
            self.add_clause([whole, *(~part for part in parts)])
        return self.conjunctions[key]

    def none_of(self, literals: Sequence[Literal]) -> Literal:
        """A literal that holds exactly when none of `literals` does, of which at most one may hold."""
        key = frozenset(~literal for literal in literals)
        if len(literals) <= 1 or FALSE in key or key in self.conjunctions:
            return self.conjunction(key)
        none = self.conjunctions[key] = self.variable()
        self.constraints.append(ExactlyOne([none, *literals]))
        return none


def only(value: int) -> Domain:
    return Domain(((value, value),))


def in_lowest_terms(terms: Weighted, domain: Domain) -> tuple[Weighted, Domain]:
    """A sum and the set that it lies in, divided by the greatest common divisor of the weights."""
    unit = math.gcd(*(weight for _, weight in terms))
    if unit <= 1:
        return terms, domain
    reduced = [(variable, weight // unit) for variable, weight in terms]
    return reduced, Domain.joining((-(-lo // unit), hi // unit) for lo, hi in domain.intervals)
