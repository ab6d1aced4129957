"""A worker process's side of its link with the parent: pickled messages over a pair of pipes.

The parent's ends close however the parent ends, and the worker then exits.
"""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from importlib import import_module
from queue import SimpleQueue
from typing import Any, NamedTuple, NoReturn

from srch.errors import SrchError
from srch.system.budget import Budget, current_budget

_ROOM_TO_ANSWER = 8 << 20  # bytes, under a memory limit so low that srch passes it by starting


class Directive(Enum):
    """What a supervisor may tell a worker at any moment."""

    INTERRUPT = "stop as for Ctrl-C"
    OVERDUE = "you are past your time; say so if you are only waiting"


class Raised(NamedTuple):
    error: SrchError


class Limits(NamedTuple):
    """What a worker asks to be held to."""

    seconds: float | None = None  # the time limit, for its message
    deadline: float | None = None  # on the monotonic clock, which all processes share
    ceiling: int | None = None  # bytes
    overhead: int = 0  # bytes that count against the ceiling, besides those of the processes
    children: tuple[int, ...] = ()
    is_answering: bool = False  # it has stopped work, so Ctrl-C need not hurry it


class Interim(NamedTuple):
    """What to report if the worker is lost. It stays pickled until then, so the parent imports nothing."""

    pickled: bytes


class Waiting:
    """The reply to OVERDUE of a worker that is held up by the reader of its output."""


class Channel:
    """Any thread may send."""

    def __init__(self, inbound: int, outbound: int) -> None:
        self.on_interrupt: Callable[[], None] = lambda: None  # is called on another thread
        self._input, self._output = os.fdopen(inbound, "rb"), os.fdopen(outbound, "wb")
        self._sending = threading.Lock()
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        self._is_waiting = False
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, message: object) -> None:
        data = pickle.dumps(message)
        with self._sending:
            self._output.write(data)
            self._output.flush()

    def receive(self) -> Any:
        return pickle.loads(self._inbox.get())

    def hold_to(self, budget: Budget) -> None:
        """Ask the supervisor to kill this process if it overruns the budget, and keep it informed."""
        ceiling = max(budget.byte_limit, budget.bytes_used() + _ROOM_TO_ANSWER)

        def announce() -> None:
            seconds = budget.seconds
            deadline = None if seconds is None else budget.started + seconds
            self.send(
                Limits(seconds, deadline, ceiling, budget.overhead, budget.children, budget.is_extended)
            )

        budget.on_change = announce
        current_budget.set(budget)
        announce()

    def send_interim(self, report: object) -> None:
        """Replace what the supervisor will report if this process is killed or dies."""
        self.send(Interim(pickle.dumps(report)))

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Within this block the process waits for somebody else, and is not killed for being late."""
        self._is_waiting = True
        try:
            yield
        finally:
            self._is_waiting = False

    def _listen(self) -> None:
        try:
            while True:
                message = pickle.load(self._input)
                if message is Directive.INTERRUPT:
                    self.on_interrupt()
                elif message is not Directive.OVERDUE:
                    self._inbox.put(message)
                elif self._is_waiting:
                    self.send(Waiting())
        finally:
            os._exit(1)  # the parent has gone


def serve(function: str, inbound: int, outbound: int, lifeline: int) -> NoReturn:
    """A worker's main program. It leaves without freeing its objects or waiting for its threads."""
    code = 1
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
        if sys.platform == "linux":
            _die_when_closed(lifeline)
        elif sys.platform == "win32":
            import msvcrt

            inbound, outbound = (msvcrt.open_osfhandle(end, os.O_NOINHERIT) for end in (inbound, outbound))
        channel = Channel(inbound, outbound)
        module, _, name = function.partition(":")
        try:
            getattr(import_module(module), name)(channel)
        except SrchError as error:
            channel.send(Raised(error))
        code = 0
    except BaseException as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
    finally:
        os._exit(code)


def _die_when_closed(pipe: int) -> None:
    """Have Linux end this process when the parent's end of a pipe closes. Nobody writes to the pipe.

    The listening thread does the same on every platform, but one long call of C can hold it up.
    """
    if sys.platform == "linux":
        import fcntl

        signal.signal(signal.SIGIO, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGIO])
        fcntl.fcntl(pipe, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)
