"""Relaxed reachability: the facts, actions and effects that could occur if nothing were ever deleted."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from srch.pddl.datalog import Database, HornRule, Places, Row, RuleAtom
from srch.pddl.hierarchy import OBJECT, Parameter, Type
from srch.pddl.task import EQUALS, ActionSchema, Charge, Formula, Junction, LiftedTask, Literal, names_of
from srch.problem.picking import picker

_MOST_ALTERNATIVES = 32  # rules for one condition; further disjunctions are taken to hold


class Clause(NamedTuple):
    """Effects of one action that happen together, for the same values of the same parameters."""

    relation: Hashable  # of the action's arguments in `places`, followed by the values of `parameters`
    parameters: tuple[Parameter, ...]
    conditions: tuple[Formula, ...]
    changes: list[Literal | Charge]
    places: Places  # of the action's parameters that it reads

    @property
    def is_plain(self) -> bool:
        return not self.parameters and not self.conditions


def _clauses(number: int, action: ActionSchema) -> list[Clause]:
    """Effects are grouped by their `when` and the places that they read. A bare `forall` has one for each."""
    groups: dict[object, Clause] = {}
    for at, (parameters, conditions, change) in enumerate(action.effects):
        places = action.places([change, *conditions])
        key = (id(parameters), id(conditions), places) if conditions or not parameters else at
        if key not in groups:
            groups[key] = Clause(("effect", number, at), parameters, conditions, [], places)
        groups[key].changes.append(change)
    return list(groups.values())


class Reachable:
    def __init__(self, task: LiftedTask, check: Callable[[], None]) -> None:
        self._task = task
        self.clauses = [_clauses(*each) for each in enumerate(task.actions)]
        database = Database(check)
        self._relations = database.relations
        self._relations[EQUALS].add([(name, name) for name in task.objects])
        for predicate, objects in task.initial:
            self._relations[predicate].rows[objects] = None
        self._fits: dict[tuple[str, int, Type], bool] = {}
        self._derived: list[
            str
        ] = []  # the derived predicates that some rule reads; it grows as they are added
        rules: list[HornRule] = []
        for number in range(len(task.actions)):
            check()
            rules += self._rules(number)
        for predicate in self._derived:
            for parameters, conditions, _ in task.axioms[predicate]:
                head = RuleAtom(predicate, names_of(parameters))
                rules += [HornRule([head], self._typed(body, parameters)) for body in self._all(conditions)]
        database.saturate(rules)

    def facts(self, predicate: str) -> dict[Row, None]:
        return self._relations[predicate].rows

    def arguments(self, action: int) -> dict[Row, None]:
        return self._relations[action].rows

    def instances(self, clause: Clause) -> dict[Row, list[Row]]:
        """For a clause that is not plain, by the arguments that it reads: those and then its own."""
        return self._relations[clause.relation].index(tuple(range(len(clause.places))))

    def _rules(self, number: int) -> Iterator[HornRule]:
        action = self._task.actions[number]
        names = names_of(action.parameters)
        heads = [RuleAtom(number, names)]
        for clause in self.clauses[number]:
            facts = [each for each in clause.changes if isinstance(each, Literal)]
            added = [RuleAtom(each.predicate, each.terms) for each in facts if each.positive]
            if clause.is_plain:
                heads += added
                continue
            applies = RuleAtom(("action", number, clause.places), picker(clause.places)(names))
            heads.append(applies)
            fires = RuleAtom(clause.relation, applies.terms + names_of(clause.parameters))
            is_one_delete = len(clause.changes) == 1 and facts and not added
            needs = [applies, RuleAtom(facts[0].predicate, facts[0].terms)] if is_one_delete else [applies]
            for body in self._all(clause.conditions):
                yield HornRule([fires, *added], self._typed(needs + body, clause.parameters))
        for body in self._all(action.preconditions):
            yield HornRule(list(dict.fromkeys(heads)), self._typed(body, action.parameters))

    def _typed(self, body: list[RuleAtom], parameters: Sequence[Parameter]) -> list[RuleAtom]:
        """A body, with a test of the type of each parameter that it does not already hold to that type."""
        tests = []
        for name, kind in parameters:
            uses = [each for each in body if each.positive and name in each.terms]
            if not any(self._holds_only(each.relation, each.terms.index(name), kind) for each in uses):
                if kind not in self._relations:
                    self._relations[kind].add([(each,) for each in self._task.members(kind)])
                tests.append(RuleAtom(kind, (name,)))
        return body + tests

    def _holds_only(self, predicate: Hashable, place: int, kind: Type) -> bool:
        """Whether every fact that a predicate can have has an object of some type in a place."""
        if not isinstance(predicate, str) or predicate in self._task.axioms:
            return kind == (OBJECT,)
        if (key := (predicate, place, kind)) not in self._fits:
            objects = {row[place] for row in self._relations[predicate].rows}
            for source in self._sources[predicate, place]:
                objects.update([source] if isinstance(source, str) else self._task.members(source))
            self._fits[key] = objects.issubset(self._task.members(kind))
        return self._fits[key]

    @cached_property
    def _sources(self) -> dict[tuple[str, int], set[str | Type]]:
        """The objects, and the types of the variables, that effects put in each place of each predicate."""
        sources: dict[tuple[str, int], set[str | Type]] = defaultdict(set)
        for action in self._task.actions:
            for parameters, _, change in action.effects:
                if isinstance(change, Literal) and change.positive:
                    types = dict(action.parameters + parameters)
                    for place, term in enumerate(change.terms):
                        sources[change.predicate, place].add(types.get(term, term))
        return sources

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
            predicate, terms, positive, _ = formula
            if not positive and not self._task.is_static(predicate):
                return [[]]
            if predicate in self._task.axioms and predicate not in self._derived:
                self._derived.append(predicate)
            return [[RuleAtom(predicate, terms, positive)]]
        if isinstance(formula, Junction):
            if formula.every:
                return self._all(formula.parts)
            options = [option for part in formula.parts for option in self._alternatives(part)]
            return [[]] if [] in options else options
        if formula.every:
            return [[]]
        return [self._typed(body, formula.parameters) for body in self._alternatives(formula.body)]
