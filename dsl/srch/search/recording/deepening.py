"""Records iterative deepening and IDA*, from what comes and goes on their stack."""

from srch.problem.domain import INT_MIN
from srch.problem.trace import Expansion, Fate, Goal, Node, Order, SearchTrace, Skip, Start
from srch.search.kernels.deepening import Deepening
from srch.search.kernels.kernel import FOUND
from srch.search.kernels.path import OPERATOR
from srch.search.model.model import Model, Successor
from srch.search.recording.watch import Watch


class DeepeningWatch(Watch):
    """The kernel never builds a successor that it rejects, so those are read from the plain `model`."""

    def __init__(self, kernel: Deepening, model: Model) -> None:
        self.estimate = model.estimator(kernel.source) if kernel.source else kernel.guidance.function
        algorithm, order = ("idastar", Order.F) if kernel.weighs_costs else ("ids", Order.DEPTH)
        trace = SearchTrace(model.problem, algorithm, order, self.estimate is not None, keeps_reached=False)
        super().__init__(trace, model.budget, kernel.guidance)
        self.kernel = kernel
        self.model = model
        self.bound = INT_MIN  # the kernel's first pass only finds the first bound
        self.starts: list[Node] = []
        self.stack: list[Node] = []

    def roots(self) -> int:
        return self.kernel.starts_end // self.kernel.model.width

    def record_step(self) -> int:
        kernel, events = self.kernel, self.trace.events
        top, expanded = kernel.top, kernel.expanded
        signal = kernel.step(1)
        kernel.model.raise_fault()
        if kernel.limit != self.bound:
            self._begin_iteration()
        if signal == FOUND:
            events.append(Goal(self.stack.pop()))
        elif kernel.expanded > expanded:
            self._expanded(self.stack.pop(), top - kernel.entry)
        elif kernel.top < top:
            events.append(Skip(self.stack.pop()))
        elif kernel.top > top:
            self.stack.append(self.starts[kernel.next_start // kernel.model.width - 1])
        return signal

    def _begin_iteration(self) -> None:
        kernel, count = self.kernel, len(self.model.problem.variables)
        self.bound, self.starts = kernel.limit, []
        for at in range(0, kernel.starts_end, kernel.model.width):
            root = Successor(kernel.model.unpack(kernel.starts, at)[:count])
            h, fate = self._judged(root, Fate.NEW)
            fate = Fate.CUT_OFF if self.f(0, h) > self.bound else fate
            self.starts.append(self.node(None, root, h, fate, (0, at)))
        self.trace.events.append(Start(tuple(self.starts), self.bound))

    def _expanded(self, node: Node, bottom: int) -> None:
        kernel, model = self.kernel, self.model
        entries = range(bottom + kernel.model.width + OPERATOR, kernel.top, kernel.entry)
        kept = {kernel.model.origin(kernel.stack[at]) for at in entries}
        before = self.trace.nodes[node.number if node.parent is None else node.parent].state
        children = []
        for at, successor in enumerate(model.successors(node.state)):
            dropped = Fate.DUPLICATE if successor.state == before else Fate.CUT_OFF
            h, fate = self._judged(successor, Fate.NEW if successor.operator in kept else dropped)
            children.append(self.node(node, successor, h, fate, (-node.depth - 1, at)))
        self.stack += [child for child in reversed(children) if child.waits]
        self.trace.events.append(Expansion(node, tuple(children)))

    def _judged(self, successor: Successor, fate: Fate) -> tuple[int, Fate]:
        h = self.estimate(self.model.pack(successor.state), 0) if self.estimate else 0
        return (h, fate) if self.kernel.guidance.is_alive(h) else (0, Fate.DEAD_END)
