"""The size of a state space, by counting."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from srch.analysis.invariants import Invariants
from srch.analysis.wording import named
from srch.problem.declarations import Container, Entry
from srch.problem.domain import Domain
from srch.problem.expr import Var
from srch.problem.problem import Problem
from srch.problem.values import ValueSet


class SizeFactor(NamedTuple):
    variables: str  # as a sentence would name them
    formula: str  # such as `9^9` or `9!`
    value: int


class Size(NamedTuple):
    factors: list[SizeFactor]

    @property
    def value(self) -> int:
        return math.prod(factor.value for factor in self.factors)


def declared_size(problem: Problem) -> Size:
    """The product of all domains, with a factor for each declaration."""
    return Size(list(_products(problem, {}, set())))


def tighter_size(invariants: Invariants) -> Size:
    """A bound on the reachable states, from permutations, pointers and unreachable values."""
    problem, factors = invariants.problem, []
    counted = {cell for group in invariants.permutations for cell in group.cells}
    for group in invariants.permutations:
        repeats = [times for times in Counter(group.values).values() if times > 1]
        value = math.factorial(len(group.cells)) // math.prod(map(math.factorial, repeats))
        divisor = " x ".join(f"{times}!" for times in repeats)
        formula = f"{len(group.cells)}!"
        if repeats:
            formula += f" / ({divisor})" if len(repeats) > 1 else f" / {divisor}"
        factors.append(SizeFactor(named(problem, group.cells), formula, value))
        for cells, var, held in invariants.pointers:
            if isinstance(var, Var) and var not in counted and set(cells) <= set(group.cells):
                places = min(group.values.count(held), invariants.values.get(var, var.domain).size)
                factors.append(SizeFactor(named(problem, [var]), str(places), places))
                counted.add(var)
    return Size([*factors, *_products(problem, invariants.values, counted)])


def _products(problem: Problem, values: Mapping[Var, Domain], counted: set[Var]) -> Iterator[SizeFactor]:
    for declaration in problem.named:
        if isinstance(declaration, Container) and counted.isdisjoint(declaration.cells):
            yield _powers(f"`{declaration.name}`", (_held(entry, values) for entry in declaration.entries))
        elif cells := [cell for cell in declaration.cells if cell not in counted]:
            name = f"`{declaration.name}`"
            whole = len(cells) == len(declaration.cells)
            sizes = (values.get(cell, cell.domain).size for cell in cells)
            yield _powers(name if whole else f"the rest of {name}", sizes)


def _held(entry: Entry, values: Mapping[Var, Domain]) -> int:
    """A bound on the values of a list or a set. The cells past a list's end add none."""
    sizes = [values.get(cell, cell.domain).size for cell in entry.places]
    if entry.length:
        bound = sum(math.prod(sizes[:length]) for length in values.get(entry.length, entry.length.domain))
    else:
        bound = math.prod(sizes)
    listed = entry.domain.size if isinstance(entry.domain, ValueSet) else len(entry.domain)
    return min(bound, listed) if listed < 2**64 else bound


def _powers(variables: str, sizes: Iterable[int]) -> SizeFactor:
    powers = Counter(size for size in sizes if size > 1)
    formula = " x ".join(f"{size}^{times}" if times > 1 else str(size) for size, times in powers.items())
    return SizeFactor(variables, formula or "1", math.prod(size**times for size, times in powers.items()))
