"""A frontier of several priority queues that take turns (Röger and Helmert, 2010)."""

from srch.native import I32, I64, U8, inline, zeros
from srch.native.arrays import GrowingArray
from srch.search.records.nodes import Nodes
from srch.search.records.observer import Observer

_NO_ENTRY = 0


class Alternation:
    """A node may wait in any of the queues, and leaves them all when it is popped from one.

    A queue gives the least key first, and then the oldest entry. It is a pairing heap, which pushes in
    constant time: a lazy search pushes all the children of a node, and pops few of them.
    """

    def __init__(self, nodes: Nodes, queues: int, observer: Observer | None) -> None:
        self.budget = nodes.problem.budget
        self.observer = observer
        self.queues = queues
        self.closed = nodes.column(U8)  # whether each node was popped since it was last pushed
        self.key, self.node = GrowingArray(I64), GrowingArray(I32)  # of each entry
        self.child, self.sibling = GrowingArray(I32), GrowingArray(I32)
        self.clear()

    def clear(self) -> None:
        self.used = 1
        self.root = zeros(I32, self.queues)
        self.turns = zeros(I64, self.queues)  # that each has had, less those that it was given
        self.due = 0

    def grow(self, room: int) -> None:
        for column in self.key, self.node, self.child, self.sibling:
            column.make_room(max(256, self.used + room * self.queues), self.budget)

    def is_closed(self, node: int) -> int:
        return self.closed[node]

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    @inline
    def has_room(self, room: int) -> int:
        return self.used + room * self.queues <= self.sibling.length

    @inline
    def boost(self, queue: int, turns: int) -> None:
        self.turns[queue] -= turns

    def push(self, queue: int, key: int, node: int) -> None:
        entry = self.used
        self.used += 1
        self.key[entry] = key
        self.node[entry] = node
        self.child[entry] = _NO_ENTRY
        self.root[queue] = self.meld(self.root[queue], entry)
        self.closed[node] = 0

    def is_empty(self) -> int:
        """Call it before `pop`. It finds whose turn it is: of the queues with a node, the one with fewest."""
        self.due = -1
        for queue in range(self.queues):
            while self.root[queue] and self.closed[self.node[self.root[queue]]]:
                self.drop_root(queue)
            if self.root[queue] and (self.due < 0 or self.turns[queue] < self.turns[self.due]):
                self.due = queue
        return self.due < 0

    @inline
    def pop(self) -> int:
        node = self.node[self.root[self.due]]
        self.drop_root(self.due)
        self.turns[self.due] += 1
        self.closed[node] = 1
        if self.observer:
            self.observer.taken(node)
        return node

    def meld(self, one: int, other: int) -> int:
        """The root of one heap made of two, of which only the first may be empty."""
        if not one:
            return other
        is_first = self.key[one] < self.key[other] or (self.key[one] == self.key[other] and one < other)
        root = one if is_first else other
        below = other if is_first else one
        self.sibling[below] = self.child[root]
        self.child[root] = below
        return root

    def drop_root(self, queue: int) -> None:
        """Meld its children in pairs, and then the pairs from last to first."""
        entry = self.child[self.root[queue]]
        pairs = _NO_ENTRY
        while entry:
            second = self.sibling[entry]
            rest = self.sibling[second] if second else _NO_ENTRY
            pair = self.meld(second, entry)
            self.sibling[pair] = pairs
            pairs = pair
            entry = rest
        root = _NO_ENTRY
        while pairs:
            rest = self.sibling[pairs]
            root = self.meld(root, pairs)
            pairs = rest
        self.root[queue] = root
