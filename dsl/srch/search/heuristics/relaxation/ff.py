"""The FF heuristic (Hoffmann and Nebel, 2001)."""

from srch.analysis.strips.task import AXIOM, GOAL
from srch.native import I32, I64, Array, inline, zeros
from srch.native.arrays import filled
from srch.problem.problem import DEAD_END
from srch.search.compiled.runtime import copy
from srch.search.heuristics.derivation import Derivation
from srch.search.heuristics.relaxation.exploration import UNREACHED, RelaxedExploration
from srch.search.heuristics.relaxation.facts import include
from srch.search.heuristics.relaxation.steps import Steps

_DEAREST = 1 << 30  # price, so that a weighted sum of prices fits


def price_in_costs(cost: int) -> int:
    """What a guide counts for a step: 1 more than it costs, so that free steps too show progress."""
    return min(cost, _DEAREST) + 1


class FF(RelaxedExploration):
    """It counts steps and ignores costs, which finds some plan soonest.

    The achievers are those of h-add, in which a rule costs its price plus the sum of its needs' costs. A
    rule's tally holds that sum so far, and below it the number of needs that it still waits for, so that one
    addition updates both.
    """

    def __init__(self, derivation: Derivation) -> None:
        super().__init__(derivation)
        self.derivation = derivation
        self.steps = Steps(derivation.task, derivation.compiled.layout)
        self.count_bits = max(self.needs.lengths(), default=0).bit_length()
        self.highest = 1 << 61 - 2 * self.count_bits  # cost of a fact, since sums can double at each step
        self._set_prices([1] * self.actions)
        self.tally = zeros(I64, self.rules)
        self.achiever = zeros(I32, self.facts)  # the rule that gave each its cost
        self.plan = zeros(I32, self.facts)  # the rules of the last relaxed plan
        self.plan_size = 0
        self.evaluation = 0
        self.counted = zeros(I64, self.rules)  # the last evaluation whose plan had each rule
        self.priced = zeros(I64, self.actions)  # and each action
        self.helpful = zeros(I64, len(derivation.problem.operators))  # the last evaluation that each helped

    def count_costs(self) -> None:
        """From here on, a step counts as much as it costs."""
        self._set_prices(list(map(price_in_costs, self.derivation.task.actions.cost)))

    def _set_prices(self, prices: list[int]) -> None:
        prices[AXIOM] = 0
        rules, bits = zip(self.action, self.needs.lengths(), strict=False), self.count_bits
        self.price = filled(I64, prices)
        self.first_tally = filled(I64, [prices[action] << bits | needs for action, needs in rules])

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    def reaches_goal(self, states: Array, at: int) -> int:
        """Explore until the goal's one rule fires. By then, all that it needs has its cheapest achiever."""
        self.start(states, at)
        copy(self.first_tally, 0, self.tally, 0, self.rules)
        queue = self.queue
        cost = self.cost
        tally = self.tally
        starts = self.users.starts
        users = self.users.items
        bits = self.count_bits
        while cost[GOAL] == UNREACHED and (entry := queue.pop()):
            fact = queue.facts[entry]
            if queue.keys[entry] > cost[fact]:
                continue
            change = (cost[fact] << bits) - 1
            for use in range(starts[fact], starts[fact + 1]):
                rule = users[use]
                tally[rule] = now = tally[rule] + change
                if not now & ((1 << bits) - 1):
                    self.fire(rule, now >> bits)
        return cost[GOAL] != UNREACHED

    @inline
    def fire(self, rule: int, total: int) -> None:
        offer = min(total, self.highest)
        for add in range(self.adds.starts[rule], self.adds.starts[rule + 1]):
            fact = self.adds.items[add]
            if offer < self.cost[fact]:
                self.cost[fact] = offer
                self.achiever[fact] = rule
                self.queue.push(offer, fact)

    def estimate(self, states: Array, at: int) -> int:
        """The length of a relaxed plan, traced back from the goal through each fact's cheapest achiever."""
        if not self.reaches_goal(states, at):
            return DEAD_END
        self.evaluation += 1
        length = 0
        self.plan[0] = self.achiever[GOAL]
        size = 1
        done = 0
        while done < size:
            rule = self.plan[done]
            done += 1
            if self.priced[self.action[rule]] != self.evaluation:  # one step has all its conditional effects
                self.priced[self.action[rule]] = self.evaluation
                length += self.price[self.action[rule]]
            for need in range(self.needs.starts[rule], self.needs.starts[rule + 1]):
                fact = self.needs.items[need]
                if self.cost[fact] and self.counted[self.achiever[fact]] != self.evaluation:
                    self.counted[self.achiever[fact]] = self.evaluation
                    self.plan[size] = self.achiever[fact]
                    size += 1
        self.plan_size = size
        return length

    @inline
    def find_helpful(self, states: Array, at: int) -> None:
        """The steps that help are those of the relaxed plan that can have their effect at once."""
        for entry in range(self.plan_size):
            rule = self.plan[entry]
            action = self.action[rule]
            needs_hold = self.tally[rule] >> self.count_bits == self.price[action]
            if action != AXIOM and needs_hold and self.steps.is_case(action, states, at):
                self.helpful[self.steps.operator[action]] = self.evaluation

    @inline
    def list_needs(self, bitmap: Array) -> None:
        """Fill a bitmap with the facts that the last relaxed plan reaches and needs."""
        for word in range(self.state_facts.words):
            bitmap[word] = 0
        for entry in range(self.plan_size):
            rule = self.plan[entry]
            for need in range(self.needs.starts[rule], self.needs.starts[rule + 1]):
                if self.cost[self.needs.items[need]]:
                    include(bitmap, 0, self.needs.items[need])

    @inline
    def is_helpful(self, operator: int) -> int:
        return self.helpful[operator] == self.evaluation
