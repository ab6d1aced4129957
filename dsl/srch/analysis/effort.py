"""A limit on reasoning that is counted in work, never in seconds, so that runs repeat."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

# The unit is the evaluation of one node in one state, which takes about a fifth of a microsecond.
NODE = 40  # the cost of building one node


class GaveUp(Exception):
    """The effort is spent. Nothing follows from it about what was being proved."""


class Effort:
    def __init__(self, units: int, check: Callable[[], None]) -> None:
        """`check` is that of the run's budget."""
        self.left = units
        self.check = check

    @staticmethod
    def unlimited(check: Callable[[], None]) -> "Effort":
        """For work that has a limit of its own, and must not end in GaveUp."""
        return Effort(sys.maxsize, check)

    def spend(self, units: int) -> None:
        """Call it before the work, so that work beyond the limit is never begun."""
        self.check()
        if units > self.left:
            raise GaveUp
        self.left -= units

    @contextmanager
    def share(self, most: int) -> Iterator["Effort"]:
        """A part of the effort for one attempt, which ends quietly if that part is spent."""
        part = Effort(min(self.left, most), self.check)
        self.left -= part.left
        with suppress(GaveUp):
            yield part
        self.left += part.left
