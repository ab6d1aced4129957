"""The reachable actions of a task, over numbered facts. Static facts are gone.

An action may have a great many steps, but each of its conditions and effects reads only a few arguments. So
it is cut into parts, and a part is ground once for each combination of the arguments that it reads. Later
passes also work on these, and leave what must be done for every step to `map` and `zip`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import compress
from typing import NamedTuple

from srch.errors import ModelError, Span
from srch.pddl.conditions import FALSE, TRUE, Test, Valuation, negated
from srch.pddl.datalog import Picker, Places, Row
from srch.pddl.reachability import Clause, Reachable
from srch.pddl.task import (
    ActionSchema,
    Binding,
    Charge,
    Formula,
    LiftedTask,
    Literal,
    atom_text,
    bound,
    names_of,
)
from srch.problem.picking import picker


class Change(NamedTuple):
    when: Test
    fact: int
    adds: bool
    span: Span


class Piece(NamedTuple):
    """Some of what a step needs and does."""

    preconditions: list[tuple[Test, Span]]
    changes: list[Change]
    charges: list[tuple[Test, Decimal]]


class Part(NamedTuple):
    """The preconditions and effects of an action that read the same parameters."""

    places: Places
    preconditions: list[Formula]
    clauses: list[Clause]
    pieces: dict[Row, Piece]  # by the arguments in those places


class Steps:
    """All the steps of one action."""

    def __init__(self, action: ActionSchema, rows: list[Row], parts: list[Part]) -> None:
        self.action = action
        self.rows = rows  # the arguments of each step
        self.parts = parts
        self._samples: dict[Places, Collection[Row]] = {tuple(range(len(action.parameters))): rows}

    def combinations(self, parts: Sequence[Part]) -> Iterator[tuple[Row, Piece]]:
        """Each distinct piece that some parts make together, after the arguments of a step that has it."""
        places = _places_of(parts)
        if places not in self._samples:
            self._samples[places] = dict(zip(map(picker(places), self.rows), self.rows, strict=True)).values()
        rows = self._samples[places]
        columns = [map(part.pieces.__getitem__, map(picker(part.places), rows)) for part in parts]
        pieces = columns[0] if len(parts) == 1 else map(_together, zip(*columns, strict=True))
        return zip(rows, pieces, strict=True)

    def whole(self, row: Row) -> Piece:
        pieces = [part.pieces[picker(part.places)(row)] for part in self.parts]
        return pieces[0] if len(pieces) == 1 else _together(pieces)


def _places_of(parts: Iterable[Part]) -> Places:
    return tuple(sorted({place for part in parts for place in part.places}))


def key_of(parts: Iterable[Part]) -> Picker:
    """What picks, from a step's arguments, those that some parts read."""
    return picker(_places_of(parts))


def _together(pieces: Iterable[Piece]) -> Piece:
    preconditions, changes, charges = whole = Piece([], [], [])
    for needs, changed, charged in pieces:
        preconditions += needs
        changes += changed
        charges += charged
    return whole


class Grounding:
    def __init__(self, task: LiftedTask, check: Callable[[], None]) -> None:
        self.task = task
        self._check = check
        self._reachable = reachable = Reachable(task, check)
        self._codes = {name: at.to_bytes(4) for at, name in enumerate(task.objects)}
        fluents = [name for name in task.predicates if name in task.fluents]
        self.facts = [(name, row) for name in fluents for row in self._in_order(reachable.facts(name))]
        self._numbers = {atom: at for at, atom in enumerate(self.facts)}
        self.valuation = Valuation(task, dict(self._numbers), check)
        self.initial = {self._numbers[atom] for atom in task.initial if atom in self._numbers}
        self.goals = [(self.valuation.test(goal, {}), goal.span) for goal in task.goals]
        self.actions = [steps for steps in map(self._steps, range(len(task.actions))) if steps.rows]

    def pieces(self) -> Iterator[Piece]:
        return (piece for steps in self.actions for part in steps.parts for piece in part.pieces.values())

    def _in_order(self, rows: Collection[Row]) -> list[Row]:
        """Sorted as the objects were declared. They are copied, so that later passes read memory in order."""
        code = self._codes.__getitem__
        self._check()
        in_order = sorted(rows, key=lambda row: b"".join(map(code, row)))
        self._check()
        return [(*row,) for row in in_order]

    def _steps(self, number: int) -> Steps:
        action, rows = self.task.actions[number], self._in_order(self._reachable.arguments(number))
        if not rows:
            return Steps(action, [], [])
        contents: dict[Places, tuple[list[Formula], list[Clause]]] = defaultdict(lambda: ([], []))
        for formula in action.preconditions:
            # Reachability has settled the static literals.
            if not (isinstance(formula, Literal) and self.task.is_static(formula.predicate)):
                contents[action.places([formula])][0].append(formula)
        for clause in self._reachable.clauses[number]:
            contents[clause.places][1].append(clause)
        parts = [Part(places, *content, {}) for places, content in contents.items()]
        possible = rows
        for part in parts:
            possible = self._ground_preconditions(action, part, possible)
        for part in parts:
            if len(possible) < len(rows):
                for key in part.pieces.keys() - map(picker(part.places), possible):
                    del part.pieces[key]
            for clause in part.clauses:
                self._ground_clause(action, part, clause, possible)
        return Steps(action, possible, parts)

    def _ground_preconditions(self, action: ActionSchema, part: Part, rows: list[Row]) -> list[Row]:
        """Begin a part's pieces. Return the steps whose preconditions in it can hold."""
        pick, test_of = picker(part.places), self.valuation.test
        names, keys = pick(names_of(action.parameters)), dict.fromkeys(map(pick, rows))
        for key in keys:
            self._check()
            binding, needs = dict(zip(names, key, strict=True)), []
            for formula in part.preconditions:
                if (test := test_of(formula, binding)) is FALSE:
                    break
                if test is not TRUE:
                    needs.append((test, formula.span))
            else:
                part.pieces[key] = Piece(needs, [], [])
        if len(part.pieces) == len(keys):
            return rows
        return list(compress(rows, map(part.pieces.__contains__, map(pick, rows))))

    def _ground_clause(self, action: ActionSchema, part: Part, clause: Clause, rows: list[Row]) -> None:
        pick = picker(part.places)
        names = pick(names_of(action.parameters)) + names_of(clause.parameters)
        instances = None if clause.is_plain else self._reachable.instances(clause)
        for key, piece in part.pieces.items():
            self._check()
            for objects in (key,) if instances is None else instances.get(key, ()):
                binding = dict(zip(names, objects, strict=True))
                when = self.valuation.all_hold(clause.conditions, binding) if clause.conditions else TRUE
                for change in () if when is FALSE else clause.changes:
                    if isinstance(change, Literal):
                        fact = self._numbers.get((change.predicate, bound(change.terms, binding)))
                        if fact is not None:
                            piece.changes.append(Change(when, fact, change.positive, change.span))
                    elif (amount := self._charge(piece, change, when, binding)) < 0:
                        step = atom_text((action.name, next(row for row in rows if pick(row) == key)))
                        cause = f"This gives `{step}` the cost {amount}."
                        raise ModelError(cause, "A cost is never negative.", change.span)

    def _charge(self, piece: Piece, charge: Charge, when: Test, binding: Binding) -> Decimal:
        """Add a charge to a piece, and return its amount. A step with no cost cannot be taken."""
        if (amount := self.task.amount(charge.amount, binding)) is None:
            piece.preconditions.append((negated(when), charge.span))
            return Decimal(0)
        piece.charges.append((when, amount))
        return amount
