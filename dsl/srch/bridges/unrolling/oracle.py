"""The constraint solver, as the unrolling sees it: something that answers questions about paths."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import cast

from srch.bridges import NOWHERE, derived
from srch.bridges.unrolling.frames import Path
from srch.budget import Budget
from srch.errors import LimitReached
from srch.problem import build
from srch.problem.domain import INT_MAX
from srch.problem.expr import conjuncts
from srch.problem.outcome import Answer, Options, Outcome, Question, Status
from srch.problem.problem import ConstraintProblem, Objective, State


@dataclass
class Reply:
    solutions: list[State]
    count: int = 0
    doubt: str | None = None  # why there may be other or cheaper solutions

    def settled(self) -> "Reply":
        if self.doubt:
            raise LimitReached(self.doubt)
        return self


@dataclass
class Oracle:
    solve: Callable[[ConstraintProblem, Options, Budget], Outcome]
    options: Options
    budget: Budget
    stats: dict[str, int] = field(default_factory=dict)  # the solver's counts, added up

    def ask(
        self,
        path: Path | None,
        question: Question = Question.ONE,
        cheapest: bool = False,
        sink: Callable[[Answer], None] | None = None,
    ) -> Reply:
        problem = _problem(path, cheapest) if path else None
        if problem is None:
            return Reply([])
        options = self.options._replace(question=question, shares_time=True, sink=sink)
        outcome = self.solve(problem, options, self.budget)
        for name, count in outcome.stats.items():
            self.stats[name] = self.stats.get(name, 0) + count
        unproved = outcome.status is Status.SOLVED and problem.objective is not None
        doubt = None
        if unproved or outcome.status is Status.UNKNOWN:
            doubt = outcome.reason or "The solver cannot tell."
        return Reply(cast(list[State], outcome.answers), outcome.count or 0, doubt)


def _problem(path: Path, cheapest: bool) -> ConstraintProblem | None:
    """None if it plainly has no solution."""
    conditions = conjuncts([*(each for frame in path.frames for each in frame.conditions), *path.conditions])
    if build.FALSE in conditions:
        return None
    cost = path.cost
    if cost.hi > INT_MAX:
        raise LimitReached("The cost of an unrolled plan could pass 64 bits.", "Use a search, such as `ucs`.")
    return ConstraintProblem(
        variables=tuple(var for frame in path.frames for var in frame.variables),
        declarations=(),
        digits=0,
        show=lambda _: [],
        constraints=derived(*(each for each in conditions if each is not build.TRUE)),
        objective=Objective(cost, False, NOWHERE) if cheapest and cost.lo < cost.hi else None,
    )
