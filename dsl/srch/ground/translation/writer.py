"""Writes a loop as one Python function, given the shapes of its inputs.

A method for a form gives None if it does not know those shapes, and the form is then left to its closure.
Whatever comes from a model is passed in as an object, never as source.
"""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import count, pairwise
from typing import Any, NamedTuple, Protocol

from srch.ground import limits
from srch.ground.context import Context, Site
from srch.ground.expressions import Compiler
from srch.ground.functions import FUNCTIONS
from srch.ground.loops import LoopText
from srch.ground.scope import Scope
from srch.ground.translation.shapes import BOOLEAN, TEXT, UNKNOWN, Shape, Shapes, integer, joined
from srch.problem.domain import INT_MAX, INT_MIN, Domain
from srch.problem.values import Value, ValueSet
from srch.syntax import tree
from srch.syntax.tree import Op

_LARGEST_SHAPE = 64  # a value that doubles at each level is left to the closures, which refuse it
_LISTS = (tree.Generator, tree.ListComprehension)
_ANY_INTEGER = integer(INT_MIN, INT_MAX)
_LENGTH = integer(0, limits.COLLECTION)
# The shapes of some built-in functions' results, given that of a constant first argument.
_RESULTS: dict[str, Callable[[Shape], Shape]] = {
    **dict.fromkeys(("int", "gcd", "lcm", "len"), lambda _: _ANY_INTEGER),
    **dict.fromkeys(("str", "join", "lower", "upper"), lambda _: TEXT),
    **dict.fromkeys(("sorted", "reversed"), lambda xs: Shape(list, (xs.element,))),
    "set": lambda xs: Shape(ValueSet, (xs.element,)),
    "indices": lambda _: Shape(ValueSet, (_LENGTH,)),
}


class Unfit(Exception):
    """Only the closures can go on from here."""


class ModelNames(Protocol):
    context: Context
    compiler: Compiler
    definitions: dict[str, tree.Def]
    recursive: set[str]

    def constant_so_far(self, name: str) -> Value: ...


class Text(NamedTuple):
    """A Python expression that needs no brackets round it."""

    source: str
    shape: Shape
    items: "Sequence[Text] | None" = None  # of a tuple, if to read each costs no more than to read the whole
    value: Value = None  # if it is the same in every round


Locals = Mapping[str, Text]


class Writer:
    def __init__(self, names: ModelNames, shapes: Shapes, text: LoopText) -> None:
        self.names, self.shapes, self.text = names, shapes, text
        self._is_rounded = text.scope.is_rounded
        self._numbers = count()
        self._definitions: dict[object, Text | None] = {}  # None while one is being written
        context, span = names.context, text.loops[0].source.span

        def over(values: Collection[Value]) -> Collection[Value]:
            if len(values) > limits.COLLECTION:
                raise Unfit
            context.spend(len(values), span)
            return values

        # The watchdog tells the grounder's code by its module's name.
        self._globals = {"__name__": __name__, "ValueSet": ValueSet, "isqrt": math.isqrt, "over": over}
        self._globals |= {each.__name__: each for each in (_fit, _natural, _truth, _members, _iterable)}

    def function(self, element: Shape, inputs: Mapping[str, Shape]) -> Any:
        """It takes some values of the first loop, and then the inputs."""
        text, known = self.text, {name: self._local(shape) for name, shape in inputs.items()}
        bound: list[str] = []
        clauses, inner = self._clauses(text.loops, known, Text("values", element), bound)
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
        return _indexable(f"v{next(self._numbers)}", shape)

    # Expressions

    def value(self, node: tree.Expr, known: Locals) -> Text:
        try:
            text = self._form(node, known)
        except Unfit:
            text = None
        return text if text and text.shape.size <= _LARGEST_SHAPE else self._closure(node, known)

    def test(self, node: tree.Expr, known: Locals) -> str:
        text = self.value(node, known)
        return text.source if text.shape.type is bool else f"_truth({text.source})"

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
                return _arithmetic(self.value(node.operand, known), Op.MULTIPLY, self._constant(-1))
            case tree.Arithmetic():
                result: Text | None = self.value(node.first, known)
                for link in node.links:
                    result = result and _arithmetic(result, link.op, self.value(link.operand, known))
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
                return _tuple([self.value(item, known) for item in node.items])
            case tree.ListOf():
                items = [self.value(item, known) for item in node.items]
                element = joined(*(item.shape for item in items))
                return Text(f"[{', '.join(item.source for item in items)}]", Shape(list, (element,)))
            case tree.Subscript():
                return _subscript(self.value(node.target, known), self.value(node.key, known))
            case tree.Generator() | tree.ListComprehension() | tree.SetComprehension():
                clauses, inner = self._clauses(node.loops, known)
                source, shape, *_ = self.value(node.element, inner)
                if isinstance(node, _LISTS):
                    return Text(f"[{source} {clauses}]", Shape(list, (shape,)))
                return Text(f"ValueSet({{{source}: None {clauses}}})", Shape(ValueSet, (shape,)))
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
            source = f"{source}.members" if value is None else self._passed(_members(value))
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
            source, shape, *_ = first if first and not at else self._source(loop.source, inner)
            target = self._pattern(loop.pattern, shape, inner, [] if bound is None else bound)
            words += [f"for {target} in {source}", *(f"if {self.test(each, inner)}" for each in loop.filters)]
        return " ".join(words), inner

    def _source(self, node: tree.Expr, known: Locals) -> Text:
        """What a loop runs over, with the shape of one element."""
        if ends := self._ends(node, known):
            lo, hi = ends
            return Text(f"over(range({lo.source}, {hi.source} + 1))", integer(lo.shape.lo, hi.shape.hi))
        source, shape, *_ = self.value(node, known)
        is_plain = shape.type in (list, tuple, dict, str)
        return Text(f"over({source if is_plain else f'_iterable({source})'})", shape.element)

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
        return f"({', '.join(targets)},)"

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
                return Text(
                    f"len([0 {clauses} if {self.test(first.element, inner)}])", integer(0, limits.STEPS)
                )
            return Text(self._quantified(first.element, clauses, inner, name == "all"), BOOLEAN)
        if name not in _RESULTS and name not in ("abs", "isqrt", "sum", "min", "max"):
            return None
        given = [self.value(each, known) for each in call.arguments]
        shape, sources = given[0].shape, ", ".join(each.source for each in given)
        if name == "len" and shape.type in (list, tuple, dict, str):
            return Text(f"len({sources})", _LENGTH)
        if name in _RESULTS:
            if not all(_is_constant(each.shape) for each in given):
                return None
            site = self._passed(Site(self.names.context, call.span))
            return Text(f"{self._passed(FUNCTIONS[name])}({site}, {sources})", _RESULTS[name](shape))
        if name in ("abs", "isqrt"):
            most = max(-shape.lo, shape.hi)
            bounds = (0, most if name == "abs" else math.isqrt(most))
            return _integer(f"{name}({sources})", bounds) if shape.is_integer else None
        if len(given) == 1 and shape.type not in (list, tuple, ValueSet):
            return None
        element = shape.element if len(given) == 1 else joined(*(each.shape for each in given))
        sources = f"over(_iterable({sources}))" if len(given) == 1 and shape.type is ValueSet else sources
        if name == "sum":
            bounds = (min(0, element.lo) * limits.STEPS, max(0, element.hi) * limits.STEPS)
            return _integer(f"sum({sources})", bounds) if element.is_integer else None
        is_ordered = element.kind is int or element.kind == (int,) * len(element.parts)
        return Text(f"{name}({sources})", element) if is_ordered else None


def _is_constant(shape: Shape) -> bool:
    return shape.type is not object and all(map(_is_constant, shape.parts))


def _unpacked(pattern: tree.Pattern, text: Text) -> Iterator[tuple[str, Text]]:
    if isinstance(pattern, tree.Name):
        yield pattern.name, text
    elif text.items is None or len(text.items) != len(pattern.items):
        raise Unfit
    else:
        for each in zip(pattern.items, text.items, strict=True):
            yield from _unpacked(*each)


def _indexable(source: str, shape: Shape) -> Text:
    """A name, or a part of one."""
    items = [_indexable(f"{source}[{at}]", part) for at, part in enumerate(shape.parts)]
    return Text(source, shape, items if shape.type is tuple else None)


def _tuple(items: Sequence[Text]) -> Text:
    source = f"({''.join(item.source + ', ' for item in items)})"
    return Text(source, Shape(tuple, tuple(item.shape for item in items)), items)


def _integer(source: str, bounds: Collection[int]) -> Text:
    lo, hi = min(bounds), max(bounds)
    if lo < INT_MIN or hi > INT_MAX:
        return Text(f"_fit({source})", integer(max(lo, INT_MIN), min(hi, INT_MAX)))
    return Text(source, integer(lo, hi))


def _arithmetic(a: Text, op: Op, b: Text) -> Text | None:
    x, y, source = a.shape, b.shape, f"({a.source} {op.value} {b.source})"
    if x.is_integer and y.is_integer:
        most = max(-x.lo, x.hi)
        match op:
            case Op.ADD:
                return _integer(source, (x.lo + y.lo, x.hi + y.hi))
            case Op.SUBTRACT:
                return _integer(source, (x.lo - y.hi, x.hi - y.lo))
            case Op.MULTIPLY:
                return _integer(source, [m * n for m in (x.lo, x.hi) for n in (y.lo, y.hi)])
            case Op.DIVIDE:
                return _integer(source, (0 if min(x.lo, y.lo) >= 0 else -most, most))
            case Op.MODULO:
                return _integer(source, (0, y.lo, y.hi))
            case Op.POWER:
                if y.lo >= 0 and y.hi < 64:
                    return _integer(source, (0 if x.lo >= 0 else -(most**y.hi), most**y.hi, 1))
                return _integer(f"({a.source} ** _natural({b.source}, 63))", (INT_MIN - 1, INT_MAX + 1))
        return None
    if tuple not in (x.type, y.type) or op not in (Op.ADD, Op.SUBTRACT, Op.MULTIPLY):
        return None
    if not all(each.items is not None if each.shape.type is tuple else _is_cheap(each) for each in (a, b)):
        result = _arithmetic(_indexable("a", x), op, _indexable("b", y))
        return result and Text(f"(lambda a, b: {result.source})({a.source}, {b.source})", result.shape)
    if op is Op.MULTIPLY:
        point, factor = (a, b) if y.is_integer else (b, a)
        pairs = [(item, factor) for item in point.items or ()] if factor.shape.is_integer else []
    else:
        is_alike = x.type is y.type and len(x.parts) == len(y.parts)
        pairs = list(zip(a.items or (), b.items or (), strict=True)) if is_alike else []
    items = [item for left, right in pairs if (item := _arithmetic(left, op, right))]
    return _tuple(items) if pairs and len(items) == len(pairs) else None


def _is_cheap(text: Text) -> bool:
    return "(" not in text.source


def _subscript(target: Text, key: Text) -> Text | None:
    shape, source = target.shape, f"{target.source}[{key.source}]"
    if shape.type is dict:
        parts = key.shape.parts or (key.shape,)
        if not all(part.kind and part.type not in (Decimal, tuple) for part in parts):
            return None
        return Text(source, dict(shape.fields).get(key.value, shape.parts[1]))
    if shape.type not in (list, tuple, str):
        return None
    if key.items and len(key.items) == 2 and shape.element.type in (list, str):
        row = _subscript(target, key.items[0])
        return row and _subscript(row, key.items[1])
    if not key.shape.is_integer:
        return None
    if shape.type is tuple and key.value in range(len(shape.parts)):
        part = shape.parts[key.value]
        return _indexable(source, part) if _is_cheap(target) else Text(source, part)
    return Text(source if key.shape.lo >= 0 else f"{target.source}[_natural({key.source})]", shape.element)


# What translated code calls


def _fit(number: int) -> int:
    if not INT_MIN <= number <= INT_MAX:
        raise Unfit
    return number


def _natural(number: int, most: int = INT_MAX) -> int:
    if not 0 <= number <= most:
        raise Unfit
    return number


def _truth(value: Value) -> bool:
    if type(value) is not bool:
        raise Unfit
    return value


def _members(values: ValueSet) -> Value:
    """What is quickest to search."""
    members = values.members
    return (
        range(members.lo, members.hi + 1)
        if isinstance(members, Domain) and len(members.intervals) == 1
        else members
    )


def _iterable(values: Value) -> Value:
    if type(values) is ValueSet and values.size <= limits.COLLECTION:
        return members if isinstance(members := _members(values), dict | range) else list(members)
    if not isinstance(values, list | tuple | dict | str):
        raise Unfit
    return values
