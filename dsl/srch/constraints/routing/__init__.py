"""The adapter for PyVRP, which finds short routes quickly but proves nothing.

    conditions ─▶ network ─▶ dimensions ─▶ fleet ─▶ instance ─▶ child ─▶ routes ─▶ completion ─▶ a solution

`network` reads what the model says of each arc. `dimensions` finds the loads and times in that, and `fleet`
the depots and vans. PyVRP gets only those, so `completion` checks its routes against all that the model says.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import cast

from srch.constraints.adapter import Unfit
from srch.constraints.routing.completion import completed
from srch.constraints.routing.fleet import Fleet, fleet_of
from srch.constraints.routing.instance import request_for
from srch.constraints.routing.request import Order, Report, Route
from srch.errors import LimitReached, Stop
from srch.problem import build
from srch.problem.expr import Expr, conjuncts
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import ConstraintProblem, RawState
from srch.system.budget import Budget
from srch.system.child import borrowed
from srch.system.paths import threshold
from srch.system.worker import WorkerProcess

_PATIENCE = 1000  # iterations without a better answer
_PATIENCE_A_PAIR = 2  # and so many more for each pair of stops, unless CP-SAT is good at the problem too
_CHECKING_SHARE = 0.2  # of the time; a better answer that comes sooner waits, and may be replaced meanwhile
_STOPPING_SECONDS = 0.3


def solve(problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    """On its own, PyVRP uses all the time that it is given."""
    try:
        fleet = recognized(problem, budget)
    except LimitReached as limit:
        return Outcome().stopped_by(limit)
    if fleet is None:
        cause = "`pyvrp` takes only routing: a `circuit`, `path` or `routes` that must hold, over an array."
        return Outcome().stopped_by(Unfit(cause, "Use `auto`."))
    has_time = budget.seconds is not None and not options.shares_time and problem.objective is not None
    return Routing(problem, fleet, options, budget).solve(is_patient=threshold(has_time, impatient=False))


def recognized(problem: ConstraintProblem, budget: Budget) -> Fleet | None:
    conditions = conjuncts(each.expr for each in problem.constraints)
    return fleet_of(conditions, problem.objective.expr if problem.objective else build.ZERO, budget.check)


def overload(conditions: Iterable[Expr], check: Callable[[], None]) -> str | None:
    """Why the conditions cannot all hold, if they make a routing problem whose vans are too few."""
    fleet = fleet_of(conjuncts(conditions), build.ZERO, check)
    return fleet.overload() if fleet else None


class Routing:
    """One run of PyVRP. `outcome` is true at every moment, since the budget may end the run at any."""

    def __init__(self, problem: ConstraintProblem, fleet: Fleet, options: Options, budget: Budget) -> None:
        self.problem, self.fleet, self.options, self.budget = problem, fleet, options, budget
        self.outcome = Outcome(stats={"iterations": 0})
        self.best: Sequence[Route] = ()  # by PyVRP's lights
        self.is_rejected = False  # whether the model rejects those routes
        self._is_unchecked = False
        self._next_check = 0.0

    def solve(self, is_patient: bool = False) -> Outcome:
        """Search until PyVRP ceases to improve or, if it `is_patient`, until a limit is reached."""
        outcome = self.outcome
        if not find_spec("pyvrp"):
            return outcome.stopped_by(Unfit("PyVRP is not installed; it has no wheels for Intel Macs."))
        if self.options.trace:
            from srch.problem.trace import solutions_only

            outcome.trace = solutions_only(self.problem, "pyvrp")
        try:
            with borrowed("srch.constraints.routing.child:serve", self.budget) as child:
                try:
                    self._start(child, is_patient)
                except Unfit as refusal:
                    return outcome.stopped_by(refusal)
                self._follow(child)
        except LimitReached as limit:
            return outcome.stopped_by(limit)
        if not outcome.answers:
            outcome.reason = "PyVRP found no routes that meet all the constraints."
        return outcome

    def _start(self, child: WorkerProcess, is_patient: bool) -> None:
        fleet, goal = self.fleet, self.problem.objective
        request = request_for(fleet, build.scale(goal.expr, self.problem.sign) if goal else build.ZERO)
        hint = self.options.hint or [None] * len(self.problem.variables)
        hinted = [arc for arc, (var, at) in fleet.network.chosen_by.items() if hint[var.index] == at]
        pairs = 0 if fleet.is_plain else len(fleet.stops) ** 2
        patience = None if is_patient else _PATIENCE + _PATIENCE_A_PAIR * pairs
        start = fleet.routes([arc for arc in hinted if arc[0] or not fleet.network.has_depot])
        child.send(request._replace(seed=self.options.seed, start=start, patience=patience))
        if start:
            self._offer(start)

    def _follow(self, child: WorkerProcess) -> None:
        try:
            while True:
                is_done = self.outcome.answers and not self.problem.objective
                child.send(Order.STOP if is_done else Order.REPORT)
                if self._take(child.receive()):
                    return
        except LimitReached as limit:
            if limit.stop is not Stop.CRASH:
                with suppress(LimitReached), self.budget.grace(_STOPPING_SECONDS):
                    self._check_best()
            raise

    def _take(self, report: Report) -> bool:
        """Act on a report, and say whether it is the last."""
        self.outcome.stats["iterations"] = report.iterations
        if report.best:
            self.best, self._is_unchecked = report.best, True
        if report.finished or time.monotonic() >= self._next_check:
            began = time.monotonic()
            self._check_best()
            if self.is_rejected and report.recent:
                self._offer(report.recent)
            self._next_check = began + (time.monotonic() - began) / (self.is_rejected or _CHECKING_SHARE)
        self.options.watch(self.outcome)
        return report.finished

    def _check_best(self) -> None:
        if self._is_unchecked:
            self.is_rejected, self._is_unchecked = not self._offer(self.best), False

    def _offer(self, routes: Sequence[Route]) -> bool:
        """Keep the solution that has these routes, if it is the best so far. Says whether there is one."""
        outcome, sign = self.outcome, self.problem.sign
        if (found := completed(self.problem, self.fleet, routes, self.budget)) is None:
            return False
        solution, cost = found
        if not outcome.answers or sign * (cost or 0) < sign * (outcome.cost or 0):
            outcome.answers, outcome.cost = [solution], cost
            if outcome.trace:
                outcome.trace.add_answers(outcome.answers, cost)
        return True

    def hint(self) -> Sequence[int | None] | None:
        """Where another solver may start: the best solution, or else routes that break a side constraint."""
        if self.outcome.answers:
            return cast(RawState, self.outcome.answers[0])
        values = self.fleet.network.values(self.fleet.arcs(self.best)) if self.best else None
        return [values.get(var) for var in self.problem.variables] if values else self.options.hint
