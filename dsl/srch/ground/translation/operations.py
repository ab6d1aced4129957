"""Operators and built-in functions as Python, for the shapes on which Python means the same.

Each gives None for other shapes. Where Python raises an error, the closures take over and report their own.
"""

import math
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import NamedTuple

from srch.ground import limits
from srch.ground.translation.shapes import BOOLEAN, TEXT, UNKNOWN, Shape, integer, joined
from srch.problem.domain import INT_MAX, INT_MIN
from srch.problem.values import Value, ValueSet
from srch.syntax.tree import Op

_ANY_INTEGER = integer(INT_MIN, INT_MAX)
_LENGTH = integer(0, limits.COLLECTION)
_SEQUENCES = (list, tuple, str)


class Text(NamedTuple):
    """A Python expression that needs no brackets round it."""

    source: str
    shape: Shape
    items: "Sequence[Text] | None" = None  # of a tuple, if to read each costs no more than to read the whole
    value: Value = None  # if it is the same in every round


def indexable(source: str, shape: Shape) -> Text:
    """A name, or a part of one."""
    items = [indexable(f"{source}[{at}]", part) for at, part in enumerate(shape.parts)]
    return Text(source, shape, items if shape.type is tuple else None)


def tuple_of(items: Sequence[Text]) -> Text:
    source = f"({''.join(item.source + ', ' for item in items)})"
    return Text(source, Shape(tuple, tuple(item.shape for item in items)), items)


def _integer(source: str, bounds: Collection[int]) -> Text:
    lo, hi = min(bounds), max(bounds)
    if lo < INT_MIN or hi > INT_MAX:
        return Text(f"fit({source})", integer(max(lo, INT_MIN), min(hi, INT_MAX)))
    return Text(source, integer(lo, hi))


def arithmetic(a: Text, op: Op, b: Text) -> Text | None:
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
                return _integer(f"({a.source} ** natural({b.source}, 63))", (INT_MIN - 1, INT_MAX + 1))
        return None
    if x.type is y.type is list and op is Op.ADD:
        return Text(f"over{source}", joined(x, y))
    if tuple not in (x.type, y.type) or op not in (Op.ADD, Op.SUBTRACT, Op.MULTIPLY):
        return None
    if not all(each.items is not None if each.shape.type is tuple else _is_cheap(each) for each in (a, b)):
        result = arithmetic(indexable("a", x), op, indexable("b", y))
        return result and Text(f"(lambda a, b: {result.source})({a.source}, {b.source})", result.shape)
    if op is Op.MULTIPLY:
        point, factor = (a, b) if y.is_integer else (b, a)
        pairs = [(item, factor) for item in point.items or ()] if factor.shape.is_integer else []
    else:
        is_alike = x.type is y.type and len(x.parts) == len(y.parts)
        pairs = list(zip(a.items or (), b.items or (), strict=True)) if is_alike else []
    # Only scalars and tuples have a kind. Lists are joined by `+`, but not from within a tuple.
    items = [item for left, right in pairs if left.shape.kind and (item := arithmetic(left, op, right))]
    return tuple_of(items) if pairs and len(items) == len(pairs) else None


def _is_cheap(text: Text) -> bool:
    return "(" not in text.source


def subscript(target: Text, key: Text) -> Text | None:
    shape, source = target.shape, f"{target.source}[{key.source}]"
    if shape.type is dict:
        parts = key.shape.parts or (key.shape,)
        if not all(part.kind and part.type not in (Decimal, tuple) for part in parts):
            return None
        return Text(source, dict(shape.fields).get(key.value, shape.parts[1]))
    if shape.type not in (list, tuple, str):
        return None
    if key.items and len(key.items) == 2 and shape.element.type in (list, str):
        row = subscript(target, key.items[0])
        return row and subscript(row, key.items[1])
    if not key.shape.is_integer:
        return None
    if shape.type is tuple and key.value in range(len(shape.parts)):
        part = shape.parts[key.value]
        return indexable(source, part) if _is_cheap(target) else Text(source, part)
    return Text(source if key.shape.lo >= 0 else f"{target.source}[natural({key.source})]", shape.element)


def in_line(name: str, given: Sequence[Text]) -> Text | None:
    """A call of a built-in function."""
    shape, sources = given[0].shape, ", ".join(each.source for each in given)
    element, is_listed = shape.element, shape.type in _SEQUENCES
    listed = sources if is_listed else f"over(iterable({sources}))"
    is_collection = len(given) == 1 and (is_listed or shape.type is ValueSet)
    match name:
        case "abs" | "isqrt" if shape.is_integer:
            most = max(-shape.lo, shape.hi)
            return _integer(f"{name}({sources})", (0, most if name == "abs" else math.isqrt(most)))
        case "len" if is_listed or shape.type is dict:
            return Text(f"len({sources})", _LENGTH)
        case "len" if shape.type is ValueSet:
            return _integer(f"{sources}.size", (0, INT_MAX + 1))
        case "str" if shape.type is int:
            return Text(f"str({sources})", TEXT)
        case "sum" if is_collection and element.is_integer:
            return _integer(f"sum({listed})", (0, element.lo * limits.STEPS, element.hi * limits.STEPS))
        case "min" | "max" if is_collection and _is_ordered(element):
            return Text(f"{name}({listed})", element)
        case "min" | "max" if given[1:] and _is_ordered(either := joined(*(each.shape for each in given))):
            return Text(f"{name}({sources})", either)
        case "sorted" if is_collection and _is_ordered(element):
            return Text(f"sorted({listed})", Shape(list, (element,)))
        case "set" if is_collection and element.kind:
            return Text(f"ValueSet(dict.fromkeys({listed}))", Shape(ValueSet, (element,)))
        case "alldifferent" if is_collection and is_listed and element.kind:
            return Text(f"are_distinct({sources})", BOOLEAN)
        case "zip" if all(each.shape.type in _SEQUENCES for each in given):
            return Text(f"[*zip({sources}, strict=True)]", result_of(name, given))
    return None


def _is_ordered(shape: Shape) -> bool:
    return shape.kind is int or shape.kind == (int,) * len(shape.parts)


def result_of(name: str, given: Sequence[Text]) -> Shape:
    """What is known of the result of a call that is not made in line."""
    if not given or not all(each.shape.is_constant for each in given):
        return UNKNOWN
    first = given[0].shape
    match name:
        case "int" | "gcd" | "lcm":
            return _ANY_INTEGER
        case "str" | "join" | "lower" | "upper":
            return TEXT
        case "sorted" | "reversed":
            return Shape(list, (first.element,))
        case "indices":
            return Shape(ValueSet, (integer(0, INT_MAX),))
        case "zip":
            return _tuples(*(each.shape.element for each in given))
        case "enumerate":
            return _tuples(_ANY_INTEGER, first.element)
        case "pairs":
            return _tuples(first.element, first.element)
        case "grouped" if first.element.type is tuple and len(first.element.parts) == 2:
            key, value = first.element.parts
            return Shape(dict, (key, Shape(list, (value,))))
        case "keys" if first.type is dict:
            return Shape(ValueSet, first.parts[:1])
        case "items" if first.type is dict:
            return _tuples(*first.parts)
        case "values" if first.type is dict:
            return Shape(list, first.parts[1:])
        case "get" if first.type is dict:
            return joined(first.parts[1], given[2].shape)
    return UNKNOWN


def _tuples(*parts: Shape) -> Shape:
    return Shape(list, (Shape(tuple, parts),))
