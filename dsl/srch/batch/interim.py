"""A solver's work so far as a Result, for a worker to send ahead in case it is killed or dies."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from srch.errors import InternalError
from srch.problem.outcome import Options, Outcome, Question, Status
from srch.problem.problem import Problem, RawPlan
from srch.results.replay import replayed
from srch.results.result import Result
from srch.solvers import Solver
from srch.solvers.guarantees import guarantee
from srch.system.budget import Budget
from srch.system.worker import REASON

_INTERVAL = 0.1  # seconds between reports that bring no better answer
_SHARE = 0.04  # of a run's time, at most, goes into reports
_HEAD_START = 0.02  # seconds that reports may take beyond their share, so that early answers are not missed
_STEP_SECONDS = 1e-5  # roughly what it takes to replay and write one step of a plan


class Reporter:
    """A `watch` for `Model.solve`. It gives `send` a result at once, and another as the outcome changes.

    Each answer is replayed first. The result's `reason` is a placeholder.
    """

    def __init__(
        self,
        problem: Problem,
        solver: Solver,
        options: Options,
        budget: Budget,
        send: Callable[[Result], None],
    ) -> None:
        self._problem, self._solver, self._options = problem, solver, options
        self._budget, self._send = budget, send
        self._spent, self._due = 0.0, time.monotonic() + _INTERVAL
        self._verdict: object = (Status.UNKNOWN, None)  # the status and cost that were last sent
        self._report(Outcome())

    def __call__(self, outcome: Outcome) -> None:
        status, began = outcome.status, time.monotonic()
        if began < self._due and (status, outcome.cost) == self._verdict:
            return
        is_final = status is Status.OPTIMAL or (status is Status.SOLVED and outcome.cost is None)
        if is_final and not outcome.appraisal:
            return  # the real result follows at once
        steps = sum(len(answer.steps) for answer in outcome.answers[:1] if isinstance(answer, RawPlan))
        allowed = _HEAD_START + _SHARE * self._budget.elapsed
        if status is not Status.UNSOLVABLE and self._spent + steps * _STEP_SECONDS > allowed:
            return
        working = time.thread_time()  # so that a busy machine does not use up the share
        with suppress(InternalError):  # a wrong answer is not sent, and the final replay will report it
            self._report(outcome)
        self._spent += time.thread_time() - working
        self._due, self._verdict = began + _INTERVAL, (status, outcome.cost)

    def _report(self, outcome: Outcome) -> None:
        """A list of answers is reported only by its count."""
        question = Question.COUNT if self._options.counting else Question.ONE
        brief = replace(outcome, answers=outcome.answers[:1], trace=None)
        result = replace(
            replayed(self._problem, brief, question, self._budget),
            solver=outcome.solver or self._solver.name,
            reason=REASON,
            guarantee=guarantee(self._solver, self._problem, self._options, outcome),
        )
        self._send(result)
