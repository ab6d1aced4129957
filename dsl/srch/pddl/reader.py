"""The sections of a domain and a problem, to a Task. `:requirements` is ignored: what is used decides.

The reader is srch's own because no library serves. Of 30 competition domains, the `pddl` package read 21 and
forces an old Lark, and unified-planning read 25 and is heavy. Fast Downward's translator read all,
but is GPL.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal

from srch.errors import ModelError, Source, Span, did_you_mean
from srch.pddl.axioms import check_stratified, linearise
from srch.pddl.forms import Form, Item, Word, as_form, as_name, operands, parse, refusal, typed_list, types_in
from srch.pddl.formulas import Formulas, is_total_cost
from srch.pddl.hierarchy import Parameter, Signature, Types, type_of
from srch.pddl.task import EQUALS, ActionSchema, Amount, Atom, Axiom, LiftedTask, atom_text

_SECTIONS = {
    "domain": (":requirements", ":types", ":constants", ":predicates", ":functions", ":action", ":derived"),
    "problem": (":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length"),
}
_REFUSED = {
    ":durative-action": "durative actions",
    ":process": "processes",
    ":event": "events",
    ":axiom": "`:axiom`, whose place `:derived` has taken",
    ":constraints": "trajectory constraints (`:constraints`)",
    ":safety": "safety constraints",
    ":timeless": "timeless facts (`:timeless`)",
    ":extends": "domains that extend others",
    ":task": "hierarchical tasks",
    ":method": "hierarchical tasks",
    ":htn": "hierarchical tasks",
}
_PARTS = (":parameters", ":vars", ":precondition", ":effect")


def read_task(sources: Sequence[Source], check: Callable[[], None]) -> LiftedTask:
    """The sources hold one domain and one problem between them, in any order."""
    found: dict[str, Form] = {}
    for source in sources:
        if not (forms := parse(source, check)):
            advice = "Begin it with `(define (domain NAME)` or `(define (problem NAME)`."
            raise ModelError("This file holds no PDDL.", advice, Span(source, 0, 0))
        for form in forms:
            if form.head != "in-package":
                kind = _kind(form)
                if found.setdefault(kind, form) is not form:
                    raise ModelError(
                        f"This is a second {kind}.", "Give one domain and one problem.", form.span
                    )
    for kind in _SECTIONS:
        if kind not in found:
            advice = "Give both files, as in `srch run domain.pddl problem.pddl`."
            raise ModelError(f"No PDDL {kind} was given.", advice, Span(sources[-1], 0, 0))
    return _SectionReader(found["domain"], found["problem"], check).task


def _kind(form: Form) -> str:
    title = form.items[1] if form.head == "define" and form.rest else None
    if not isinstance(title, Form) or title.head not in _SECTIONS or len(title.items) != 2:
        advice = "Begin with `(define (domain NAME)` or `(define (problem NAME)`."
        if form.head.startswith(":"):
            advice = "Look for a `)` too many before it."
        raise ModelError("This stands outside any domain or problem.", advice, form.span)
    return title.head


def _is_empty(item: Item) -> bool:
    return isinstance(item, Form) and (
        not item.items or (item.head == "and" and all(map(_is_empty, item.rest)))
    )


class _SectionReader:
    def __init__(self, domain: Form, problem: Form, check: Callable[[], None]) -> None:
        self.check = check
        self.sections: dict[str, list[Form]] = defaultdict(list)
        self.task = task = LiftedTask(self._file(domain), self._file(problem))
        task.types = self._types(domain)
        task.predicates = self._signatures(self._items(":predicates"))
        task.functions = self._signatures([each for each in self._items(":functions") if type(each) is Form])
        self._axioms(self.sections[":derived"])
        task.has_metric = bool(self.sections[":metric"])
        task.actions = [self._action(form) for form in self.sections[":action"]]
        self._initial(self._items(":init"))
        if not self.sections[":goal"]:
            raise ModelError("The problem has no goal.", "Add `(:goal ...)`.", problem.items[1].span)
        formulas = self._formulas()
        task.goals = tuple(goal for item in self._items(":goal") for goal in formulas.conditions(item, {}))
        for metric in self.sections[":metric"]:
            direction, measure = operands(metric, 2, "(:metric minimize (total-cost))")
            if as_name(direction, "`minimize`") != "minimize" or not is_total_cost(measure):
                raise refusal("any metric but `minimize (total-cost)`", metric.span)

    def _file(self, definition: Form) -> str:
        """Sort a definition's sections into `self.sections`, and return its name."""
        title = as_form(definition.items[1], "a title")
        known = _SECTIONS[title.head]
        for item in definition.items[2:]:
            form = as_form(item, "a section in brackets")
            if form.head in _REFUSED:
                if not all(map(_is_empty, form.rest)):
                    raise refusal(_REFUSED[form.head], form.span)
            elif form.head in known:
                self.sections[form.head].append(form)
            else:
                advice = did_you_mean(form.head, known) or "Check the brackets before it."
                raise ModelError(f"A {title.head} has no section `{form.head}`.", advice, form.span)
        return as_name(title.items[1], "a name")

    def _items(self, section: str) -> list[Item]:
        return [item for form in self.sections[section] for item in form.rest]

    def _formulas(self) -> Formulas:
        self.check()
        return Formulas(self.task)

    def _types(self, domain: Form) -> Types:
        """Give each object its types and their ancestors."""
        names = {item.text for item in self._items(":types") if isinstance(item, Word)}
        declarations = [pair for form in self.sections[":types"] for pair in typed_list(form.rest, names)]
        for word, _ in declarations:
            as_name(word, "a type")
        mentioned = set(types_in(domain))
        types, names = Types(declarations, mentioned), names | mentioned
        for form in self.sections[":constants"] + self.sections[":objects"]:
            for word, own in typed_list(form.rest, names):
                types.add_object(as_name(word, "an object"), own)
        for item in self._items(":predicates"):
            types.known.update(types_in(as_form(item, "a predicate in brackets")))
        return types

    def _signatures(self, items: Sequence[Item]) -> dict[str, Signature]:
        signatures: dict[str, Signature] = {}
        for item in items:
            form = as_form(item, "a declaration in brackets")
            name = as_name(form.items[0] if form.items else form, "a name")
            parameters = tuple(Parameter(word.text, type_of(types)) for word, types in typed_list(form.rest))
            first = signatures.setdefault(name, Signature(parameters, form.span))
            if len(first.parameters) != len(parameters):
                cause = f"`{name}` is declared on line {first.span.line} with another number of arguments."
                raise ModelError(cause, "Rename one of them.", form.span)
        return signatures

    def _axioms(self, forms: list[Form]) -> None:
        """An axiom's head declares its predicate, if `:predicates` does not."""
        task, shape = self.task, "(:derived (name ?x - type) CONDITION)"
        heads = [as_form(operands(form, 2, shape)[0], "a predicate in brackets") for form in forms]
        task.predicates = self._signatures([*self._items(":predicates"), *heads])
        for head, form in zip(heads, forms, strict=True):
            if head.head == EQUALS:
                raise ModelError("`=` cannot be derived.", "Give the predicate a name.", head.span)
            formulas = self._formulas()
            parameters, scope = formulas.parameters(head.rest, {})
            axiom = Axiom(parameters, formulas.conditions(form.items[2], scope), head.span)
            task.axioms.setdefault(head.head, []).append(axiom)
        check_stratified(task)
        linearise(task)

    def _action(self, form: Form) -> ActionSchema:
        name = as_name(form.items[1] if form.rest else form, "the action's name")
        parts: dict[str, Form] = {}
        rest = form.items[2:]
        for at, key in enumerate(rest):
            if at and isinstance(key, Form) and isinstance(before := rest[at - 1], Word):
                parts[before.text] = key
            elif not isinstance(key, Word) or key.text not in _PARTS or key.text in parts:
                advice = did_you_mean(key.span.excerpt, _PARTS) if isinstance(key, Word) else ""
                advice = advice or "It has one each of `:parameters`, `:precondition` and `:effect`."
                raise ModelError(f"An action cannot have `{key.span.excerpt}` here.", advice, key.span)
        listed, extra, precondition, effect = (parts.get(key, Form([], form.span)) for key in _PARTS)
        formulas = self._formulas()
        parameters, scope = formulas.parameters(listed.items, {})
        more, scope = formulas.parameters(extra.items, scope)
        conditions, effects = formulas.conditions(precondition, scope), formulas.effects(effect, scope)
        return ActionSchema(name, parameters + more, conditions, tuple(effects), form.items[1].span)

    def _initial(self, items: list[Item]) -> None:
        formulas, denied = self._formulas(), []
        while len(items) == 1 and isinstance(items[0], Form) and items[0].head == "and":
            items = items[0].rest
        for item in items:
            self.check()
            form = as_form(item, "a fact in brackets")
            if form.head == "at" and len(form.items) == 3 and isinstance(form.items[2], Form):
                raise refusal("timed initial literals", form.span)
            if form.head == EQUALS:
                self._value(form, formulas)
            elif form.items and (fact := formulas.fact(form, {})).positive:
                self.task.initial[fact.predicate, fact.terms] = None
            elif form.items:
                denied.append(fact)
        for fact in denied:
            if (atom := (fact.predicate, fact.terms)) in self.task.initial:
                raise ModelError(f"`{atom_text(atom)}` is both true and false.", "Keep one.", fact.span)

    def _value(self, form: Form, formulas: Formulas) -> None:
        target, number = operands(form, 2, "(= (function ...) NUMBER)")
        if is_total_cost(target):
            return
        if not isinstance(number, Word) or number.kind != "NUMBER":
            raise refusal("functions whose values are not plain numbers", form.span)
        function = formulas.amount(target, {})
        if not isinstance(function, Amount) or function.operands:
            raise ModelError("Expected a function.", "Write `(= (function ...) NUMBER)`.", target.span)
        atom: Atom = function.function, function.terms
        if self.task.values.setdefault(atom, Decimal(number.text)) != Decimal(number.text):
            raise ModelError(f"`{atom_text(atom)}` is given two values.", "Keep one.", form.span)
