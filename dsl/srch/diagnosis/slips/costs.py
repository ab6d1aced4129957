"""Proves that no step from a reachable state has a negative cost, or raises the fault.

A search stops at the first goal that it takes, which is right only if no step further on gives cost back.
"""

from contextlib import AbstractContextManager
from functools import cache
from itertools import dropwhile
from typing import TYPE_CHECKING

from srch.analysis.effort import NODE, Effort
from srch.analysis.invariants import Invariants
from srch.analysis.regions.comparisons import Comparisons
from srch.analysis.regions.outline import never_holds
from srch.analysis.regions.prover import LISTED, at_most_zero
from srch.analysis.regions.region import Region
from srch.errors import ModelError
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import And, Expr, conjuncts, variables_of
from srch.problem.families import templates
from srch.problem.problem import PlanningProblem
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.diagnosis.slips.listing import ReachableStates

# In the units of `Effort`.
_EFFORT = 3_000_000
_EFFORT_PER_STEP = 20_000

_FEW_STATES = 1 << 8  # listed before any invariant is sought
_MOST_STATES = 1 << 22


class Costs:
    """What does not depend on the initial states is worked out once, so many starts can be tried."""

    def __init__(self, problem: PlanningProblem, budget: Budget) -> None:
        steps = [(each, fault) for each in templates(problem.operators) if (fault := each.negative_cost)]
        proofs = _Proofs(problem, budget, len(steps))
        # Proofs stop at the first that fails, since a short listing may settle all the remaining steps.
        self.doubts = list(dropwhile(lambda step: proofs.is_impossible(step[1].when), steps))
        self._listed: ReachableStates | None = None  # the last listing that was complete

    def refuse_negative(self, problem: PlanningProblem, budget: Budget) -> None:
        """`problem` may differ from the first in its initial states."""
        if not self.doubts or (self._listed and self._listed.has(problem.first)):
            return
        from srch.diagnosis.slips.listing import ReachableStates

        listing = ReachableStates(problem, budget)
        if not listing.is_whole(_FEW_STATES):
            proofs = _Proofs(problem, budget, len(self.doubts))
            doubt = next((step for step in self.doubts if not proofs.is_unreachable(step[1].when)), None)
            if doubt is None:
                return
            if not listing.is_whole(_MOST_STATES):
                operator, fault = doubt
                cause = (
                    f"`{fault.span.excerpt}` may be negative in the step {operator.label}: nothing "
                    "that srch can prove rules that out, and the states are too many to list."
                )
                raise ModelError(cause, fault.advice, fault.span)
        self._listed = listing


class _Proofs:
    """Each method is True only if the condition never holds. All draw on one effort."""

    def __init__(self, problem: PlanningProblem, budget: Budget, steps: int) -> None:
        self.allowed = problem.constraints.holds
        self.comparisons = Comparisons(conjuncts([self.allowed]))
        self.invariants = Invariants(problem, budget)
        self.effort = Effort(_EFFORT + _EFFORT_PER_STEP * steps, budget.check)
        self._stays_false = cache(self._is_never_brought_about)

    def is_impossible(self, when: Expr) -> bool:
        """Whether it fails in every state that meets the constraints, reachable or not."""
        self.effort.check()
        if self.comparisons.rule_out(conjuncts([when])):
            return True
        is_small = Region(self.effort).size(variables_of([when])) <= LISTED
        if not is_small and never_holds(when, self.effort):
            return True
        with self._attempt() as effort:
            everywhere = Region(effort)
            return _is_void(everywhere.where([when])) or (
                self.allowed is not build.TRUE and _is_void(everywhere.where([when, self.allowed]))
            )
        return False

    def is_unreachable(self, when: Expr) -> bool:
        """Whether it fails in every state that the initial states lead to."""
        if self.is_impossible(when) or self._stays_false(when.args[-1] if isinstance(when, And) else when):
            return True
        with self._attempt() as effort:
            return _is_void(self.invariants.narrow(Region(effort).where([when])))
        return False

    def _is_never_brought_about(self, negative: Expr) -> bool:
        """By induction: the cost is not negative at the start, and no step makes it so."""
        problem, scope = self.invariants.problem, set(variables_of([negative]))
        firsts = [
            (var, Domain.between(at, at))
            for var in problem.variables
            if (at := problem.first[var.index]) is not None
        ]
        with self._attempt() as effort:
            effort.spend(len(firsts))
            if not _is_void(Region(effort).where([problem.initially.holds, negative], firsts)):
                return False
            effort.spend(NODE * len(self.invariants.cases or ()))
            return all(
                _is_void(case.region.where([build.negation(negative), *case.next([negative])]))
                for case in self.invariants.cases_using(effort)
                if not scope.isdisjoint(case.after)
            )
        return False

    def _attempt(self) -> AbstractContextManager[Effort]:
        """The effort for one proof. It is only a part, so that one that fails leaves some for the others."""
        return self.effort.share(min(self.effort.left // 4, _EFFORT))


def _is_void(region: Region | None) -> bool:
    return region is None or at_most_zero(region, build.all_of(region.conditions))
