"""The states reached so far, numbered in that order, each with the step that led to it."""

from typing import Final

from srch.errors import LimitReached
from srch.native import I32, I64, U8, U32, Array, inline, prefetch, shift_right, wrap, zeros
from srch.native.arrays import widened
from srch.problem.outcome import Plan
from srch.search.model.model import Model
from srch.search.model.runtime import copy

NONE = -1

GOLDEN = wrap(0x9E3779B97F4A7C15)
_FIRST_CAPACITY = 256
_MOST_NODES = 1 << 31
_REINDEXED_AT_ONCE = 1 << 16
_LOOKAHEAD = 16
_BITMAP_BITS_A_NODE = 512  # a bitmap takes over once it is no sparser than this


@inline
def hash_of(states: Array, at: int, width: int) -> int:
    """A hash whose high bits are the good ones. It may pass 64 bits, so read it with `shift_right`."""
    mixed = states[at] * GOLDEN
    for word in range(1, width):
        mixed = wrap(mixed ^ shift_right(mixed, 29) ^ states[at + word]) * GOLDEN
    return mixed


@inline
def same(states: Array, at: int, others: Array, other_at: int, width: int) -> int:
    differences = 0
    for word in range(width):
        differences |= states[at + word] ^ others[other_at + word]
    return differences == 0


class Nodes:
    """A hash table with linear probing finds a state's node.

    A search that only asks whether a state is new passes `numbered=False`. If the packed states are few
    enough, a bitmap then replaces the table as the search grows.
    """

    width: Final[int]
    may_use_bitmap: Final[bool]

    def __init__(self, model: Model, numbered: bool = True) -> None:
        self.model = model
        self.width = model.width
        self.may_use_bitmap = not numbered and model.layout.bits <= 36
        self.count = 0
        self.capacity = 0
        self.states = zeros(I64, 0)
        self.parent = zeros(I32, 0)
        self.operator = zeros(U8 if len(model.problem.operators) <= 256 else I32, 0)
        self.slots = zeros(U32, 0)  # a node's number plus 1, or 0
        self.shift = 0
        self.bitmap = zeros(U8, 0)
        self.uses_bitmap = 0
        self.indexed = 0  # after growing, the nodes from here on are yet to be entered in the table

    def grow(self, room: int, extra_bytes: int = 0) -> None:
        """Make room for `room` more nodes, for each of which the caller will allocate `extra_bytes`."""
        if self.has_room(room):
            return
        budget, bits = self.model.budget, self.model.layout.bits
        capacity = max(_FIRST_CAPACITY, 1 << (self.count + room - 1).bit_length())
        if capacity > _MOST_NODES:
            raise LimitReached("The search reached more states than it can number (2 ** 31).")
        to_bitmap = self.may_use_bitmap and 1 << bits <= capacity * _BITMAP_BITS_A_NODE
        index_bytes = 0 if self.uses_bitmap else 8 * capacity
        if to_bitmap and not self.uses_bitmap:
            index_bytes = (1 << bits) // 8
            to_bitmap = index_bytes <= max(8 * capacity, budget.bytes_left() // 4)
            index_bytes = index_bytes if to_bitmap else 8 * capacity
        budget.reserve((capacity - self.capacity) * (8 * self.width + 8 + extra_bytes) + index_bytes)
        if not self.uses_bitmap:
            self.slots = zeros(U32, 0 if to_bitmap else 2 * capacity)
            self.bitmap = zeros(U8, index_bytes if to_bitmap else 0)
            self.shift = 64 - capacity.bit_length()
            self.uses_bitmap, self.indexed = int(to_bitmap), 0
        self.states = widened(self.states, capacity * self.width, budget)
        self.parent = widened(self.parent, capacity, budget)
        self.operator = widened(self.operator, capacity, budget)
        self.capacity = capacity

    def seed(self, state: Array) -> int:
        """Add an initial state, for which there is room."""
        while self.reindex():
            self.model.budget.check()
        return self.add(state, 0, NONE, 0)

    def path(self, node: int) -> Plan:
        steps = []
        while self.parent[node] != NONE:
            steps.append(self.operator[node])
            node = self.parent[node]
        return Plan(self.model.unpack(self.states, node * self.width), steps[::-1])

    # The rest runs at either speed.

    @inline
    def has_room(self, room: int) -> int:
        return self.count + room <= self.capacity

    def reindex(self) -> int:
        """Enter some of the nodes that a new table lacks. Return whether there were any."""
        first = self.indexed
        self.indexed = min(self.count, first + _REINDEXED_AT_ONCE)
        for node in range(first, self.indexed):
            self.expect(self.states, min(node + _LOOKAHEAD, self.count - 1) * self.width)
            if self.may_use_bitmap and self.uses_bitmap:
                self.mark(self.states[node])
            else:
                self.slots[self.slot_of(self.states, node * self.width)] = node + 1
        return first < self.count

    @inline
    def expect(self, states: Array, at: int) -> None:
        """Start fetching what a look-up of this state will read."""
        if self.may_use_bitmap and self.uses_bitmap:
            prefetch(self.bitmap, states[at] >> 3)
        else:
            prefetch(self.slots, shift_right(hash_of(states, at, self.width), self.shift))

    @inline
    def mark(self, state: int) -> int:
        """Set a state's bit; return whether it was set before."""
        byte = self.bitmap[state >> 3]
        self.bitmap[state >> 3] = byte | 1 << (state & 7)
        return byte >> (state & 7) & 1

    @inline
    def slot_of(self, states: Array, at: int) -> int:
        """The slot that holds a state's node, or the empty one where it belongs."""
        slot = shift_right(hash_of(states, at, self.width), self.shift)
        while self.slots[slot]:
            if same(states, at, self.states, (self.slots[slot] - 1) * self.width, self.width):
                break
            slot = (slot + 1) & (2 * self.capacity - 1)
        return slot

    @inline
    def find(self, states: Array, at: int) -> int:
        """A state's node, or NONE."""
        return self.slots[self.slot_of(states, at)] - 1

    @inline
    def add(self, states: Array, at: int, parent: int, operator: int) -> int:
        """A state's node: the next number if it is new. For an old one, a bitmap can only give NONE."""
        node = self.count
        if self.may_use_bitmap and self.uses_bitmap:
            if self.mark(states[at]):
                return NONE
        else:
            slot = self.slot_of(states, at)
            if self.slots[slot]:
                return self.slots[slot] - 1
            self.slots[slot] = node + 1
        copy(states, at, self.states, node * self.width, self.width)
        self.parent[node] = parent
        self.operator[node] = operator
        self.count = self.indexed = node + 1
        return node
