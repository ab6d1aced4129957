"""Facts about every reachable state, guessed from the initial states and proved by induction.

`Invariants(problem, budget)` finds each kind when it is first read, within a repeatable effort. What it
lists is proved; what it could not prove in time is left out.

    pointers      an array holds a constant where other variables point: `tile[blank] == 0`
    permutations  groups of cells whose values are only ever rearranged; no two groups share a cell
    sums          weighted sums of variables that no step changes
    values        the values that a variable can reach, if those are not its whole domain
    cases         every step, split so that it writes known cells, with the pointers filled in
    conditions    pointers, permutations and sums as expressions
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from srch.analysis.cases import Case, write_indexes
from srch.analysis.effort import NODE, Effort, GaveUp
from srch.analysis.finite_domain import FiniteDomainTask
from srch.analysis.invariants.conservation import conserved_sums, reachable_values
from srch.analysis.invariants.permutations import Permutation, guessed_groups, permuting
from srch.analysis.regions.region import FEW, Region
from srch.errors import ModelError
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.evaluator import evaluate
from srch.problem.expr import Expr, Var, variables_of
from srch.problem.initial import some_initial_states
from srch.problem.problem import PlanningProblem, RawState
from srch.system.budget import Budget

EFFORT = 3_000_000  # for each kind

_MOST_STARTS = 64
_MOST_POINTERS = 32  # guessed


class Pointer(NamedTuple):
    """`cells[position] == value`. The position is usually just a variable."""

    cells: tuple[Var, ...]
    position: Expr
    value: int

    @property
    def holds(self) -> Expr:
        return build.between(build.element(self.position, self.cells), self.value, self.value)


class Conserved(NamedTuple):
    expr: Expr  # a weighted sum of variables
    total: int


class Invariants:
    def __init__(self, problem: PlanningProblem, budget: Budget, effort: int = EFFORT) -> None:
        self.problem = problem
        self.budget = budget
        self._units = effort

    def effort(self) -> Effort:
        return Effort(self._units, self.budget.check)

    @cached_property
    def starts(self) -> list[RawState] | None:
        """All initial states; None if they are too many to list."""
        trials = self._units // (5 * NODE)
        with suppress(ModelError):  # a fault in a start is for the solver to report
            starts, are_all = some_initial_states(self.problem, _MOST_STARTS, trials, self.budget.check)
            return starts if are_all else None
        return None

    def _samples(self, scope: Sequence[Var]) -> list[RawState]:
        """States that, on `scope`, agree with each initial state in turn; none if that is not known."""
        if all(self.problem.first[var.index] is not None for var in scope):
            firsts = zip(self.problem.variables, self.problem.first, strict=True)
            return [tuple(var.lo if first is None else first for var, first in firsts)]
        return self.starts or []

    def _first_value(self, expr: Expr) -> int | None:
        """The value of an expression, if it is the same in all initial states."""
        values = {evaluate(expr, state) for state in self._samples(variables_of([expr]))}
        return values.pop() if len(values) == 1 else None

    @cached_property
    def _steps(self) -> tuple[tuple[Pointer, ...], list[Case] | None]:
        effort, pointers, cases = self.effort(), [], None
        with suppress(GaveUp):
            effort.spend(10 * NODE * len(self.problem.operators))
            cases = list(FiniteDomainTask(self.problem, effort, FEW).cases(write_indexes))
            for cells, position in self._guessed_pointers()[:_MOST_POINTERS]:
                value = self._first_value(build.element(position, cells))
                pointer = None if value is None else Pointer(cells, position, value)
                if pointer and (narrowed := _keeping(cases, pointer)) is not None:
                    cases = narrowed
                    pointers.append(pointer)
        return tuple(pointers), cases

    @property
    def pointers(self) -> tuple[Pointer, ...]:
        return self._steps[0]

    @property
    def cases(self) -> list[Case] | None:
        """None if there are too many. To work on one, charge it to your own effort with `Case.using`."""
        return self._steps[1]

    def cases_using(self, effort: Effort) -> list[Case]:
        """The cases, with the work on them charged to an effort. It raises GaveUp if there are too many."""
        if self.cases is None:
            raise GaveUp
        return [case.using(effort) for case in self.cases]

    def _guessed_pointers(self) -> list[tuple[tuple[Var, ...], Expr]]:
        """Each place that an effect writes, and each array at a variable that holds one of its indexes."""
        effects = [effect for operator in self.problem.operators for effect in operator.effects]
        places = [
            (effect.cells, effect.position) for effect in effects if effect.position.lo < effect.position.hi
        ]
        scalars = [each for each in self.problem.declarations if each.keys is None and each.cells]
        for array in self.problem.declarations:
            place = {key: at for at, key in enumerate(array.keys or ())}
            for scalar in scalars:
                var = scalar.cells[0]
                if 1 < var.domain.size <= min(len(place), 4 * FEW):
                    rows = {code: place.get(scalar.decode(code), -1) for code in var.domain}
                    if -1 not in rows.values():
                        places.append((array.cells, build.tabulated(var, rows)))
        return sorted(dict.fromkeys(places), key=lambda place: bool(place[1].args))  # plain variables first

    @cached_property
    def permutations(self) -> tuple[Permutation, ...]:
        found: list[Permutation] = []
        taken: set[Var] = set()
        with suppress(GaveUp):
            cases = self.cases_using(self.effort())
            for cells in guessed_groups(self.problem, cases) if cases else ():
                held = {tuple(sorted(state[cell.index] for cell in cells)) for state in self._samples(cells)}
                values = held.pop() if len(held) == 1 and taken.isdisjoint(cells) else None
                if values and (moves := permuting(cases, cells, values)):
                    found.append(Permutation(cells, values, moves))
                    taken.update(cells)
        return tuple(found)

    @cached_property
    def sums(self) -> tuple[Conserved, ...]:
        """Those over variables that are in no permutation."""
        permuted = {cell for group in self.permutations for cell in group.cells}
        with suppress(GaveUp):
            sums = conserved_sums(self.cases_using(effort := self.effort()), permuted, effort)
            totals = ((expr, self._first_value(expr)) for expr in sums)
            return tuple(Conserved(expr, total) for expr, total in totals if total is not None)
        return ()

    @cached_property
    def values(self) -> dict[Var, Domain]:
        first = {}
        for var, value in zip(self.problem.variables, self.problem.first, strict=True):
            starts = [value] if value is not None else [state[var.index] for state in self.starts or ()]
            first[var] = Domain.of(starts) if starts else var.domain
        with suppress(GaveUp):
            reached = reachable_values(self.cases_using(Effort(self._units // 8, self.budget.check)), first)
            return {var: values for var, values in reached.items() if values != var.domain}
        return {}

    @cached_property
    def conditions(self) -> list[Expr]:
        conditions = [pointer.holds for pointer in self.pointers]
        conditions += [build.between(expr, total, total) for expr, total in self.sums]
        return conditions + [condition for group in self.permutations for condition in group.conditions]

    def hold_in(self, state: RawState) -> bool:
        """Steps keep the invariants, so what was proved from them holds in all that such a state reaches."""
        return (
            all(evaluate(pointer.holds, state) for pointer in self.pointers)
            and all(evaluate(expr, state) == total for expr, total in self.sums)
            and all(state[var.index] in values for var, values in self.values.items())
            and all(
                tuple(sorted(state[cell.index] for cell in group.cells)) == group.values
                for group in self.permutations
            )
        )

    def narrow(self, region: Region | None, conditions: Sequence[Expr] = ()) -> Region | None:
        """The part of a region that meets the invariants, the problem's constraints, and `conditions`."""
        known = [*conditions, self.problem.constraints.holds, *self.conditions]
        return region and region.where(known, self.values.items())


def _keeping(cases: Sequence[Case], pointer: Pointer) -> list[Case] | None:
    """The cases, narrowed to the states where a pointer holds; None unless it holds after each."""
    narrowed, cells, value = [], set(pointer.cells), Domain.between(pointer.value, pointer.value)
    scope = variables_of([pointer.position])
    pending = list(reversed(cases))
    while pending:
        case = pending.pop()
        if cells.isdisjoint(case.after) and not any(var in case.after for var in scope):
            narrowed.append(case)
            continue
        (here,), (there,) = case.region.simplify([pointer.position]), case.next([pointer.position])
        if free := variables_of([here, there]):
            if case.region.size(free) > 4 * FEW:
                return None
            pending += case.by_value(free[0])
        elif part := case.region.where((), [(pointer.cells[here.lo], value)]):
            case = case.within(part)
            if not 0 <= there.lo < len(pointer.cells):
                return None
            cell = pointer.cells[there.lo]
            if (case.after.get(cell) or case.before(cell)) is not build.const(pointer.value):
                return None
            narrowed.append(case)
    return narrowed
