"""Ground steps to a Problem. A group of mutually exclusive facts becomes one variable."""

import heapq
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import groupby

from srch.errors import ModelError, Span
from srch.pddl.grounding import TRUE, Change, Grounding, GroundStep, Test, required
from srch.pddl.mutexes import MutexGroup, mutex_groups
from srch.pddl.task import Atom, LiftedTask, atom_text
from srch.problem import build
from srch.problem.domain import INT_MAX, Domain
from srch.problem.expr import Expr, Var
from srch.problem.problem import (
    Condition,
    Declaration,
    Effect,
    Operator,
    OperatorSchema,
    PlanningProblem,
    Requirement,
)
from srch.problem.values import Value

_NONE = 0  # the value of a variable when none of its facts holds; they count from 1
_MOST_DIGITS = 18


class GroundAction(Operator):
    __slots__ = ()

    @property
    def label(self) -> str:
        return atom_text((self.name, self.arguments))


class Encoding:
    def __init__(self, task: LiftedTask, check: Callable[[], None]) -> None:
        self.task = task
        grounding = Grounding(task, check)
        self._atoms, self._initial = grounding.facts, grounding.initial
        changing = {
            change.fact
            for step in grounding.steps
            for change in step.changes
            if change.adds != (change.fact in self._initial)
        }
        self._always = [self._atoms[fact] for fact in sorted(self._initial - changing)]
        self._groups = sorted(self._cover(mutex_groups(grounding, check), changing), key=lambda each: each[1])
        self._places = {
            fact: (index, value)
            for index, group in enumerate(self._groups)
            for value, fact in enumerate(group.facts, 1)
        }
        self._first = [_NONE] * len(self._groups)
        for index, value in map(self._places.__getitem__, self._initial & changing):
            self._first[index] = value
        self._variables = self._make_variables(grounding.steps)
        self._tests: dict[Test, Expr] = {}
        self._conditions: dict[tuple[Test, int], Condition] = {}
        self._effects: dict[tuple[int, int, Expr, int], Effect] = {}
        amounts = {amount for step in grounding.steps for _, amount in step.charges}
        self._digits = min(max(map(_decimals, amounts), default=0), _MOST_DIGITS)
        self.problem = self._problem(grounding, check)

    def facts(self, state: Sequence[int]) -> list[Atom]:
        """Those that hold in a state, apart from static ones."""
        held = (group.facts[value - 1] for group, value in zip(self._groups, state, strict=True) if value)
        return [self._atoms[fact] for fact in sorted(held)] + self._always

    def _show(self, state: Sequence[int]) -> list[Value]:
        rows = (list(atoms) for _, atoms in groupby(self.facts(state), lambda atom: atom[0]))
        # The spaces inside a fact are replaced while the text is wrapped, so that no fact is broken.
        texts = (" ".join(atom_text(atom).replace(" ", ";") for atom in row) for row in rows)
        wrapper = textwrap.TextWrapper(76, break_long_words=False, break_on_hyphens=False)
        return [wrapper.fill(text).replace(";", " ") for text in texts]

    # Variables

    def _cover(self, groups: list[MutexGroup], facts: set[int]) -> Iterator[MutexGroup]:
        """Cover the facts greedily, by the largest group first. Each one left over is a group of its own."""
        left, names = set(facts), Counter[str]()
        heap = [(-len(group.facts), at) for at, group in enumerate(groups)]
        heapq.heapify(heap)
        while heap:
            size, at = heapq.heappop(heap)
            name, own = groups[at].name, [fact for fact in groups[at].facts if fact in left]
            if len(own) == -size:
                left.difference_update(own)
                names[name] += 1
                yield MutexGroup(name if names[name] == 1 else f"{name} {names[name]}", own)
            elif len(own) > 1:
                heapq.heappush(heap, (-len(own), at))
        for fact in left:
            name = atom_text(self._atoms[fact])
            yield MutexGroup(f"{name} 0" if name in names else name, [fact])

    def _make_variables(self, steps: list[GroundStep]) -> list[Var]:
        """A variable has no value for "none" if it starts with a fact and every delete comes with an add."""
        emptied = {index for index, value in enumerate(self._first) if value == _NONE}
        for step in steps:
            for index, changes in self._by_variable(step).items():
                if not any(change.adds and change.when is TRUE for change in changes):
                    adding = [change.when for change in changes if change.adds]
                    if any(change.when not in adding for change in changes):
                        emptied.add(index)
        return [
            Var(index, name, Domain.between(0 if index in emptied else 1, len(facts)))
            for index, (name, facts) in enumerate(self._groups)
        ]

    def _by_variable(self, step: GroundStep) -> dict[int, list[Change]]:
        changes: dict[int, list[Change]] = {}
        for change in step.changes:
            if place := self._places.get(change.fact):
                changes.setdefault(place[0], []).append(change)
        return changes

    def _declaration(self, var: Var, group: MutexGroup) -> Declaration:
        span = self.task.predicates[self._atoms[group.facts[0]][0]].span
        if len(group.facts) == 1:
            return Declaration(var.name, span, None, (var,), bool)
        texts = ["none", *(atom_text(self._atoms[fact]) for fact in group.facts)]
        return Declaration(var.name, span, None, (var,), texts.__getitem__)

    # Operators

    def _expr(self, test: Test) -> Expr:
        expr = self._tests.get(test)
        if expr is None:
            if not isinstance(test, int):
                expr = (build.all_of if test.every else build.any_of)(map(self._expr, test.parts))
            elif test < 0:
                expr = build.negation(self._expr(~test))
            elif place := self._places.get(test):
                expr = build.between(self._variables[place[0]], place[1], place[1])
            else:
                expr = build.const(test in self._initial)
            self._tests[test] = expr
        return expr

    def _condition(self, test: Test, span: Span) -> Condition:
        key = test, span.start
        if key not in self._conditions:
            self._conditions[key] = Condition(self._expr(test), span)
        return self._conditions[key]

    def _effect(self, index: int, value: int, when: Expr, span: Span) -> Effect:
        key = index, value, when, span.start
        if key not in self._effects:
            self._effects[key] = Effect((self._variables[index],), build.ZERO, build.const(value), when, span)
        return self._effects[key]

    def _operator(self, step: GroundStep) -> Operator | None:
        held: dict[int, int] = {}  # by variable, the fact that the step needs
        conditions = []
        for test, span in step.preconditions:
            for fact in required(test):
                if (place := self._places.get(fact)) and held.setdefault(place[0], fact) != fact:
                    return None
            condition = self._condition(test, span)
            if condition.expr is build.FALSE:
                return None
            if condition.expr is not build.TRUE:
                conditions.append(condition)
        effects = [
            effect
            for index, changes in self._by_variable(step).items()
            for effect in self._writes(index, changes, held.get(index))
        ]
        name, span = step.action.name, step.action.span
        return GroundAction(
            name, step.arguments, span, tuple(conditions), (), tuple(effects), self._cost(step), ()
        )

    def _writes(self, index: int, changes: list[Change], held: int | None) -> Iterator[Effect]:
        """An add beats a delete. A delete empties the variable only if its fact is the one that holds."""
        added: list[Expr] = []
        values: set[int] = set()
        for when, fact, adds, span in changes:
            if adds and (happens := self._expr(when)) is not build.FALSE:
                # Two adds to one variable never both happen in a reachable state. The first wins in the
                # others, since the effects of an Operator may not conflict in any state.
                values.add(value := self._places[fact][1])
                alone = happens if len(values) == 1 else build.all_of([happens, *map(build.negation, added)])
                added.append(happens)
                if alone is not build.FALSE:
                    yield self._effect(index, value, alone, span)
        if build.TRUE in added or self._variables[index].lo != _NONE:
            return
        for when, fact, adds, span in changes:
            if not adds and held in (None, fact):
                is_sure = held == fact or len(self._groups[index].facts) == 1
                happens = self._expr(when)
                if added or not is_sure:
                    holds = build.TRUE if is_sure else self._expr(fact)
                    happens = build.all_of([happens, holds, *map(build.negation, added)])
                if happens is not build.FALSE:
                    yield self._effect(index, _NONE, happens, span)

    def _cost(self, step: GroundStep) -> Expr:
        if not self.task.has_metric:
            return build.ONE
        terms = [(amount.scaleb(self._digits), self._expr(when)) for when, amount in step.charges]
        cost = build.linear((int(units), when) for units, when in terms)
        if cost.hi > INT_MAX or any(units != int(units) for units, _ in terms):
            cause = f"The cost of `{atom_text((step.action.name, step.arguments))}` passes 64 bits."
            raise ModelError(cause, "Use smaller costs or fewer decimals.", step.action.span)
        return cost

    def _problem(self, grounding: Grounding, check: Callable[[], None]) -> PlanningProblem:
        operators = []
        for step in grounding.steps:
            check()
            if operator := self._operator(step):
                operators.append(operator)
        return PlanningProblem(
            variables=tuple(self._variables),
            declarations=tuple(map(self._declaration, self._variables, self._groups)),
            digits=self._digits,
            show=self._show,
            first=tuple(self._first),
            initially=Requirement(),
            constraints=Requirement(),
            operators=operators,
            goal=Requirement(tuple(Condition(self._expr(test), span) for test, span in grounding.goals)),
            estimates=(),
            schemas=tuple(OperatorSchema(action.name, action.span) for action in self.task.actions),
        )


def _decimals(amount: Decimal) -> int:
    return max(0, -int(amount.normalize().as_tuple().exponent))
