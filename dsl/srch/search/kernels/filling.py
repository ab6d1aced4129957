"""Dead-end filling: list the state graph, then fill in rounds the states that no plan needs.

A cheapest plan never comes back to a state. So, starts and goals apart, a state is a dead end unless it can
be entered from one open state and left for another. In a maze that is a cell with at most one open neighbour.
"""

from typing import Final

from srch.errors import LimitReached
from srch.native import I32, I64, Array, inline, zeros
from srch.native.arrays import widened, with_room
from srch.problem.outcome import Plan
from srch.search.kernels.kernel import EXHAUSTED, FULL, PAUSED, Kernel
from srch.search.kernels.nodes import Nodes
from srch.search.model.model import Model
from srch.search.model.runtime import copy

# The cells of a state. Its neighbours are distinct from it and from each other.
_WAYS = 0  # out, then in: how many open neighbours it has
_MIXED = 2  # out, then in: their numbers in exclusive or, which names the last one left
_EDGES = 4  # out, then in: the latest edge of a list, or 0
_ROUND = 6  # in which it is filled; 0 if it is open, and _KEPT for a start or a goal
_QUEUED = 7  # not its own: the state at this place in the queue
_CELLS = 8

_OUT, _IN = 0, 1
_KEPT = -1

# The cells of an edge, for each of its two lists.
_NEIGHBOUR = 0
_NEXT = 2
_EDGE = 4

_MOST_EDGES = (1 << 31) - 1


class DeadEndFilling(Kernel):
    """It is EXHAUSTED when no dead end is left."""

    room: Final[int]

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.room = model.branching + 1
        self.nodes = Nodes(model)
        self.successors = with_room(zeros(I64, 0), self.room * model.stride, model.budget)
        self.cells = zeros(I32, 0)
        self.edges = zeros(I32, 0)
        self.last_edge = self.most_edges = 0
        self.examined = self.queued = self.filled = self.rounds = 0
        self.grow()

    def seed(self, state: Array) -> None:
        self.grow()
        self.cells[_CELLS * self.nodes.seed(state) + _ROUND] = _KEPT

    def grow(self) -> None:
        budget, wanted = self.model.budget, self.last_edge + self.room + 1
        if wanted > _MOST_EDGES:
            raise LimitReached("The state graph has more steps than can be numbered (2 ** 31).")
        self.nodes.grow(self.room, extra_bytes=4 * _CELLS)
        self.cells = widened(self.cells, _CELLS * self.nodes.capacity, budget)
        self.edges = with_room(self.edges, _EDGE * max(256, wanted), budget)
        self.most_edges = min(len(self.edges) // _EDGE, _MOST_EDGES)

    def plan(self) -> Plan:
        raise NotImplementedError("Filling finds no plan.")

    def bound(self) -> int:
        return 0

    def stats(self) -> dict[str, int]:
        return {"listed": self.nodes.count, "filled": self.filled, "rounds": self.rounds}

    def filling_order(self) -> Array:
        return self.cells[_QUEUED : _CELLS * self.filled : _CELLS]

    def step(self, quota: int) -> int:
        nodes = self.nodes
        if nodes.reindex():
            return PAUSED
        for _ in range(quota):
            if self.expanded < nodes.count:
                if not nodes.has_room(self.room) or self.last_edge + self.room >= self.most_edges:
                    return FULL
                self.list_steps(self.expanded)
                self.expanded += 1
            elif self.examined < nodes.count:
                self.examine(self.examined, 1)
                self.examined += 1
            elif self.filled < self.queued:
                self.fill(self.cells[_CELLS * self.filled + _QUEUED])
                self.filled += 1
            else:
                return EXHAUSTED
        return PAUSED

    @inline
    def round_of(self, node: int) -> int:
        """In which a state is filled, or 0."""
        return max(0, self.cells[_CELLS * node + _ROUND])

    @inline
    def list_steps(self, node: int) -> None:
        model = self.model
        if model.is_goal(self.nodes.states, node * model.width):
            self.cells[_CELLS * node + _ROUND] = _KEPT
        end = model.expand(self.nodes.states, node * model.width, self.successors, 0)
        for at in range(0, end, model.stride):
            child = self.nodes.add(self.successors, at, node, self.successors[at + model.width])
            latest = self.cells[_CELLS * child + _EDGES + _IN]
            if child != node and not (latest and self.edges[_EDGE * latest + _NEIGHBOUR + _IN] == node):
                self.last_edge += 1
                self.link(node, _OUT, child)
                self.link(child, _IN, node)

    @inline
    def link(self, node: int, side: int, neighbour: int) -> None:
        cells = self.cells
        at = _CELLS * node + side
        self.edges[_EDGE * self.last_edge + _NEIGHBOUR + side] = neighbour
        self.edges[_EDGE * self.last_edge + _NEXT + side] = cells[at + _EDGES]
        cells[at + _EDGES] = self.last_edge
        cells[at + _WAYS] += 1
        cells[at + _MIXED] ^= neighbour

    def examine(self, node: int, turn: int) -> None:
        """Queue an open state for this round if it is a dead end."""
        cells = self.cells
        at = _CELLS * node
        ways = cells[at + _WAYS + _OUT] * cells[at + _WAYS + _IN]
        leads_back = ways == 1 and cells[at + _MIXED + _OUT] == cells[at + _MIXED + _IN]
        if not cells[at + _ROUND] and (not ways or leads_back):
            cells[at + _ROUND] = turn
            cells[_CELLS * self.queued + _QUEUED] = node
            self.queued += 1

    @inline
    def fill(self, node: int) -> None:
        cells = self.cells
        self.rounds = cells[_CELLS * node + _ROUND]
        for side in range(2):
            edge = cells[_CELLS * node + _EDGES + side]
            while edge:
                neighbour = self.edges[_EDGE * edge + _NEIGHBOUR + side]
                cells[_CELLS * neighbour + _WAYS + 1 - side] -= 1
                cells[_CELLS * neighbour + _MIXED + 1 - side] ^= node
                self.examine(neighbour, self.rounds + 1)
                edge = self.edges[_EDGE * edge + _NEXT + side]


class Unfilled(Model):
    """A model without the steps into filled states."""

    def __init__(self, filling: DeadEndFilling) -> None:
        vars(self).update(vars(filling.model))
        self.filling = filling
        self.expand = self.expand_open

    def expand_open(self, states: Array, at: int, out: Array, start: int) -> int:
        filling = self.filling
        end = start
        for each in range(start, filling.model.expand(states, at, out, start), self.stride):
            if not filling.round_of(filling.nodes.find(out, each)):
                copy(out, each, out, end, self.stride)
                end += self.stride
        return end
