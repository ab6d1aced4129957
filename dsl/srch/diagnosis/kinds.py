"""The three diagnoses, and how each kind of problem gets them.

Every model that is loaded passes through here, so a prover is imported only when there is work for it.
"""

from typing import TYPE_CHECKING, Any

from srch.errors import LimitReached, ModelError
from srch.problem.families import templates
from srch.problem.problem import ConstraintProblem, Kind, PlanningProblem, Problem, per_kind
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.diagnosis.checking.findings import CheckFindings
    from srch.diagnosis.explaining.reasons import Reasons


def refuse_slips(problem: Problem, budget: Budget) -> None:
    """Raise a ModelError unless the constraints rule out each fault, and no reachable step costs below 0."""
    _DIAGNOSES[problem.kind].refuse_slips(problem, budget)


def check(problem: Problem, budget: Budget) -> "CheckFindings":
    """When the budget runs out, the findings hold what is known so far."""
    from srch.diagnosis.checking.findings import CheckFindings
    from srch.diagnosis.checking.size import declared_size

    findings = CheckFindings(declared_size(problem))
    try:
        _DIAGNOSES[problem.kind].check(problem, budget, findings)
    except LimitReached as limit:
        findings.reason = limit.message
    return findings


def explain(problem: Problem, budget: Budget) -> "Reasons":
    """A limit, or a fault that the solver never met, only cuts the explanation short: the verdict stands."""
    from srch.diagnosis.explaining.reasons import Reasons

    reasons = Reasons()
    try:
        _DIAGNOSES[problem.kind].explain(problem, budget, reasons)
    except (LimitReached, ModelError) as stop:
        reasons.stopped = stop.cause
    except MemoryError:
        reasons.stopped = "The machine ran out of memory."
    return reasons


class _PlanningDiagnosis:
    def refuse_slips(self, problem: PlanningProblem, budget: Budget) -> None:
        if any(each.negative_cost for each in templates(problem.operators)):
            from srch.diagnosis.slips.costs import Costs

            Costs(problem, budget).refuse_negative(problem, budget)

    def check(self, problem: PlanningProblem, budget: Budget, findings: "CheckFindings") -> None:
        from srch.diagnosis.checking.checker import Checker

        Checker(problem, budget, findings).run()

    def explain(self, problem: PlanningProblem, budget: Budget, reasons: "Reasons") -> None:
        from srch.diagnosis.explaining.reach import explain_planning

        explain_planning(problem, budget, reasons)


class _GameDiagnosis(_PlanningDiagnosis):
    """A game that is lost is explained by its line of play, which the solver gives."""

    def check(self, problem: Any, budget: Budget, findings: "CheckFindings") -> None:
        from srch.diagnosis.checking.games import GameChecker

        GameChecker(problem, budget, findings).run()


class _ConstraintDiagnosis:
    def refuse_slips(self, problem: ConstraintProblem, budget: Budget) -> None:
        if any(each.fault for each in problem.constraints):
            from srch.diagnosis.slips.faults import refuse_faults

            refuse_faults(problem, budget)

    def check(self, problem: ConstraintProblem, budget: Budget, findings: "CheckFindings") -> None:
        """Loading has already refused each fault that a constraint model could meet."""

    def explain(self, problem: ConstraintProblem, budget: Budget, reasons: "Reasons") -> None:
        from srch.diagnosis.explaining.conflicts import explain_constraints

        explain_constraints(problem, budget, reasons)


_DIAGNOSES: dict[Kind, Any] = per_kind(
    planning=_PlanningDiagnosis(), constraint=_ConstraintDiagnosis(), game=_GameDiagnosis()
)
