"""`auto` for constraint models: the built-in solver for as long as that promises to pay, then CP-SAT.

The built-in solver starts at once and enumerates far faster. CP-SAT learns from dead ends and bounds costs
far better. Effort is counted in the built-in solver's work, so the choice is the same on every run.
"""

import math
import sys
from collections.abc import Callable
from dataclasses import replace

from srch.constraints import backtracking
from srch.constraints.backtracking.run import BacktrackingRun
from srch.problem import build
from srch.problem.globals.tours import Tour
from srch.problem.outcome import Answer, Options, Outcome, Question, Status
from srch.problem.problem import Condition, ConstraintProblem, Objective
from srch.system.budget import Budget

_EFFORT = 30_000_000  # about what it costs to start CP-SAT
_EFFORT_FOR_A_VARIABLE = 200_000  # so that a large model can be assigned once through
_EFFORT_FOR_A_SOLUTION = 1_000_000  # while solutions come this often, CP-SAT would count no faster
_ARGUING_FOR_A_VARIABLE = 100  # in the units of `Effort`: about 25 arcs
_MOST_REMEMBERED = 10_000  # solutions handed to a sink; after more, the solver is not changed
_MOST_BITS = 60  # of choice, for branch and bound to stand a chance
_BITS_OF_A_RANGE = 5  # bounds narrow a wide variable about as fast as a small one


def solve(problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    if options.remote_for(problem) and _splits_well(problem, options):
        return replace(backtracking.solve(problem, "ac3", options, budget), solver="ac3")
    if problem.objective and options.counting:
        return _count_optima(problem, problem.objective, options, budget)
    if _has_tour(problem) and not options.trace and (obstacle := _tour_obstacle(problem, budget)):
        return Outcome(count=0 if options.counting else None, is_exhaustive=True, reason=obstacle)
    return _ac3_then_cpsat(problem, options, budget)


def _ac3_then_cpsat(problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    once = _Once(options.sink) if options.sink else None
    options = options._replace(sink=once)
    run = BacktrackingRun(problem, "ac3", options, budget)
    run.outcome.solver = "ac3"
    if (not problem.objective or _is_small(problem)) and _settles(run):
        return run.outcome

    from srch.constraints import cpsat

    if once:
        once.most = sys.maxsize
    outcome = cpsat.solve(problem, options, budget)
    outcome.solver = "cpsat"
    if outcome.stop is None:
        return outcome
    # If CP-SAT gave up for a reason of its own, such as wide numbers, the built-in solver may still tell.
    run.advance()
    return max(outcome, run.outcome, key=lambda each: _merit(problem, each))


class _Once:
    """A sink that passes over what an earlier solver gave it."""

    def __init__(self, sink: Callable[[Answer], None]) -> None:
        self.sink = sink
        self.most = _MOST_REMEMBERED
        self.seen: set[Answer] = set()

    def __call__(self, answer: Answer) -> None:
        if answer not in self.seen:
            if len(self.seen) < self.most:
                self.seen.add(answer)
            self.sink(answer)


def _has_tour(problem: ConstraintProblem) -> bool:
    return any(isinstance(each.expr, Tour) for each in problem.constraints)


def _tour_obstacle(problem: ConstraintProblem, budget: Budget) -> str | None:
    """A counting argument refutes at once some tours of a sparse graph that no search would finish."""
    from srch.analysis.effort import Effort
    from srch.analysis.obstacles import find_obstacle

    effort = Effort(_ARGUING_FOR_A_VARIABLE * len(problem.variables), budget.check)
    return find_obstacle(problem, [each.expr for each in problem.constraints], effort, (Tour,))


def _splits_well(problem: ConstraintProblem, options: Options) -> bool:
    """Many machines make up for plain backtracking where it must visit everything, or stands a chance."""
    if _has_tour(problem) and not _is_small(problem):
        return False  # an argument may settle at once what no search would
    return _is_small(problem) if problem.objective else options.counting


def _is_small(problem: ConstraintProblem) -> bool:
    return sum(min(math.log2(var.domain.size), _BITS_OF_A_RANGE) for var in problem.variables) <= _MOST_BITS


def _settles(run: BacktrackingRun) -> bool:
    """Run the built-in solver for as long as it earns more effort. Says whether the run is over."""
    effort = _EFFORT + _EFFORT_FOR_A_VARIABLE * len(run.problem.variables)
    while not run.advance(effort):
        is_committed = run.options.sink and run.found > _MOST_REMEMBERED
        if run.found * _EFFORT_FOR_A_SOLUTION < effort and not is_committed:
            return False
        effort = sys.maxsize if run.may_share else 2 * effort
    return True


def _count_optima(problem: ConstraintProblem, goal: Objective, options: Options, budget: Budget) -> Outcome:
    """Finding the optimum and counting its solutions may each suit another solver."""

    def watch_best(best: Outcome) -> None:
        options.watch(replace(best, count=0))

    best = solve(problem, options._replace(question=Question.ONE, sink=None, watch=watch_best), budget)
    if best.status is not Status.OPTIMAL or best.cost is None:
        return replace(best, count=0)
    optimal = Condition(build.between(goal.expr, best.cost, best.cost), goal.span)

    def as_optima(tied: Outcome) -> Outcome:
        return replace(tied, answers=tied.answers or best.answers, cost=best.cost, bound=best.cost)

    level = replace(problem, constraints=(*problem.constraints, optimal), objective=None)
    return as_optima(
        solve(level, options._replace(watch=lambda tied: options.watch(as_optima(tied))), budget)
    )


def _merit(problem: ConstraintProblem, outcome: Outcome) -> tuple[bool, bool, int, int]:
    gain = -problem.sign * (outcome.cost or 0)
    return outcome.stop is None, bool(outcome.answers), gain, outcome.count or 0
