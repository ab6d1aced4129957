"""Turns the driver's solutions into an answer to the question: branch and bound, counting and listing."""

import sys
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING

from srch.constraints.backtracking.driver import BacktrackingDriver
from srch.constraints.backtracking.search import EXHAUSTED, FOUND
from srch.errors import LimitReached, OutOfMemory
from srch.problem.outcome import Options, Outcome, Question
from srch.problem.problem import ConstraintProblem, State
from srch.system.budget import Budget
from srch.system.paths import threshold

if TYPE_CHECKING:
    from srch.system.crew import Crew

_SMALL_STEPS = 24  # improvements, each on the heels of the last, before larger ones are demanded
_ON_THE_HEELS = 4  # at most this many times the assignments that the first solution took
_SHARED_AFTER = 5_000_000  # work done alone, before a run whose effort is not limited calls in a crew


class BacktrackingRun:
    """Keeps `outcome` true at every moment, since the budget or the caller may end the run at any."""

    def __init__(self, problem: ConstraintProblem, algorithm: str, options: Options, budget: Budget) -> None:
        """`algorithm` is "backtrack" or "ac3"."""
        self.problem = problem
        self.algorithm = algorithm
        self.options = options
        self.budget = budget
        self.outcome = Outcome(count=0 if options.counting else None)
        self.found = 0  # solutions enumerated; each may stand for several
        self.work = 0  # spent so far, in the units of `advance`
        self._effort = 0
        # Threads only count, since which solution comes first should not vary.
        counts_on_threads = (options.threads or 1) > 1 and options.question is Question.COUNT
        self._is_remote = options.remote_for(problem) is not None
        self.may_share = counts_on_threads or self._is_remote
        self._arc_consistent = algorithm == "ac3"
        self._shared_stats: Counter[str] = Counter()
        self._turns = self._solve()

    def advance(self, effort: int = sys.maxsize) -> bool:
        """Work until `effort` is spent in all, at the same point on every run. Says whether it is over."""
        self._effort = effort
        try:
            return next(self._turns, True)
        except LimitReached as stop:
            self.outcome.stopped_by(stop)
        except (MemoryError, OSError):  # the system refused what the budget allowed
            self.outcome.stopped_by(OutOfMemory("The machine ran out of memory."))
        return True

    def _solve(self) -> Iterator[bool]:
        driver = BacktrackingDriver(self.problem, self._arc_consistent, self.options, self.budget)
        outcome, ceiling = self.outcome, driver.highest_cost
        if self.options.trace:
            outcome.trace = driver.record(self.algorithm, self.problem)
        if self.problem.objective:
            yield from self._optimize(driver)
        if outcome.cost is not None:
            ceiling = self.problem.sign * outcome.cost
        if not self.problem.objective or (outcome.answers and self.options.counting):
            yield from self._enumerate(driver, ceiling)
        outcome.is_exhaustive = self.options.counting or not outcome.answers

    def _optimize(self, driver: BacktrackingDriver) -> Iterator[bool]:
        """Branch and bound, on the minimized cost: no solution costs less than `floor`, and one costs `best`.

        A long streak of quick improvements may be creeping down a wide range, so the gain that is demanded
        then doubles each time. If that demand fails, the search starts again on the costs that it skipped.
        """
        search, outcome = driver.search, self.outcome
        floor = search.floor = driver.store.lo(search.cost)
        best = driver.highest_cost + 1
        descent = 0  # the assignments that one solution takes, judged by the first
        while floor < best:
            driver.start(best - 1)
            streak, before = 0, search.assignments
            while floor < best and (yield from self._next_solution(driver)):
                best, floor = driver.store.lo(search.cost), max(floor, search.floor)
                outcome.answers, outcome.cost = [driver.solution()], self.problem.sign * best
                outcome.bound = self.problem.sign * min(floor, best)
                descent = descent or search.assignments + len(self.problem.variables)
                streak = streak + 1 if search.assignments - before <= _ON_THE_HEELS * descent else 0
                before = search.assignments
                search.ceiling = max(floor, best - (1 << max(0, streak - _SMALL_STEPS)))
            if outcome.cost is not None:  # a crew may have improved it
                best = self.problem.sign * outcome.cost
            floor = min(best, search.ceiling + 1)
            outcome.bound = self.problem.sign * floor if outcome.answers else None

    def _enumerate(self, driver: BacktrackingDriver, ceiling: int) -> Iterator[bool]:
        search, outcome = driver.search, self.outcome
        driver.start(ceiling)
        search.solutions = 0
        while (yield from self._next_solution(driver, counting=self.options.counting)):
            if search.solutions == 1:
                outcome.answers = []  # an optimum found before comes again
            outcome.add(driver.solution(), self.options)
            if not self.options.counting:
                return
            search.reporting = int(self.options.question is Question.ALL)

    def _next_solution(
        self, driver: BacktrackingDriver, counting: bool = False
    ) -> Generator[bool, None, bool]:
        """Search on, and return whether a solution was found. Yields whenever the effort is spent."""
        outcome = self.outcome
        while True:
            while driver.store.work >= self._effort:
                yield False
            is_due = self._effort == sys.maxsize and driver.store.work >= threshold(_SHARED_AFTER, split=0)
            if is_due and self.may_share and (counting or self._is_remote):
                self._finish_together(driver, self.options.question if counting else Question.ONE)
                return False
            signal = driver.advance(self._effort - driver.store.work)
            outcome.stats, self.work = self._stats(driver), driver.store.work
            if counting:
                self.found = driver.search.solutions
                outcome.count = self.found * driver.model.multiplicity
            if signal in (FOUND, EXHAUSTED):
                return signal == FOUND
            self.options.watch(outcome)

    def _stats(self, driver: BacktrackingDriver) -> dict[str, int]:
        return {name: count + self._shared_stats[name] for name, count in driver.stats().items()}

    @cached_property
    def _crew(self) -> "Crew[BacktrackingDriver]":
        from srch.constraints.backtracking.sharing import crew_for

        return crew_for(self.problem, self._arc_consistent, self.options, self.budget)

    def _finish_together(self, driver: BacktrackingDriver, question: Question) -> None:
        """Hand what is left of the driver's search to a crew, and take in all that it finds."""
        from srch.constraints.backtracking.sharing import Part, tallies

        search, outcome = driver.search, self.outcome
        whole = Part(search.untried(), search.ceiling, question, self._crew.turn)
        with closing(tallies(self._crew, whole)) as parts:
            for part in parts:
                self._shared_stats.update(part.stats)
                outcome.stats = self._stats(driver)
                if question is not Question.ONE:
                    self._take(part.solutions, part.found, driver.model.multiplicity)
                elif part.solutions and part.ceiling < search.ceiling:
                    outcome.answers, search.ceiling = [*part.solutions], part.ceiling
                    if self.problem.objective:
                        outcome.cost = self.problem.sign * (part.ceiling + 1)
                    if not self.problem.objective or part.ceiling < search.floor:
                        return
                self.options.watch(outcome)

    def _take(self, solutions: list[State], found: int, multiplicity: int) -> None:
        """Add a part of a count or a list."""
        outcome, is_first = self.outcome, not self.found
        if is_first and solutions:
            outcome.answers = []  # an optimum found before comes again
        if self.options.question is Question.COUNT:
            outcome.answers = outcome.answers or [*solutions]
            self.found += found
            outcome.count = self.found * multiplicity
            return
        for solution in solutions:
            self.found += 1
            outcome.count = self.found
            outcome.add(solution, self.options)
