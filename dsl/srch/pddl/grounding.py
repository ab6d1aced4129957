"""The reachable actions of a task, over numbered facts. Static facts are gone."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from srch.errors import ModelError, Span
from srch.pddl.hierarchy import Parameter
from srch.pddl.reachability import Reachable, is_plain
from srch.pddl.task import (
    EQUALS,
    ActionSchema,
    Atom,
    Binding,
    Charge,
    Formula,
    Junction,
    LiftedEffect,
    LiftedTask,
    Literal,
    atom_text,
    bound,
    names_of,
)


class Joined(NamedTuple):
    every: bool
    parts: tuple[Test, ...]


Test = int | Joined  # fact n holds; ~n, it does not
TRUE = Joined(True, ())
FALSE = Joined(False, ())


class Change(NamedTuple):
    when: Test
    fact: int
    adds: bool
    span: Span


class GroundStep(NamedTuple):
    action: ActionSchema
    arguments: tuple[str, ...]
    preconditions: list[tuple[Test, Span]]
    changes: list[Change]
    charges: list[tuple[Test, Decimal]]


def joined(every: bool, tests: Iterable[Test]) -> Test:
    parts: list[Test] = []
    for test in tests:
        if isinstance(test, int) or (test.every != every and test.parts):
            parts.append(test)
        elif test.every == every:
            parts += test.parts
        else:
            return FALSE if every else TRUE
    return parts[0] if len(parts) == 1 else Joined(every, tuple(parts)) if parts else TRUE if every else FALSE


def negated(test: Test) -> Test:
    return ~test if isinstance(test, int) else joined(not test.every, map(negated, test.parts))


def required(test: Test) -> list[int]:
    """The literals that plainly hold where a test does."""
    if isinstance(test, int):
        return [test]
    return [part for part in test.parts if isinstance(part, int)] if test.every else []


class Valuation:
    """What conditions mean, given what is known of each fact that can change: a number, TRUE or absent."""

    def __init__(self, task: LiftedTask, facts: dict[Atom, Test], check: Callable[[], None]) -> None:
        self.task = task
        self.check = check
        static = [atom for atom in task.initial if atom[0] not in task.fluents]
        static += [(EQUALS, (name, name)) for name in task.objects]
        self.known: dict[Atom, Test] = {**dict.fromkeys(static, TRUE), **facts}

    def test(self, formula: Formula, binding: Binding) -> Test:
        if isinstance(formula, Literal):
            predicate, terms, positive, _ = formula
            test = self.known.get((predicate, tuple(map(binding.get, terms, terms))), FALSE)
            return test if positive else negated(test)
        if isinstance(formula, Junction):
            return joined(formula.every, (self.test(part, binding) for part in formula.parts))
        bindings = self.bindings(formula.parameters, binding)
        return joined(formula.every, (self.test(formula.body, inner) for inner in bindings))

    def all_hold(self, formulas: Iterable[Formula], binding: Binding) -> Test:
        return joined(True, (self.test(formula, binding) for formula in formulas))

    def bindings(self, parameters: tuple[Parameter, ...], outer: Binding) -> Iterator[Binding]:
        names = names_of(parameters)
        for objects in product(*(self.task.members(kind) for _, kind in parameters)):
            self.check()
            yield {**outer, **dict(zip(names, objects, strict=True))}


class Grounding:
    def __init__(self, task: LiftedTask, check: Callable[[], None]) -> None:
        self.task = task
        self._reachable = reachable = Reachable(task, check)
        rank = {name: at for at, name in enumerate(task.objects)}

        def in_order(rows: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
            return sorted(rows, key=lambda row: tuple(map(rank.__getitem__, row)))

        fluents = [name for name in task.predicates if name in task.fluents]
        self.facts = [(name, row) for name in fluents for row in in_order(reachable.facts(name))]
        self._numbers = {atom: at for at, atom in enumerate(self.facts)}
        self._valuation = Valuation(task, dict(self._numbers), check)
        self.initial = {self._numbers[atom] for atom in task.initial if atom in self._numbers}
        self.goals = [(self._valuation.test(goal, {}), goal.span) for goal in task.goals]
        self.steps: list[GroundStep] = []
        for number, action in enumerate(task.actions):
            names = names_of(action.parameters)
            for arguments in in_order(reachable.arguments(number)):
                check()
                if step := self._step(number, arguments, dict(zip(names, arguments, strict=True))):
                    self.steps.append(step)

    def _step(self, number: int, arguments: tuple[str, ...], binding: Binding) -> GroundStep | None:
        action, valuation = self.task.actions[number], self._valuation
        step = GroundStep(action, arguments, [], [], [])
        for formula in action.preconditions:
            if (test := valuation.test(formula, binding)) is FALSE:
                return None
            if test is not TRUE:
                step.preconditions.append((test, formula.span))
        for at, effect in enumerate(action.effects):
            if is_plain(effect):
                self._add(step, effect, TRUE, binding)
                continue
            names = names_of(action.parameters + effect.parameters)
            for row in self._reachable.instances(number, at).get(arguments, ()):
                inner = dict(zip(names, row, strict=True))
                if (when := valuation.all_hold(effect.conditions, inner)) is not FALSE:
                    self._add(step, effect, when, inner)
        return step

    def _add(self, step: GroundStep, effect: LiftedEffect, when: Test, binding: Binding) -> None:
        change = effect.change
        if not isinstance(change, Charge):
            fact = self._numbers.get((change.predicate, bound(change.terms, binding)))
            if fact is not None:
                step.changes.append(Change(when, fact, change.positive, change.span))
        elif (amount := self.task.amount(change.amount, binding)) is None:
            step.preconditions.append((negated(when), change.span))  # a step with no cost cannot be taken
        elif amount < 0:
            cause = f"This gives `{atom_text((step.action.name, step.arguments))}` the cost {amount}."
            raise ModelError(cause, "A cost is never negative.", change.span)
        else:
            step.charges.append((when, amount))
