"""One call of a search solver: the searches that it runs, and the outcome as far as they have got."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from srch.errors import Refused
from srch.problem.domain import INT_MAX
from srch.problem.evaluator import Evaluator, cost_overflow
from srch.problem.families import uniform_cost
from srch.problem.outcome import Guarantee, Holds, Options, Outcome, Plan, Status
from srch.problem.problem import Estimate, PlanningProblem
from srch.problem.trace import Order, SearchTrace
from srch.search.compiled.problem import CompiledProblem
from srch.search.driver import Driver
from srch.search.heuristics import HEURISTICS
from srch.search.heuristics.heuristic import Blind, Claim, Formula, Heuristic, Stage
from srch.search.memo import Memo
from srch.search.records.observer import Observer
from srch.search.searchers.best_first import UniformCost
from srch.search.searchers.breadth_first import BreadthFirst
from srch.search.searchers.searcher import EXHAUSTED, FOUND, PAUSED, Searcher
from srch.system.budget import Budget
from srch.system.paths import threshold

if TYPE_CHECKING:
    from srch.analysis.invariants import Invariants
    from srch.search.heuristics.derivation import Derivation

# Expansions, after which invariants get one chance to show that there is no plan. By then a search has taken
# about as long as that proof does, and one of a smaller space has ended with the textbook's counts.
_BEFORE_REFUTING = 1_000_000


class Attempt:
    """`outcome` is true at every moment, so a limit may end the attempt anywhere."""

    def __init__(self, problem: PlanningProblem, options: Options, budget: Budget) -> None:
        self.problem = problem
        self.options = options
        self.budget = budget
        self.outcome = Outcome(stats={"expanded": 0, "generated": 0, "reopened": 0})
        self.step_cost = uniform_cost(problem.operators)  # None unless all steps cost the same
        self._memo: Memo = Memo() if options.memo is None else options.memo.setdefault("search", Memo())
        self._proved: set[Estimate] = set()
        self._sought_refutation = False

    @cached_property
    def compiled(self) -> CompiledProblem:
        return self._memo.compiled(self.problem, self.budget)

    @cached_property
    def invariants(self) -> "Invariants":
        from srch.analysis.invariants import Invariants

        return Invariants(self.problem, self.budget)

    @cached_property
    def derivation(self) -> "Derivation":
        from srch.search.heuristics.derivation import Derivation

        return Derivation(self.compiled, self.options.threads or 1)

    @property
    def is_settled(self) -> bool:
        return self.outcome.status in (Status.OPTIMAL, Status.UNSOLVABLE)

    # Heuristics

    def declared(self, *claims: Claim) -> Estimate | None:
        """The declared estimate that `--heuristic` names, or by default the first with one of the claims."""
        name, estimates = self.options.heuristic, self.problem.estimates
        if name is None:
            return next((each for each in estimates if Formula.claim_of(each) in claims), None)
        return next((each for each in estimates if each.name == name), None)

    def formula(self, estimate: Estimate | None) -> Heuristic:
        return Formula(self.compiled, estimate) if estimate else Blind()

    def stages(self, kind: type[Searcher]) -> Iterator[Stage]:
        """The heuristic that a searcher gets under the options, or a series of ever stronger ones."""
        estimate, name = self.declared(*kind.takes), self.options.heuristic
        if estimate or name not in HEURISTICS:
            return iter([Stage(self.formula(estimate))])
        if self.options.searches_tree or not kind.takes_derived:
            who = "Tree search" if self.options.searches_tree else "This search"
            raise Refused(f"{who} takes only a declared heuristic or guide, not `{name}`.")
        stages: Iterator[Stage] = getattr(self.derivation, HEURISTICS[name].method)(kind.order is Order.F)
        return stages

    def is_admissible(self, heuristic: Heuristic) -> bool:
        """Whether that is known. A declared heuristic is, once it has been proved consistent."""
        declared = heuristic.formula if heuristic.claim is Claim.DECLARED else None
        if declared and self._memo.is_consistent(self.invariants, declared):
            self._proved.add(declared)
        return self.is_known_admissible(heuristic)

    def is_known_admissible(self, heuristic: Heuristic) -> bool:
        """The same, without seeking a proof."""
        return heuristic.claim is Claim.ADMISSIBLE or heuristic.formula in self._proved

    # Searches

    def start(self, kind: type[Searcher], heuristic: Heuristic) -> "Search":
        """A new search, with the options applied."""
        observer = Observer() if self.options.trace else None
        try:
            searcher = self._searcher(kind, heuristic, observer)
        except Refused:
            self.refute()
            raise
        if observer is not None:
            trace = SearchTrace(
                self.problem,
                "",
                searcher.order,
                searcher.rule,
                searcher.is_informed,
                searcher.drops,
                searcher.keeps_reached,
            )
            observer.begin(trace, searcher.weight.times, heuristic.is_slow)
        return Search(self, searcher, heuristic)

    def _searcher(self, kind: type[Searcher], heuristic: Heuristic, observer: Observer | None) -> Searcher:
        if self.options.searches_tree and not self.options.counting:
            from srch.search.searchers.tree import TreeSearch

            return TreeSearch(kind, self.compiled, heuristic, self.options, observer)
        if heuristic.is_costly:
            from srch.search.searchers.lazy import suited_to

            kind = suited_to(kind, heuristic)
        return kind(self.compiled, heuristic, self.options, observer)

    def refute(self) -> bool:
        """Try, once, to prove from invariants that there is no plan. Return whether that settled it."""
        if self._sought_refutation or self.outcome.cost is not None:
            return False
        from srch.analysis.unsolvable import why_unsolvable

        self._sought_refutation = True
        if reason := why_unsolvable(self.invariants):
            self.outcome.is_exhaustive, self.outcome.reason = True, reason
        return reason is not None

    def offer(self, plan: Plan, cost: int) -> None:
        outcome = self.outcome
        if outcome.cost is None or cost < outcome.cost:
            outcome.answers, outcome.cost, outcome.optimal_if = [plan], cost, None

    def prove_bound(self, bound: int) -> None:
        outcome = self.outcome
        outcome.bound = min(max(outcome.bound or 0, bound), INT_MAX if outcome.cost is None else outcome.cost)

    def cost_of(self, plan: Plan) -> int:
        if self.step_cost is not None:
            return self.step_cost * len(plan.steps)
        costs = [self.problem.operators[step].cost for step in plan.steps]
        if all(cost.lo == cost.hi for cost in costs):
            return sum(cost.lo for cost in costs)
        return sum(cost for _, cost in Evaluator(self.problem).walk(plan))


def doubt_about(heuristic: Heuristic) -> Guarantee:
    """What an optimal search guarantees with a heuristic that is not known to be admissible."""
    name = heuristic.name
    if heuristic.claim is Claim.DECLARED:
        return Guarantee(Holds.YES, Holds.UNPROVED, f"nothing proves that `{name}` never overestimates")
    why = "is a guide, which claims nothing" if heuristic.formula else "may overestimate"
    return Guarantee(Holds.YES, Holds.NO, f"`{name}` {why}")


class Search:
    """One searcher at work. It may take turns with others, and enters what it shows in their one outcome."""

    def __init__(self, attempt: Attempt, searcher: Searcher, heuristic: Heuristic) -> None:
        self.attempt = attempt
        self.searcher = searcher
        self.heuristic = heuristic
        self._tally = _Tally(attempt, searcher)
        self._preliminaries = [Search(attempt, each, Blind()) for each in searcher.preliminaries]
        self._driver = _driver(attempt.problem, searcher, self._tally.update)

    def advance(self, expansions: int = INT_MAX) -> bool:
        """Search on, up to so many expansions in all. Return whether it has ended or all is settled."""
        attempt, searcher = self.attempt, self.searcher
        while self._preliminaries:
            if self._preliminaries.pop(0).advance() and attempt.is_settled:
                return True
        if not self._driver.has_begun and searcher.bound() is not None:
            self._tally.proves_bounds = attempt.is_admissible(self.heuristic)
        left = threshold(_BEFORE_REFUTING, impatient=3) - attempt.outcome.stats["expanded"]
        pause = searcher.expanded + max(0, left)
        if searcher.is_complete and pause < expansions and (self._run(pause) or attempt.refute()):
            return True
        return self._run(expansions)

    def run(self, expansions: int = INT_MAX) -> bool:
        """As `advance`, for a search that gets only one turn. The outcome gets its trace."""
        try:
            return self.advance(expansions)
        finally:
            self.attempt.outcome.trace = self.trace()

    def _run(self, expansions: int) -> bool:
        searcher, outcome = self.searcher, self.attempt.outcome
        try:
            signal = self._driver.run(expansions)
        finally:
            self._tally.update()
        if signal == FOUND:
            self._found(searcher.plan())
        elif signal == EXHAUSTED:
            self._exhausted()
        if signal not in (PAUSED, EXHAUSTED) and (shortfall := searcher.shortfall()):
            outcome.stopped_by(shortfall)
        return signal != PAUSED

    def trace(self) -> SearchTrace | None:
        """What it has done so far, if it was observed."""
        if (observer := self.searcher.observer) is None:
            return None
        observer.flush()
        self.searcher.finish_trace(observer.trace, observer)
        return observer.trace

    def _found(self, plan: Plan) -> None:
        attempt, outcome, weight = self.attempt, self.attempt.outcome, self.searcher.weight
        cost, bound = attempt.cost_of(plan), self.searcher.bound()
        if cost > INT_MAX:
            if self._tally.proves_bounds and weight.is_one:
                raise cost_overflow(attempt.problem)
            self._again(UniformCost).advance()  # a cheaper plan may fit
            return
        attempt.offer(plan, cost)
        self._tally.update()
        if bound is None or self._tally.proves_bounds or self.heuristic.claim is not Claim.DECLARED:
            return
        condition = f"the heuristic `{self.heuristic.name}` never overestimates"
        if not weight.is_one:
            outcome.reason = f"It costs at most {attempt.options.weight} times the optimum if {condition}."
        elif bound >= cost:
            outcome.optimal_if = condition

    def _exhausted(self) -> None:
        """There is no plan, unless one lies along a path that was dropped for its cost."""
        if self.searcher.overflowed and self._again(BreadthFirst)._driver.run() == FOUND:
            raise cost_overflow(self.attempt.problem)
        self.attempt.outcome.is_exhaustive = True

    def _again(self, kind: type[Searcher]) -> "Search":
        return Search(self.attempt, kind(self.attempt.compiled, Blind(), Options()), Blind())


class _Tally:
    """Enters a searcher's counts and bound in the outcome as they change."""

    def __init__(self, attempt: Attempt, searcher: Searcher) -> None:
        self.attempt = attempt
        self.searcher = searcher
        self.proves_bounds = False
        self._entered: Counter[str] = Counter()

    def update(self) -> None:
        outcome = self.attempt.outcome
        for name, count in self.searcher.stats().items():
            outcome.stats[name] = outcome.stats.get(name, 0) + count - self._entered[name]
            self._entered[name] = count
        if self.proves_bounds and (bound := self.searcher.bound()) is not None:
            self.attempt.prove_bound(bound)
        self.attempt.options.watch(outcome)


def _driver(problem: PlanningProblem, searcher: Searcher, on_slice: Callable[[], None]) -> Driver:
    """Iterative deepening is shared out, if there are workers and each can compute the heuristic."""
    options = searcher.options
    if (options.threads or 1) > 1 or options.remote_for(problem):
        from srch.search.searchers.deepening import Deepening
        from srch.search.subtrees import SharingDriver

        if isinstance(searcher, Deepening) and searcher.has_formula:
            return SharingDriver(searcher, on_slice)
    return Driver(searcher, on_slice)
