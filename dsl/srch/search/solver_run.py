"""One call of a search solver: what its searches share, and the outcome as far as they have got."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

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
    from srch.search.reductions import Reductions

_GLANCE = 100_000  # effort, for each kind of invariant


class Credit(NamedTuple):
    """What an outcome says of the search behind it."""

    solver: str
    heuristic: str | None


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
        self.working: Credit | None = None  # the search that has its turn, if there are several
        self.heft = (
            1  # how many times the usual work a blind expansion takes, once a scheduler has measured it
        )
        self._reductions: Reductions | None = None
        self._reducing_after = 0  # work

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

    # Symmetry and stubborn sets

    def reduce(self, work: int) -> bool:
        """Seek reductions, with an effort that suits the work so far. Return whether there are new ones."""
        if self._reductions or work < self._reducing_after:
            return False
        from srch.search.reductions import EFFORT, find_reductions

        units = max(EFFORT, work // 2)
        self._reductions, self._reducing_after = find_reductions(self.compiled, units), 8 * units
        return any(self._reductions or ())

    def reduced(self) -> CompiledProblem:
        """The problem under the reductions that were found. The outcome then says that they were used."""
        if not self._reductions or not any(self._reductions):
            return self.compiled
        self.outcome.reductions = self._reductions.summary
        return self._reductions.applied_to(self.compiled)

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

    def refute(self, at_a_glance: bool = False) -> bool:
        """Try to prove from invariants that there is no plan; in earnest only once. Return whether it did."""
        if self._sought_refutation or self.outcome.cost is not None:
            return False
        from srch.analysis.invariants import Invariants
        from srch.analysis.unsolvable import why_unsolvable

        self._sought_refutation = not at_a_glance
        invariants = Invariants(self.problem, self.budget, _GLANCE) if at_a_glance else self.invariants
        if reason := why_unsolvable(invariants):
            self.outcome.is_exhaustive, self.outcome.reason = True, reason
        return reason is not None

    def offer(self, plan: RawPlan, cost: int, by: Credit | None = None) -> None:
        """Make a plan the incumbent, if it is the cheapest so far."""
        outcome = self.outcome
        if outcome.cost is None or cost < outcome.cost:
            outcome.answers, outcome.cost, outcome.optimal_if = [plan], cost, None
            self.credit(by)
        if outcome.bound is not None:
            self.prove_bound(outcome.bound)  # which checks it against the plan

    def credit(self, search: Credit | None = None) -> None:
        """Have the outcome name a search, by default the one that is working."""
        if search := search or self.working:
            self.outcome.solver, self.outcome.heuristic = search

    def bound_by_progress(self) -> None:
        """Try to prove the incumbent without a search."""
        if not self.is_settled:
            from srch.analysis.progress import least_cost

            if bound := least_cost(self.problem, self.budget):
                self.prove_bound(bound)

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
