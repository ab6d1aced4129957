"""Iterative deepening on several threads or machines: each large iteration is split into subtrees.

Their results are taken in the order in which one thread would meet them, so the plan and counts are the same.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cached_property, partial
from itertools import chain, islice
from typing import NamedTuple

from srch.native.pace import EXHAUSTED, FOUND, RESTART
from srch.problem.outcome import Options
from srch.problem.problem import Estimate, PlanningProblem, RawPlan
from srch.search.compiled.problem import CompiledProblem
from srch.search.driver import Driver
from srch.search.heuristics.heuristic import Blind, Formula
from srch.search.records.pruning import Steps
from srch.search.searchers.deepening import Deepening
from srch.system.budget import Budget
from srch.system.paths import threshold
from srch.system.pool import Pool, Threads, fingerprint_of

_SHARED_AFTER = 500_000  # expansions in one iteration; a smaller one ends before workers have compiled

_TASKS_PER_WORKER = 64  # their sizes differ widely, so each worker should get many
_FEWEST = 32  # tasks in an iteration
_PACE = 2_000_000  # expansions a second, by which tasks are sized to last for the pool's `task_seconds`
_TOO_MANY = 32  # times the tasks wanted; handing out so many would take longer than doing them
_DEEPEST = 64  # steps; a tree that is still too narrow there is split as it is

Recipe = Callable[[PlanningProblem, Budget], Estimate]


class Subtree(NamedTuple):
    """Plain data: all that a searcher of the same problem needs to do a part of an iteration."""

    prefix: RawPlan
    limit: int
    cycle_check_from: int
    redundant: Sequence[Steps]


class Findings(NamedTuple):
    plan: RawPlan | None
    below_next_limit: int
    overflowed: bool
    expanded: int
    generated: int


class _SubtreeDriver(Driver):
    """It stops at the end of the iteration."""

    def slice(self, most: int) -> int:
        signal = super().slice(most)
        return EXHAUSTED if signal == RESTART else signal


def search_subtree(driver: Driver, subtree: Subtree) -> Findings:
    search = driver.searcher
    assert isinstance(search, Deepening)
    _go_to(search, subtree)
    search.stack.expanded = search.stack.generated = 0
    plan = search.plan() if driver.resume() == FOUND else None
    return Findings(plan, search.below_next_limit, search.overflowed, *_counts(search))


def _below(prefix: RawPlan, search: Deepening) -> Subtree:
    return Subtree(prefix, search.limit, search.cycle_check_from, search.stack.pruning.sequences)


def _counts(search: Deepening) -> tuple[int, int]:
    return search.stack.expanded, search.stack.generated


def _go_to(search: Deepening, subtree: Subtree) -> None:
    """Leave only the end of the prefix on the stack, with the path to it behind."""
    search.transpositions.is_in_use, search.cycle_check_from, search.roots = 0, subtree.cycle_check_from, []
    search.stack.pruning.refuse(subtree.redundant)
    search.seed(search.problem.start(subtree.prefix.initial))
    search.begin_iteration(subtree.limit)
    for operator in subtree.prefix.steps:
        _step(search)
        search.stack.keep_only(operator)


def _step(search: Deepening) -> int:
    """Pop and expand one node, in Python."""
    search.problem.budget.check()
    search.grow()
    return search.step(1)


def _worker(
    kind: type[Deepening],
    options: Options,
    problem: PlanningProblem,
    formula: Estimate | None,
    budget: Budget,
) -> Driver:
    """A searcher that shares nothing with any other, and is told where to start."""
    compiled = CompiledProblem(problem, budget)
    return _SubtreeDriver(
        kind(compiled, Formula(compiled, formula) if formula else Blind(), options), has_begun=True
    )


def _remote_worker(
    kind: type[Deepening], options: Options, recipe: Recipe | None, problem: PlanningProblem, budget: Budget
) -> tuple[Driver, str]:
    """A searcher on another machine, with its own code and its own databases."""
    driver = _worker(kind, options, problem, recipe(problem, budget) if recipe else None, budget)
    assert isinstance(driver.searcher, Deepening)
    return driver, _fingerprint(driver.searcher)


def _declared(name: str, problem: PlanningProblem, _: Budget) -> Estimate:
    return next(estimate for estimate in problem.estimates if estimate.name == name)


def _fingerprint(search: Deepening) -> str:
    """What workers must agree on to share subtrees: the states' codes, the steps, and the heuristic."""
    problem = search.problem.original
    variables = ((each.name, each.domain.intervals) for each in problem.variables)
    estimates = (search.heuristic.estimate(start, 0) for start in islice(search.problem.starts(), 1))
    return fingerprint_of(chain(variables, (each.label for each in problem.operators), estimates))


class SharingDriver(Driver):
    """Small iterations run on the calling thread. A shared one is one slice, however long it takes."""

    searcher: Deepening

    def __init__(self, searcher: Deepening, on_slice: Callable[[], None]) -> None:
        super().__init__(searcher, on_slice)
        self._shares = False
        self._depth = 0  # of the subtrees

    @cached_property
    def _pool(self) -> Pool[Driver]:
        search, formula, problem = self.searcher, self.searcher.formula, self.searcher.problem.original
        kind, options = type(search), search.options.for_worker()
        if remote := search.options.remote_for(problem):
            recipe = (formula.recipe or partial(_declared, formula.name)) if formula else None
            return remote.pool(partial(_remote_worker, kind, options, recipe), _fingerprint(search))
        make_worker = partial(_worker, kind, options, problem, formula)
        return Threads(search.options.threads or 1, search.problem.budget, make_worker)

    def slice(self, most: int) -> int:
        search = self.searcher
        signal = self._share() if self._shares else super().slice(most)
        if signal == RESTART:
            is_large = search.expanded - search.expanded_before >= threshold(_SHARED_AFTER, split=0)
            self._shares = is_large and not search.transpositions.is_in_use and not search.observer
        return signal

    def _share(self) -> int:
        search, stack = self.searcher, self.searcher.stack
        subtrees, counts = self._split()
        expanded = generated = 0  # within subtrees
        with closing(self._pool.results(search_subtree, subtrees)) as results:
            for above, found in zip(counts, results, strict=False):
                expanded, generated = expanded + found.expanded, generated + found.generated
                search.below_next_limit = min(search.below_next_limit, found.below_next_limit)
                stack.overflowed |= found.overflowed
                if found.plan:
                    _go_to(search, _below(found.plan, search))
                    _step(search)
                stack.expanded, stack.generated = above[0] + expanded, above[1] + generated
                self.on_slice()
                if found.plan:
                    return FOUND
        stack.expanded, stack.generated = counts[-1][0] + expanded, counts[-1][1] + generated
        return RESTART if search.has_cut_off() else EXHAUSTED

    def _split(self) -> tuple[list[Subtree], list[tuple[int, int]]]:
        """The subtrees, and the counts of the search above them: on reaching each, and at its end."""
        search, before = self.searcher, _counts(self.searcher)
        self._depth = self._depth_to_split()
        search.stack.expanded, search.stack.generated = before
        subtrees, counts = [], []
        for subtree in self._subtrees(self._depth):
            subtrees.append(subtree)
            counts.append(_counts(search))
        search.problem.raise_fault()
        return subtrees, [*counts, _counts(search)]

    def _depth_to_split(self) -> int:
        """How deep to cut the tree, for many more subtrees than workers, if the work is worth so many."""
        worth = max(_FEWEST, int(self.searcher.last_iteration / (_PACE * self._pool.task_seconds)))
        wanted = min(worth, threshold(_TASKS_PER_WORKER, split=4) * self._pool.size)
        for depth in range(self._depth, _DEEPEST):
            count = sum(1 for _ in islice(self._subtrees(depth), _TOO_MANY * wanted))
            if count == _TOO_MANY * wanted:
                return max(0, depth - 1)
            if not 0 < count < wanted:
                return depth
        return _DEEPEST

    def _subtrees(self, depth: int) -> Iterator[Subtree]:
        """The subtrees that begin at a depth. A goal above that depth counts as one."""
        search, stack = self.searcher, self.searcher.stack
        search.begin_iteration(search.limit)
        while not stack.is_empty():
            search.grow()
            if stack.next_depth() == depth:
                yield _below(search.path_to(stack.pop()), search)
            elif _step(search) == FOUND:
                yield _below(search.plan(), search)
