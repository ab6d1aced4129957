"""Relaxed reachability: the facts, actions and effects that could occur if nothing were ever deleted."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from srch.pddl.datalog import Database, HornRule, Row, RuleAtom
from srch.pddl.hierarchy import Parameter
from srch.pddl.task import EQUALS, Formula, Junction, LiftedEffect, LiftedTask, Literal, names_of

_MOST_ALTERNATIVES = 32  # rules for one condition; further disjunctions are taken to hold


class _Of(NamedTuple):
    """The relation of an action's arguments, or of those followed by the values of an effect's parameters."""

    action: int
    effect: int = -1


class Reachable:
    def __init__(self, task: LiftedTask, check: Callable[[], None]) -> None:
        self._task = task
        database = Database(check)
        self._relations = database.relations
        self._relations[EQUALS].add([(name, name) for name in task.objects])
        for predicate, objects in task.initial:
            self._relations[predicate].add([objects])
        database.saturate([rule for at in range(len(task.actions)) for rule in self._rules(at)])

    def facts(self, predicate: str) -> dict[Row, None]:
        return self._relations[predicate].rows

    def arguments(self, action: int) -> dict[Row, None]:
        return self._relations[_Of(action)].rows

    def instances(self, action: int, effect: int) -> dict[Row, list[Row]]:
        """For an effect that is not plain, by the action's arguments: those and then its own."""
        count = len(self._task.actions[action].parameters)
        return self._relations[_Of(action, effect)].index(tuple(range(count)))

    def _rules(self, number: int) -> Iterator[HornRule]:
        action = self._task.actions[number]
        applies = RuleAtom(_Of(number), names_of(action.parameters))
        heads = [applies]
        for at, effect in enumerate(action.effects):
            change = effect.change
            fact = [RuleAtom(change.predicate, change.terms)] if isinstance(change, Literal) else []
            added, deleted = (fact, []) if isinstance(change, Literal) and change.positive else ([], fact)
            if is_plain(effect):
                heads += added
                continue
            fires = RuleAtom(_Of(number, at), applies.terms + names_of(effect.parameters))
            for body in self._all(effect.conditions):
                yield HornRule([fires, *added], [applies, *deleted, *body, *self._typed(effect.parameters)])
        for body in self._all(action.preconditions):
            yield HornRule(heads, [*body, *self._typed(action.parameters)])

    def _typed(self, parameters: Sequence[Parameter]) -> list[RuleAtom]:
        for _, kind in parameters:
            if kind not in self._relations:
                self._relations[kind].add([(name,) for name in self._task.members(kind)])
        return [RuleAtom(kind, (name,)) for name, kind in parameters]

    def _all(self, formulas: Sequence[Formula]) -> list[list[RuleAtom]]:
        """Bodies of which one holds wherever all the formulas do."""
        bodies: list[list[RuleAtom]] = [[]]
        for formula in formulas:
            options = self._alternatives(formula)
            if len(options) == 1 or len(bodies) * len(options) <= _MOST_ALTERNATIVES:
                bodies = [body + option for body in bodies for option in options]
        return bodies

    def _alternatives(self, formula: Formula) -> list[list[RuleAtom]]:
        if isinstance(formula, Literal):
            decided = formula.positive or formula.predicate not in self._task.fluents
            return [[RuleAtom(formula.predicate, formula.terms, formula.positive)] if decided else []]
        if isinstance(formula, Junction):
            if formula.every:
                return self._all(formula.parts)
            options = [option for part in formula.parts for option in self._alternatives(part)]
            return [[]] if [] in options else options
        if formula.every:
            return [[]]
        return [body + self._typed(formula.parameters) for body in self._alternatives(formula.body)]


def is_plain(effect: LiftedEffect) -> bool:
    return not effect.parameters and not effect.conditions
