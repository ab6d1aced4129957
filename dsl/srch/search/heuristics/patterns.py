"""Pattern databases. Larger tables are built once the search has run as long as building them takes."""

from collections.abc import Iterator
from functools import partial
from math import isqrt, log

from srch.analysis.patterns.estimates import Databases
from srch.analysis.patterns.selection import Sums
from srch.errors import InternalError, LimitReached
from srch.problem import build
from srch.problem.families import uniform_cost
from srch.problem.problem import DEAD_END, Estimate, PlanningProblem
from srch.search.heuristics.derivation import Derivation
from srch.search.heuristics.heuristic import Formula, Heuristic
from srch.system.budget import Budget
from srch.system.paths import threshold

# Sizes are the abstract states of one pattern.
_SIZES = (1 << 12, 1 << 16, 1 << 20, 1 << 24, 1 << 28)
_MODEST = 1 << 24  # tables up to this size are built in about a second, and larger ones in many
_STATES_PER_UNIT = 4  # that are built in the time of one unit of a search's work
_DISCOUNT = 16  # on modest tables, since little is lost if they do not help, and the cache keeps them
_SHORTEST_LIFE = 300  # work, which Python does sooner than anything can be compiled


class PatternDatabases(Formula):
    """The tables of one size."""

    def __init__(self, derivation: Derivation, formula: Estimate, selections: Iterator[Sums]) -> None:
        super().__init__(derivation.compiled, formula)
        self._derivation = derivation
        self._selections = selections
        self._larger = next(selections, [])
        if self._larger:
            self.work_before_upgrade = max(threshold(_SHORTEST_LIFE, derived=2), self._price_of_larger())

    def stronger(self) -> Heuristic:
        if formula := _built(self._derivation, self._larger):
            return PatternDatabases(self._derivation, formula, self._selections)
        return Formula(self._derivation.compiled, self.formula)

    def _price_of_larger(self) -> int:
        """The work to do before building the next tables: none, if they are modest and the goal is far."""
        system = self._derivation.databases.system
        sizes = [system.states(pattern.factors) for added in self._larger for pattern in added]
        if max(sizes) <= _MODEST and self._goal_lies_beyond(sum(sizes)):
            return 0
        return sum(size // _DISCOUNT if size <= _MODEST else size for size in sizes) // _STATES_PER_UNIT

    def _goal_lies_beyond(self, states: int) -> bool:
        """Whether so many states are nearer the start than any goal. Only a tree's sample can tell."""
        derivation = self._derivation
        if not derivation.is_tree_like:
            return False
        steps = derivation.at_start(self.formula) / (uniform_cost(derivation.problem.operators) or 1)
        return steps * log(len(derivation.sample.states)) > derivation.sample.depth * log(states)


def pattern_databases(derivation: Derivation) -> Heuristic | None:
    selections = _selections(derivation)
    formula = _built(derivation, next(selections, []))
    return PatternDatabases(derivation, formula, selections) if formula else None


def _selections(derivation: Derivation) -> Iterator[Sums]:
    """Ever larger patterns. The first have as many states as the run has expanded already.

    Each new size means compiling and searching afresh. So the modest ones that would follow less than half
    of the problem, which is the square root of its states, are skipped.
    """
    smallest, *_ = sizes = threshold(_SIZES, derived=(6, 40, 1000))
    first = max(size for size in sizes if size <= max(smallest, derivation.expanded))
    worthwhile = max(first + 1, min(isqrt(derivation.states), _MODEST))
    last = None
    for size in first, *(size for size in sizes if size >= worthwhile):
        if (sums := derivation.patterns(size)) and sums != last:
            yield (last := sums)


def _built(derivation: Derivation, sums: Sums) -> Estimate | None:
    """The tables' estimate, or a proved heuristic's where that is higher. None if they cannot be built."""
    try:
        estimate = derivation.databases.estimate(sums) if sums else None
    except (LimitReached, MemoryError, OSError):
        estimate = None
    derivation.budget.check()  # a lack of memory ends only the growth, but a lack of time ends the run
    if not estimate:
        return None
    floor = derivation.floor
    recipe = partial(_rebuilt, sums, floor.name if floor else None)
    return _with_floor(estimate, floor)._replace(recipe=recipe)


def _with_floor(estimate: Estimate, floor: Estimate | None) -> Estimate:
    if not floor:
        return estimate
    both = build.maximum((estimate.expr, build.clamp(floor.expr, 0, DEAD_END - 1)))
    return estimate._replace(expr=both, faults=floor.faults)


def _rebuilt(sums: Sums, floor: str | None, problem: PlanningProblem, budget: Budget) -> Estimate:
    """The same estimate on another machine, which builds or loads the tables for itself."""
    if not (estimate := Databases(problem, budget).estimate(sums)):
        raise InternalError("A worker cannot build the pattern databases.")
    return _with_floor(estimate, next((each for each in problem.estimates if each.name == floor), None))
