"""The landmarks of a relaxed task: facts that hold at some point of every plan (Zhu and Givan, 2003)."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from srch.analysis.strips.task import GOAL, RelaxedTask


class Landmark(NamedTuple):
    fact: int
    before: list[int]  # landmarks that hold just before it first does
    cost: int  # the least of a step that adds it


def landmarks(task: RelaxedTask, starts: Iterable[int], check: Callable[[], None]) -> list[Landmark]:
    """Those of GOAL, itself included. `starts` are the facts that may hold at first."""
    labels = _labels(task, starts, check)
    # A rule cannot be the first to add a fact if it needs that fact to have held.
    shared: dict[int, set[int]] = {}
    costs = dict.fromkeys(_bits(labels.get(GOAL, 0)), -1)
    for action, needs, adds in task.rules:
        for fact in adds:
            if fact in costs:
                cost = task.actions[action].cost
                costs[fact] = cost if costs[fact] < 0 else min(cost, costs[fact])
                if not any(labels.get(need, -1) >> fact & 1 for need in needs):
                    shared[fact] = shared[fact].intersection(needs) if fact in shared else set(needs)
    check()
    return [
        Landmark(fact, sorted(costs.keys() & shared.get(fact, ())), max(0, cost))
        for fact, cost in costs.items()
    ]


def _labels(task: RelaxedTask, starts: Iterable[int], check: Callable[[], None]) -> dict[int, int]:
    """For each fact that can be reached, the facts that every way to it passes, as the bits of a number.

    A rule passes the labels of all its needs, and a fact keeps what all of its rules have in common.
    """
    users: list[list[int]] = [[] for _ in range(task.facts)]
    for at, rule in enumerate(task.rules):
        for fact in rule.needs:
            users[fact].append(at)
    labels = {fact: 1 << fact for fact in starts}
    waiting = [len(rule.needs) for rule in task.rules]
    is_queued = bytearray(len(task.rules))
    queue = deque[int]()

    def changed(fact: int, is_new: bool) -> None:
        check()
        for at in users[fact]:
            waiting[at] -= is_new
            if not waiting[at] and not is_queued[at]:
                is_queued[at] = True
                queue.append(at)

    for fact in labels:
        changed(fact, True)
    while queue:
        is_queued[at := queue.popleft()] = False
        _, needs, adds = task.rules[at]
        passed = 0
        for fact in needs:
            passed |= labels[fact]
        for fact in adds:
            old = labels.get(fact, -1)
            if (new := old & (passed | 1 << fact)) != old:
                labels[fact] = new
                changed(fact, old == -1)
    return labels


def _bits(number: int) -> Iterator[int]:
    return (at for at, digit in enumerate(reversed(f"{number:b}")) if digit == "1")
