"""Operators split into cases, in each of which it is known which variables are written."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from srch.analysis.effort import NODE, Effort
from srch.analysis.regions.region import Region, replaced
from srch.problem import build
from srch.problem.expr import Expr, Table, Var, variables_of
from srch.problem.families import Family
from srch.problem.problem import Operator


class Case(NamedTuple):
    """The steps that an operator takes from the states of `region`. Expressions read no fixed variable."""

    operator: int  # its index in the problem
    region: Region
    after: dict[Var, Expr]  # the new value of each variable that may change
    cost: Expr

    def before(self, var: Var) -> Expr:
        return build.const(var.lo) if var.lo == var.hi else self.region.fixed.get(var, var)

    def next(self, roots: list[Expr]) -> list[Expr]:
        """The values of expressions after the step, in terms of the state before."""
        return replaced(roots, self.region.fixed | self.after, self.region.effort)

    def within(self, part: Region) -> Case:
        """The same step from a part of its region."""
        if len(part.fixed) == len(self.region.fixed):
            return self._replace(region=part)
        cost, *values = part.simplify([self.cost, *self.after.values()])
        return _case(self.operator, part, dict(zip(self.after, values, strict=True)), cost)

    def where(self, conditions: list[Expr]) -> Case | None:
        part = self.region.where(conditions)
        return self.within(part) if part else None

    def using(self, effort: Effort) -> Case:
        return self._replace(region=self.region.using(effort))


def _case(index: int, region: Region, after: dict[Var, Expr], cost: Expr) -> Case:
    changed = {var: value for var, value in after.items() if value is not region.fixed.get(var, var)}
    return Case(index, region, changed, cost)


def whole_case(index: int, group: Operator | Family, effort: Effort) -> Case | None:
    """An operator as one case, with a choice in each cell that it might write; None if it never applies.

    A family is one case too, in which its row is a free variable that fixes its key.
    """
    operator, start = group.template if isinstance(group, Family) else group, Region(effort)
    if isinstance(group, Family):
        effort.spend(2 * len(group.rows))
        keys = dict(zip(group.rows, group.values, strict=True))
        if len(keys) == len(group.rows):
            start.fixed[group.key] = build.lookup(Table(keys, group.key.lo), [group.row])
    region = start.where([operator.guard])
    if region is None:
        return None
    effort.spend(3 * NODE * sum(effect.position.hi - effect.position.lo + 1 for effect in operator.effects))
    after = operator.next_values()
    cost, *values = region.simplify([operator.cost, *after.values()])
    return _case(index, region, dict(zip(after, values, strict=True)), cost)


def cases_of(index: int, operator: Operator, effort: Effort) -> Iterator[Case]:
    """Cases that cover every step of an operator. It is split on the variables that index its effects."""
    indexes = variables_of(effect.position for effect in operator.effects)
    parts = [part for effect in operator.effects for part in (effect.when, effect.position, effect.value)]
    whole = Region(effort).where([operator.guard])
    if whole:
        effort.spend(NODE * whole.size(indexes[:1]))
    pending = [whole] if whole else []
    while pending:
        region = pending.pop()
        if free := next((var for var in indexes if var not in region.fixed), None):
            pending += reversed(list(region.split(free)))
            continue
        *values, cost = region.simplify([*parts, operator.cost])
        after: dict[Var, Expr] = {}
        for at, effect in enumerate(operator.effects):
            when, position, value = values[3 * at : 3 * at + 3]
            cell = effect.cells[position.lo]
            after[cell] = build.if_else(when, value, after.get(cell) or region.fixed.get(cell, cell))
        yield _case(index, region, after, cost)
