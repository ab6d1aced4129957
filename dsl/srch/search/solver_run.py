"""One call of a search solver: what its searches share, and the outcome as far as they have got."""

from functools import cached_property
from typing import TYPE_CHECKING

from srch.errors import InternalError
from srch.problem.domain import INT_MAX
from srch.problem.evaluator import Evaluator
from srch.problem.families import uniform_cost
from srch.problem.outcome import Options, Outcome, Status
from srch.problem.problem import Estimate, PlanningProblem, RawPlan
from srch.search.compiled.problem import CompiledProblem
from srch.search.heuristics import BEST, HEURISTICS, Claim, declared_estimate
from srch.search.heuristics.heuristic import Heuristic
from srch.search.memo import Memo
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.analysis.invariants import Invariants
    from srch.search.heuristics.derivation import Derivation


class SolverRun:
    """`outcome` is true at every moment, so a limit may end the run anywhere."""

    def __init__(self, problem: PlanningProblem, options: Options, budget: Budget) -> None:
        self.problem = problem
        self.options = options
        self.budget = budget
        self.outcome = Outcome(stats={"expanded": 0, "generated": 0, "reopened": 0})
        self.step_cost = uniform_cost(problem.operators)  # None unless all steps cost the same
        self._memo: Memo = Memo() if options.memo is None else options.memo.setdefault("search", Memo())
        self._proved: Estimate | None = None  # the declared heuristic, once it is proved admissible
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

    # Heuristics

    def declared(self, *claims: Claim) -> Estimate | None:
        """The declared estimate that `--heuristic` names, or by default the first with one of the claims."""
        return declared_estimate(self.problem.estimates, self.options.heuristic, *claims)

    @property
    def is_asked_to_derive(self) -> bool:
        """Whether `--heuristic` names a derived heuristic. A declared one of the same name wins."""
        return self.options.heuristic in (BEST, *HEURISTICS) and not self.declared()

    def derive(self, name: str) -> Heuristic | None:
        """A heuristic of the table, which may build on what the run has done so far."""
        self.derivation.expanded, self.derivation.floor = self.outcome.stats["expanded"], self._proved
        return self.derivation.derive(name)

    def is_admissible(self, heuristic: Heuristic) -> bool:
        """Whether that is known. For a declared heuristic, it seeks a proof of consistency."""
        if heuristic.claim is not Claim.DECLARED or not heuristic.formula:
            return heuristic.claim is Claim.ADMISSIBLE
        if self._memo.is_consistent(self.invariants, heuristic.formula):
            self._proved, self.outcome.is_heuristic_proved = heuristic.formula, True
        return self._proved is heuristic.formula

    # Findings

    @property
    def is_settled(self) -> bool:
        return self.outcome.status in (Status.OPTIMAL, Status.UNSOLVABLE)

    def refute(self) -> bool:
        """Try, once, to prove from invariants that there is no plan. Return whether that settled it."""
        if self._sought_refutation or self.outcome.cost is not None:
            return False
        from srch.analysis.unsolvable import why_unsolvable

        self._sought_refutation = True
        if reason := why_unsolvable(self.invariants):
            self.outcome.is_exhaustive, self.outcome.reason = True, reason
        return reason is not None

    def offer(self, plan: RawPlan, cost: int) -> None:
        """Make a plan the incumbent, if it is the cheapest so far."""
        outcome = self.outcome
        if outcome.cost is None or cost < outcome.cost:
            outcome.answers, outcome.cost, outcome.optimal_if = [plan], cost, None
        if outcome.bound is not None:
            self.prove_bound(outcome.bound)  # which checks it against the plan

    def prove_bound(self, bound: int) -> None:
        outcome = self.outcome
        outcome.bound = min(max(outcome.bound or 0, bound), INT_MAX)
        if outcome.cost is not None and outcome.bound > outcome.cost:
            raise InternalError("A search proved a bound that a known plan beats.")

    def cost_of(self, plan: RawPlan) -> int:
        if self.step_cost is not None:
            return self.step_cost * len(plan.steps)
        costs = [self.problem.operators[step].cost for step in plan.steps]
        if all(cost.lo == cost.hi for cost in costs):
            return sum(cost.lo for cost in costs)
        return sum(cost for _, cost in Evaluator(self.problem).walk(plan))
