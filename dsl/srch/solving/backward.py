"""One search back from the goals, which answers for many starts of a planning problem at once."""

from collections.abc import Sequence

from srch.errors import OutOfMemory
from srch.problem.families import templates
from srch.problem.outcome import Outcome
from srch.problem.problem import PlanningProblem, RawPlan, RawState
from srch.search.compiled.problem import Tolerant
from srch.search.graph import NO_PLAN, Distances, list_states, scaled
from srch.search.records.nodes import NONE
from srch.search.searchers.state_graph import StateGraph
from srch.system.budget import Budget

NAME = "backward ucs"  # the solver that its results name
MOST_STATES = 1 << 22


class BackwardSearch:
    """The exact cost to a goal from each state that some starts reach."""

    def __init__(self, problem: PlanningProblem) -> None:
        self._problem = problem
        self._distances: Distances | None = None
        self._has_failed = False
        self.stats: dict[str, int] = {}  # the work of the latest `cover`

    def cover(self, starts: Sequence[RawState], budget: Budget, most: int = MOST_STATES) -> None:
        """List what the starts reach, in place of what was listed before, and search back from its goals.

        If that is more than `most` states or meets a fault, it covers nothing and is not tried again.
        """
        self._distances, self.stats = None, {}
        if self._has_failed:
            return
        try:
            self._distances = self._search(starts, budget, most)
        except OutOfMemory:  # a search from one start may need less
            self._distances = None
        self._has_failed = self._distances is None

    def _search(self, starts: Sequence[RawState], budget: Budget, most: int) -> Distances | None:
        compiled = Tolerant(self._problem, budget)
        graph = StateGraph(compiled, keeps_steps=True)
        try:
            is_listed = list_states(graph, starts, scaled(most, compiled))
        finally:
            self.stats = graph.stats()
        if not is_listed or any(graph.faulty):
            return None
        dearest = max((each.cost.hi for each in templates(self._problem.operators)), default=0)
        return Distances(graph) if dearest * graph.nodes.count < NO_PLAN else None

    def outcome(self, start: RawState, with_plan: bool = True) -> Outcome | None:
        """None if the start is not covered."""
        if (distances := self._distances) is None:
            return None
        node = distances.graph.nodes.find(distances.graph.problem.pack(start), 0)
        if node == NONE:
            return None
        if (cost := distances.cost[node]) == NO_PLAN:
            return Outcome(NAME, is_exhaustive=True)
        plan = RawPlan(start, distances.plan_from(node)) if with_plan else None
        return Outcome(NAME, answers=[plan] if plan else [], cost=cost, bound=cost)
