"""What LAMA and width search have in common: they look for any plan, with relaxed plans of their own."""

from srch.native import inline
from srch.problem.trace import Order
from srch.search.heuristics.relaxation.ff import FF
from srch.search.searchers.searcher import GraphSearcher

_VARIABLES_PER_UNIT = 16  # so many of a state's facts are listed and judged in a unit of work


class Satisficing(GraphSearcher):
    order = Order.H
    own_heuristic = "ff"

    heuristic: FF
    estimates = 0  # the relaxed plans that it has made

    @inline
    def plan_relaxed(self, node: int) -> int:
        """Return the relaxed plan's length."""
        self.estimates += 1
        return self.heuristic.estimate(self.nodes.states, self.nodes.offset(node))

    def work_per_expansion(self, heft: float) -> float:
        """It goes by its own counts so far, since it may make far more or fewer estimates than expansions."""
        spent = (self.estimates + 1) * self.heuristic.work + heft + self.space.generated
        return self.work + len(self.problem.layout.fields) / _VARIABLES_PER_UNIT + spent / (self.expanded + 1)
