"""One planning problem solved from many of its initial states, with its code generated once."""

from collections.abc import Sequence
from typing import Any

from srch.errors import LimitReached
from srch.problem.families import templates
from srch.problem.initial import starting_at
from srch.problem.outcome import Options, Outcome, Plan
from srch.problem.problem import PlanningProblem, State
from srch.search.compiled.problem import Tolerant
from srch.search.graph import NO_PLAN, Distances, list_states, scaled
from srch.search.records.nodes import NONE
from srch.search.searchers.state_graph import StateGraph
from srch.solvers import AUTO, Solver
from srch.system.budget import Budget

SHARED = "backward ucs"  # the name of the one search that serves all starts

_STATES_FOR_A_START = 1 << 16  # the listing is given up once it outgrows searches from each
_MOST_STATES = 1 << 22
_SHARED_AT = (4, 64)  # the starts, given one by one, at which listing is tried
_TIME_TO_SHARE = 10  # seconds; with less, listing might cost a start its answer


class Planner:
    """Solves from any initial state. After `share`, those starts need no search of their own."""

    def __init__(self, problem: PlanningProblem, solver: Solver, options: Options, budget: Budget) -> None:
        self.problem = problem
        self.solver = solver
        self.options = options
        self.budget = budget
        self._memo: dict[str, Any] = {}
        self._shared: Distances | None = None
        self._may_share = solver is AUTO and options.heuristic is None
        self._given: list[State] = []

    def share(self, starts: Sequence[State]) -> None:
        """List all that the starts reach and search back from the goals, if that fits and meets no fault."""
        self._shared = None
        if not self._may_share or not starts:
            return
        most = min(_MOST_STATES, _STATES_FOR_A_START << (len(starts) - 1).bit_length())
        self._may_share = False
        try:
            tolerant = Tolerant(self.problem, self.budget)
            graph = StateGraph(tolerant, keeps_steps=True)
            dearest = max((each.cost.hi for each in templates(self.problem.operators)), default=0)
            is_whole = list_states(graph, starts, scaled(most, tolerant))
            if is_whole and not any(graph.faulty) and dearest * graph.nodes.count < NO_PLAN:
                self._shared, self._may_share = Distances(graph), True
        except LimitReached:
            return  # single searches may need less memory; if it was time that ran out, they say so

    def solve(self, start: State, with_plan: bool = True) -> Outcome:
        """Without `with_plan`, an outcome that comes from the shared search has only its cost."""
        shared = self._shared
        node = shared.graph.nodes.find(shared.graph.problem.pack(start), 0) if shared else NONE
        if shared is None or node == NONE:
            return self._search(starting_at(self.problem, start))
        if shared.cost[node] == NO_PLAN:
            return Outcome(SHARED, is_exhaustive=True)
        outcome = Outcome(SHARED, cost=shared.cost[node], bound=shared.cost[node])
        if with_plan:
            outcome.answers = [Plan(start, shared.plan_from(node))]
        return outcome

    def solve_another(self, start: State, solver: Solver, options: Options, budget: Budget) -> Outcome:
        """Solve from any state at all. Once `auto` has had a few, they share one search."""
        self.solver, self.options, self.budget = solver, options, budget
        if solver is not AUTO or options != Options():
            return self._search(starting_at(self.problem, start))
        left = budget.seconds_left
        if not self._shared and len(self._given) < _SHARED_AT[-1]:
            self._given.append(start)
            if len(self._given) in _SHARED_AT and (left is None or left >= _TIME_TO_SHARE):
                self._may_share = True
                self.share(self._given)
        return self.solve(start)

    def _search(self, problem: PlanningProblem) -> Outcome:
        return self.solver.solve(problem, self.options._replace(memo=self._memo), self.budget)
