"""Checks the budget on behalf of the grounder, which the API runs in its caller's own process.

Grounding has a great many loops over one collection, which may hold millions of elements. A thread watches
the budget for them, and raises the limit in the thread that works. It cannot break into one call of C.
"""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import TypeVar

from srch.errors import Interrupted, LimitReached
from srch.system.budget import CTRL_C, Budget, current_budget, out_of_time

T = TypeVar("T")

_PAUSE = 0.02  # seconds between looks
# These only compute, and share nothing half made with other work, so they can be left at any line.
_STOPPABLE = ("srch.ground", "srch.problem", "srch.data", "srch.pddl")


class _Stop(BaseException):
    """Injected by the watchdog thread. It is a BaseException, so `except Exception` cannot swallow it."""


def watched(budget: Budget, work: Callable[[], T]) -> T:
    """Do work that is thrown away if it fails. Raises LimitReached soon after the budget ends."""
    watchdog = _Watchdog(budget, sys._getframe())
    with suppress(RuntimeError):  # the system has no thread to spare
        watchdog.start()
    outer = current_budget.set(budget)
    try:
        try:
            return work()
        finally:
            watchdog.dismiss()
    except _Stop:
        watchdog.dismiss()
    finally:
        current_budget.reset(outer)
    raise watchdog.limit


class _Watchdog(threading.Thread):
    limit: LimitReached  # the one that it has raised

    def __init__(self, budget: Budget, caller: FrameType) -> None:
        super().__init__(name="srch watchdog", daemon=True)
        self._budget, self._caller, self._worker = budget, id(caller), threading.get_ident()
        self._dismissed = threading.Event()

    def dismiss(self) -> None:
        self._dismissed.set()
        if self.is_alive():
            self.join()

    def run(self) -> None:
        while not self._dismissed.wait(_PAUSE):
            if limit := self._passed():
                import ctypes

                self.limit = limit
                if self._can_stop():
                    worker, stop = ctypes.c_ulong(self._worker), ctypes.py_object(_Stop)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(worker, stop)

    def _passed(self) -> LimitReached | None:
        """Not `check`, which calls the user's `on_progress` and may depend on its thread."""
        budget = self._budget
        if budget.interrupted:
            return Interrupted(CTRL_C)
        if budget.seconds is not None and budget.seconds_left == 0:
            return out_of_time(budget.seconds)
        return budget.shortage(0)

    def _can_stop(self) -> bool:
        """The worker waits for the GIL meanwhile, so it meets the exception where it stands."""
        frame = sys._current_frames().get(self._worker)
        if not frame or not frame.f_globals.get("__name__", "").startswith(_STOPPABLE):
            return False
        while frame and id(frame) != self._caller:
            if frame.f_code.co_name == "<module>":  # an import must not be left half done
                return False
            frame = frame.f_back
        return frame is not None
