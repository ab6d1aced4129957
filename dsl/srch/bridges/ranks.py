"""Ranked objectives as one objective after another. Each rank holds those before it at their best values.

No sum of the ranks is ever formed, so each may use all 64 bits.
"""

from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import cast

from srch.bridges import Solve, derived
from srch.errors import LimitReached, Stop
from srch.problem.evaluator import Program
from srch.problem.outcome import Incumbent, Options, Outcome, Question, Status
from srch.problem.problem import ConstraintProblem, RawState
from srch.system.budget import Budget

_SHARE = 0.75  # of the time left; then a rank that has an answer and no proof makes way for the next


def solve(problem: ConstraintProblem, solver: Solve, options: Options, budget: Budget) -> Outcome:
    run = _RankByRank(problem, solver, options, budget)
    try:
        while run.takes_turns():
            pass
    except LimitReached as limit:
        run.outcome.stopped_by(limit)
    return run.outcome


class _RankByRank:
    def __init__(self, problem: ConstraintProblem, solver: Solve, options: Options, budget: Budget) -> None:
        self.problem, self.solver, self.options, self.budget = problem, solver, options, budget
        self.ranks = problem.ranks
        self.evaluate = Program([rank.expr for rank in self.ranks])
        self.outcome = Outcome(count=0 if options.counting else None)
        self.proved: list[int] = []  # the optima of the first ranks
        self.made_way = False  # whether a rank's time has run out in this round
        self._latest: tuple[int, int | None] | None = None  # the rank and cost of the last answer seen
        if options.incumbent:
            self._offer(cast(RawState, options.incumbent.answer))

    def takes_turns(self) -> bool:
        """Give each open rank a turn. Return whether one that was cut short should have the time left."""
        outcome, self.made_way, doubt = self.outcome, False, None
        for at in range(len(self.proved), len(self.ranks)):
            self.budget.check()
            part = self._optimize(at)
            if not outcome.answers:
                outcome.is_exhaustive, outcome.stop, outcome.reason = (
                    part.is_exhaustive,
                    part.stop,
                    part.reason,
                )
                return False
            if part.status is Status.OPTIMAL and at == len(self.proved):
                self.proved.append(cast(int, part.cost))
            elif self.options.counting:
                raise part.limit()
            doubt = doubt or (part if part.status is not Status.OPTIMAL else None)
        if doubt:
            outcome.stop, outcome.reason = doubt.stop, doubt.reason
        else:
            outcome.stop = outcome.reason = None
        return self.made_way and doubt is not None and doubt.stop is not Stop.GAP

    def _optimize(self, at: int) -> Outcome:
        problem, options, outcome, rank = self.problem, self.options, self.outcome, self.ranks[at]
        is_last = at == len(self.ranks) - 1
        options = options._replace(watch=partial(self._watch, at, dict(outcome.stats)))
        options = options._replace(trace=options.trace and not outcome.trace)
        if not is_last:
            options = options._replace(question=Question.ONE, sink=None)
        kept = []
        if outcome.answers:
            best = cast(RawState, outcome.answers[0])
            values = self.evaluate(best)
            kept = [
                each.no_worse_than(value) for each, value in zip(self.ranks[: at + 1], values, strict=False)
            ]
            options = options._replace(hint=best, incumbent=Incumbent(best, values[at]))
        constraints = problem.constraints + derived(*kept)
        posed = replace(problem, constraints=constraints, objective=rank, digits=rank.digits)
        left = None if is_last or self.options.counting else self.budget.seconds_left
        ends = self.budget.elapsed + _SHARE * (left or 0)
        with nullcontext() if left is None else self.budget.also_checking(partial(self._make_way, ends)):
            part = self.solver(posed, options, self.budget)
        options.watch(part)
        if options.counting and part.answers:
            outcome.answers, outcome.is_exhaustive = part.answers, part.is_exhaustive
        if part.trace and not outcome.trace:
            note = f"{part.trace.note or ''} Only the first rank of the objective is traced.".lstrip()
            outcome.trace = replace(part.trace, note=note)
        return part

    def _make_way(self, deadline: float) -> None:
        if self.outcome.answers and self.budget.elapsed > deadline:
            self.made_way = True
            raise LimitReached("The time was shared among the ranks of the objective.")

    def _watch(self, at: int, earlier: dict[str, int], part: Outcome) -> None:
        problem, outcome = self.problem, self.outcome
        outcome.carry_over(part, earlier)
        if part.answers and self._latest != (at, part.cost):
            self._latest = at, part.cost
            self._offer(cast(RawState, part.answers[0]))
        if at == len(self.proved) and part.bound is not None:
            bounds = [problem.packed([*self.proved, part.bound]), outcome.bound]
            outcome.bound = problem.sign * max(problem.sign * each for each in bounds if each is not None)
        outcome.count = part.count or outcome.count
        self.options.watch(outcome)

    def _offer(self, solution: RawState) -> None:
        outcome, sign = self.outcome, self.problem.sign
        cost = self.problem.packed(self.evaluate(solution))
        if outcome.cost is None or sign * cost < sign * outcome.cost:
            outcome.answers, outcome.cost = [solution], cost
