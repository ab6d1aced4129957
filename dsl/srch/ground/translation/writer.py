"""Writes a loop as one Python function, given the shapes of its inputs.

A method for a form gives None if it does not know those shapes, and the form is then left to its closure.
Whatever comes from a model is passed in as an object, never as source.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from itertools import count, pairwise
from typing import Any, Protocol

from srch.errors import Span
from srch.ground import limits
from srch.ground.context import Context, Site
from srch.ground.expressions import Compiler
from srch.ground.functions import ROUNDED
from srch.ground.loops import LoopText
from srch.ground.scope import Scope
from srch.ground.sequences import make_dict
from srch.ground.translation import runtime
from srch.ground.translation.operations import (
    Text,
    arithmetic,
    in_line,
    indexable,
    result_of,
    subscript,
    tuple_of,
)
from srch.ground.translation.runtime import Unfit
from srch.ground.translation.shapes import BOOLEAN, UNKNOWN, Shape, Shapes, integer, joined
from srch.problem.values import Value, ValueSet
from srch.syntax import tree
from srch.syntax.tree import Op

_LARGEST_SHAPE = 64  # a value that doubles at each level is left to the closures, which refuse it
_COUNT = integer(0, limits.STEPS)
_FEW_STEPS = 1000
_LISTS = (tree.Generator, tree.ListComprehension)


class ModelNames(Protocol):
    context: Context
    compiler: Compiler
    definitions: dict[str, tree.Def]
    sources: dict[int, tuple[Value, tree.Expr | dict[str, list[Value]]]]
    recursive: set[str]

    def constant_so_far(self, name: str) -> Value: ...

    def built_in(self, name: str) -> Callable[..., Value]: ...


Locals = Mapping[str, Text]


class Writer:
    def __init__(self, names: ModelNames, shapes: Shapes, span: Span) -> None:
        """`span` is where to report that the code takes too many steps."""
        self.names, self.shapes = names, shapes
        self._is_rounded = False
        self._numbers = count()
        self._entries: dict[tuple[int, str], str] = {}  # the local that holds a dict's value, by dict and key
        self._definitions: dict[object, Text | None] = {}  # None while one is being written
        context, unspent = names.context, 0

        def over(values: Collection[Value]) -> Collection[Value]:
            """Count a loop's steps. Those of short loops are handed on together."""
            nonlocal unspent
            if (unspent := unspent + len(values)) > _FEW_STEPS:
                steps, unspent = unspent, 0
                if len(values) > limits.COLLECTION:
                    raise Unfit
                context.spend(steps, span)
            return values

        # The watchdog tells the grounder's code by the `__name__` among these.
        self._globals = {**vars(runtime), "over": over}

    def function(self, text: LoopText, element: Shape, inputs: Mapping[str, Shape], own: Value) -> Any:
        """It takes some values of the first loop, and then the inputs.

        If those values are the keys of its `own` dict, each is paired with what the dict has for it.
        """
        self._is_rounded = text.scope.is_rounded
        known = {name: self._local(shape) for name, shape in inputs.items()}
        bound: list[str] = []
        clauses, inner = self._clauses(text.loops, known, Text("values", element, value=own), bound)
        if text.element is None:
            body = f"[({', '.join(bound)},) {clauses}]"
        elif text.goes_on is None:
            if not (element_text := self._form(text.element, inner)):
                raise Unfit
            body = f"[{element_text.source} {clauses}]"
        else:
            settled = self._quantified(text.element, clauses, inner, text.goes_on)
            body = f"[] if {settled} is {text.goes_on} else [(None, {not text.goes_on})]"
        return self._defined(["values", *(each.source for each in known.values())], body)

    def _defined(self, parameters: Sequence[str], body: str) -> Any:
        return eval(compile(f"lambda {', '.join(parameters)}: {body}", "<srch loop>", "eval"), self._globals)

    def _passed(self, value: object) -> str:
        self._globals[name := f"given{next(self._numbers)}"] = value
        return name

    def _constant(self, value: Value) -> Text:
        shape = integer(value) if type(value) is int else self.shapes.of_value(value)
        items = list(map(self._constant, value)) if shape.type is tuple else None
        return Text(self._passed(value), shape, items, value)

    def _local(self, shape: Shape) -> Text:
        return indexable(f"v{next(self._numbers)}", shape)

    # Expressions

    def value(self, node: tree.Expr, known: Locals) -> Text:
        try:
            text = self._form(node, known)
        except Unfit:
            text = None
        return text if text and text.shape.size <= _LARGEST_SHAPE else self._closure(node, known)

    def test(self, node: tree.Expr, known: Locals) -> str:
        text = self.value(node, known)
        return text.source if text.shape.type is bool else f"truth({text.source})"

    def _closure(self, node: tree.Expr, known: Locals) -> Text:
        scope, used = Scope(), [name for name in tree.names_in(node) if name in known]
        scope.is_rounded, scope.layout.is_definition = self._is_rounded, True
        for name in used:
            scope.declare(tree.Name(node.span, name))
        code = self.names.compiler.compile(node, scope)
        frame = [known[name].source for name in used] + ["None"] * (scope.layout.size - len(used))
        return Text(f"{self._passed(code)}([{', '.join(frame)}])", UNKNOWN)

    def _form(self, node: tree.Expr, known: Locals) -> Text | None:
        match node:
            case tree.Literal():
                return self._constant(node.value)
            case tree.Name():
                value = self.names.constant_so_far(node.name)
                return known.get(node.name) or (None if value is None else self._constant(value))
            case tree.Negate():
                return arithmetic(self.value(node.operand, known), Op.MULTIPLY, self._constant(-1))
            case tree.Arithmetic():
                result: Text | None = self.value(node.first, known)
                for link in node.links:
                    result = result and arithmetic(result, link.op, self.value(link.operand, known))
                return result
            case tree.Comparison():
                return self._comparison(node, known)
            case tree.Not():
                return Text(f"(not {self.test(node.operand, known)})", BOOLEAN)
            case tree.And() | tree.Or():
                word = " and " if isinstance(node, tree.And) else " or "
                return Text(f"({word.join(self.test(each, known) for each in node.operands)})", BOOLEAN)
            case tree.Implies():
                return Text(
                    f"(not {self.test(node.premise, known)} or {self.test(node.conclusion, known)})", BOOLEAN
                )
            case tree.Conditional():
                a, b = self.value(node.then, known), self.value(node.otherwise, known)
                source = f"({a.source} if {self.test(node.condition, known)} else {b.source})"
                return Text(source, joined(a.shape, b.shape))
            case tree.TupleOf():
                return tuple_of([self.value(item, known) for item in node.items])
            case tree.ListOf():
                items = [self.value(item, known) for item in node.items]
                element = joined(*(item.shape for item in items))
                return Text(f"[{', '.join(item.source for item in items)}]", Shape(list, (element,)))
            case tree.Subscript():
                target, key = self.value(node.target, known), self.value(node.key, known)
                entry, text = self._entries.get((id(target.value), key.source)), subscript(target, key)
                return indexable(entry, text.shape) if entry and text else text
            case tree.Generator() | tree.ListComprehension() | tree.SetComprehension():
                clauses, inner = self._clauses(node.loops, known)
                source, shape, *_ = self.value(node.element, inner)
                if isinstance(node, _LISTS):
                    return Text(f"[{source} {clauses}]", Shape(list, (shape,)))
                return Text(f"ValueSet({{{source}: None {clauses}}})", Shape(ValueSet, (shape,)))
            case tree.DictComprehension():
                clauses, inner = self._clauses(node.loops, known)
                pair = tuple_of([self.value(node.key, inner), self.value(node.value, inner)])
                make = self._passed(partial(make_dict, Site(self.names.context, node.span)))
                return Text(f"{make}([{pair.source} {clauses}])", Shape(dict, pair.shape.parts))
            case tree.Call(keywords=()) if node.function.name in self.names.definitions:
                return self._call(self.names.definitions[node.function.name], node.arguments, known)
            case tree.Call(keywords=()):
                return self._built_in(node, known)
        return None

    def _comparison(self, node: tree.Comparison, known: Locals) -> Text | None:
        first, (_, op, last) = self.value(node.first, known), node.links[0]
        if op in (Op.IN, Op.NOT_IN) and len(node.links) == 1:
            test = self._membership(first, last, known)
            return Text(f"({'not ' * (op is Op.NOT_IN)}{test})", BOOLEAN) if test else None
        operands, source = [first, *(self.value(link.operand, known) for link in node.links)], first.source
        for (a, b), (_, op, _) in zip(pairwise(operands), node.links, strict=True):
            kind = a.shape.kind
            if not kind or kind != b.shape.kind or op in (Op.IN, Op.NOT_IN):
                return None
            if kind is not int and op not in (Op.EQ, Op.NE):
                return None
            source += f" {op.value} {b.source}"
        return Text(f"({source})", BOOLEAN)

    def _membership(self, item: Text, node: tree.Expr, known: Locals) -> str | None:
        if isinstance(node, tree.SetOf):
            node = tree.ListOf(node.span, node.items)
        if item.shape.is_integer and (ends := self._ends(node, known)):
            return f"{item.source} in range({ends[0].source}, {ends[1].source} + 1)"
        source, shape, _, value = self.value(node, known)
        if not item.shape.kind or item.shape.kind != shape.element.kind or item.shape.type is Decimal:
            return None
        if shape.type is ValueSet:
            source = f"{source}.members" if value is None else self._passed(runtime.members_of(value))
        elif shape.type is list and value is not None:
            source = self._passed(set(value))
        elif shape.type is list and not isinstance(node, (tree.ListOf, *_LISTS)):
            return None  # it may be long, and then the closure indexes it
        return f"{item.source} in {source}"

    # Loops

    def _clauses(
        self,
        loops: Sequence[tree.Loop],
        known: Locals,
        first: Text | None = None,
        bound: list[str] | None = None,
    ) -> tuple[str, Locals]:
        """`first` stands for the first loop's values, with the shape of one. `bound` collects the names."""
        inner, words = dict(known), []
        for at, loop in enumerate(loops):
            if first and not at:
                source, shape, *_ = first
            else:
                source, shape, *_ = self._source(loop.source, inner, is_second=bool(first) and at == 1)
            target = self._pattern(loop.pattern, shape, inner, [] if bound is None else bound)
            if first and not at and first.value:
                entry = self._local(UNKNOWN).source
                if shape.kind:  # otherwise the pattern's names may not make up the key again
                    self._entries[id(first.value), target] = entry
                target += f", {entry}"
            words += [f"for {target} in {source}", *(f"if {self.test(each, inner)}" for each in loop.filters)]
        return " ".join(words), inner

    def _source(self, node: tree.Expr, known: Locals, is_second: bool) -> Text:
        """What a loop runs over, with the shape of one element.

        The loop `is_second` if it comes straight after the function's first, whose rounds the caller limits.
        """
        if ends := self._ends(node, known):
            lo, hi = ends
            return Text(f"over(range({lo.source}, {hi.source} + 1))", integer(lo.shape.lo, hi.shape.hi))
        source, shape, *_ = self.value(node, known)
        if is_second and shape.type is tuple:  # a few rounds for each of the first loop's need no counting
            return Text(source, shape.element)
        is_plain = shape.type in (list, tuple, dict, str)
        return Text(f"over({source if is_plain else f'iterable({source})'})", shape.element)

    def _ends(self, node: tree.Expr, known: Locals) -> tuple[Text, Text] | None:
        if not isinstance(node, tree.Arithmetic) or node.links[0].op is not Op.RANGE:
            return None
        lo, hi = self.value(node.first, known), self.value(node.links[0].operand, known)
        return (lo, hi) if lo.shape.is_integer and hi.shape.is_integer else None

    def _pattern(self, pattern: tree.Pattern, shape: Shape, known: dict[str, Text], bound: list[str]) -> str:
        if isinstance(pattern, tree.Name):
            known[pattern.name] = self._local(shape)
            bound.append(known[pattern.name].source)
            return bound[-1]
        if shape.type not in (tuple, list, ValueSet):
            raise Unfit
        parts = shape.parts if shape.type is tuple else shape.parts * len(pattern.items)
        if len(parts) != len(pattern.items):
            raise Unfit
        targets = [self._pattern(*each, known, bound) for each in zip(pattern.items, parts, strict=True)]
        return tuple_of([Text(target, UNKNOWN) for target in targets]).source

    def _quantified(self, element: tree.Expr, clauses: str, known: Locals, is_all: bool) -> str:
        """Only the round that settles the matter leaves the generator."""
        settles = f"{'not ' * is_all}{self.test(element, known)}"
        return f"next(({not is_all} {clauses} if {settles}), {is_all})"

    # Calls

    def _call(self, definition: tree.Def, arguments: Sequence[tree.Expr], known: Locals) -> Text | None:
        given = [self.value(each, known) for each in arguments]
        key = (definition.name.name, *(each.shape for each in given))
        if key not in self._definitions:
            if definition.name.name in self.names.recursive:
                return None
            self._definitions[key] = None
            self._definitions[key] = self._definition(definition, [each.shape for each in given])
        function = self._definitions[key]
        return function and Text(f"{function.source}({', '.join(a.source for a in given)})", function.shape)

    def _definition(self, definition: tree.Def, shapes: Sequence[Shape]) -> Text:
        own: dict[str, Text] = {}
        parameters = [self._local(shape) for shape in shapes]
        for pattern, parameter in zip(definition.parameters, parameters, strict=True):
            own.update(_unpacked(pattern, parameter))
        outer, self._is_rounded = self._is_rounded, False
        try:
            body = self.value(definition.body, own)
        finally:
            self._is_rounded = outer
        return Text(
            self._passed(self._defined([each.source for each in parameters], body.source)), body.shape
        )

    def _built_in(self, call: tree.Call, known: Locals) -> Text | None:
        name, first = call.function.name, next(iter(call.arguments), None)
        if name in ("all", "any", "count") and isinstance(first, tree.Generator):
            clauses, inner = self._clauses(first.loops, known)
            if name == "count":
                return Text(f"len([0 {clauses} if {self.test(first.element, inner)}])", _COUNT)
            return Text(self._quantified(first.element, clauses, inner, name == "all"), BOOLEAN)
        if name in ROUNDED:
            return None
        given = [self.value(each, known) for each in call.arguments]
        if given and (text := in_line(name, given)):
            return text
        function = partial(self.names.built_in(name), Site(self.names.context, call.span))
        return Text(
            f"{self._passed(function)}({', '.join(each.source for each in given)})", result_of(name, given)
        )


def _unpacked(pattern: tree.Pattern, text: Text) -> Iterator[tuple[str, Text]]:
    if isinstance(pattern, tree.Name):
        yield pattern.name, text
    elif text.items is None or len(text.items) != len(pattern.items):
        raise Unfit
    else:
        for each in zip(pattern.items, text.items, strict=True):
            yield from _unpacked(*each)
