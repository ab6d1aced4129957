"""A session in a supervised process: it posts its limits on the board, and heeds the supervisor."""

import io
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from typing import TextIO, TypeVar

import psutil

from srch.cli.session import Exit, Session, View
from srch.cli.supervisor import INTERRUPT, NUDGE, Board, Cause, Ending, Stage, supervise
from srch.errors import Crashed, InternalError, Interrupted, LimitReached, SrchError, as_srch_error
from srch.system.budget import CTRL_C, Budget, out_of_memory, out_of_time
from srch.system.memory import address_limit
from srch.views.documents import Document

T = TypeVar("T")

_ROOM_TO_ANSWER = 8 << 20  # under a limit so low that srch passes it by starting


class _PostedBudget(Budget):
    """Limits that a solver sets for itself are not posted, nor those of the copies that threads get."""

    supervised = True

    def __init__(self, seconds: float | None, megabytes: float | None, session: "WorkerSession") -> None:
        self._session = session
        super().__init__(seconds, megabytes, overhead=session.overhead)

    def restart(self) -> None:
        super().restart()
        board = self._session.board
        board.stage = Stage.WORKING
        board.overhead = self.overhead
        board.seconds = self.seconds or 0
        board.deadline = 0 if self.seconds is None else self.started + self.seconds
        board.ceiling = max(self.byte_limit, board.ceiling or self.bytes_used() + _ROOM_TO_ANSWER)

    def shortage(self, size: int) -> LimitReached | None:
        return None if self._session.delegated_at else super().shortage(size)

    def adopt(self, pid: int, measure: Callable[[], None] | None) -> None:
        super().adopt(pid, measure)
        self._session.board.child = pid

    def check(self) -> None:
        try:
            super().check()
        except LimitReached:
            if self is self._session.budget:
                self._session.board.stage = Stage.STOPPING
            raise


class WorkerSession(Session):
    def __init__(self, arguments: Sequence[str], board: Board) -> None:
        super().__init__(arguments)
        self.board = board
        self.overhead: int = psutil.Process(os.getppid()).memory_info().rss
        self.delegated_at = 0  # this process's size when it began to hand work out
        sys.unraisablehook = _unless_limit
        signal.signal(INTERRUPT, lambda *_: self.interrupt())
        signal.signal(NUDGE, lambda *_: self._heed())
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [INTERRUPT, NUDGE])

    def _new_budget(self, seconds: float | None, megabytes: float | None) -> Budget:
        return _PostedBudget(seconds, megabytes, self)

    def _leave(self) -> None:
        """The supervisor answers a second Ctrl-C."""

    def _heed(self) -> None:
        """Raise the limit here and now, if it still holds."""
        board, budget = self.board, self.budget
        if board.stage == Stage.WAITING or budget is None:
            return
        limit: LimitReached | None = None
        if board.cause == Cause.CTRL_C and board.stage == Stage.WORKING:
            limit = Interrupted(CTRL_C)
        elif board.cause == Cause.TIME and 0 < board.deadline <= time.monotonic():
            limit = out_of_time(board.seconds)
        elif board.cause == Cause.MEMORY and board.child < 0:
            limit, board.child = out_of_memory(budget.byte_limit, budget.megabytes is None), 0
        elif board.cause == Cause.MEMORY:
            limit = budget.shortage(0)
        if limit:
            board.stage, budget.halted = Stage.STOPPING, copy(limit)
            raise limit

    @contextmanager
    def _left_alone(self) -> Iterator[None]:
        stage, self.board.stage = self.board.stage, Stage.WAITING
        try:
            yield
        finally:
            self.board.stage = stage

    def fail(self, error: SrchError) -> Exit:
        """Python wraps a nudge in another error where it lands in the making of a class."""
        if isinstance(error, InternalError) and self.budget and self.budget.halted:
            error = self.budget.halted
        return super().fail(error)

    def _finish(self, stream: TextIO, view: View, document: Callable[[], Document]) -> None:
        self.board.stage = Stage.STOPPING
        super()._finish(stream, view, document)

    def _send(self, stream: TextIO, text: str, is_last: bool) -> None:
        with self._left_alone():
            self.board.answered = self.answered or is_last
            super()._send(stream, text, is_last)
            if is_last and self.board.deadline:  # reports on a run that ended late still need writing
                self.board.deadline = max(self.board.deadline, time.monotonic())

    def delegate(self) -> None:
        self.board.deadline = self.board.ceiling = 0
        self.delegated_at = psutil.Process().memory_info().rss

    def apart(self, work: Callable[[], Iterable[T]]) -> Iterator[T]:
        # What earlier work has left here is inherited, but is not this work's doing.
        grown = psutil.Process().memory_info().rss - self.delegated_at if self.delegated_at else 0

        def run(board: Board, pipe: int) -> int:
            self.board, self.delegated_at = board, 0
            if self.budget:
                self.budget.overhead -= grown
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [INTERRUPT, NUDGE])

            output = os.fdopen(pipe, "wb", closefd=False)
            pickler = pickle.Pickler(output)  # one for all, so that what they share is sent once

            def send(message: object) -> None:
                with self._left_alone():
                    pickler.dump(message)
                    output.flush()

            try:
                for item in work():
                    send(item)
            except Exception as error:
                send(as_srch_error(error))
            return 0

        with self._left_alone():
            ending = supervise(run, INTERRUPT)
        if ending.interrupted and not self.interrupted:
            self.interrupt()
        sent = pickle.Unpickler(io.BytesIO(ending.sent))
        with suppress(EOFError, pickle.UnpicklingError):
            while not isinstance(item := sent.load(), SrchError):
                yield item
            raise item
        if ending.board.code < 0:
            raise _failure(ending)


def _unless_limit(failure: "sys.UnraisableHookArgs") -> None:
    """A nudge may land in a finalizer. The budget's next check raises it again."""
    if not isinstance(failure.exc_value, LimitReached):
        sys.__unraisablehook__(failure)


def stand_in(ending: Ending, session: Session) -> int:
    """Say why a worker ended before its work did, and give the exit code."""
    failure = _failure(ending)
    session.answered = bool(ending.board.answered)
    code = session.fail(failure)
    return Exit.INTERRUPTED if ending.interrupted else code


def _failure(ending: Ending) -> SrchError:
    if ending.interrupted:
        return Interrupted(CTRL_C)
    if ending.cause is Cause.TIME:
        return out_of_time(ending.board.seconds)
    if ending.cause is Cause.MEMORY:
        return out_of_memory(ending.board.ceiling)
    how = f"signal {-ending.status}" if ending.status < 0 else f"exit code {ending.status}"
    cause = f"The solver's process ended unexpectedly ({how})."
    if ending.status in (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGXCPU) or address_limit() is not None:
        return Crashed(cause, "It was stopped from outside, or the system had no more memory for it.")
    return InternalError(cause, "This is a fault in srch. Please report it with the model.")
