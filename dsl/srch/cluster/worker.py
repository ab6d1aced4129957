"""What a Dask worker does with a task."""

import pickle
import threading
from collections.abc import Callable
from functools import cache
from importlib import metadata
from time import thread_time
from typing import Any, NamedTuple

from distributed import get_worker

from srch.errors import Interrupted, SrchError, UsageError, as_srch_error
from srch.system.budget import Budget

SAME_VERSION = "Install the same srch and Python on every worker."
_KEPT = 2  # compiled models for each thread, so that two runs can share a cluster without recompiling

_thread = threading.local()


class WorkerSetup(NamedTuple):
    """What the tasks of one pool have in common."""

    name: str
    make_worker: bytes  # a pickled function from a budget to a worker; it holds the model's text
    megabytes: float | None


class TaskResult(NamedTuple):
    """How a task ended, and where."""

    result: Any
    error: SrchError | None
    worker: str
    seconds: float  # of processor time, leaving out grounding and compiling


@cache
def version() -> str:
    return metadata.version("srch")


def _check_task() -> None:
    """Work ends when nobody wants the thread's task any more, as when the client has cancelled it or died."""
    if _thread.task.state == "cancelled":
        raise Interrupted("The task was cancelled.")


def perform(expected: str, order: bytes) -> bytes:
    """A pickled TaskResult. Whatever goes wrong is part of it."""
    node = get_worker()
    _thread.task = node.state.tasks[node.get_current_task()]
    try:
        if version() != expected:
            raise UsageError(f"The worker {node.address} has srch {version()}, not {expected}.", SAME_VERSION)
        setup, work, task = pickle.loads(order)
        worker = _worker_for(setup)
        began = thread_time()
        task_result = TaskResult(work(worker, task), None, node.address, thread_time() - began)
    except Exception as error:
        task_result = TaskResult(None, as_srch_error(error), node.address, 0.0)
    return pickle.dumps(task_result)


def _worker_for(setup: WorkerSetup) -> object:
    """Each thread grounds and compiles a model once, however many tasks it gets."""
    kept: dict[str, object] = vars(_thread).setdefault("kept", {})
    if setup.name not in kept:
        if len(kept) == _KEPT:
            del kept[next(iter(kept))]
        budget = Budget(megabytes=setup.megabytes)
        budget.conditions = (_check_task,)
        kept[setup.name] = pickle.loads(setup.make_worker)(budget)
    return kept[setup.name]


def make_checked_worker(
    ground: Callable[[Budget], object],
    make_worker: Callable[[Any, Budget], tuple[object, str]],
    fingerprint: str,
    budget: Budget,
) -> object:
    worker, own = make_worker(ground(budget), budget)
    if own != fingerprint:
        cause = f"The worker {get_worker().address} translates the model differently from this machine."
        raise UsageError(cause, SAME_VERSION)
    return worker


def no_worker(budget: Budget) -> Budget:
    """For tasks that need only to know when they are cancelled."""
    return budget
