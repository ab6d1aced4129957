"""Runs a kernel: it owns the clock, grows the memory, and moves to machine code once that pays."""

import time
from collections.abc import Callable
from contextvars import ContextVar
from enum import Enum

from srch.errors import LimitReached
from srch.problem.domain import INT_MAX
from srch.search.kernels.kernel import FULL, PAUSED, Kernel


class Speed(Enum):
    ADAPTIVE = "adaptive"
    PYTHON = "python"
    NATIVE = "native"


# Both speeds give the same results; tests set this to show it.
speed = ContextVar("speed", default=Speed.ADAPTIVE)

_SLICE = 0.02  # seconds between looks at the budget
_PATIENCE = 0.04  # the least seconds spent in Python
_COMPILING_A_LINE = 0.0002  # seconds, roughly


class Driver:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.signal = PAUSED
        self._step: Callable[[int], int] = kernel.step
        self._quota = 1
        self._seeded = False
        self._compiling = _COMPILING_A_LINE * kernel.model.size
        adaptive = max(_PATIENCE, self._compiling / 4)
        self._patience = {Speed.ADAPTIVE: adaptive, Speed.PYTHON: float("inf"), Speed.NATIVE: 0}[speed.get()]

    def run(self, expansions: int = INT_MAX) -> int:
        """Search until the kernel ends, or is PAUSED with this many expansions in all. Return its signal."""
        try:
            self._seed()
            while self.signal == PAUSED and self.kernel.expanded < expansions:
                self._slice(min(self._quota, expansions - self.kernel.expanded))
        except (MemoryError, OSError) as error:  # the system refused what the budget allowed
            raise LimitReached("The machine ran out of memory.") from error
        return self.signal

    def _seed(self) -> None:
        if not self._seeded:
            self._seeded = True
            for state in self.kernel.model.starts():
                self.kernel.seed(state)
            self.kernel.model.raise_fault()

    def _compile(self) -> None:
        """Compiling cannot be interrupted, so it is not begun if it would overrun the time limit."""
        budget, self._patience = self.kernel.model.budget, float("inf")
        if (left := budget.seconds_left) is None or left > self._compiling:
            from srch.native.jit import Compiled

            self._step = Compiled(self.kernel.step)
            budget.check()

    def _slice(self, quota: int) -> None:
        kernel, budget = self.kernel, self.kernel.model.budget
        budget.check()
        if self._patience <= 0:
            self._compile()
        before, started = kernel.expanded, time.perf_counter()
        signal = self._step(quota)
        took = time.perf_counter() - started
        self._patience -= took
        kernel.model.raise_fault()
        budget.report(**kernel.stats())
        if took > _SLICE:
            self._quota = max(1, quota // 2)
        elif took < _SLICE / 2 and signal == PAUSED and kernel.expanded > before:
            self._quota = max(self._quota, 2 * quota)
        if signal == FULL:
            kernel.grow()
        else:
            self.signal = signal
