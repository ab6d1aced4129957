"""Making and growing the arrays of restricted code, which cannot allocate. All of this runs as Python."""

from array import array
from collections.abc import Iterable

from srch.native import Array, Element, zeros
from srch.system.budget import Budget

_COPIED_AT_ONCE = 1 << 22


def filled(element: Element, values: Iterable[int]) -> Array:
    """An array of the values, with a 0 after them, since an empty array has no address."""
    return memoryview(array(element, [*values, 0]))


def widened(old: Array, length: int, budget: Budget) -> Array:
    """An array of at least `length` elements that starts like `old`. The caller reserves the memory."""
    if len(old) >= length:
        return old
    new = zeros(old.format, length)  # type: ignore[arg-type]
    for at in range(0, len(old), _COPIED_AT_ONCE):
        budget.check()
        part = old[at : at + _COPIED_AT_ONCE]
        new[at : at + len(part)] = part
    return new


def with_room(old: Array, length: int, budget: Budget) -> Array:
    """`old` if it has `length` elements, or else a copy at least twice as long."""
    if len(old) >= length:
        return old
    length = max(length, 2 * len(old))
    budget.reserve(length * old.itemsize)
    return widened(old, length, budget)


class GrowingArray:
    """An array that keeps its identity as it grows, so that several records can share it."""

    def __init__(self, element: Element) -> None:
        self.cells = zeros(element, 1)
        self.length = 1

    def __getitem__(self, index: int) -> int:
        return self.cells[index]

    def __setitem__(self, index: int, value: int) -> None:
        self.cells[index] = value

    def widen(self, length: int, budget: Budget) -> None:
        """Grow to this length. The caller reserves the memory."""
        self.cells = widened(self.cells, length, budget)
        self.length = len(self.cells)

    def make_room(self, length: int, budget: Budget) -> None:
        """Grow to at least this length, by doubling."""
        self.cells = with_room(self.cells, length, budget)
        self.length = len(self.cells)
