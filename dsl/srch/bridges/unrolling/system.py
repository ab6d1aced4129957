"""A planning problem as a transition system whose paths lead to a goal, or to a fault."""

from collections.abc import Callable
from typing import NamedTuple

from srch.problem import build
from srch.problem.expr import Expr, Var, conjuncts
from srch.problem.problem import PlanningProblem, any_fault
from srch.problem.rewrite import tabulate


class Move(NamedTuple):
    """An operator, where it applies and meets no fault."""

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
        start=_split(problem.initially.holds, build.negation(any_fault(problem.initially.faults))),
        valid=_split(problem.constraints.holds, build.negation(faults)),
        live=_split(build.negation(goal)),
        target=_split(goal),
    )


def to_faults(plans: TransitionSystem) -> TransitionSystem:
    """The system whose paths end where a search would meet a fault."""
    problem = plans.problem
    going_on = build.negation(problem.goal.holds)
    in_steps = any_fault([fault for operator in problem.operators for fault in operator.faults])
    in_constraints = any_fault(problem.constraints.faults)
    met = build.any_of((in_constraints, any_fault(problem.goal.faults), build.all_of((going_on, in_steps))))
    return plans._replace(
        valid=_split(build.any_of((problem.constraints.holds, in_constraints))),
        live=_split(going_on, build.negation(met)),
        target=_split(met),
    )


def to_faulty_starts(plans: TransitionSystem) -> TransitionSystem:
    """The system whose paths have no steps, and are the states in which `initially` meets a fault."""
    met = any_fault(plans.problem.initially.faults)
    return TransitionSystem(plans.problem, [], start=[], valid=[], live=[build.FALSE], target=_split(met))


def _moves(problem: PlanningProblem, check: Callable[[], None]) -> list[Move]:
    moves = []
    for index, operator in enumerate(problem.operators):
        check()
        guard = _split(operator.guard, build.negation(any_fault(operator.faults)))
        if build.FALSE not in guard:
            after = operator.next_values()
            cost, *values = tabulate([build.maximum((operator.cost, build.ZERO)), *after.values()])
            changed = {var: value for var, value in zip(after, values, strict=True) if value is not var}
            moves.append(Move(index, guard, changed, cost))
    return moves


def _split(*conditions: Expr) -> list[Expr]:
    return [part for part in conjuncts(tabulate(conditions)) if part is not build.TRUE]
