"""An expression as generated Python: its value, and its bounds while some variables are still open."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from types import CodeType
from typing import Any

from srch.problem import expr as ir
from srch.problem.expr import Expr, Var, postorder
from srch.problem.rewrite import results_by_value

Bounds = tuple[int, int]

_LONGEST_TABULATED = 1024
_LONGEST_CHAIN = 16  # of operators; Python's compiler recurses along one

_VALUES: dict[type[Expr], str] = {
    ir.Equal: "{0} == {1}",
    ir.AtMost: "{0} <= {1}",
    ir.Not: "not {0}",
    ir.Product: "{0} * {1}",
    ir.Abs: "abs({0})",
    ir.If: "{1} if {0} else {2}",
    ir.Min: "min({all})",
    ir.Max: "max({all})",
    ir.And: "0 not in ({all})",
    ir.Or: "1 in ({all})",
}
# `l` and `h` are the arguments' low and high bounds.
_BOUNDS: dict[type[Expr], str] = {
    ir.Equal: "{l[0]} == {h[0]} == {l[1]} == {h[1]}, {l[0]} <= {h[1]} and {l[1]} <= {h[0]}",
    ir.AtMost: "{h[0]} <= {l[1]}, {l[0]} <= {h[1]}",
    ir.Not: "not {h[0]}, not {l[0]}",
    ir.Abs: "max(0, {l[0]}, -{h[0]}), max(-{l[0]}, {h[0]})",
    **dict.fromkeys((ir.Min, ir.And), "min({lows}), min({highs})"),
    **dict.fromkeys((ir.Max, ir.Or), "max({lows}), max({highs})"),
}


class _Function:
    """Straight-line code. Equal shapes give equal text, which is compiled once."""

    def __init__(self, scope: Sequence[Var]) -> None:
        self.parameters: dict[Expr, str] = {var: f"x{at}" for at, var in enumerate(scope)}
        self.constants: dict[str, Any] = {}
        self.lines: list[str] = []

    def constant(self, value: object) -> str:
        self.constants[name := f"c{len(self.constants)}"] = value
        return name

    def sum(self, node: ir.Sum, terms: Iterable[str]) -> str:
        parts = [term if by == 1 else f"{by} * {term}" for by, term in zip(node.weights, terms, strict=True)]
        parts += [self.constant(node.offset)] if node.offset else []
        return " + ".join(parts) if len(parts) <= _LONGEST_CHAIN else f"sum(({', '.join(parts)}))"

    def returning(self, result: str) -> Any:
        head = f"def function({', '.join(self.parameters.values())}):"
        exec(_compiled("\n ".join([head, *self.lines, f"return {result}"])), self.constants)
        return self.constants["function"]


@lru_cache(maxsize=1024)
def _compiled(source: str) -> CodeType:
    return compile(source, "<generated>", "exec")


def value_function(root: Expr, scope: Sequence[Var]) -> Callable[..., int]:
    """It takes a value for each variable of the scope."""
    code = _Function(scope)
    names = dict(code.parameters)
    for node in postorder([root]):
        if node.args:
            names[node] = f"v{len(names)}"
            code.lines.append(f"{names[node]} = {_value(code, node, [names[arg] for arg in node.args])}")
        elif node not in names:
            names[node] = code.constant(node.lo)
    function: Callable[..., int] = code.returning(names[root])
    return function


def _value(code: _Function, node: Expr, args: list[str]) -> str:
    if isinstance(node, ir.Sum):
        return code.sum(node, args)
    if isinstance(node, ir.In) and len(node.domain.intervals) == 1:
        return f"{code.constant(node.domain.lo)} <= {args[0]} <= {code.constant(node.domain.hi)}"
    if isinstance(node, ir.In) and node.domain.size <= _LONGEST_TABULATED:
        return f"{args[0]} in {code.constant(frozenset(node.domain))}"
    template = _VALUES.get(type(node)) or code.constant(node.apply) + "({all})"
    return template.format(*args, all=", ".join(args))


def bounds_function(root: Expr, scope: Sequence[Var]) -> Callable[..., Bounds]:
    """It takes the values left to each variable of the scope."""

    def is_tabulated(node: Expr) -> bool:
        return node.sole is not None and node.sole.domain.size <= _LONGEST_TABULATED

    code = _Function(scope)
    numbers: dict[Expr, int] = {}
    for node in postorder([root], is_tabulated):
        at = numbers[node] = len(numbers)
        if isinstance(node, Var):
            bounds = f"min({code.parameters[node]}), max({code.parameters[node]})"
        elif node.sole and is_tabulated(node):
            table = code.constant(results_by_value(node, node.sole.domain).get)
            code.lines.append(f"results = [*map({table}, {code.parameters[node.sole]})]")
            bounds = "min(results), max(results)"
        elif node.args:
            bounds = _bounds(code, node, *([f"{end}{numbers[arg]}" for arg in node.args] for end in "lh"))
        else:
            bounds = code.constant((node.lo, node.hi))
        code.lines.append(f"l{at}, h{at} = {bounds}")
    function: Callable[..., Bounds] = code.returning(f"l{numbers[root]}, h{numbers[root]}")
    return function


def _bounds(code: _Function, node: Expr, lows: list[str], highs: list[str]) -> str:
    if isinstance(node, ir.Sum):
        ends = [
            (lo, hi) if by > 0 else (hi, lo) for by, lo, hi in zip(node.weights, lows, highs, strict=True)
        ]
        return ", ".join(code.sum(node, terms) for terms in zip(*ends, strict=True))
    template = _BOUNDS.get(type(node)) or code.constant(partial(_span, node)) + "(({lows},), ({highs},))"
    return template.format(l=lows, h=highs, lows=", ".join(lows), highs=", ".join(highs))


def _span(node: Expr, lows: Sequence[int], highs: Sequence[int]) -> Bounds:
    """A node's bounds, given those of its arguments."""
    if lows == highs:
        value = node.apply(*lows)
        return value, value
    match node:
        case ir.In():
            met = [(lo, hi) for lo, hi in node.domain.intervals if lo <= highs[0] and lows[0] <= hi]
            return any(lo <= lows[0] and highs[0] <= hi for lo, hi in met), bool(met)
        case ir.If():
            return min(lows[2 - highs[0] : 3 - lows[0]]), max(highs[2 - highs[0] : 3 - lows[0]])
        case ir.Element():
            items = slice(1 + max(0, lows[0]), 2 + highs[0])
            return min(lows[items]), max(highs[items])
        case ir.Product():
            corners = [a * b for a in (lows[0], highs[0]) for b in (lows[1], highs[1])]
            return max(node.lo, min(corners)), max(corners)
        case ir.Global():
            return 0, node.may_hold(lows, highs)
    return node.lo, node.hi
