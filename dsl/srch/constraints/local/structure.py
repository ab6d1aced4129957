"""Finds the circuits and permutations that moves will keep whole, and restates the problem over them.

Their members become new variables that may take any place in the group. The group's own constraint then
always holds and is dropped; that each member stays in its old domain is a constraint instead.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from srch.constraints.lowering.definitions import compute_defined
from srch.constraints.lowering.system import System
from srch.problem import build
from srch.problem.domain import INT_MAX, INT_MIN, Domain
from srch.problem.expr import Const, Expr, Global, Max, Min, Sum, Var, variables_of
from srch.problem.globals import tours
from srch.problem.globals.distinct import AllDifferent
from srch.problem.globals.resources import Cumulative


class Tour(NamedTuple):
    members: list[Var]  # for each node, the node after it
    allowed: list[list[int]]  # for each node, those that the problem lets follow it


class Structure(NamedTuple):
    system: System
    tours: list[Tour]
    permutations: list[list[Var]]  # each takes every value of its members' one domain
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
        for members in self.permutations:
            yield from range(1, len(members) + 1)
        yield from (var.domain.size for var in self.free)


def structure_of(system: System, check: Callable[[], None]) -> Structure:
    grouped = {arg.sole for each in system.conditions if isinstance(each, Global) for arg in each.args}
    system = compute_defined(system, lambda var: var not in grouped, check)
    finder = _Finder(check)
    others = [condition for condition in system.conditions if not finder.takes_tour(condition)]
    others = [condition for condition in others if not finder.takes_permutation(condition)]
    system = system._replace(conditions=others + finder.conditions).replacing(finder.replacements)
    groups = [*(tour.members for tour in finder.tours), *finder.permutations]
    members = dict.fromkeys(var for group in groups for var in group)
    read = variables_of([*system.conditions, system.objective, *system.outputs])
    free = [var for var in read if var not in members]
    conditions = [condition for condition in system.conditions if condition is not build.TRUE]
    ceiling = None
    if terms := _bottleneck(system):
        ceiling = Var(-1, "ceiling", Domain.between(system.objective.lo - 1, system.objective.hi))
        conditions += [build.at_most(term, ceiling) for term in terms]
    system = system._replace(conditions=conditions)
    return Structure(system, finder.tours, finder.permutations, [*members, *free], free, ceiling)


def _bottleneck(system: System) -> list[Expr]:
    """The terms of an objective that is the greatest of several.

    Almost no move changes such an objective, so the search is led by how far each term passes a ceiling,
    which falls with each solution. A schedule needs no such lead, since its moves close all gaps.
    """
    inner, weight, offset = system.objective, 1, 0
    if isinstance(inner, Sum) and len(inner.args) == 1:
        weight, offset = inner.weights[0], inner.offset
        inner = inner.args[0]
    is_schedule = any(isinstance(condition, Cumulative) for condition in system.conditions)
    if is_schedule or not isinstance(inner, Max if weight > 0 else Min):
        return []
    terms = [build.linear([(weight, arg)], offset) for arg in inner.args]
    return terms if all(term.lo > INT_MIN and term.hi <= INT_MAX for term in terms) else []


class _Finder:
    """Takes groups that share no variable, first come first served."""

    def __init__(self, check: Callable[[], None]) -> None:
        self.check = check
        self.tours: list[Tour] = []
        self.permutations: list[list[Var]] = []
        self.replacements: dict[Expr, Expr] = {}
        self.conditions: list[Expr] = []

    def takes_tour(self, condition: Expr) -> bool:
        cycle = condition.exits(self.check) if isinstance(condition, tours.Tour) else None
        if cycle is None or any(
            var in self.replacements or not heads or len(set(heads.values())) < len(heads)
            for var, heads in cycle
        ):
            return False
        tour = Tour([], [])
        for tail, (var, heads) in enumerate(cycle):
            self.check()
            member = Var(-1, "next", Domain.between(tail, tail).complement(0, len(cycle) - 1))
            tour.members.append(member)
            tour.allowed.append(list(heads.values()))
            self.conditions.append(build.member(member, Domain.of(heads.values())))
            if var:
                values = build.table({head: value for value, head in heads.items()}, min(heads))
                self.replacements[var] = build.lookup(values, [member])
        self.tours.append(tour)
        return True

    def takes_permutation(self, condition: Expr) -> bool:
        """Values to spare go to members that nothing reads, as long as they are not the greater part."""
        if not isinstance(condition, AllDifferent):
            return False
        self.check()
        variables = [arg for arg in condition.args if isinstance(arg, Var) and arg not in self.replacements]
        given = Domain.of(arg.lo for arg in condition.args if isinstance(arg, Const))
        values = Domain.joining(part for var in variables for part in var.domain.intervals) - given
        if len(variables) + given.size < len(condition.args) or not 1 <= values.size / len(variables) <= 2:
            return False
        members = [Var(-1, "place", values) for _ in range(values.size)]
        for var, member in zip(variables, members, strict=False):
            self.replacements[var] = build.clamp(member, var.lo, var.hi)
            self.conditions.append(build.member(member, var.domain))
        self.permutations.append(members)
        return True
