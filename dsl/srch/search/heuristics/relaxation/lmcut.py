"""LM-cut (Helmert and Domshlak, 2009).

A landmark is a set of actions of which every relaxed plan has one. Each is worth the least price left among
its actions, which all then get cheaper by as much, so the worths add up without overestimating.
"""

from srch.analysis.lists import Lists
from srch.analysis.strips.task import GOAL
from srch.native import I32, I64, Array, inline, zeros
from srch.problem.problem import DEAD_END
from srch.search.heuristics.derivation import Derivation
from srch.search.heuristics.relaxation.exploration import UNREACHED
from srch.search.heuristics.relaxation.hmax import HMax

_EXPLORATIONS = 2  # an evaluation takes one, and its cuts about as much again
_MOST_WORK = 1 << 27  # cuts in one evaluation times the task's size, so that limits are heard

# A fact's mark is the cut's stamp plus one of these.
_ZONE = 0  # free rules lead from it to the goal
_BEFORE = 1  # it can be reached without entering the zone
_BEYOND = 2
_MARKS = 3


class LandmarkCut(HMax):
    def __init__(self, derivation: Derivation) -> None:
        super().__init__(derivation)
        task, budget = derivation.task, derivation.budget
        self.work *= _EXPLORATIONS
        self.achievers = self.adds.inverted(self.facts, budget)
        self.rules_of = Lists(list(zip(task.rules.action))).inverted(self.actions, budget)
        self.most_cuts = max(1, _MOST_WORK // self.size)
        self.left = zeros(I64, self.actions)  # what is left of each price
        self.cut = zeros(I32, self.actions)
        self.cut_size = 0
        self.stamp = 0
        self.in_cut = zeros(I64, self.actions)  # the stamp of the last cut that had each action
        self.mark = zeros(I64, self.facts)
        self.pending = zeros(I32, self.facts)
        self.entering = zeros(I32, len(self.adds.items))  # rules that add a fact of the zone

    def estimate(self, states: Array, at: int) -> int:
        self.restore_prices()
        return self.add_landmarks(states, at)

    @inline
    def restore_prices(self) -> None:
        left = self.left
        price = self.price
        for action in range(self.actions):
            left[action] = price[action]

    def add_landmarks(self, states: Array, at: int) -> int:
        """The worth of the landmarks that the prices left can pay for, or DEAD_END."""
        h_max = self.explore(states, at, self.left, 0)
        if h_max == UNREACHED:
            return DEAD_END
        total = 0
        for _ in range(self.most_cuts):
            if not self.cost[GOAL]:
                break
            worth = self.find_cut()
            total += worth
            self.note_landmark(worth)
            self.cheapen_cut(worth)
        return max(total, h_max)  # rules that share a price can leave the total below h-max

    @inline
    def note_landmark(self, worth: int) -> None:
        """Called for each landmark, while it is in `cut`."""

    def find_cut(self) -> int:
        """List the actions that enter the goal zone from before it; return the least price left."""
        self.stamp += _MARKS
        stamp = self.stamp
        worth = UNREACHED
        size = 0
        for at in range(self.mark_zone()):
            rule = self.entering[at]
            action = self.action[rule]
            if self.in_cut[action] != stamp and self.is_before(self.supporter[rule]):
                self.in_cut[action] = stamp
                self.cut[size] = action
                size += 1
                worth = min(worth, self.left[action])
        self.cut_size = size
        return worth

    @inline
    def mark_zone(self) -> int:
        """Return how many rules are `entering` it at a price."""
        mark = self.mark
        pending = self.pending
        zone = self.stamp + _ZONE
        mark[GOAL] = zone
        pending[0] = GOAL
        size = 1
        entering = 0
        while size:
            size -= 1
            fact = pending[size]
            for at in range(self.achievers.starts[fact], self.achievers.starts[fact + 1]):
                rule = self.achievers.items[at]
                if self.waiting[rule] or mark[self.supporter[rule]] == zone:
                    continue
                if self.left[self.action[rule]]:
                    self.entering[entering] = rule
                    entering += 1
                else:
                    mark[self.supporter[rule]] = zone
                    pending[size] = self.supporter[rule]
                    size += 1
        return entering

    @inline
    def is_before(self, fact: int) -> int:
        """No fact of the zone is cheaper than the goal, so the way to a cheaper one avoids it."""
        if self.cost[fact] < self.cost[GOAL]:
            return 1
        if self.mark[fact] < self.stamp:
            self.trace_back(fact)
        return self.mark[fact] == self.stamp + _BEFORE

    def trace_back(self, start: int) -> None:
        """Mark a fact as before or beyond the zone. It saves a forward search of the whole task."""
        mark = self.mark
        pending = self.pending
        stamp = self.stamp
        mark[start] = stamp + _BEYOND
        pending[0] = start
        size = 1
        done = 0
        while done < size:
            fact = pending[done]
            done += 1
            for at in range(self.achievers.starts[fact], self.achievers.starts[fact + 1]):
                rule = self.achievers.items[at]
                if self.waiting[rule]:
                    continue
                source = self.supporter[rule]
                if self.cost[source] < self.cost[GOAL] or mark[source] == stamp + _BEFORE:
                    for undecided in range(size):
                        mark[pending[undecided]] = 0
                    mark[start] = mark[fact] = stamp + _BEFORE
                    return
                if mark[source] < stamp:
                    mark[source] = stamp + _BEYOND
                    pending[size] = source
                    size += 1

    def cheapen_cut(self, worth: int) -> None:
        """Lower the prices of the cut, and then only those costs that depend on them."""
        queue = self.queue
        left = self.left
        supporter = self.supporter
        starts = self.users.starts
        users = self.users.items
        queue.clear()
        for at in range(self.cut_size):
            action = self.cut[at]
            left[action] -= worth
            for rule in range(self.rules_of.starts[action], self.rules_of.starts[action + 1]):
                if not self.waiting[rule]:
                    self.fire(rule, left)
        while self.cost[GOAL] and (entry := queue.pop()):
            fact = queue.facts[entry]
            if queue.keys[entry] > self.cost[fact]:
                continue
            for use in range(starts[fact], starts[fact + 1]):
                rule = users[use]
                if supporter[rule] == fact and not self.waiting[rule] and self.choose_supporter(rule, fact):
                    self.fire(rule, left)

    @inline
    def choose_supporter(self, rule: int, best: int) -> int:
        """After the supporter `best` got cheaper. Return whether the rule did too."""
        level = self.cost[best]
        for need in range(self.needs.starts[rule], self.needs.starts[rule + 1]):
            fact = self.needs.items[need]
            if self.cost[fact] > level:
                best = fact
                level = self.cost[fact]
        self.supporter[rule] = best
        cheaper = level < self.level[rule]
        self.level[rule] = level
        return cheaper
