"""A worker process, from its parent's side. It runs one function of a `Channel`, named "module:function".

A worker may announce limits of its own (`Channel.hold_to`), and as it goes it sends what should be reported
if it were lost (`Channel.send_interim`). It stops by itself at a limit whenever it can. When it cannot, as
inside one long call of C, its parent kills it shortly after the limit, and reports its last interim.
"""

import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from queue import Empty, Queue
from typing import IO, Any, Self

import psutil

from srch.errors import Crashed, InternalError, Interrupted, LimitReached, UsageError
from srch.system import memory
from srch.system.budget import CTRL_C, Budget, out_of_memory, out_of_time
from srch.system.channel import Directive, Interim, Limits, Raised, Waiting
from srch.system.launch import launch

_MOST_UNREAD = 8  # messages; then the worker waits, so that a slow reader costs no memory
_ENDED = object()  # stands in the inbox for the end of the worker's messages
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
    """Within this block a worker that `may_fork` is a copy of this process, which only starts sooner.

    This is safe only in a process whose other threads are all srch's own and idle.
    """
    token = _size_before_forks.set(_own_size())
    try:
        yield
    finally:
        _size_before_forks.reset(token)


def _own_size() -> int:
    return memory.resident_bytes([os.getpid()])


class WorkerLost(Crashed):
    """The worker could not start, or ended while its parent was waiting for it."""

    fault: InternalError | None = None  # set if nothing outside srch is to blame


class WorkerProcess:
    """It starts at once, and leaving the `with` block ends it. Any thread may have one."""

    def __init__(
        self, function: str, budget: Budget, *, may_fork: bool = False, shares_streams: bool = False
    ) -> None:
        """`budget` is the parent's, and ends any wait. The worker may share the parent's standard streams."""
        first_size = _size_before_forks.get() if may_fork and hasattr(os, "fork") else None
        # The memory that a fork copies from earlier work in its parent, which is not charged to its job.
        self.parent_bytes = 0 if first_size is None else max(0, _own_size() - first_size)
        try:
            launched = launch(function, first_size is not None, shares_streams)
        except OSError as error:
            raise WorkerLost(f"The solver's process could not start: {error}.") from error
        self._process, self._output, receiving, self._lifeline = launched
        self.pid, self.budget = self._process.pid, budget
        # Not SimpleQueue: its timed `get` waits for ever if a signal or a busy machine outlasts the timeout.
        self._inbox: Queue[Any] = Queue()
        self._room = threading.Semaphore(_MOST_UNREAD)
        self._last_printed: deque[bytes] = deque(maxlen=1)
        self._limits: Limits | None = None
        self._interim: bytes | None = None
        self._overdue: _Overrun | None = None
        self._interrupted: _Overrun | None = None
        self._killed_for: LimitReached | None = None
        self._began = time.monotonic()
        self._next_look = 0.0
        self._peak = 0
        self._readers = [threading.Thread(target=self._read_messages, args=[receiving], daemon=True)]
        if self._process.stdout:
            printed = self._process.stdout
            self._readers.append(threading.Thread(target=self._read_prints, args=[printed], daemon=True))
        for reader in self._readers:
            reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def send(self, message: object) -> None:
        # Pickled twice, so that the worker's listening thread never waits for an import.
        data = message if isinstance(message, Directive) else pickled(message)
        with suppress(OSError):  # `receive` reports a worker that has died
            pickle.dump(data, self._output)
            self._output.flush()

    def receive(self) -> Any:
        """The next message, or an SrchError that the worker raised.

        Raises LimitReached if the parent's budget ends, or the worker is killed or dies. `take_interim` then
        gives its last report.
        """
        while True:
            pause = self._check()
            try:
                message = self._inbox.get(timeout=pause)
            except Empty:
                continue
            self._room.release()
            if message is _ENDED:
                raise self._failure()
            match message:
                case Raised():
                    raise message.error
                case Limits():
                    self._hold_to(message)
                case Interim():
                    self._interim = message.pickled
                case Waiting():
                    self._overdue = None
                case _:
                    return message

    def interrupt(self) -> None:
        """Ask for its best answer now. If it has announced no limits, it has begun no work and is killed."""
        if self._limits is None or self._interrupted:
            self._kill(Interrupted(CTRL_C))
        else:
            self._interrupted = _Overrun(self.pid)
            self.send(Directive.INTERRUPT)

    def take_interim(self) -> Any:
        """The last interim report, or None if it has sent none since the previous call."""
        report, self._interim = self._interim, None
        return report and pickle.loads(report)

    def usage(self) -> dict[str, float]:
        """The time and memory of its work, as seen from outside."""
        return {"seconds": round(time.monotonic() - self._began, 3), "peak_mb": round(self._peak / 2**20)}

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._output.close()
        self._lifeline.close()
        self._room.release(_MOST_UNREAD)
        for reader in self._readers:
            reader.join(0.5)

    def _hold_to(self, limits: Limits) -> None:
        if self._limits is None:
            self._began = time.monotonic()
        elif limits.deadline != self._limits.deadline:
            self._overdue = None
        self._limits = limits

    def _check(self) -> float:
        """Act on any limit that has passed, and give the seconds until the next look."""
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
        self.send(Directive.OVERDUE)
        is_lost = self._overdue.is_too_long() or self._overdue.is_blocked()
        return out_of_time(limits.seconds or 0) if is_lost else None

    def _kill(self, limit: LimitReached) -> None:
        """`receive` still reads what it had sent, and raises the limit after that."""
        self._killed_for = self._killed_for or limit
        self._process.kill()

    def _read_messages(self, stream: IO[bytes]) -> None:
        try:
            with stream, suppress(EOFError, pickle.UnpicklingError):
                while self._room.acquire() and not self._lifeline.closed:
                    self._inbox.put(pickle.load(stream))
        finally:
            self._inbox.put(_ENDED)

    def _read_prints(self, stream: IO[bytes]) -> None:
        with stream:
            self._last_printed.extend(filter(bytes.strip, stream))

    def _failure(self) -> LimitReached:
        self.end()
        if self._killed_for:
            return self._killed_for
        code = self._process.returncode or 0
        how = f"signal {-code}" if code < 0 else f"exit code {code}"
        cause = f"The solver's process ended unexpectedly ({how})."
        if -code in _SENT_FROM_OUTSIDE or memory.address_limit():
            return WorkerLost(cause, "It was stopped from outside, or the system had no more memory for it.")
        advice = "This is a fault in srch. Please report it with the model."
        if said := b"".join(self._last_printed).decode(errors="replace").strip()[:200]:
            advice += f" It said: {said}"
        failure = WorkerLost(cause, advice)
        failure.fault = InternalError(cause, advice)
        return failure


def pickled(value: object) -> bytes:
    """For another process. Only what a caller gave as a parameter can fail to be pickled."""
    try:
        return pickle.dumps(value)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        advice = "Give numbers, strings, and lists, tuples, sets or dicts of them."
        raise UsageError(f"A parameter cannot be sent to a worker: {error}.", advice) from None


def fault_in(limit: LimitReached) -> InternalError | None:
    """The fault in srch, if that is why a worker was lost."""
    return limit.fault if isinstance(limit, WorkerLost) else None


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
