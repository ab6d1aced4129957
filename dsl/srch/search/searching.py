"""One searcher at work for an attempt: it is started under the options, and what it shows is recorded."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from srch.errors import Refused
from srch.problem.domain import INT_MAX
from srch.problem.evaluator import cost_overflow
from srch.problem.outcome import Options
from srch.problem.problem import RawPlan
from srch.problem.trace import SearchTrace
from srch.search.attempt import Attempt
from srch.search.driver import Driver
from srch.search.heuristics import Claim
from srch.search.heuristics.heuristic import Blind, Heuristic
from srch.search.records.observer import Observer
from srch.search.searchers.best_first import UniformCost
from srch.search.searchers.breadth_first import BreadthFirst
from srch.search.searchers.searcher import EXHAUSTED, FOUND, PAUSED, Searcher
from srch.system.paths import threshold

# Expansions, after which invariants get one chance to show that there is no plan. By then a search has taken
# about as long as that proof does, and one of a smaller space has ended with the textbook's counts.
_BEFORE_REFUTING = 1_000_000


class Search:
    """It may take turns with others, which all enter their counts, bounds and plans in one outcome.

    Its effort is counted in *work*, of which a unit is one expansion by a blind search that stores its nodes.
    """

    def __init__(self, attempt: Attempt, searcher: Searcher, heuristic: Heuristic) -> None:
        self.attempt = attempt
        self.searcher = searcher
        self.heuristic = heuristic
        self.work_an_expansion = searcher.work + heuristic.work
        self._proves_bounds = searcher.bound() is not None and attempt.is_admissible(heuristic)
        # The driver must not refer to this object, or the searcher's memory would outlive it in a cycle.
        self._record = partial(_record, attempt, searcher, self._proves_bounds, Counter())
        self._driver = _driver(attempt, searcher, self._record)
        self._preliminaries = [Search(attempt, each, Blind()) for each in searcher.preliminaries]

    def advance(self, work: float = INT_MAX) -> bool:
        """Search on for so much more work. Return whether it has ended, or all is settled."""
        attempt, searcher = self.attempt, self.searcher
        while self._preliminaries:
            if self._preliminaries.pop(0).advance() and attempt.is_settled:
                return True
        end = min(searcher.expanded + max(1, int(work / self.work_an_expansion)), INT_MAX)
        left = threshold(_BEFORE_REFUTING, impatient=3) - attempt.outcome.stats["expanded"]
        pause = searcher.expanded + max(0, left)
        if searcher.is_complete and pause < end and (self._run_to(pause) or attempt.refute()):
            return True
        return self._run_to(end) or attempt.is_settled

    def trace(self) -> SearchTrace | None:
        """What it has done so far, if it was observed."""
        if (observer := self.searcher.observer) is None:
            return None
        observer.flush()
        self.searcher.finish_trace(observer.trace, observer)
        return observer.trace

    def _run_to(self, expansions: int) -> bool:
        try:
            signal = self._driver.run(expansions)
        finally:
            self._record()
        if signal == FOUND:
            self._found(self.searcher.plan())
        elif signal == EXHAUSTED:
            self._exhausted()
        return signal != PAUSED

    def _found(self, plan: RawPlan) -> None:
        attempt, outcome, weight = self.attempt, self.attempt.outcome, self.searcher.weight
        cost, bound = attempt.cost_of(plan), self.searcher.bound()
        if cost > INT_MAX:
            if self._proves_bounds and weight.is_one:
                raise cost_overflow(attempt.problem)
            self._blind(UniformCost).advance()  # a cheaper plan may fit
            return
        attempt.offer(plan, cost)
        self._record()
        if bound is None or self._proves_bounds or self.heuristic.claim is not Claim.DECLARED:
            return
        condition = f"the heuristic `{self.heuristic.name}` never overestimates"
        if not weight.is_one:
            outcome.reason = f"It costs at most {attempt.options.weight} times the optimum if {condition}."
        elif bound >= cost:
            outcome.optimal_if = condition

    def _exhausted(self) -> None:
        """There is no plan, unless one lies along a path that was dropped for its cost."""
        if self.searcher.overflowed and self._blind(BreadthFirst)._driver.run() == FOUND:
            raise cost_overflow(self.attempt.problem)
        self.attempt.outcome.is_exhaustive = True

    def _blind(self, kind: type[Searcher]) -> "Search":
        return Search(self.attempt, kind(self.attempt.compiled, Blind(), Options()), Blind())


def start(attempt: Attempt, kind: type[Searcher], heuristic: Heuristic) -> Search:
    """A new search, with the options applied."""
    observer = Observer() if attempt.options.trace else None
    try:
        searcher = _searcher(attempt, kind, heuristic, observer)
    except Refused:
        attempt.refute()  # a proof that there is no plan is a better answer than a refusal
        raise
    if observer is not None:
        trace = SearchTrace(
            attempt.problem,
            "",
            searcher.order,
            searcher.rule,
            searcher.is_informed,
            searcher.drops,
            searcher.keeps_reached,
        )
        observer.begin(trace, searcher.weight.times, heuristic.is_slow)
    return Search(attempt, searcher, heuristic)


def _searcher(
    attempt: Attempt, kind: type[Searcher], heuristic: Heuristic, observer: Observer | None
) -> Searcher:
    if attempt.options.searches_tree and not attempt.options.counting:
        from srch.search.searchers.tree import TreeSearch

        return TreeSearch(kind, attempt.compiled, heuristic, attempt.options, observer)
    if heuristic.is_costly:
        from srch.search.searchers.lazy import LAZY

        kind = LAZY.get(kind, kind)
    return kind(attempt.compiled, heuristic, attempt.options, observer)


def _driver(attempt: Attempt, searcher: Searcher, on_slice: Callable[[], None]) -> Driver:
    """Iterative deepening is shared out, if there are workers and each can compute the heuristic."""
    if (searcher.options.threads or 1) > 1 or searcher.options.remote_for(attempt.problem):
        from srch.search.searchers.deepening import Deepening
        from srch.search.subtrees import SharingDriver

        if isinstance(searcher, Deepening) and searcher.has_formula:
            return SharingDriver(searcher, on_slice)
    return Driver(searcher, on_slice)


def _record(attempt: Attempt, searcher: Searcher, proves_bounds: bool, recorded: Counter[str]) -> None:
    """Bring the outcome up to date with a searcher, of whose counts it has `recorded` so much already."""
    outcome = attempt.outcome
    for name, count in searcher.stats().items():
        outcome.stats[name] = outcome.stats.get(name, 0) + count - recorded[name]
        recorded[name] = count
    if proves_bounds and (bound := searcher.bound()) is not None:
        attempt.prove_bound(bound)
    attempt.options.watch(outcome)
