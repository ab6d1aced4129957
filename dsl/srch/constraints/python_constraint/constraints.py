"""Constraints for python-constraint that prune before all their variables are assigned.

The library calls a constraint whenever one of its variables is assigned. Its own sum and product constraints
are not used: they assume signs that a model need not have.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any

import constraint as library

from srch.constraints.python_constraint.functions import bounds_function, value_function
from srch.constraints.python_constraint.scopes import shifted_variable
from srch.problem.expr import Expr, variables_of
from srch.problem.globals.distinct import AllDifferent
from srch.problem.globals.tours import Circuit, Exits, HamiltonianPath, Tour

Assignments = dict[int, int]  # by each variable's index, in the order assigned
Posted = tuple[Any, list[int]]  # a constraint, and the indexes of its variables

_SMALL_SCOPE = 3  # on so few variables, bounds seldom prune more than forward checking does
_LONGEST_BUILT_IN = 16  # the library's all-different compares every pair at each call


class PrunableDomain(library.Domain):  # type: ignore[misc]
    """A domain that can hide many values in one pass; `hideValue` searches the list for each."""

    def keep(self, kept: list[int]) -> bool:
        """Hide all other values until the search backtracks. Return whether any are left."""
        if len(kept) < len(self):
            remaining = set(kept)
            self._hidden += [value for value in self if value not in remaining]
            self[:] = kept
        return bool(kept)


Domains = dict[int, PrunableDomain]


class ForwardChecked(library.Constraint):  # type: ignore[misc]
    """A constraint that is only right under forward checking, which the adapter always turns on."""

    def preProcess(self, *_: Any) -> None:
        """Does nothing. The library's own would test a constraint on one variable once, and then drop it."""


class Within(ForwardChecked):
    """An expression lies in `least..most`: tested by its bounds, then exactly once one variable is left."""

    def __init__(self, expr: Expr, least: int, most: int) -> None:
        self.expr = expr
        self.least = least
        self.most = most
        self.variables = variables_of([expr])
        self.scope = [var.index for var in self.variables]
        self.value = value_function(expr, self.variables)

    @cached_property
    def bounds(self) -> Any:
        return bounds_function(self.expr, self.variables)

    def __call__(self, _: object, domains: Domains, assignments: Assignments, forwardcheck: object) -> bool:
        values = [*map(assignments.get, self.scope)]
        missing = values.count(None)
        if not missing:
            return self.least <= self.value(*values) <= self.most
        if missing == 1:
            at = values.index(None)
            domain, kept = domains[self.scope[at]], []
            for candidate in domain:
                values[at] = candidate
                if self.least <= self.value(*values) <= self.most:
                    kept.append(candidate)
            return domain.keep(kept)
        if len(values) <= _SMALL_SCOPE and self.expr.is_condition:
            return True
        low, high = self.bounds(*[(assignments[x],) if x in assignments else domains[x] for x in self.scope])
        return bool(low <= self.most and high >= self.least)


def _distinct(condition: AllDifferent) -> Posted | None:
    offsets = {var.index: arg.lo - var.lo for arg in condition.args if (var := shifted_variable(arg))}
    if len(offsets) < len(condition.args):
        return None
    is_plain = len(offsets) <= _LONGEST_BUILT_IN and len(set(offsets.values())) == 1
    return library.AllDifferentConstraint() if is_plain else Distinct(offsets), list(offsets)


class Distinct(ForwardChecked):
    """Each variable plus its offset differs from the others."""

    def __init__(self, offsets: dict[int, int]) -> None:
        self.offsets = offsets

    def __call__(self, _: object, domains: Domains, assignments: Assignments, forwardcheck: object) -> bool:
        latest = next(reversed(assignments))
        taken = assignments[latest] + self.offsets[latest]
        for other, offset in self.offsets.items():
            if other not in assignments and taken - offset in (domain := domains[other]):
                domain.hideValue(taken - offset)
                if not domain:
                    return False
        return True


def _cycle(tour: Tour) -> Posted | None:
    exits = tour.exits(lambda: None)
    return (Cycle(exits), [var.index for var, _ in exits if var]) if exits else None


class Cycle(ForwardChecked):
    """No node is entered twice or cannot be entered, and no chain closes before it has every node."""

    def __init__(self, cycle: Sequence[Exits]) -> None:
        self.exits = [(None if var is None else var.index, heads) for var, heads in cycle]

    def __call__(self, _: object, domains: Domains, assignments: Assignments, forwardcheck: object) -> bool:
        after = {
            tail: heads.get(0 if var is None else assignments[var], -1)
            for tail, (var, heads) in enumerate(self.exits)
            if var is None or var in assignments
        }
        entered = set(after.values())
        if -1 in entered or len(entered) < len(after):
            return False
        if len(after) == len(self.exits):
            return len(_chain(after, 0)) == len(after)
        chains = [_chain(after, node) for node in range(len(self.exits)) if node not in entered]
        # A node on no chain is on a closed one.
        return sum(map(len, chains)) == len(self.exits) and self._link(chains, domains)

    def _link(self, chains: Collection[list[int]], domains: Domains) -> bool:
        entries: dict[int, list[tuple[PrunableDomain, int]]] = {chain[0]: [] for chain in chains}
        for chain in chains:
            var, heads = self.exits[chain[-1]]
            assert var is not None
            domain, closing = domains[var], chain[0] if len(chains) > 1 else -1
            if not domain.keep([x for x in domain if heads.get(x) in entries and heads[x] != closing]):
                return False
            for value in domain:
                entries[heads[value]].append((domain, value))
        for ways in entries.values():
            if len(ways) == 1:
                domain, value = ways[0]
                if value not in domain:
                    return False
                domain.keep([value])
        return all(entries.values())


def _chain(after: dict[int, int], first: int) -> list[int]:
    chain = [first]
    while after.get(chain[-1], first) != first:
        chain.append(after[chain[-1]])
    return chain


# The globals that have a constraint of their own. Any other is tested by its value, like a plain condition.
FORMS: dict[type[Expr], Callable[[Any], Posted | None]] = {
    AllDifferent: _distinct,
    Circuit: _cycle,
    HamiltonianPath: _cycle,
}


def constraint_for(condition: Expr) -> Posted:
    if (form := FORMS.get(type(condition))) and (posted := form(condition)):
        return posted
    holds = Within(condition, 1, 1)
    return holds, holds.scope
