"""What the searchers that follow a single path have in common."""

from srch.native import inline
from srch.problem.trace import Fate, Order
from srch.search.heuristics import Claim
from srch.search.records.frontiers import Queue
from srch.search.records.nodes import NONE, Nodes
from srch.search.records.reached import CountedPaths
from srch.search.records.space import Child, SearchSpace
from srch.search.records.ties import ordered_successors
from srch.search.searchers.searcher import GraphSearcher


class Walker(GraphSearcher):
    """A searcher whose nodes are one walk, in order. Its frontier holds at most the last of them."""

    order = Order.H
    drops = Fate.PASSED
    default_claims = (Claim.DECLARED, Claim.NOTHING)
    is_complete = False

    frontier: Queue

    def assemble(self) -> None:
        self.nodes = Nodes(self.problem)
        self.frontier = Queue(self.nodes, self.observer)
        self.reached = CountedPaths(self.nodes)
        self.space = SearchSpace(
            self.nodes, ordered_successors(self.problem, self.options.ties), self.observer
        )
        self.order = Order.H if self.is_informed else Order.G
        self.h = 0  # of the last node
        self.best = NONE  # where the best-looking successor so far lies
        self.best_h = 0

    @inline
    def open(self, child: Child) -> None:
        self.h = self.estimate(child)
        self.frontier.push(child.node)

    @inline
    def move_to_best(self) -> None:
        if self.best != NONE:
            self.space.reselect(self.best)
            self.drop(Fate.DUPLICATE)
            if self.reached.improves(self.space.child):
                self.open(self.space.child)
