"""The types of a task, and whether a term can be of the type that a predicate or a function declares."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from srch.errors import ModelError, Span, did_you_mean
from srch.pddl.forms import Form, Word

Typed = Iterable[tuple[Word, tuple[Word, ...]]]  # as `typed_list` gives it
Type = tuple[str, ...]  # any of these
OBJECT = "object"


class Parameter(NamedTuple):
    name: str  # unique within its action or goal
    type: Type


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    span: Span


class Types:
    def __init__(self, declarations: Typed, mentioned: Iterable[str]) -> None:
        """`mentioned` are the types that the domain uses, which it need not declare."""
        self._parents: dict[str, set[str]] = defaultdict(set)
        for word, parents in declarations:
            self._parents[word.text].update(parent.text for parent in parents)
        self._declared = {OBJECT, *self._parents}.union(*self._parents.values())
        self._usable = self._declared.union(mentioned)  # by an object
        self.known = set(self._declared)  # grows by the types of objects and of predicates
        self.objects: dict[str, set[str]] = {}  # with all the types that each has
        self._written: dict[str, Type] = {}  # the type that each object is first listed with
        self._overlaps: dict[tuple[Type, Type], bool] = {}

    def add_object(self, name: str, types: tuple[Word, ...]) -> None:
        # Where the domain has no types at all, an object's type can change nothing.
        if self._usable != {OBJECT}:
            for kind in types:
                _require(kind, self._usable)
        self.known.update(kind.text for kind in types)
        self._written.setdefault(name, type_of(types))
        self.objects.setdefault(name, set()).update(self._with_ancestors(type_of(types)))

    def check_known(self, kind: Word) -> None:
        _require(kind, self.known)

    def check_arguments(
        self, form: Form, terms: tuple[str, ...], signature: Signature, variables: Mapping[str, Type]
    ) -> None:
        """Refuse a fact that has an argument of the wrong type whatever its variables stand for.

        Published domains pass a variable of a wider type than the one declared, so that is allowed.
        """

        def fits(term: str, wanted: Type) -> bool:
            if term in variables:
                return self._overlap(variables[term], wanted)
            return not self.objects[term].isdisjoint(wanted)

        wanted = [parameter.type for parameter in signature.parameters]
        at = next((at for at, term in enumerate(terms) if not fits(term, wanted[at])), None)
        if at is None:
            return
        given, own = form.rest[at], variables.get(terms[at]) or self._written[terms[at]]
        has = "has no type" if own == (OBJECT,) else f"is of type {_text(own)}"
        cause = (
            f"`{given.span.excerpt}` {has}, but argument {at + 1} of `{form.head}` takes {_text(wanted[at])}."
        )
        advice = f"It is declared as `{signature.span.excerpt}`."
        if any(
            fits(terms[at], kind) and fits(term, wanted[at]) for term, kind in zip(terms, wanted, strict=True)
        ):
            advice += " Are the arguments in the right order?"
        for kind in sorted({*own, *wanted[at]} - self._declared):
            if near := did_you_mean(kind, {*self._declared, *own, *wanted[at]} - {OBJECT}):
                advice = f"{advice} `:types` does not list `{kind}`. {near}"
                break
        raise ModelError(cause, advice, given.span)

    def _overlap(self, a: Type, b: Type) -> bool:
        """Whether some object, or some type, belongs to both."""
        if (a, b) not in self._overlaps:
            candidates = (self._with_ancestors([kind]) for kind in (*a, *b, *self.known))
            self._overlaps[a, b] = any(
                not types.isdisjoint(a) and not types.isdisjoint(b)
                for types in chain(candidates, self.objects.values())
            )
        return self._overlaps[a, b]

    def _with_ancestors(self, kinds: Iterable[str]) -> set[str]:
        found, pending = set[str](), [OBJECT, *kinds]
        while pending:
            if (kind := pending.pop()) not in found:
                found.add(kind)
                pending += self._parents.get(kind, ())
        return found


def type_of(words: tuple[Word, ...]) -> Type:
    return tuple(word.text for word in words) or (OBJECT,)


def _require(kind: Word, known: set[str]) -> None:
    if kind.text not in known:
        advice = did_you_mean(kind.text, known) or "List it under `:types`."
        raise ModelError(f"There is no type `{kind.text}`.", advice, kind.span)


def _text(kind: Type) -> str:
    return " or ".join(f"`{name}`" for name in kind)
