"""Writes the trace of a search from what its records report.

Every report stands under `if self.observer:`. A search is compiled only once that is false, because it has
no observer or its trace is full, so machine code pays nothing for tracing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from srch.problem.problem import RawState
from srch.problem.trace import (
    MOST_EVENTS,
    MOST_SAMPLED,
    MOST_VALUES,
    Expansion,
    Fate,
    Goal,
    IterationStart,
    Node,
    Order,
    SearchTrace,
    Skip,
)
from srch.system.paths import threshold

_MOST_NODES = 20_000
_MOST_SLOW_EVENTS = 20  # of a search whose every expansion is slow in Python


@dataclass
class _Child:
    """What is known so far of a child or a root."""

    state: RawState
    operator: int | None
    cost: int
    is_backward: bool
    h: int | None = None
    fate: Fate = Fate.DUPLICATE
    number: int = -1  # under which the frontier holds it
    rank: tuple[Any, ...] = ()


class Observer:
    def __init__(self) -> None:
        self.is_backward = False  # whether the reports come from the side that grows from the goals
        self.undone: Sequence[int] = ()  # the problem's operator for each of that side's
        self.is_last_first = False  # whether children are reported in reverse
        self._children: dict[int, _Child] = {}  # of the current event, by the searcher's keys
        self._child: _Child | None = None  # that the next report is about
        self._taken: Node | None = None
        self._bound: int | None = None
        self._is_open = True  # whether an IterationStart or an Expansion is being written
        self._latest: dict[tuple[int, bool], Node] = {}  # by the frontier's numbers
        self._estimates: dict[RawState, int] = {}

    def begin(self, trace: SearchTrace, weighted: Callable[[int], int], is_slow: bool) -> None:
        self.trace = trace
        self._weighted = weighted
        self._most_events = _MOST_SLOW_EVENTS if is_slow else threshold(MOST_EVENTS, impatient=150)
        self._most_nodes = self._most(_MOST_NODES)

    def __bool__(self) -> bool:
        return not self.trace.cut

    def _most(self, states: int) -> int:
        return max(1, min(states, MOST_VALUES // max(1, len(self.trace.problem.variables))))

    @property
    def most_sampled(self) -> int:
        return self._most(threshold(MOST_SAMPLED, impatient=500))

    def spread(self, count: int) -> range:
        """The numbers of a sample of so many nodes."""
        return range(0, count, max(1, -(-count // self.most_sampled)))

    # Reports on the current node

    def restarted(self, bound: int | None = None) -> None:
        """The search begins afresh, and its roots follow."""
        self.flush()
        self._taken, self._bound, self._is_open = None, bound, True
        self._latest.clear()

    def taken(self, number: int) -> None:
        self.flush()
        self._taken = self._latest[number, self.is_backward]

    def expanding(self) -> None:
        self._is_open = True

    def skipped(self, remark: str) -> None:
        assert self._taken
        self.trace.events.append(Skip(self._taken, remark=remark))

    def found(self) -> None:
        assert self._taken
        self.trace.events.append(Goal(self._taken))

    def met(self, forward: int, backward: int) -> None:
        self.flush()
        self.trace.events.append(Goal(self._latest[forward, False], self._latest[backward, True]))

    # Reports on its children, or on roots

    def generated(self, key: int, state: RawState, operator: int | None = None, cost: int = 0) -> None:
        if self.is_backward and operator is not None:
            operator = self.undone[operator]
        key = len(self._children) if operator is None else key
        self._child = self._children[key] = _Child(state, operator, cost, self.is_backward)
        if operator is None and len(self._children) > self._most_nodes:
            self.trace.cut, self._is_open = True, False

    def reselected(self, key: int) -> None:
        """The reports that follow are about an earlier child."""
        self._child = self._children[key]

    def estimated(self, h: int) -> None:
        if self._child:
            self._child.h = h
        elif self._taken:
            self._estimates[self._taken.state] = h

    def dropped(self, fate: Fate) -> None:
        assert self._child
        self._child.fate = fate
        if fate is Fate.DEAD_END:
            self._child.h = 0

    def queued(self, number: int, rank: tuple[Any, ...]) -> None:
        """The child joins the frontier. With no current child, the node that was taken goes back."""
        if child := self._child:
            child.fate, child.number, child.rank = Fate.NEW, number, rank
            return
        node = self._taken
        assert node
        h = self._estimates[node.state]
        revised = node._replace(h=h, f=self._f(node.g, h), rank=rank)
        self._latest[number, node.backward] = self.trace.nodes[node.number] = revised
        self.trace.events.append(Skip(node, revised))

    # Events

    def end_step(self) -> None:
        """Between two steps of the search, the trace may be cut."""
        self.flush()
        trace = self.trace
        trace.cut |= len(trace.events) >= self._most_events or len(trace.nodes) > self._most_nodes

    def flush(self) -> None:
        """Write the current event, now that its children's fates are known."""
        if self._is_open and (self._taken or self._children or self._bound is not None):
            children = [*self._children.values()][:: -1 if self.is_last_first else 1]
            nodes = tuple(map(self._node, children))
            self.trace.events.append(
                Expansion(self._taken, nodes) if self._taken else IterationStart(nodes, self._bound)
            )
        self._children, self._child, self._is_open = {}, None, False

    def _node(self, child: _Child) -> Node:
        trace, parent, fate = self.trace, self._taken, child.fate
        h = self._estimates.get(child.state, 0) if child.h is None else child.h
        above, depth, g = (parent.number, parent.depth + 1, parent.g + child.cost) if parent else (None, 0, 0)
        place = child.number, child.is_backward
        if fate is Fate.NEW and trace.keeps_reached and place in self._latest:
            fate = Fate.IMPROVED
        figures = depth, g, h, self._f(g, h)
        node = Node(
            len(trace.nodes), child.state, above, child.operator, *figures, fate, child.rank, place[1]
        )
        trace.nodes.append(node)
        if node.waits:
            self._latest[place], self._estimates[child.state] = node, h
        return node

    def _f(self, g: int, h: int) -> int:
        return h if self.trace.order is Order.H else g + self._weighted(h)
