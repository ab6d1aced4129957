"""Records breadth-first search, whose nodes are its queue."""

from bisect import bisect_left, bisect_right

from srch.problem.evaluator import Evaluator
from srch.problem.trace import Expansion, Fate, Goal, Node, SearchTrace, Start, Visit
from srch.search.kernels.breadth_first import BreadthFirst
from srch.search.kernels.kernel import FOUND
from srch.search.kernels.nodes import Nodes
from srch.search.model.model import Successor
from srch.search.recording.watch import Watch, spread


class BreadthFirstWatch(Watch):
    def __init__(self, kernel: BreadthFirst) -> None:
        super().__init__(SearchTrace(kernel.model.problem, "bfs"), kernel.model.budget)
        self.kernel = kernel
        self.evaluator = Evaluator(kernel.model.problem)
        self.queue: list[Node] = []  # by the kernel's numbers

    def roots(self) -> int:
        return self.kernel.nodes.count

    def record_step(self) -> int:
        kernel, events, model = self.kernel, self.trace.events, self.kernel.model
        if not events:
            states = [model.unpack(kernel.nodes.states, at * model.width) for at in range(self.roots())]
            events.append(Start(tuple(self._enqueue(None, Successor(state)) for state in states)))
        number, generated = kernel.expanded, kernel.generated
        signal = kernel.step(1)
        model.raise_fault()
        if signal == FOUND:
            events.append(Goal(self.queue[number]))
        elif kernel.expanded > number:
            node = self.queue[number]
            successors = model.successors_in(kernel.batch, kernel.generated - generated)
            events.append(Expansion(node, tuple(self._child(node, each) for each in successors)))
        return signal

    def _child(self, parent: Node, successor: Successor) -> Node:
        nodes, number = self.kernel.nodes, len(self.queue)
        assert successor.operator is not None
        step = self.evaluator.step(parent.state, successor.operator)  # the kernel keeps no costs
        successor = successor._replace(cost=step[1] if step else 0)
        if number < nodes.count and nodes.operator[number] == successor.operator:
            return self._enqueue(parent, successor)
        return self.node(parent, successor, 0, Fate.DUPLICATE)

    def _enqueue(self, parent: Node | None, successor: Successor) -> Node:
        self.queue.append(self.node(parent, successor, 0, Fate.NEW, (len(self.queue),)))
        return self.queue[-1]

    def sample(self) -> tuple[int, list[Visit]]:
        return self.kernel.nodes.count, visits_in_layers(self.kernel.nodes, self.kernel.expanded)


def visits_in_layers(nodes: Nodes, expanded: int) -> list[Visit]:
    """A sample of nodes that were numbered breadth-first, so that their parents ascend."""
    ends = [0]
    while ends[-1] < nodes.count:
        ends.append(bisect_left(nodes.parent, ends[-1], ends[-1], nodes.count))
    model = nodes.model
    visits = []
    for at in spread(nodes.count, model):
        state, depth = model.unpack(nodes.states, at * model.width), bisect_right(ends, at) - 1
        visits.append(Visit(state, at, depth, None, None, at < expanded))
    return visits
