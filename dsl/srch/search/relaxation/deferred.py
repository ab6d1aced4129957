"""Best-first searches for slow estimates. A state is evaluated once, and only when its turn comes.

Until then it waits with what its parent says of it. So one unit of a step's quota is at most one evaluation.
"""

from srch.analysis.strips.task import AXIOM, Task
from srch.native import I32, I64, U8, inline, zeros
from srch.native.arrays import widened
from srch.problem.problem import DEAD_END
from srch.search.kernels.best_first import BestFirst, Greedy
from srch.search.kernels.nodes import NONE
from srch.search.model.model import Model, StateFunction
from srch.search.relaxation.exploration import FF
from srch.search.relaxation.inheritance import NO_LANDMARKS, InheritedLandmarks
from srch.search.relaxation.steps import Steps


class DeferredAStar(BestFirst):
    """A state that turns out further from the goal than its parent said goes back on the frontier."""

    def __init__(self, model: Model, estimate: StateFunction) -> None:
        self.value_of = estimate
        self.h = zeros(I64, 0)  # the greatest lower bound known
        self.evaluated = zeros(U8, 0)
        super().__init__(model, estimate)

    def grow(self) -> None:
        super().grow()
        self.model.budget.reserve(13 * max(0, self.nodes.capacity - len(self.h)))
        self.h = widened(self.h, self.nodes.capacity, self.model.budget)
        self.evaluated = widened(self.evaluated, self.nodes.capacity, self.model.budget)

    @inline
    def open(self, node: int, g: int) -> None:
        self.g[node] = g
        parent = self.nodes.parent[node]
        if parent != NONE:
            self.h[node] = max(self.h[node], max(self.h[parent] - (g - self.g[parent]), self.inherited(node)))
        if self.h[node] < DEAD_END:
            self.frontier.push(self.key(g, self.h[node]), self.h[node], node)

    @inline
    def close_least(self) -> int:
        node = BestFirst.close_least(self)
        if node == NONE:
            return NONE
        if not self.evaluated[node]:
            self.evaluated[node] = 1
            self.h[node] = max(self.h[node], self.evaluate(node))
        f = self.key(self.g[node], self.h[node])
        if f <= self.last_key and self.h[node] < DEAD_END:
            self.prepare(node)
            return node
        self.closed[node] = 0
        if self.h[node] < DEAD_END:
            self.frontier.push(f, self.h[node], node)
        return NONE

    @inline
    def evaluate(self, node: int) -> int:
        return self.value_of(self.nodes.states, node * self.model.width)

    @inline
    def prepare(self, node: int) -> None:
        """Called before a node is expanded."""

    @inline
    def inherited(self, node: int) -> int:
        """A lower bound for a child of the node last prepared."""
        return 0


class LandmarkAStar(DeferredAStar):
    def __init__(self, model: Model, task: Task) -> None:
        self.landmarks = InheritedLandmarks(task, model)
        self.records = zeros(I32, 0)
        super().__init__(model, self.landmarks.estimate)

    def grow(self) -> None:
        super().grow()
        self.records = widened(self.records, self.nodes.capacity, self.model.budget)
        self.landmarks.grow()

    @inline
    def has_room(self) -> int:
        return BestFirst.has_room(self) and self.landmarks.has_room()

    @inline
    def evaluate(self, node: int) -> int:
        nodes = self.nodes
        width = self.model.width
        parent = nodes.parent[node]
        inherited = NO_LANDMARKS if parent == NONE else self.records[parent]
        h = self.landmarks.evaluate(
            nodes.states, node * width, parent * width, inherited, nodes.operator[node]
        )
        self.records[node] = self.landmarks.record
        return h

    @inline
    def prepare(self, node: int) -> None:
        self.landmarks.survey(self.records[node], self.nodes.states, node * self.model.width)

    @inline
    def inherited(self, node: int) -> int:
        return self.landmarks.kept(self.nodes.operator[node])


class DeferredGreedy(Greedy):
    """A state waits with its parent's estimate, or with twice that if the step there does not help."""

    def __init__(self, model: Model, estimate: StateFunction) -> None:
        self.value_of = estimate
        self.last_h = 0
        super().__init__(model, estimate)

    @inline
    def open(self, node: int, g: int) -> None:
        self.g[node] = g
        h = self.last_h
        self.frontier.push(h if not g or self.helps(self.nodes.operator[node]) else 2 * h + 1, h, node)

    @inline
    def close_least(self) -> int:
        node = BestFirst.close_least(self)
        if node == NONE:
            return NONE
        self.last_h = self.value_of(self.nodes.states, node * self.model.width)
        if self.last_h == DEAD_END:
            return NONE
        self.prepare(node)
        return node

    @inline
    def prepare(self, node: int) -> None:
        """Called after a node is evaluated, and before it is expanded."""

    @inline
    def helps(self, operator: int) -> int:
        return 1


class HelpfulGreedy(DeferredGreedy):
    """The steps that help are those of FF's relaxed plan."""

    def __init__(self, model: Model, task: Task) -> None:
        self.ff = FF(task, model.layout, model.budget)
        self.steps = Steps(task, model.layout)
        self.helpful = zeros(I64, len(model.problem.operators))  # the last evaluation in which each helped
        super().__init__(model, self.ff.estimate)

    @inline
    def prepare(self, node: int) -> None:
        ff = self.ff
        for entry in range(ff.plan_size):
            action = ff.action[ff.plan[entry]]
            if action != AXIOM and self.steps.is_case(action, self.nodes.states, node * self.model.width):
                self.helpful[self.steps.operator[action]] = ff.evaluation

    @inline
    def helps(self, operator: int) -> int:
        return self.helpful[operator] == self.ff.evaluation
