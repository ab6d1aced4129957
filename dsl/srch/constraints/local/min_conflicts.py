"""Min-conflicts: take a variable of a violated constraint, and make the best of its moves.

A constraint that no such move relieves gains weight (the breakout method). With nothing violated, the same
steps lower the objective. Some noise, and a shake of random size when progress stops, leave local minima.
"""

from srch.constraints.local.moves import TOURED
from srch.constraints.local.searcher import Searcher, precedes
from srch.problem.domain import INT_MAX

_MOST_NUMBERED = 64  # a variable with more moves than this has a sample of them tried
_SAMPLE = 24
_NOISE = 32  # one step in this many, of those that have only worse moves, takes the least bad


class MinConflicts(Searcher):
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
        network = self.network
        self.steps += 1
        if network.broken_count:
            constraint = network.broken[self.chance.below(network.broken_count)]
            before = network.violation
            # A constraint can be held fast by variables that it does not read.
            self._move(network.blame(constraint, self.chance) if self.chance.below(8) else self.suspect())
            if network.violation >= before:
                network.stress(constraint)
        else:
            self._move(self.chance.below(self.size))
        self.stalled += 1
        if precedes(network.violation, network.cost(), self.low_violation, self.low_cost):
            self.low_violation = network.violation
            self.low_cost = network.cost()
            self.stalled = 0
        return self.stalled > self.size * (2 if self.low_violation == 0 else 100)

    def _move(self, var: int) -> None:
        """Try a variable's moves, or a sample of them, and keep the best."""
        network = self.network
        chance = self.chance
        numbered = self.moves.choices(var)
        if numbered > _MOST_NUMBERED or self.moves.kind[var] == TOURED or not chance.below(4):
            numbered = 0
        cost = network.cost()
        least_violation = least_cost = INT_MAX
        best = best_state = ties = 0
        for number in range(numbered or _SAMPLE):
            state = chance.state  # a move is made again by drawing the same random numbers
            self._make(var, number, numbered)
            self.tried += 1
            new_cost = network.cost()
            if network.trailed and not precedes(least_violation, least_cost, network.violation, new_cost):
                ties = ties + 1 if network.violation == least_violation and new_cost == least_cost else 1
                if not chance.below(ties):  # each of the best is as likely to be chosen
                    least_violation = network.violation
                    least_cost = new_cost
                    best = number
                    best_state = state
            network.undo()
        worse = precedes(network.violation, cost, least_violation, least_cost)
        if ties and (not worse or (network.violation and not chance.below(_NOISE))):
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
        self.network.propagate()
