"""The parity of a permutation, which puts half of a sliding puzzle's arrangements out of reach.

Each step makes an odd or an even number of swaps, and moves a *marker*, such as the blank. Over GF(2) that
is one equation a step, `colour(before) + colour(after) = swaps`. If they have a solution, then swaps plus
colour never changes. They are solved by spreading from the start, which also heeds one-way steps.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from srch.analysis.cases import Case
from srch.analysis.effort import NODE
from srch.analysis.invariants.permutations import Permutation
from srch.analysis.regions.prover import LISTED
from srch.analysis.regions.region import Region
from srch.problem import build
from srch.problem.expr import Var, variables_of
from srch.problem.problem import RawState

T = TypeVar("T", bound=Hashable)
Place = tuple[int, ...]

_MOST_MARKERS = 8


class _Move(NamedTuple):
    case: Case
    target: dict[Var, Var]  # where the value of each written cell goes
    sign: int


class VariableMarker(NamedTuple):
    """A marker that is the values of some variables, perhaps of none."""

    scope: tuple[Var, ...]

    def at(self, state: RawState) -> Place:
        return tuple(state[var.index] for var in self.scope)

    def within(self, region: Region) -> Iterable[Place]:
        return region.outcomes(self.scope) if self.scope else [()]

    def moves(self, move: _Move) -> Iterable[tuple[Place, Place]]:
        case, count = move.case, len(self.scope)
        roots = [*self.scope, *(case.after.get(var, var) for var in self.scope)]
        wider = variables_of([*case.region.simplify(roots), *case.region.conditions])
        extra = wider if case.region.size(wider) <= LISTED else []  # so that all conditions can be tested
        rows = case.region.outcomes([*roots, *extra]) if roots else [()]
        return {(row[:count], row[count : 2 * count]) for row in rows}


class CellMarker(NamedTuple):
    """A marker that is the cell which holds a value."""

    cells: tuple[Var, ...]
    value: int

    def at(self, state: RawState) -> Place:
        return tuple(cell.index for cell in self.cells if state[cell.index] == self.value)

    def within(self, region: Region) -> Iterable[Place]:
        return [(cell.index,) for cell in self._candidates(region)]

    def moves(self, move: _Move) -> Iterable[tuple[Place, Place]]:
        cells = self._candidates(move.case.region)
        return [((cell.index,), (move.target.get(cell, cell).index,)) for cell in cells]

    def _candidates(self, region: Region) -> list[Var]:
        region.effort.spend(5 * len(self.cells))
        known = [cell for cell in self.cells if region.fixed.get(cell) is build.const(self.value)]
        return known or [cell for cell in self.cells if self.value in region.values(cell)]


Marker = VariableMarker | CellMarker


def separating_marker(group: Permutation, starts: Sequence[RawState], goal: Region) -> Marker | None:
    """A marker by which every start differs in parity from the goal, if the goal fixes each cell."""
    if not group.is_distinct or not all(cell in goal.fixed for cell in group.cells):
        return None

    def parity(values: Iterable[int]) -> int:
        return _sign(dict(zip(group.values, values, strict=True)))

    last = [goal.fixed[cell].lo for cell in group.cells]
    if sorted(last) != list(group.values):
        return None
    moves = list(_moves(group, goal))
    for marker in _markers(group, moves)[:_MOST_MARKERS]:
        first = {(marker.at(state), parity(state[cell.index] for cell in group.cells)) for state in starts}
        if _spread(marker, moves, first).isdisjoint((place, parity(last)) for place in marker.within(goal)):
            return marker
    return None


def _sign(image: Mapping[T, T]) -> int:
    """1 for an odd permutation, 0 for an even one."""
    left, swaps = dict(image), 0
    while left:
        first, item = left.popitem()
        while item != first:
            item, swaps = left.pop(item), swaps + 1
    return swaps % 2


def _moves(group: Permutation, goal: Region) -> Iterator[_Move]:
    cells = set(group.cells)
    for case in group.moves:
        goal.effort.spend(NODE + 10 * len(case.after))
        written = [cell for cell in case.after if cell in cells]
        source = {case.before(cell): cell for cell in written}
        if len(source) == len(written):  # or else the case needs one value in two cells
            target = {source[case.after[cell]]: cell for cell in written}
            yield _Move(case.using(goal.effort), target, _sign(target))


def _markers(group: Permutation, moves: Sequence[_Move]) -> list[Marker]:
    """A marker that tells the parity must move with every odd step."""
    odd = [move.case for move in moves if move.sign]
    if not odd:
        return [VariableMarker(())]
    always = [var for var in odd[0].after if all(var in case.after for case in odd)]
    cells = set(group.cells)
    others = tuple(dict.fromkeys(var for case in odd for var in case.after if var not in cells))
    pinned = tuple(var for var in others if all(var in case.region.fixed for case in odd))
    scopes = dict.fromkeys([*((var,) for var in always), pinned, others])
    held = [value.lo for cell, value in odd[0].region.fixed.items() if cell in cells]
    return [
        *(VariableMarker(scope) for scope in scopes if scope and odd[0].region.size(scope) <= LISTED),
        *(CellMarker(group.cells, value) for value in held if value in group.values),
    ]


def _spread(marker: Marker, moves: Sequence[_Move], first: set[tuple[Place, int]]) -> set[tuple[Place, int]]:
    """Every place of the marker that steps lead to, with each parity that it can have there."""
    onward: dict[Place, set[tuple[Place, int]]] = {}
    for move in moves:
        for here, there in marker.moves(move):
            onward.setdefault(here, set()).add((there, move.sign))
    reached, pending = set(first), list(first)
    while pending:
        here, parity = pending.pop()
        new = {(there, parity ^ sign) for there, sign in onward.get(here, ())} - reached
        reached |= new
        pending += new
    return reached
