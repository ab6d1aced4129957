"""Loops that run for long, as the plain Python that a person would have written for them.

The closures of `expressions` test every operand's type, since it could be a variable, a decimal or a slip.
Here `shapes` finds the types of a loop's inputs once, and `writer` turns the loop into a comprehension that
needs no tests. Whatever it does not know stays a closure. Translated code reports nothing: if it meets an
error, a fault or a variable in a condition, the closures do those rounds again.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from srch.errors import ModelError
from srch.ground import limits
from srch.ground.context import Frame
from srch.ground.loops import LoopText
from srch.ground.scope import LetValue
from srch.ground.translation.runtime import Unfit
from srch.ground.translation.shapes import UNKNOWN, Shape, Shapes, of_row
from srch.ground.translation.writer import ModelNames, Writer
from srch.problem.values import Value, ValueSet
from srch.syntax import tree

_MOST_VERSIONS = 32  # of one loop, each for inputs of other shapes
_MISHAPS = (
    Unfit,
    ModelError,
    ArithmeticError,
    LookupError,
    TypeError,
    ValueError,
    SyntaxError,
    RecursionError,
)


class Translation:
    """Gives the elements of some rounds of a loop or, with no `text.element`, what each round binds."""

    def __init__(self, names: ModelNames, text: LoopText) -> None:
        self.names = names
        self.text = text
        mentioned = tree.names_in((text.loops[0].filters, text.loops[1:], text.element))
        self._inputs = {name: local for name, local in text.scope.names.items() if name in mentioned}
        constants = map(names.constant_so_far, mentioned)
        self._dicts = {id(each): each for each in constants if type(each) is dict}  # that the rounds read
        self._shapes = Shapes(names.context.shapes, self._inferred)
        self._versions: dict[tuple[tuple[Shape, ...], int], Any] = {}

    def run(self, frame: Frame, collection: Value, values: Sequence[Value], later: int) -> list[Value] | None:
        """See `loops.Translated`."""
        context = self.names.context
        guards, faults, risks, steps = context.guards, len(context.faults), context.risks, context.steps
        try:
            inputs = [
                local.code(frame) if isinstance(local, LetValue) else frame[local]
                for local in self._inputs.values()
            ]
            if any(each is None for each in inputs):  # a parameter that `lifting` leaves unbound
                raise Unfit
            if (element := self._shapes.of_value(collection).element) == UNKNOWN:
                element = self._shapes.of_value(values).element
            shapes = (element, *map(self._shapes.of_value, inputs))
            # A loop over a dict that it also reads takes each value with its key, and need not look it up.
            rounds: Iterable[Value] = values
            own = self._dicts.get(id(collection.members if type(collection) is ValueSet else collection))
            if own:  # `values` is a run of its keys, in order
                end = len(own) - later
                rounds = zip(values, context.derived(own, _values_of)[end - len(values) : end], strict=True)
            function = self._versions.get((shapes, id(own))) or self._written(shapes, own)
            results: list[Value] = function(rounds, *inputs)
            if context.risks == risks:
                return results
        except _MISHAPS:
            if context.steps > limits.STEPS:
                raise
        context.guards, context.steps = guards, steps
        del context.faults[faults:]
        return None

    def _written(self, shapes: tuple[Shape, ...], own: Value) -> Any:
        if len(self._versions) >= _MOST_VERSIONS:
            raise Unfit
        inputs = dict(zip(self._inputs, shapes[1:], strict=True))
        writer = Writer(self.names, self._shapes, self.text.loops[0].source.span)
        function = self._versions[shapes, id(own)] = writer.function(self.text, shapes[0], inputs, own)
        return function

    def _inferred(self, value: Value) -> Shape | None:
        """The shape of a constant, if that follows closely enough from what it was made from."""
        # The source is taken out, since an expression may lead back to the same value under another name.
        _, source = self.names.sources.pop(id(value), (None, None))
        if isinstance(source, dict):
            return Shape(list, (of_row(source.items()),))
        if source:
            with suppress(*_MISHAPS):
                shape = Writer(self.names, self._shapes, source.span).value(source, {}).shape
                return shape if shape.is_tight else None
        return None


def _values_of(table: dict[Value, Value]) -> list[Value]:
    return list(table.values())
