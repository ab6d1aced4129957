"""Ground steps to a Problem. A group of mutually exclusive facts becomes one variable."""

import heapq
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial, reduce
from itertools import compress, groupby, repeat
from operator import add, attrgetter
from typing import NamedTuple

from srch.errors import ModelError, Span
from srch.pddl.conditions import TRUE, Test, joined, required
from srch.pddl.datalog import Picker, Row
from srch.pddl.expressions import Expressions
from srch.pddl.grounding import Change, Grounding, Part, Piece, Steps, key_of
from srch.pddl.mutexes import MutexGroup, mutex_groups
from srch.pddl.task import Atom, LiftedTask, atom_text
from srch.problem import build
from srch.problem.declarations import Declaration
from srch.problem.domain import INT_MAX, Domain
from srch.problem.expr import Expr, Var
from srch.problem.problem import Condition, Effect, Operator, OperatorSchema, PlanningProblem, Requirement
from srch.problem.values import Value

_NONE = 0  # the value of a variable when none of its facts holds; they count from 1
_COST = -1  # stands for the cost, among the indexes of variables
_MOST_DIGITS = 18


class GroundAction(Operator):
    __slots__ = ()

    @property
    def label(self) -> str:
        return atom_text((self.name, self.arguments))


class _Bundle(NamedTuple):
    """Parts of an action that are encoded together, because they may speak of the same variable."""

    key: Picker
    pieces: list[
        tuple[Row, Piece, dict[int, list[Change]]]
    ]  # a step that has each, and its changes by variable


class _Encoded(NamedTuple):
    """One bundle's share of an operator."""

    conditions: tuple[Condition, ...]
    effects: tuple[Effect, ...]
    cost: Expr | None


class Encoding:
    def __init__(self, task: LiftedTask, check: Callable[[], None]) -> None:
        self.task = task
        self._check = check
        grounding = Grounding(task, check)
        self._atoms, self._initial = grounding.facts, grounding.initial
        changing = {
            change.fact
            for piece in grounding.pieces()
            for change in piece.changes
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
        bundles = [list(self._bundles(steps)) for steps in grounding.actions]
        self._variables = self._make_variables(bundle for own in bundles for bundle in own)
        self._exprs = Expressions(grounding.valuation, self._fact)
        self._conditions: dict[tuple[Test, int], Condition] = {}
        self._effects: dict[tuple[int, int, Expr, int], Effect] = {}
        amounts = {amount for piece in grounding.pieces() for _, amount in piece.charges}
        self._digits = min(max(map(_decimals, amounts), default=0), _MOST_DIGITS)
        operators: list[Operator] = []
        for steps, own in zip(grounding.actions, bundles, strict=True):
            operators += self._operators(steps, own)
        self.problem = self._problem(grounding, operators)

    def facts(self, state: Sequence[int]) -> list[Atom]:
        """Those that hold in a state, apart from static and derived ones."""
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

    def _make_variables(self, bundles: Iterable[_Bundle]) -> list[Var]:
        """A variable has no value for "none" if it starts with a fact and every delete comes with an add."""
        emptied = {index for index, value in enumerate(self._first) if value == _NONE}
        for bundle in bundles:
            self._check()
            for _, _, by_variable in bundle.pieces:
                for index, changes in by_variable.items():
                    if index not in emptied:
                        adding = [change.when for change in changes if change.adds]
                        if TRUE not in adding and any(change.when not in adding for change in changes):
                            emptied.add(index)
        return [
            Var(index, name, Domain.between(0 if index in emptied else 1, len(facts)))
            for index, (name, facts) in enumerate(self._groups)
        ]

    def _bundles(self, steps: Steps) -> Iterator[_Bundle]:
        """No two bundles share a variable, and only one has charges."""
        groups: list[tuple[set[int], list[Part]]] = []
        for part in steps.parts:
            touched = self._touched(part)
            met = [group for group in groups if not touched.isdisjoint(group[0])]
            groups = [group for group in groups if touched.isdisjoint(group[0])]
            earlier = [each for _, parts in met for each in parts]
            groups.append((touched.union(*(variables for variables, _ in met)), [*earlier, part]))
        for _, parts in groups:
            pieces = [(row, piece, self._by_variable(piece)) for row, piece in steps.combinations(parts)]
            yield _Bundle(key_of(parts), pieces)

    def _touched(self, part: Part) -> set[int]:
        """The variables of which a part may need or change a fact, and _COST if it has a charge."""
        self._check()
        pieces = part.pieces.values()
        facts = {change.fact for piece in pieces for change in piece.changes}
        facts.update(fact for piece in pieces for test, _ in piece.preconditions for fact in required(test))
        touched = {place[0] for place in map(self._places.get, facts) if place}
        return touched | {_COST} if any(piece.charges for piece in pieces) else touched

    def _by_variable(self, piece: Piece) -> dict[int, list[Change]]:
        self._check()
        changes: dict[int, list[Change]] = {}
        for change in piece.changes:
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

    def _fact(self, fact: int) -> Expr:
        if place := self._places.get(fact):
            return build.between(self._variables[place[0]], place[1], place[1])
        return build.const(fact in self._initial)

    def _effect(self, index: int, value: int, when: Expr, span: Span) -> Effect:
        key = index, value, when, span.start
        if not (effect := self._effects.get(key)):
            effect = Effect((self._variables[index],), build.ZERO, build.const(value), when, span)
            self._effects[key] = effect
        return effect

    def _operators(self, steps: Steps, bundles: list[_Bundle]) -> Iterator[Operator]:
        """Each step is put together from its share of each bundle."""
        rows, (name, *_, span) = steps.rows, steps.action
        tables = []
        for key, pieces in bundles:
            table = {key(each[0]): share for each in pieces if (share := self._encoded(name, span, *each))}
            if len(table) < len(pieces):
                rows = list(compress(rows, map(table.__contains__, map(key, rows))))
            tables.append((key, table))
        conditions: list[Iterable[tuple[Condition, ...]]] = []
        effects: list[Iterable[tuple[Effect, ...]]] = []
        free = build.ZERO if self.task.has_metric else build.ONE
        costs: Iterable[Expr] = repeat(free)
        for key, table in tables:
            self._check()
            shares = list(map(table.__getitem__, map(key, rows)))
            if any(share.conditions for share in table.values()):
                conditions.append(map(attrgetter("conditions"), shares))
            if any(share.effects for share in table.values()):
                effects.append(map(attrgetter("effects"), shares))
            if any(share.cost for share in table.values()):
                costs = [share.cost or free for share in shares]
        needs, does = (
            reduce(partial(map, add), columns or [repeat(())]) for columns in (conditions, effects)
        )
        return map(GroundAction, repeat(name), rows, repeat(span), needs, repeat(()), does, costs, repeat(()))

    def _encoded(
        self, name: str, action: Span, row: Row, piece: Piece, by_variable: dict[int, list[Change]]
    ) -> _Encoded | None:
        """None if its preconditions never hold."""
        self._check()
        held: dict[int, int] = {}  # by variable, the fact that the step needs
        conditions = []
        for test, span in piece.preconditions:
            for fact in (test,) if isinstance(test, int) else required(test):
                if (place := self._places.get(fact)) and held.setdefault(place[0], fact) != fact:
                    return None
            if not (condition := self._conditions.get(key := (test, span.start))):
                condition = self._conditions[key] = Condition(self._exprs[test], span)
            if condition.expr is build.FALSE:
                return None
            if condition.expr is not build.TRUE:
                conditions.append(condition)
        effects: list[Effect] = []
        for index, changes in by_variable.items():
            # Nearly always, there is an add that is sure to happen, or one delete of what the step needs.
            when, fact, adds, span = changes[-1] if changes[-1].adds else changes[0]
            if when is TRUE and (adds or (len(changes) == 1 and held.get(index) == fact)):
                effects.append(
                    self._effect(index, self._places[fact][1] if adds else _NONE, build.TRUE, span)
                )
            else:
                effects += self._writes(index, changes, held.get(index))
        cost = self._cost(piece.charges, (name, row), action) if piece.charges else None
        return _Encoded(tuple(conditions), tuple(effects), cost)

    def _writes(self, index: int, changes: list[Change], held: int | None) -> Iterator[Effect]:
        """An add beats a delete. A delete empties the variable only if its fact is the one that holds."""
        added: list[tuple[Test, int]] = []
        for when, fact, adds, span in changes:
            if adds:
                # Two adds to one variable never both happen in a reachable state. The first wins in the
                # others, since the effects of an Operator may not conflict in any state.
                happens = self._unless(when, [earlier for earlier, other in added if other != fact])
                added.append((when, fact))
                if happens is not build.FALSE:
                    yield self._effect(index, self._places[fact][1], happens, span)
        if self._variables[index].lo != _NONE:
            return
        for when, fact, adds, span in changes:
            if not adds and held in (None, fact):
                is_sure = held == fact or len(self._groups[index].facts) == 1
                happens = self._unless(
                    when if is_sure else joined(True, [when, fact]), [each for each, _ in added]
                )
                if happens is not build.FALSE:
                    yield self._effect(index, _NONE, happens, span)

    def _unless(self, test: Test, others: list[Test]) -> Expr:
        """A test, where none of some others holds. Those that need a variable to differ from it never do."""
        if not others:
            return self._exprs[test]
        if test in others or TRUE in others:
            return build.FALSE
        values = dict(self._values(test))
        rivals = [
            build.negation(self._exprs[other])
            for other in others
            if not any(values.get(index, value) != value for index, value in self._values(other))
        ]
        return build.all_of([self._exprs[test], *rivals])

    def _values(self, test: Test) -> Iterator[tuple[int, int]]:
        """The variables that a test fixes, and their values."""
        return filter(None, map(self._places.get, required(test)))

    def _cost(self, charges: list[tuple[Test, Decimal]], step: Atom, span: Span) -> Expr:
        terms = [(amount.scaleb(self._digits), self._exprs[when]) for when, amount in charges]
        cost = build.linear((int(units), when) for units, when in terms)
        if cost.hi > INT_MAX or any(units != int(units) for units, _ in terms):
            cause = f"The cost of `{atom_text(step)}` passes 64 bits."
            raise ModelError(cause, "Use smaller costs or fewer decimals.", span)
        return cost

    def _problem(self, grounding: Grounding, operators: list[Operator]) -> PlanningProblem:
        return PlanningProblem(
            variables=tuple(self._variables),
            declarations=tuple(map(self._declaration, self._variables, self._groups)),
            digits=self._digits,
            show=self._show,
            first=tuple(self._first),
            initially=Requirement(),
            constraints=Requirement(),
            operators=operators,
            goal=Requirement(tuple(Condition(self._exprs[test], span) for test, span in grounding.goals)),
            estimates=(),
            schemas=tuple(OperatorSchema(action.name, action.span) for action in self.task.actions),
        )


def _decimals(amount: Decimal) -> int:
    return max(0, -int(amount.normalize().as_tuple().exponent))
