"""A* and greedy search for costly heuristics. A state is evaluated once, and only when its turn comes.

Until then its priority is inferred from its parent's estimate.
"""

from abc import abstractmethod

from srch.native import I64, U8, inline
from srch.native.pace import EXHAUSTED, PAUSED
from srch.problem.domain import INT_MAX
from srch.problem.trace import SearchTrace
from srch.search.heuristics.heuristic import CostlyHeuristic
from srch.search.records.nodes import NONE
from srch.search.records.observer import Observer
from srch.search.records.space import Child
from srch.search.searchers.best_first import AStar, BestFirst, Greedy

_MOMENT = 3000  # work


class Lazy(BestFirst):
    """A unit of the quota is one expansion, or as many `tries` at other nodes as take a moment."""

    heuristic: CostlyHeuristic

    def step(self, quota: int) -> int:
        tries = 1 if self.observer else self.tries
        left = quota * tries
        while left > 0 and self.has_room():
            if self.frontier.is_empty():
                return EXHAUSTED
            node = self.frontier.pop()
            if not self.is_still_best(node):
                left -= 1
                continue
            if self.space.is_goal(node):
                return self.found(node)
            self.expand(node)
            left -= tries
        return PAUSED

    @abstractmethod
    def is_still_best(self, node: int) -> int:
        """Evaluate a node, and return whether it is still the one to expand."""

    @inline
    def enqueue(self, node: int, priority: int, h: int) -> None:
        if self.observer:
            self.observer.estimated(h)
        self.frontier.push(node, priority, self.tie(h))

    @inline
    def has_room(self) -> int:
        return BestFirst.has_room(self) and self.heuristic.has_room()

    def assemble(self) -> None:
        super().assemble()  # type: ignore[safe-super]  # that of the search that it is mixed with
        self.heuristic.attach(self.nodes)
        self.tries = 1 + int(_MOMENT / (self.heuristic.work + 10))

    def grow(self) -> None:
        super().grow()
        self.heuristic.grow()

    def release(self) -> None:
        del self.heuristic.nodes

    def finish_trace(self, trace: SearchTrace, observer: Observer) -> None:
        super().finish_trace(trace, observer)
        trace.note = "A node waits with what its parent says of h, and is estimated in its turn."


class LazyAStar(Lazy, AStar):
    """A state that turns out further from the goal than its parent said goes back on the frontier."""

    def assemble(self) -> None:
        super().assemble()
        self.h = self.nodes.column(I64)  # the greatest lower bound known
        self.is_evaluated = self.nodes.column(U8)
        self.evaluations = 0

    def work_per_expansion(self, heft: float) -> float:
        return self.work * heft + self.heuristic.work * (self.evaluations + 1) / (self.expanded + 1)

    @inline
    def is_still_best(self, node: int) -> int:
        if not self.is_evaluated[node]:
            self.is_evaluated[node] = self.heuristic.is_final
            self.evaluations += 1
            enough = self.frontier.last_priority - self.reached.g[node]
            self.h[node] = max(self.h[node], self.heuristic.evaluate_beyond(node, enough))
        if self.heuristic.is_dead_end(self.h[node]):
            self.skip("is a dead end")
            return 0
        f = self.priority(self.reached.g[node], self.h[node])
        if f > self.frontier.last_priority:
            self.enqueue(node, f, self.h[node])
            return 0
        self.heuristic.before_expansion(node)
        return 1

    @inline
    def open(self, child: Child) -> None:
        node = child.node
        if child.parent != NONE:  # pathmax: a step brings the goal nearer by no more than its cost
            from_parent = max(self.h[child.parent] - child.cost, self.heuristic.inherited(child.operator))
            self.h[node] = max(self.h[node], from_parent)
        if not self.heuristic.is_dead_end(self.h[node]):
            self.reopened += self.frontier.closed[node]
            self.enqueue(node, self.priority(child.g, self.h[node]), self.h[node])


class LazyGreedy(Lazy, Greedy):
    """A state waits with its parent's estimate, or with twice that if the step there does not help."""

    last_h = 0
    least_h = INT_MAX

    def progress(self) -> int:
        return INT_MAX - self.least_h

    @inline
    def is_still_best(self, node: int) -> int:
        self.last_h = self.heuristic.evaluate(node)
        if self.heuristic.is_dead_end(self.last_h):
            self.skip("is a dead end")
            return 0
        self.least_h = min(self.least_h, self.last_h)
        self.heuristic.find_helpful(self.nodes.states, self.nodes.offset(node))
        return 1

    @inline
    def open(self, child: Child) -> None:
        is_helpful = child.parent == NONE or self.heuristic.is_helpful(child.operator)
        self.enqueue(child.node, self.last_h if is_helpful else 2 * self.last_h + 1, self.last_h)
