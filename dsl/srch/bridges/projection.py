"""Counting and listing where a model has `helper` variables: solutions that differ only in those are one.

This wraps any solver. It lists solutions and drops the repeats. If those come to swamp the rest, as they do
where the helpers are very free, it asks instead for one solution at a time that differs from all so far.
"""

from dataclasses import replace

from srch.bridges import Solve, derived
from srch.problem import build
from srch.problem.evaluator import Program
from srch.problem.expr import Expr
from srch.problem.outcome import Answer, Options, Outcome, Question
from srch.problem.problem import ConstraintProblem, RawPlan, RawState
from srch.system.budget import Budget
from srch.system.paths import threshold

_REPEATS = 200  # for each new solution, which cost about as much as solving afresh


class _Swamped(BaseException):
    """Ends a listing. It passes the solvers, which catch only their own errors."""


def solve(problem: ConstraintProblem, solver: Solve, options: Options, budget: Budget) -> Outcome:
    tally = _Tally(problem, options)
    try:
        listing = solver(
            problem, options._replace(question=Question.ALL, sink=tally.take, watch=tally.watch), budget
        )
    except _Swamped:
        return _one_at_a_time(solver, problem, tally, budget)
    if not tally.seen and listing.count:  # a solver that only lists
        for answer in listing.answers:
            tally.add(answer)
    return tally.applied_to(listing)


class _Tally:
    """The distinct solutions so far."""

    def __init__(self, problem: ConstraintProblem, options: Options) -> None:
        self.options = options
        self.shown = [cell for each in problem.shown for cell in each.cells]
        self.seen: set[RawState] = set()
        self.stats: dict[str, int] = {}
        self._kept = Outcome()
        self.first: RawState = ()
        self._met = 0

    def add(self, answer: Answer) -> None:
        assert not isinstance(answer, RawPlan)
        if (key := tuple([answer[cell.index] for cell in self.shown])) not in self.seen:
            self.seen.add(key)
            self.first = self.first or answer
            if self.options.question is Question.ALL or len(self.seen) == 1:
                self._kept.add(answer, self.options)

    def take(self, answer: Answer) -> None:
        self.add(answer)
        self._met += 1
        if self._met > threshold(_REPEATS, large=1) * len(self.seen):
            raise _Swamped

    def applied_to(self, outcome: Outcome) -> Outcome:
        answers = self._kept.answers or outcome.answers[:1]
        return replace(outcome, answers=answers, count=len(self.seen), listed=self._kept.listed)

    def watch(self, outcome: Outcome) -> None:
        self.stats = outcome.stats
        self.options.watch(self.applied_to(outcome))

    def unseen(self) -> Expr:
        """The condition that a solution is none of these."""
        rows = {key[0] if len(key) == 1 else key: 0 for key in self.seen}
        return build.lookup(build.table(rows, 1), self.shown) if self.shown else build.FALSE


def _one_at_a_time(solve: Solve, problem: ConstraintProblem, tally: _Tally, budget: Budget) -> Outcome:
    options = tally.options._replace(
        question=Question.ONE, sink=None, watch=Options().watch, trace=False, incumbent=None
    )
    outcome, level = Outcome(stats=dict(tally.stats)), []
    if goal := problem.objective:
        outcome.cost = outcome.bound = cost = Program([goal.expr])(tally.first)[0]
        level.append(build.between(goal.expr, cost, cost))
    while True:
        tally.watch(outcome)
        constraints = problem.constraints + derived(*level, tally.unseen())
        other = solve(replace(problem, constraints=constraints, objective=None), options, budget)
        outcome.carry_over(other, dict(outcome.stats))
        if not other.answers:
            outcome.is_exhaustive, outcome.stop = other.is_exhaustive, other.stop
            outcome.reason = other.reason if other.stop else None
            return tally.applied_to(outcome)
        tally.add(other.answers[0])
