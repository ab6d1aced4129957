"""The server's side of its workers. Each job has a thread, which passes on its messages as they come."""

import threading
from collections.abc import Callable
from typing import Any

from srch.errors import Interrupted, LimitReached, SrchError
from srch.system.budget import Budget
from srch.system.worker import WorkerProcess

Message = dict[str, Any]

STOPPED = "It was stopped."  # the page has a Stop button where the command has Ctrl-C

_WORK = "srch.live.work:serve"
_SPARE_WORKERS = 2  # one for checking what is typed and one for a run, so that neither waits for a start
_LARGEST_KEPT_MB = 250  # a worker that has grown beyond this is replaced, which gives its memory back


def ended_by(error: SrchError) -> Message:
    return {"stopped": STOPPED if isinstance(error, Interrupted) else error.message}


class Job:
    """Any thread may set its flags."""

    def __init__(self, order: Message, send: Callable[[Message | None], None]) -> None:
        """`send` is given None after the last message."""
        self.order = order
        self.send = send
        self.is_stopped = False  # its best answer so far is wanted
        self.is_abandoned = False  # nobody is listening


class Workers:
    def __init__(self) -> None:
        self._idle = [WorkerProcess(_WORK, Budget()) for _ in range(_SPARE_WORKERS)]
        self._lock = threading.Lock()

    def start(self, job: Job) -> None:
        threading.Thread(target=self._run, args=[job], daemon=True).start()

    def _run(self, job: Job) -> None:
        worker, is_reusable = None, False
        try:
            worker = self._take()
            _relay(worker, job)
            is_reusable = not job.is_stopped and worker.usage()["peak_mb"] <= _LARGEST_KEPT_MB
        except SrchError as error:
            job.send(ended_by(error))
        finally:
            job.send(None)
            if worker:
                self._give_back(worker, is_reusable)

    def _take(self) -> WorkerProcess:
        with self._lock:
            return self._idle.pop(0) if self._idle else WorkerProcess(_WORK, Budget())

    def _give_back(self, worker: WorkerProcess, is_reusable: bool) -> None:
        with self._lock:
            has_room = len(self._idle) < _SPARE_WORKERS
            if has_room and is_reusable:
                self._idle.insert(0, worker)  # it comes first, since it may hold the model already
                return
            if has_room:
                self._idle.append(WorkerProcess(_WORK, Budget()))
        worker.end()


def _relay(worker: WorkerProcess, job: Job) -> None:
    """Raises LimitReached if the worker is killed or lost."""
    has_asked = False

    def obey() -> None:
        nonlocal has_asked
        if job.is_abandoned:
            raise LimitReached("Nobody is waiting for it.")
        if job.is_stopped and not has_asked:
            has_asked = True
            worker.interrupt()

    with worker.budget.also_checking(obey):
        worker.send(job.order)
        while (message := worker.receive()) is not None:
            job.send(message)
