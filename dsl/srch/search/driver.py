"""Runs a searcher: it paces the steps, grows the memory, and raises the faults that they meet."""

from collections.abc import Callable
from math import inf

from srch.errors import OutOfMemory
from srch.native.pace import FULL, PAUSED, REINDEXED, RESTART, Pacer
from srch.problem.domain import INT_MAX
from srch.search.searchers.searcher import Searcher

COMPILING_PER_LINE = 0.0002  # seconds, roughly


class Driver:
    def __init__(
        self, searcher: Searcher, on_slice: Callable[[], object] = lambda: None, has_begun: bool = False
    ) -> None:
        """`on_slice` is called many times a second. If it `has_begun`, the caller says where it starts."""
        self.searcher = searcher
        self.on_slice = on_slice
        self.has_begun = has_begun
        self.signal = PAUSED
        self.may_compile = True  # a caller may hold it back
        problem = searcher.problem
        self._pacer = Pacer(
            searcher.advance,
            problem.budget,
            COMPILING_PER_LINE * problem.size if searcher.may_compile else inf,
            keep=True,
            level=2 if searcher.is_compute_bound else 1,
            is_slow=searcher.heuristic.compile_first or getattr(problem, "canonical", None) is not None,
        )

    def run(self, expansions: int = INT_MAX) -> int:
        """Search until the end, or until it is PAUSED with this many expansions in all. Return its signal."""
        try:
            if not self.has_begun:
                self.has_begun = True
                self._begin()
            while self.signal == PAUSED and self.searcher.expanded < expansions:
                signal = self.slice(expansions - self.searcher.expanded)
                if signal == FULL:
                    self.searcher.grow()
                elif signal == RESTART:
                    self._begin()
                elif signal != REINDEXED:
                    self.signal = signal
        except (MemoryError, OSError) as error:  # the system refused what the budget allowed
            raise OutOfMemory("The machine ran out of memory.") from error
        return self.signal

    def resume(self) -> int:
        """Run a searcher that has ended and been given more to do."""
        self.signal = PAUSED
        return self.run()

    def begin_again(self) -> None:
        """Have the next `run` start the searcher anew, with the machine code that it has."""
        self.has_begun, self.signal = False, PAUSED

    def _begin(self) -> None:
        self.searcher.begin()
        self.searcher.problem.raise_fault()

    def slice(self, most: int) -> int:
        """Search for a moment, and return the signal. While it is traced, it takes single steps in Python."""
        searcher = self.searcher
        if searcher.observer:
            searcher.problem.budget.check()
            signal = searcher.advance(1)
            searcher.observer.end_step()
        else:
            signal = self._pacer.slice(most, self.may_compile)
        searcher.problem.raise_fault()
        self.on_slice()
        return signal
