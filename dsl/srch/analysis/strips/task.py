"""A relaxed task: facts that, once reached, hold for ever, and rules that reach more of them."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import compress, count, repeat
from typing import NamedTuple

from srch.analysis.lists import Closure, Lists
from srch.problem.expr import Var
from srch.system.budget import Budget

ALWAYS = 0  # the fact that holds in every state
GOAL = 1
AXIOM = 0  # the free action of the rules that only derive a condition


class Actions(NamedTuple):
    """An action is an operator, in the states where some variables have the values of its case.

    The cases of one operator never overlap.
    """

    operator: list[int]
    case: list[tuple[tuple[Var, int], ...]]
    cost: list[int]


class Rules(NamedTuple):
    """An action has one rule for each condition of its effects, and they share its cost."""

    action: list[int]  # ascending, once the task is pruned
    needs: Lists  # at least one fact
    adds: Lists


class RelaxedTask(NamedTuple):
    """Every plan from a reachable state is a relaxed plan too, at no greater cost."""

    facts: int
    values: dict[Var, dict[int, int]]  # the fact that a variable has a value
    actions: Actions
    rules: Rules

    @property
    def size(self) -> int:
        return self.facts + self.rules.needs.size + self.rules.adds.size

    @property
    def goals(self) -> list[int]:
        """The facts that the goal needs."""
        return [fact for needs, derived in self._axioms() if derived == GOAL for fact in needs]

    def _axioms(self) -> list[tuple[list[int], int]]:
        action, needs, adds = self.rules
        return [
            ([fact for fact in needs.of(rule) if fact != ALWAYS], adds.row(rule)[0])
            for rule in range(bisect_right(action, AXIOM))
        ]

    def axioms_behind(self, facts: Iterable[int]) -> list[tuple[list[int], int]]:
        """What each free rule that helps to derive some facts needs and adds, in the order of deriving."""
        wanted, axioms = set(facts), []
        for needs, derived in reversed(self._axioms()):
            if derived in wanted:
                wanted.update(needs)
                axioms.append((needs, derived))
        return axioms[::-1]

    def starts(self, first: Sequence[int | None]) -> list[int]:
        """The facts that may hold in an initial state, given each variable's first value."""
        return [ALWAYS] + [
            fact
            for var, facts in self.values.items()
            for value, fact in facts.items()
            if first[var.index] in (None, value)
        ]


def pruned(task: RelaxedTask, first: Sequence[int | None], budget: Budget) -> RelaxedTask:
    """Only what the first values can reach and the goal can need."""
    _, needs, adds = task.rules
    forwards = Closure(needs.inverted(task.facts, budget), adds, needs.lengths(), task.starts(first), budget)
    facts = {GOAL, *forwards.reached}
    for var, own in task.values.items():  # a variable that can only keep its one first value is no condition
        if first[var.index] is not None and len(facts.intersection(own.values())) == 1:
            facts.difference_update(own.values())
    task = _restricted(task, facts, forwards.has_fired, budget)
    _, needs, adds = task.rules
    backwards = Closure(adds.inverted(task.facts, budget), needs, repeat(1, adds.count), [GOAL], budget)
    task = _restricted(task, {ALWAYS, *backwards.reached}, backwards.has_fired, budget)
    used = dict(zip(dict.fromkeys([AXIOM, *task.rules.action]), count()))
    return task._replace(
        actions=Actions._make([*map(column.__getitem__, used)] for column in task.actions),
        rules=task.rules._replace(action=[*map(used.__getitem__, task.rules.action)]),
    )


def _restricted(task: RelaxedTask, facts: set[int], is_kept: Iterable[int], budget: Budget) -> RelaxedTask:
    """With only some facts, which are numbered anew, and some rules. No rule adds what it needs.

    The rules take the order of the operators, which then decides the ties of heuristics.
    """
    number = {fact: at for at, fact in enumerate(sorted(facts))}
    new = [[number[fact]] if fact in number else [] for fact in range(task.facts)]
    action, needs, adds = task.rules
    operators = list(map(task.actions.operator.__getitem__, action))
    rows = sorted(compress(range(len(action)), is_kept), key=operators.__getitem__)
    needs = needs.replaced(new, budget, rows, otherwise=ALWAYS)
    rules = Rules([*map(action.__getitem__, rows)], needs, adds.replaced(new, budget, rows, without=needs))
    values = {
        var: kept
        for var, own in task.values.items()
        if (kept := {value: number[fact] for value, fact in own.items() if fact in number})
    }
    return RelaxedTask(len(number), values, task.actions, rules)
