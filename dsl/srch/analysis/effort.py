"""A limit on reasoning that is counted in work, never in seconds, so that runs repeat."""

from srch.budget import Budget

# The unit is one node evaluated in one state, about a fifth of a microsecond.
NODE = 40  # building one node

_BETWEEN_CHECKS = 20_000


class GaveUp(Exception):
    """The effort is spent. Nothing follows from it about what was being proved."""


class Effort:
    def __init__(self, units: int, budget: Budget) -> None:
        self.left = units
        self.budget = budget
        self._next_check = units

    def spend(self, units: int) -> None:
        """Call it before the work, so that work beyond the limit is never begun."""
        if units > self.left:
            raise GaveUp
        self.left -= units
        if self.left <= self._next_check:
            self._next_check = self.left - _BETWEEN_CHECKS
            self.budget.check()
