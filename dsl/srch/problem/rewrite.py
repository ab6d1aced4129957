"""Rewrites that keep an expression's value: substitution, tabulation and decomposition."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations, repeat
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
        case ir.Path():
            return build.path(args[0], args[1:])
        case ir.Cumulative():
            return build.cumulative(args[0], zip(args[1::3], args[2::3], args[3::3], strict=True))
        case ir.Regular():
            return build.regular(args, node.moves, node.first, node.last)
        case ir.Min():
            return build.minimum(args)
        case ir.Max():
            return build.maximum(args)
        case ir.And():
            return build.all_of(args)
        case ir.Or():
            return build.any_of(args)
        case ir.AllDifferent():
            return build.all_different(args)
        case ir.Circuit():
            return build.circuit(args)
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


def decompose(node: ir.Global) -> Expr:
    """A global condition in plain nodes, with no helper variables. Its size is at most quadratic."""
    args = node.args
    match node:
        case ir.AllDifferent():
            return build.all_of(build.unequal(a, b) for a, b in combinations(args, 2))
        case ir.Circuit():
            # The walk from node 0 first returns there after as many steps as there are nodes.
            *passed, last = _walk(args, args[0], len(args))
            away = [build.unequal(at, build.ZERO) for at in passed]
            return build.all_of([*_are_nodes(args, len(args)), *away, build.equal(last, build.ZERO)])
        case ir.Path():
            # The walk first stands still on its last step; a shorter cycle would never let it.
            walk = _walk(args[1:], args[0], len(args))
            moved = [build.unequal(walk[-3], walk[-2])] if len(walk) > 2 else []
            return build.all_of([*_are_nodes(args, len(args) - 1), *moved, build.equal(walk[-2], walk[-1])])
        case ir.Cumulative():
            # The load peaks when some task starts.
            return build.all_of(build.at_most(_load(node, start), args[0]) for start, _, _ in node.tasks)
        case ir.Regular():
            state: Expr = build.const(node.first)
            for arg in args:
                state = build.lookup(node.moves, (state, arg))
            return build.member(state, node.last)
    raise TypeError(type(node).__name__)


def without_globals(roots: Sequence[Expr]) -> list[Expr]:
    """Decompose every global condition under `roots`."""
    new: dict[Expr, Expr] = {}
    for node in postorder(roots):
        result = rebuild(node, [new[arg] for arg in node.args])
        new[node] = decompose(result) if isinstance(result, ir.Global) else result
    return [new[root] for root in roots]


def _are_nodes(items: Sequence[Expr], count: int) -> list[Expr]:
    return [build.between(item, 0, count - 1) for item in items]


def _walk(successors: Sequence[Expr], first: Expr, length: int) -> list[Expr]:
    walk = [first]
    while len(walk) < length:
        walk.append(build.element(walk[-1], successors))
    return walk


def _load(node: ir.Cumulative, time: Expr) -> Expr:
    def running(start: Expr, length: Expr) -> Expr:
        return build.all_of((build.at_most(start, time), build.less(time, build.add(start, length))))

    return build.total(build.multiply(running(start, length), demand) for start, length, demand in node.tasks)
