"""A breadth-first listing of the reachable states that raises the first negative cost, and no other fault."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from srch.budget import Budget
from srch.diagnosis.listing import scaled
from srch.problem import build
from srch.problem.families import Family, Operators, grouped
from srch.problem.initial import some_initial_states
from srch.problem.problem import Condition, Fault, Operator, PlanningProblem, Requirement, State
from srch.search.driver import Driver
from srch.search.kernels.breadth_first import BreadthFirst
from srch.search.kernels.kernel import EXHAUSTED
from srch.search.kernels.nodes import NONE, Nodes
from srch.search.model.model import Model

_STEPS_FOR_A_STATE = 8
_MOST_STARTS = 1 << 18
_TRIALS_FOR_A_START = 4
_STRIDE = 1 << 12  # states expanded between looks at the number of steps


class Listing:
    def __init__(self, problem: PlanningProblem, budget: Budget) -> None:
        self.model = Model(_with_only_negative_costs(problem), budget)
        self.nodes = Nodes(self.model)

    def is_whole(self, most: int) -> bool:
        """List about so many states, and return whether those were all."""
        model, kernel = self.model, BreadthFirst(self.model)
        self.nodes = kernel.nodes = Nodes(model)  # these can be looked up afterwards
        most_starts = min(most, _MOST_STARTS)
        starts, are_all = some_initial_states(
            model.problem, most_starts, _TRIALS_FOR_A_START * most_starts, model.budget.check
        )
        for start in starts:
            kernel.seed(model.pack(start))
        driver, most = Driver(kernel, seeded=True), scaled(most, model)
        while kernel.expanded < most and kernel.generated < _STEPS_FOR_A_STATE * max(most, _STRIDE):
            if driver.run(min(most, kernel.expanded + _STRIDE)) == EXHAUSTED:
                return are_all
        return False

    def has(self, first: Sequence[int | None]) -> bool:
        if None in first or not self.nodes.count:
            return False
        return self.nodes.find(self.model.pack(cast(State, first)), 0) != NONE


def _with_only_negative_costs(problem: PlanningProblem) -> PlanningProblem:
    """No state is a goal, and what meets another fault is ruled out: that is for a solver to report."""
    never = Condition(build.FALSE, problem.operators[0].span)
    groups = [
        group if isinstance(group, Family) else _operator(group) for _, group in grouped(problem.operators)
    ]
    return replace(
        problem,
        initially=Requirement(problem.initially.conditions + _avoiding(problem.initially.faults)),
        constraints=Requirement(problem.constraints.conditions + _avoiding(problem.constraints.faults)),
        operators=Operators(groups),
        goal=Requirement((never,)),
        estimates=(),
    )


def _operator(operator: Operator) -> Operator:
    sound = _avoiding([fault for fault in operator.faults if not fault.is_negative_cost])
    kept = tuple(
        fault._replace(when=build.all_of([fault.when, *(each.expr for each in sound)]))
        for fault in operator.faults
        if fault.is_negative_cost
    )
    return operator._replace(preconditions=operator.preconditions + sound, faults=kept)


def _avoiding(faults: Sequence[Fault]) -> tuple[Condition, ...]:
    return tuple(Condition(build.negation(fault.when), fault.span) for fault in faults)
