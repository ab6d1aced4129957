"""Runs restricted Python in short slices: as it is at first, and as machine code once that pays."""

import sys
import time
from collections.abc import Callable
from math import inf

from srch.system.budget import Budget
from srch.system.paths import threshold

# Why a step returned.
PAUSED = 0  # it has used up its quota
FULL = 1  # its arrays must grow before it can go on
REINDEXED = 2  # it only caught up with a table that has grown, and used none of its quota
RESTART = 3  # it must be started again
FOUND = 4  # it has an answer
EXHAUSTED = 5  # it has proved that there is no answer, or no further one
GAVE_UP = 6  # it has no answer, and proves nothing
DONE = 7  # it has finished a job that is no search, such as filling a table

_SLICE = 0.02  # seconds between looks at the budget
_LLVM_BYTES = 70 << 20  # what loading LLVM and compiling a small step take
_LLVM_ADDRESSES = 320 << 20  # what they map
_PATIENCE = 0.04  # the least seconds spent in Python, unless the machine code is cached
_BEFORE_LOOKING = 0.01  # seconds in Python, after which it is worth looking for cached code


class Pacer:
    """Calls `step(quota)`, which does at most that much work, with quotas that each take a moment.

    Where a slice ends depends on the clock, so it must have no effect on what the steps find or count.
    """

    def __init__(
        self,
        step: Callable[[int], int],
        budget: Budget,
        compiling: float,
        keep: bool = False,
        level: int = 1,
        is_slow: bool = False,
    ) -> None:
        """`compiling` is roughly the seconds that it would take to compile `step`; infinity forbids it.

        `keep` caches the machine code, for the next run of this model or of one that has the same code.
        `level` 2 compiles for longer, which pays where a loop waits for the processor and not for memory.
        If even one unit of the quota `is_slow` in Python, the step is compiled before its first slice.
        """
        self._step = step
        self._budget = budget
        self._compiling = compiling
        self._keep = keep
        self._level = level
        self._quota = 1
        self._largest_quota = threshold(1 << 40, stepwise=1)
        patience = 0 if is_slow else max(_PATIENCE, compiling / 4)
        self._patience = threshold(patience, python=inf, native=0)  # seconds left in Python
        # The patience that is left when it looks in the cache, which it does once.
        self._looks_at = patience - _BEFORE_LOOKING if keep else -inf

    def slice(self, most: int = sys.maxsize, may_compile: bool = True) -> int:
        """Check the budget, then take one step with a quota of at most `most`, and return its signal.

        Unless it `may_compile`, it takes machine code only from the cache.
        """
        self._budget.check()
        if (may_compile and self._patience <= 0) or (self._patience < self._looks_at and self._is_cached()):
            self._compile()
        quota, started, used = min(self._quota, most), time.perf_counter(), time.thread_time()
        signal = self._step(quota)
        took = time.perf_counter() - started
        self._patience -= time.thread_time() - used  # waiting for a processor is no reason to compile
        if took > _SLICE:
            self._quota = max(1, quota // 2)
        elif took < _SLICE / 2 and signal == PAUSED:
            self._quota = min(max(self._quota, 2 * quota), self._largest_quota)
        return signal

    def run(self, grow: Callable[[], bool] = lambda: False) -> bool:
        """Take steps until they are DONE, which gives True, or until `grow` refuses to make room."""
        while (signal := self.slice()) != DONE:
            if signal == FULL and not grow():
                return False
        return True

    def _is_cached(self) -> bool:
        from srch.native.statics import Statics

        self._looks_at = -inf
        return Statics(self._step).recall() is not None

    def _compile(self) -> None:
        """Unless LLVM would itself pass a limit: Python is slower, but may still find the answer."""
        self._patience, budget = inf, self._budget
        left = budget.seconds_left
        if self._compiling >= (inf if left is None else left):
            return
        is_loaded = "srch.native.jit" in sys.modules
        if is_loaded or (budget.bytes_left() > _LLVM_BYTES and budget.addresses_left() > _LLVM_ADDRESSES):
            from srch.native.jit import Compiled

            self._step = Compiled(self._step, self._keep, self._level, budget.check)
            budget.check()
