"""Best-first search: one loop, with a priority each for A*, uniform-cost, greedy and depth-first search."""

from abc import abstractmethod
from typing import ClassVar

from srch.native import inline
from srch.native.pace import EXHAUSTED, PAUSED
from srch.problem.outcome import Ties
from srch.problem.trace import Fate, Order
from srch.search.heuristics import Claim
from srch.search.records.frontiers import PriorityQueue
from srch.search.records.nodes import Nodes
from srch.search.records.reached import CheapestPaths, CountedPaths, DeepestPaths
from srch.search.records.space import Child, SearchSpace
from srch.search.searchers.searcher import GraphSearcher


class BestFirst(GraphSearcher):
    frontier: PriorityQueue

    def step(self, quota: int) -> int:
        for _ in self.turns(quota):
            if self.frontier.is_empty():
                return EXHAUSTED
            node = self.frontier.pop()
            if self.space.is_goal(node):
                return self.found(node)
            for child in self.space.successors(node):
                if self.reached.improves(child):
                    self.open(child)
        return PAUSED

    @inline
    def open(self, child: Child) -> None:
        h = self.estimate(child)
        if self.heuristic.is_dead_end(h):
            self.drop(Fate.DEAD_END)
        else:
            self.reopened += self.frontier.closed[child.node]
            self.frontier.push(child.node, self.priority(child.g, h), self.tie(h))

    @abstractmethod
    def priority(self, g: int, h: int) -> int:
        """The node with the least is expanded next."""

    @inline
    def tie(self, h: int) -> int:
        """Among nodes of one priority, the one with the least is expanded next."""
        return h


class AStar(BestFirst):
    """It reopens a state that it reaches more cheaply, so its heuristic need not be consistent."""

    order = Order.F
    default_claims: ClassVar[tuple[Claim, ...]] = (Claim.DECLARED,)
    paths = CheapestPaths

    reached: CheapestPaths

    @inline
    def priority(self, g: int, h: int) -> int:
        return self.weight.f(g, h)

    @inline
    def tie(self, h: int) -> int:
        return 0 if self.options.ties else h

    def assemble(self) -> None:
        self.nodes = Nodes(self.problem)
        self.frontier = PriorityQueue(self.nodes, self.options.ties, self.observer)
        self.reached = self.paths(self.nodes, self.observer)
        # With an estimate, a new node often jumps the queue, so there is no telling which come next.
        upcoming = None if self.is_informed else self.frontier.upcoming
        self.space = SearchSpace(self.nodes, self.problem.expand, self.observer, upcoming)

    def bound(self) -> int:
        return self.weight.bound(self.frontier.highest_priority)


class UniformCost(AStar):
    """A* with no heuristic."""

    default_claims = ()


class Greedy(BestFirst):
    order = Order.H
    default_claims = (Claim.DECLARED, Claim.NOTHING)

    @inline
    def priority(self, g: int, h: int) -> int:
        return h

    def assemble(self) -> None:
        self.nodes = Nodes(self.problem, numbered=False)
        self.frontier = PriorityQueue(self.nodes, self.options.ties, self.observer)
        self.reached = CountedPaths(self.nodes)
        self.space = SearchSpace(self.nodes, self.problem.expand, self.observer)


class DepthFirst(BestFirst):
    """The deepest node comes first, so an estimate only orders siblings."""

    rule = "the frontier is a stack: the deepest node comes first"

    @inline
    def priority(self, g: int, h: int) -> int:
        return -g

    def assemble(self) -> None:
        self.nodes = Nodes(self.problem)
        self.frontier = PriorityQueue(self.nodes, self.options.ties or Ties.FIRST, self.observer)
        self.reached = DeepestPaths(self.nodes, self.frontier.closed)
        self.space = SearchSpace(self.nodes, self.problem.expand, self.observer)
