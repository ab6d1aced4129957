"""A state graph listed in memory, and passes over it. Each `_step` is in the subset of `srch.native`."""

from collections.abc import Callable, Iterable
from typing import Final

from srch.errors import LimitReached
from srch.native import I32, I64, U8, Array, inline, zeros
from srch.native.arrays import widened, with_room
from srch.native.pace import Pacer
from srch.problem.domain import INT_MAX
from srch.problem.expr import Expr
from srch.problem.families import extents
from srch.problem.problem import Estimate, State
from srch.search.driver import COMPILING_A_LINE
from srch.search.kernels.heap import Heap
from srch.search.kernels.kernel import EXHAUSTED, FULL, PAUSED, capped_sum
from srch.search.kernels.nodes import NONE, Nodes
from srch.search.model.model import Model, StateFunction

NO_PLAN = INT_MAX

_MOST_LINKS = 1 << 24
_MOST_SEEDS = 200_000
_LOW_HALF = (1 << 32) - 1


class Tolerant(Model):
    """A model whose faults do not end a search. A step that meets one does not apply."""

    @property
    def fault(self) -> Array:
        """Whether one was met since this was cleared, then the operator; negative for any other source."""
        return self._fault

    def raise_fault(self) -> None:
        self._fault[0] = 0


def scaled(states: int, model: Model) -> int:
    """A number of states, reduced if they are wide."""
    return states >> ((model.width - 1) // 2).bit_length()


def _drive(model: Model, step: Callable[[int], int], grow: Callable[[], bool] = lambda: False) -> bool:
    """Take steps until they run out, which gives True, or until `grow` refuses."""
    pacer = Pacer(step, model.budget, COMPILING_A_LINE * model.size)
    try:
        while (signal := pacer.slice()) != EXHAUSTED:
            if signal == FULL and not grow():
                return False
    except (MemoryError, OSError) as error:
        raise LimitReached("The machine ran out of memory.") from error
    return True


class ListedGraph:
    """The states that some seeds lead to, breadth first and beyond goals too."""

    keeps_steps: Final[bool]

    def __init__(self, model: Tolerant, most: int, keeps_steps: bool) -> None:
        self.model = model
        self.most = most  # states; a power of two
        self.keeps_steps = keeps_steps
        self.fault = model.fault
        self.nodes = Nodes(model)
        self.successors = with_room(zeros(I64, 0), model.branching * model.stride, model.budget)
        self.expanded = 0
        self.is_goal = zeros(U8, 0)
        self.applied = zeros(U8, len(model.problem.operators))
        # The first node, plus 1, at which the goal meets a fault, and then the same for each operator.
        self.faulty = zeros(I32, len(model.problem.operators) + 1)
        # A link is two words: a step's source beside the next link into the same node, and the step's cost.
        self.first_link = zeros(I32, 0)
        self.links = zeros(I64, 0)
        self.last_link = self.link_capacity = 0

    def fill(self, seeds: Iterable[State]) -> bool:
        """Return whether every state was listed."""
        for count, seed in enumerate(seeds, 1):
            if not self._grow():
                return False
            self.nodes.seed(self.model.pack(seed))
            if count == _MOST_SEEDS:
                _drive(self.model, self._step, self._grow)
                return False
        return _drive(self.model, self._step, self._grow)

    def _grow(self) -> bool:
        room, budget = self.model.branching + 1, self.model.budget
        budget.report(states=self.nodes.count)
        is_full = self.nodes.capacity >= self.most and not self.nodes.has_room(room)
        if is_full or self.last_link + room >= _MOST_LINKS:
            return False
        self.nodes.grow(room, extra_bytes=5)
        self.is_goal = widened(self.is_goal, self.nodes.capacity, budget)
        self.first_link = widened(self.first_link, self.nodes.capacity, budget)
        self.links = with_room(self.links, 2 * (self.last_link + room + 1), budget)
        self.link_capacity = len(self.links) // 2
        return True

    def has_goal(self) -> bool:
        return 1 in self.is_goal.tobytes()

    def active_names(self) -> set[str]:
        """Those of the operators that applied in some state."""
        applied, operators = self.applied.tobytes(), self.model.problem.operators
        return {each.name for each, at in extents(operators) if 1 in applied[at.start : at.stop]}

    def state(self, node: int) -> State:
        return self.model.unpack(self.nodes.states, node * self.model.width)

    def _step(self, quota: int) -> int:
        model = self.model
        nodes = self.nodes
        if nodes.reindex():
            return PAUSED
        for _ in range(quota):
            node = self.expanded
            if node == nodes.count:
                return EXHAUSTED
            if not nodes.has_room(model.branching) or self.last_link + model.branching >= self.link_capacity:
                return FULL
            self.expanded += 1
            self.is_goal[node] = model.is_goal(nodes.states, node * model.width)
            if not self._met_fault(node):  # no plan passes through a fault
                self._expand(node)
        return PAUSED

    @inline
    def _expand(self, node: int) -> None:
        model = self.model
        successors = self.successors
        end = model.expand(self.nodes.states, node * model.width, successors, 0)
        self._met_fault(node)
        for at in range(0, end, model.stride):
            self.nodes.expect(successors, at)
        for at in range(0, end, model.stride):
            operator = successors[at + model.width]
            self.applied[operator] = 1
            child = self.nodes.add(successors, at, node, operator)
            if self.keeps_steps:
                self.last_link += 1
                self.links[2 * self.last_link] = node << 32 | self.first_link[child]
                self.links[2 * self.last_link + 1] = successors[at + model.width + 1]
                self.first_link[child] = self.last_link

    @inline
    def _met_fault(self, node: int) -> int:
        if not self.fault[0]:
            return 0
        source = max(0, self.fault[1] + 1)
        self.faulty[source] = self.faulty[source] or node + 1
        self.fault[0] = 0
        return 1


class Remaining:
    """Each state's `cost` to a goal, by backward Dijkstra search. In part of a graph, an upper bound."""

    def __init__(self, graph: ListedGraph) -> None:
        self.graph = graph
        graph.model.budget.reserve(8 * graph.nodes.count)
        self.cost = zeros(I64, graph.nodes.count)
        self.frontier = Heap(graph.model.budget)
        self.prepared = 0  # the nodes that have a first cost
        self.settled = self.link = 0  # the cost of the node taken last, and the next link into it
        _drive(graph.model, self._step, self._grow)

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
            elif self.link:
                link = graph.links[2 * self.link]
                self._offer(link >> 32, capped_sum(self.settled, graph.links[2 * self.link + 1]))
                self.link = link & _LOW_HALF
            elif frontier.size:
                self.settled = frontier.least_key()
                if self.settled == self.cost[frontier.least_item()]:
                    self.link = graph.first_link[frontier.least_item()]
                frontier.pop()
            else:
                return EXHAUSTED
        return PAUSED

    @inline
    def _offer(self, node: int, cost: int) -> None:
        if cost < self.cost[node]:
            self.cost[node] = cost
            self.frontier.push(cost, 0, node)


class Column:
    """An expression's value in each state of a graph."""

    def __init__(self, graph: ListedGraph, expr: Expr) -> None:
        model = graph.model
        self.graph = graph
        self.function = model.estimator(Estimate("", True, expr, (), model.problem.goal.conditions[0].span))
        self.values = zeros(I64, graph.nodes.count)
        self.node = 0
        _drive(model, self._step)

    def _step(self, quota: int) -> int:
        nodes = self.graph.nodes
        for _ in range(quota):
            if self.node == nodes.count:
                return EXHAUSTED
            self.values[self.node] = self.function(nodes.states, self.node * nodes.width)
            self.node += 1
        return PAUSED


class Audit:
    """An estimate in each state of a graph, set against the cost that remains if that is given."""

    compares: Final[bool]

    def __init__(self, graph: ListedGraph, estimate: StateFunction, remaining: Remaining | None) -> None:
        self.graph = graph
        self.estimate = estimate
        self.compares = remaining is not None
        self.cost = remaining.cost if remaining else zeros(I64, 0)
        self.node = 0
        self.first_fault = NONE
        self.first_excess = NONE  # the overestimate nearest to the seeds
        self.least_excess = NONE  # and nearest to a goal
        _drive(graph.model, self._step)

    def _step(self, quota: int) -> int:
        graph = self.graph
        for _ in range(quota):
            node = self.node
            if node == graph.nodes.count:
                return EXHAUSTED
            self.node += 1
            h = self.estimate(graph.nodes.states, node * graph.model.width)
            if graph.fault[0]:
                graph.fault[0] = 0
                if self.first_fault == NONE:
                    self.first_fault = node
            elif self.compares and h > self.cost[node]:
                if self.first_excess == NONE:
                    self.first_excess = self.least_excess = node
                elif self.cost[node] < self.cost[self.least_excess]:
                    self.least_excess = node
        return PAUSED
