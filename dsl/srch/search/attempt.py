"""One call of a search solver: what its searches share, and the outcome as far as they have got."""

from functools import cached_property
from typing import TYPE_CHECKING

from srch.problem.domain import INT_MAX
from srch.problem.evaluator import Evaluator
from srch.problem.families import uniform_cost
from srch.problem.outcome import Guarantee, Holds, Options, Outcome, Status
from srch.problem.problem import Estimate, PlanningProblem, RawPlan
from srch.search.compiled.problem import CompiledProblem
from srch.search.heuristics import BEST, HEURISTICS, Claim
from srch.search.heuristics.heuristic import Formula, Heuristic
from srch.search.memo import Memo
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.analysis.invariants import Invariants
    from srch.search.heuristics.derivation import Derivation


class Attempt:
    """`outcome` is true at every moment, so a limit may end the attempt anywhere."""

    def __init__(self, problem: PlanningProblem, options: Options, budget: Budget) -> None:
        self.problem = problem
        self.options = options
        self.budget = budget
        self.outcome = Outcome(stats={"expanded": 0, "generated": 0, "reopened": 0})
        self.step_cost = uniform_cost(problem.operators)  # None unless all steps cost the same
        self._memo: Memo = Memo() if options.memo is None else options.memo.setdefault("search", Memo())
        self._proved: list[Estimate] = []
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

        return Derivation(self.compiled, self.options.threads or 1, self.outcome, self._proved)

    # Heuristics

    def declared(self, *claims: Claim) -> Estimate | None:
        """The declared estimate that `--heuristic` names, or by default the first with one of the claims."""
        name, estimates = self.options.heuristic, self.problem.estimates
        if name is None:
            return next((each for each in estimates if Formula.claim_of(each) in claims), None)
        return next((each for each in estimates if each.name == name), None)

    @property
    def is_asked_to_derive(self) -> bool:
        """Whether `--heuristic` names a derived heuristic. A declared one of the same name wins."""
        return self.options.heuristic in (BEST, *HEURISTICS) and not self.declared()

    def is_admissible(self, heuristic: Heuristic) -> bool:
        """Whether that is known. For a declared heuristic, it seeks a proof of consistency."""
        formula = heuristic.formula if heuristic.claim is Claim.DECLARED else None
        if formula and formula not in self._proved and self._memo.is_consistent(self.invariants, formula):
            self._proved.append(formula)
        return self.doubt_about(heuristic) is None

    def doubt_about(self, heuristic: Heuristic) -> Guarantee | None:
        """What an optimal search guarantees with a heuristic, if that is not yet known to be admissible."""
        if heuristic.claim is Claim.ADMISSIBLE or heuristic.formula in self._proved:
            return None
        name = heuristic.name
        if heuristic.claim is Claim.DECLARED:
            return Guarantee(Holds.YES, Holds.UNPROVED, f"nothing proves that `{name}` never overestimates")
        why = "is a guide, which claims nothing" if heuristic.formula else "may overestimate"
        return Guarantee(Holds.YES, Holds.NO, f"`{name}` {why}")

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

    def prove_bound(self, bound: int) -> None:
        outcome = self.outcome
        outcome.bound = min(max(outcome.bound or 0, bound), INT_MAX if outcome.cost is None else outcome.cost)

    def cost_of(self, plan: RawPlan) -> int:
        if self.step_cost is not None:
            return self.step_cost * len(plan.steps)
        costs = [self.problem.operators[step].cost for step in plan.steps]
        if all(cost.lo == cost.hi for cost in costs):
            return sum(cost.lo for cost in costs)
        return sum(cost for _, cost in Evaluator(self.problem).walk(plan))
