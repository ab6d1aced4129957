"""The usual queue of best-first search: a bucket queue for keys of any size."""

from collections.abc import Iterator

from srch.native import I32, I64, inline, shift_right, zeros
from srch.search.records.heap import Heap
from srch.search.records.nodes import GOLDEN, Nodes

_SLOT_BITS = 10
_SLOT = 3  # words: a key, a tie, and the last node of their bucket plus 1
_TAKEN = -1


class Buckets:
    """A priority queue of (key, tie, node), least first.

    Nodes are numbered as they are reached, so those with one key and tie arrive in order. They form a list,
    of which only the head is in a heap. A small table finds the lists' ends; a node that finds none there
    starts another list, and one that is pushed again gets its own heap entry. Neither changes the order.
    """

    def __init__(self, nodes: Nodes) -> None:
        self.heads = Heap(nodes.problem.budget)  # of twice the node, plus 1 if it heads a list
        self.after = nodes.column(I32)  # the next node in a node's list, or 0; _TAKEN once the list is gone
        self.ends = zeros(I64, _SLOT << _SLOT_BITS)
        self.newest = -1
        self.size = 0

    def grow(self, room: int) -> None:
        self.heads.grow(room)

    def final_tie(self, node: int) -> int:
        """What decides between the node just pushed and others of its key and tie, least first."""
        return node

    def upcoming(self) -> Iterator[int]:
        """The nodes of the first list, which come next unless a lesser entry is pushed."""
        if self.size:
            node = self.least_node()
            while True:
                yield node
                node = self.after[node]
                if node <= 0:
                    return

    @inline
    def has_room(self, room: int) -> int:
        return self.heads.has_room(room)

    @inline
    def least_key(self) -> int:
        return self.heads.least_key()

    @inline
    def least_node(self) -> int:
        return self.heads.least_item() >> 1

    @inline
    def push(self, key: int, tie: int, node: int) -> None:
        self.size += 1
        is_new = node > self.newest
        if is_new:
            self.newest = node
            ends = self.ends
            slot = _SLOT * shift_right((key * GOLDEN + tie) * GOLDEN, 64 - _SLOT_BITS)
            last = ends[slot + 2] - 1
            ends[slot + 2] = node + 1
            if last >= 0 and ends[slot] == key and ends[slot + 1] == tie and self.after[last] != _TAKEN:
                self.after[last] = node
                return
            ends[slot] = key
            ends[slot + 1] = tie
        self.heads.push(key, tie, 2 * node + is_new)

    @inline
    def pop(self) -> int:
        """Remove the least entry, and return its node."""
        self.size -= 1
        head = self.heads.least_item()
        node = head >> 1
        if head & 1:
            if self.after[node]:
                self.heads.raise_least(2 * self.after[node] + 1)
                return node
            self.after[node] = _TAKEN
        self.heads.pop()
        return node
