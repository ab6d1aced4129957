"""One call of `solve`: the searches that it runs, and the outcome as far as they have got."""

from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from srch.budget import Budget
from srch.problem.domain import INT_MAX
from srch.problem.evaluator import Evaluator, cost_overflow
from srch.problem.families import uniform_cost
from srch.problem.outcome import Options, Outcome, Plan, Status
from srch.problem.problem import Estimate, PlanningProblem
from srch.search.driver import Driver
from srch.search.kernels.best_first import BestFirst, DepthFirst, Greedy
from srch.search.kernels.breadth_first import BreadthFirst
from srch.search.kernels.deepening import Deepening
from srch.search.kernels.kernel import EXHAUSTED, FOUND, PAUSED, Kernel
from srch.search.model.model import Model, StateFunction

if TYPE_CHECKING:
    from srch.analysis.invariants import Invariants
    from srch.search.recording import Recorder

# A search lists a small space by itself, all 181,440 states of the 8-puzzle included, so its counts are the
# textbook's. After this many expansions, invariants get one chance to show that there is no plan.
PATIENCE = 200_000


class Attempt:
    """`outcome` is true at every moment, so a limit may end the attempt anywhere.

    A search that is sure to find cheapest plans first comes with a `unit`: the cost of one unit of its
    kernel's `bound`. Only such a search raises the outcome's bound, and a plan is optimal once that meets it.
    """

    def __init__(
        self, problem: PlanningProblem, estimate: Estimate | None, options: Options, budget: Budget
    ) -> None:
        self.problem = problem
        self.estimate = estimate
        self.options = options
        self.budget = budget
        self.outcome = Outcome(Status.UNKNOWN, stats={"expanded": 0, "generated": 0, "reopened": 0})
        self._sought_refutation = False

    @cached_property
    def model(self) -> Model:
        return Model(self.problem, self.budget, self.estimate)

    @cached_property
    def recorder(self) -> "Recorder | None":
        if not self.options.trace:
            return None
        from srch.search.recording import Recorder

        return Recorder()

    @cached_property
    def step_cost(self) -> int | None:
        """The cost of every step, if they all cost the same."""
        return uniform_cost(self.problem.operators)

    @cached_property
    def invariants(self) -> "Invariants":
        from srch.analysis.invariants import Invariants

        return Invariants(self.problem, self.budget)

    @cached_property
    def informed_unit(self) -> int | None:
        """The `unit` for A* or IDA*: 1 if there is no declared estimate, or it is proved consistent."""
        if self.estimate is None:
            return 1
        from srch.analysis.consistency import is_consistent

        return 1 if not self.estimate.is_guide and is_consistent(self.invariants, self.estimate) else None

    @property
    def is_settled(self) -> bool:
        return self.outcome.status in (Status.OPTIMAL, Status.UNSOLVABLE)

    def informed(self, algorithm: str, estimate: StateFunction | None) -> Kernel:
        """The kernel of `astar`, `idastar`, `greedy` or `dfs`. That of `ucs` is A* with no estimate."""
        if algorithm == "idastar":
            return Deepening(self.model, estimate, weighs_costs=True)
        return {"dfs": DepthFirst, "greedy": Greedy}.get(algorithm, BestFirst)(self.model, estimate)

    def search(self, driver: Driver, unit: int | None = None, expansions: int = INT_MAX) -> bool:
        """Run a search up to so many expansions in all, and record what it shows. Return whether it ended."""
        if not driver.is_seeded:
            self._apply_options(driver)
        if self.recorder and not driver.watch:
            driver.watch = self.recorder.watch(driver.kernel, self.model, is_slow=driver.hasty)
        pause = driver.kernel.expanded + max(0, PATIENCE - self.outcome.stats["expanded"])
        is_due = pause < expansions and not self._sought_refutation and driver.kernel.is_complete
        if is_due and (self._advance(driver, unit, pause) or self.refute()):
            return True
        return self._advance(driver, unit, expansions)

    def _apply_options(self, driver: Driver) -> None:
        kernel, options = driver.kernel, self.options
        kernel.weigh(Fraction(options.weight))
        has_crew = (options.threads or 1) > 1 or options.remote_for(self.problem)
        if has_crew and isinstance(kernel, Deepening) and kernel.is_generated:
            from srch.search.subtrees import Sharing

            driver.sharing = Sharing(kernel, driver.slice, options).slice

    def refute(self) -> bool:
        """Try, once, to prove from invariants that there is no plan. Return whether that settled it."""
        if self._sought_refutation or self.outcome.cost is not None:
            return False
        from srch.analysis.unsolvable import why_unsolvable

        self._sought_refutation = True
        if reason := why_unsolvable(self.invariants):
            self.outcome.status, self.outcome.bound, self.outcome.reason = Status.UNSOLVABLE, None, reason
        return reason is not None

    def _advance(self, driver: Driver, unit: int | None, expansions: int) -> bool:
        kernel = driver.kernel
        before = kernel.stats()
        try:
            signal = driver.run(expansions)
        finally:
            for name, count in kernel.stats().items():
                self.outcome.stats[name] += count - before[name]
            if unit is not None:
                self._raise_bound(unit * kernel.bound())
            if driver.watch and (driver.signal != PAUSED or kernel.expanded < expansions):
                driver.watch.finish()
        if signal == FOUND:
            self._found(kernel.plan(), cheapest=unit is not None and not kernel.is_weighted)
            if unit is not None and kernel.is_weighted:
                self._raise_bound(unit * kernel.bound())  # which may meet the cost
        elif signal == EXHAUSTED:
            self._exhausted(kernel)
        return signal != PAUSED

    def _raise_bound(self, bound: int) -> None:
        outcome = self.outcome
        outcome.bound = max(outcome.bound or 0, min(bound, INT_MAX))
        if outcome.cost is not None and outcome.bound >= outcome.cost:
            outcome.status, outcome.bound, outcome.optimal_if = Status.OPTIMAL, None, None

    def _found(self, plan: Plan, cheapest: bool) -> None:
        outcome, cost = self.outcome, self._cost(plan)
        if cost > INT_MAX:
            if cheapest:
                raise cost_overflow(self.problem)
            self.search(Driver(BestFirst(self.model)), unit=1)  # a cheaper plan may fit
            return
        if outcome.cost is None or cost < outcome.cost:
            outcome.status, outcome.answers, outcome.cost = Status.SOLVED, [plan], cost
        if cheapest:
            self._raise_bound(cost)

    def _exhausted(self, kernel: Kernel) -> None:
        """There is no plan, unless one lies along a path that was dropped for its cost."""
        if kernel.overflowed and Driver(BreadthFirst(self.model)).run() == FOUND:
            raise cost_overflow(self.problem)
        self.outcome.status, self.outcome.bound = Status.UNSOLVABLE, None

    def _cost(self, plan: Plan) -> int:
        if self.step_cost is not None:
            return self.step_cost * len(plan.steps)
        costs = [self.problem.operators[step].cost for step in plan.steps]
        if all(cost.lo == cost.hi for cost in costs):
            return sum(cost.lo for cost in costs)
        return sum(cost for _, cost in Evaluator(self.problem).walk(plan))

    def trust_heuristic(self) -> None:
        """Say that the plan is optimal if the estimate, which led A* or IDA* to it, is admissible.

        With a weight, say what that would prove instead.
        """
        outcome, estimate, weight = self.outcome, self.estimate, self.options.weight
        if outcome.status is not Status.SOLVED or not estimate or estimate.is_guide:
            return
        condition = f"the heuristic `{estimate.name}` never overestimates"
        if weight == 1:
            outcome.optimal_if = condition
        elif outcome.bound is None:
            outcome.reason = f"It costs at most {weight} times the optimum if {condition}."
