"""A relaxed task: facts that, once reached, hold for ever, and rules that reach more of them."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from srch.problem.expr import Var

ALWAYS = 0  # the fact that holds in every state
GOAL = 1
AXIOM = 0  # the free action of the rules that only derive a condition


class Action(NamedTuple):
    """An operator, in the states where some variables have the values `case`. Its cases never overlap."""

    operator: int
    case: tuple[tuple[Var, int], ...]
    cost: int


class Rule(NamedTuple):
    """An action has one rule for each condition of its effects. They share its cost."""

    action: int
    needs: tuple[int, ...]
    adds: tuple[int, ...]


class RelaxedTask(NamedTuple):
    """Every plan from a reachable state is a relaxed plan too, at no greater cost."""

    facts: int
    values: dict[Var, dict[int, int]]  # the fact that a variable has a value
    actions: list[Action]
    rules: list[Rule]

    @property
    def size(self) -> int:
        return self.facts + sum(len(rule.needs) + len(rule.adds) for rule in self.rules)

    @property
    def goals(self) -> list[int]:
        """The facts that the goal needs."""
        return [fact for rule in self.rules if GOAL in rule.adds for fact in rule.needs if fact != ALWAYS]

    def axioms_behind(self, facts: Iterable[int]) -> list[Rule]:
        """The free rules that help to derive some facts. Each comes after those that derive its needs."""
        wanted, axioms = set(facts), []
        for rule in reversed(self.rules):
            if rule.action == AXIOM and rule.adds[0] in wanted:
                wanted.update(rule.needs)
                axioms.append(rule)
        return axioms[::-1]

    def starts(self, first: Sequence[int | None]) -> list[int]:
        """The facts that may hold in an initial state, given each variable's first value."""
        return [ALWAYS] + [
            fact
            for var, facts in self.values.items()
            for value, fact in facts.items()
            if first[var.index] in (None, value)
        ]


def pruned(task: RelaxedTask, first: Sequence[int | None], check: Callable[[], None]) -> RelaxedTask:
    """Only what the first values can reach and the goal can need. Rules are sorted by action."""
    rules = _reachable(task.rules, task.starts(first), check)
    added = {fact for rule in rules for fact in rule.adds}
    # A variable that can only keep its one first value is no condition.
    fixed = {ALWAYS} | {
        facts[value]
        for var, facts in task.values.items()
        if (value := first[var.index]) is not None and added.intersection(facts.values()) <= {facts[value]}
    }
    rules = [
        rule
        if fixed.isdisjoint(rule.needs) and set(rule.needs).isdisjoint(rule.adds)
        else Rule(rule.action, _without(rule.needs, fixed) or (ALWAYS,), _without(rule.adds, rule.needs))
        for rule in rules
    ]
    check()
    return _renumbered(task, rules, _relevant(rules))


def _without(facts: Iterable[int], unwanted: Container[int]) -> tuple[int, ...]:
    return tuple([fact for fact in facts if fact not in unwanted])


def _reachable(rules: list[Rule], starts: list[int], check: Callable[[], None]) -> list[Rule]:
    users = defaultdict(list)
    for at, rule in enumerate(rules):
        for fact in rule.needs:
            users[fact].append(at)
    waiting = [len(rule.needs) for rule in rules]
    pending = list(starts)
    while pending:
        check()
        for at in users.pop(pending.pop(), ()):
            waiting[at] -= 1
            if not waiting[at]:
                pending += rules[at].adds
    return [rule for rule, missing in zip(rules, waiting, strict=True) if not missing]


def _relevant(rules: list[Rule]) -> set[int]:
    achievers = defaultdict(list)
    for rule in rules:
        for fact in rule.adds:
            achievers[fact].append(rule)
    relevant, pending = {ALWAYS, GOAL}, [GOAL]
    while pending:
        for rule in achievers.pop(pending.pop(), ()):
            if not relevant.issuperset(rule.needs):
                pending += _without(rule.needs, relevant)
                relevant.update(rule.needs)
    return relevant


def _renumbered(task: RelaxedTask, rules: list[Rule], kept: set[int]) -> RelaxedTask:
    number = {fact: at for at, fact in enumerate(sorted(kept))}
    actions = {AXIOM: AXIOM}
    useful = []
    for action, needs, adds in sorted(rules, key=attrgetter("action")):
        if wanted := tuple(filter(None, map(number.get, adds))):  # nothing adds ALWAYS, which is 0
            actions.setdefault(action, len(actions))
            useful.append(Rule(actions[action], tuple(map(number.__getitem__, needs)), wanted))
    values = {
        var: own
        for var, facts in task.values.items()
        if (own := {value: number[fact] for value, fact in facts.items() if fact in kept})
    }
    return RelaxedTask(len(number), values, [task.actions[action] for action in actions], useful)
