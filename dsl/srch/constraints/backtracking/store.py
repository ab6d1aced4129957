"""Domains, the trail that restores them, and the agenda of revisions. It may be compiled.

`cells` holds what backtracking restores, and `code` the tables that describe the model. Everything reads a
variable through a *view*: the address in `code` of a pair (variable, offset), which stands for their sum.

A domain never becomes empty. A cut that would empty it sets `failed` instead, so a propagator need not test
each cut. A cut may also do less than asked (see FROZEN and LISTED), so a propagator must never count on its
effect, and must fail by itself if all its variables are fixed to values that break it.
"""

from srch.native import Array, inline, leading_zeros, popcount, trailing_zeros

# The cells of a variable
LO = 0
HI = 1
SIZE = 2
MODE = 3
LISTED = 4  # whether it has a bit for each value; if not, only its bounds move
BITS = 5  # the cell `BITS + (value >> 5)` has a value's bit; a spare cell lies at each end
WATCHERS = 6  # where its pairs (propagator, events) start in `code`
FIXERS = 7  # from here to END lie the pairs that wait only for FIXED
END = 8
IS_USERS = 9  # whether the model declares it; otherwise it is a helper that lowering made
BLAME = 10  # one more than the failures that it had a part in; never restored
VARIABLE_CELLS = 11

# Modes. Without arc consistency, a declared variable is not AWAKE until it is assigned.
AWAKE = 0  # a change puts its watchers on the agenda
QUIET = 1  # forward checking: it loses values, but that leads no further
FROZEN = 2  # it keeps its values

# Events
RAISED = 1
LOWERED = 2
BOUNDS = RAISED | LOWERED
CHANGED = 4
FIXED = 8

# The fields of a propagator in `code`. From SECTIONS on come the addresses that bound its arguments.
NEXT = 0  # on the agenda; 0 if it is not there
QUEUE = 1
KIND = 2
COST = 3
SECTIONS = 4

# `code` starts with two queues, each a pair (first, last), and a view that is always 0.
QUICK = 2
SLOW = 4
ZERO = 6
NOTHING = -1  # ends a queue
ONE = 1  # the variable that is always 1

WORD = 0xFFFFFFFF  # half a cell, so that no shift reaches the sign


class DomainStore:
    def __init__(self, code: Array, cells: Array, stamps: Array, trail: Array) -> None:
        self.code = code
        self.cells = cells
        self.stamps = stamps  # the epoch in which each cell was last saved
        self.trail = trail  # pairs (cell, earlier value); one epoch adds at most one pair for each cell
        self.saved = 0  # the length of the trail
        self.trail_limit = -1  # past this length, another epoch might not fit
        self.epoch = 0  # a new one begins with each assignment
        self.failed = 0  # the variable to blame, if the domains hold no solution
        self.pruned = 0
        self.work = 0  # grows with the time spent, but is the same on every run

    # Reading

    @inline
    def lo(self, view: int) -> int:
        return self.cells[self.code[view] + LO] + self.code[view + 1]

    @inline
    def hi(self, view: int) -> int:
        return self.cells[self.code[view] + HI] + self.code[view + 1]

    @inline
    def size(self, view: int) -> int:
        return self.cells[self.code[view] + SIZE]

    @inline
    def contains(self, view: int, value: int) -> int:
        cells = self.cells
        variable = self.code[view]
        value -= self.code[view + 1]
        if value < cells[variable + LO] or value > cells[variable + HI]:
            return 0
        return (
            cells[cells[variable + BITS] + (value >> 5)] >> (value & 31) & 1
            if cells[variable + LISTED]
            else 1
        )

    def least_from(self, view: int, value: int) -> int:
        """The least of its values that is `value` or more; `value` itself if there is none."""
        variable = self.code[view]
        offset = self.code[view + 1]
        value = max(value - offset, self.cells[variable + LO])
        return offset + (value if value >= self.cells[variable + HI] else self._upward(variable, value))

    @inline
    def window(self, view: int, first: int) -> int:
        """A bit for each of the 32 values from `first` on. The variable is listed."""
        cells = self.cells
        variable = self.code[view]
        first -= self.code[view + 1]
        if first > cells[variable + HI] or first + 31 < cells[variable + LO]:
            return 0
        cell = cells[variable + BITS] + (first >> 5)
        return (cells[cell] | cells[cell + 1] << 32) >> (first & 31) & WORD

    @inline
    def _upward(self, variable: int, value: int) -> int:
        cells = self.cells
        if not cells[variable + LISTED]:
            return value
        while not (bits := cells[cells[variable + BITS] + (value >> 5)] >> (value & 31)):
            value = (value | 31) + 1
        return value + trailing_zeros(bits)

    @inline
    def _downward(self, variable: int, value: int) -> int:
        cells = self.cells
        if not cells[variable + LISTED]:
            return value
        while not (bits := cells[cells[variable + BITS] + (value >> 5)] & (2 << (value & 31)) - 1):
            value = (value & -32) - 1
        return (value & -32) + 63 - leading_zeros(bits)

    # Narrowing

    @inline
    def fail(self) -> None:
        self.failed = ONE

    @inline
    def assign(self, view: int, lo: int, hi: int) -> None:
        """Narrow a variable by the search's choice, and put its constraints on the agenda."""
        variable = self.code[view]
        was_awake = self.cells[variable + MODE] == AWAKE
        if not was_awake:
            self.set(variable + MODE, AWAKE)
        pruned = self.pruned
        self.restrict(view, lo, hi)
        self.pruned = pruned  # the variable's own other values do not count as pruned
        if not was_awake:
            self.wake(variable, BOUNDS | CHANGED | FIXED)

    @inline
    def remove(self, view: int, value: int) -> None:
        self.cut(view, value, value)

    def remove_bits(self, view: int, first: int, bits: int) -> None:
        """Remove the values of a window."""
        while bits:
            self.remove(view, first + trailing_zeros(bits))
            bits &= bits - 1

    def restrict(self, view: int, lo: int, hi: int) -> None:
        if lo > hi:
            self.failed = self.code[view]
            return
        if lo > self.lo(view):
            self.cut(view, self.lo(view), lo - 1)
        if hi < self.hi(view):
            self.cut(view, hi + 1, self.hi(view))

    def cut(self, view: int, lo: int, hi: int) -> None:
        """Remove the values from `lo` to `hi`. Every change of a domain is made here."""
        cells = self.cells
        variable = self.code[view]
        lo = max(lo - self.code[view + 1], cells[variable + LO])
        hi = min(hi - self.code[view + 1], cells[variable + HI])
        if lo > hi:
            return
        events = RAISED * (lo == cells[variable + LO]) | LOWERED * (hi == cells[variable + HI])
        if events == BOUNDS:
            self.failed = variable
            return
        if cells[variable + MODE] == FROZEN:
            return
        listed = cells[variable + LISTED]
        gone = self._clear(cells[variable + BITS], lo, hi) if listed else hi - lo + 1 if events else 0
        if not gone:
            return
        self.pruned += cells[variable + IS_USERS] * (gone if listed else 1)
        self.set(variable + SIZE, cells[variable + SIZE] - gone)
        if events == RAISED:
            self.set(variable + LO, self._upward(variable, hi + 1))
        elif events == LOWERED:
            self.set(variable + HI, self._downward(variable, lo - 1))
        if cells[variable + MODE] == AWAKE:
            self.wake(variable, events | CHANGED | FIXED)

    @inline
    def _clear(self, bits: int, lo: int, hi: int) -> int:
        gone = 0
        while lo <= hi:
            last = min(hi, lo | 31)
            cell = bits + (lo >> 5)
            if doomed := self.cells[cell] & (2 << (last & 31)) - (1 << (lo & 31)):
                gone += popcount(doomed)
                self.set(cell, self.cells[cell] ^ doomed)
            lo = last + 1
        return gone

    # The trail

    @inline
    def is_trail_full(self) -> int:
        return self.saved > self.trail_limit

    @inline
    def set(self, cell: int, value: int) -> None:
        if self.stamps[cell] != self.epoch:
            self.stamps[cell] = self.epoch
            self.trail[self.saved] = cell
            self.trail[self.saved + 1] = self.cells[cell]
            self.saved += 2
        self.cells[cell] = value

    @inline
    def restore(self, saved: int) -> None:
        """Go back to when the trail was this long, and start a new epoch."""
        for at in range(self.saved - 2, saved - 2, -2):
            self.cells[self.trail[at]] = self.trail[at + 1]
        self.saved = saved
        self.epoch += 1
        self.failed = 0

    # The agenda

    def wake(self, variable: int, events: int) -> None:
        cells = self.cells
        code = self.code
        last = cells[variable + (END if cells[variable + SIZE] == 1 else FIXERS)]
        for watcher in range(cells[variable + WATCHERS], last, 2):
            if code[watcher + 1] & events:
                self.enqueue(code[watcher])

    @inline
    def enqueue(self, propagator: int) -> None:
        code = self.code
        if not code[propagator + NEXT]:
            queue = code[propagator + QUEUE]
            code[propagator + NEXT] = NOTHING
            code[code[queue + 1] + NEXT] = propagator
            code[queue + 1] = propagator

    @inline
    def dequeue(self) -> int:
        """The next propagator to run, or NOTHING."""
        code = self.code
        queue = QUICK if code[QUICK] != NOTHING else SLOW
        propagator = code[queue]
        if propagator != NOTHING:
            code[queue] = code[propagator + NEXT]
            code[propagator + NEXT] = 0
            if code[queue] == NOTHING:
                code[queue + 1] = queue
        return propagator
