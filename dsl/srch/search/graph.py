"""Part of a state graph listed on a ration of memory, and passes over it.

Each `_step` is in the subset of `srch.native`.
"""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Final

from srch.native import I64, inline, zeros
from srch.native.pace import DONE, FULL, PAUSED, Pacer
from srch.problem.domain import INT_MAX
from srch.problem.expr import Expr
from srch.problem.problem import Estimate, RawState
from srch.search.compiled.problem import CompiledProblem, StateFunction
from srch.search.driver import COMPILING_PER_LINE
from srch.search.heuristics.weight import capped_sum
from srch.search.records.heap import Heap
from srch.search.records.nodes import NONE
from srch.search.searchers.state_graph import StateGraph

NO_PLAN = INT_MAX

_MOST_STEPS = 1 << 24
_MOST_ROOTS = 200_000


def scaled(states: int, problem: CompiledProblem) -> int:
    """A number of states, reduced if they are wide."""
    return states >> ((problem.width - 1) // 2).bit_length()


def _paced(problem: CompiledProblem, step: Callable[[int], int]) -> Pacer:
    return Pacer(step, problem.budget, COMPILING_PER_LINE * problem.size, keep=True)


def list_states(graph: StateGraph, roots: Iterable[RawState], most: int) -> bool:
    """List what the roots lead to, up to about `most` states, a power of two. Return whether that was all."""
    problem, nodes, roots = graph.problem, graph.nodes, iter(roots)

    def grow() -> bool:
        problem.budget.report(states=nodes.count)
        is_full = nodes.capacity >= most and not nodes.has_room(problem.branching + 1)
        if is_full or graph.steps + problem.branching + 1 >= _MOST_STEPS:
            return False
        graph.grow()
        return True

    for root in islice(roots, _MOST_ROOTS):
        if not grow():
            return False
        graph.seed(problem.pack(root))
    return _paced(problem, graph.advance).run(grow) and next(roots, None) is None


class Distances:
    """Each state's `cost` to a goal, by Dijkstra's algorithm. In part of a graph, an upper bound."""

    def __init__(self, graph: StateGraph) -> None:
        self.graph = graph
        graph.problem.budget.reserve(8 * graph.nodes.count)
        self.cost = zeros(I64, graph.nodes.count)
        self.frontier = Heap(graph.problem.budget)
        self.prepared = 0  # the nodes that have a first cost
        self.settled = self.next_step = 0  # the cost of the node taken last, and the next step into it
        _paced(graph.problem, self._step).run(self._grow)

    def plan_from(self, start: int) -> list[int]:
        """The operators of a cheapest plan. It goes depth first, since free steps may go round in circles."""
        graph, came_by, pending = self.graph, {start: 0}, [start]
        while not graph.is_goal[node := pending.pop()]:
            for step in reversed([*graph.steps_from(node)]):
                head = graph.head[step]
                if head not in came_by and self.cost[head] + graph.cost[step] == self.cost[node]:
                    came_by[head] = step
                    pending.append(head)
        operators = []
        while step := came_by[node]:
            operators.append(graph.operator[step])
            node = graph.tail[step]
        return operators[::-1]

    def _grow(self) -> bool:
        self.frontier.grow(1)
        return True

    def _step(self, quota: int) -> int:
        graph = self.graph
        frontier = self.frontier
        for _ in range(quota):
            if not frontier.has_room(1):
                return FULL
            if self.prepared < graph.nodes.count:
                self.cost[self.prepared] = NO_PLAN
                if graph.is_goal[self.prepared]:
                    self._offer(self.prepared, 0)
                self.prepared += 1
            elif step := self.next_step:
                self._offer(graph.tail[step], capped_sum(self.settled, graph.cost[step]))
                self.next_step = graph.earlier_in[step]
            elif frontier.size:
                self.settled = frontier.least_key()
                if self.settled == self.cost[frontier.least_item()]:
                    self.next_step = graph.last_in[frontier.least_item()]
                frontier.pop()
            else:
                return DONE
        return PAUSED

    @inline
    def _offer(self, node: int, cost: int) -> None:
        if cost < self.cost[node]:
            self.cost[node] = cost
            self.frontier.push(cost, 0, node)


class Values:
    """An expression's value in each state of a graph."""

    def __init__(self, graph: StateGraph, expr: Expr) -> None:
        problem = graph.problem
        self.graph = graph
        self.function = problem.estimator(
            Estimate("", True, expr, (), problem.problem.goal.conditions[0].span)
        )
        self.values = zeros(I64, graph.nodes.count)
        self.node = 0
        _paced(problem, self._step).run()

    def _step(self, quota: int) -> int:
        nodes = self.graph.nodes
        for _ in range(quota):
            if self.node == nodes.count:
                return DONE
            self.values[self.node] = self.function(nodes.states, self.node * nodes.width)
            self.node += 1
        return PAUSED


class Audit:
    """An estimate in each state of a graph, set against the cost that remains if that is given."""

    compares: Final[bool]

    def __init__(self, graph: StateGraph, estimate: StateFunction, remaining: Distances | None) -> None:
        self.graph = graph
        self.estimate = estimate
        self.compares = remaining is not None
        self.cost = remaining.cost if remaining else zeros(I64, 0)
        self.node = 0
        self.first_fault = NONE
        self.first_excess = NONE  # the overestimate nearest to the roots
        self.least_excess = NONE  # and nearest to a goal
        _paced(graph.problem, self._step).run()

    def _step(self, quota: int) -> int:
        graph = self.graph
        for _ in range(quota):
            node = self.node
            if node == graph.nodes.count:
                return DONE
            self.node += 1
            h = self.estimate(graph.nodes.states, node * graph.nodes.width)
            if graph.problem.fault[0]:
                graph.problem.fault[0] = 0
                if self.first_fault == NONE:
                    self.first_fault = node
            elif self.compares and h > self.cost[node]:
                if self.first_excess == NONE:
                    self.first_excess = self.least_excess = node
                elif self.cost[node] < self.cost[self.least_excess]:
                    self.least_excess = node
        return PAUSED
