"""From a problem to its factors, and from their tables to an expression over the problem's variables."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from srch.analysis.effort import Effort, GaveUp
from srch.analysis.finite_domain import EFFORT, FiniteDomainTask
from srch.analysis.patterns.factors import (
    WIDEST,
    FactoredSystem,
    is_narrow,
    with_exclusion,
)
from srch.analysis.patterns.selection import Pattern, Selector, Sums
from srch.analysis.patterns.tables import DistanceTables
from srch.analysis.patterns.tokens import of_tokens
from srch.analysis.patterns.variables import of_task
from srch.native import Array
from srch.problem import build
from srch.problem.expr import Block, Expr, Var, variables_of
from srch.problem.initial import some_initial_states
from srch.problem.problem import DEAD_END, Estimate, PlanningProblem, RawState
from srch.system.budget import Budget

_MOST_OPERATORS = 5000
_MOST_STARTS = 256  # from which invariants are proved
_MOST_WORK = 400_000  # roughly the moves of factors that are looked at
_MOST_ARRAYS = 4  # that are tried as rearrangements


class Databases:
    """The pattern databases of one problem, at any size."""

    def __init__(self, problem: PlanningProblem, budget: Budget, threads: int = 1) -> None:
        self.problem = problem
        self.system = _factored(problem, budget.check)
        self.tables = DistanceTables(self.system, budget, threads)

    @cached_property
    def selector(self) -> Selector:
        return Selector(self.system, self.tables.budget.check)

    @property
    def shares_steps(self) -> bool:
        """Whether some steps serve several goals, so that much depends on how their costs are shared out."""
        return not self.system.exclusive and len(self.selector.wanted) > 1 and not self.selector.is_additive

    def select(self, limit: int) -> Sums:
        """Patterns of at most `limit` abstract states each; none if the problem has no useful ones."""
        return self.selector.select(limit)

    def estimate(self, sums: Sums) -> Estimate | None:
        """Build the tables. There is no estimate if steps have too many ways to be undone."""
        patterns = [pattern for added in sums for pattern in added]
        try:
            tables = dict(zip(patterns, self.tables.get(patterns), strict=True))
        except GaveUp:
            return None
        read = {pattern: self._read(pattern, table) for pattern, table in tables.items()}
        distance = build.maximum(build.total(read[pattern][0] for pattern in added) for added in sums)
        is_dead = build.any_of(dead for _, dead in read.values())
        expr = build.if_else(is_dead, build.const(DEAD_END), build.scale(distance, self.tables.unit))
        return Estimate("patterns", False, expr, (), self.problem.goal.conditions[0].span, is_derived=True)

    def _read(self, pattern: Pattern, table: Array) -> tuple[Expr, Expr]:
        """A state's distance in a table, and whether it is a dead end."""
        dead = (1 << 8 * table.itemsize) - 1
        if not self.selector.follows_copies(pattern.factors):
            distance = build.read(Block(table, 0, dead), self._index(pattern))
            return distance, build.between(distance, dead, dead)
        cells, token, _ = self.system.factors[pattern.factors[-1]]
        held = [(table[at], build.equal(cell, build.const(token or 0))) for at, cell in enumerate(cells)]
        terms = [build.scale(here, steps) for steps, here in held if steps != dead]
        distance = build.total(terms) if pattern.payers else build.maximum([build.ZERO, *terms])
        return distance, build.any_of(here for steps, here in held if steps == dead)

    def _index(self, pattern: Pattern) -> Expr:
        """A sum with one term for each variable, which a searcher can update step by step."""
        parts: dict[Var, dict[int, int]] = {}
        stride = 1
        for at in pattern.factors[pattern.hidden :]:
            factor = self.system.factors[at]
            for place, cell in enumerate(factor.cells):
                rows = parts.setdefault(cell, dict.fromkeys(cell.domain, 0))
                if factor.token is None:
                    rows.update({value: rank * stride for rank, value in enumerate(cell.domain)})
                elif factor.token in rows:
                    rows[factor.token] = place * stride
            stride *= factor.size
        return build.total(build.tabulated(cell, rows) for cell, rows in parts.items())


def _factored(problem: PlanningProblem, check: Callable[[], None]) -> FactoredSystem:
    """A system of tokens if an array of the goal is only rearranged, else of variables. It may be empty."""
    wanted = variables_of([problem.goal.holds])
    if len(problem.operators) <= _MOST_OPERATORS and any(map(is_narrow, wanted)):
        starts, are_all = some_initial_states(problem, _MOST_STARTS, _MOST_WORK, check)
        starts = starts if are_all else []  # induction needs every one
        for cells in _arrays(problem, wanted)[:_MOST_ARRAYS] if starts else ():
            with suppress(GaveUp):
                if system := of_tokens(_task(problem, check), cells, starts, Effort(_MOST_WORK, check)):
                    return _possible(system)
        with suppress(GaveUp):
            return _by_variables(_task(problem, check), starts, Effort(_MOST_WORK, check))
    return FactoredSystem([], [], [])


def _task(problem: PlanningProblem, check: Callable[[], None]) -> FiniteDomainTask:
    return FiniteDomainTask(problem, Effort(EFFORT, check), WIDEST)


def _arrays(problem: PlanningProblem, wanted: list[Var]) -> list[tuple[Var, ...]]:
    arrays = [each.cells for each in problem.declarations if not set(each.cells).isdisjoint(wanted)]
    return [cells for cells in arrays if 1 < len(cells) <= WIDEST and all(map(is_narrow, cells))]


def _by_variables(task: FiniteDomainTask, starts: list[RawState], effort: Effort) -> FactoredSystem:
    system = of_task(task)
    with suppress(GaveUp):
        system = with_exclusion(system, task.problem, starts, effort)
    return _possible(system)


def _possible(system: FactoredSystem) -> FactoredSystem:
    """Without the labels that some factor can never follow."""
    return system._replace(labels=[label for label in system.labels if all(label.moves.values())])
