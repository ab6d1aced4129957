"""A problem as small automata that move in step: a factored transition system.

Each factor follows one variable, or the place of one value in an array that steps only rearrange. Every
step of the problem from a reachable state is a step of some label in every factor at once. So the distance
to a goal in any few factors never overestimates.
"""

import math
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from srch.analysis.cases import Case, couplings
from srch.analysis.effort import Effort, GaveUp
from srch.analysis.finite_domain import FiniteDomainTask
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var, conjuncts
from srch.problem.globals.distinct import AllDifferent
from srch.problem.picking import evenly_spaced
from srch.problem.problem import PlanningProblem, RawState

WIDEST = 1024  # values of a variable; a wider one is left out of every pattern
MOST_CASES = 2048  # of one operator

_SAMPLED, _SAMPLING = 8, 20_000  # operators, and the effort for each
_UNFINISHED = 10 * _SAMPLING  # a guess at what one takes that needs more

Moves = tuple[tuple[int, int], ...]  # pairs of positions: before and after


class Factor(NamedTuple):
    """Its positions are the one cell's values in ascending order, or else the cells that hold `token`."""

    cells: tuple[Var, ...]
    token: int | None = None
    copies: int = 1  # how many cells hold the token; the factor follows any one of them

    @property
    def size(self) -> int:
        return self.cells[0].domain.size if self.token is None else len(self.cells)

    def position(self, state: RawState) -> int:
        if self.token is None:
            return [*self.cells[0].domain].index(state[self.cells[0].index])
        return [state[cell.index] for cell in self.cells].index(self.token)


class Label(NamedTuple):
    moves: dict[int, Moves]  # by factor; any other factor stays where it is
    cost: int

    def sources(self) -> dict[int, set[int]]:
        """For each factor that it may change, the positions from which it does."""
        left = {factor: {a for a, b in moves if a != b} for factor, moves in self.moves.items()}
        return {factor: positions for factor, positions in left.items() if positions}


class FactoredSystem(NamedTuple):
    factors: list[Factor]
    labels: list[Label]
    goals: list[tuple[int, ...]]  # each factor's positions in goal states
    exclusive: frozenset[int] = frozenset()  # factors of which no two are ever at one position
    redundant: frozenset[int] = frozenset()  # factors whose position follows from another's

    def states(self, among: Sequence[int] | None = None) -> int:
        """Roughly how many ways there are to place some factors, or all."""
        count, taken = 1, 0
        for at in range(len(self.factors)) if among is None else among:
            factor = self.factors[at]
            if at in self.exclusive:
                count *= math.comb(max(factor.size - taken, factor.copies), factor.copies)
                taken += factor.copies
            elif at not in self.redundant:
                count *= factor.size
        return count


def is_narrow(var: Var) -> bool:
    return var.domain.size <= WIDEST


def narrow_couplings(case: Case, kept: Container[Var] = ()) -> Iterator[Var]:
    return filter(is_narrow, couplings(case, kept))


def decoupled(task: FiniteDomainTask, kept: Container[Var] = ()) -> Iterator[Case]:
    """The cases that factors can follow most closely: where possible, no variable depends on another."""
    return task.cases(lambda case: narrow_couplings(case, kept), MOST_CASES)


def decoupling_effort(problem: PlanningProblem, check: Callable[[], None]) -> int:
    """Roughly what it takes to make all those cases, judged by a few operators."""
    sample, spent = evenly_spaced(problem.operators, _SAMPLED), 0
    for operator in sample:
        effort = Effort(_SAMPLING, check)
        try:
            list(decoupled(FiniteDomainTask(replace(problem, operators=[operator]), effort, WIDEST)))
            spent += _SAMPLING - effort.left
        except GaveUp:
            spent += _UNFINISHED
    return spent * len(problem.operators) // max(1, len(sample))


def of_variables(
    variables: Iterable[Var], cases: Iterable[Case], goal: Mapping[Var, Domain]
) -> FactoredSystem:
    """One factor for each narrow variable, and one label for each case."""
    kept = {var: at for at, var in enumerate(filter(is_narrow, variables))}
    ranks = {var: {value: at for at, value in enumerate(var.domain)} for var in kept}
    labels = []
    for case in cases:
        # Selection relates each two factors that a label moves.
        case.region.effort.spend(len(kept.keys() & case.after) ** 2)
        moves = {}
        for var in sorted(kept.keys() & {*case.region.domains, *case.after}, key=kept.__getitem__):
            moves[kept[var]] = tuple(
                [(ranks[var][old], ranks[var][new]) for old, new in case.transitions(var)]
            )
        labels.append(Label(moves, case.least_cost))
    goals = [tuple(ranks[var][value] for value in goal.get(var, var.domain)) for var in kept]
    return FactoredSystem([Factor((var,)) for var in kept], labels, goals)


def with_exclusion(
    system: FactoredSystem, problem: PlanningProblem, starts: Sequence[RawState], effort: Effort
) -> FactoredSystem:
    """Find variables that always differ, such as the squares of tiles, and drop the steps so ruled out.

    The guess is the largest set of variables with one domain. It is required by a constraint, or proved by
    induction from `starts`, which are all the initial states or none.
    """
    domains: dict[object, list[int]] = {}
    for at, factor in enumerate(system.factors):
        domains.setdefault(factor.cells[0].domain, []).append(at)
    group = max(domains.values(), key=len, default=[])
    cells = [system.factors[at].cells[0] for at in group]
    if not 2 <= len(cells) <= cells[0].domain.size:
        return system
    required = _must_differ(cells, conjuncts([problem.constraints.holds]))
    starts_apart = starts and all(len({start[var.index] for var in cells}) == len(cells) for start in starts)
    if not required and not starts_apart:
        return system
    stay = tuple((at, at) for at in range(cells[0].domain.size))
    labels = []
    for label in _single_moves(system.labels, group) if required else system.labels:
        effort.spend(len(group) * (1 + len(stay) // 16))
        moves = _apart({at: label.moves.get(at, stay) for at in group}, 0)
        if required:
            moves = _apart(moves, 1)
        elif all(moves.values()) and _may_collide(moves):
            return system
        labels.append(Label({**label.moves, **moves}, label.cost))
    goals = _apart({at: tuple((end, end) for end in system.goals[at]) for at in group}, 0)
    ends = [tuple(end for end, _ in goals[at]) if at in goals else own for at, own in enumerate(system.goals)]
    return system._replace(labels=labels, goals=ends, exclusive=frozenset(group))


def _single_moves(labels: list[Label], group: list[int]) -> Iterator[Label]:
    """Split each label that moves just one of the group by its moves, so that both its ends are known."""
    for label in labels:
        movers = [at for at in label.sources() if at in group]
        if len(movers) == 1:
            yield from (
                Label({**label.moves, movers[0]: (move,)}, label.cost) for move in label.moves[movers[0]]
            )
        else:
            yield label


def _must_differ(cells: list[Var], conditions: list[Expr]) -> bool:
    if any(type(test) is AllDifferent and set(cells) <= set(test.args) for test in conditions):
        return True
    known = set(conditions)
    return all(
        build.unequal(a, b) in known or build.unequal(b, a) in known for a, b in combinations(cells, 2)
    )


def _apart(moves: dict[int, Moves], side: int) -> dict[int, Moves]:
    """Drop the moves that start (side 0) or end (side 1) where another factor is sure to be."""
    owner = {own[0][side]: at for at, own in moves.items() if len({move[side] for move in own}) == 1}
    return {at: tuple(move for move in own if owner.get(move[side], at) == at) for at, own in moves.items()}


def _may_collide(moves: dict[int, Moves]) -> bool:
    """Whether two factors can come to one position from different ones."""
    arrivals: dict[int, list[tuple[int, int]]] = {}
    for at, own in moves.items():
        for before, after in own:
            arrivals.setdefault(after, []).append((at, before))
    return any(
        len({at for at, _ in ways}) > 1 and len({before for _, before in ways}) > 1
        for ways in arrivals.values()
    )
