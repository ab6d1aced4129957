"""A steady-state genetic algorithm with local improvement.

A child starts as one parent and takes a stretch of variables from the other, by moves that keep groups whole;
on a permutation that is partially mapped crossover. It is mutated, climbs for a while, and replaces the
worst member if it is better and no member has its score. A population that stops changing is replaced.
"""

from srch.constraints.local.moves import TOURED
from srch.constraints.local.search import LocalSearch, precedes
from srch.native import I64, zeros

_POPULATION = 24
_MOST_ARCS = 12  # taken from the other parent; each can turn half of the tour round
_CLIMB = 6  # moves without a gain, for each variable, that end a child's climb
_STALE = 8 * _POPULATION  # children rejected in a row, after which the population is replaced


class Genetic(LocalSearch):
    def prepare(self) -> None:
        self.genes = zeros(I64, _POPULATION * self.size)
        self.violations = zeros(I64, _POPULATION)
        self.costs = zeros(I64, _POPULATION)
        self.members = self.children = self.rejected = self.stalled = 0
        self.scored_under = 0  # the ceiling, if there is one

    def stats(self) -> dict[str, int]:
        return {"generations": self.children // _POPULATION, **super().stats()}

    def next_phase(self) -> None:
        self.restarts += 1
        self.members = self.rejected = 0
        self.scrambles = 2 * self.size

    def turn(self) -> int:
        if self.stalled < _CLIMB * self.size:
            self._climb()
            return 0
        self.stalled = 0
        self._admit()
        if self.members < _POPULATION:
            self.scrambles = 2 * self.size
        else:
            self._cross(self._tournament(), self._tournament())
            self.children += 1
            self.scrambles = self.chance.below(3)
        return self.rejected > _STALE

    def _climb(self) -> None:
        current = self.current
        violation = current.violation
        cost = current.cost()
        self.attempt(self.suspect())
        self.stalled = 0 if precedes(current.violation, current.cost(), violation, cost) else self.stalled + 1
        if precedes(violation, cost, current.violation, current.cost()):
            current.undo()
        else:
            self.keep()

    def _fitter(self, a: int, b: int) -> int:
        return precedes(self.violations[a], self.costs[a], self.violations[b], self.costs[b])

    def _tournament(self) -> int:
        a = self.chance.below(_POPULATION)
        b = self.chance.below(_POPULATION)
        return a if self._fitter(a, b) else b

    def _admit(self) -> None:
        violation = self.current.violation
        cost = self.current.cost()
        if self.current.ceiling >= 0 and self.current.value[self.current.ceiling] != self.scored_under:
            self.scored_under = self.current.value[self.current.ceiling]
            self.members = self.rejected = 0  # their scores no longer hold
        place = self.members
        if place < _POPULATION:
            self.members += 1
        else:
            place = twin = 0
            for member in range(_POPULATION):
                twin |= self.violations[member] == violation and self.costs[member] == cost
                if self._fitter(place, member):
                    place = member
            self.rejected += 1
            if twin or not precedes(violation, cost, self.violations[place], self.costs[place]):
                return
            self.rejected = 0
        self.violations[place] = violation
        self.costs[place] = cost
        for var in range(self.size):
            self.genes[place * self.size + var] = self.current.value[var]

    def _cross(self, mother: int, father: int) -> None:
        current = self.current
        for var in range(self.size):
            current.assign(var, self.genes[mother * self.size + var])
        current.propagate()
        first = self.chance.below(self.size)
        arcs = 0
        for at in range(first, first + 1 + self.chance.below(self.size)):
            var = at % self.size
            gene = self.genes[father * self.size + var]
            if current.value[var] != gene and arcs < _MOST_ARCS:
                arcs += self.moves.kind[var] == TOURED
                current.commit()
                self.moves.give(var, gene)
                current.propagate()
        self.tried += 1
        self.keep()
