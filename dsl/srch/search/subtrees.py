"""Iterative deepening on several threads or machines: each large iteration is split into subtrees.

Their results are taken in the order in which one thread would meet them, so the plan and counts are the same.
"""

from collections.abc import Callable, Iterator
from contextlib import closing
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain, islice
from typing import NamedTuple

from srch.budget import Budget
from srch.crew import Crew, Threads, fingerprint_of
from srch.problem.outcome import Options, Plan
from srch.problem.problem import Estimate, PlanningProblem
from srch.search.driver import Driver
from srch.search.kernels.deepening import Deepening
from srch.search.kernels.kernel import EXHAUSTED, FOUND, FULL, PAUSED
from srch.search.kernels.path import OPERATOR
from srch.search.model.model import Model

SHARED_AFTER = 500_000  # expansions in one iteration
_TASKS_A_WORKER = 64  # their sizes differ widely, so each worker should get many
_FEWEST = 32  # tasks
_PACE = 2_000_000  # expansions of the last iteration that earn a task, for each second of a crew's turn
_TOO_MANY = 32  # times those wanted: handing them out would take longer than doing them
_DEEPEST = 64

Recipe = Callable[[PlanningProblem, Budget], Estimate]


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


def _hire(
    recipe: Recipe | None, weighs_costs: bool, weight: Fraction, problem: PlanningProblem, budget: Budget
) -> tuple[Driver, str]:
    """A searcher on another machine, with its own code and its own databases."""
    model = Model(problem, budget, recipe(problem, budget) if recipe else None)
    kernel = Deepening(model, model.estimate, weighs_costs)
    kernel.weigh(weight)
    return Driver(kernel, seeded=True), _fingerprint(kernel)


def _declared(name: str, problem: PlanningProblem, _: Budget) -> Estimate:
    return next(estimate for estimate in problem.estimates if estimate.name == name)


def _fingerprint(kernel: Deepening) -> str:
    """A prefix is a state's codes and steps' numbers, and it must stay within the limit."""
    model, problem = kernel.model, kernel.model.original
    variables = ((each.name, each.domain.intervals) for each in problem.variables)
    estimates = (kernel.guidance.estimate(start, 0) for start in islice(model.starts(), 1))
    return fingerprint_of(chain(variables, (each.label for each in problem.operators), estimates))


class Sharing:
    """Small iterations run on the calling thread. A shared one is one slice, however long it takes."""

    def __init__(self, kernel: Deepening, alone: Callable[[int], int], options: Options) -> None:
        self.kernel = kernel
        kernel.deepens = 0
        self._alone = alone
        self._options = options
        self._began = 0  # the expansions before this iteration
        self._last = 0  # those of the last one
        self._shares = False
        self._depth = 0  # of the subtrees

    @cached_property
    def _crew(self) -> Crew[Driver]:
        kernel, source = self.kernel, self.kernel.source
        if remote := self._options.remote_for(kernel.model.original):
            recipe = (source.recipe or partial(_declared, source.name)) if source else None
            hire = partial(_hire, recipe, kernel.weighs_costs, kernel.guidance.weight)
            return remote.crew(hire, _fingerprint(kernel))
        threads = self._options.threads or 1
        return Threads(threads, kernel.model.budget, lambda own: Driver(kernel.twin(own), seeded=True))

    def slice(self, most: int) -> int:
        kernel = self.kernel
        signal = self._share() if self._shares else self._alone(most)
        if signal != EXHAUSTED or not kernel.deepen():
            return signal
        self._last, self._began = kernel.expanded - self._began, kernel.expanded
        self._shares = not kernel.remembers and self._last >= SHARED_AFTER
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
        self._depth = self._depth_to_split()
        kernel.expanded, kernel.generated = before
        subtrees, counts = [], []
        for subtree in self._subtrees(self._depth):
            subtrees.append(subtree)
            counts.append((kernel.expanded, kernel.generated))
        kernel.model.raise_fault()
        return subtrees, [*counts, (kernel.expanded, kernel.generated)]

    def _depth_to_split(self) -> int:
        """How deep to cut the tree, for many more subtrees than workers, if the work is worth so many."""
        worth = max(_FEWEST, int(self._last / (_PACE * self._crew.turn)))
        wanted = min(worth, _TASKS_A_WORKER * self._crew.size)
        for depth in range(self._depth, _DEEPEST):
            count = sum(1 for _ in islice(self._subtrees(depth), _TOO_MANY * wanted))
            if count == _TOO_MANY * wanted:
                return max(0, depth - 1)
            if not 0 < count < wanted:
                return depth
        return _DEEPEST

    def _subtrees(self, depth: int) -> Iterator[Subtree]:
        """Those at a depth, and the goals above it."""
        kernel = self.kernel
        kernel.begin(kernel.limit)
        while kernel.top or kernel.next_start < kernel.starts_end:
            kernel.grow()
            if (kernel.top and kernel.next_depth() == depth) or _step(kernel) == FOUND:
                yield Subtree(kernel.plan(), kernel.limit, kernel.unwatched)
                kernel.top -= kernel.entry
