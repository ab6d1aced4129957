"""Answers one at a time: handed to a callback as a solver finds them, or drawn from an iterator."""

import sys
import threading
from collections.abc import Callable, Generator
from contextvars import copy_context
from dataclasses import replace
from queue import SimpleQueue
from typing import Any

from srch.errors import InternalError, LimitReached
from srch.problem.outcome import Answer, Options, Outcome, Question, Status
from srch.problem.problem import Problem
from srch.results.answers import Plan, State
from srch.results.replay import judge_of, replayed
from srch.results.result import Result
from srch.system.budget import Budget

OnAnswer = Callable[[Any], object]  # takes a Plan or a State

_UNWINDING_SECONDS = 5.0


class _Escape(BaseException):
    """Carries a callback's exception past the solvers, which would take some for their own."""


class _Abandoned(Exception):
    """No more answers are wanted."""


class _Relay:
    """A sink that replays each answer, and keeps none."""

    def __init__(self, problem: Problem, on_answer: OnAnswer) -> None:
        self.judge = judge_of(problem)
        self.on_answer = on_answer
        self.count = 0
        self.cost: int | None = None

    def __call__(self, answer: Answer) -> None:
        decoded, cost = self.judge(answer)
        if self.count and cost != self.cost:
            raise InternalError(f"The solver's best answers cost both {self.cost} and {cost} units.")
        self.count, self.cost = self.count + 1, cost
        try:
            self.on_answer(decoded)
        except Exception as error:
            raise _Escape(error) from None


def streamed(
    problem: Problem,
    solve: Callable[[Options], Outcome],
    options: Options,
    budget: Budget,
    on_answer: OnAnswer,
) -> Result:
    """Hand on every best answer. The result counts them, and lists none that was handed on."""
    relay = _Relay(problem, on_answer)
    try:
        outcome = solve(options._replace(sink=relay))
        if not relay.count and outcome.status is not Status.UNKNOWN:  # a solver that only lists
            for answer in outcome.answers:
                relay(answer)
    except _Escape as escape:
        failure: Exception = escape.args[0]
    else:
        return _summary(problem, outcome, relay, budget)
    raise failure


def _summary(problem: Problem, outcome: Outcome, relay: _Relay, budget: Budget) -> Result:
    if not relay.count:
        return replayed(problem, outcome, Question.ALL, budget)
    if outcome.status is not Status.UNKNOWN and (outcome.count, outcome.cost) != (relay.count, relay.cost):
        raise InternalError("The solver's count and cost are not those of the answers that it gave.")
    counted = replace(outcome, answers=[], count=relay.count, cost=relay.cost)
    return replayed(problem, counted, Question.COUNT, budget)


def lazily(solve: Callable[[OnAnswer], Result], budget: Budget) -> Generator[Any, None, None]:
    """Turn the callback inside out. The solver has a thread, which runs only while an answer is awaited."""
    news: SimpleQueue[Plan | State | Result | BaseException] = SimpleQueue()
    wanted: SimpleQueue[bool] = SimpleQueue()

    def offer(answer: Plan | State) -> None:
        news.put(answer)
        if not wanted.get():
            raise _Abandoned

    def work() -> None:
        try:
            news.put(solve(offer))
        except BaseException as error:
            news.put(error)

    worker = threading.Thread(target=copy_context().run, args=(work,), name="srch answers", daemon=True)
    is_awaited = True
    worker.start()
    try:
        while isinstance(item := news.get(), Plan | State):
            is_awaited = False
            yield item
            is_awaited = True
            wanted.put(True)
        is_awaited = False
    finally:
        _stop(worker, wanted, budget if is_awaited else None)
    if isinstance(item, BaseException):
        raise item
    if item.status is Status.UNKNOWN:
        raise LimitReached(f"There may be more answers. {item.reason or ''}".rstrip())


def _stop(worker: threading.Thread, wanted: SimpleQueue[bool], running: Budget | None) -> None:
    """Ctrl-C may have come while the solver was at work; then its budget is `running`."""
    wanted.put(False)
    if sys.is_finalizing() or worker is threading.current_thread():
        return
    if running is None:
        worker.join(_UNWINDING_SECONDS)
        return
    before, running.interrupted = running.interrupted, True
    worker.join()
    running.interrupted = before
