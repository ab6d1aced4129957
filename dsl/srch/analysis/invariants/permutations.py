"""Groups of cells whose values are only ever moved about."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from srch.analysis.cases import Case
from srch.analysis.effort import NODE
from srch.analysis.regions.region import FEW
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var, variables_of
from srch.problem.globals.distinct import all_different
from srch.problem.problem import PlanningProblem

_MOST_COUNTED = 16  # values


class Permutation(NamedTuple):
    """In every reachable state the cells hold `values`, in some order.

    `moves` cover every step from a reachable state. In each, the new values of the group's cells are a
    rearrangement of the expressions that `Case.before` gives for those same cells.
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
            return [*conditions, all_different(self.cells)]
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


def permuting(cases: Sequence[Case], cells: Sequence[Var], values: Sequence[int]) -> tuple[Case, ...] | None:
    """The cases, split until each plainly rearranges `values` among the cells; None if one does not."""
    moves, members = [], set(cells)
    unique = {value for value, times in Counter(values).items() if times == 1}
    pending = list(reversed(cases))
    while pending:
        case = pending.pop()
        case.region.effort.spend(NODE + 5 * len(case.after))
        after = {cell: value for cell, value in case.after.items() if cell in members}
        gained = Counter(after.values()) - Counter(map(case.before, after))
        if not gained:
            moves.append(case)
            continue
        arriving = [value.lo for value in gained if value.lo == value.hi and value.lo in unique]
        if arriving and (parts := _by_holder(case, cells, arriving[0])):
            pending += parts
            continue
        reads = Counter(var for value in after.values() if value.args for var in variables_of([value]))
        var = min(reads, key=lambda var: (-reads[var], case.region.values(var).size), default=None)
        if var is None or case.region.values(var).size > FEW:
            return None
        pending += case.by_value(var)
    return tuple(moves)


def _by_holder(case: Case, cells: Sequence[Var], value: int) -> list[Case]:
    """Split a step that moves "whichever cell holds `value`", as just one does; nothing for other steps."""
    region, only = case.region, Domain.between(value, value)
    waiting = set()  # cells that change only if they hold the value
    for cell in cells:
        if (new := case.after.get(cell)) and new.sole is cell and region.values(cell).size <= FEW:
            others = list(region.values(cell) - only)
            if region.evaluate([new], {cell: others})[0] == others:
                waiting.add(cell)
    parts = []
    for cell in cells if waiting else ():
        if part := region.where((), [(cell, only)]):
            idle = waiting - {cell}
            effects = [effect for effect in case.effects if effect.cells[effect.position.lo] not in idle]
            parts.append(replace(case, effects=effects).within(part))
    return parts
