"""The limit on a run whose user has set none, since a single horizon can take a solver years."""

import time
from contextlib import suppress

import psutil

from srch.errors import LimitReached

_UNMEASURED = 1 / 25  # of the allowance; most runs end within this, and need not look for child processes


class Allowance:
    """Seconds of processor time, so that a busy machine gets as far as an idle one.

    It is read only when it could be spent on one core, so a solver on many gets that long by the clock.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._next_reading = time.monotonic() + _UNMEASURED * seconds
        self._end: float | None = None

    def check(self) -> None:
        if (now := time.monotonic()) < self._next_reading:
            return
        used = _processor_seconds()
        if self._end is None:
            self._end = used + (1 - _UNMEASURED) * self.seconds
        if used >= self._end:
            self._end = 0  # it stays spent, though a child's time may leave the reading when the child ends
            cause = f"Unrolling gives up after {self.seconds:g} s of processor time by default."
            raise LimitReached(cause, "Set a time limit or a horizon, or use a search.")
        self._next_reading = now + self._end - used


def _processor_seconds() -> float:
    """Of this process and its children, which is where an outside library works."""
    seconds = time.process_time()
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):  # it may end at any moment
            times = child.cpu_times()
            seconds += times.user + times.system
    return seconds
