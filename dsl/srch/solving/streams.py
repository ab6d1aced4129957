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
from srch.results.replay import judge_of
from srch.results.result import Result
from srch.system.budget import Budget

OnAnswer = Callable[[Any], object]  # takes a Plan or a State

_UNWINDING_SECONDS = 5.0


class Escape(BaseException):
    """Carries a callback's exception past the solvers, which would catch a LimitReached as their own."""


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
            raise Escape(error) from None


def streamed(
    solve: Callable[[Problem, Options, Budget], Outcome],
    problem: Problem,
    options: Options,
    budget: Budget,
    on_answer: OnAnswer,
) -> tuple[Outcome, Question]:
    """Hand on every best answer. Gives the outcome without them, and the question that it then answers."""
    relay = _Relay(problem, on_answer)
    try:
        outcome = solve(problem, options._replace(sink=relay), budget)
        if not relay.count and outcome.status is not Status.UNKNOWN:  # a solver that only lists
            for answer in outcome.answers:
                relay(answer)
    except Escape as escape:
        failure: Exception = escape.args[0]
    else:
        return (_counted(outcome, relay), Question.COUNT) if relay.count else (outcome, Question.ALL)
    raise failure


def _counted(outcome: Outcome, relay: _Relay) -> Outcome:
    if outcome.status is not Status.UNKNOWN and (outcome.count, outcome.cost) != (relay.count, relay.cost):
        raise InternalError("The solver's count and cost are not those of the answers that it gave.")
    return replace(outcome, answers=[], count=relay.count, cost=relay.cost)


def lazily(solve: Callable[[OnAnswer], Result], budget: Budget) -> Generator[Any, None, None]:
    """The answers as an iterator. The solver has a thread, which runs only while an answer is awaited."""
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
    """End the solver's thread. If it is at work, as after a Ctrl-C, its `running` budget interrupts it."""
    wanted.put(False)
    if sys.is_finalizing() or worker is threading.current_thread():
        return
    if running is None:
        worker.join(_UNWINDING_SECONDS)
        return
    before, running.interrupted = running.interrupted, True
    worker.join()
    running.interrupted = before
