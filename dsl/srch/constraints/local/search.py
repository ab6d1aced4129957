"""What the local searches have in common: the best assignment so far, and when to stop."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from srch.constraints.local.moves import Moves
from srch.constraints.local.structure import Structure
from srch.native import I64, inline, zeros
from srch.native.chance import Chance
from srch.native.pace import PAUSED
from srch.problem.domain import INT_MAX, INT_MIN

PHASE_ENDED = 1


@inline
def precedes(violation: int, cost: int, other_violation: int, other_cost: int) -> int:
    """Whether one score is better than another. No cost makes up for a violation."""
    return violation < other_violation or (violation == other_violation and cost < other_cost)


class LocalSearch(ABC):
    """A search made of turns. Pausing between two turns has no effect on what it finds or counts."""

    def __init__(self, structure: Structure, seed: int, check: Callable[[], None]) -> None:
        self.chance = Chance(seed)
        self.moves = Moves(structure, self.chance, check)
        self.current = self.moves.current
        self.size = len(structure.variables)
        self.best = zeros(I64, self.size)  # valid once `least_violation` is 0
        self.least_violation = self.least_cost = INT_MAX
        self.floor = max(INT_MIN, structure.system.objective.lo)
        self.patience = INT_MAX
        self.tried = self.accepted = self.restarts = 0
        self.improved_at = 0
        self.scrambles = 0  # random moves still to be made, whatever they do
        self.keep()
        self.accepted = 0
        self.prepare()

    @abstractmethod
    def prepare(self) -> None:
        """Set up the algorithm's own state. It runs as Python."""

    @abstractmethod
    def turn(self) -> int:
        """Try one move, or a few, at either speed. Return whether that ends a phase."""

    @abstractmethod
    def next_phase(self) -> None:
        """Adjust the search between phases. It runs as Python."""

    def stats(self) -> dict[str, int]:
        return {"moves": self.tried, "accepted": self.accepted, "restarts": self.restarts}

    def step(self, quota: int) -> int:
        for _ in range(quota):
            if self.scrambles:
                self.scrambles -= 1
                self.attempt(self.chance.below(self.size))
                self.keep()
            elif self.turn():
                return PHASE_ENDED
            if self.is_over():
                return PHASE_ENDED
        return PAUSED

    @inline
    def is_over(self) -> int:
        if not self.least_violation and self.least_cost <= self.floor:
            return 1
        return self.tried - self.improved_at > self.patience

    def suspect(self) -> int:
        """A variable to move: often one of a violated constraint."""
        current = self.current
        if current.broken_count and self.chance.below(2):
            return current.blame(current.broken[self.chance.below(current.broken_count)], self.chance)
        return self.chance.below(self.size)

    def attempt(self, var: int) -> None:
        """Make a random move, to be kept or undone."""
        self.tried += 1
        self.moves.random(var)
        self.current.propagate()

    def keep(self) -> None:
        current = self.current
        self.accepted += current.trailed > 0
        current.commit()
        cost = 0 if current.violation else current.value[current.objective]
        if precedes(current.violation, cost, self.least_violation, self.least_cost):
            self.least_violation = current.violation
            self.least_cost = cost
            self.improved_at = self.tried
            if not current.violation:
                for var in range(self.size):
                    self.best[var] = current.value[var]
                current.lower_ceiling()
