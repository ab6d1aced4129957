"""A task as a lifted model: types and static predicates are sets, and other predicates arrays of booleans.

A derived predicate is a function of the state, so it cannot be recursive.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from srch.errors import ModelError
from srch.pddl.hierarchy import OBJECT, Parameter, Type
from srch.pddl.naming import Namer, filled
from srch.pddl.reachability import Reachable
from srch.pddl.task import (
    EQUALS,
    ActionSchema,
    Amount,
    Charge,
    Formula,
    Junction,
    LiftedEffect,
    LiftedTask,
    Literal,
    literals,
    lookups,
    names_of,
)
from srch.problem.values import written
from srch.syntax import KEYWORDS
from srch.system.paths import threshold

Row = tuple[str, ...]

_FEW = 2000  # combinations of an operator's parameters, which need no narrowing
_MANY = 50_000  # combinations or cells, past which only those that can occur are listed
_ONLY_REACHABLE = (
    "# Only what can occur in this very problem is listed here. For another start, other sets or other\n"
    "# operators, change the PDDL and convert it again."
)


class _Set(NamedTuple):
    text: str
    members: frozenset[str]


def to_srch(task: LiftedTask, check: Callable[[], None]) -> str:
    for name, axioms in task.axioms.items():
        if name in task.beneath(name):
            cause = f"`{name}` is derived from itself, and a model's functions cannot say that of a state."
            raise ModelError(cause, "Run the PDDL as it is.", axioms[0].span)
    return _ModelWriter(task, check).text()


def _tuple(items: Iterable[str]) -> str:
    parts = list(items)
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def _capitalised(name: str) -> str:
    return name.title().replace("-", "").replace("_", "")


class _ModelWriter:
    """Writes the whole model. Each constant is declared when its name is first asked for."""

    def __init__(self, task: LiftedTask, check: Callable[[], None]) -> None:
        self.task = task
        self.check = check
        self.reachable = Reachable(task, check)
        self.names = Namer("_", [*KEYWORDS, "bool", "Object"])
        self.objects = {name: self.names.name(("object", name), name) for name in task.objects}
        self.rows: dict[str, list[Row]] = defaultdict(list)
        for predicate, row in task.initial:
            self.rows[predicate].append(row)
        self.constants: dict[str, str] = {}
        self.arrays = {name: self.predicate(name) for name in task.predicates if name in task.fluents}
        self.listed: dict[str, str] = {}  # for an array over only its reachable facts, their set

    def text(self) -> str:
        task = self.task
        operators = [_OperatorWriter(self, action) for action in task.actions]
        goal = _FormulaWriter(self)
        readers = [*(pair for each in operators for pair in each.reads()), *goal.ranges(task.goals)]
        derived = sorted(task.axioms, key=lambda name: len(task.beneath(name)))
        functions = [_FunctionWriter(self, name) for name in derived]
        readers += [pair for each in functions for pair in each.reads()]
        states = [self._state(name, readers) for name in self.arrays]
        operator_names = Namer("_", KEYWORDS)
        bodies = [
            "\n".join(each.lines(operator_names.name(at, each.action.name), at))
            for at, each in enumerate(operators)
        ]
        goals = [f"goal {goal.line(each)}" for each in task.goals] or ["goal true"]
        definitions = "\n".join(each.text() for each in functions)
        title = f"# The PDDL problem {task.name!a}, of the domain {task.domain!a}."
        objects = filled("enum Object = {", self.objects.values(), "}", ",")
        blocks = [
            f"{title}\n{objects}",
            "\n".join(self.constants[name] for name in sorted(self.constants)),
            "\n".join(states) or f"state {self.names.name('placeholder', 'unchanged')}: bool = true",
            definitions,
            *(bodies or ["operator wait\n    pre    false"]),
            "\n".join(goals),
        ]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def predicate(self, name: str) -> str:
        """A static predicate of one object is as good as a type, and is named like one."""
        if name in self.task.axioms:  # the prefix keeps it from hiding a built-in function
            return self.names.name(("predicate", name), f"is {name}")
        is_kind = name not in self.task.fluents and len(self.task.predicates[name].parameters) == 1
        return self.names.name(("predicate", name), _capitalised(name) if is_kind else name)

    def key(self, row: Row) -> str:
        return _tuple(map(self.objects.__getitem__, row))

    def constant(self, name: str, rows: Iterable[Row]) -> str:
        if name not in self.constants:
            self.constants[name] = filled(f"const {name} = {{", map(self.key, rows), "}", ",")
        return name

    def occurring(self, thing: Hashable, owner: str, rows: Iterable[Row]) -> str:
        """The set of an array's cells, or of an operator's arguments, that can be reached."""
        name = self.constant(self.names.name(thing, f"Reachable {owner}"), rows)
        self.constants[name] = f"{_ONLY_REACHABLE}\n{self.constants[name]}"
        return name

    def type(self, kind: Type) -> _Set:
        names = [
            self.constant(self.names.name(("type", each), _capitalised(each)), self._singles(each))
            if each != OBJECT
            else "Object"
            for each in kind
        ]
        return _Set(" | ".join(names), frozenset(self.task.members(kind)))

    def _singles(self, kind: str) -> Iterator[Row]:
        return ((name,) for name in self.task.members((kind,)))

    def static(self, predicate: str) -> str:
        name = self.predicate(predicate)
        if not self.task.predicates[predicate].parameters:
            self.constants[name] = f"const {name} = {written(bool(self.rows[predicate]))}"
        return self.constant(name, self.rows[predicate])

    def function(self, function: str) -> str:
        """A dict. That of a function with no arguments has the key 0."""
        name = self.names.name(("function", function), function)
        if name not in self.constants:
            pairs = [
                f"{self.key(row) if row else 0}: {written(value)}"
                for (each, row), value in self.task.values.items()
                if each == function
            ]
            self.constants[name] = filled(f"const {name} = {{", pairs, "}", ",")
        return name

    def _state(self, predicate: str, readers: Sequence[tuple[Literal, Mapping[str, _Set]]]) -> str:
        name, rows = self.arrays[predicate], self.rows[predicate]
        parameters = self.task.predicates[predicate].parameters
        if not parameters:
            return f"state {name}: bool = {written(bool(rows))}"
        own = [(literal.terms, ranges) for literal, ranges in readers if literal.predicate == predicate]
        axes = [
            self._axis(
                kind, [ranges.get(terms[at], terms[at]) for terms, ranges in own], [r[at] for r in rows]
            )
            for at, (_, kind) in enumerate(parameters)
        ]
        local = Namer("_", self.names.taken)
        indexes = [local.name(at, each.name) for at, each in enumerate(parameters)]
        heading = [f"{index}: {axis.text}" for index, axis in zip(indexes, axes, strict=True)]
        facts = self.reachable.facts(predicate)
        if math.prod(len(axis.members) for axis in axes) > max(threshold(_MANY, large=0), 2 * len(facts)):
            self.listed[predicate] = self.occurring(("facts", name), name, facts)
            heading = [f"{_tuple(indexes)}: {self.listed[predicate]}"]
        start = f"state {name}[{', '.join(heading)}]: bool = "
        return (
            filled(f"{start}{_tuple(indexes)} in {{", map(self.key, rows), "}", ",")
            if rows
            else f"{start}false"
        )

    def _axis(self, declared: Type, uses: list[_Set | str], first: list[str]) -> _Set:
        """What an index runs over: its declared type, unless that says nothing or the task oversteps it."""
        sets = sorted((use for use in uses if isinstance(use, _Set)), key=lambda use: -len(use.members))
        singles = dict.fromkeys([*(use for use in uses if isinstance(use, str)), *first])
        parts, members = [], frozenset[str]()
        for each in sets if declared == (OBJECT,) else [self.type(declared), *sets]:
            if not each.members <= members:
                parts.append(each.text)
                members |= each.members
        others = [self.objects[name] for name in singles if name not in members]
        parts += [f"{{{', '.join(others)}}}"] if others or not parts else []
        return _Set(" | ".join(parts), members.union(singles))


class _FormulaWriter:
    """The formulas of one action, or of the goal."""

    def __init__(self, model: _ModelWriter) -> None:
        self.model = model
        self.sets: dict[str, _Set] = {}  # what each variable runs over

    def declare(self, parameters: Iterable[Parameter]) -> None:
        self.sets.update({name: self.model.type(kind) for name, kind in parameters})

    def ranges(self, formulas: Iterable[Formula]) -> Iterator[tuple[Literal, Mapping[str, _Set]]]:
        for formula in formulas:
            if isinstance(formula, Literal):
                yield formula, self.sets
            elif isinstance(formula, Junction):
                yield from self.ranges(formula.parts)
            else:
                self.declare(formula.parameters)
                yield from self.ranges([formula.body])

    def term(self, term: str) -> str:
        return self.model.objects.get(term) or self.model.names.name(term, term)

    def key(self, terms: Iterable[str]) -> str:
        return _tuple(map(self.term, terms))

    def loops(self, variables: Iterable[str]) -> str:
        return "".join(f" for {self.term(name)} in {self.sets[name].text}" for name in variables)

    def cell(self, literal: Literal) -> str:
        name = self.model.arrays[literal.predicate]
        return f"{name}[{', '.join(map(self.term, literal.terms))}]" if literal.terms else name

    def line(self, formula: Formula) -> str:
        """A whole `pre` or `goal`, where "for all" may trail."""
        if isinstance(formula, Literal | Junction) or not formula.every:
            return self.formula(formula)
        return self.formula(formula.body) + self.loops(each.name for each in formula.parameters)

    def formula(self, formula: Formula, in_and: bool = False) -> str:
        if isinstance(formula, Literal):
            return self._literal(formula)
        if isinstance(formula, Junction):
            parts = [self.formula(part, formula.every or in_and) for part in formula.parts]
            text = (" and " if formula.every else " or ").join(parts) or written(formula.every)
            return f"({text})" if in_and and not formula.every and len(parts) > 1 else text
        loops = self.loops(each.name for each in formula.parameters)
        if not loops:
            return self.formula(formula.body, in_and)
        return f"{'all' if formula.every else 'any'}({self.formula(formula.body)}{loops})"

    def conjunction(self, formulas: Iterable[Formula]) -> list[str]:
        return [self.formula(formula, in_and=True) for formula in formulas]

    def _literal(self, literal: Literal) -> str:
        predicate, terms, positive, _ = literal
        model, sign = self.model, "" if positive else "not "
        if predicate == EQUALS:
            return (" == " if positive else " != ").join(map(self.term, terms))
        if predicate in model.task.axioms:
            return f"{sign}{model.predicate(predicate)}({', '.join(map(self.term, terms))})"
        if predicate in model.listed:
            return f"{sign}({self.key(terms)} in {model.listed[predicate]} and {self.cell(literal)})"
        if predicate in model.arrays:
            return sign + self.cell(literal)
        name = model.static(predicate)
        return f"{self.key(terms)} {sign}in {name}" if terms else sign + name


class _FunctionWriter:
    """The `def` of a derived predicate, with an alternative for each axiom."""

    def __init__(self, model: _ModelWriter, predicate: str) -> None:
        self.model = model
        self.predicate = predicate
        self.axioms = [(axiom, _FormulaWriter(model)) for axiom in model.task.axioms[predicate]]

    def reads(self) -> Iterator[tuple[Literal, Mapping[str, _Set]]]:
        for axiom, writer in self.axioms:
            writer.declare(axiom.parameters)
            yield from writer.ranges(axiom.conditions)

    def text(self) -> str:
        first = names_of(self.axioms[0][0].parameters)
        # Several axioms get new names, which none of their quantifiers has.
        names = [self.model.names.name(name if len(self.axioms) == 1 else (name, 1), name) for name in first]
        alternatives = []
        for (parameters, conditions, _), writer in self.axioms:
            own = dict(zip(names_of(parameters), names, strict=True))
            sets = [(name, writer.sets[variable].text) for variable, name in own.items()]
            tests = [f"{name} in {members}" for name, members in sets if members != "Object"]
            tests += _RenamingWriter(writer, own).conjunction(conditions)
            alternatives.append(" and ".join(tests) or "true")
        return f"def {self.model.predicate(self.predicate)}({', '.join(names)}) = {' or '.join(alternatives)}"


class _OperatorWriter(_FormulaWriter):
    def __init__(self, model: _ModelWriter, action: ActionSchema) -> None:
        super().__init__(model)
        self.action = action
        self.declare(action.parameters)
        for effect in action.effects:
            self.declare(effect.parameters)
        self.preconditions = [each for each in action.preconditions if not self._serves_as_type(each)]

    def _is_static(self, formula: Formula) -> bool:
        if not isinstance(formula, Literal) or not formula.positive:
            return False
        return formula.predicate != EQUALS and self.model.task.is_static(formula.predicate)

    def _serves_as_type(self, formula: Formula) -> bool:
        """Take a precondition such as `(room ?x)`, of an untyped domain, as the parameter's type."""
        if not isinstance(formula, Literal) or not self._is_static(formula) or len(formula.terms) != 1:
            return False
        if (name := formula.terms[0]) not in self.sets or self.sets[name].text != "Object":
            return False
        members = frozenset(row[0] for row in self.model.rows[formula.predicate])
        self.sets[name] = _Set(self.model.static(formula.predicate), members)
        return True

    def reads(self) -> Iterator[tuple[Literal, Mapping[str, _Set]]]:
        yield from self.ranges(self.preconditions)
        for _, conditions, change in self.action.effects:
            yield from self.ranges((*conditions, change) if isinstance(change, Literal) else conditions)

    def lines(self, name: str, number: int) -> Iterator[str]:
        self.model.check()
        binders = self._binders(name, number)
        yield filled(f"operator {name}(", binders, ")", ",") if binders else f"operator {name}"
        # Constant conditions come first, so that a combination which they rule out is dropped at once.
        for formula in sorted(self.preconditions, key=self._reads_state):
            yield f"    pre    {self.line(formula)}"
        charges = [
            (each, each.change.amount) for each in self.action.effects if isinstance(each.change, Charge)
        ]
        for effect, amount in charges:
            for lookup in lookups(amount):
                test = self._has_value(lookup)
                cause = " and ".join(self.conjunction(effect.conditions))
                yield f"    pre    {cause and f'{cause} implies '}{test}{self._loops_of(effect)}"
        for effect in self.action.effects:
            if isinstance(effect.change, Literal):
                yield f"    effect {self._assignment(effect, effect.change)}"
        if self.model.task.has_metric:
            yield f"    cost   {' + '.join(self._charge(*charge) for charge in charges) or 0}"

    def _reads_state(self, formula: Formula) -> bool:
        return not all(self.model.task.is_static(literal.predicate) for literal in literals(formula))

    def _loops_of(self, effect: LiftedEffect) -> str:
        return self.loops(each.name for each in effect.parameters)

    # Parameters

    def _binders(self, operator: str, number: int) -> list[str]:
        """Whole types if that makes few combinations; else narrowed by static facts; else a list."""
        names = [each.name for each in self.action.parameters]
        steps = self.model.reachable.arguments(number)
        domains = [(len(self.sets[name].members) + 0.0, self.sets[name].text) for name in names]
        if math.prod(size for size, _ in domains) > max(
            threshold(_FEW, large=0, impatient=0), 2 * len(steps)
        ):
            domains = [min([own, *self._narrowed(names[at], names[:at])]) for at, own in enumerate(domains)]
        if names and math.prod(size for size, _ in domains) > max(threshold(_MANY, large=0), 2 * len(steps)):
            return [f"{self.key(names)}: {self.model.occurring(('steps', number), operator, steps)}"]
        return [f"{self.term(name)}: {text}" for name, (_, text) in zip(names, domains, strict=True)]

    def _narrowed(self, name: str, earlier: list[str]) -> Iterator[tuple[float, str]]:
        """The values that each static precondition leaves a parameter, and how many that is on average."""
        model, own = self.model, self.sets[name]
        for each in self.preconditions:
            if not isinstance(each, Literal) or not self._is_static(each) or name not in each.terms:
                continue
            place, rows = each.terms.index(name), model.rows[each.predicate]
            known = [at for at, term in enumerate(each.terms) if term in earlier or term in model.objects]
            pairs = {(tuple(row[at] for at in known), row[place]) for row in rows}
            size = len(pairs) / max(1, len({key for key, _ in pairs}))
            row, text = model.names.name("row", "row"), model.static(each.predicate)
            if len(each.terms) > 1:
                tests = " and ".join(f"{row}[{at}] == {self.term(each.terms[at])}" for at in known)
                text = f"{{{row}[{place}] for {row} in {text}{tests and f' if {tests}'}}}"
            if size < len(own.members) and (known or 2 * size < len(own.members)):
                yield (
                    size,
                    text if all(value in own.members for _, value in pairs) else f"{text} & ({own.text})",
                )

    # Effects

    def _assignment(self, effect: LiftedEffect, change: Literal) -> str:
        tests = self.conjunction(effect.conditions)
        if change.predicate in self.model.listed:
            tests.insert(0, f"{self.key(change.terms)} in {self.model.listed[change.predicate]}")
        for other in () if change.positive else self.action.effects:
            add = other.change
            if isinstance(add, Literal) and add.positive and add.predicate == change.predicate:
                tests += self._unless_added(change, other, add)
        when = f" when {' and '.join(tests)}" if tests else ""
        return f"{self.cell(change)} := {written(change.positive)}{self._loops_of(effect)}{when}"

    def _unless_added(self, delete: Literal, effect: LiftedEffect, add: Literal) -> list[str]:
        """An add beats a delete of the same fact, where srch would call the two a conflict."""
        pairs = list(zip(delete.terms, add.terms, strict=True))
        if any(self._members(old).isdisjoint(self._members(new)) for old, new in pairs):
            return []
        # The add's quantified variables get new loops, except those that the deleted fact determines.
        own = [each.name for each in effect.parameters]
        fixed = {
            new: self.term(old)
            for old, new in pairs
            if new in own and self._members(old) <= self._members(new)
        }
        free = [name for name in own if name not in fixed]
        inner = _RenamingWriter(self, fixed | {name: self.model.names.name((name, 2), name) for name in free})
        sides = [(self.term(old), inner.term(new)) for old, new in pairs]
        sides = [(old, new) for old, new in sides if old != new]
        if not free and not effect.conditions:
            return [" != ".join(map(_tuple, zip(*sides, strict=True))) or "false"]
        same = " and ".join([*map(" == ".join, sides), *inner.conjunction(effect.conditions)]) or "true"
        return [f"not any({same}{inner.loops(free)})" if free else f"not ({same})"]

    def _members(self, term: str) -> frozenset[str]:
        return self.sets[term].members if term in self.sets else frozenset([term])

    def _charge(self, effect: LiftedEffect, amount: Amount | Decimal) -> str:
        text = self._amount(amount)
        if effect.conditions:
            # A missing key is an error before solving, unless a constant condition rules it out.
            tests = [*map(self._has_value, lookups(amount)), *self.conjunction(effect.conditions)]
            text = f"({text} if {' and '.join(tests)} else 0)"
        return f"sum({text}{self._loops_of(effect)})" if effect.parameters else text

    def _amount(self, amount: Amount | Decimal) -> str:
        if isinstance(amount, Decimal):
            return written(amount)
        if amount.operands:
            return f"({f' {amount.function} '.join(map(self._amount, amount.operands))})"
        return f"{self.model.function(amount.function)}[{', '.join(map(self.term, amount.terms)) or 0}]"

    def _has_value(self, lookup: Amount) -> str:
        return f"{self.key(lookup.terms) if lookup.terms else 0} in {self.model.function(lookup.function)}"


class _RenamingWriter(_FormulaWriter):
    """Another writer's view, with other names for some variables."""

    def __init__(self, outer: _FormulaWriter, names: Mapping[str, str]) -> None:
        super().__init__(outer.model)
        self.sets = outer.sets
        self._names = names

    def term(self, term: str) -> str:
        return self._names.get(term) or super().term(term)
