"""h-max (Bonet and Geffner, 2001)."""

from srch.native import Array
from srch.problem.problem import DEAD_END
from srch.search.heuristics.relaxation.exploration import UNREACHED, RelaxedExploration


class HMax(RelaxedExploration):
    def estimate(self, states: Array, at: int) -> int:
        """The cost of the dearest fact that the goal needs."""
        cost = self.explore(states, at, self.price, UNREACHED)
        return DEAD_END if cost == UNREACHED else cost
