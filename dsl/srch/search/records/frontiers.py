"""The nodes that wait to be expanded."""

from collections.abc import Iterator

from srch.native import U8, inline
from srch.problem.outcome import Ties
from srch.search.records.buckets import Buckets
from srch.search.records.nodes import Nodes
from srch.search.records.observer import Observer
from srch.search.records.ties import ByAge, ByName


class Queue:
    """First in, first out. Nodes are numbered as they are reached, so their numbers are the queue."""

    def __init__(self, nodes: Nodes, observer: Observer | None) -> None:
        self.nodes = nodes
        self.observer = observer
        self.next = 0
        self.depth = -1  # of the node taken last, if the search is breadth-first
        self.layer_end = 0  # the first node that is deeper

    def grow(self, room: int) -> None:
        """It needs no room of its own."""

    def clear(self) -> None:
        """Begin again, once the nodes have been cleared."""
        self.next = 0

    def is_closed(self, node: int) -> int:
        return node < self.next

    @inline
    def has_room(self, room: int) -> int:
        return 1

    @inline
    def is_empty(self) -> int:
        return self.next == self.nodes.count

    @inline
    def push(self, node: int) -> None:
        if self.observer:
            self.observer.queued(node, (node,))

    @inline
    def pop(self) -> int:
        node = self.next
        self.next += 1
        if node == self.layer_end:
            self.depth += 1
            self.layer_end = self.nodes.count
        if self.observer:
            self.observer.taken(node)
        return node

    def upcoming(self) -> Iterator[int]:
        yield from range(self.next, self.nodes.count)


class PriorityQueue:
    """The least priority first, then the least tie, then as `ties` says; by default, the first node reached.

    A node may be pushed again with a lower priority. Its earlier entry is dropped when it comes up.
    """

    def __init__(self, nodes: Nodes, ties: Ties | None, observer: Observer | None) -> None:
        self.observer, self.is_superseded = observer, nodes.is_superseded
        self.closed = nodes.column(U8)  # whether each node was popped since it was last pushed
        self.entries: Buckets | ByAge | ByName = (
            Buckets(nodes) if ties is None else ByName(nodes) if ties is Ties.NAME else ByAge(nodes, ties)
        )
        self.upcoming = self.entries.upcoming if isinstance(self.entries, Buckets) else None
        self.last_priority = self.highest_priority = 0  # of the nodes popped

    def grow(self, room: int) -> None:
        self.entries.grow(room)

    def is_closed(self, node: int) -> int:
        return self.closed[node]

    @inline
    def has_room(self, room: int) -> int:
        return self.entries.has_room(room)

    @inline
    def is_empty(self) -> int:
        """Call it before `pop` and `least_priority`."""
        while self.entries.size and self.is_stale(self.entries.least_node()):
            self.entries.pop()
        return not self.entries.size

    @inline
    def is_stale(self, node: int) -> int:
        return self.closed[node] or (self.is_superseded[node] if self.is_superseded else 0)

    @inline
    def unclose(self, node: int) -> None:
        self.closed[node] = 0

    @inline
    def least_priority(self) -> int:
        return self.entries.least_key()

    @inline
    def push(self, node: int, priority: int, tie: int) -> None:
        self.unclose(node)
        self.entries.push(priority, tie, node)
        if self.observer:
            self.observer.queued(node, (priority, tie, self.entries.final_tie(node)))

    @inline
    def pop(self) -> int:
        self.last_priority = self.entries.least_key()
        self.highest_priority = max(self.highest_priority, self.last_priority)
        node = self.entries.pop()
        self.closed[node] = 1
        if self.observer:
            self.observer.taken(node)
        return node
