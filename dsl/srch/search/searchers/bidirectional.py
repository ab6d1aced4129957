"""Uniform-cost search from both ends."""

from srch.native import Array, inline
from srch.native.pace import EXHAUSTED, FOUND, PAUSED
from srch.problem.domain import INT_MAX
from srch.problem.problem import RawPlan
from srch.problem.trace import Order, SearchTrace
from srch.search.compiled.problem import CompiledProblem
from srch.search.heuristics.weight import capped_sum
from srch.search.records.nodes import NONE
from srch.search.records.observer import Observer
from srch.search.searchers.best_first import UniformCost
from srch.search.searchers.reversal import reverse
from srch.search.searchers.searcher import Searcher


class Bidirectional(Searcher):
    """The side with the smaller frontier moves. It ends when no path through the two can be cheaper."""

    order = Order.G
    rule = "two frontiers in order of g; < marks the one that grows from the goals"

    def assemble(self) -> None:
        problem, shared = self.problem, (self.heuristic, self.options, self.observer)
        backwards, self.undone, self.goals = reverse(problem.problem, problem.budget.check)
        self.forward = UniformCost(problem, *shared)
        self.backward = UniformCost(CompiledProblem(backwards, problem.budget), *shared)
        self.may_fault = problem.steps_may_fault or bool(problem.problem.goal.faults)
        self.cost = INT_MAX  # of the best plan so far, whose halves end in these nodes
        self.forward_end = self.backward_end = NONE

    def step(self, quota: int) -> int:
        forward = self.forward.frontier
        backward = self.backward.frontier
        for _ in self.turns(quota):
            if self.is_proved():
                return self.met()
            # An empty backward frontier rules out a plan, but only the forward side can meet a fault.
            if forward.is_empty() or (backward.is_empty() and not self.may_fault):
                return EXHAUSTED
            if 0 < backward.entries.size < forward.entries.size:
                self.move(self.backward, self.forward, 1)
            else:
                self.move(self.forward, self.backward, 0)
        return PAUSED

    def move(self, side: UniformCost, other: UniformCost, is_backward: int) -> None:
        if self.observer:
            self.observer.is_backward = bool(is_backward)
        node = side.frontier.pop()
        twin = other.nodes.find(side.nodes.states, side.nodes.offset(node))
        if twin != NONE:
            self.join(twin if is_backward else node, node if is_backward else twin)
        if not is_backward and side.space.is_goal(node):
            self.skip("is a goal, not expanded")
            return
        side.expand(node)

    @inline
    def join(self, forward_end: int, backward_end: int) -> None:
        """Both sides have reached one state. Keep the plan through it, if that is the cheapest so far."""
        there = self.forward.reached.g[forward_end]
        onward = self.backward.reached.g[backward_end]
        if there > INT_MAX - onward:
            self.forward.reached.overflowed = 1
        elif self.forward_end == NONE or there + onward < self.cost:
            self.cost = there + onward
            self.forward_end = forward_end
            self.backward_end = backward_end

    @inline
    def is_proved(self) -> int:
        forward = self.forward.frontier
        backward = self.backward.frontier
        if self.forward_end == NONE:
            return 0
        if forward.is_empty() or backward.is_empty():
            return 1
        return capped_sum(forward.least_priority(), backward.least_priority()) >= self.cost

    @inline
    def met(self) -> int:
        self.goal = self.forward_end
        if self.observer:
            self.observer.met(self.forward_end, self.backward_end)
        return FOUND

    @inline
    def reindex(self) -> int:
        return self.forward.reindex() or self.backward.reindex()

    @inline
    def has_room(self) -> int:
        return self.forward.has_room() and self.backward.has_room()

    # The rest runs as Python.

    def begin(self) -> None:
        super().begin()
        if self.observer:
            self.observer.is_backward, self.observer.undone = True, self.undone
        self.backward.grow()  # its table is read even if it has no goal to start from
        for goal in self.goals:
            self.problem.budget.check()
            self.backward.seed(self.problem.pack(goal))

    def seed(self, state: Array) -> None:
        self.forward.seed(state)

    def grow(self) -> None:
        self.forward.grow()
        self.backward.grow()

    def plan(self) -> RawPlan:
        initial, steps = self.forward.nodes.path(self.forward_end)
        rest = self.backward.nodes.path(self.backward_end).steps
        return RawPlan(initial, [*steps, *(self.undone[step] for step in reversed(rest))])

    def bound(self) -> int:
        return (
            self.cost if self.goal != NONE else min(self.cost, self.forward.bound() + self.backward.bound())
        )

    def stats(self) -> dict[str, int]:
        return {name: count + self.backward.stats()[name] for name, count in self.forward.stats().items()}

    @property
    def expanded(self) -> int:
        return self.forward.expanded + self.backward.expanded

    @property
    def overflowed(self) -> bool:
        return self.forward.overflowed or self.backward.overflowed

    def finish_trace(self, trace: SearchTrace, observer: Observer) -> None:
        if trace.cut:
            forward, backward = self.forward, self.backward
            trace.reached = forward.nodes.count + backward.nodes.count
            trace.sample = forward.visits(observer.spread(forward.nodes.count))
            sample = backward.visits(observer.spread(backward.nodes.count))
            trace.sample += [visit._replace(backward=True) for visit in sample]
