"""A child process that has limits of its own, and the supervision that holds it to them.

A worker announces its budget (`Channel.hold_to`), and as it goes it sends what should be reported if it were
lost (`Channel.send_interim`). It stops by itself at a limit whenever it can. When it cannot, as inside one
long call of C, its parent kills it shortly after the limit, and reports the last interim that it sent.
"""

import os
import pickle
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import psutil

from srch.errors import InternalError, Interrupted, LimitReached
from srch.system import memory
from srch.system.budget import CTRL_C, Budget, out_of_memory, out_of_time
from srch.system.channel import Interim, Limits, Order, Waiting
from srch.system.child import Child, ChildFailed

_MARGIN_SECONDS = 0.5  # of processor time, after the time limit or Ctrl-C
_MOST_STRETCH = 5  # how many times longer that may be by the clock, on a busy machine
_IDLE_SECONDS = 0.015  # of processor time; one tick of the clock that counts it is not yet work
_MARGIN_MEMORY = 1.06  # times the memory limit
_SENT_FROM_OUTSIDE = {getattr(signal, name, None) for name in ("SIGKILL", "SIGTERM", "SIGXCPU")}

# Stands in the text of an interim report for the reason, which only the parent will know.
REASON = "<why the run was ended>"

_size_before_forks: ContextVar[int | None] = ContextVar("size_before_forks", default=None)


@contextmanager
def forking_workers() -> Iterator[None]:
    """Within this block a worker is a copy of this process, where the platform allows. It only starts sooner.

    This is safe only in a process whose other threads are all srch's own and idle.
    """
    token = _size_before_forks.set(_own_size())
    try:
        yield
    finally:
        _size_before_forks.reset(token)


def _own_size() -> int:
    return memory.resident_bytes([os.getpid()])


class Worker(Child):
    """`receive` raises LimitReached if the worker was killed or has died. Then use `take_interim`."""

    def __init__(self, function: str, budget: Budget, shares_streams: bool = False) -> None:
        first_size = _size_before_forks.get() if hasattr(os, "fork") else None
        # The bytes that a fork has from earlier work in its parent, which must not count against its limit.
        self.inherited = 0 if first_size is None else max(0, _own_size() - first_size)
        super().__init__(function, budget, forks=first_size is not None, shares_streams=shares_streams)
        self._limits: Limits | None = None
        self._interim: bytes | None = None
        self._overdue: _Overrun | None = None
        self._interrupted: _Overrun | None = None
        self._killed_for: LimitReached | None = None
        self._began = time.monotonic()
        self._next_look = 0.0
        self._peak = 0

    def interrupt(self) -> None:
        """Ask for its best answer now. If it has announced no limits, it has begun no work and is killed."""
        if self._limits is None or self._interrupted:
            self._kill(Interrupted(CTRL_C))
        else:
            self._interrupted = _Overrun(self.pid)
            self.send(Order.INTERRUPT)

    def take_interim(self) -> Any:
        """The last interim report, or None if it has sent none since the previous call."""
        report, self._interim = self._interim, None
        return report and pickle.loads(report)

    def usage(self) -> dict[str, float]:
        """The time and memory of its work, as seen from outside."""
        return {"seconds": round(time.monotonic() - self._began, 3), "peak_mb": round(self._peak / 2**20)}

    def _absorb(self, message: object) -> bool:
        match message:
            case Limits():
                if self._limits is None:
                    self._began = time.monotonic()
                elif message.deadline != self._limits.deadline:
                    self._overdue = None
                self._limits = message
            case Interim():
                self._interim = message.pickled
            case Waiting():
                self._overdue = None
            case _:
                return super()._absorb(message)
        return True

    def _check(self) -> float:
        self.budget.check()
        limits, now = self._limits, time.monotonic()
        if limits is None or self._killed_for:
            return self.budget.pause
        if now >= self._next_look:
            used = limits.overhead + memory.resident_bytes((self.pid, *limits.children))
            self._peak = max(self._peak, used)
            room = _MARGIN_MEMORY * limits.ceiling - used if limits.ceiling else sys.maxsize
            if not self._inbox.empty():  # an unread message may change the limits
                return 0.0
            self._next_look = now + memory.pause_for(room)
            if limit := self._overrun(limits, room):
                self._kill(limit)
        return self._next_look - now

    def _overrun(self, limits: Limits, room: float) -> LimitReached | None:
        """The limit that the worker has passed by more than the margin, if any."""
        if limits.ceiling and room < 0:
            return out_of_memory(limits.ceiling)
        if self._interrupted and not limits.is_answering and self._interrupted.is_too_long():
            return Interrupted(CTRL_C)
        if limits.deadline is None or time.monotonic() < limits.deadline:
            return None
        self._overdue = self._overdue or _Overrun(self.pid)
        self.send(Order.OVERDUE)
        is_lost = self._overdue.is_too_long() or self._overdue.is_blocked()
        return out_of_time(limits.seconds or 0) if is_lost else None

    def _kill(self, limit: LimitReached) -> None:
        """`receive` still reads what it had sent, and raises the limit after that."""
        self._killed_for = self._killed_for or limit
        self._process.kill()

    def _failure(self) -> LimitReached:
        failure = super()._failure()
        if self._killed_for:
            return self._killed_for
        if -(self.exit_code or 0) in _SENT_FROM_OUTSIDE or memory.address_limit():
            advice = "It was stopped from outside, or the system had no more memory for it."
            return ChildFailed(failure.cause, advice)
        advice = f"{failure.advice} This is a fault in srch. Please report it with the model.".lstrip()
        failure = ChildFailed(failure.cause, advice)
        failure.fault = InternalError(failure.cause, advice)
        return failure


def fault_in(limit: LimitReached) -> InternalError | None:
    """The fault in srch, if that is why a worker was lost."""
    return limit.fault if isinstance(limit, ChildFailed) else None


class _Overrun:
    """The time since a worker should have stopped. Time in which it had no processor counts for little."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._began, self._used = time.monotonic(), self._processor_seconds()

    def is_too_long(self) -> bool:
        waited = time.monotonic() - self._began
        counted = min(waited, self._processor_seconds() - self._used)
        return max(counted, waited / _MOST_STRETCH) > _MARGIN_SECONDS

    def is_blocked(self) -> bool:
        """Whether it has only slept, as on a pipe that nobody writes to. A busy machine is then no excuse."""
        with suppress(psutil.Error):
            return (
                time.monotonic() - self._began > _MARGIN_SECONDS
                and self._processor_seconds() - self._used < _IDLE_SECONDS
                and psutil.Process(self._pid).status() == psutil.STATUS_SLEEPING
            )
        return False

    def _processor_seconds(self) -> float:
        with suppress(psutil.Error):  # it may end at any moment
            return float(sum(psutil.Process(self._pid).cpu_times()[:2]))
        return 0.0
