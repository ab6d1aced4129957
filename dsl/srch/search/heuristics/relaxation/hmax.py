"""h-max (Bonet and Geffner, 2001)."""

from srch.analysis.strips.task import GOAL
from srch.native import I32, I64, Array, inline, zeros
from srch.native.arrays import filled
from srch.problem.problem import DEAD_END
from srch.search.compiled.runtime import copy
from srch.search.heuristics.derivation import Derivation
from srch.search.heuristics.relaxation.exploration import UNREACHED, RelaxedExploration

_DEAREST = 1 << 61  # no sum of costs passes this


class HMax(RelaxedExploration):
    """A fact costs as much as its cheapest rule, and a rule its price plus the cost of its dearest need."""

    def __init__(self, derivation: Derivation) -> None:
        super().__init__(derivation)
        task = derivation.task
        dearest = _DEAREST // (self.facts + self.actions)  # a lower cost never makes an estimate too high
        self.price = filled(I64, (min(cost, dearest) for cost in task.actions.cost))
        self.need_count = filled(I32, self.needs.lengths())
        self.waiting = zeros(I32, self.rules)  # for this many needs
        self.supporter = zeros(I32, self.rules)  # a dearest need
        self.level = zeros(I64, self.rules)  # its cost

    def estimate(self, states: Array, at: int) -> int:
        cost = self.explore(states, at, self.price, UNREACHED)
        return DEAD_END if cost == UNREACHED else cost

    def explore(self, states: Array, at: int, prices: Array, enough: int) -> int:
        """The goal's cost. If that is more than `enough`, all other facts have theirs too."""
        self.start(states, at)
        copy(self.need_count, 0, self.waiting, 0, self.rules)
        queue = self.queue
        cost = self.cost
        waiting = self.waiting
        starts = self.users.starts
        users = self.users.items
        while entry := queue.pop():
            fact = queue.facts[entry]
            key = queue.keys[entry]
            if key > cost[fact]:
                continue
            if fact == GOAL and key <= enough:
                break
            for use in range(starts[fact], starts[fact + 1]):
                rule = users[use]
                waiting[rule] -= 1
                if not waiting[rule]:
                    self.supporter[rule] = fact
                    self.level[rule] = key
                    self.fire(rule, prices)
        return cost[GOAL]

    @inline
    def fire(self, rule: int, prices: Array) -> None:
        cost = self.cost
        adds = self.adds.items
        offer = self.level[rule] + prices[self.action[rule]]
        for add in range(self.adds.starts[rule], self.adds.starts[rule + 1]):
            fact = adds[add]
            if offer < cost[fact]:
                cost[fact] = offer
                self.queue.push(offer, fact)
