"""What the driver asks of every searcher."""

from abc import ABC, abstractmethod
from fractions import Fraction

from srch.native import Array, inline, pace
from srch.problem.domain import INT_MAX
from srch.problem.outcome import Plan
from srch.search.model.model import Model

# Why `step` returned.
PAUSED = pace.PAUSED
FULL = 1  # call `grow`, then carry on
FOUND = 2
EXHAUSTED = 3
GAVE_UP = 4  # it ended with paths left untried, which proves nothing


class Kernel(ABC):
    """A search that can stop and resume anywhere. Where it stops has no effect on what it finds or counts."""

    is_tight = False  # whether its time goes on instructions, so that better code is worth making and keeping
    is_complete = True  # if not, its own failure is the lesson, so invariants are not asked for a verdict
    is_weighted = False  # if so, its plan may cost more than its `bound`

    def __init__(self, model: Model) -> None:
        self.model = model
        self.expanded = 0
        self.generated = 0
        self.reopened = 0
        self.overflowed = 0  # whether a path was dropped because its cost passed 64 bits

    def weigh(self, weight: Fraction) -> None:  # noqa: B027
        """Before the search begins, multiply the estimate that it adds to costs, if there is one."""

    @abstractmethod
    def seed(self, state: Array) -> None:
        """Add an initial state. It runs as Python."""

    @abstractmethod
    def step(self, quota: int) -> int:
        """Expand at most `quota` states. It runs at either speed, and allocates nothing."""

    @abstractmethod
    def grow(self) -> None:
        """Make room for the next step. It runs as Python."""

    @abstractmethod
    def plan(self) -> Plan:
        """The plan, once `step` has returned FOUND."""

    @abstractmethod
    def bound(self) -> int:
        """No plan is yet to be found below this, in the measure by which the search is ordered."""

    def stats(self) -> dict[str, int]:
        return {"expanded": self.expanded, "generated": self.generated, "reopened": self.reopened}


@inline
def capped_sum(cost: int, estimate: int) -> int:
    """`cost`, which is not negative, plus `estimate`; the greatest integer if that is less."""
    return cost + min(estimate, INT_MAX - cost)
