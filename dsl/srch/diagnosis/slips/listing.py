"""The graph of the reachable states, listed so that it raises the first negative cost and no other fault."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from srch.native.pace import DONE
from srch.problem import build
from srch.problem.families import Family, Operators, grouped
from srch.problem.initial import some_initial_states
from srch.problem.problem import Operator, PlanningProblem, RawState, Requirement, avoiding
from srch.search.compiled.problem import CompiledProblem
from srch.search.driver import Driver
from srch.search.graph import scaled
from srch.search.records.nodes import NONE
from srch.search.searchers.state_graph import StateGraph
from srch.system.budget import Budget

_STEPS_PER_STATE = 8
_MOST_STARTS = 1 << 18
_TRIALS_PER_START = 4
_STRIDE = 1 << 12  # states expanded between looks at the number of steps


class ReachableStates:
    def __init__(self, problem: PlanningProblem, budget: Budget) -> None:
        self.compiled = CompiledProblem(_with_only_negative_costs(problem), budget)
        self.graph: StateGraph | None = None

    def is_whole(self, most: int) -> bool:
        """List about so many states, and return whether those were all. It stops alike on every machine."""
        compiled, most_starts = self.compiled, min(most, _MOST_STARTS)
        graph = self.graph = StateGraph(compiled, keeps_steps=False, finds_nodes=True)
        starts, are_all = some_initial_states(
            compiled.problem, most_starts, _TRIALS_PER_START * most_starts, compiled.budget.check
        )
        for start in starts:
            graph.seed(compiled.pack(start))
        driver, most = Driver(graph, has_begun=True), scaled(most, compiled)
        while graph.expanded < most and graph.space.generated < _STEPS_PER_STATE * max(most, _STRIDE):
            if driver.run(min(most, graph.expanded + _STRIDE)) == DONE:
                return are_all
        return False

    def has(self, first: Sequence[int | None]) -> bool:
        if None in first or not self.graph or not self.graph.nodes.count:
            return False
        return self.graph.nodes.find(self.compiled.pack(cast(RawState, first)), 0) != NONE


def _with_only_negative_costs(problem: PlanningProblem) -> PlanningProblem:
    """What meets another fault is ruled out or left out: that is for a solver to report."""
    groups = [
        group if isinstance(group, Family) else _operator(group) for _, group in grouped(problem.operators)
    ]
    return replace(
        problem,
        initially=Requirement(problem.initially.conditions + avoiding(problem.initially.faults)),
        constraints=Requirement(problem.constraints.conditions + avoiding(problem.constraints.faults)),
        operators=Operators(groups),
        goal=Requirement(),
        estimates=(),
    )


def _operator(operator: Operator) -> Operator:
    sound = avoiding([fault for fault in operator.faults if not fault.is_negative_cost])
    kept = tuple(
        fault._replace(when=build.all_of([fault.when, *(each.expr for each in sound)]))
        for fault in operator.faults
        if fault.is_negative_cost
    )
    return operator._replace(preconditions=operator.preconditions + sound, faults=kept)
