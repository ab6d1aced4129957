"""Iterative deepening on several threads: each large iteration is split into subtrees.

Their results are taken in the order in which one thread would meet them, so the plan and counts are the same.
"""

from collections.abc import Callable, Iterator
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


class Sharing:
    """Small iterations run on the calling thread. A shared one is one slice, however long it takes."""

    def __init__(self, kernel: Deepening, alone: Callable[[int], int], threads: int) -> None:
        self.kernel = kernel
        kernel.deepens = 0
        self._alone = alone
        self._threads = threads
        self._began = 0  # the expansions before this iteration
        self._shares = False
        self._depth = 0  # of the subtrees

    @cached_property
    def _crew(self) -> Crew[Driver]:
        def hire(budget: Budget) -> Driver:
            return Driver(self.kernel.twin(budget), seeded=True)

        return Crew(self._threads, self.kernel.model.budget, hire)

    def slice(self, most: int) -> int:
        kernel = self.kernel
        signal = self._share() if self._shares else self._alone(most)
        if signal != EXHAUSTED or not kernel.deepen():
            return signal
        self._shares = not kernel.remembers and kernel.expanded - self._began >= SHARED_AFTER
        self._began = kernel.expanded
        return PAUSED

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
        """The subtrees; and the counts above them on reaching each, and at the end."""
        kernel = self.kernel
        before = kernel.expanded, kernel.generated
        self._depth = self._crew.depth_to_split(self._subtrees, self._depth)
        kernel.expanded, kernel.generated = before
        subtrees, counts = [], []
        for subtree in self._subtrees(self._depth):
            subtrees.append(subtree)
            counts.append((kernel.expanded, kernel.generated))
        kernel.model.raise_fault()
        return subtrees, [*counts, (kernel.expanded, kernel.generated)]

    def _subtrees(self, depth: int) -> Iterator[Subtree]:
        """Those at a depth, and the goals above it."""
        kernel = self.kernel
        kernel.begin(kernel.limit)
        while kernel.top or kernel.next_start < kernel.starts_end:
            kernel.grow()
            if (kernel.top and kernel.next_depth() == depth) or _step(kernel) == FOUND:
                yield Subtree(kernel.plan(), kernel.limit, kernel.unwatched)
                kernel.top -= kernel.entry
