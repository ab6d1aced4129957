"""Workers that share out independent tasks: threads here, or the machines of `srch.cluster`.

A solver splits its problem once, into plain data, and does not care which kind of pool it has.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from copy import copy
from queue import Empty, Queue, SimpleQueue
from typing import Any, Generic, Protocol, TypeVar

from srch.system.budget import Budget

Worker = TypeVar("Worker")
Task = TypeVar("Task")
Result = TypeVar("Result")

_AHEAD = 3  # tasks handed out for each worker, so that none waits for its next
_WAIT = 0.02  # seconds between looks at the budget


class Pool(ABC, Generic[Worker]):
    """Closing a generator of results stops the work that is left, running tasks included."""

    task_seconds: float  # how long a task should last, so that handing it out costs little beside it

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    @property
    @abstractmethod
    def size(self) -> int:
        """How many tasks run at once."""

    @abstractmethod
    def submit(self, work: Callable[[Worker, Task], Result], task: Task) -> Future[Result]: ...

    @abstractmethod
    def stop(self, unfinished: Iterable[Future[Any]]) -> None: ...

    def check(self) -> None:
        self.budget.check()

    def finished(
        self, work: Callable[[Worker, Task], Result], next_task: Callable[[], Task | None]
    ) -> Generator[tuple[Task, Future[Result]], None, None]:
        """Each task once, as it ends. Tasks are asked for late, so they may depend on earlier results."""
        running: dict[Future[Result], Task] = {}
        ended: Queue[Future[Result]] = Queue()  # a SimpleQueue can miss its timeout
        try:
            while True:
                self.check()
                while len(running) < _AHEAD * self.size and (task := next_task()) is not None:
                    future = self.submit(work, task)
                    running[future] = task
                    future.add_done_callback(ended.put)
                if not running:
                    return
                try:
                    future = ended.get(timeout=_WAIT)
                except Empty:
                    continue
                yield running.pop(future), future
        finally:
            self.stop(running)

    def results(
        self, work: Callable[[Worker, Task], Result], tasks: list[Task]
    ) -> Generator[Result, None, None]:
        """Each task's result or error, in the tasks' order."""
        early: dict[int, Future[Result]] = {}
        waiting = iter(tasks)
        with closing(self.finished(work, lambda: next(waiting, None))) as finished:
            for task in tasks:
                while id(task) not in early:
                    other, future = next(finished)
                    early[id(other)] = future
                yield early.pop(id(task)).result()


class Threads(Pool[Worker]):
    """Native calls release the GIL. Each worker has a budget of its own, through which it is stopped."""

    task_seconds = 0.1

    def __init__(self, threads: int, budget: Budget, make_worker: Callable[[Budget], Worker]) -> None:
        super().__init__(budget)
        self._budgets = [copy(budget) for _ in range(min(threads, max(2, os.cpu_count() or 1)))]
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._executor: ThreadPoolExecutor | None = None
        for own in self._budgets:
            budget.check()
            own.on_progress = None
            self._idle.put(make_worker(own))

    @property
    def size(self) -> int:
        return len(self._budgets)

    def submit(self, work: Callable[[Worker, Task], Result], task: Task) -> Future[Result]:
        def run() -> Result:
            worker = self._idle.get()
            try:
                return work(worker, task)
            finally:
                self._idle.put(worker)

        self._executor = self._executor or ThreadPoolExecutor(self.size)
        return self._executor.submit(run)

    def stop(self, unfinished: Iterable[Future[Any]]) -> None:
        if self._executor:
            self._interrupt(True)
            self._executor.shutdown(cancel_futures=True)
            self._interrupt(False)
        self._executor = None

    def _interrupt(self, stops: bool) -> None:
        for own in self._budgets:
            own.interrupted = stops


class Remote(Protocol):
    """Other machines, which can ground one problem for themselves."""

    @property
    def problem(self) -> object: ...

    def pool(
        self, make_worker: Callable[[Any, Budget], tuple[Worker, str]], fingerprint: str
    ) -> Pool[Worker]:
        """`make_worker` is pickled. It gives a worker for the problem, and a fingerprint that must match."""


def fingerprint_of(parts: Iterable[object]) -> str:
    """A digest of values whose `repr` is the same in every process."""
    from hashlib import sha256

    digest = sha256()
    for part in parts:
        digest.update(ascii(part).encode() + b"\0")
    return digest.hexdigest()
