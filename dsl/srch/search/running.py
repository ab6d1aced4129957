"""One searcher at work for a run: it is started under the options, and what it shows is recorded."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, cast

from srch.errors import Refused
from srch.native.pace import EXHAUSTED, FOUND, PAUSED
from srch.problem.domain import INT_MAX
from srch.problem.evaluator import cost_overflow
from srch.problem.outcome import Options
from srch.problem.problem import RawPlan
from srch.problem.trace import SearchTrace
from srch.search.compiled.problem import CompiledProblem
from srch.search.driver import Driver
from srch.search.heuristics import Claim
from srch.search.heuristics.heuristic import Blind, CostlyHeuristic, Heuristic
from srch.search.records.observer import Observer
from srch.search.searchers.best_first import AStar, Greedy, UniformCost
from srch.search.searchers.breadth_first import BreadthFirst
from srch.search.searchers.searcher import Searcher
from srch.search.solver_run import SolverRun
from srch.system.paths import threshold

if TYPE_CHECKING:
    from srch.search.elimination import Elimination

# Expansions, after which invariants get one chance to show that there is no plan. By then a search has taken
# about as long as that proof does, and one of a smaller space has ended with the textbook's counts.
_BEFORE_REFUTING = 1_000_000


class RunningSearch:
    """It may take turns with others, which all enter their counts, bounds and plans in one outcome.

    Its effort is counted in *work*, of which a unit is one expansion by a blind search that stores its nodes.
    """

    def __init__(self, run: SolverRun, searcher: Searcher, heuristic: Heuristic) -> None:
        self.run = run
        self.searcher = searcher
        self.heuristic = heuristic
        self._proves_bounds = searcher.bound() is not None and run.is_admissible(heuristic)
        # The driver must not refer to this object, or the searcher's memory would outlive it in a cycle.
        self._record = partial(_record, run, searcher, self._proves_bounds, Counter())
        self.driver = _driver(run, searcher, self._record)
        self._to_beat: int | None = None  # the cost below which an anytime search looks
        self._preliminaries = [RunningSearch(run, each, Blind()) for each in searcher.preliminaries]

    @property
    def work_per_expansion(self) -> float:
        form = getattr(self.searcher.problem, "canonical", None)
        return self.searcher.work_per_expansion(self.run.heft * (form.slowdown if form else 1))

    @property
    def work(self) -> float:
        """That of all its expansions so far."""
        return self.searcher.expanded * self.work_per_expansion

    def advance(self, work: float = INT_MAX) -> bool:
        """Search on for so much more work. Return whether it has ended, or all is settled."""
        run, searcher = self.run, self.searcher
        while self._preliminaries:
            if self._preliminaries.pop(0).advance() and run.is_settled:
                return True
        end = min(searcher.expanded + max(1, int(work / self.work_per_expansion)), INT_MAX)
        left = threshold(_BEFORE_REFUTING, impatient=3) - run.outcome.stats["expanded"]
        pause = searcher.expanded + max(0, left)
        if searcher.is_complete and pause < end and (self._run_to(pause) or run.refute()):
            return True
        return self._run_to(end) or run.is_settled

    def trace(self) -> SearchTrace | None:
        """What it has done so far, if it was observed."""
        if (observer := self.searcher.observer) is None:
            return None
        observer.flush()
        self.searcher.finish_trace(observer.trace, observer)
        return observer.trace

    def _run_to(self, expansions: int) -> bool:
        if not self.searcher.is_anytime:
            return self._search_to(expansions)
        while not self.run.is_settled:
            self._aim_below_incumbent()
            if self.run.is_settled or not self._search_to(expansions):
                break
        return self.run.is_settled

    @cached_property
    def _elimination(self) -> "Elimination":
        from srch.search.elimination import Elimination

        return Elimination(self.run.compiled, len(cast(RawPlan, self.run.outcome.answers[0]).steps))

    def _aim_below_incumbent(self) -> None:
        """After any search has found a better plan, drop its needless steps and look for one better still."""
        run, outcome = self.run, self.run.outcome
        if outcome.cost is None or outcome.cost == self._to_beat:
            return
        [plan] = outcome.answers
        assert isinstance(plan, RawPlan)
        plan = self._elimination.shortened(plan, outcome.cost)
        run.offer(plan, run.cost_of(plan))
        self._record()
        self._to_beat = outcome.cost
        if self.searcher.aim_below(self._to_beat):
            self.driver.begin_again()

    def _search_to(self, expansions: int) -> bool:
        try:
            signal = self.driver.run(expansions)
        finally:
            self._record()
        if signal == FOUND:
            self._found(self.searcher.plan())
        elif signal == EXHAUSTED:
            self._exhausted()
        return signal != PAUSED

    def _found(self, plan: RawPlan) -> None:
        run, outcome, weight = self.run, self.run.outcome, self.searcher.weight
        cost, bound = run.cost_of(plan), self.searcher.bound()
        if cost > INT_MAX:
            if self._proves_bounds and weight.is_one:
                raise cost_overflow(run.problem)
            self._blind(UniformCost).advance()  # a cheaper plan may fit
            return
        run.offer(plan, cost)
        self._record()
        if bound is None or self._proves_bounds or self.heuristic.claim is not Claim.DECLARED:
            return
        condition = f"the heuristic `{self.heuristic.name}` never overestimates"
        if not weight.is_one:
            outcome.reason = f"It costs at most {run.options.weight} times the optimum if {condition}."
        elif bound >= cost == outcome.cost:
            outcome.optimal_if = condition

    def _exhausted(self) -> None:
        """There is no plan, unless one lies along a path that was dropped for its cost."""
        if self._to_beat is not None:
            self.run.prove_bound(self._to_beat)
            return
        if self.searcher.overflowed and self._blind(BreadthFirst).driver.run() == FOUND:
            raise cost_overflow(self.run.problem)
        self.run.outcome.is_exhaustive = True
        self.run.credit()

    def _blind(self, kind: type[Searcher]) -> "RunningSearch":
        return RunningSearch(self.run, kind(self.run.compiled, Blind(), Options()), Blind())


def start(
    run: SolverRun, kind: type[Searcher], heuristic: Heuristic, problem: CompiledProblem | None = None
) -> RunningSearch:
    """A new search, with the options applied. A reduced `problem` has gaps, so it is not traced."""
    problem = problem or run.compiled
    observer = Observer() if run.options.trace and problem is run.compiled else None
    try:
        searcher = _searcher(run, kind, heuristic, observer, problem)
    except Refused:
        run.refute()  # a proof that there is no plan is a better answer than a refusal
        raise
    if observer is not None:
        trace = SearchTrace(
            run.problem,
            "",
            searcher.order,
            searcher.rule,
            searcher.is_informed,
            searcher.drops,
            searcher.keeps_reached,
            run.options.ties,
        )
        observer.begin(trace, searcher.weight.times, heuristic.compile_first)
    return RunningSearch(run, searcher, heuristic)


def _searcher(
    run: SolverRun,
    kind: type[Searcher],
    heuristic: Heuristic,
    observer: Observer | None,
    problem: CompiledProblem,
) -> Searcher:
    if run.options.searches_tree and not run.options.counting:
        from srch.search.searchers.tree import TreeSearch

        return TreeSearch(kind, problem, heuristic, run.options, observer)
    if isinstance(heuristic, CostlyHeuristic) and kind in (AStar, Greedy):
        from srch.search.searchers.lazy import LazyAStar, LazyGreedy

        kind = LazyAStar if kind is AStar else LazyGreedy
    return kind(problem, heuristic, run.options, observer)


def _driver(run: SolverRun, searcher: Searcher, on_slice: Callable[[], None]) -> Driver:
    """Iterative deepening is shared out, if there are workers and each can compute the heuristic."""
    if (searcher.options.threads or 1) > 1 or searcher.options.remote_for(run.problem):
        from srch.search.searchers.deepening import Deepening
        from srch.search.subtrees import SharingDriver

        if isinstance(searcher, Deepening) and searcher.has_formula:
            return SharingDriver(searcher, on_slice)
    return Driver(searcher, on_slice)


def _record(run: SolverRun, searcher: Searcher, proves_bounds: bool, recorded: Counter[str]) -> None:
    """Bring the outcome up to date with a searcher, of whose counts it has `recorded` so much already."""
    outcome = run.outcome
    for name, count in searcher.stats().items():
        outcome.stats[name] = outcome.stats.get(name, 0) + count - recorded[name]
        recorded[name] = count
    if proves_bounds and (bound := searcher.bound()) is not None:
        run.prove_bound(bound)
    run.options.watch(outcome)
