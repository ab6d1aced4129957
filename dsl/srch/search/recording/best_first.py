"""Records the searches that have a priority queue, from what goes in and out of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from srch.problem.problem import State
from srch.problem.trace import Expansion, Fate, Goal, Node, Order, SearchTrace, Skip, Start, Visit
from srch.search.kernels.best_first import BestFirst, DepthFirst, Greedy
from srch.search.kernels.bidirectional import Bidirectional
from srch.search.kernels.kernel import FOUND
from srch.search.kernels.reflex import Reflex
from srch.search.kernels.tree import TreeSearch
from srch.search.model.model import Successor
from srch.search.recording.watch import Watch, spread
from srch.search.relaxation.deferred import DeferredAStar, DeferredGreedy

Entry = tuple[int, int, int]  # of the queue: its key, the estimate, and the kernel's number for the node


class Side:
    """One kernel's share of a trace. Bidirectional search has two."""

    def __init__(self, watch: Watch, kernel: BestFirst, undone: Sequence[int] | None = None) -> None:
        """`undone` is given for the backward side, whose operators are not the problem's."""
        self.watch = watch
        self.kernel = kernel
        self.undone = undone
        self.defers = isinstance(kernel, DeferredAStar | DeferredGreedy)
        self.latest: dict[int, Node] = {}  # by the kernel's numbers
        self.waiting: set[int] = set()
        self.estimates: dict[State, int] = {}

    def start(self, count: int) -> list[Node]:
        kernel, model = self.kernel, self.kernel.model
        self.latest.clear()
        roots = []
        for number in range(count):
            h = 0 if self.defers else kernel.guidance.estimate(kernel.nodes.states, number * model.width)
            entry = (kernel.key(0, h), h, number) if kernel.guidance.is_alive(h) else None
            roots.append(self._node(None, Successor(self._state(number)), entry))
        return roots

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Record the one step that the kernel takes meanwhile."""
        kernel, queue = self.kernel, self.kernel.frontier
        push, pop, expanded, generated = queue.push, queue.pop, kernel.expanded, kernel.generated
        pushed: list[Entry] = []
        popped: list[int] = []

        def note_push(key: int, tie: int, node: int) -> None:
            pushed.append((key, tie, node))
            push(key, tie, node)

        def note_pop() -> int:
            popped.append(pop())
            return popped[-1]

        vars(queue).update(push=note_push, pop=note_pop)
        try:
            yield
        finally:
            del vars(queue)["push"], vars(queue)["pop"]
        for number in self.waiting.intersection(popped):  # any other entry was outdated
            self.waiting.remove(number)
            if kernel.expanded > expanded:
                self._expanded(self.latest[number], kernel.generated - generated, pushed)
            else:
                self._taken(number, pushed)

    def _expanded(self, node: Node, count: int, pushed: list[Entry]) -> None:
        listed = self.kernel.successors[self.kernel.first_successor :]
        children = []
        for successor in self.kernel.model.successors_in(listed, count):
            is_next = pushed and self._led_to(pushed, successor)
            children.append(self._node(node, successor, pushed.pop(0) if is_next else None))
        self.watch.trace.events.append(Expansion(node, tuple(children)))

    def _led_to(self, pushed: list[Entry], successor: Successor) -> bool:
        """Whether the first entry is this successor's. Parallel steps may each improve on the last."""
        number = pushed[0][2]
        if sum(entry[2] == number for entry in pushed) == 1:
            return self.kernel.nodes.operator[number] == successor.operator
        return self._state(number) == successor.state and (
            number not in self.latest or self._g(number, successor) < self.latest[number].g
        )

    def _g(self, number: int, successor: Successor) -> int:
        return self.kernel.g[self.kernel.nodes.parent[number]] + successor.cost

    def _taken(self, number: int, pushed: list[Entry]) -> None:
        node, trace = self.latest[number], self.watch.trace
        if number == self.kernel.goal:
            trace.events.append(Goal(node))
        elif pushed:
            h = self.estimates[node.state] = pushed[0][1]
            revised = node._replace(h=h, f=self.watch.f(node.g, h), rank=pushed[0])
            self.latest[number] = trace.nodes[node.number] = revised
            self.waiting.add(number)
            trace.events.append(Skip(node, revised))
        else:
            trace.events.append(Skip(node))

    def _node(self, parent: Node | None, successor: Successor, entry: Entry | None) -> Node:
        backward = self.undone is not None
        if self.undone is not None and successor.operator is not None:
            successor = successor._replace(operator=self.undone[successor.operator])
        if entry is None:
            return self.watch.node(parent, successor, *self.dropped(successor), backward=backward)
        _, h, number = entry
        fate = Fate.IMPROVED if number in self.latest else Fate.NEW
        self.estimates[successor.state] = h
        self.waiting.add(number)
        self.latest[number] = self.watch.node(parent, successor, h, fate, entry, backward)
        return self.latest[number]

    def dropped(self, successor: Successor) -> tuple[int, Fate]:
        """The estimate and the fate of a successor that did not join the frontier."""
        if successor.state in self.estimates:
            return self.estimates[successor.state], Fate.DUPLICATE
        return 0, Fate.CUT_OFF if self.kernel.overflowed else Fate.DEAD_END

    def _state(self, number: int) -> State:
        return self.kernel.model.unpack(self.kernel.nodes.states, number * self.kernel.model.width)

    def sample(self) -> list[Visit]:
        kernel, visits = self.kernel, []
        estimates = kernel.model.source(kernel.guidance.function) is not None  # others may be slow
        for number in spread(kernel.nodes.count, kernel.model):
            depth, g = (None, kernel.g[number]) if kernel.weighs_costs else (kernel.g[number], None)
            at = number * kernel.model.width
            h = kernel.guidance.estimate(kernel.nodes.states, at) if estimates else None
            closed, backward = bool(kernel.closed[number]), self.undone is not None
            visits.append(Visit(self._state(number), number, depth, g, h, closed, backward))
        return visits


class _Choosy(Side):
    """For a kernel that estimates every successor, and drops some by a rule of its own."""

    def __init__(self, watch: Watch, kernel: BestFirst, fate: Fate) -> None:
        super().__init__(watch, kernel)
        self.fate = fate

    def dropped(self, successor: Successor) -> tuple[int, Fate]:
        kernel = self.kernel
        loops = isinstance(kernel, Reflex) and successor.operator == kernel.chosen_operator()
        h = kernel.guidance.estimate(kernel.model.pack(successor.state), 0)
        return h, Fate.DUPLICATE if loops else self.fate


class BestFirstWatch(Watch):
    def __init__(self, kernel: BestFirst) -> None:
        informed = kernel.guidance.function is not None
        algorithm, order = ("astar", Order.F) if informed else ("ucs", Order.G)
        if isinstance(kernel, Greedy):
            algorithm, order = ("dfs", Order.DEPTH) if isinstance(kernel, DepthFirst) else ("greedy", Order.H)
        trace = SearchTrace(kernel.model.problem, algorithm, order, informed)
        super().__init__(trace, kernel.model.budget, kernel.guidance)
        self.kernel = kernel
        self.side = Side(self, kernel)
        if self.side.defers:
            self.trace.note = "A node waits with what its parent says of h, and is estimated in its turn."

    def roots(self) -> int:
        return self.kernel.nodes.count

    def record_step(self) -> int:
        if not self.trace.events:
            self.trace.events.append(Start(tuple(self.side.start(self.roots()))))
        with self.side.listening():
            return self.kernel.step(1)

    def sample(self) -> tuple[int, list[Visit]]:
        return self.kernel.nodes.count, self.side.sample()


class ReflexWatch(BestFirstWatch):
    def __init__(self, kernel: Reflex) -> None:
        super().__init__(kernel)
        self.trace.algorithm, self.trace.order = "reflex", Order.H if self.trace.informed else Order.G
        self.side = _Choosy(self, kernel, Fate.PASSED)


class TreeWatch(BestFirstWatch):
    kernel: TreeSearch

    def __init__(self, kernel: TreeSearch) -> None:
        super().__init__(kernel)
        self.trace.algorithm, self.trace.order = kernel.algorithm, Order(kernel.measure)
        self.trace.keeps_reached = False
        self.side = _Choosy(self, kernel, Fate.CUT_OFF)
        self.bound: int | None = None

    def record_step(self) -> int:
        kernel = self.kernel
        if self.bound != kernel.ceiling:
            self.bound = kernel.ceiling
            roots = tuple(self.side.start(kernel.roots))
            self.trace.events.append(Start(roots, self.bound if kernel.deepens else None))
        return super().record_step()


class BidirectionalWatch(Watch):
    def __init__(self, kernel: Bidirectional) -> None:
        super().__init__(SearchTrace(kernel.model.problem, "bidirectional", Order.G), kernel.model.budget)
        self.kernel = kernel
        self.forward, self.backward = Side(self, kernel.forward), Side(self, kernel.backward, kernel.undone)

    def roots(self) -> int:
        return self.kernel.forward.nodes.count + self.kernel.backward.nodes.count

    def record_step(self) -> int:
        kernel, events = self.kernel, self.trace.events
        if not events:
            sides = self.forward, self.backward
            events.append(
                Start(tuple(root for side in sides for root in side.start(side.kernel.nodes.count)))
            )
        with self.forward.listening(), self.backward.listening():
            signal = kernel.step(1)
        if signal == FOUND:
            events.append(
                Goal(self.forward.latest[kernel.forward_end], self.backward.latest[kernel.backward_end])
            )
        return signal

    def sample(self) -> tuple[int, list[Visit]]:
        return self.roots(), self.forward.sample() + self.backward.sample()
