"""A domain and a problem together, checked but not ground. A term is an object, or a `?variable`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from srch.errors import Span
from srch.pddl.hierarchy import Parameter, Signature, Type, Types

Atom = tuple[str, tuple[str, ...]]  # a predicate or function, and its objects
Binding = Mapping[str, str]
EQUALS = "="


class Literal(NamedTuple):
    predicate: str
    terms: tuple[str, ...]
    positive: bool
    span: Span


class Junction(NamedTuple):
    every: bool  # `and`, or else `or`
    parts: tuple[Formula, ...]
    span: Span


class Quantified(NamedTuple):
    every: bool  # `forall`, or else `exists`
    parameters: tuple[Parameter, ...]
    body: Formula
    span: Span


Formula = Literal | Junction | Quantified  # only atoms are negated


class Amount(NamedTuple):
    """A static function of terms, or one of `+ - *` on amounts."""

    function: str
    terms: tuple[str, ...]
    operands: tuple[Amount | Decimal, ...] = ()


class Charge(NamedTuple):
    amount: Amount | Decimal
    span: Span


class LiftedEffect(NamedTuple):
    """For all values of the parameters where the conditions hold, a fact changes or the cost grows."""

    parameters: tuple[Parameter, ...]
    conditions: tuple[Formula, ...]
    change: Literal | Charge


class ActionSchema(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    preconditions: tuple[Formula, ...]
    effects: tuple[LiftedEffect, ...]
    span: Span  # of its name

    def places(self, formulas: Iterable[Formula | Charge]) -> tuple[int, ...]:
        """Those of the parameters that some formulas read."""
        if not self.parameters:
            return ()
        terms: set[str] = set()
        for formula in formulas:
            for each in lookups(formula.amount) if isinstance(formula, Charge) else literals(formula):
                terms.update(each.terms)
        return tuple([at for at, (name, _) in enumerate(self.parameters) if name in terms])


class Axiom(NamedTuple):
    """A derived predicate holds of all values of the parameters where the conditions do."""

    parameters: tuple[Parameter, ...]
    conditions: tuple[Formula, ...]
    span: Span  # of its head


@dataclass
class LiftedTask:
    domain: str = ""
    name: str = ""
    types: Types = field(init=False)
    predicates: dict[str, Signature] = field(default_factory=dict)
    functions: dict[str, Signature] = field(default_factory=dict)
    actions: list[ActionSchema] = field(default_factory=list)
    axioms: dict[str, list[Axiom]] = field(default_factory=dict)  # by derived predicate
    initial: dict[Atom, None] = field(default_factory=dict)
    values: dict[Atom, Decimal] = field(default_factory=dict)
    goals: tuple[Formula, ...] = ()
    has_metric: bool = False  # if not, every step costs 1 and no effect is a Charge
    _members: dict[Type, list[str]] = field(default_factory=dict)

    @property
    def objects(self) -> dict[str, set[str]]:
        """Each with all the types that it has."""
        return self.types.objects

    def members(self, kind: Type) -> list[str]:
        """The objects of a type, in the order declared."""
        if kind not in self._members:
            self._members[kind] = [name for name, types in self.objects.items() if not types.isdisjoint(kind)]
        return self._members[kind]

    @cached_property
    def fluents(self) -> set[str]:
        """The predicates that some effect changes."""
        changes = (effect.change for action in self.actions for effect in action.effects)
        return {change.predicate for change in changes if isinstance(change, Literal)}

    def is_static(self, predicate: str) -> bool:
        return predicate not in self.fluents and predicate not in self.axioms

    def reads(self, predicate: str) -> list[Literal]:
        """The literals of derived predicates in a derived predicate's axioms."""
        conditions = (formula for axiom in self.axioms[predicate] for formula in axiom.conditions)
        return [each for formula in conditions for each in literals(formula) if each.predicate in self.axioms]

    def beneath(self, predicate: str) -> set[str]:
        """The derived predicates on which one depends. It is among them only if it is recursive."""
        found, pending = set[str](), [predicate]
        while pending:
            fresh = {each.predicate for each in self.reads(pending.pop())} - found
            found |= fresh
            pending += fresh
        return found

    def amount(self, amount: Amount | Decimal, binding: Binding) -> Decimal | None:
        """None if the problem gives some function no value there."""
        if isinstance(amount, Decimal):
            return amount
        if not amount.operands:
            return self.values.get((amount.function, bound(amount.terms, binding)))
        total = self.amount(amount.operands[0], binding)
        for operand in amount.operands[1:]:
            value = self.amount(operand, binding)
            if total is None or value is None:
                return None
            total = {"+": total + value, "-": total - value, "*": total * value}[amount.function]
        return total


def bound(terms: tuple[str, ...], binding: Binding) -> tuple[str, ...]:
    return tuple(map(binding.get, terms, terms))


def names_of(parameters: tuple[Parameter, ...]) -> tuple[str, ...]:
    return tuple(parameter.name for parameter in parameters)


def conjuncts(formula: Formula) -> Iterator[Formula]:
    if isinstance(formula, Junction) and formula.every:
        for part in formula.parts:
            yield from conjuncts(part)
    else:
        yield formula


def literals(formula: Formula) -> Iterator[Literal]:
    if isinstance(formula, Literal):
        yield formula
    else:
        for part in formula.parts if isinstance(formula, Junction) else (formula.body,):
            yield from literals(part)


def lookups(amount: Amount | Decimal) -> Iterator[Amount]:
    if isinstance(amount, Amount):
        if not amount.operands:
            yield amount
        for operand in amount.operands:
            yield from lookups(operand)


def atom_text(atom: Atom) -> str:
    return f"({' '.join((atom[0], *atom[1]))})"
