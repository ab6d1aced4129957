"""Iterative deepening on several threads: each large iteration is split into subtrees.

Their results are taken in the order in which one thread would meet them, so the plan and counts are the same.
"""

from contextlib import closing
from functools import cached_property
from typing import NamedTuple

from srch.budget import Budget
from srch.native.crew import Crew
from srch.problem.outcome import Plan
from srch.search.driver import Driver
from srch.search.kernels.deepening import Deepening
from srch.search.kernels.kernel import EXHAUSTED, FOUND, FULL, PAUSED
from srch.search.kernels.path import OPERATOR

SHARED_AFTER = 500_000  # expansions in one iteration
_DEEPEST_SPLIT = 64  # steps


class Subtree(NamedTuple):
    """Plain data: all that a searcher of the same problem needs to do a part of an iteration."""

    prefix: Plan
    limit: int
    unwatched: int


class Findings(NamedTuple):
    plan: Plan | None
    gap_end: int
    overflowed: int
    expanded: int
    generated: int


def search_subtree(driver: Driver, subtree: Subtree) -> Findings:
    kernel = driver.kernel
    assert isinstance(kernel, Deepening)
    _go_to(kernel, subtree)
    kernel.expanded = kernel.generated = 0
    plan = kernel.plan() if driver.resume() == FOUND else None
    return Findings(plan, kernel.gap_end, kernel.overflowed, kernel.expanded, kernel.generated)


def _go_to(kernel: Deepening, subtree: Subtree) -> None:
    """Leave only the end of the prefix on the stack, with the path to it behind."""
    model, entry = kernel.model, kernel.entry
    kernel.remembers = kernel.deepens = kernel.starts_end = 0
    kernel.unwatched = subtree.unwatched
    kernel.seed(model.start(subtree.prefix.initial))
    kernel.begin(subtree.limit)
    _step(kernel)
    for step in subtree.prefix.steps:
        _step(kernel)
        stack = kernel.stack
        at = next(
            at
            for at in range(0, kernel.top, entry)
            if model.origin(stack[at + model.width + OPERATOR]) == step
        )
        stack[:entry], kernel.top = stack[at : at + entry], entry


def _step(kernel: Deepening) -> int:
    """Deal with one state, as Python."""
    kernel.model.budget.check()
    while (signal := kernel.step(1)) == FULL:
        kernel.grow()
    return signal


class SharingDriver(Driver):
    """Small iterations run on the calling thread. A shared one is not paused for `expansions`."""

    kernel: Deepening

    def __init__(self, kernel: Deepening, threads: int) -> None:
        super().__init__(kernel)
        kernel.deepens = 0
        self._threads = threads
        self._began = 0  # the expansions before this iteration
        self._shares = False
        self._depth = 0  # of the subtrees

    @cached_property
    def _crew(self) -> Crew[Driver]:
        def hire(budget: Budget) -> Driver:
            return Driver(self.kernel.twin(budget), seeded=True)

        return Crew(self._threads, self.kernel.model.budget, hire)

    def _slice(self, most: int) -> None:
        kernel = self.kernel
        if self._shares:
            self.signal = self._share()
        else:
            super()._slice(most)
        if self.signal == EXHAUSTED and kernel.deepen():
            self._shares = not kernel.remembers and kernel.expanded - self._began >= SHARED_AFTER
            self.signal, self._began = PAUSED, kernel.expanded

    def _share(self) -> int:
        kernel = self.kernel
        subtrees, counts = self._split()
        expanded = generated = 0  # within subtrees
        with closing(self._crew.results(search_subtree, subtrees)) as results:
            for above, found in zip(counts, results, strict=False):
                expanded, generated = expanded + found.expanded, generated + found.generated
                kernel.gap_end = min(kernel.gap_end, found.gap_end)
                kernel.overflowed |= found.overflowed
                if found.plan:
                    _go_to(kernel, Subtree(found.plan, kernel.limit, kernel.unwatched))
                kernel.expanded, kernel.generated = above[0] + expanded, above[1] + generated
                kernel.model.budget.report(**kernel.stats())
                if found.plan:
                    return FOUND
        kernel.expanded, kernel.generated = counts[-1][0] + expanded, counts[-1][1] + generated
        return EXHAUSTED

    def _split(self) -> tuple[list[Subtree], list[tuple[int, int]]]:
        """Enough subtrees; and the counts above them on reaching each, and at the end."""
        kernel = self.kernel
        before = kernel.expanded, kernel.generated
        while True:
            subtrees, counts = self._split_at(self._depth)
            kernel.expanded, kernel.generated = before
            if not 0 < len(subtrees) < self._crew.tasks_wanted or self._depth == _DEEPEST_SPLIT:
                return subtrees, counts
            self._depth += 1

    def _split_at(self, depth: int) -> tuple[list[Subtree], list[tuple[int, int]]]:
        kernel = self.kernel
        subtrees, counts = [], []
        kernel.begin(kernel.limit)
        while kernel.top or kernel.next_start < kernel.starts_end:
            kernel.grow()
            if (kernel.top and kernel.next_depth() == depth) or _step(kernel) == FOUND:
                subtrees.append(Subtree(kernel.plan(), kernel.limit, kernel.unwatched))
                counts.append((kernel.expanded, kernel.generated))
                kernel.top -= kernel.entry
        kernel.model.raise_fault()
        return subtrees, [*counts, (kernel.expanded, kernel.generated)]
