"""Ground conditions: formulas with their variables bound, over numbered facts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from srch.pddl.datalog import Relation
from srch.pddl.hierarchy import Parameter
from srch.pddl.task import EQUALS, Atom, Binding, Formula, Junction, LiftedTask, Literal, bound, names_of
from srch.system.paths import threshold

_MOST_TRIED = 4  # objects of a quantifier's type; of more, only those that the facts allow are tried


class Joined(NamedTuple):
    every: bool
    parts: tuple[Test, ...]


Test = int | Joined  # fact n holds; ~n, it does not
TRUE = Joined(True, ())
FALSE = Joined(False, ())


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
    if isinstance(test, int):
        return ~test
    return joined(not test.every, map(negated, test.parts)) if test.parts else FALSE if test.every else TRUE


def required(test: Test) -> list[int]:
    """The literals that plainly hold where a test does."""
    if isinstance(test, int):
        return [test]
    return [part for part in test.parts if isinstance(part, int)] if test.every else []


class Valuation:
    """What conditions mean, given what is known of each fact that can change: a number, TRUE or absent.

    A derived fact gets a further number when it is first read.
    """

    def __init__(self, task: LiftedTask, facts: dict[Atom, Test], check: Callable[[], None]) -> None:
        self.task = task
        self.check = check
        static = [atom for atom in task.initial if atom[0] not in task.fluents]
        static += [(EQUALS, (name, name)) for name in task.objects]
        self._known: dict[Atom, Test] = {**dict.fromkeys(static, TRUE), **facts}
        self.derived: dict[int, Atom] = {}

    def test(self, formula: Formula, binding: Binding) -> Test:
        if isinstance(formula, Literal):
            predicate, terms, positive, _ = formula
            atom = predicate, tuple(map(binding.get, terms, terms))
            test = self._known.get(atom, FALSE)
            if test is FALSE and predicate in self.task.axioms:
                test = self._known[atom] = len(self._known)
                self.derived[test] = atom
            return test if positive else negated(test)
        if isinstance(formula, Junction):
            return joined(formula.every, (self.test(part, binding) for part in formula.parts))
        bindings = self.bindings(formula.parameters, binding, formula.body, not formula.every)
        return joined(formula.every, (self.test(formula.body, inner) for inner in bindings))

    def all_hold(self, formulas: Sequence[Formula], binding: Binding) -> Test:
        if len(formulas) == 1:
            return self.test(formulas[0], binding)
        return joined(True, (self.test(formula, binding) for formula in formulas))

    def definition(self, fact: int) -> Test:
        """The condition under which an axiom derives a fact."""
        predicate, objects = self.derived[fact]
        types = [self.task.objects[name] for name in objects]
        bodies = (
            self.all_hold(conditions, dict(zip(names_of(parameters), objects, strict=True)))
            for parameters, conditions, _ in self.task.axioms[predicate]
            if not any(own.isdisjoint(each.type) for own, each in zip(types, parameters, strict=True))
        )
        return joined(False, bodies)

    def bindings(
        self, parameters: Sequence[Parameter], outer: Binding, body: Formula | None = None, truth: bool = True
    ) -> Iterator[Binding]:
        """Each choice of objects, but for some of those under which `body` cannot have the value `truth`."""
        choices = [(0, outer)]
        while choices:
            self.check()
            done, binding = choices.pop()
            if done == len(parameters):
                yield binding
                continue
            name, kind = parameters[done]
            objects = self.task.members(kind)
            if body and len(objects) > self._most_tried:
                allowed = self._allowed(name, body, truth, binding)
                objects = objects if allowed is None else list(filter(allowed.__contains__, objects))
            choices += [(done + 1, {**binding, name: each}) for each in reversed(objects)]

    @cached_property
    def _most_tried(self) -> int:
        return threshold(_MOST_TRIED, large=0)

    def _allowed(self, variable: str, formula: Formula, truth: bool, binding: Binding) -> set[str] | None:
        """The only objects that a variable can be where a formula has the value `truth`; None, if any can."""
        if isinstance(formula, Literal):
            predicate, terms, positive, _ = formula
            if positive != truth or variable not in terms or predicate in self.task.axioms:
                return None
            terms = bound(terms, binding)
            places = tuple([at for at, term in enumerate(terms) if not term.startswith("?")])
            rows = self._relations[predicate].index(places).get(tuple([terms[at] for at in places]), ())
            place = terms.index(variable)
            return {row[place] for row in rows}
        needs_all = formula.every == truth
        if not isinstance(formula, Junction):  # "for all" of no objects holds, whatever its body is
            return None if needs_all else self._allowed(variable, formula.body, truth, binding)
        options = [self._allowed(variable, part, truth, binding) for part in formula.parts]
        limits = [objects for objects in options if objects is not None]
        if needs_all:
            return set.intersection(*limits) if limits else None
        return set[str]().union(*limits) if len(limits) == len(options) else None

    @cached_property
    def _relations(self) -> dict[str, Relation]:
        relations: dict[str, Relation] = defaultdict(Relation)
        for predicate, objects in self._known:
            relations[predicate].rows[objects] = None
        return relations
