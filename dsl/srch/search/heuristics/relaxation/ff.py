"""The FF heuristic (Hoffmann and Nebel, 2001)."""

from srch.analysis.strips.task import AXIOM, GOAL
from srch.native import I32, I64, Array, inline, zeros
from srch.native.arrays import filled
from srch.problem.problem import DEAD_END
from srch.search.heuristics.derivation import Derivation
from srch.search.heuristics.relaxation.exploration import UNREACHED, RelaxedExploration
from srch.search.heuristics.relaxation.facts import include
from srch.search.heuristics.relaxation.steps import Steps

_DEAREST = 1 << 30  # price, so that a weighted sum of prices fits


def price_in_costs(cost: int) -> int:
    """What a guide counts for a step: 1 more than it costs, so that free steps too show progress."""
    return min(cost, _DEAREST) + 1


class FF(RelaxedExploration):
    """It counts steps and ignores costs, which finds some plan soonest."""

    def __init__(self, derivation: Derivation) -> None:
        super().__init__(derivation, sums_needs=True)
        self.derivation = derivation
        self.steps = Steps(derivation.task, derivation.compiled.layout)
        self.helpful = zeros(I64, len(derivation.problem.operators))  # the last evaluation that each helped
        self.price = filled(I64, (int(action != AXIOM) for action in range(self.actions)))
        self.plan = zeros(I32, self.facts)  # the rules of the last relaxed plan
        self.plan_size = 0
        self.counted = zeros(I64, self.rules)  # the last evaluation whose plan had each rule
        self.priced = zeros(I64, self.actions)  # and each action
        self.evaluation = 0

    def count_costs(self) -> None:
        """From here on, a step counts as much as it costs."""
        for at, action in enumerate(self.derivation.task.actions):
            self.price[at] = 0 if at == AXIOM else price_in_costs(action.cost)

    def estimate(self, states: Array, at: int) -> int:
        """The length of a relaxed plan, traced back from the goal through each fact's cheapest achiever."""
        if self.explore(states, at, self.price, UNREACHED) == UNREACHED:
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
            action = self.action[self.plan[entry]]
            if (
                action != AXIOM
                and not self.level[self.plan[entry]]
                and self.steps.is_case(action, states, at)
            ):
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
