"""A priority queue for any order of keys."""

from srch.native import I64, inline, zeros
from srch.native.arrays import with_room
from srch.system.budget import Budget


class Heap:
    """A binary heap of (key, tie, item), least first."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.entries = zeros(I64, 3 * 256)
        self.capacity = 256
        self.size = 0

    def grow(self, room: int) -> None:
        self.entries = with_room(self.entries, 3 * (self.size + room), self.budget)
        self.capacity = len(self.entries) // 3

    @inline
    def has_room(self, room: int) -> int:
        return self.size + room <= self.capacity

    @inline
    def least_key(self) -> int:
        return self.entries[0]

    @inline
    def least_item(self) -> int:
        return self.entries[2]

    @inline
    def precedes(self, at: int, key: int, tie: int, item: int) -> int:
        entries = self.entries
        if entries[3 * at] != key:
            return entries[3 * at] < key
        if entries[3 * at + 1] != tie:
            return entries[3 * at + 1] < tie
        return entries[3 * at + 2] < item

    @inline
    def put(self, at: int, key: int, tie: int, item: int) -> None:
        self.entries[3 * at] = key
        self.entries[3 * at + 1] = tie
        self.entries[3 * at + 2] = item

    @inline
    def move(self, source: int, to: int) -> None:
        self.put(to, self.entries[3 * source], self.entries[3 * source + 1], self.entries[3 * source + 2])

    def sift_up(self, hole: int, key: int, tie: int, item: int) -> None:
        while hole and not self.precedes((hole - 1) >> 1, key, tie, item):
            self.move((hole - 1) >> 1, hole)
            hole = (hole - 1) >> 1
        self.put(hole, key, tie, item)

    @inline
    def push(self, key: int, tie: int, item: int) -> None:
        self.size += 1
        self.sift_up(self.size - 1, key, tie, item)

    @inline
    def raise_least(self, item: int) -> None:
        """Give the least entry a greater item. Only an entry with its key and tie can overtake it."""
        key = self.entries[0]
        tie = self.entries[1]
        self.entries[2] = item
        for child in range(1, min(3, self.size)):
            if self.precedes(child, key, tie, item):
                self.pop()
                self.push(key, tie, item)
                return

    def pop(self) -> None:
        """Remove the least entry: sink the hole to a leaf, and fill it with the last entry."""
        entries = self.entries
        self.size -= 1
        last = self.size
        hole = 0
        while 2 * hole + 1 < last:
            child = 2 * hole + 1
            if self.precedes(child + 1, entries[3 * child], entries[3 * child + 1], entries[3 * child + 2]):
                child += child + 1 < last
            self.move(child, hole)
            hole = child
        self.sift_up(hole, entries[3 * last], entries[3 * last + 1], entries[3 * last + 2])
