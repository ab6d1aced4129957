"""One planning problem, solved from one given start after another."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, cast

from srch.diagnosis.slips.costs import Costs
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import Kind, PlanningProblem, Problem, RawState
from srch.solvers import Solver
from srch.solving.backward import BackwardSearch
from srch.system.budget import Budget


class _Work(NamedTuple):
    """What is kept from one start to the next. Its code has scratch arrays, so it serves one thread."""

    memo: dict[str, Any]  # the solvers' generated code and proofs
    backward: BackwardSearch
    roots: list[RawState]  # the starts that the backward search was made to cover


class GivenStarts:
    """Each method takes the problem as `starting_at` restates it."""

    def __init__(self, problem: PlanningProblem) -> None:
        self._problem = problem
        self._idle: list[_Work] = []
        self._costs: Costs | None = None

    def refuse_negative_costs(self, started: PlanningProblem, budget: Budget) -> None:
        """Another start reaches other states than those that were examined when the model was loaded."""
        if self._costs is None:
            self._costs = Costs(self._problem, budget)
        self._costs.refuse_negative(started, budget)

    def solve(
        self, solver: Solver, share: bool, started: Problem, options: Options, budget: Budget
    ) -> Outcome:
        """With `share`, the solver runs only if one backward search cannot cover the starts so far."""
        started = cast(PlanningProblem, started)
        self.refuse_negative_costs(started, budget)
        with self._work() as work:
            # The backward search knows only the costs of steps.
            share = share and started.kind is Kind.PLANNING and not started.objective
            shared = _shared_outcome(work, cast(RawState, started.first), budget) if share else None
            return shared or solver.solve(started, options._replace(memo=work.memo), budget)

    @contextmanager
    def _work(self) -> Iterator[_Work]:
        try:
            work = self._idle.pop()
        except IndexError:
            work = _Work({}, BackwardSearch(self._problem), [])
        yield work
        self._idle.append(work)  # not after an error, which may have left a fault noted in the code


def _shared_outcome(work: _Work, start: RawState, budget: Budget) -> Outcome | None:
    if outcome := work.backward.outcome(start):
        return outcome
    work.roots.append(start)
    work.backward.cover(work.roots, budget)
    return work.backward.outcome(start)
