"""Arrays, and arithmetic that cannot overflow, in restricted Python."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

from srch.native import I64, Array, inline, wrap
from srch.native.chance import Chance
from srch.problem.domain import INT_MAX, Domain

_EXACT = 1 << 20


def packed(values: Iterable[int]) -> Array:
    """The values as an array, which has one more element so that it is never empty."""
    return memoryview(array(I64, chain(values, (0,))))


class Rows:
    """A list of lists: row `r` is `items[start[r]:start[r + 1]]`."""

    def __init__(self, rows: Sequence[Sequence[int]]) -> None:
        self.start = packed(accumulate(map(len, rows), initial=0))
        self.items = packed(chain.from_iterable(rows))

    def draw(self, row: int, chance: Chance) -> int:
        return self.items[self.start[row] + chance.below(self.start[row + 1] - self.start[row])]


@inline
def excess(a: int, b: int) -> int:
    """By how much `a` passes `b`, or the greatest integer if that is less."""
    if a <= b:
        return 0
    gap = wrap(a - b)
    return gap if gap > 0 else INT_MAX


@inline
def later(time: int, lag: int) -> int:
    """`time` plus `lag`, which is not negative; the greatest integer if that is less."""
    return time + min(lag, excess(INT_MAX, time))


def graded(gap: int) -> int:
    """A gap as a violation: itself if small, and then logarithmic, so that any number of them add up."""
    halvings = 0
    while gap >= 2 * _EXACT:
        gap >>= 1
        halvings += 1
    return gap + halvings * _EXACT


def laid_out(domain: Domain) -> list[int]:
    """The form that `nearest` reads: the number of intervals, then their ends."""
    return [len(domain.intervals), *chain.from_iterable(domain.intervals)]


def nearest(pool: Array, at: int, value: int) -> int:
    """The member of the domain laid out at `pool[at]` that is nearest to `value`."""
    low = 0
    high = pool[at] - 1
    while low < high:
        middle = (low + high) >> 1
        if pool[at + 2 * middle + 2] < value:
            low = middle + 1
        else:
            high = middle
    at += 2 * low + 1
    if low > 0 and excess(value, pool[at - 1]) < excess(pool[at], value):
        return pool[at - 1]
    return min(max(value, pool[at]), pool[at + 1])
