"""Proves that no step from a reachable state has a negative cost, or raises the fault.

A search stops at the first goal that it takes, which is right only if no step further on gives cost back.
"""

from contextlib import suppress
from typing import TYPE_CHECKING

from srch.analysis.effort import Effort, GaveUp
from srch.analysis.invariants import Invariants
from srch.analysis.regions.comparisons import Comparisons
from srch.analysis.regions.prover import at_most_zero
from srch.analysis.regions.region import Region
from srch.budget import Budget
from srch.errors import ModelError
from srch.problem import build
from srch.problem.evaluator import Program
from srch.problem.expr import And, Expr, conjuncts, variables_of
from srch.problem.families import templates
from srch.problem.problem import Fault, Operator, PlanningProblem

if TYPE_CHECKING:
    from srch.diagnosis.slips.listing import Listing

# In the units of `Effort`.
_EFFORT = 3_000_000
_EFFORT_FOR_A_STEP = 20_000

_FEW_STATES = 1 << 8  # listed before any invariant is sought
_MOST_STATES = 1 << 22


class Costs:
    """What does not depend on the initial states is worked out once, so many starts can be tried."""

    def __init__(self, problem: PlanningProblem, budget: Budget) -> None:
        allowed = problem.constraints.holds
        comparisons, effort = Comparisons(conjuncts([allowed])), Effort(_EFFORT, budget.check)
        self.doubts: list[tuple[Operator, Fault]] = []
        for operator in templates(problem.operators):
            budget.check()
            fault = operator.negative_cost
            if fault and not comparisons.rule_out(conjuncts([fault.when])):
                effort.left += _EFFORT_FOR_A_STEP
                if not _never_holds(fault.when, allowed, effort):
                    self.doubts.append((operator, fault))
        self._listed: Listing | None = None  # the last one that was whole

    def refuse_negative(self, problem: PlanningProblem, budget: Budget) -> None:
        """`problem` may differ from the first in its initial states."""
        if not self.doubts or (self._listed and self._listed.has(problem.first)):
            return
        from srch.diagnosis.slips.listing import Listing

        listing = Listing(problem, budget)
        if not listing.is_whole(_FEW_STATES):
            invariants = Invariants(problem, budget)
            doubt = _unsettled(self.doubts, invariants)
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


def _never_holds(when: Expr, allowed: Expr, effort: Effort) -> bool:
    """By domains and preconditions, and then by the constraints too."""
    share = Effort(effort.left // 2, effort.check)  # so that a hard step leaves some for the others
    effort.left -= share.left
    try:
        everywhere = Region(share)
        return _is_void(everywhere.where([when])) or (
            allowed is not build.TRUE and _is_void(everywhere.where([when, allowed]))
        )
    except GaveUp:
        return False
    finally:
        effort.left += share.left


def _is_void(region: Region | None) -> bool:
    return region is None or at_most_zero(region, build.all_of(region.conditions))


def _unsettled(doubts: list[tuple[Operator, Fault]], invariants: Invariants) -> tuple[Operator, Fault] | None:
    """The first doubt that no invariant settles."""
    everywhere = Region(Effort(_EFFORT + _EFFORT_FOR_A_STEP * len(doubts), invariants.budget.check))
    for doubt in doubts:
        when = doubt[1].when
        if not (
            _stays_false(when, invariants, everywhere.effort) or _is_excluded(when, invariants, everywhere)
        ):
            return doubt
    return None


def _is_excluded(when: Expr, invariants: Invariants, everywhere: Region) -> bool:
    with suppress(GaveUp):
        return _is_void(invariants.narrow(everywhere.where([when])))
    return False


def _stays_false(when: Expr, invariants: Invariants, effort: Effort) -> bool:
    """By induction: the cost is not negative at the start, and no step makes it so."""
    negative = when.args[-1] if isinstance(when, And) else when
    starts, scope = invariants.starts, set(variables_of([negative]))
    if starts is None or any(Program([negative])(start)[0] for start in starts):
        return False
    with suppress(GaveUp):
        return all(
            _is_void(case.region.where([build.negation(negative), *case.next([negative])]))
            for case in invariants.cases_using(effort)
            if not scope.isdisjoint(case.after)
        )
    return False
