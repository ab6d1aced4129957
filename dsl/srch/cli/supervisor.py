"""The backstop behind a budget: the work runs in a forked process, which this one watches from outside.

Work that checks its budget needs none of this. Work that does not is first *nudged*: a signal raises the
limit wherever it is, so it unwinds to its best answer. Work that is deaf to that, inside one long call of
native code, is killed, and the supervisor says why in its place.

The supervisor forks before the command's imports, so it imports little itself.
"""

import mmap
import os
import select
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from typing import NamedTuple, NoReturn

import psutil

from srch.system.lifeline import die_with, pause_for

# Seconds past a limit, as `_Overrun` counts them.
_FIRST_NUDGE = 0.15
_LAST_NUDGE = 0.45
_KILL = 0.6
_MOST_STRETCH = 5  # how far a busy machine may stretch those
_ONE_KEYPRESS = 0.05  # `timeout` and some shells send one Ctrl-C twice

# Shares of the memory limit.
_MEMORY_NUDGES = (1.01, 1.035, 1.05)
_MEMORY_KILL = 1.06

INTERRUPT, NUDGE = signal.SIGUSR1, signal.SIGUSR2  # what a worker is sent
_SIGNALS = (signal.SIGINT, INTERRUPT, NUDGE)


class Stage(IntEnum):
    WORKING = 0
    STOPPING = 1  # it knows that it must stop
    WAITING = 2  # for a reader, or for a worker of its own: it must be left alone


class Cause(IntEnum):
    NONE = 0
    TIME = 1
    MEMORY = 2
    CTRL_C = 3


class _Cell:
    """An attribute of a Board."""

    def __init__(self, at: int) -> None:
        self.at = at

    def __get__(self, board: "Board", _: object) -> float:
        return board.cells[self.at]

    def __set__(self, board: "Board", value: float) -> None:
        board.cells[self.at] = value


class Board:
    """Numbers that both processes see. The worker posts its limits and how far it has got."""

    stage = _Cell(0)
    deadline = _Cell(1)  # on the monotonic clock; 0 for none
    seconds = _Cell(2)  # the time limit, for its message
    ceiling = _Cell(3)  # resident bytes of both processes; 0 for none
    answered = _Cell(4)  # 1 once the last word is out
    code = _Cell(5)  # the exit code; -1 until the work is done
    cause = _Cell(6)  # of the last nudge
    overhead = _Cell(7)  # bytes to add to the worker's own
    child = _Cell(8)  # the id of a solver's process; 0 for none, and -1 if it was killed for its size

    def __init__(self) -> None:
        self.cells = memoryview(mmap.mmap(-1, mmap.PAGESIZE)).cast("d")
        self.code = -1


class Ending(NamedTuple):
    board: Board
    cause: Cause  # for which it was nudged or killed
    status: int  # of the process; a signal's number is negative
    interrupted: bool
    sent: bytes


def supervise(work: Callable[[Board, int], int], interrupt: int = signal.SIGINT) -> Ending:
    """Run `work(board, pipe)` in a new process, passing on the signal `interrupt` to it.

    It starts with INTERRUPT and NUDGE blocked, may write to the pipe, and returns an exit code.
    """
    board, parent = Board(), os.getpid()
    (inbox, outbox), (lifeline, held) = os.pipe(), os.pipe()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if it was ignored, there would be no status to wait for
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
    earlier = signal.getsignal(interrupt)
    try:
        if not (pid := os.fork()):
            os.close(inbox)
            os.close(held)
            _work(lambda: work(board, outbox), board, lifeline, parent)
        os.close(outbox)
        watch = _Watch(pid, board)
        signal.signal(interrupt, lambda *_: watch.interrupt())
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return watch.until_end(inbox)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(interrupt, earlier)
        for end in inbox, lifeline, held:
            os.close(end)


def _work(work: Callable[[], int], board: Board, lifeline: int, parent: int) -> NoReturn:
    """The worker leaves without freeing its objects, or waiting for a compiler's thread."""
    try:
        die_with(lifeline)
        if sys.platform != "linux":
            threading.Thread(target=lambda: os._exit(len(os.read(lifeline, 1))), daemon=True).start()
        # The terminal's Ctrl-C reaches both processes; only the one that is passed on counts.
        signal.signal(signal.SIGINT, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        if os.getppid() == parent:
            board.code = work()
    finally:
        os._exit(0)


class _Overrun:
    """The time since a limit. Time in which the worker had no processor counts for little."""

    def __init__(self, worker: psutil.Process) -> None:
        self._worker = worker
        self._wall, self._cpu = time.monotonic(), self._used()
        self.nudges = 0

    def _used(self) -> float:
        return float(sum(self._worker.cpu_times()[:2]))

    def seconds(self) -> float:
        wall = time.monotonic() - self._wall
        return max(min(wall, self._used() - self._cpu), wall / _MOST_STRETCH)


class _Watch:
    def __init__(self, pid: int, board: Board) -> None:
        self.pid = pid
        self.board = board
        self.worker = psutil.Process(pid)
        self.cause = Cause.NONE
        self.presses = self.memory_nudges = 0
        self.pressed = 0.0
        self.deadline = 0.0
        self.late: _Overrun | None = None
        self.unheeded: _Overrun | None = None  # since Ctrl-C
        self.is_killed = False

    def interrupt(self) -> None:
        if time.monotonic() > self.pressed + _ONE_KEYPRESS:
            self.presses, self.pressed = self.presses + 1, time.monotonic()
            with suppress(ProcessLookupError):
                os.kill(self.pid, INTERRUPT)

    def until_end(self, inbox: int) -> Ending:
        sent, pause = bytearray(), pause_for(sys.maxsize)
        while not self.is_killed or select.select([inbox], [], [], 0)[0]:
            if select.select([inbox], [], [], pause)[0]:
                if not (part := os.read(inbox, 1 << 16)):
                    break
                sent += part
            with suppress(psutil.Error):  # it may end at any moment
                pause = self._look()
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return Ending(self.board, self.cause, status, self.presses > 0, bytes(sent))

    def _look(self) -> float:
        """Act on any limit that has passed, and say how long to wait before the next look."""
        used = int(self.board.overhead) + self.worker.memory_info().rss
        if self.presses > 1:
            self._kill(Cause.CTRL_C)
        elif self.board.stage != Stage.WAITING:
            used += self._look_at_child(used)
            self._look_at_memory(used)
            self._look_at_clock()
            self._look_at_ctrl_c()
        return pause_for(_MEMORY_NUDGES[0] * self.board.ceiling - used if self.board.ceiling else sys.maxsize)

    def _look_at_child(self, used: int) -> int:
        """Its size. The worker watches it too, but may be busy; it loses no answer if the child is killed."""
        if (pid := int(self.board.child)) > 0 and self.board.ceiling:
            with suppress(psutil.Error):
                size: int = (child := psutil.Process(pid)).memory_info().rss
                if used + size <= _MEMORY_NUDGES[1] * self.board.ceiling or child.ppid() != self.pid:
                    return size
                self.board.child = -1
                self._nudge(Cause.MEMORY)
                child.kill()
        return 0

    def _look_at_memory(self, used: int) -> None:
        share = used / self.board.ceiling if self.board.ceiling else 0
        due = sum(share > each for each in _MEMORY_NUDGES)
        if share > _MEMORY_KILL:
            self._kill(Cause.MEMORY)
        elif due > self.memory_nudges:
            self._nudge(Cause.MEMORY)
        self.memory_nudges = due

    def _look_at_clock(self) -> None:
        if self.deadline != self.board.deadline:
            self.deadline, self.late = self.board.deadline, None
        if self.deadline and time.monotonic() >= self.deadline:
            late = self.late = self.late or _Overrun(self.worker)
            if late.seconds() > _KILL:
                self._kill(Cause.TIME)
            elif late.seconds() > _LAST_NUDGE and not late.nudges:
                late.nudges = 1
                self._nudge(Cause.TIME)
            elif late.seconds() > _FIRST_NUDGE and self.board.stage == Stage.WORKING:
                self._nudge(Cause.TIME)

    def _look_at_ctrl_c(self) -> None:
        """Once it has heard, it may take as long as its answer needs."""
        if self.presses and self.board.stage == Stage.WORKING:
            self.unheeded = self.unheeded or _Overrun(self.worker)
            if self.unheeded.seconds() > _KILL:
                self._kill(Cause.CTRL_C)
            elif self.unheeded.seconds() > _FIRST_NUDGE:
                self._nudge(Cause.CTRL_C)

    def _nudge(self, cause: Cause) -> None:
        self.board.cause = self.cause = cause
        os.kill(self.pid, NUDGE)

    def _kill(self, cause: Cause) -> None:
        """Not if it has just begun to print: stopping it first keeps that from slipping between."""
        os.kill(self.pid, signal.SIGSTOP)
        spared = self.board.stage == Stage.WAITING and self.presses < 2
        os.kill(self.pid, signal.SIGCONT if spared else signal.SIGKILL)
        if not spared:
            self.cause, self.is_killed = cause, True
