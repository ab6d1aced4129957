"""What generated code calls, in the subset of `srch.native`."""

from srch.native import Array, inline, trailing_zeros, wrap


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


# A set of operators is a bitmap, and a summary with one bit for each word of it that is not empty.


@inline
def mark(marks: Array, summary: Array, operator: int) -> None:
    marks[operator >> 6] |= wrap(1 << (operator & 63))
    summary[operator >> 12] |= wrap(1 << (operator >> 6 & 63))


def mark_matching(marks: Array, summary: Array, table: Array, lo: int, count: int, key: int) -> None:
    """Mark the operators filed under `key`. From `lo` on, the table has ascending keys, then operators."""
    at = first_from(table, lo, lo + count, key)
    while at < lo + count and table[at] == key:
        mark(marks, summary, table[at + count])
        at += 1


@inline
def take_first(marks: Array, summary: Array, block: int) -> int:
    """Remove the least operator of a block of 4096 that is not empty."""
    word = block << 6 | trailing_zeros(summary[block])
    operator = word << 6 | trailing_zeros(marks[word])
    marks[word] = wrap(marks[word] & (marks[word] - 1))
    if not marks[word]:
        summary[block] = wrap(summary[block] & (summary[block] - 1))
    return operator
