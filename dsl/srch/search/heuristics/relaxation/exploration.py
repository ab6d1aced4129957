"""The cost of reaching each fact from a state, if steps undid nothing. The other modules build on it."""

from collections.abc import Iterable
from typing import Final

from srch.analysis.strips.task import ALWAYS, GOAL
from srch.native import I32, I64, Array, inline, zeros
from srch.native.arrays import filled
from srch.search.heuristics.derivation import Derivation
from srch.search.heuristics.heuristic import CostlyHeuristic
from srch.search.heuristics.relaxation.facts import Facts
from srch.search.heuristics.relaxation.queue import RadixQueue
from srch.search.heuristics.relaxation.steps import Lists

UNREACHED = 1 << 62
_LARGEST_IN_PYTHON = 2000  # a task's size
_SIZE_PER_UNIT = 128  # so much of a task is explored in the time of a blind expansion
_DEAREST = 1 << 61  # no sum of costs passes this


def inverted(lists: Iterable[Iterable[int]], count: int) -> Lists:
    """For each of `count` items, the lists that hold it."""
    holders: list[list[int]] = [[] for _ in range(count)]
    for at, items in enumerate(lists):
        for item in items:
            holders[item].append(at)
    return Lists(holders)


class RelaxedExploration(CostlyHeuristic):
    """Dijkstra's algorithm on facts. It reads the task from arrays, so one code serves every model."""

    sums_needs: Final[bool]  # a rule waits for the sum of its needs' costs, and not just for the greatest

    def __init__(self, derivation: Derivation, sums_needs: bool = False) -> None:
        task, layout, budget = derivation.task, derivation.compiled.layout, derivation.budget
        rules = task.rules
        self.work = task.size / _SIZE_PER_UNIT
        self.compile_first = task.size > _LARGEST_IN_PYTHON
        # A fact is popped once, and a rule fires at most once for each of its needs and once for a cut.
        pushes = task.facts + sum((len(rule.needs) + 1) * len(rule.adds) for rule in rules)
        budget.reserve(64 * task.size + 16 * pushes)
        self.sums_needs = sums_needs
        self.size = task.size
        self.facts, self.rules, self.actions = task.facts, len(rules), len(task.actions)
        self.needs = Lists([rule.needs for rule in rules])
        self.adds = Lists([rule.adds for rule in rules])
        self.users = inverted((rule.needs for rule in rules), task.facts)
        self.need_count = filled(I32, (len(rule.needs) for rule in rules))
        self.action = filled(I32, (rule.action for rule in rules))
        dearest = _DEAREST // (self.facts + self.actions)  # a lower cost never makes an estimate too high
        self.price = filled(I64, (min(action.cost, dearest) for action in task.actions))
        self.state_facts = Facts(task, layout)
        self.queue = RadixQueue(pushes)
        self.cost = zeros(I64, self.facts)
        self.achiever = zeros(I32, self.facts)  # the rule that gave it that cost, if needs are summed
        self.waiting = zeros(I32, self.rules)  # for this many needs
        self.supporter = zeros(I32, self.rules)  # a dearest need
        self.level = zeros(I64, self.rules)  # the cost of its needs

    @inline
    def start(self, states: Array, at: int) -> None:
        cost = self.cost
        waiting = self.waiting
        need_count = self.need_count
        for fact in range(self.facts):
            cost[fact] = UNREACHED
        for rule in range(self.rules):
            waiting[rule] = need_count[rule]
        self.queue.clear()
        cost[ALWAYS] = 0
        self.queue.push(0, ALWAYS)
        for fact in self.state_facts.holding(states, at):
            cost[fact] = 0
            self.queue.push(0, fact)

    def explore(self, states: Array, at: int, prices: Array, enough: int) -> int:
        """The goal's cost. If that is more than `enough`, all other facts have theirs too."""
        self.start(states, at)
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
                    self.level[rule] = self.sum_of_needs(rule) if self.sums_needs else key
                    self.fire(rule, prices)
        return cost[GOAL]

    @inline
    def sum_of_needs(self, rule: int) -> int:
        total = 0
        for need in range(self.needs.starts[rule], self.needs.starts[rule + 1]):
            total += self.cost[self.needs.items[need]]
        return total

    @inline
    def fire(self, rule: int, prices: Array) -> None:
        cost = self.cost
        adds = self.adds.items
        offer = self.level[rule] + prices[self.action[rule]]
        if self.sums_needs:
            offer = min(offer, _DEAREST >> 24)  # sums can double at each step
        for add in range(self.adds.starts[rule], self.adds.starts[rule + 1]):
            fact = adds[add]
            if offer < cost[fact]:
                cost[fact] = offer
                if self.sums_needs:
                    self.achiever[fact] = rule
                self.queue.push(offer, fact)
