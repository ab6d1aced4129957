"""The constraint solver, as the unrolling sees it: something that answers questions about paths."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from srch.bridges import NOWHERE, derived
from srch.bridges.unrolling.frames import UnrolledPath
from srch.errors import LimitReached, Refused
from srch.problem import build
from srch.problem.domain import INT_MAX
from srch.problem.expr import conjuncts
from srch.problem.outcome import Answer, Options, Outcome, Question, Status
from srch.problem.problem import ConstraintProblem, Objective, RawState
from srch.system.budget import Budget


@dataclass
class Reply:
    solutions: list[RawState]
    count: int = 0
    doubt: LimitReached | None = None  # why there may be other or cheaper solutions

    def settled(self) -> "Reply":
        if self.doubt:
            raise self.doubt
        return self


@dataclass
class Oracle:
    solve: Callable[[ConstraintProblem, Options, Budget], Outcome]
    options: Options
    budget: Budget
    outcome: Outcome  # of the whole run, in which the solver's counts add up

    def ask(
        self,
        path: UnrolledPath | None,
        question: Question = Question.ONE,
        cheapest: bool = False,
        sink: Callable[[Answer], None] | None = None,
    ) -> Reply:
        problem = _problem(path, cheapest) if path else None
        if problem is None:
            return Reply([])
        before = dict(self.outcome.stats)

        def tally(outcome: Outcome) -> None:
            self.outcome.stats |= {name: before.get(name, 0) + count for name, count in outcome.stats.items()}
            self.options.watch(self.outcome)

        options = self.options._replace(
            question=question, shares_time=True, sink=sink, watch=tally, incumbent=None
        )
        tally(outcome := self.solve(problem, options, self.budget))
        unproved = outcome.status is Status.SOLVED and problem.objective is not None
        doubt = outcome.limit() if unproved or outcome.status is Status.UNKNOWN else None
        return Reply(cast(list[RawState], outcome.answers), outcome.count or 0, doubt)


def _problem(path: UnrolledPath, cheapest: bool) -> ConstraintProblem | None:
    """None if it plainly has no solution."""
    conditions = conjuncts([*(each for frame in path.frames for each in frame.conditions), *path.conditions])
    if build.FALSE in conditions:
        return None
    cost = path.cost
    if cost.hi > INT_MAX:
        raise Refused("The cost of an unrolled plan could pass 64 bits.", "Use a search, such as `ucs`.")
    return ConstraintProblem(
        variables=tuple(var for frame in path.frames for var in frame.variables),
        declarations=(),
        digits=0,
        show=lambda _: [],
        constraints=derived(*(each for each in conditions if each is not build.TRUE)),
        objective=Objective(cost, False, NOWHERE) if cheapest and cost.lo < cost.hi else None,
    )
