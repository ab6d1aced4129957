"""One search shared by a pool. A subproblem is a prefix: the first few choices of an assignment.

A worker searches under its prefixes for a turn, then hands back what it found and the prefixes that cover
the rest. So a large subproblem splits again, a better cost soon reaches everyone, and a task is a function
of its data alone, which can be done again if its worker dies.
"""

import sys
import time
from collections.abc import Generator
from contextlib import closing
from functools import partial
from typing import NamedTuple

from srch.constraints.backtracking.choices import Prefix
from srch.constraints.backtracking.driver import BacktrackingDriver
from srch.constraints.backtracking.inference import Inference
from srch.native.pace import EXHAUSTED, FOUND
from srch.problem.domain import INT_MAX
from srch.problem.outcome import Options, Question
from srch.problem.problem import ConstraintProblem, RawState
from srch.system.budget import Budget
from srch.system.pool import Pool, Threads, fingerprint_of

_PIECES = 4  # what a worker leaves unfinished is split into at most this many parts
_MOST_LISTED = 100_000  # a turn ends once its solutions hold this many values
_SHALLOW = 32  # a search with more choices than this leaves more to replay, so its turns are longer


class Part(NamedTuple):
    """Plain data: all that a driver for the same problem and options needs to do a part."""

    prefixes: list[Prefix]
    ceiling: int
    question: Question  # under ONE, each solution must beat the last
    task_seconds: float


class PartResult(NamedTuple):
    found: int
    solutions: list[RawState]  # all of them, the first of a count, or the best
    ceiling: int  # under ONE, just below the cost of the best
    rest: list[Prefix]
    stats: dict[str, int]


def search_part(driver: BacktrackingDriver, part: Part) -> PartResult:
    search, before, began = driver.search, driver.stats(), time.monotonic()
    search.solutions, search.stops_at_solutions, driver.cost.ceiling = 0, 1, part.ceiling
    search.most_backtracks = INT_MAX  # no restarts, which would count solutions twice
    solutions: list[RawState] = []
    rest = part.prefixes[::-1]

    def turn_is_over(depth: int) -> bool:
        if solutions and (part.question is Question.ONE and driver.model.objective is None):
            return True
        if len(solutions) > 1 and len(solutions) * len(solutions[0]) >= _MOST_LISTED:
            return True
        has_news = solutions and part.question is Question.ONE
        return time.monotonic() - began >= part.task_seconds * (1 if has_news else max(1, depth / _SHALLOW))

    while rest:
        prefix = rest.pop()
        search.stack.force(prefix)
        driver.start(driver.cost.ceiling)
        while (signal := driver.advance(sys.maxsize)) != EXHAUSTED:
            if signal == FOUND:
                _note(driver, part.question, solutions)
            if (signal == FOUND or search.depth > len(prefix)) and turn_is_over(search.depth):
                rest += search.unsearched()[::-1]
                break
        if turn_is_over(search.depth):
            break
    stats = {name: count - before[name] for name, count in driver.stats().items()}
    return PartResult(search.solutions, solutions, driver.cost.ceiling, rest[::-1], stats)


def _note(driver: BacktrackingDriver, question: Question, solutions: list[RawState]) -> None:
    if question is Question.ONE:
        solutions.clear()
        driver.cost.ceiling = driver.cost.least() - 1
    solutions.append(driver.solution())
    driver.search.stops_at_solutions = int(question is not Question.COUNT)


def results(pool: Pool[BacktrackingDriver], whole: Part) -> Generator[PartResult, None, None]:
    """The result of each part, as it ends. The parts share no solution, and together they cover the whole."""
    ceiling = whole.ceiling
    waiting = _dealt(whole.prefixes, _PIECES * _PIECES * pool.size)

    def next_part() -> Part | None:
        return whole._replace(prefixes=waiting.pop(), ceiling=ceiling) if waiting else None

    with closing(pool.finished(search_part, next_part)) as finished:
        for _, future in finished:
            result = future.result()
            ceiling = min(ceiling, result.ceiling)
            waiting += _dealt(result.rest, _PIECES)
            yield result


def _dealt(prefixes: list[Prefix], hands: int) -> list[list[Prefix]]:
    """Deal prefixes like cards, so that each hand has large ones and small. The first hand comes last."""
    return [prefixes[first::hands] for first in reversed(range(min(hands, len(prefixes))))]


def pool_for(
    inference: Inference, problem: ConstraintProblem, options: Options, budget: Budget
) -> Pool[BacktrackingDriver]:
    remote = options.remote_for(problem)
    plain = options.for_worker()
    if not remote:
        return Threads(options.threads or 1, budget, partial(BacktrackingDriver, inference, problem, plain))
    make_worker = partial(_make_worker, inference, plain)
    return remote.pool(make_worker, make_worker(problem, budget)[1])


def _make_worker(
    inference: Inference, options: Options, problem: ConstraintProblem, budget: Budget
) -> tuple[BacktrackingDriver, str]:
    """A prefix names variables by address, so it means the same only where the tables are the same."""
    driver = BacktrackingDriver(inference, problem, options, budget)
    return driver, fingerprint_of((list(driver.store.code), list(driver.store.cells)))
