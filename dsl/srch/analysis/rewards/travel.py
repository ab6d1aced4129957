"""How much of a resource it takes to move one variable, such as the place, from each value to others."""

from collections.abc import Iterable, Mapping
from heapq import heapify, heappop, heappush

from srch.analysis.cases import Case
from srch.analysis.effort import Effort
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var
from srch.problem.rewrite import results_by_value


class Travel:
    """Shortest paths in the variable's domain transition graph. All other conditions are ignored."""

    def __init__(
        self, var: Var, uses: Mapping[Case, Expr], room: Expr, goals: Domain, effort: Effort
    ) -> None:
        """`uses` is what each step uses of the resource, and `goals` are the values that a goal allows."""
        self.var, self.uses, self.room, self.effort = var, uses, room, effort
        self._arcs_into: dict[int, list[tuple[int, int]]] = {value: [] for value in var.domain}
        for case in uses:
            for before, after, use in self._arcs(case) if var in case.after else ():
                self._arcs_into[after].append((before, use))
        self._to_goal = self._distances((0, value) for value in goals)

    @property
    def has_distances(self) -> bool:
        return any(use for arcs in self._arcs_into.values() for _, use in arcs)

    def can_finish(self) -> Expr:
        """That the room is enough to reach a goal."""
        return self._within_room(self._to_goal)

    def can_take(self, cases: Iterable[Case]) -> Expr:
        """That the room is enough to get to one of these steps, take it, and reach a goal."""
        arcs = [arc for case in cases for arc in self._arcs(case)]
        ends = ((use + self._to_goal[after], before) for before, after, use in arcs if after in self._to_goal)
        return self._within_room(self._distances(ends))

    def _arcs(self, case: Case) -> list[tuple[int, int, int]]:
        use = self.uses[case]
        table = results_by_value(use, case.region.values(self.var)) if use.sole is self.var else {}
        return [
            (old, new, max(0, table.get(old, use.lo)))
            for old, new in case.using(self.effort).transitions(self.var)
        ]

    def _distances(self, ends: Iterable[tuple[int, int]]) -> dict[int, int]:
        """Dijkstra's algorithm, backwards from some values, each given after its own distance."""
        self.effort.spend(10 * sum(map(len, self._arcs_into.values())))
        distances: dict[int, int] = {}
        heapify(pending := list(ends))
        while pending:
            distance, value = heappop(pending)
            if value not in distances:
                distances[value] = distance
                for before, use in self._arcs_into[value]:
                    heappush(pending, (distance + use, before))
        return distances

    def _within_room(self, distances: Mapping[int, int]) -> Expr:
        too_far = self.room.hi + 1
        needs = {value: min(distances.get(value, too_far), too_far) for value in self.var.domain}
        return build.at_most(build.tabulated(self.var, needs), self.room)
