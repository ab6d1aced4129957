"""Processes that work within their parent's budget, as an outside library does, and serve many jobs."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from srch.system.budget import Budget
from srch.system.worker import WorkerProcess

_idle: ContextVar[dict[str, WorkerProcess] | None] = ContextVar("idle", default=None)  # by function


@contextmanager
def keeping_children() -> Iterator[None]:
    """Within this block, `borrowed` children outlive their jobs, so many jobs pay for one start."""
    if _idle.get() is not None:
        yield
        return
    idle: dict[str, WorkerProcess] = {}
    token = _idle.set(idle)
    try:
        yield
    finally:
        _idle.reset(token)
        for child in idle.values():
            child.end()


@contextmanager
def borrowed(function: str, budget: Budget) -> Iterator[WorkerProcess]:
    """A child for one job, whose memory counts against the budget.

    Its function must serve jobs in a loop, and be idle at the end of the block unless that raises.
    """
    idle = _idle.get()
    child = idle.pop(function) if idle and function in idle else WorkerProcess(function, budget)
    child.budget = budget
    try:
        with budget.including_process(child.pid):
            yield child
    except BaseException:
        child.end()
        raise
    if idle is None:
        child.end()
    else:
        idle[function] = child
