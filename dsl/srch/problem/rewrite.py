"""Rewrites that keep an expression's value: substitution, tabulation and decomposition."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any

from srch.problem import build
from srch.problem import expr as ir
from srch.problem.expr import Expr, Var, postorder


def rebuild(node: Expr, args: Sequence[Expr]) -> Expr:
    """The same operation on other arguments, simplified."""
    match node:
        case _ if tuple(args) == node.args:
            return node
        case ir.Sum():
            return build.linear(zip(node.weights, args, strict=True), node.offset)
        case ir.In():
            return build.member(args[0], node.domain)
        case ir.Lookup():
            return build.lookup(node.table, args)
        case ir.Element():
            return build.element(args[0], args[1:])
        case ir.Read():
            return build.read(node.block, args[0])
        case ir.Global():
            return node.rebuilt(args)
        case ir.Min():
            return build.minimum(args)
        case ir.Max():
            return build.maximum(args)
        case ir.And():
            return build.all_of(args)
        case ir.Or():
            return build.any_of(args)
        case ir.Product():
            return build.multiply(*args)
        case ir.Quotient():
            return build.quotient(*args)
        case ir.Remainder():
            return build.remainder(*args)
        case ir.Isqrt():
            return build.isqrt(*args)
        case ir.Abs():
            return build.absolute(*args)
        case ir.Equal():
            return build.equal(*args)
        case ir.AtMost():
            return build.at_most(*args)
        case ir.Not():
            return build.negation(*args)
        case ir.If():
            return build.if_else(*args)
    raise TypeError(type(node).__name__)


def substitute(roots: Sequence[Expr], replacements: Mapping[Any, Expr]) -> list[Expr]:
    """Replace some nodes, usually variables, and simplify what lies above them."""
    new: dict[Expr, Expr] = {}
    for node in postorder(roots, replacements.__contains__):
        replacement = replacements.get(node)
        new[node] = replacement or rebuild(node, [new[arg] for arg in node.args])
    return [new[root] for root in roots]


def terms_of(expr: Expr) -> dict[Expr, int]:
    """An expression as a weight for each term. The constant is the weight of ONE."""
    if isinstance(expr, ir.Sum):
        return {**dict(zip(expr.args, expr.weights, strict=True)), build.ONE: expr.offset}
    return {build.ONE: expr.lo} if expr.lo == expr.hi else {expr: 1}


def columns(roots: Iterable[Expr], values: Sequence[int]) -> list[Sequence[int]]:
    """The values of expressions that read one and the same variable, for each of that variable's `values`."""
    return columns_over(roots, lambda _: values, len(values))


def results_by_value(expr: Expr, values: Iterable[int]) -> dict[int, int]:
    """What an expression that reads one variable comes to, for each of that variable's `values`."""
    listed = list(values)
    return dict(zip(listed, columns([expr], listed)[0], strict=True))


def columns_over(
    roots: Iterable[Expr], values: Callable[[Var], Sequence[int]], length: int
) -> list[Sequence[int]]:
    """The values of expressions in each of `length` states, given each variable's `values` in them."""
    roots = list(roots)
    column: dict[Expr, Sequence[int]] = {}
    for node in postorder(roots):
        if isinstance(node, Var):
            column[node] = values(node)
        elif (
            isinstance(node, ir.Lookup)
            and isinstance(listed := node.table.rows, ir.Column)
            and listed.covers(node.args[0])
        ):
            column[node] = listed.at(column[node.args[0]])
        elif isinstance(node, ir.Lookup):  # the commonest node, at the speed of a dict
            keys = [column[arg] for arg in node.args]
            rows = keys[0] if len(keys) == 1 else zip(*keys, strict=True)
            column[node] = list(map(node.table.rows.get, rows, repeat(node.table.default)))
        elif isinstance(node, ir.In) and len(node.domain.intervals) == 1:
            lo, hi = node.domain.intervals[0]
            column[node] = [1 if lo <= value <= hi else 0 for value in column[node.args[0]]]
        elif node.args:
            column[node] = list(map(node.apply, *(column[arg] for arg in node.args)))
        else:
            column[node] = list(repeat(node.lo, length))
    return [column[root] for root in roots]


def tabulate(roots: Sequence[Expr], largest: int = 1024) -> list[Expr]:
    """Turn each largest part that reads one variable into a constant, an In, a linear term or a Lookup.

    Variables with more than `largest` values are left alone. The parts of an And, Or or Sum that read the
    same variable are tabulated together.
    """

    def small(node: Expr) -> bool:
        return node.sole is not None and node.sole.domain.size <= largest

    def as_table(node: Expr) -> Expr:
        if (
            node.sole is None
            or node is node.sole
            or (isinstance(node, ir.In | ir.Sum) and node.args == (node.sole,))
        ):
            return node
        return build.tabulated(node.sole, results_by_value(node, node.sole.domain))

    def regroup(node: ir.And | ir.Or | ir.Sum) -> Expr:
        groups: dict[Expr, list[int]] = {}
        for at, arg in enumerate(node.args):
            groups.setdefault(arg.sole if arg.sole and small(arg) else arg, []).append(at)
        if len(groups) == len(node.args):
            return node
        if isinstance(node, ir.Sum):
            sums = [build.linear((node.weights[at], node.args[at]) for at in ats) for ats in groups.values()]
            return build.linear(((1, as_table(part) if small(part) else part) for part in sums), node.offset)
        join = build.all_of if isinstance(node, ir.And) else build.any_of
        parts = [join(node.args[at] for at in ats) for ats in groups.values()]
        return join(as_table(part) if small(part) else part for part in parts)

    new: dict[Expr, Expr] = {}
    for node in postorder(roots, small):
        result = node if small(node) else rebuild(node, [new[arg] for arg in node.args])
        if small(result):
            result = as_table(result)
        elif isinstance(result, ir.And | ir.Or | ir.Sum):
            result = regroup(result)
        new[node] = result
    return [new[root] for root in roots]


def without_globals(roots: Sequence[Expr]) -> list[Expr]:
    """Decompose every global condition under `roots`."""
    while found := [node for node in postorder(roots) if isinstance(node, ir.Global)]:
        roots = substitute(roots, {node: node.decomposed() for node in found})
    return list(roots)
