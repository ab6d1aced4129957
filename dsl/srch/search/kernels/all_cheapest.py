"""Uniform-cost search that keeps every cheapest way to each state, for counting and listing plans."""

from collections.abc import Iterator

from srch.native import I64, inline, zeros
from srch.native.arrays import widened, with_room
from srch.search.kernels.best_first import BestFirst
from srch.search.kernels.kernel import EXHAUSTED, FOUND, FULL, PAUSED
from srch.search.kernels.nodes import NONE
from srch.search.model.model import Model

_LINK = 3  # words: a node, an operator, and the offset of the next link in the list, or 0


class AllCheapest(BestFirst):
    def __init__(self, model: Model) -> None:
        self.links = zeros(I64, 0)
        self.links_end = _LINK
        self.links_capacity = 0
        self.first_link = zeros(I64, 0)  # of each node's list of cheapest steps into it
        self.first_goal = 0  # of the list of cheapest goals
        super().__init__(model)

    def grow(self) -> None:
        super().grow()
        budget = self.model.budget
        budget.reserve(8 * (self.nodes.capacity - len(self.first_link)))
        self.first_link = widened(self.first_link, self.nodes.capacity, budget)
        self.links = with_room(self.links, self.links_end + _LINK * (self.model.branching + 1), budget)
        self.links_capacity = len(self.links)

    def goals(self) -> list[int]:
        return [node for node, _ in self._list(self.first_goal)]

    def steps_into(self, node: int) -> list[tuple[int, int]]:
        """The parent and operator of each cheapest step into a node."""
        return list(self._list(self.first_link[node]))

    def _list(self, link: int) -> Iterator[tuple[int, int]]:
        while link:
            yield self.links[link], self.links[link + 1]
            link = self.links[link + 2]

    def step(self, quota: int) -> int:
        if self.nodes.reindex():
            return PAUSED
        for _ in range(quota):
            if (
                not self.has_room()
                or self.links_end + _LINK * (self.model.branching + 1) > self.links_capacity
            ):
                return FULL
            if not self.frontier.size:
                return EXHAUSTED if self.goal == NONE else FOUND
            if self.goal != NONE and self.frontier.least_key() > self.g[self.goal]:
                return FOUND
            node = self.close_least()
            if node == NONE:
                continue
            if self.model.is_goal(self.nodes.states, node * self.model.width):
                self.goal = node
                self.first_goal = self.link(node, NONE, self.first_goal)
            else:
                self.expand(node)
        return PAUSED

    @inline
    def link(self, node: int, operator: int, rest: int) -> int:
        link = self.links_end
        self.links[link] = node
        self.links[link + 1] = operator
        self.links[link + 2] = rest
        self.links_end += _LINK
        return link

    @inline
    def note_step(self, parent: int, operator: int, child: int, ties: int) -> None:
        self.first_link[child] = self.link(parent, operator, self.first_link[child] if ties else 0)
