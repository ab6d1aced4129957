"""Threads that share out independent tasks. Native calls release the GIL, so they run side by side."""

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from copy import copy
from itertools import islice
from queue import SimpleQueue
from typing import Generic, TypeVar

from srch.budget import Budget

Worker = TypeVar("Worker")
Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_A_THREAD = 64  # their sizes differ widely, so each thread should get many
_TOO_MANY = 32  # times that: handing them out would take longer than doing them
_DEEPEST = 64
_WAIT = 0.02  # seconds between looks at the budget


class Crew(Generic[Worker]):
    """Each worker has a budget of its own with the same limits, through which it can be stopped."""

    def __init__(self, threads: int, budget: Budget, hire: Callable[[Budget], Worker]) -> None:
        self._budget = budget
        self._budgets = [copy(budget) for _ in range(min(threads, max(2, os.cpu_count() or 1)))]
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._wanted = _TASKS_A_THREAD * len(self._budgets)
        for own in self._budgets:
            budget.check()
            own.on_progress = None
            self._idle.put(hire(own))

    def depth_to_split(self, tasks_at: Callable[[int], Iterable[object]], least: int = 0) -> int:
        """How deep to cut a tree, for many more tasks than threads."""
        most = _TOO_MANY * self._wanted
        for depth in range(least, _DEEPEST):
            count = sum(1 for _ in islice(tasks_at(depth), most))
            if count == most:
                return max(0, depth - 1)
            if not 0 < count < self._wanted:
                return depth
        return _DEEPEST

    def results(
        self, work: Callable[[Worker, Task], Result], tasks: Iterable[Task]
    ) -> Generator[Result, None, None]:
        """Each task's result or error, in the tasks' order. Closing the generator stops the work left."""

        def run(task: Task) -> Result:
            worker = self._idle.get()
            try:
                return work(worker, task)
            finally:
                self._idle.put(worker)

        pool = ThreadPoolExecutor(len(self._budgets))
        self._interrupt(False)
        try:
            for future in [pool.submit(run, task) for task in tasks]:
                self._budget.check()
                while not wait([future], _WAIT).done:
                    self._budget.check()
                yield future.result()
        finally:
            self._interrupt(True)
            pool.shutdown(cancel_futures=True)

    def _interrupt(self, stops: bool) -> None:
        for own in self._budgets:
            own.interrupted = stops
