"""The reflex agent: it takes the best-looking step, and never goes back on it."""

from srch.native import Array, inline
from srch.search.kernels.best_first import BestFirst, Greedy
from srch.search.kernels.kernel import EXHAUSTED, GAVE_UP
from srch.search.kernels.nodes import NONE
from srch.search.model.model import Model, StateFunction


class Reflex(Greedy):
    """The least estimate wins, then the least cost, then the first. The nodes are its one walk, in order.

    Its choice depends on the state alone, so a state met again would be met for ever.
    """

    is_complete = False

    def __init__(self, model: Model, estimate: StateFunction | None) -> None:
        super().__init__(model, estimate)
        self.chosen = NONE  # among the last successors
        self.least_h = 0

    def seed(self, state: Array) -> None:
        if not self.nodes.count:
            super().seed(state)

    def chosen_operator(self) -> int:
        return self.successors[self.chosen + self.model.width]

    def step(self, quota: int) -> int:
        signal = BestFirst.step(self, quota)
        return GAVE_UP if signal == EXHAUSTED else signal

    @inline
    def expand(self, node: int) -> None:
        self.chosen = NONE
        BestFirst.expand(self, node)
        if self.chosen != NONE:
            BestFirst.relax(self, self.chosen, node, self.chosen_operator(), self.g[node] + 1)

    @inline
    def relax(self, at: int, parent: int, operator: int, g: int) -> None:
        successors = self.successors
        cost = self.model.width + 1
        h = self.guidance.estimate(successors, at)
        is_better = self.chosen == NONE or h < self.least_h
        if is_better or (h == self.least_h and successors[at + cost] < successors[self.chosen + cost]):
            self.chosen = at
            self.least_h = h
