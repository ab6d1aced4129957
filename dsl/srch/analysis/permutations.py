"""Groups of cells whose values are only ever moved about."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from srch.analysis.cases import Case
from srch.analysis.effort import NODE
from srch.analysis.region import FEW
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var, variables_of
from srch.problem.problem import PlanningProblem

_MOST_COUNTED = 16  # values


class Permutation(NamedTuple):
    """In every reachable state the cells hold `values`, in some order.

    `moves` cover every step. In each, the new values of the group's cells are a rearrangement of the
    expressions that `Case.before` gives for those same cells.
    """

    cells: tuple[Var, ...]
    values: tuple[int, ...]  # ascending, with repeats
    moves: tuple[Case, ...]

    @property
    def is_distinct(self) -> bool:
        return len(set(self.values)) == len(self.values)

    @property
    def conditions(self) -> list[Expr]:
        """Expressions that follow from the invariant."""
        held = Domain.of(self.values)
        conditions = [build.member(cell, held) for cell in self.cells]
        if self.is_distinct:
            return [*conditions, build.all_different(self.cells)]
        for value, times in Counter(self.values).most_common()[-_MOST_COUNTED:]:
            count = build.total(build.between(cell, value, value) for cell in self.cells)
            conditions.append(build.between(count, times, times))
        return conditions


def guessed_groups(problem: PlanningProblem, cases: Sequence[Case]) -> Iterator[tuple[Var, ...]]:
    """Cells that copy from each other, then whole arrays, then all variables with one domain."""
    linked = {var: [var] for var in problem.variables}
    for case in cases:
        for cell, value in case.after.items():
            for source in variables_of([value]):
                group, other = linked[cell], linked[source]
                if group is not other and (source is value or source.domain == cell.domain):
                    small, large = sorted((group, other), key=len)
                    large += small
                    linked |= dict.fromkeys(small, large)
    alike: dict[object, list[Var]] = {}
    for var in problem.variables:
        alike.setdefault(var.domain, []).append(var)
    components = {id(group): group for group in linked.values()}.values()
    groups = [*components, *(each.cells for each in problem.declarations), *alike.values()]
    written = {cell for case in cases for cell in case.after}
    ordered = (tuple(sorted(group, key=lambda var: var.index)) for group in groups)
    yield from dict.fromkeys(group for group in ordered if len(written.intersection(group)) > 1)


def permuting(cases: Sequence[Case], cells: Collection[Var]) -> tuple[Case, ...] | None:
    """The cases, split until each plainly rearranges the cells' values; None if one does not."""
    moves = []
    pending = list(reversed(cases))
    while pending:
        case = pending.pop()
        case.region.effort.spend(NODE + 5 * len(case.after))
        after = {cell: value for cell, value in case.after.items() if cell in cells}
        if Counter(after.values()) == Counter(map(case.before, after)):
            moves.append(case)
            continue
        computed = variables_of(value for value in after.values() if value.args)
        var = min(computed, key=lambda var: case.region.values(var).size, default=None)
        if var is None or case.region.values(var).size > FEW:
            return None
        pending += map(case.within, case.region.split(var))
    return tuple(moves)
