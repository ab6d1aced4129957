"""Turns the driver's solutions into an answer to the question: branch and bound, counting and listing."""

import sys
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING

from srch.constraints.backtracking.driver import BacktrackingDriver
from srch.constraints.backtracking.inference import Inference
from srch.errors import LimitReached, OutOfMemory
from srch.native.pace import EXHAUSTED, FOUND
from srch.problem.outcome import Options, Outcome, Question
from srch.problem.problem import ConstraintProblem
from srch.system.budget import Budget
from srch.system.paths import threshold

if TYPE_CHECKING:
    from srch.system.pool import Pool

_SMALL_STEPS = 24  # quick improvements in a row, before larger ones are demanded
_QUICK = 4  # a quick improvement takes at most this many times the assignments of the first solution
_SHARED_AFTER = 5_000_000  # the work that a run does alone before it calls in other workers


class BacktrackingRun:
    """A run that can be resumed. Its `outcome` is true at every moment, since a limit may end it."""

    def __init__(
        self, inference: Inference, problem: ConstraintProblem, options: Options, budget: Budget
    ) -> None:
        self.problem = problem
        self.inference = inference
        self.options = options
        self.budget = budget
        self.outcome = Outcome(count=0 if options.counting else None)
        self.found = 0  # solutions met; each stands for several if some variables are unconstrained
        self.work = 0  # spent so far, in the units of `advance`
        self._effort = 0
        # Threads are used only to count, since the first solution found should not vary from run to run.
        counts_on_threads = (options.threads or 1) > 1 and options.question is Question.COUNT
        self._is_remote = options.remote_for(problem) is not None
        self.may_share = counts_on_threads or self._is_remote
        self._shared_stats: Counter[str] = Counter()
        self._turns = self._solve()

    def advance(self, effort: int = sys.maxsize) -> bool:
        """Search until the total work reaches `effort`, and say whether the run is over."""
        self._effort = effort
        try:
            return next(self._turns, True)
        except LimitReached as stop:
            self.outcome.stopped_by(stop)
        except (MemoryError, OSError):  # the system refused what the budget allowed
            self.outcome.stopped_by(OutOfMemory("The machine ran out of memory."))
        return True

    def _solve(self) -> Iterator[bool]:
        driver = BacktrackingDriver(self.inference, self.problem, self.options, self.budget)
        outcome, ceiling = self.outcome, driver.cost.highest
        if self.options.trace:
            outcome.trace = driver.record(self.problem)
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
        search, cost, outcome = driver.search, driver.cost, self.outcome
        best = cost.highest + 1
        descent = 0  # about how many assignments the first solution took
        while cost.floor < best:
            driver.start(best - 1)
            streak, before = 0, search.assignments
            while cost.floor < best and (yield from self._next_solution(driver)):
                best = cost.least()
                outcome.answers, outcome.cost = [driver.solution()], self.problem.sign * best
                self._update_bound(driver)
                self.options.watch(outcome)
                descent = descent or search.assignments + len(self.problem.variables)
                streak = streak + 1 if search.assignments - before <= _QUICK * descent else 0
                before = search.assignments
                gain = 1 << max(0, streak - threshold(_SMALL_STEPS, large=0))
                cost.ceiling = max(cost.floor, best - gain)
            if outcome.cost is not None:  # a pool may have improved it
                best = self.problem.sign * outcome.cost
            cost.floor = min(best, cost.ceiling + 1)
        outcome.bound = outcome.cost

    def _update_bound(self, driver: BacktrackingDriver) -> None:
        sign, floor, cost = self.problem.sign, driver.cost.floor, self.outcome.cost
        self.outcome.bound = sign * (floor if cost is None else min(floor, sign * cost))

    def _enumerate(self, driver: BacktrackingDriver, ceiling: int) -> Iterator[bool]:
        search, outcome = driver.search, self.outcome
        driver.start(ceiling)
        search.solutions, search.skips_hidden = 0, int(bool(self.problem.helpers))
        while (yield from self._next_solution(driver, counting=self.options.counting)):
            outcome.add(driver.solution(), self.options)
            if not self.options.counting:
                return
            self.options.watch(outcome)
            search.stops_at_solutions = int(self.options.question is Question.ALL)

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
            elif self.problem.objective:
                self._update_bound(driver)
            if signal in (FOUND, EXHAUSTED):
                return signal == FOUND
            self.options.watch(outcome)

    def _stats(self, driver: BacktrackingDriver) -> dict[str, int]:
        return {name: count + self._shared_stats[name] for name, count in driver.stats().items()}

    @cached_property
    def _pool(self) -> "Pool[BacktrackingDriver]":
        from srch.constraints.backtracking.sharing import pool_for

        return pool_for(self.inference, self.problem, self.options, self.budget)

    def _finish_together(self, driver: BacktrackingDriver, question: Question) -> None:
        """Hand what is left of the driver's search to a pool, and take in all that it finds."""
        from srch.constraints.backtracking.sharing import Part, results

        cost, outcome = driver.cost, self.outcome
        whole = Part(driver.search.unsearched(), cost.ceiling, question, self._pool.task_seconds)
        with closing(results(self._pool, whole)) as parts:
            for part in parts:
                self._shared_stats.update(part.stats)
                outcome.stats = self._stats(driver)
                if question is not Question.ONE:
                    self.found += part.found
                    outcome.count = self.found * driver.model.multiplicity
                    for solution in part.solutions:
                        if question is Question.ALL or not outcome.listed:
                            outcome.add(solution, self.options)
                elif part.solutions and part.ceiling < cost.ceiling:
                    outcome.answers, cost.ceiling = [*part.solutions], part.ceiling
                    if self.problem.objective:
                        outcome.cost = self.problem.sign * (part.ceiling + 1)
                    if not self.problem.objective or part.ceiling < cost.floor:
                        return
                self.options.watch(outcome)
