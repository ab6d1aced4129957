"""Min-conflicts: take a variable of a violated constraint, and make the best of its moves.

A constraint that no such move relieves gains weight (the breakout method). With nothing violated, the same
steps lower the objective. Some noise, and a shake of random size when progress stops, leave local minima.
"""

from srch.constraints.local.moves import TOURED
from srch.constraints.local.search import LocalSearch, precedes
from srch.problem.domain import INT_MAX

_MOST_NUMBERED = 64  # a variable with more moves than this has a sample of them tried
_SAMPLE = 24
_NOISE = 32  # when every move is worse, the least bad is still made one time in this many


class MinConflicts(LocalSearch):
    def prepare(self) -> None:
        self.steps = 0
        self._begin()

    def _begin(self) -> None:
        self.low_violation = self.low_cost = INT_MAX  # the best score since the last shake
        self.stalled = 0

    def stats(self) -> dict[str, int]:
        return {"steps": self.steps, **super().stats()}

    def next_phase(self) -> None:
        self.restarts += 1
        self.scrambles = 1 + self.chance.below(4 if self.chance.below(8) else 2 * self.size)
        self._begin()

    def turn(self) -> int:
        current = self.current
        self.steps += 1
        if current.broken_count:
            constraint = current.broken[self.chance.below(current.broken_count)]
            before = current.violation
            # Sometimes any variable is moved, since other constraints can block the moves of this one's own.
            self._move(current.blame(constraint, self.chance) if self.chance.below(8) else self.suspect())
            if current.violation >= before:
                current.raise_weight(constraint)
        else:
            self._move(self.chance.below(self.size))
        self.stalled += 1
        if precedes(current.violation, current.cost(), self.low_violation, self.low_cost):
            self.low_violation = current.violation
            self.low_cost = current.cost()
            self.stalled = 0
        return self.stalled > self.size * (2 if self.low_violation == 0 else 100)

    def _move(self, var: int) -> None:
        """Try a variable's moves, or a sample of them, and keep the best."""
        current = self.current
        chance = self.chance
        numbered = self.moves.choices(var)
        if numbered > _MOST_NUMBERED or self.moves.kind[var] == TOURED or not chance.below(4):
            numbered = 0
        cost = current.cost()
        least_violation = least_cost = INT_MAX
        best = best_state = ties = 0
        for number in range(numbered or _SAMPLE):
            state = chance.state  # a move is made again by drawing the same random numbers
            self._make(var, number, numbered)
            self.tried += 1
            new_cost = current.cost()
            if current.trailed and not precedes(least_violation, least_cost, current.violation, new_cost):
                ties = ties + 1 if current.violation == least_violation and new_cost == least_cost else 1
                if not chance.below(ties):  # each of the best is as likely to be chosen
                    least_violation = current.violation
                    least_cost = new_cost
                    best = number
                    best_state = state
            current.undo()
        worse = precedes(current.violation, cost, least_violation, least_cost)
        if ties and (not worse or (current.violation and not chance.below(_NOISE))):
            state = chance.state
            chance.state = best_state
            self._make(var, best, numbered)
            chance.state = state
            self.keep()

    def _make(self, var: int, number: int, numbered: int) -> None:
        if numbered:
            self.moves.numbered(var, number)
        else:
            self.moves.random(var)
        self.current.propagate()
