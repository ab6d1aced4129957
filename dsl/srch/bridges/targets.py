"""The objective of a plan as a series of ordinary planning problems, each with a target added to its goal.

A target asks for a better value than the best plan has. Targets rise ever faster while they are met, and a
value is proved best when the least improvement on it is unsolvable. The solver's last plan is then a cheapest
one of that value, if it is a cheapest one for its own target.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import cast

from srch.analysis.rewards.ceilings import ceilings, convert, is_worth_thoroughness
from srch.bridges import Solve, derived
from srch.errors import LimitReached, Stop
from srch.problem import build
from srch.problem.evaluator import Evaluator
from srch.problem.expr import Expr
from srch.problem.outcome import Incumbent, Options, Outcome, Question, Status
from srch.problem.problem import PlanningProblem, RawPlan, Requirement
from srch.system.budget import Budget
from srch.system.child import keeping_children

Optimizer = Callable[[PlanningProblem, Options, Budget], Outcome | None]  # None if it cannot serve

_NO_PROOF = "The solver found no better plan, but cannot prove that there is none."


def solve(
    problem: PlanningProblem,
    solver: Solve,
    options: Options,
    budget: Budget,
    optimizer: Optimizer | None = None,
) -> Outcome:
    """An `optimizer` takes the objective itself, and leaves the `solver` the counting or the total."""
    run = _Targets(problem, solver, options, budget)
    try:
        with keeping_children():
            if best := optimizer and optimizer(problem, run.one._replace(watch=run.watch_optimizer), budget):
                run.outcome = best
                run.outcome.count = 0 if options.counting else None
                if (
                    not options.counting
                    and not run.outcome.stop
                    and run.outcome.status is Status.SOLVED
                    and run.is_proved
                ):
                    run.cheapen()
            else:
                run.optimize()
            if options.counting and run.outcome.answers:
                run.count()
    except LimitReached as limit:
        run.outcome.stopped_by(limit)
    return run.outcome


class _Targets:
    def __init__(self, problem: PlanningProblem, solver: Solve, options: Options, budget: Budget) -> None:
        self.problem, self.solver, self.options, self.budget = problem, solver, options, budget
        self.one = options._replace(question=Question.ONE, sink=None, memo=None, gap=None)
        self.evaluator = Evaluator(problem)
        self.outcome = Outcome(count=0 if options.counting else None)
        self.proved: list[int] = []  # the optima of the first ranks
        self.found = Outcome()  # of the problem that gave the best plan
        self._ceilings = cache(partial(ceilings, problem, budget.check))

    @property
    def values(self) -> list[int]:
        """Of the ranks, in the best plan."""
        return self.problem.unpacked(cast(int, self.outcome.cost))[:-1]

    @property
    def is_proved(self) -> bool:
        """Whether no plan has better values."""
        return (
            self.outcome.bound is not None and self.problem.unpacked(self.outcome.bound)[:-1] == self.values
        )

    def watch_optimizer(self, outcome: Outcome) -> None:
        self.options.watch(replace(outcome, count=self.outcome.count))

    def optimize(self) -> None:
        outcome = self.outcome
        if not (first := self._attempt([])).answers:
            outcome.is_exhaustive, outcome.stop, outcome.reason = (
                first.is_exhaustive,
                first.stop,
                first.reason,
            )
            return
        for at in range(len(self.problem.ranks)):
            self._improve(at)
        if len(self.proved) == len(self.problem.ranks):
            self._conclude()

    def cheapen(self) -> None:
        """Find the cheapest steps to the values of the best plan, which are proved."""
        outcome = self.outcome
        *self.proved, total = self.problem.unpacked(cast(int, outcome.cost))
        self._attempt(self.proved, Incumbent(outcome.answers[0], total))
        self._conclude()

    def _conclude(self) -> None:
        """The values are proved, so what the solver proved of its last plan holds for the total."""
        outcome, found = self.outcome, self.found
        outcome.bound = self.problem.packed([*self.proved, found.bound or 0])
        outcome.optimal_if, outcome.is_heuristic_proved = found.optimal_if, found.is_heuristic_proved
        if outcome.status is not Status.OPTIMAL:
            outcome.stop, outcome.reason = found.stop, found.reason
            if not outcome.optimal_if and not outcome.stop:
                outcome.reason = "The value is proved best, but cheaper steps may reach it."

    def _improve(self, at: int) -> None:
        rank, outcome = self.problem.ranks[at], self.outcome
        limit = rank.expr.hi if rank.maximize else rank.expr.lo  # it is proved that no value is better
        stride, growth = 1, 2
        while room := abs(limit - self.values[at]):
            self._prove(at, limit)
            stride = min(stride, (room + 1) // 2)
            target = self.values[at] - rank.sign * stride
            part = self._attempt([*self.values[:at], target])
            if part.answers:
                stride *= growth
            elif part.status is Status.UNSOLVABLE:
                limit, stride = target + rank.sign, 1
            elif stride > 1:  # a solver that cannot refute a target may take long to give up, so aim low
                stride = growth = 1
            else:
                outcome.stop = outcome.stop or part.stop
                is_blind = part.stop in (None, Stop.EFFORT)  # its own words would deny that there is a plan
                outcome.reason = outcome.reason or (_NO_PROOF if is_blind else part.reason)
                return
        self._prove(at, limit)
        if at == len(self.proved):
            self.proved.append(limit)

    def _prove(self, at: int, limit: int) -> None:
        if at == len(self.proved):
            self.outcome.bound = self.problem.packed([*self.proved, limit])
        self.options.watch(self.outcome)

    def _attempt(self, targets: Sequence[int], incumbent: Incumbent | None = None) -> Outcome:
        """Look for a plan whose first ranks are no worse than these values."""
        outcome, earlier = self.outcome, dict(self.outcome.stats)

        def watch(part: Outcome) -> None:
            outcome.carry_over(part, earlier)
            self.options.watch(outcome)

        self.budget.check()
        part = self.solver(
            self._posed(targets), self.one._replace(watch=watch, incumbent=incumbent), self.budget
        )
        if part.answers:
            self.found, plan = part, cast(RawPlan, part.answers[0])
            outcome.answers, outcome.cost = [plan], self.evaluator.cost(*self.evaluator.replay(plan))
        if part.answers or not outcome.answers:
            outcome.trace = part.trace
        watch(part)
        if part.stop:
            self.budget.check()
        return part

    def _posed(self, targets: Sequence[int]) -> PlanningProblem:
        """The targets join the goal. No state of a plan may have a ceiling below them."""
        problem, pairs = self.problem, [*zip(self.problem.ranks, targets, strict=False)]
        met = [rank.no_worse_than(target) for rank, target in pairs]
        is_thorough = is_worth_thoroughness(self.outcome.stats.get("expanded", 0))
        in_reach = [
            build.at_most(build.const(convert(rank, target)), self._ceilings(is_thorough)[at])
            for at, (rank, target) in enumerate(pairs)
        ]
        return replace(
            problem,
            objective=None,
            goal=_joined(problem.goal, met),
            constraints=_joined(problem.constraints, in_reach),
        )

    def count(self) -> None:
        """Count or list the cheapest plans that reach the best values."""
        problem, outcome, earlier, values = self.problem, self.outcome, dict(self.outcome.stats), self.values
        if not self.is_proved:
            raise outcome.limit()

        def take(part: Outcome) -> None:
            outcome.carry_over(part, earlier)
            if part.answers and part.cost is not None:
                outcome.answers, outcome.cost = part.answers, problem.packed([*values, part.cost])
                outcome.bound = problem.packed([*values, part.bound or 0])
                outcome.count, outcome.is_exhaustive = part.count, part.is_exhaustive
            outcome.stop, outcome.reason, outcome.optimal_if = part.stop, part.reason, None
            self.options.watch(outcome)

        options = self.options._replace(watch=take, memo=None, incumbent=None)
        take(self.solver(self._posed(values), options, self.budget))


def _joined(requirement: Requirement, conditions: Sequence[Expr]) -> Requirement:
    added = derived(*(each for each in conditions if each is not build.TRUE))
    return requirement._replace(conditions=requirement.conditions + added)
