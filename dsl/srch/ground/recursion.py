"""Calls of a `def` from within itself. Each is worked out once, so a recurrence is as quick as a table."""

import sys
from collections.abc import Callable, Sequence

from srch.errors import ModelError
from srch.ground import limits
from srch.ground.context import Context
from srch.ground.symbolic import Coded, Term, brief, is_constant
from srch.problem.domain import Domain
from srch.problem.values import Value, ValueSet
from srch.syntax import tree

_FRAMES = 50 * limits.RECURSION  # that Python's stack may grow by
_MOST_KEPT = 200_000  # results, from one outermost call to the next
_LONGEST_COMPARED = 100  # elements; a longer collection is most likely handed down as it is


class Recursion:
    """A result that may rest on variables or on the context is forgotten when the outermost call returns."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._depth = 0
        # Each result is held with its arguments, which keeps their identities from being reused.
        self._known: dict[object, tuple[Value, Sequence[Value]]] = {}
        self._lasting: dict[object, tuple[Value, Sequence[Value]]] = {}

    def call(
        self, name: tree.Name, apply: Callable[[Sequence[Value]], Value], arguments: Sequence[Value]
    ) -> Value:
        key = (name.name, *map(_identity, arguments))
        if known := self._lasting.get(key) or self._known.get(key):
            return known[0]
        if self._depth >= limits.RECURSION:
            raise self._endless(name, arguments)
        risks = self.context.risks
        if not self._depth:
            sys.setrecursionlimit(sys.getrecursionlimit() + _FRAMES)
        self._depth += 1
        try:
            result = apply(arguments)
            if self.context.risks == risks:  # a fault must be recorded again, under the next caller's guards
                lasts = self.context.state is None and not self.context.sketch and is_constant(result)
                (self._lasting if lasts else self._known)[key] = result, arguments
            return result
        finally:
            self._depth -= 1
            if not self._depth:
                sys.setrecursionlimit(sys.getrecursionlimit() - _FRAMES)
                self._known.clear()
                if len(self._lasting) > _MOST_KEPT:
                    self._lasting.clear()

    def _endless(self, name: tree.Name, arguments: Sequence[Value]) -> ModelError:
        cause = f"`{name.name}` calls itself more than {limits.RECURSION:,} deep"
        if is_constant(arguments):
            cause += f", down to `{name.name}({', '.join(map(brief, arguments))})`"
            advice = (
                "Give it a case that every call reaches, as in `0 if n <= 0 else ...`, and reads no variable."
            )
        else:
            advice = (
                "Only a constant condition can end it. "
                f"For a variable, index a table of results, as in `{{n: {name.name}(n) for n in 0..9}}[x]`."
            )
        return ModelError(f"{cause}.", advice, name.span)


def _identity(value: Value) -> object:
    """Equal only for values that behave alike, which `1` and `true` do not, nor two orders of a set."""
    kind = type(value)
    if kind is int or kind is str:
        return value
    if kind is Term:
        return value.expr, value.type, value.digits
    if kind is Coded:
        return value.expr, value.book
    if kind is ValueSet and isinstance(value.members, Domain):
        return value.members
    if kind in (tuple, list, ValueSet):
        if (value.size if kind is ValueSet else len(value)) <= _LONGEST_COMPARED:
            return kind, *map(_identity, value)
    elif kind.__hash__ is not None:
        return kind, value
    return object, id(value)
