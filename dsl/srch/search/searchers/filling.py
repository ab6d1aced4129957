"""Dead-end filling: list the state graph, fill in rounds the states that no plan needs, and search the rest.

A cheapest plan never comes back to a state. So, starts and goals apart, a state is a dead end unless it can
be entered from one open state and left for another. In a maze that is a cell with at most one open neighbour.
"""

from itertools import groupby

from srch.native import I32, Array, inline
from srch.native.pace import DONE, PAUSED
from srch.problem.trace import MOST_EVENTS, Filling, SearchTrace
from srch.search.compiled.problem import CompiledProblem
from srch.search.compiled.runtime import copy
from srch.search.records.nodes import NONE, Nodes
from srch.search.records.observer import Observer
from srch.search.searchers.breadth_first import BreadthFirst
from srch.search.searchers.state_graph import StateGraph


class _Neighbours:
    """The open neighbours of each state on one side: those that it leads to, or those that lead to it."""

    def __init__(self, nodes: Nodes) -> None:
        self.count = nodes.column(I32)
        self.mixed = nodes.column(I32)  # the XOR of their numbers, which is the last one's if one is left

    @inline
    def change(self, node: int, neighbour: int, by: int) -> None:
        self.count[node] += by
        self.mixed[node] ^= neighbour


class DeadEndFilling(StateGraph):
    def __init__(self, problem: CompiledProblem) -> None:
        super().__init__(problem, keeps_steps=True)
        self.onward, self.back = _Neighbours(self.nodes), _Neighbours(self.nodes)
        self.round = self.nodes.column(I32)  # in which each state is filled; 0 if it is open
        self.queue = self.nodes.column(I32)  # of the states to fill
        self.examined = self.queued = self.filled = self.rounds = 0

    def step(self, quota: int) -> int:
        for _ in self.turns(quota):
            if not self.frontier.is_empty():
                self.list_neighbours(self.frontier.pop())
            elif self.examined < self.nodes.count:
                self.examine(self.examined, 1)
                self.examined += 1
            elif self.filled < self.queued:
                self.fill(self.queue[self.filled])
                self.filled += 1
            else:
                return DONE
        return PAUSED

    @inline
    def list_neighbours(self, node: int) -> None:
        self.list_steps(node)
        for step in self.steps_from(node):
            if self.joins_neighbours(step):
                self.onward.change(node, self.head[step], 1)
                self.back.change(self.head[step], node, 1)

    @inline
    def joins_neighbours(self, step: int) -> int:
        """Whether a step is no loop, and is the first from its tail to its head."""
        earlier = self.earlier_in[step]
        return self.tail[step] != self.head[step] and not (earlier and self.tail[earlier] == self.tail[step])

    def examine(self, node: int, in_round: int) -> None:
        """Queue an open state if it is a dead end."""
        if self.round[node] or self.is_goal[node] or self.nodes.parent[node] == NONE:
            return
        ways = self.onward.count[node] * self.back.count[node]
        if not ways or (ways == 1 and self.onward.mixed[node] == self.back.mixed[node]):
            self.round[node] = in_round
            self.queue[self.queued] = node
            self.queued += 1

    @inline
    def fill(self, node: int) -> None:
        self.rounds = self.round[node]
        for step in self.steps_from(node):
            if self.joins_neighbours(step):
                self.back.change(self.head[step], node, -1)
                self.examine(self.head[step], self.rounds + 1)
        for step in self.steps_into(node):
            if self.joins_neighbours(step):
                self.onward.change(self.tail[step], node, -1)
                self.examine(self.tail[step], self.rounds + 1)

    def stats(self) -> dict[str, int]:
        return {"listed": self.nodes.count, "filled": self.filled, "rounds": self.rounds}


class FillAndSearch(BreadthFirst):
    """Loops survive filling, so what is left is searched. `expanded` and `generated` count only that."""

    rule = "dead ends are filled in rounds, and what is left is searched breadth-first"

    def assemble(self) -> None:
        super().assemble()
        self.filling = DeadEndFilling(self.problem)
        self.preliminaries = [self.filling]
        self.expand_all, self.space.expand = self.space.expand, self.expand_open

    def expand_open(self, states: Array, at: int, out: Array, start: int) -> int:
        """The successors that are not filled."""
        end = start
        for each in range(start, self.expand_all(states, at, out, start), self.problem.stride):
            if not self.filling.round[self.filling.nodes.find(out, each)]:
                copy(out, each, out, end, self.problem.stride)
                end += self.problem.stride
        return end

    def finish_trace(self, trace: SearchTrace, observer: Observer) -> None:
        """Put the rounds of the filling before the search."""
        filling, nodes = self.filling, self.filling.nodes
        order = filling.queue.cells[: min(filling.filled, observer.most_sampled)]
        rounds = [
            Filling(tuple(map(nodes.state, group))) for _, group in groupby(order, filling.round.__getitem__)
        ]
        if len(order) < filling.filled or len(rounds) > MOST_EVENTS:
            trace.cut, trace.events, trace.nodes = True, [], []
            del rounds[min(MOST_EVENTS, len(rounds) - 1) :]  # the last may be incomplete
        trace.events[:0] = rounds
        if trace.cut:
            trace.reached = nodes.count
            trace.sample = [
                visit._replace(filled=turn, expanded=False)
                if (turn := filling.round[visit.number])
                else visit
                for visit in filling.visits(observer.spread(nodes.count))
            ]
