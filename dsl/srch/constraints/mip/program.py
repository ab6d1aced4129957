"""A flat model as an integer program: whole variables between bounds, and sums of them between bounds."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from srch.constraints import flat
from srch.constraints.adapter import Unfit
from srch.constraints.flat import FlatModel, Linear, Literal, Weighted
from srch.constraints.lowering.flatten import Forms
from srch.constraints.lowering.terms import Terms
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.globals.distinct import AllDifferent


class Row(NamedTuple):
    terms: Weighted
    lo: int | None
    hi: int | None


@dataclass
class Program:
    """Each of its solutions begins with one of the flat model's, except that a maximum may be overstated."""

    bounds: list[tuple[int, int]] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    costs: Weighted = ()  # they have no common factor, so a better solution is better by at least 1
    step: int = 1  # of the model's objective, for each unit of these costs
    disjunctions: int = 0  # the rows that only hold under a condition, and relate several wide variables

    def holds(self, solution: Sequence[int]) -> bool:
        """In exact arithmetic."""
        for terms, lo, hi in self.rows:
            total = sum(weight * solution[variable] for variable, weight in terms)
            if (lo is not None and total < lo) or (hi is not None and total > hi):
                return False
        return all(lo <= value <= hi for value, (lo, hi) in zip(solution, self.bounds, strict=True))


def program_of(model: FlatModel, check: Callable[[], None]) -> Program:
    """Raises Unfit unless the model is linear. It gains the variables that choose among alternatives."""
    writer = _Writer(model)
    for variable, domain in enumerate(list(model.domains)):
        writer.require(Linear(((variable, 1),)), domain)
    for constraint in model.constraints:
        check()
        writer.post(constraint)
    writer.finish_maxima()
    program, terms = writer.program, model.objective.terms if model.objective else ()
    program.bounds = [(domain.lo, domain.hi) for domain in model.domains]
    program.step = math.gcd(*(weight for _, weight in terms)) or 1
    program.costs = [(variable, weight // program.step) for variable, weight in terms]
    return program


class _Writer:
    def __init__(self, model: FlatModel) -> None:
        self.model, self.program = model, Program()
        self.maxima: list[flat.IsMaximum] = []

    def post(self, constraint: flat.Constraint) -> None:
        match constraint:
            case flat.Clause(literals):
                self.require(_count(literals), Domain.between(1, max(1, len(literals))))
            case flat.ExactlyOne(literals):
                self.require(_count(literals), flat.only(1))
            case flat.LinearIn(terms, domain, when):
                self.require(Linear(tuple(terms)), domain, when)
            case flat.IsMaximum(target, items):
                self.maxima.append(constraint)
                for item in items:
                    self.at_most(item, target)
            case flat.InTable(items, rows, forbidden=False):
                chosen = list(map(Linear.of, self.one_of(len(rows))))
                for item, column in zip(items, zip(*rows, strict=True), strict=True):
                    self.require(item.minus(Linear.sum(zip(column, chosen, strict=True))), flat.only(0))
            case _:
                what = "a product of two variables" if isinstance(constraint, flat.IsProduct) else "a table"
                raise Unfit(f"`mip` takes only linear models, and this one has {what}.", "Use `auto`.")

    def finish_maxima(self) -> None:
        """A maximum must also equal one of its items, unless nothing could gain from overstating it."""
        costs = self.model.objective.terms if self.model.objective else ()
        gains = Counter((variable, -weight // abs(weight)) for variable, weight in costs)
        for terms, lo, hi in self.program.rows:
            for sign in [1] * (lo is not None) + [-1] * (hi is not None):
                gains.update((variable, sign * weight // abs(weight)) for variable, weight in terms)
        for target, items in reversed(self.maxima):  # an outer one may make an inner one matter
            own = sum(self.model.span(item.minus(target)).hi > 0 for item in items)
            has_floor = self.model.span(target).lo > max(self.model.span(item).lo for item in items)
            if has_floor or any(gains[at, weight // abs(weight)] > own for at, weight in target.terms):
                for item, literal in zip(items, self.one_of(len(items)), strict=True):
                    self.at_most(target, item, (literal,))
                    gains.update((variable, weight // abs(weight)) for variable, weight in item.terms)

    def one_of(self, count: int, when: Sequence[Literal] = ()) -> list[Literal]:
        literals = [self.model.variable() for _ in range(count)]
        self.require(_count(literals), flat.only(1), when)
        return literals

    def at_most(self, lesser: Linear, greater: Linear, when: Sequence[Literal] = ()) -> None:
        gap = lesser.minus(greater)
        self.require(gap, Domain.between(self.model.span(gap).lo, 0), when)

    def require(self, linear: Linear, domain: Domain, when: Sequence[Literal] = ()) -> None:
        """If all of `when` hold, `linear` lies in `domain`."""
        terms, domain = flat.in_lowest_terms(linear.terms, domain.shifted(-linear.offset))
        span = self.model.span(linear := Linear(tuple(terms)))
        domain &= span
        unmet = _count([~literal for literal in when])
        if not domain:
            self._add(unmet, 1, None)
        elif len(domain.intervals) > 1:
            chosen = self.one_of(len(domain.intervals), when)
            for interval, literal in zip(domain.intervals, chosen, strict=True):
                self.require(linear, Domain.between(*interval), (literal,))
        elif domain != span and not when:
            self._add(
                linear, domain.lo if domain.lo > span.lo else None, domain.hi if domain.hi < span.hi else None
            )
        elif domain != span:
            # Each unmet condition lets the sum go as far as it can.
            if domain.lo > span.lo:
                self._add(Linear.sum(((1, linear), (domain.lo - span.lo, unmet))), domain.lo, None)
            if domain.hi < span.hi:
                self._add(Linear.sum(((1, linear), (domain.hi - span.hi, unmet))), None, domain.hi)
            wide = sum(self.model.domains[variable].size > 2 for variable, _ in terms)
            self.program.disjunctions += wide > 1 and domain.size > 1

    def _add(self, linear: Linear, lo: int | None, hi: int | None) -> None:
        lo, hi = (None if end is None else end - linear.offset for end in (lo, hi))
        self.program.rows.append(Row(sorted(linear.terms), lo, hi))


def _count(literals: Sequence[Literal]) -> Linear:
    return Linear.sum((1, Linear.of(literal)) for literal in literals)


def _all_different(terms: Terms, node: AllDifferent, when: Literal) -> flat.Constraint | None:
    """Each value is taken at most once."""
    if not all(terms.integer(arg).is_listed for arg in node.args):
        return None
    takers: dict[int, list[Literal]] = {}
    for value, literal in chain.from_iterable(terms.cases(arg, build.values_of(arg)) for arg in node.args):
        takers.setdefault(value, []).append(literal)
    for literals in takers.values():
        terms.model.add_linear(_count(literals), flat.BOOLEAN, () if when == flat.TRUE else (when,))
    return flat.Clause([flat.TRUE])


FORMS: Forms = {AllDifferent: _all_different}
