"""The landmarks of a relaxed task: facts that hold at some point of every plan (Zhu and Givan, 2003)."""

from collections.abc import Sequence
from typing import NamedTuple

from srch.analysis.lists import Closure, Lists, Pass
from srch.analysis.strips.task import GOAL, RelaxedTask
from srch.native import I32, I64, U8, inline, wrap, zeros
from srch.native.arrays import filled
from srch.system.budget import Budget

_NO_BIT = -1


class Landmark(NamedTuple):
    fact: int
    before: list[int]  # landmarks that hold just before it first does
    cost: int  # the least of a step that adds it


def landmarks(task: RelaxedTask, starts: Sequence[int], budget: Budget) -> list[Landmark]:
    """Those of GOAL, itself included. `starts` are the facts that may hold at first."""
    action, needs, adds = task.rules
    users, achievers = needs.inverted(task.facts, budget), adds.inverted(task.facts, budget)
    candidates = _relaxed_plan(needs, Closure(users, adds, needs.lengths(), starts, budget))
    labels = _Labels(task, users, starts, candidates, budget)
    found = {fact for fact in candidates if labels.has(GOAL, fact)}

    def landmark(fact: int) -> Landmark:
        budget.check()
        shared = None  # the landmarks that all its first achievers need
        for own in map(needs.row, achievers.of(fact)):
            if shared and shared.issubset(own):
                continue
            # A rule cannot be the first to add a fact if it needs that fact to have held.
            if not any(labels.has(each, fact) for each in own):
                shared = (shared or found).intersection(own)
                if not shared:
                    break
        costs = map(task.actions.cost.__getitem__, map(action.__getitem__, achievers.row(fact)))
        return Landmark(fact, sorted(shared or ()), min(costs, default=0))

    return list(map(landmark, sorted(found)))


def _relaxed_plan(needs: Lists, reachable: Closure) -> list[int]:
    """The facts that one way to the goal passes. No other can be a landmark."""
    passed = {GOAL}.intersection(reachable.reached)
    for fact in reversed(reachable.reached):
        if fact in passed and reachable.giver[fact] < needs.count:
            passed.update(needs.of(reachable.giver[fact]))
    return sorted(passed)


class _Labels(Pass):
    """For each fact, a bitmap of the candidates that every way to it passes.

    A rule passes the labels of all its needs, and a fact keeps what all of its rules have in common. Each
    visit takes a rule from a circular queue, which it joins whenever the label of one of its needs changes.
    """

    def __init__(
        self, task: RelaxedTask, users: Lists, starts: Sequence[int], candidates: list[int], budget: Budget
    ) -> None:
        self.words = (len(candidates) >> 6) + 1
        super().__init__(task.size * self.words, budget)
        budget.reserve(8 * self.words * task.facts)
        (_, self.needs, self.adds), self.users = task.rules, users
        self.bit = filled(I32, [_NO_BIT] * task.facts)
        for at, fact in enumerate(candidates):
            self.bit[fact] = at
        self.labels, self.passed = zeros(I64, self.words * task.facts), zeros(I64, self.words)
        self.is_reached, self.waiting = zeros(U8, task.facts), filled(I32, self.needs.lengths())
        self.starts, self.start_count, self.rules = filled(I32, starts), len(starts), self.needs.count
        self.queue, self.is_queued = zeros(I32, self.rules), zeros(U8, self.rules)
        self.run(len(starts))

    def has(self, fact: int, candidate: int) -> int:
        return self.labels[fact * self.words + (self.bit[candidate] >> 6)] >> (self.bit[candidate] & 63) & 1

    @inline
    def visit(self, at: int) -> None:
        if at < self.start_count:
            self.reach(self.starts[at])
            return
        rule = self.queue[at % self.rules]
        self.is_queued[rule] = 0
        for word in range(self.words):
            passed = 0
            for fact in self.needs.of(rule):
                passed |= self.labels[fact * self.words + word]
            self.passed[word] = passed
        for fact in self.adds.of(rule):
            self.reach(fact)

    def reach(self, fact: int) -> None:
        """Enter a way to a fact, which has `passed` some candidates."""
        is_new = has_changed = 1 - self.is_reached[fact]
        self.is_reached[fact] = 1
        bit = self.bit[fact]
        for word in range(self.words):
            old = -1 if is_new else self.labels[fact * self.words + word]
            new = old & (self.passed[word] | (wrap(1 << (bit & 63)) if bit >> 6 == word else 0))
            self.labels[fact * self.words + word] = new
            has_changed |= new != old
        if has_changed:
            for rule in self.users.of(fact):
                self.waiting[rule] -= is_new
                if not self.waiting[rule] and not self.is_queued[rule]:
                    self.is_queued[rule] = 1
                    self.queue[self.end % self.rules] = rule
                    self.end += 1
