"""A schedule on several threads. The optimal searches keep the caller's, and most others get *lanes*.

A lane has its own generated code, heuristics and outcome, so threads share nothing that changes. Each sends
copies of its outcome, which the other takes in whenever it checks its budget.
"""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from typing import cast

from srch.errors import LimitReached, OutOfMemory
from srch.problem.outcome import Outcome
from srch.problem.problem import RawPlan
from srch.search.schedule import Schedule, ScheduleRow
from srch.search.scheduler import Scheduler
from srch.search.solver_run import Credit, SolverRun

_WAIT = 0.01  # seconds between looks at the budget


class _Over(LimitReached):
    """Another thread has ended the search."""


def _take_plan(run: SolverRun, news: Outcome) -> None:
    if news.cost is not None and news.cost != run.outcome.cost:
        run.offer(cast(RawPlan, news.answers[0]), news.cost, Credit(news.solver, news.heuristic))


class _Lane:
    def __init__(self, main: SolverRun, schedule: Schedule) -> None:
        self.schedule = schedule
        self.is_over = False
        self.incoming, self.outgoing, self._counted = Outcome(), Outcome(), Counter[str]()
        budget = copy(main.budget)
        budget.on_progress, budget.conditions = None, (self._listen,)
        options = main.options._replace(threads=1, memo=None, remote=None, watch=self._send)
        self.run = SolverRun(main.problem, options, budget)
        self.run.heft = main.heft

    def search(self) -> None:
        with suppress(LimitReached):  # if it is one of the whole run, the caller's thread meets it too
            Scheduler(self.run, self.schedule).search()
        self._send(self.run.outcome)

    def _send(self, outcome: Outcome) -> None:
        self.outgoing = replace(outcome, stats=dict(outcome.stats))

    def _listen(self) -> None:
        if self.is_over:
            raise _Over("")
        _take_plan(self.run, self.incoming)

    def exchange(self, main: SolverRun) -> None:
        """This runs on the caller's thread."""
        news, outcome = self.outgoing, main.outcome
        _take_plan(main, news)
        if news.bound is not None:
            main.prove_bound(news.bound)
        if news.is_exhaustive:
            outcome.is_exhaustive, outcome.reason, outcome.solver = True, news.reason, news.solver
        for name, count in news.stats.items():
            outcome.stats[name] = outcome.stats.get(name, 0) + count - self._counted[name]
            self._counted[name] = count
        if outcome.cost != self.incoming.cost:
            self.incoming = copy(outcome)


def search_side_by_side(run: SolverRun, schedule: Schedule, threads: int) -> None:
    """A model that the first round settles starts no thread.

    The last satisficing search stays with the optimal ones, so that every thread seeks the first plan.
    """
    scheduler = Scheduler(run, schedule._replace(attempts=(), satisficing=schedule.satisficing[-1:]))
    if not scheduler.round() and run.is_settled:
        return
    rows = [*schedule.satisficing[:-1], *schedule.attempts]
    lanes = [_Lane(run, _only(schedule, rows[at :: threads - 1])) for at in range(len(rows))[: threads - 1]]
    with suppress(_Over), _running(run, lanes) as futures:
        try:
            scheduler.search()
        except OutOfMemory:  # no proof fits, but a lane may still find a plan
            while wait(futures, _WAIT).not_done:
                run.budget.check()
            run.budget.check()
            raise


def _only(schedule: Schedule, rows: Sequence[ScheduleRow]) -> Schedule:
    return schedule._replace(
        attempts=[row for row in schedule.attempts if row in rows],
        satisficing=[row for row in schedule.satisficing if row in rows],
        optimal=(),
    )


@contextmanager
def _running(run: SolverRun, lanes: Sequence[_Lane]) -> Iterator[list[Future[None]]]:
    """Run lanes beside the block, and raise `_Over` within it once the run is settled."""
    caller = threading.get_ident()

    def exchange() -> None:
        if threading.get_ident() != caller:
            return
        cost = run.outcome.cost
        for lane, future in zip(lanes, futures, strict=True):
            if future.done():
                future.result()  # which raises the lane's error
            lane.exchange(run)
        if run.outcome.cost != cost:
            run.options.watch(run.outcome)
        if run.is_settled:
            raise _Over("")

    with ThreadPoolExecutor(max(1, len(lanes))) as pool:
        futures = [pool.submit(lane.search) for lane in lanes]
        try:
            with run.budget.also_checking(exchange):
                yield futures
        finally:
            for lane in lanes:
                lane.is_over = True
