"""Restates a problem for local search, over the variables that its moves will change.

Tours and permutations become groups, which every move keeps whole, so their own conditions are dropped.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from srch.constraints.local import distinct, schedule, tours
from srch.constraints.local.groups import VariableGroup
from srch.constraints.lowering.definitions import compute_defined
from srch.constraints.lowering.system import ConstraintSystem
from srch.problem import build
from srch.problem.domain import INT_MAX, INT_MIN, Domain
from srch.problem.expr import Expr, Global, Max, Min, Sum, Var, variables_of
from srch.problem.globals.distinct import AllDifferent
from srch.problem.globals.tours import Circuit, Tour
from srch.problem.rewrite import results_by_value


class Structure(NamedTuple):
    system: ConstraintSystem
    tours: list[VariableGroup]
    permutations: list[VariableGroup]  # each takes every value of its members' one domain
    variables: list[Var]  # the members of each tour, then of each permutation, then the free ones
    free: list[Var]
    ceiling: Var | None  # on the terms of a bottleneck objective; no move changes it
    start: dict[Var, int]  # the first values of some variables, which leave each group whole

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


def structure_of(
    system: ConstraintSystem, check: Callable[[], None], hint: Sequence[int | None] = ()
) -> Structure:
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
    hinted = {at: value for at, value in enumerate(hint) if value is not None}
    start = {
        var: hinted[var.index] for var in free if var.index in hinted and hinted[var.index] in var.domain
    }
    for group in groups.values() if hinted else ():
        start |= _hinted_members(group, hinted)
    variables = [*members, *free]
    return Structure(system, [*cycles.values()], [*permutations.values()], variables, free, ceiling, start)


def _hinted_members(group: VariableGroup, hinted: dict[int, int]) -> dict[Var, int]:
    """The members' values that give the problem's variables their hints, if those leave the group whole."""
    known = {member: heads[0] for member, heads in zip(group.members, group.allowed, strict=False)}
    for var, value in group.replacements.items():
        if isinstance(var, Var) and var.index in hinted and (member := value.sole):
            results = results_by_value(value, member.domain)
            fitting = [at for at, result in results.items() if result == hinted[var.index]]
            for at in fitting[:1]:
                known[member] = hinted[var.index] if hinted[var.index] in fitting else at
    spare = iter(group.members[0].domain - Domain.of(known.values()))
    values = [known[member] if member in known else next(spare) for member in group.members]
    is_whole = Circuit().apply(*values) if group.allowed else len(set(values)) == len(values)
    return dict(zip(group.members, values, strict=True)) if known and is_whole else {}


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
