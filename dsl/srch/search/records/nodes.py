"""The states reached so far, numbered in that order, each with the step that led to it."""

from typing import TYPE_CHECKING, Final

from srch.errors import OutOfMemory
from srch.native import I32, I64, U8, U32, Array, Element, inline, prefetch, shift_right, wrap, zeros
from srch.native.arrays import GrowingArray, widened
from srch.problem.problem import RawPlan, RawState
from srch.search.compiled.problem import CompiledProblem
from srch.search.compiled.runtime import copy
from srch.system.paths import threshold

if TYPE_CHECKING:
    from srch.search.reductions.canonical import CanonicalForm

NONE = -1

GOLDEN = wrap(0x9E3779B97F4A7C15)  # the multiplier of Fibonacci hashing
_FIRST_CAPACITY = 256
_MOST_NODES = 1 << 31
_REINDEXED_AT_ONCE = 1 << 16
_LOOKAHEAD = 16  # nodes whose slots are prefetched while reindexing
_BITMAP_BITS_PER_NODE = 512  # a bitmap replaces the table once it needs no more bits than this for a node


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
    enough, a bitmap then replaces the table as the search grows. Tree search has neither.

    Under symmetry, a state is looked up by its canonical form, so a node stands for its whole class.
    """

    width: Final[int]
    may_use_bitmap: Final[bool]
    is_indexed: Final[bool]

    def __init__(self, problem: CompiledProblem, numbered: bool = True, is_indexed: bool = True) -> None:
        self.problem = problem
        self.width = problem.width
        self.may_use_bitmap = not numbered and problem.layout.bits <= 36
        self.is_indexed = is_indexed
        self.canonical: CanonicalForm | None = getattr(problem, "canonical", None)
        self.count = 0
        self.capacity = 0
        self.states = self.keys = zeros(I64, 0)  # one array, unless there is a canonical form
        self.parent = zeros(I32, 0)
        self.operator = zeros(U8 if len(problem.problem.operators) <= 256 else I32, 0)
        self.slots = zeros(U32, 0)  # a node's number plus 1, or 0
        self.shift = 0
        self.bitmap = zeros(U8, 0)
        self.uses_bitmap = 0
        self.reindexed_at_once = threshold(_REINDEXED_AT_ONCE, large=7)
        self._columns: list[GrowingArray] = []
        self.indexed = 0  # after growing, the nodes from here on are yet to be entered in the table
        self.is_superseded = self.column(U8) if self.canonical else None

    def column(self, element: Element) -> GrowingArray:
        """A new array with a cell for each node, which grows as the nodes do."""
        self._columns.append(column := GrowingArray(element))
        column.widen(self.capacity, self.problem.budget)
        return column

    def grow(self, room: int) -> None:
        """Make room for `room` more nodes."""
        if self.has_room(room):
            return
        budget, bits = self.problem.budget, self.problem.layout.bits
        capacity = max(_FIRST_CAPACITY, 1 << (self.count + room - 1).bit_length())
        if capacity > _MOST_NODES:
            raise OutOfMemory("The search reached more states than it can number (2 ** 31).")
        to_bitmap = self.may_use_bitmap and 1 << bits <= capacity * _BITMAP_BITS_PER_NODE
        index_bytes = 0 if self.uses_bitmap or not self.is_indexed else 8 * capacity
        if to_bitmap and not self.uses_bitmap:
            index_bytes = (1 << bits) // 8
            to_bitmap = index_bytes <= max(8 * capacity, budget.bytes_left() // 4)
            index_bytes = index_bytes if to_bitmap else 8 * capacity
        words = self.width * (2 if self.canonical else 1)
        node_bytes = 8 * words + 8 + sum(column.cells.itemsize for column in self._columns)
        budget.reserve((capacity - self.capacity) * node_bytes + index_bytes)
        if self.is_indexed and not self.uses_bitmap:
            self.slots = zeros(U32, 0 if to_bitmap else 2 * capacity)
            self.bitmap = zeros(U8, index_bytes if to_bitmap else 0)
            self.shift = 64 - capacity.bit_length()
            self.uses_bitmap, self.indexed = int(to_bitmap), 0
        self.states = widened(self.states, capacity * self.width, budget)
        self.keys = widened(self.keys, capacity * self.width, budget) if self.canonical else self.states
        self.parent = widened(self.parent, capacity, budget)
        self.operator = widened(self.operator, capacity, budget)
        for column in self._columns:
            column.widen(capacity, budget)
        self.capacity = capacity

    def clear(self) -> None:
        """Forget every node. The table must not have become a bitmap."""
        self.slots = zeros(U32, len(self.slots))
        self.count = self.indexed = 0

    def path(self, node: int) -> RawPlan:
        steps = []
        while self.parent[node] != NONE:
            steps.append(self.operator[node])
            node = self.parent[node]
        return RawPlan(self.state(node), steps[::-1])

    def state(self, node: int) -> RawState:
        return self.problem.unpack(self.states, node * self.width)

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    @inline
    def offset(self, node: int) -> int:
        """Where a node's packed state lies in `states`."""
        return node * self.width

    @inline
    def has_room(self, room: int) -> int:
        return self.count + room <= self.capacity

    def reindex(self) -> int:
        """Enter some of the nodes that a new table lacks. Return whether there were any."""
        first = self.indexed
        self.indexed = min(self.count, first + self.reindexed_at_once)
        for node in range(first, self.indexed):
            self.prefetch_slot(self.keys, min(node + _LOOKAHEAD, self.count - 1) * self.width)
            if self.may_use_bitmap and self.uses_bitmap:
                self.mark(self.keys[node])
            else:
                self.slots[self.slot_of(self.keys, node * self.width)] = node + 1
        return first < self.count

    @inline
    def prefetch_slot(self, states: Array, at: int) -> None:
        """Start fetching what a look-up of this state will read."""
        if self.may_use_bitmap and self.uses_bitmap:
            prefetch(self.bitmap, states[at] >> 3)
        elif self.is_indexed:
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
            if same(states, at, self.keys, (self.slots[slot] - 1) * self.width, self.width):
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
        return self.add_by_key(states, states, at, parent, operator)

    @inline
    def add_by_key(self, keys: Array, states: Array, at: int, parent: int, operator: int) -> int:
        """The same, for a state whose key lies at the same place of another array."""
        node = self.count
        if self.may_use_bitmap and self.uses_bitmap:
            if self.mark(keys[at]):
                return NONE
        else:
            slot = self.slot_of(keys, at)
            if self.slots[slot]:
                return self.slots[slot] - 1
            self.slots[slot] = node + 1
            if self.canonical:
                copy(keys, at, self.keys, node * self.width, self.width)
        return self.append(states, at, parent, operator)

    @inline
    def adopt(self, node: int, states: Array, at: int, parent: int, operator: int) -> int:
        """Replace the path to a node, and return the node that the new path ends in.

        A path to another state of its class gets a new node, so that every stored path stays a true one.
        """
        if self.is_superseded and not same(states, at, self.states, node * self.width, self.width):
            self.is_superseded[node] = 1
            self.slots[self.slot_of(self.keys, node * self.width)] = self.count + 1
            copy(self.keys, node * self.width, self.keys, self.count * self.width, self.width)
            return self.append(states, at, parent, operator)
        self.parent[node] = parent
        self.operator[node] = operator
        return node

    @inline
    def append(self, states: Array, at: int, parent: int, operator: int) -> int:
        """A new node, which is not entered in the table."""
        node = self.count
        copy(states, at, self.states, node * self.width, self.width)
        self.parent[node] = parent
        self.operator[node] = operator
        self.count = self.indexed = node + 1
        return node
