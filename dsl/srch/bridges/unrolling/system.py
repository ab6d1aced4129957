"""A planning problem as a transition system whose paths lead to a goal, or to a fault."""

from collections.abc import Callable
from typing import NamedTuple

from srch.analysis.effort import Effort
from srch.analysis.finite_domain import FiniteDomainTask
from srch.analysis.regions.region import FEW
from srch.problem import build
from srch.problem.expr import Expr, Var, conjuncts
from srch.problem.problem import PlanningProblem, any_fault
from srch.problem.rewrite import tabulate


class Move(NamedTuple):
    """An operator of the finite-domain task, unsplit, with its expressions tabulated for a solver."""

    operator: int
    guard: list[Expr]
    after: dict[Var, Expr]
    cost: Expr


class TransitionSystem(NamedTuple):
    """Each list of conditions is a conjunction. No state is both `live` and a `target`."""

    problem: PlanningProblem
    moves: list[Move]
    start: list[Expr]  # holds in the first state
    valid: list[Expr]  # holds in every state
    live: list[Expr]  # holds in each state that a step leaves
    target: list[Expr]  # holds where a path ends


def to_goals(problem: PlanningProblem, check: Callable[[], None]) -> TransitionSystem:
    """The system whose paths are the plans: each ends at the first goal that it meets."""
    goal = problem.goal.holds
    faults = any_fault(problem.constraints.faults + problem.goal.faults)
    return TransitionSystem(
        problem,
        _moves(problem, check),
        start=_conjuncts(problem.initially.holds, build.negation(any_fault(problem.initially.faults))),
        valid=_conjuncts(problem.constraints.holds, build.negation(faults)),
        live=_conjuncts(build.negation(goal)),
        target=_conjuncts(goal),
    )


def to_faults(plans: TransitionSystem) -> TransitionSystem:
    """The system whose paths end where a search would meet a fault."""
    problem = plans.problem
    going_on = build.negation(problem.goal.holds)
    in_steps = any_fault([fault for operator in problem.operators for fault in operator.faults])
    in_constraints = any_fault(problem.constraints.faults)
    met = build.any_of((in_constraints, any_fault(problem.goal.faults), build.all_of((going_on, in_steps))))
    return plans._replace(
        valid=_conjuncts(build.any_of((problem.constraints.holds, in_constraints))),
        live=_conjuncts(going_on, build.negation(met)),
        target=_conjuncts(met),
    )


def to_faulty_starts(plans: TransitionSystem) -> TransitionSystem:
    """The system whose paths have no steps, and are the states in which `initially` meets a fault."""
    met = any_fault(plans.problem.initially.faults)
    return TransitionSystem(plans.problem, [], start=[], valid=[], live=[build.FALSE], target=_conjuncts(met))


def _moves(problem: PlanningProblem, check: Callable[[], None]) -> list[Move]:
    moves, task = [], FiniteDomainTask(problem, Effort.unlimited(check), FEW, avoids_faults=True)
    for case in task.cases(lambda case: ()):
        if build.FALSE not in (guard := _conjuncts(*case.region.tests)):
            cost, *values = tabulate([build.maximum((case.cost, build.ZERO)), *case.after.values()])
            changed = {var: value for var, value in zip(case.after, values, strict=True) if value is not var}
            moves.append(Move(case.operator, guard, changed, cost))
    return moves


def _conjuncts(*conditions: Expr) -> list[Expr]:
    return [part for part in conjuncts(tabulate(conditions)) if part is not build.TRUE]
