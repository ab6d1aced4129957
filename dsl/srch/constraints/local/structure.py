"""Restates a problem for local search, over the variables that its moves will change.

Tours and permutations become groups, which every move keeps whole, so their own conditions are dropped.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from srch.constraints.local import distinct, schedule, tours
from srch.constraints.local.groups import VariableGroup
from srch.constraints.lowering.definitions import compute_defined
from srch.constraints.lowering.system import ConstraintSystem
from srch.problem import build
from srch.problem.domain import INT_MAX, INT_MIN, Domain
from srch.problem.expr import Expr, Global, Max, Min, Sum, Var, variables_of
from srch.problem.globals.distinct import AllDifferent
from srch.problem.globals.tours import Tour


class Structure(NamedTuple):
    system: ConstraintSystem
    tours: list[VariableGroup]
    permutations: list[VariableGroup]  # each takes every value of its members' one domain
    variables: list[Var]  # the members of each tour, then of each permutation, then the free ones
    free: list[Var]
    ceiling: Var | None  # on the terms of a bottleneck objective; no move changes it

    def assignments(self, most: int) -> int:
        """How many assignments the moves can reach, or `most` if that is fewer."""
        count = 1
        for choices in self._choices():
            count = min(most, count * choices)
        return count

    def _choices(self) -> Iterator[int]:
        for tour in self.tours:
            yield from range(1, len(tour.members))
        for permutation in self.permutations:
            yield from range(1, len(permutation.members) + 1)
        yield from (var.domain.size for var in self.free)


def structure_of(system: ConstraintSystem, check: Callable[[], None]) -> Structure:
    grouped = {arg.sole for each in system.conditions if isinstance(each, Global) for arg in each.args}
    system = compute_defined(system, lambda var: var not in grouped, check)
    # No two groups share a variable. Tours choose first, since they are the harder to repair.
    replacements: dict[Expr, Expr] = {}
    cycles: dict[Expr, VariableGroup] = {}
    permutations: dict[Expr, VariableGroup] = {}
    for condition in sorted(system.conditions, key=lambda condition: not isinstance(condition, Tour)):
        check()
        if isinstance(condition, Tour) and (group := tours.as_group(condition, replacements, check)):
            cycles[condition] = group
        elif isinstance(condition, AllDifferent) and (group := distinct.as_group(condition, replacements)):
            permutations[condition] = group
        else:
            continue
        replacements |= group.replacements
    groups = cycles | permutations
    conditions = [condition for condition in system.conditions if condition not in groups]
    conditions += [condition for group in groups.values() for condition in group.conditions]
    system = system._replace(conditions=conditions).replacing(replacements)
    members = dict.fromkeys(var for group in groups.values() for var in group.members)
    read = variables_of([*system.conditions, system.objective, *system.outputs])
    free = [var for var in read if var not in members]
    conditions = [condition for condition in system.conditions if condition is not build.TRUE]
    ceiling = None
    if terms := _bottleneck(system):
        ceiling = Var(-1, "ceiling", Domain.between(system.objective.lo - 1, system.objective.hi))
        conditions += [build.at_most(term, ceiling) for term in terms]
    system = system._replace(conditions=conditions)
    return Structure(system, [*cycles.values()], [*permutations.values()], [*members, *free], free, ceiling)


def _bottleneck(system: ConstraintSystem) -> list[Expr]:
    """The terms of an objective that is the greatest of several.

    Almost no move changes such an objective, so the search minimizes how far the terms pass a ceiling, which
    is lowered after each solution. A schedule needs no ceiling, since its move starts each task early.
    """
    inner, weight, offset = system.objective, 1, 0
    if isinstance(inner, Sum) and len(inner.args) == 1:
        weight, offset = inner.weights[0], inner.offset
        inner = inner.args[0]
    if schedule.resources(system.conditions) or not isinstance(inner, Max if weight > 0 else Min):
        return []
    terms = [build.linear([(weight, arg)], offset) for arg in inner.args]
    return terms if all(term.lo > INT_MIN and term.hi <= INT_MAX for term in terms) else []
