"""Forms to the conditions and effects of one action or axiom, or of the goal."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from srch.errors import ModelError, did_you_mean
from srch.pddl.forms import Form, Item, Word, as_form, as_name, operands, refusal, typed_list
from srch.pddl.hierarchy import Parameter, Signature, Type, type_of
from srch.pddl.task import (
    EQUALS,
    Amount,
    Charge,
    Formula,
    Junction,
    LiftedEffect,
    LiftedTask,
    Literal,
    Quantified,
    conjuncts,
)

TOTAL_COST = "total-cost"
Scope = Mapping[str, str]  # each variable in sight, and its unique name

_NUMERIC = ("<", ">", "<=", ">=", "increase", "decrease", "assign", "scale-up", "scale-down")
_REFUSED = {
    **{word: f"numeric fluents (`{word}`)" for word in _NUMERIC},
    "preference": "preferences",
    "probabilistic": "probabilistic effects",
    "oneof": "nondeterminism (`oneof`)",
    "unknown": "unknown facts",
}


class Formulas:
    def __init__(self, task: LiftedTask) -> None:
        self.task = task
        self._variables: dict[str, Type] = {}  # by their unique names

    def parameters(self, items: list[Item], scope: Scope) -> tuple[tuple[Parameter, ...], Scope]:
        own: dict[str, Parameter] = {}
        for word, types in typed_list(items):
            if word.kind != "VARIABLE":
                raise ModelError(f"`{word.text}` is not a variable.", f"Write `?{word.text}`.", word.span)
            if word.text in own:
                raise ModelError(f"`{word.text}` is listed twice.", "Rename one of them.", word.span)
            for kind in types:
                self.task.types.check_known(kind)
            name = word.text
            while name in self._variables:
                name += "?"
            self._variables[name] = type_of(types)
            own[word.text] = Parameter(name, type_of(types))
        return tuple(own.values()), {**scope, **{text: each.name for text, each in own.items()}}

    def conditions(self, item: Item, scope: Scope) -> tuple[Formula, ...]:
        return tuple(conjuncts(self._condition(item, scope, True)))

    def _condition(self, item: Item, scope: Scope, positive: bool) -> Formula:
        form = as_form(item, "a condition in brackets")
        head, span = form.head, form.span
        if not form.items:
            return Junction(positive, (), span)
        if self._is_atom(form):
            return self.literal(form, scope, positive)
        if head in ("and", "or"):
            parts = tuple(self._condition(part, scope, positive) for part in form.rest)
            return Junction((head == "and") == positive, parts, span)
        if head == "not":
            (inner,) = operands(form, 1, "(not CONDITION)")
            return self._condition(inner, scope, not positive)._replace(span=span)
        if head in ("imply", "implies"):
            cause, result = operands(form, 2, "(imply CONDITION CONDITION)")
            parts = self._condition(cause, scope, not positive), self._condition(result, scope, positive)
            return Junction(not positive, parts, span)
        if head in ("forall", "exists"):
            parameters, inside, body = self._quantified(form, scope)
            every = (head == "forall") == positive
            return Quantified(every, parameters, self._condition(body, inside, positive), span)
        return self.literal(form, scope, positive)

    def _is_atom(self, form: Form) -> bool:
        """A declared predicate may have any name."""
        return form.head in self.task.predicates and all(isinstance(item, Word) for item in form.items)

    def _quantified(self, form: Form, scope: Scope) -> tuple[tuple[Parameter, ...], Scope, Item]:
        variables, body = operands(form, 2, f"({form.head} (?x - type) ...)")
        return *self.parameters(as_form(variables, "variables in brackets").items, scope), body

    def literal(self, form: Form, scope: Scope, positive: bool) -> Literal:
        head = form.head
        if head == EQUALS:
            sides = operands(form, 2, "(= ?x ?y)")
            if any(isinstance(side, Form) or self._is_function(side) for side in sides):
                raise refusal("numeric fluents (`=` on a function)", form.span)
            return Literal(head, tuple(self._term(side, scope) for side in sides), positive, form.span)
        if head in _REFUSED and not self._is_atom(form):
            raise refusal(_REFUSED[head], form.span)
        return Literal(head, self._terms(form, scope, self.task.predicates, "predicate"), positive, form.span)

    def _is_function(self, word: Word) -> bool:
        return word.text in self.task.functions and word.text not in self.task.objects

    def _terms(self, form: Form, scope: Scope, known: Mapping[str, Signature], noun: str) -> tuple[str, ...]:
        if not form.head:
            raise ModelError(f"Expected the name of a {noun}.", "Join several with `(and ...)`.", form.span)
        if form.head not in known:
            advice = did_you_mean(form.head, known) or f"Declare it under `:{noun}s` in the domain."
            raise ModelError(f"There is no {noun} `{form.head}`.", advice, form.items[0].span)
        terms = tuple(self._term(item, scope) for item in form.rest)
        parameters, span = known[form.head]
        if len(terms) != len(parameters):
            wanted = f"{len(parameters)} argument{'s' * (len(parameters) != 1)}"
            cause = f"`{form.head}` takes {wanted}, but is given {len(terms)}."
            raise ModelError(cause, f"It is declared as `{span.excerpt}`.", form.span)
        self.task.types.check_arguments(form, terms, known[form.head], self._variables)
        return terms

    def _term(self, item: Item, scope: Scope) -> str:
        if isinstance(item, Word) and item.kind == "VARIABLE":
            if item.text not in scope:
                advice = did_you_mean(item.text, scope) or "List it under `:parameters`, or quantify it."
                raise ModelError(f"The variable `{item.text}` is not declared.", advice, item.span)
            return scope[item.text]
        name = as_name(item, "an object or a variable")
        if name not in self.task.objects:
            advice = did_you_mean(name, [*self.task.objects, *scope]) or "List it under `:objects`."
            raise ModelError(f"There is no object `{name}`.", advice, item.span)
        return name

    def effects(
        self, item: Item, scope: Scope, over: tuple[Parameter, ...] = (), when: tuple[Formula, ...] = ()
    ) -> Iterator[LiftedEffect]:
        form = as_form(item, "an effect in brackets")
        head = "" if self._is_atom(form) else form.head
        if head == "and" or not form.items:
            for part in form.rest:
                yield from self.effects(part, scope, over, when)
        elif head == "forall":
            parameters, inside, body = self._quantified(form, scope)
            yield from self.effects(body, inside, over + parameters, when)
        elif head == "when":
            condition, body = operands(form, 2, "(when CONDITION EFFECT)")
            yield from self.effects(body, scope, over, when + self.conditions(condition, scope))
        elif head == "increase" and is_total_cost(operands(form, 2, "(increase (total-cost) 1)")[0]):
            charge = Charge(self.amount(form.items[2], scope), form.span)
            if self.task.has_metric:
                yield LiftedEffect(over, when, charge)
        else:
            yield LiftedEffect(over, when, self.fact(form, scope))

    def fact(self, form: Form, scope: Scope) -> Literal:
        """An atom or its negation, as an effect or `:init` has them."""
        positive = form.head != "not"
        atom = form if positive else as_form(operands(form, 1, "(not (fact))")[0], "a fact in brackets")
        if atom.head in (EQUALS, "and", "or", "not", "imply", "exists") and not self._is_atom(atom):
            raise ModelError(f"`{atom.head}` cannot stand here.", "Write a fact or its negation.", atom.span)
        if axioms := self.task.axioms.get(atom.head):
            cause = f"`{atom.head}` is a derived predicate, so no effect and no `:init` can set it."
            advice = f"Set the facts that it is derived from, on {axioms[0].span.place(atom.span)}."
            raise ModelError(cause, advice, atom.span)
        literal = self.literal(atom, scope, positive)
        return literal if positive else literal._replace(span=form.span)

    def amount(self, item: Item, scope: Scope) -> Amount | Decimal:
        if isinstance(item, Word) and item.kind == "NUMBER":
            return Decimal(item.text)
        form = item if isinstance(item, Form) else Form([item], item.span)
        if form.head in ("+", "-", "*") and form.rest:
            parts = tuple(self.amount(part, scope) for part in form.rest)
            return Amount(
                form.head, (), (Decimal(0), *parts) if form.head + str(len(parts)) == "-1" else parts
            )
        if form.head in ("/", TOTAL_COST):
            raise refusal(f"numeric fluents (`{form.head}` in a cost)", form.span)
        return Amount(form.head, self._terms(form, scope, self.task.functions, "function"))


def is_total_cost(item: Item) -> bool:
    return (item.text if isinstance(item, Word) else not item.rest and item.head) == TOTAL_COST
