"""Runs a kernel: it paces the steps, grows the memory, and raises the faults that they meet."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from srch.errors import LimitReached
from srch.native.pace import Pacer
from srch.problem.domain import INT_MAX
from srch.search.kernels.kernel import FULL, PAUSED, Kernel

if TYPE_CHECKING:
    from srch.search.recording.watch import Watch

COMPILING_A_LINE = 0.0002  # seconds, roughly


class Driver:
    def __init__(self, kernel: Kernel, hasty: bool = False, seeded: bool = False) -> None:
        """`hasty` compiles at once, for a kernel whose every expansion is slow in Python.

        If it is `seeded`, the caller says where the kernel starts.
        """
        self.kernel = kernel
        self.hasty = hasty
        self.watch: Watch | None = None  # takes the steps for as long as it records them
        self.signal = PAUSED
        self.is_seeded = seeded
        self.sharing: Callable[[int], int] | None = None  # takes the place of `slice`, on several workers
        model = kernel.model
        self._pacer = Pacer(
            kernel.step,
            model.budget,
            COMPILING_A_LINE * model.size,
            keep=kernel.is_tight or model.is_reused,
            level=2 if kernel.is_tight else 1,
            hasty=hasty,
        )

    def run(self, expansions: int = INT_MAX) -> int:
        """Search until the kernel ends, or is PAUSED with this many expansions in all. Return its signal."""
        try:
            self._seed()
            while self.signal == PAUSED and self.kernel.expanded < expansions:
                self.signal = (self.sharing or self.slice)(expansions - self.kernel.expanded)
        except (MemoryError, OSError) as error:  # the system refused what the budget allowed
            raise LimitReached("The machine ran out of memory.") from error
        return self.signal

    def resume(self) -> int:
        """Run a kernel that has ended and been given more to do."""
        self.signal = PAUSED
        return self.run()

    def _seed(self) -> None:
        if not self.is_seeded:
            self.is_seeded = True
            for state in self.kernel.model.starts():
                self.kernel.seed(state)
            self.kernel.model.raise_fault()

    def slice(self, most: int) -> int:
        """Search for a moment, and return the signal."""
        kernel = self.kernel
        signal = self.watch.step() if self.watch else None
        if signal is None:
            signal = self._pacer.slice(most)
        kernel.model.raise_fault()
        kernel.model.budget.report(**kernel.stats())
        if signal != FULL:
            return signal
        kernel.grow()
        return PAUSED
