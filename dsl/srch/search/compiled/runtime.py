"""What generated code calls, in the subset of `srch.native`."""

from srch.native import Array, inline, trailing_zeros, wrap

# Where a chain of tests ends (see `rows.py`).
FAILS = 0
HOLDS = 1


@inline
def copy(source: Array, at: int, target: Array, to: int, width: int) -> None:
    for word in range(width):
        target[to + word] = source[at + word]


@inline
def read(states: Array, at: int, place: int, mask: int) -> int:
    """The field that starts at bit `place` of a state."""
    return states[at + (place >> 6)] >> (place & 63) & mask


@inline
def write(states: Array, at: int, place: int, mask: int, bits: int) -> None:
    word = at + (place >> 6)
    states[word] = wrap(states[word] & ~(mask << (place & 63)) | bits << (place & 63))


def note_fault(fault: Array, code: int, states: Array, at: int, width: int) -> None:
    """Keep the first fault met: what was being evaluated, and in which state."""
    if not fault[0]:
        fault[0] = 1
        fault[1] = code
        copy(states, at, fault, 2, width)


def first_from(table: Array, lo: int, hi: int, key: int) -> int:
    """The first index of the ascending `table[lo:hi]` that holds `key` or more; `hi` if none does."""
    while lo < hi:
        middle = (lo + hi) >> 1
        if table[middle] < key:
            lo = middle + 1
        else:
            hi = middle
    return lo


@inline
def first_above(table: Array, lo: int, hi: int, key: int) -> int:
    return hi if key == 0x7FFFFFFFFFFFFFFF else first_from(table, lo, hi, key + 1)


def isqrt(value: int) -> int:
    root = min(value, 3037000499)  # the greatest root of a 64-bit integer
    while root * root > value:
        root = (root + value // root) >> 1
    return root


@inline
def passes(table: Array, test: int, states: Array, at: int) -> int:
    while test > HOLDS:
        test = table[test + 3 + (states[at + table[test]] & table[test + 1] != table[test + 2])]
    return test


def run_gates(table: Array, gates: Array, states: Array, at: int, wide: Array, width: int) -> None:
    """Copy a state to `wide`, and add a word for each gate. `gates` holds their number, then their tests."""
    copy(states, at, wide, 0, width)
    for gate in range(gates[0]):
        wide[width + gate] = passes(table, gates[gate + 1], wide, 0)


@inline
def apply_effects(table: Array, row: int, states: Array, at: int, out: Array, end: int) -> None:
    for effect in range(row + 2, table[row + 1], 4):
        if passes(table, table[effect], states, at):
            word = end + table[effect + 1]
            out[word] = out[word] & table[effect + 2] | table[effect + 3]


# A set of operators is a bitmap, and a summary with one bit for each word of it that is not empty.


@inline
def mark(marks: Array, summary: Array, operator: int) -> None:
    marks[operator >> 6] |= wrap(1 << (operator & 63))
    summary[operator >> 12] |= wrap(1 << (operator >> 6 & 63))


def mark_candidates(
    marks: Array, summary: Array, table: Array, first: int, last: int, states: Array, at: int
) -> None:
    """Mark the operators that are filed under a state's values, and pass their tests.

    An entry of the index, `table[first:last]`, is a variable's place and mask, and the start and length of
    three columns: its ascending keys, their operators, and their tests.
    """
    for entry in range(first, last, 4):
        key = read(states, at, table[entry], table[entry + 1])
        row = table[entry + 2]
        count = table[entry + 3]
        end = row + count
        if table[row] < key:
            row = first_from(table, row, end, key)
        while row < end and table[row] == key:
            if passes(table, table[row + 2 * count], states, at):
                mark(marks, summary, table[row + count])
            row += 1


@inline
def take_first(marks: Array, summary: Array, block: int) -> int:
    """Remove the least operator of a block of 4096 that is not empty."""
    word = block << 6 | trailing_zeros(summary[block])
    operator = word << 6 | trailing_zeros(marks[word])
    marks[word] = wrap(marks[word] & (marks[word] - 1))
    if not marks[word]:
        summary[block] = wrap(summary[block] & (summary[block] - 1))
    return operator
