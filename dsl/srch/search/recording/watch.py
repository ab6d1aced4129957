"""What the recorders of all kernels share: the caps, and the making of nodes."""

from abc import ABC, abstractmethod

from srch.budget import Budget
from srch.problem.trace import MOST_EVENTS, MOST_SAMPLED, MOST_VALUES, Fate, Node, Order, SearchTrace, Visit
from srch.search.kernels.guidance import Guidance
from srch.search.model.model import Model, Successor

_MOST_NODES = 20_000


def most_sampled(model: Model) -> int:
    return max(1, min(MOST_SAMPLED, MOST_VALUES // max(1, len(model.problem.variables))))


def spread(count: int, model: Model) -> range:
    """The numbers of a sample of so many states."""
    return range(0, count, max(1, -(-count // most_sampled(model))))


class Watch(ABC):
    def __init__(self, trace: SearchTrace, budget: Budget, guidance: Guidance | None = None) -> None:
        self.budget = budget
        self.trace = trace
        self.guidance = guidance
        self.most_events = MOST_EVENTS
        self.most_nodes = max(1, min(_MOST_NODES, MOST_VALUES // max(1, len(trace.problem.variables))))

    def step(self) -> int | None:
        """Have the kernel take one step, and return its signal. None once the trace is full."""
        trace = self.trace
        trace.cut = (
            trace.cut
            or len(trace.events) >= self.most_events
            or max(len(trace.nodes), self.roots()) > self.most_nodes
        )
        if trace.cut:
            return None
        self.budget.check()
        return self.record_step()

    def finish(self) -> None:
        """The search has ended, or met a limit."""
        if self.trace.cut:
            self.trace.reached, self.trace.sample = self.sample()

    @abstractmethod
    def roots(self) -> int:
        """The states that the kernel holds. It tells a search with too many starts before any is recorded."""

    @abstractmethod
    def record_step(self) -> int: ...

    def sample(self) -> tuple[int, list[Visit]]:
        """How many states the kernel holds, and some of them."""
        return 0, []

    def node(
        self,
        parent: Node | None,
        successor: Successor,
        h: int,
        fate: Fate,
        rank: tuple[int, ...] = (),
        backward: bool = False,
    ) -> Node:
        state, operator, cost = successor
        above, depth, g = (parent.number, parent.depth + 1, parent.g + cost) if parent else (None, 0, 0)
        node = Node(
            len(self.trace.nodes), state, above, operator, depth, g, h, self.f(g, h), fate, rank, backward
        )
        self.trace.nodes.append(node)
        return node

    def f(self, g: int, h: int) -> int:
        if self.trace.order is Order.H:
            return h
        return g + (self.guidance.weighted(h) if self.guidance else h)
